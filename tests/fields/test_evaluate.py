"""`evaluate --fields`, and what it counts."""

import json
from pathlib import Path

from pipelines.domain.fields import BUILT_IN, FieldValue
from pipelines.domain.record import Outcome, Record
from pipelines.evaluation.field_figures import field_figures
from pipelines.senders.known_values import KnownDocument
from tests.support.fleet import Site
from tests.support.pages import pdf_bytes, pdf_of, written

TRUTH = {"number": ("17",), "date": ("2026-03-04",), "total": ("5",), "issuer": ("Acme Ltd",)}
READ = {"number": "17", "date": "2026-03-04", "total": "5.00", "issuer": "ACME LIMITED"}


def result(read, truth=TRUTH, outcome=Outcome.ROUTED):
    """A question mark follows a value that is not sure."""
    fields = {
        name: FieldValue(value=value.rstrip("?"), sure=value[-1] != "?", confidence=0.5, source="text")
        for name, value in read.items()
    }
    return KnownDocument(Path("a.pdf"), None, truth), Record.model_construct(outcome=outcome, fields=fields)


def test_touchless_needs_a_route_and_four_sure_values():
    results = [
        result(READ),
        result(READ | {"number": "18"}),
        result(READ | {"total": "5.00?"}),
        result(READ, outcome=Outcome.REVIEW),
        result(READ, TRUTH | {"number": ()}),
    ]
    figures = field_figures(results, BUILT_IN)
    assert (figures.documents, figures.with_key_fields) == (5, 4)
    assert (figures.touchless, figures.touchless_right) == (0.5, 0.5)


def test_a_sure_value_that_is_not_printed_is_wrong_and_an_unknown_one_is_not_counted():
    results = [result({"tax": "1.00"}, truth) for truth in ({"tax": ("1.00",)}, {"tax": ()}, {})]
    tax = field_figures(results, BUILT_IN).fields["tax"]
    assert (tax.printed, tax.right, tax.sure, tax.sure_right) == (1, 1, 2, 0.5)


def test_the_command_reports_each_field_and_names_what_it_skips(tiny, tmp_path):
    site = Site(tmp_path, model=tiny)
    lines = ["Oakridge Tools plc", "1 High Street", "", "Invoice No. 72189", "Invoice date: 14 May 2026"]
    (tmp_path / "a.pdf").write_bytes(pdf_bytes(pdf_of(written([*lines, "", "Total EUR 990.00"]))))
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    rows = ["file;number;total;colour", "a.pdf;72189;991,00;red", "broken.pdf;1;;", "gone.pdf;2;;"]
    (tmp_path / "booked.csv").write_text("\n".join(rows))

    done = site.run("evaluate", "--fields", "booked.csv", "--json")

    figures = json.loads(done.stdout)
    assert {name: row["right"] for name, row in figures["fields"].items()} == {"number": 0.5, "total": 0}
    assert figures["touchless"] is None and "gone.pdf" in done.stderr and "colour" in done.stderr
