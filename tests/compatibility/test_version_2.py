"""An installation that release 206e74e wrote opens whole and goes on working.

That release stored what it read in idle time as a decision: here, that is the second of every document.
"""

import json

import pytest

from pipelines.samples.generate import sample_pdf
from tests.compatibility.archives import holds, unpack
from tests.support.console import ConsoleSite
from tests.support.servers import eventually
from workers.domain.decision import Decision

BASE, LEARNT = "303480b39817", "a0e8e960d3fe"
READ, CORRECTED, UNDONE, LABELLED = (
    "3316343984a3b69a88bc3c34",
    "3def73aff98c5d24d8678042",
    "5d4391c649f68b58539b55f2",
    "7a65db886885e453d48f3a98",
)
ZIPPED_CV, ERASED = "b38d52632a104b620c820ab1", "1dd9fb1b7ed8ec98d1cb917d"


@pytest.fixture
def site(tmp_path):
    unpack(2, tmp_path)
    return ConsoleSite(tmp_path, model="model", split="none")


def found(site, **query):
    return [hit["document"]["key"] for hit in site.http.get("/api/documents", params=query).json()["hits"]]


def test_every_decision_is_read_whole(site):
    stored = site.files("state/decisions").values()
    assert len(stored) == 87
    for content in stored:
        assert holds(Decision.model_validate_json(content).model_dump(mode="json"), json.loads(content))


def test_the_commands_find_its_documents_containers_and_models(site):
    report = json.loads(site.run("report", "--json").stdout)
    outcomes = [report[name]["documents"] for name in ("routed", "review", "rejected", "undelivered")]
    assert (outcomes, report["containers"], report["erased"]) == ([24, 4, 2, 0], 2, 1)
    _, attached = map(json.loads, site.run("status", "mail.eml", "--json").stdout.splitlines())
    assert attached["stage"] == "delivered"
    assert attached["records"][0]["mail"]["sender"] == "billing@example.org"
    assert f"* {LEARNT}" in site.run("models").stdout


def test_the_console_shows_what_was_read_when_idle_and_what_people_did(site):
    with site.client():
        read = site.document(READ)
        assert read["delivered"] and read["fully_read"] and len(read["timeline"]) == 1
        assert read["record"]["fields"]["total"]["value"] == "15329.76"
        assert found(site, q="15,329.76") == found(site, field="number=94432") == ["read.png"]
        number = site.document(CORRECTED)["record"]["fields"]["number"]
        assert (number["value"], number["sure"]) == ("RE-4711", True)
        assert site.document(UNDONE)["record"]["outcome"] == "review"
        assert found(site, q="stack") == ["stack.pdf"] * 2
        assert site.http.get(f"/api/documents/{ERASED}").status_code == 404


def test_its_model_still_routes(site):
    (site.folder / "a.pdf").write_bytes(sample_pdf("invoice", 2))
    record = json.loads(site.run("classify", "a.pdf", "--json").stdout)
    assert (record["outcome"], record["label"], record["model"]) == ("routed", "invoice", BASE)


def test_its_examples_still_teach_once_the_originals_are_gone(site):
    for place in ("state/originals", "sorted"):
        for name in site.files(place):
            (site.data / place / name).unlink()
    site.run("rollback")
    assert json.loads(site.run("retrain", "--dry-run", "--json").stdout)["examples"] == 19


def test_a_fleet_routes_with_its_learnt_model_and_carries_out_new_acts_on_its_documents(site):
    site.drop("new.pdf", sample_pdf("resume", 40))
    site.drop("again.pdf", sample_pdf("invoice", 5))
    with site.serving():
        eventually(lambda: not site.files("state/pending") and not site.files("inbox"), what=site.log)
        assert site.copies(ZIPPED_CV) == ["sorted/resume"]

        site.act(LABELLED, "undo", seen=site.document(LABELLED)["undoable"])
        site.act(READ, "label", label="letter")
        assert site.delivered(LABELLED)["record"]["decided_by"] is None
        assert "TOTAL AMOUNT DUE" in site.delivered(READ)["text"]
        assert site.copies(READ) == ["sorted/letter"]
    [new] = json.loads(site.run("status", "new.pdf", "--json").stdout)["records"]
    assert (new["outcome"], new["label"], new["model"]) == ("routed", "resume", LEARNT)
    [again] = json.loads(site.run("status", "again.pdf", "--json").stdout)["records"]
    assert again["duplicate_of"] == CORRECTED
