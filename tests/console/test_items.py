import csv
import io
from datetime import timedelta

import pytest

from pipelines.domain.fields import FieldValue
from pipelines.domain.items import LineItem, TaxLine
from tests.support.console import ConsoleSite

TABLE = {
    "items": [
        LineItem(description="=1+1 <b>Cartons</b>", quantity="-4", unit_price="2.00", amount="-8.00", page=1)
    ],
    "items_sure": True,
    "charges": [LineItem(description="Shipping", amount="12.50")],
    "taxes": [TaxLine(rate="20", base="4.50", amount="0.90")],
}


@pytest.fixture
def site(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny, routes=[{"name": "erp", "to": "erp/", "include": "items"}])
    with site.client():
        yield site


def read(sure=True, **values):
    return {
        name: FieldValue(value=value, sure=sure, confidence=0.5, source="text")
        for name, value in values.items()
    }


def test_a_documents_page_shows_its_items_and_find_exports_them_as_text(site):
    invoice = site.seed("a.pdf", fields=read(number="R-7"), **TABLE)
    site.document(site.seed("b.pdf", fields=read(number="R-8")))
    page = site.http.get(f"/documents/{invoice}").text
    assert "=1+1 &lt;b&gt;Cartons" in page and "Tax of 20% on 4.50" in page
    assert "/api/items.csv" in site.http.get("/documents").text
    rows = list(csv.DictReader(io.StringIO(site.http.get("/api/items.csv").text.lstrip("\ufeff"))))
    assert [
        (row["kind"], row["description"], row["quantity"], row["rate"], row["amount"]) for row in rows
    ] == [
        ("item", "'=1+1 <b>Cartons</b>", "-4", "", "-8.00"),
        ("charge", "Shipping", "", "", "12.50"),
        ("tax", "", "", "20", "0.90"),
    ]
    assert {(row["id"], row["number"], row["items_sure"]) for row in rows} == {(invoice, "R-7", "True")}
    assert "Cartons" not in site.http.get("/api/items.csv", params={"field": "number=R-8"}).text


def test_items_are_no_longer_sure_once_a_corrected_total_contradicts_them(site):
    invoice = site.seed("a.pdf", fields=read(total="5.40", tax="0.90"), **TABLE)
    for total, sure in (("5.40", True), ("99.00", False)):
        site.act(invoice, "fields", name="total", value=total)
        assert site.document(invoice)["record"]["items_sure"] is sure


def test_a_reviewers_route_gets_its_items_though_the_fields_were_read_without_them(site):
    invoice = site.seed("a.pdf", label="invoice", fields=read(number="R-7"), fully_read=True)
    site.act(invoice, "decide", label="invoice")
    record = site.document(invoice)["record"]
    assert record["rule"] == "erp" and "items" in record


def test_review_starts_with_what_is_due_soonest_and_goes_on_with_the_oldest(site):
    old, later, new, soon = ids = [
        site.seed("old.pdf", age=timedelta(9), fields=read(deadline="")),
        site.seed("later.pdf", age=timedelta(5), fields=read(deadline="2027-03-01")),
        site.seed("new.pdf"),
        site.seed("soon.pdf", fields=read(sure=False, deadline="2027-01-15")),
    ]
    for record_id in ids:
        site.document(record_id)
    assert [one["id"] for one in site.http.get("/api/review").json()["documents"]] == [soon, later, old, new]
    leased = site.http.post("/api/review/hand", json={"desk": "a", "count": 3}).json()
    assert [one["id"] for one in leased] == [soon, later, old]
    assert "2027-01-15" in site.http.get(f"/review/card/{soon}").text
