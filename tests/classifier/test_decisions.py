import numpy as np
import pytest

from pipelines.classifier.folder import load_model
from pipelines.domain.options import Options
from pipelines.training.example import SeenPage, predict_example
from tests.classifier.made_up import LABELS, examples, judged, look_of, page_of, readings, trained, words_of

DEFAULTS = Options()


def predictions(model, made):
    return [predict_example(model, example, DEFAULTS) for example in made]


@pytest.fixture(scope="module")
def model():
    return trained(examples(count=80))


@pytest.fixture(scope="module")
def unseen():
    return examples(count=100, seed=1)


def test_each_precision_target_holds_on_unseen_pages_without_retraining(model, unseen):
    shares = []
    for target in (0.9, 0.95, 0.99):
        right, routed, _ = judged(model, unseen, Options(target_precision=target))
        assert right[routed].mean() >= target - 0.01
        shares.append(routed.mean())
    assert 1 > shares[0] > shares[1] > shares[2] > 0


def test_confidence_is_calibrated_for_mail_with_some_unknown_kinds(model, unseen):
    right, _, confidence = judged(model, unseen + examples(("pine", "yew", "larch"), count=25), DEFAULTS)
    tenths = np.minimum(confidence * 10, 9).astype(int)
    assert np.abs(np.bincount(tenths, confidence - right)).sum() / len(right) < 0.05


def test_a_stricter_class_routes_less_and_leaves_the_others_alone(model, unseen):
    usual, strict = (model.thresholds(own)[2] for own in (DEFAULTS, Options(class_precision={"oak": 0.99})))
    assert list(strict > usual) == [label == "oak" for label in LABELS]
    oaks = [example for example in unseen if example.label == "oak"]
    assert (
        judged(model, oaks, Options(class_precision={"oak": 0.99}))[1].sum()
        < judged(model, oaks, DEFAULTS)[1].sum()
    )


def test_too_few_examples_route_nothing_and_say_so():
    small = trained(examples(count=3, clarity=0.9))
    prediction = predict_example(small, examples(count=1, seed=1, clarity=0.9)[0], DEFAULTS)
    assert (prediction.label, prediction.sure, prediction.vetoed) == ("ash", False, True)
    assert "too few examples" in str(prediction.reason)
    assert small.outlook(DEFAULTS).routed == 0
    assert "all documents will go to review" in small.warnings(DEFAULTS)[0]


def test_a_class_target_out_of_reach_is_named_and_stops_no_other_class(model):
    options = Options(class_precision={"oak": 0.9999})
    (warning,) = model.warnings(options)
    assert "`class_precision.oak` is 99.99%" in warning
    assert model.outlook(options).never_routed == (LABELS.index("oak"),)
    assert model.warnings(DEFAULTS) == []


