"""A sender whose invoices bear no title, which the starter will therefore not route."""

from dataclasses import replace

import pytest

from pipelines.classifier.folder import load_model, save_model
from pipelines.domain.options import Options
from pipelines.training.examine import examining
from pipelines.training.example import Example, predict_example
from tests.splitting.mail import as_pdf, sick_note
from workers.feedback.evaluation import train_candidate
from workers.feedback.evidence import NewEvidence
from workers.feedback.layouts import find_layouts

GOODS = ("Oak planks", "Brass hinges", "Linseed oil", "Dowels", "Veneer sheets", "Wood glue")


def untitled(number, title="Hollis & Wren"):
    lines = [
        "Timber merchants, 14 Quay Street, Lowestoft",
        f"Our ref {4100 + 37 * number}, dated {number + 1} March 2026",
        f"{number + 2} x {GOODS[number]} at {11 + number}.50",
        f"Subtotal {40 + number}.00 VAT 8.00 Amount due {48 + number}.00",
        "Please pay within thirty days to Coastal Bank, quoting our ref.",
        "Goods remain our property until they are paid for in full.",
    ]
    return [[(60, 70, 22, title), *((60, 130 + 28 * row, 10, line) for row, line in enumerate(lines))]]


@pytest.fixture(scope="module")
def starter():
    return load_model(None)


@pytest.fixture(scope="module")
def documents(starter, tmp_path_factory):
    pages = [*map(untitled, range(5)), untitled(5, "Credit note"), sick_note()]
    path = tmp_path_factory.mktemp("layouts") / "a.pdf"
    with examining(starter.vision, starter.text, Options()) as (examiner, _):
        seen = [examiner.pages(as_pdf(path, own)) for own in pages]
    return [Example(label="invoice", name=str(number), pages=own) for number, own in enumerate(seen)]


def test_three_confirmations_route_that_layout_and_nothing_else(starter, documents, tmp_path):
    confirmed, (_, alike, credit_note, letter) = documents[:3], documents[3:]
    evidence = NewEvidence.since(None, confirmed)
    model = save_model(train_candidate(starter, starter, confirmed, evidence, [], Options())[0], tmp_path)

    prediction = predict_example(model, alike, Options())
    assert (prediction.sure, prediction.label) == (True, "invoice") and "3 times" in str(prediction.reason)
    assert not predict_example(replace(model, layouts=()), alike, Options()).sure
    assert not predict_example(model, alike, Options(class_precision={"invoice": 0.99})).sure
    for other in (credit_note, letter):
        assert "layout" not in str(predict_example(model, other, Options()).reason)


def test_a_layout_needs_three_decisions_that_agree(starter, documents):
    assert not find_layouts(starter, [*documents[:2], *documents[5:]])
    assert not find_layouts(starter, [*documents[:3], documents[3].model_copy(update={"label": "quote"})])
