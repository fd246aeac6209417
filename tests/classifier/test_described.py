import pytest
from pydantic import ValidationError

from pipelines.classifier.folder import configured_model, load_model, save_model
from pipelines.domain.options import Options
from pipelines.training.fit import learn
from tests.classifier.made_up import examples, look_of, page_of, trained, words_of

FINE = {"titles": ["penalty charge notice", "Verwarnungsgeld"], "words": ["vehicle", "contravention"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_model(trained(examples(clarity=0.5)), tmp_path_factory.mktemp("model")).folder


def predicted(folder, classes, *rows, **settings):
    """The page looks and reads like an elm, as far as the heads can tell."""
    options = Options(model=folder, classes=classes, **settings)
    return configured_model(options).predict(
        look_of("elm") / 2, page_of(*rows, *words_of("elm")[:6]), options
    )


@pytest.mark.parametrize(
    "title", ["Penalty Charge Notice", ("VERWARNUNGSGELD", 2), "Re: Verwarnungsgeld Nr. 12"]
)
def test_a_described_class_is_routed_by_its_title_with_no_training(folder, title):
    prediction = predicted(folder, {"fine": FINE}, title)
    assert (prediction.label, prediction.sure, prediction.explanation.title) == ("fine", True, "fine")
    assert prediction.explanation.evidence == ("description", "title")
    assert "penalty" not in str(prediction.reason).lower()


def test_other_pages_are_decided_as_before(folder):
    assert predicted(folder, {"fine": FINE}, "one vehicle") == predicted(folder, {}, "one vehicle")


def test_words_without_the_title_only_propose_the_class(folder):
    prediction = predicted(folder, {"fine": FINE}, "the vehicle was seen in contravention")
    assert (prediction.label, prediction.sure) == ("fine", False)


def test_a_class_may_be_described_by_words_alone(folder):
    prediction = predicted(
        folder, {"fine": {"words": FINE["words"]}}, "the vehicle was seen in contravention"
    )
    assert (prediction.label, prediction.sure) == ("fine", True)


def test_of_two_classes_with_one_title_neither_is_routed(folder):
    assert not predicted(folder, {"fine": FINE, "toll": FINE}, ("Verwarnungsgeld", 2)).sure


def test_a_stricter_target_needs_a_plainer_title(folder):
    strict = {"class_precision": {"fine": 0.995}}
    assert not predicted(folder, {"fine": FINE}, "Verwarnungsgeld Nr. 12", **strict).sure
    assert predicted(folder, {"fine": FINE}, ("Verwarnungsgeld", 2), **strict).sure


def test_the_look_alone_no_longer_ends_the_cascade(folder):
    options = Options(model=folder, classes={"fine": FINE})
    assert configured_model(options).predict(look_of("elm"), (), options).wants == "headings"


def test_examples_refine_it_and_the_description_is_never_saved(folder, tmp_path):
    options = Options(model=folder, classes={"fine": FINE, "toll": {"titles": "toll"}})
    model = configured_model(options)
    assert model.labels[-2:] == ("fine", "toll") and model.version == load_model(folder).version
    assert save_model(learn(model, examples(["fine"], clarity=0.5)), tmp_path).labels[-1] == "fine"
    untitled = configured_model(options, tmp_path).predict(
        look_of("fine"), " ".join(words_of("fine")), options
    )
    assert (untitled.label, untitled.sure) == ("fine", True)


@pytest.mark.parametrize("description", [{}, {"words": "one"}, {"titles": "--"}, {"title": "fine"}])
def test_a_description_that_could_recognise_nothing_is_refused(description):
    with pytest.raises(ValidationError):
        Options(classes={"fine": description})
