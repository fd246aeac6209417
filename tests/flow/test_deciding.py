"""The pure half of the flow, on predictions that the tests make up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.domain.options import Options
from pipelines.domain.prediction import Prediction
from pipelines.domain.record import Container, Guess, Outcome, PageExplanation
from pipelines.domain.stage import Stage
from pipelines.flow.parts import spans
from pipelines.flow.planner import WINDOW, PageTask, Policy, next_step
from pipelines.flow.state import DocumentState
from pipelines.flow.voting import conclude, pages_to_classify
from pipelines.routing.route import Route
from pipelines.splitting.model import SURE_CUT, SURE_JOIN


def inspected(layout):
    """One character a page: x has content, _ is blank, | is a separator sheet."""
    pages = dict(enumerate(layout, 1))
    return DocumentState(
        **dict.fromkeys(("id", "source", "key", "sha256"), "scan"),
        page_count=len(pages),
        inspected=len(pages),
        blank={page for page in pages if pages[page] == "_"},
        barcodes={page: ("PATCHT",) for page in pages if pages[page] == "|"},
    )


def prediction(label, page=1):
    """A question mark makes it unsure."""
    guess = Guess(label=label.rstrip("?"), confidence=0.5 if "?" in label else 0.99)
    seen = PageExplanation(page=page)
    return Prediction(guesses=(guess,), sure="?" not in label, reason="Own.", wants=None, explanation=seen)


def decide(labels, seams=None):
    """The records of the parts. `seams` are the probabilities, by page, that a document starts."""
    state, records = inspected("x" * len(labels)), []
    state.seams = seams or {}
    for span in spans(state, Options()):
        while pages := pages_to_classify(state, span):
            state.predictions |= {page: prediction(labels[page - 1], page) for page in pages}
        records.append(conclude(state, span, Options()).record)
    return records


def cut(layout, **options):
    return [layout[span.first - 1 : span.last] for span in spans(inspected(layout), Options(**options))]


@pytest.mark.parametrize(
    ("split", "layout", "parts"),
    [
        ("separators", "xx|x_|_x", ["xx", "|x_", "|_x"]),
        ("separators", "|x||_|x|_", ["|x", "||_|x|_"]),
        ("separators", "_|_", ["_|_"]),
        ("none", "x|x", ["x|x"]),
        ("pages", "_x_x|x", ["_x_", "x", "|x"]),
    ],
)
def test_a_batch_is_cut_before_its_separators_and_keeps_its_blank_backs(split, layout, parts):
    assert cut(layout, split=split) == parts


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("x_|", min_size=1, max_size=12), st.sampled_from(["separators", "none", "pages", "auto"]))
def test_every_page_is_in_one_part_and_no_part_is_empty(layout, split):
    parts = cut(layout, split=split)
    assert "".join(parts) == layout
    assert len(parts) == 1 or all("x" in part for part in parts)


def test_only_a_configured_value_separates():
    assert cut("x|x", separators=("NEXT",)) == ["x|x"]
    assert cut("x|x", separators=("NEXT", "patcht")) == ["x", "|x"]


@pytest.mark.parametrize(
    ("labels", "outcome", "label"),
    [
        (["letter", "report?", "memo?"], Outcome.ROUTED, "letter"),
        (["invoice", "contract"], Outcome.ROUTED, "invoice"),
        (["letter?", "letter"], Outcome.ROUTED, "letter"),
        (["letter?", "letter?"], Outcome.REVIEW, "letter"),
        (["invoice?", "contract", "contract"], Outcome.REVIEW, "invoice"),
    ],
)
def test_the_first_page_decides_and_later_pages_can_only_confirm_it(labels, outcome, label):
    [record] = decide(labels)
    assert (record.outcome, record.label) == (outcome, label)


@pytest.mark.parametrize(("third", "doubtful"), [("resume", [3]), ("resume?", []), ("invoice", [])])
def test_a_weak_seam_is_doubtful_before_a_page_that_is_surely_of_another_class(third, doubtful):
    [record] = decide(["invoice", "invoice", third], {3: 0.05})
    assert [seam.page for seam in record.doubtful_seams] == doubtful
    assert (record.outcome is Outcome.REVIEW) == bool(doubtful)


def test_a_doubtful_seam_holds_back_only_its_two_neighbours():
    records = decide(["memo"] * 7, {2: 0.99, 3: 0.6, 4: 0.99, 5: 0.3, 6: 0.99, 7: 0.02})
    assert [(r.part.first_page, r.outcome, [seam.page for seam in r.doubtful_seams]) for r in records] == [
        (1, "routed", []),
        (2, "review", [3]),
        (3, "review", [3]),
        (4, "review", [5]),
        (6, "routed", []),
    ]
    assert "starts on page 3" in records[1].reason


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.floats(0, 1), max_size=8))
def test_no_routed_part_touches_a_seam_that_is_not_sure(probabilities):
    seams = dict(enumerate(probabilities, 2))
    records = decide(["memo"] * (len(seams) + 1), seams)
    assert [page for record in records for page in record.page_numbers] == [1, *seams]
    for pages in (record.page_numbers for record in records if record.outcome is Outcome.ROUTED):
        assert all(seams[page] < SURE_JOIN for page in pages[1:])
        assert min(seams.get(pages.start, 1), seams.get(pages.stop, 1)) >= SURE_CUT


@pytest.mark.parametrize(("label", "pages"), [("memo", [1]), ("memo?", [1, 2, 335, 668, 1001])])
def test_later_pages_are_classified_only_while_there_is_doubt(label, pages):
    [record] = decide([label] * 1001)
    assert [seen.page for seen in record.explanation] == pages


def test_no_more_pages_than_the_window_are_asked_for_at_once():
    step = next_step(inspected("x" * 3000), Policy(Options(split="pages")))
    assert (step.stage, list(step.tasks)) == (Stage.PREPARE, list(range(1, WINDOW + 1)))


@pytest.mark.parametrize(
    ("text_check", "when", "stage"),
    [
        ("cascade", {"label": "invoice", "words": "secret"}, Stage.DELIVER),
        ("never", {"label": "memo", "words": "secret"}, Stage.TEXT),
        ("always", {}, Stage.TEXT),
    ],
)
def test_everything_is_read_when_the_settings_or_a_rule_that_could_match_ask(text_check, when, stage):
    state = inspected("x_x")
    state.cached, state.predictions = {1, 3}, {1: prediction("memo"), 3: prediction("memo", 3)}
    step = next_step(state, Policy(Options(text_check=text_check), [Route(when=when, to="out")]))
    assert step == (stage, dict.fromkeys((1, 3), PageTask.READ_IN_FULL) if stage is Stage.TEXT else {})


def test_a_caution_holds_a_sure_document_for_review():
    state = inspected("x")
    state.predictions, state.caution = {1: prediction("form")}, "This form cannot be shown."
    result = conclude(state, next(spans(state, Options())), Options())
    assert (result.held, result.record.outcome, result.record.reason) == (True, "review", state.caution)


@pytest.mark.parametrize(
    ("name", "label", "outcome"),
    [
        ("post (message).eml", "invoice", Outcome.REVIEW),
        ("post (message).eml", "credit_note", Outcome.REVIEW),
        ("post (message).eml", "letter", Outcome.ROUTED),
        ("attached.pdf", "invoice", Outcome.ROUTED),
    ],
)
def test_a_cover_mail_is_never_routed_as_a_second_invoice(name, label, outcome):
    state = inspected("x")
    state.key, state.container = f"post.eml/{name}", Container(id="post", source="inbox/post.eml")
    state.predictions = {1: prediction(label)}
    assert conclude(state, next(iter(spans(state, Options()))), Options()).record.outcome == outcome