def test_a_class_that_is_often_wrong_does_not_hide_behind_the_others():
    def noisy(count, seed):
        """Every fourth page that is like an oak is something else."""
        made = examples(count=count, seed=seed, clarity=0.5)
        return [
            e.model_copy(update={"label": LABELS[n // 4 % 5]}) if e.label == "oak" and n % 4 == 0 else e
            for n, e in enumerate(made)
        ]

    model = trained(noisy(100, 0))
    assert model.outlook(DEFAULTS).routed > 0.6
    routed = (sum(p.sure for p in predictions(model, examples([own], 50, 1, 0.5))) for own in ("oak", "elm"))
    assert next(routed) < next(routed) / 3


def test_a_title_of_a_kind_that_the_model_lacks_keeps_a_page_from_its_lookalike():
    def titled(label, title):
        return [
            e.model_copy(
                update={"pages": (SeenPage.of(e.pages[0].features, page_of((title, 2), *words_of(label))),)}
            )
            for e in examples([label], 25, clarity=0.6)
        ]

    model = trained(titled("payables", "Rechnung") + examples(["ash", "elm"], 25, clarity=0.6))
    assert not model.predict(look_of("payables"), (), DEFAULTS).sure
    assert all(p.sure for p in predictions(model, titled("payables", "Rechnung")))
    (cancellation, *_) = predictions(model, titled("payables", "Stornorechnung"))
    assert (cancellation.sure, cancellation.explanation.title) == (False, "credit_note")
    assert str(cancellation.reason) == "This is like payables, but its title makes it credit_note."


def test_the_reason_names_only_the_evidence_that_agrees(model):
    prediction = model.predict(look_of("a"), " ".join(words_of("fir")), DEFAULTS)
    assert prediction.explanation.image.label != prediction.label == "fir"
    assert prediction.explanation.evidence == ("text",)
    assert str(prediction.reason).startswith("By its text, this is")


@pytest.mark.parametrize("known", [LABELS[:2], LABELS])
def test_an_unknown_kind_goes_to_review_while_known_kinds_are_routed(known):
    clear = trained(examples(known, count=30, clarity=0.6))
    assert judged(clear, examples(known, count=30, seed=1, clarity=0.6), DEFAULTS)[1].mean() > 0.85
    assert judged(clear, examples(("pine", "yew"), count=50, clarity=0.6), DEFAULTS)[1].mean() <= 0.08


def test_the_promise_for_unknown_kinds_holds_for_real_ones(model):
    routed = judged(model, examples(("pine", "yew", "larch"), count=60), DEFAULTS)[1].mean()
    assert routed < model.outlook(DEFAULTS).unknown_routed + 0.04


def test_a_clear_image_needs_no_ocr():
    prediction = trained(examples(clarity=0.5)).predict(look_of("elm"), (), DEFAULTS)
    assert (prediction.label, prediction.sure, prediction.wants) == ("elm", True, None)
    assert (prediction.explanation.read, prediction.explanation.text) == ("nothing", None)


def test_the_cascade_asks_for_one_region_after_another_until_it_is_sure(model):
    vague, empty = model.image_head.centre, readings([])
    assert [model.predict(vague, empty[:n], DEFAULTS).wants for n in range(3)] == ["headings", "body", None]
    assert not model.predict(vague, empty, DEFAULTS).sure
    telling = model.predict(vague + look_of("fir") / 10, readings(words_of("fir"))[:1], DEFAULTS)
    assert (telling.label, telling.sure, telling.wants) == ("fir", True, None)


def test_text_check_always_reads_on_and_never_reads_nothing(model):
    always = model.predict(look_of("elm"), (), Options(text_check="always"))
    assert (always.sure, always.wants) == (False, "headings")
    assert model.predict(model.image_head.centre, (), Options(text_check="never")).wants is None


def test_a_decision_names_what_each_side_said_and_on_which_words(model):
    words = [*words_of("common")[:10], *words_of("fir")[:8]]
    prediction = model.predict(look_of("fir"), " ".join(words), DEFAULTS, page=3)
    seen = prediction.explanation
    assert (seen.page, seen.read, seen.image.label, seen.text.label) == (3, "own text", "fir", "fir")
    assert len(seen.words) == 5 and set(seen.words) <= set(words_of("fir"))
    assert prediction.confidence >= seen.threshold
    assert not any(word in str(prediction.reason) for word in words)


def test_when_image_and_text_clearly_disagree_it_goes_to_review_and_says_so(model):
    prediction = model.predict(look_of("elm"), " ".join(words_of("oak")), DEFAULTS)
    assert not prediction.sure
    assert str(prediction.reason) == "Image and text disagree: it looks like elm, but reads like oak."


def test_own_text_decides_alone_only_if_its_title_names_the_class_and_it_is_sure(model):
    starter = load_model(None)
    body = "Invoice number 4711\nBill to: Acme Ltd\nSubtotal 100.00\nVAT 19.00\nAmount due 119.00\nDue date"
    alone = starter.predict(None, f"INVOICE\n{body}", DEFAULTS)
    assert (alone.sure, alone.label, alone.explanation.image) == (True, "invoice", None)
    assert alone.explanation.threshold > starter.thresholds(DEFAULTS, own_text=True)[2].min()
    assert starter.predict(starter.image_head.centre, f"INVOICE\n{body}", DEFAULTS) == alone
    assert not starter.predict(None, f"INVOICE\n{body}\nThis is not a VAT invoice", DEFAULTS).sure
    untitled = model.predict(None, " ".join(words_of("oak")), DEFAULTS)
    assert untitled.confidence > 0.9 and not untitled.sure


def test_pages_with_own_text_that_read_alike_differ_in_fewer_bits_of_simhash(model):
    elm, near, oak = (
        int(model.predict(look_of("fir"), " ".join(words), DEFAULTS).simhash, 16)
        for words in (words_of("elm"), words_of("elm")[3:], words_of("oak"))
    )
    assert (elm ^ near).bit_count() < 50 < 90 < (elm ^ oak).bit_count()


def test_pages_that_look_alike_differ_in_fewer_bits_of_simhash(model):
    elm, near, oak = (
        int(model.predict(features, (), DEFAULTS).simhash, 16)
        for features in (look_of("elm"), look_of("elm") + look_of("noise") / 3, look_of("oak"))
    )
    assert (elm ^ near).bit_count() < 50 < 100 < (elm ^ oak).bit_count()
