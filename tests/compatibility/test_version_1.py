"""An installation that release d792a4f wrote, from generated pages, opens whole and goes on working."""

import json

import pytest

from pipelines.samples.generate import sample_pdf
from tests.compatibility.archives import holds, unpack
from tests.support.console import ConsoleSite
from tests.support.servers import eventually
from workers.domain.decision import Decision


@pytest.fixture
def site(tmp_path):
    unpack(1, tmp_path)
    return ConsoleSite(tmp_path, model="model", split="pages")


def test_every_decision_is_read_whole(site):
    stored = site.files("state/decisions").values()
    assert len(stored) == 41
    for content in stored:
        assert holds(Decision.model_validate_json(content).model_dump(mode="json"), json.loads(content))


def test_the_commands_find_its_documents_pauses_and_models(site):
    report = json.loads(site.run("report", "--json").stdout)
    assert (report["files"], report["routed"]["documents"], report["index_files"]) == (23, 21, 1)
    assert [kept["key"] for kept in report["keep_paper"]] == ["batch.pdf", "noise.pdf"]
    [record] = json.loads(site.run("status", "zipped.pdf", "--json").stdout)["records"]
    assert record["origin"]["address"] == "post.zip/zipped.pdf"
    assert "archive" in site.run("pause").stdout
    assert "* 6fa4f975ff31" in site.run("models").stdout
    site.run("rollback")
    assert "* a242d6a842f9" in site.run("models").stdout


def test_its_model_still_routes(site):
    (site.folder / "a.pdf").write_bytes(sample_pdf("invoice", 2))
    record = json.loads(site.run("classify", "a.pdf", "--json").stdout)
    assert (record["outcome"], record["label"], record["model"]) == ("routed", "invoice", "a242d6a842f9")


def test_its_examples_still_teach_once_the_originals_are_gone(site):
    for name in site.files("state/originals"):
        (site.data / "state/originals" / name).unlink()
    for name in site.files("sorted"):
        (site.data / "sorted" / name).unlink()
    site.run("rollback")
    result = json.loads(site.run("retrain", "--dry-run", "--json").stdout)
    assert result["examples"] == 18
    assert result["comparison"]["candidate"]["right"] == result["comparison"]["held_out"] > 0


def test_a_fleet_finishes_its_pending_job_and_routes_with_its_learnt_model(site):
    before = site.files("sorted")
    site.drop("new.pdf", sample_pdf("resume", 40))
    with site.serving():
        eventually(lambda: not site.files("state/pending"), what=site.log)
        eventually(lambda: site.http.get("/api/documents").json()["count"] == 24, what=site.log)
        [hit] = site.http.get("/api/documents", params={"q": "new.pdf"}).json()["hits"]
        record = site.delivered(hit["document"]["id"])["record"]
    assert (record["label"], record["model"]) == ("resume", "6fa4f975ff31")
    assert before.items() <= site.files("sorted").items()
    assert json.loads(site.run("status", "noise.pdf", "--json").stdout)["records"][0]["revision"] == 2
