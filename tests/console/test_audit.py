"""An auditor can follow a document: who changed what, and under which config."""

import json
import re

from pipelines.domain.fields import KEY_FIELDS, FieldValue
from pipelines.domain.record import Outcome
from tests.support.console import ConsoleSite, as_, tokens
from workers.domain.job import Job
from workers.metrics.series import TRADE_DOCUMENTS, count_delivery

PEOPLE = tokens({"kim": "reviewer", "root": "admin"})
ROUTES = [
    {"name": "approver", "when": {"fields": {"total": {"above": 1000}}}, "to": "approve/"},
    {"name": "rest", "when": {"not": {"name": "held*"}}, "to": "sorted/"},
]
VALUES = {"number": "A-1", "date": "2026-03-31", "total": "2506.00", "issuer": "Acme"}


def fields(unsure=()):
    return {
        name: FieldValue(value=VALUES[name], sure=name not in unsure, confidence=0.9, source="text")
        for name in KEY_FIELDS
    }


def test_record_timeline_status_and_csv_say_who_changed_which_value_from_what_and_when(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny, routes=ROUTES, console={"tokens": PEOPLE})
    scan = site.seed("bill.pdf", Outcome.ROUTED, "invoice", fields=fields(), fully_read=True)
    with site.client() as client:
        client.headers.update(as_("kim"))
        site.act(scan, "decide", fields={"total": {"value": "900"}, "issuer": {"value": "Acme"}})
        client.headers.update(as_("root"))
        site.act(scan, "undo", seen=site.act(scan, "fields", name="total", value="800")["decision"])
        document, sheet = site.document(scan), client.get("/api/documents.csv").text

    total = document["record"]["fields"]["total"]
    assert (total["value"], total["was"], total["corrected_by"]) == ("900.00", "2506.00", "kim")
    assert [(entry["by"], entry["what"]) for entry in document["timeline"]] == [
        (None, "Routed as invoice"),
        ("kim", "Changed total from 2506.00 to 900.00; confirmed issuer as Acme; moved to another route"),
        ("root", "Changed total from 900.00 to 800.00"),
        ("root", "Undid root's step “Changed total from 900.00 to 800.00”"),
    ]
    for told in (sheet, site.run("status", "bill.pdf").stdout):
        assert re.findall(r"\d\d:\d\d:\d\d (\w+ changed [^\n\"]*)", told) == [
            "kim changed total from 2506.00 to 900.00",
            "root changed total from 900.00 to 800.00",
            "root changed total from 800.00 to 900.00 (undo)",
        ]
    assert json.loads(site.run("status", scan, "--json").stdout)["changes"][0]["was"] == "2506.00"


def test_the_config_behind_a_record_can_be_looked_up_after_it_has_changed(tmp_path):
    (tmp_path / "firms.csv").write_text("name\nAcme\n")
    config = {"lists": {"firms": "firms.csv"}, "notify": {"secret": "hunter2"}, "console": {"tokens": PEOPLE}}
    site = ConsoleSite(tmp_path, routes=ROUTES, **config)
    version = site.state.latest(site.seed("a.pdf", Outcome.ROUTED, fields=fields())).records[0].config
    (tmp_path / "firms.csv").write_text("name\nOther\n")
    site = ConsoleSite(tmp_path, routes=ROUTES[1:], **config)

    assert "name: approver" in site.run("status", version).stdout
    with site.client() as client:
        kept = client.get(f"/api/configs/{version}", headers=as_("root")).json()
        assert client.get(f"/api/configs/{'0' * 12}", headers=as_("root")).status_code == 404
    assert kept["lists"] == {"firms": [{"name": "Acme"}]} and "not" in kept["settings"]["routes"][1]["when"]
    assert not any(secret in json.dumps(kept) for secret in ("hunter2", "kimkim"))


def test_the_overview_and_the_metrics_count_touchless_documents_among_trade_documents(tmp_path):
    def counted():
        return [
            sample.value for sample in TRADE_DOCUMENTS.collect()[0].samples if sample.name.endswith("total")
        ]

    site, before = ConsoleSite(tmp_path, routes=ROUTES), counted()
    ids = [
        site.seed("touchless.pdf", Outcome.ROUTED, "invoice", fields=fields()),
        site.seed("unsure.pdf", Outcome.ROUTED, "invoice", fields=fields(unsure=["number"])),
        site.seed("waiting.pdf", Outcome.REVIEW, "invoice", fields=fields()),
        site.seed("letter.pdf", Outcome.ROUTED, "letter", fields=fields()),
    ]
    for decision in map(site.state.latest, ids):
        count_delivery(decision.records[0], Job(upload=decision.upload))

    assert [now - then for now, then in zip(counted(), before, strict=True)] == [1, 2]
    with site.client() as client:
        assert "1 of 3 trade documents" in client.get("/?period=week").text
