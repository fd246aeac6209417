import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from pipelines.classifier.folder import STARTER, load_model, save_model
from pipelines.classifier.terms import TextSpec
from pipelines.domain.errors import UsageError
from pipelines.domain.options import Options
from pipelines.evaluation.results import cross_validate
from pipelines.training import fit as fitting
from pipelines.training.example import Example, SeenPage
from pipelines.training.fit import fit, learn
from pipelines.training.ridge import Ridge
from pipelines.training.train import Recipe
from pipelines.vision.spec import VisionSpec
from tests.classifier.made_up import LABELS, examples, judged, look_of, trained, words_of

DEFAULTS = Options()


def accuracy(model, made):
    return judged(model, made, DEFAULTS)[0].mean()


@given(
    seed=st.integers(0, 99), left_out=st.sets(st.integers(0, 11), min_size=1, max_size=6), thin=st.booleans()
)
def test_held_out_scores_equal_those_of_a_head_refitted_without_those_rows(seed, left_out, thin):
    random = np.random.default_rng(seed)
    rows, targets, start, probes = (
        random.normal(size=s).astype("f") for s in ((12, 20), (12, 3), (20, 3), (2, 20))
    )
    slack, kind = random.uniform(0.5, 2, 12).astype("f"), sparse.csr_array if thin else np.asarray
    kept = [row for row in range(12) if row not in left_out]
    grouping = [(np.arange(2), np.array(list(left_out)))]
    (scores,) = Ridge(kind(rows), targets, slack, start).held_out(kind(probes), grouping)
    assert np.allclose(
        scores, probes @ Ridge(rows[kept], targets[kept], slack[kept], start).weights, atol=1e-2
    )


def test_the_pages_of_one_document_are_held_out_together():
    noise = [
        example.model_copy(update={"pages": example.pages * 3}) for example in examples(count=20, clarity=0)
    ]
    assert trained(noise).outlook(DEFAULTS).accuracy < 0.35


def test_near_identical_pages_are_held_out_together_so_that_the_promise_holds_for_other_senders():
    copies = [example for example in examples(count=6, clarity=0) for _ in range(4)]
    assert trained(copies).outlook(DEFAULTS).accuracy < 0.45


def test_cross_validation_keeps_near_identical_pages_in_one_fold():
    originals = examples(count=6, clarity=0)
    copies = [e.model_copy(update={"name": f"{e.name} {n}"}) for e in originals for n in range(4)]
    results = list(cross_validate(copies, {e.name for e in copies}, 3, Recipe(text=TextSpec(slots=2**13))))
    assert len(results) == len(copies) and np.mean([result.right for result in results]) < 0.35


def test_a_class_that_is_one_fixed_form_is_still_routed():
    assert trained(examples(count=20, clarity=5)).outlook(DEFAULTS).routed > 0.8


def test_generated_pages_teach_but_set_no_threshold():
    easy = [e.model_copy(update={"for_calibration": False}) for e in examples(count=10, seed=2, clarity=1)]
    unclassed = [e.model_copy(update={"label": ""}) for e in examples(["pine"], count=5)]
    model = trained(examples(count=10) + easy + unclassed)
    assert (model.labels, sum(model.examples), len(model.known.truth)) == (LABELS, 120, 65)


def test_pages_of_no_class_teach_the_model_to_hold_back_their_like():
    def near_oak(seed):
        made = examples(["oak"], 30, seed, clarity=0.4)
        pages = (SeenPage.of(e.pages[0].features + look_of("gall") / 2, e.pages[0].text) for e in made)
        return [Example(label="", name=f"gall {n}", pages=(page,)) for n, page in enumerate(pages)]

    usual = examples(clarity=0.4)
    before, after = (
        judged(trained(made), near_oak(2), DEFAULTS)[1].mean() for made in (usual, usual + near_oak(1))
    )
    assert after < 0.1 < 0.7 < before


def test_a_small_class_is_not_swallowed_by_a_large_one():
    model = trained(examples(["ash"], 300, clarity=0.3) + examples(["elm", "oak"], 10, clarity=0.3))
    assert accuracy(model, examples(["elm", "oak"], 50, seed=1, clarity=0.3)) > 0.85


def test_more_examples_than_a_block_holds_all_count(monkeypatch):
    monkeypatch.setattr(fitting, "BLOCK", 60)
    unseen, model = examples(seed=1), trained(examples(count=80))
    assert len(model.known.truth) == 60
    assert accuracy(model, unseen) > accuracy(trained(examples(count=10)), unseen) + 0.1


def test_one_class_is_refused():
    with pytest.raises(UsageError, match="two classes"):
        trained(examples(["ash"]))


def test_a_wrong_label_is_pointed_out():
    made, suspects = examples(count=20, clarity=0.6), []
    made[0] = made[0].model_copy(update={"label": "oak"})
    fit(made, VisionSpec(), TextSpec(slots=2**13), suspects.append)
    assert [suspect[:3] for suspect in suspects] == [("ash 0 0", "oak", "ash")]


def test_a_saved_model_goes_on_learning_without_its_pages(tmp_path):
    first, unseen = save_model(trained(examples(count=10)), tmp_path), examples(seed=1)
    better = learn(first, examples(count=40, seed=2))
    assert accuracy(better, unseen) > accuracy(first, unseen) + 0.1
    assert better.examples == (50,) * 6


@pytest.mark.parametrize("count", [1, 15])
def test_a_new_class_is_learnt_and_the_old_ones_are_not_forgotten(count):
    wider = learn(trained(examples(clarity=0.4)), examples(["pine"], count, clarity=0.4))
    assert wider.labels == (*LABELS, "pine")
    assert accuracy(wider, examples(seed=1, clarity=0.4)) > 0.97
    assert count == 1 or accuracy(wider, examples(["pine"], seed=1, clarity=0.4)) > 0.9


def test_a_model_judges_the_same_after_saving_and_holds_no_word(tmp_path):
    model, unseen = trained(examples()), examples(count=10, seed=1)
    saved = save_model(model, tmp_path)
    # Or a page just at a threshold would be judged at two different stages.
    whole = Options(text_check="always")
    assert np.allclose(judged(saved, unseen, whole)[2], judged(model, unseen, whole)[2], atol=0.05)
    assert (
        load_model(tmp_path).version
        == saved.version
        != save_model(trained(unseen), tmp_path / "other").version
    )
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("*.*"))
    assert not any(word.encode() in stored for word in words_of("oak"))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("head.safetensors", b"cut", "damaged"),
        ("model.json", b'{"format": 4}', "newer"),
        ("model.json", None, "not a model"),
    ],
)
def test_a_broken_model_folder_is_named(tmp_path, file, content, message):
    save_model(trained(examples(count=2)), tmp_path)
    (tmp_path / file).unlink()
    if content:
        (tmp_path / file).write_bytes(content)
    with pytest.raises(UsageError, match=message):
        load_model(tmp_path)


def test_an_example_survives_json():
    example = examples(count=1)[0]
    assert Example.model_validate_json(example.model_dump_json()) == example


def test_the_starter_is_small_and_can_support_the_default_target():
    starter = load_model(None)
    assert len(starter.labels) == 39
    assert max(file.stat().st_size for file in STARTER.iterdir()) < 4_000_000
    assert starter.outlook(DEFAULTS).routed > 0.65
