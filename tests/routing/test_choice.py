import unicodedata

import pytest
from pydantic import ValidationError

from pipelines.domain.record import Outcome, Part, Record
from pipelines.routing.choice import apply_routes, choose_route, needs_text
from pipelines.routing.route import Route, label_problems

KEY = "hr/März/Scan 7.PDF"
TEXT = "PURCHASE\n  Order PO-1234 is conﬁ-\ndential.\nPaid by e-\nmail. 这是发票号码"


def record(**changes):
    fields = {"id": "a", "source": f"s3://inbox/{KEY}", "sha256": "0", "outcome": "routed", "reason": "Sure."}
    return Record(
        **fields | {"label": "invoice", "confidence": 0.9, "pages": 3, "barcodes": ["DEPT-7"]} | changes
    )


def route(to="out", always=False, **when):
    return Route(when=when, to=to, always=always)


@pytest.mark.parametrize(
    ("condition", "fitting", "unfitting"),
    [
        ("label", "invoice", "memo"),
        ("label", ["memo", "invoice"], ["memo", "letter"]),
        ("min_confidence", 0.9, 0.91),
        ("max_confidence", 0.9, 0.89),
        ("prefix", "/hr/", "März/"),
        ("prefix", "s3://inbox/hr/", "s3://other/hr/"),
        ("prefix", unicodedata.normalize("NFD", "hr/März"), "hr/Marz"),
        ("name", "scan*.pdf", "hr*"),
        ("min_pages", 3, 4),
        ("max_pages", 3, 2),
        ("barcode", "DEPT-*", "DEPT"),
        ("duplicate", False, True),
        ("words", "purchase order", "chase"),
        ("words", "confidential", "order purchase"),
        ("words", "e-mail", "." * 3),
        ("words", 1234, 123),
        ("words", "发票", "收据"),
        ("words", {"all": ["paid", "order"]}, {"all": ["paid", "overdue"]}),
        ("words", {"any": ["paid", "order", "x"], "at_least": 2}, {"any": ["paid", "y", "x"], "at_least": 2}),
        ("patterns", r"po-\d{4}\b", r"po-\d{5}"),
        ("patterns", {"all": ["^paid", "order"]}, {"all": ["^order", "paid"]}),
    ],
)
def test_each_condition_takes_what_fits_and_nothing_else(condition, fitting, unfitting):
    routes = [route(**{condition: unfitting}), route(**{condition: fitting}), route()]
    assert choose_route(routes, record(), KEY, TEXT).name == "route 2"
    if "confidence" not in condition:
        routes = [route(**{"not": {condition: value}}) for value in (fitting, unfitting)]
        assert choose_route(routes, record(), KEY, TEXT).name == "route 2"


def test_a_part_is_routed_by_its_own_page_count():
    part = Part(upload_id="a", number=2, of=2, first_page=3, last_page=3)
    assert choose_route([route(max_pages=1)], record(part=part), KEY, "")


def test_a_pattern_that_makes_other_engines_backtrack_for_ever_just_fails_to_match():
    assert choose_route([route(patterns=r"^(\w+\s?)+$")], record(), KEY, "a" * 100_000 + "!") is None


def test_an_unsure_document_takes_only_a_route_that_always_applies():
    routes = [route(label="invoice"), route(prefix="hr/", always=True)]
    settled, chosen = apply_routes(routes, record(outcome="review"), KEY, "")
    assert (settled.outcome, settled.rule, chosen) == (Outcome.ROUTED, "route 2", routes[1])
    assert apply_routes(routes, record(outcome="review"), "other/a.pdf", "")[1] is None


def test_no_route_takes_a_held_or_rejected_document():
    routes = [route(always=True)]
    assert apply_routes(routes, record(outcome="review"), KEY, "", held=True)[1] is None
    assert apply_routes(routes, record(outcome="rejected"), KEY, "")[1] is None


def test_a_sure_document_that_no_route_takes_goes_to_review():
    settled, chosen = apply_routes([route(label="memo")], record(), KEY, "")
    assert (settled.outcome, chosen) == (Outcome.REVIEW, None)
    assert settled.reason.startswith("No route")


def test_a_reviewers_label_counts_as_certain():
    assert choose_route([route(min_confidence=0.99)], record(confidence=0.2, decided_by="reviewer"), KEY, "")


def test_the_text_is_needed_only_where_a_rule_on_it_could_match():
    on_memos = route(label="memo", words="secret")
    assert not needs_text([on_memos], record(), KEY)
    assert needs_text([on_memos], record(label="memo"), KEY)
    assert not needs_text([route(), on_memos], record(label="memo"), KEY)
    assert needs_text([on_memos], record(outcome="review"), KEY)
    assert not needs_text([route(prefix="legal/", words="secret")], record(outcome="review"), KEY)
    assert needs_text([route(**{"not": {"words": "secret"}})], record(), KEY)
    assert needs_text([route(**{"not": {"prefix": "hr/"}}), route(words="secret")], record(), KEY)
    assert needs_text([Route(to="out", include="text")], record(), KEY)


@pytest.mark.parametrize(
    ("fields", "location", "cause"),
    [
        ({"when": {"patterns": ["ok", "(?<=a)b"]}}, ("when", "patterns", "any", 1), "look-around"),
        ({"when": {"words": {"any": ["a"], "at_least": 2}}}, ("when", "words"), "at_least is 2"),
        ({"when": {"words": {}}}, ("when", "words"), "give a list"),
        ({"when": {"words": None}}, ("when", "words"), "give a list"),
        ({"when": {"label": []}}, ("when", "label"), "at least 1"),
        ({"when": {"prefix": ""}}, ("when", "prefix", 0), "empty"),
        ({"when": {"min_pages": 3, "max_pages": 2}}, ("when",), "above"),
        ({"when": {"not": None}}, ("when",), "needs a condition"),
        ({"when": {"not": {"min_confidence": 0.5}}}, ("when",), "opposite bound"),
        ({"when": {"not": {"label": "memo"}}, "always": True}, (), "cannot use the label"),
        ({"to": ["a", "{the year}"]}, ("to", 1), "{yyyy}"),
        ({"to": "out/{label}", "always": True}, (), "cannot use the label"),
    ],
)
def test_a_wrong_route_is_refused_with_the_place_and_the_cause(fields, location, cause):
    with pytest.raises(ValidationError) as refusal:
        Route(**{"to": "out"} | fields)
    assert refusal.value.errors()[0]["loc"] == location
    assert cause in refusal.value.errors()[0]["msg"]


def test_a_route_survives_being_written_out():
    original = route(words=["a", "b"], label="memo", **{"not": {"prefix": "hr/"}})
    assert Route.model_validate_json(original.model_dump_json()) == original


def test_a_label_that_the_model_lacks_is_located_and_the_nearest_is_offered():
    [(location, message)] = label_problems([route(), route(label=["memo", "Invoices"])], ["invoice", "memo"])
    assert location == ("routes", 1, "when", "label", 1)
    assert "did you mean 'invoice'" in message


def test_labels_that_give_no_bucket_or_the_same_one_are_found():
    problems = [
        message for _, message in label_problems([route("s3://x-{label}")], ["a_b", "A b", "发票", "c"])
    ]
    assert len(problems) == 2
    assert "same bucket" in problems[0] and "cannot be the name" in problems[1]
