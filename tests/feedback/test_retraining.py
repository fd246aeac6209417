"""From a clerk's decisions to another model at work."""

import io
import json
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

from pipelines.classifier import folder
from pipelines.classifier.folder import load_model
from pipelines.domain.record import Outcome
from pipelines.flow.state import DocumentState
from pipelines.samples.generate import sample_page
from tests.support.console import ConsoleSite
from tests.support.models import tiny_model
from tests.support.servers import eventually
from workers.feedback import evaluation
from workers.feedback.feedback_queue import add_feedback
from workers.feedback.retrain import retrain
from workers.feedback.runs import INTERRUPTED, RetrainingRun, RetrainingSchedule, RunLog
from workers.feedback.versions import Versions
from workers.queue import monitor
from workers.queue.job_queue import JobQueue
from workers.runtime import pipelines
from workers.setup.checkup import checkup


@cache
def scan_of(kind, seed):
    sample_page(kind, seed).save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue()


def teach(site, kind, seeds, label=None):
    """Decisions as the console leaves them."""
    scans = [
        site.seed(f"{seed}.png", label=label or kind, content=scan_of(kind, seed), decided_by="admin1")
        for seed in seeds
    ]
    for scan in scans:
        add_feedback(site.state, site.state.latest(scan))
    return scans


def correct(site, scan, label):
    latest = site.state.latest(scan)
    records = (latest.records[0].model_copy(update={"label": label}),)
    site.state.add_decision(
        latest := latest.model_copy(update={"number": latest.number + 1, "records": records})
    )
    add_feedback(site.state, latest)


def routed_mail(site, kind, seeds, label=None):
    for seed in seeds:
        site.seed(f"{kind}-{seed}.png", Outcome.ROUTED, label or kind, content=scan_of(kind, seed))


def versions_of(site):
    return Versions(site.settings, site.state.store)


def test_idle_workers_stand_back_while_a_retraining_runs(tmp_path, tiny, broker, monkeypatch):
    site = ConsoleSite(tmp_path, model=tiny, broker=broker)
    fleet = monitor.QueueMonitor(JobQueue(broker, site.settings))
    teach(site, "budget", [1])
    assert fleet.backlog().has_spare_time
    monkeypatch.setattr(monitor, "RETRAINING_SECONDS", 3600)
    retrain(site.settings, "admin1", "dry run")
    assert fleet.backlog().is_idle and not fleet.backlog().has_spare_time
    monkeypatch.setattr(monitor, "RETRAINING_SECONDS", 0)
    assert fleet.backlog().has_spare_time


def test_a_running_fleet_learns_a_new_class_and_is_rolled_back(tmp_path, tiny):
    site, base, uploads = ConsoleSite(tmp_path, model=tiny), load_model(tiny).version, iter(range(100, 999))

    def record_of_a_new_budget():
        site.drop(name := f"new{next(uploads)}.png", scan_of("budget", 100))
        (hit,) = eventually(lambda: site.http.get("/api/documents", params={"q": name}).json()["hits"])
        return site.document(hit["document"]["id"])["record"]

    def under(version):
        return eventually(lambda: (record := record_of_a_new_budget())["model"] == version and record)

    with site.serving():
        assert "has 0" in site.run("retrain").stdout
        ids = [site.seed(f"{seed}.png", content=scan_of("budget", seed)) for seed in range(13)]
        decided = [site.act(scan, "label", label="budget") for scan in ids]
        site.act(ids[0], "undo", seen=decided[0]["decision"])

        site.http.post("/api/model/retrain").raise_for_status()
        models = eventually(
            lambda: not (now := site.http.get("/api/model").json())["training"]["running"] and now
        )

        assert models["training"]["promoted"], models["training"]
        (learnt,) = models["learnt"]
        assert (learnt["examples"], learnt["comparison"]["held_out"]) == (12, 12)
        assert "In use" in site.http.get("/model").text
        record = under(learnt["version"])
        assert record["label"] == "budget"
        twin = record_of_a_new_budget()
        assert site.http.get(f"/api/documents/{twin['id']}/similar").json()[0]["sha256"] == record["sha256"]

        renamed = site.http.post("/api/classes/rename", json={"old": "budget", "new": "forecast"}).json()
        assert not renamed["failures"] and site.document(twin["id"])["record"]["label"] == "forecast"
        eventually(lambda: record_of_a_new_budget()["label"] == "forecast")

        assert base in site.run("rollback").stdout
        assert under(base)["label"] not in ("budget", "forecast")
        assert "nothing to go back to" in site.run("rollback", code=2).stderr

        eventually(lambda: not any(site.state.pending_ids(ids[1])))
        site.http.delete(f"/api/documents/{ids[1]}").raise_for_status()
        assert json.loads(site.run("retrain", "--dry-run", "--json").stdout)["examples"] == 11
        assert f"* {base}" in site.run("models").stdout
    assert '"restarting"' not in site.log() and '"expired"' not in site.log()


@pytest.fixture(scope="module")
def promoted(tmp_path_factory, tiny):
    site = ConsoleSite(tmp_path_factory.mktemp("promoted"), model=tiny)
    teach(site, "budget", [*range(12), 0, 1])
    result = retrain(site.settings, "admin1")
    assert result.promoted
    return site, result


def test_a_file_that_was_decided_twice_is_one_example_and_outlives_its_original(promoted):
    site, result = promoted
    site.state.store.erase_under("originals/")
    assert result.examples == retrain(site.settings, "admin1").examples == 12


def test_a_second_retraining_has_nothing_to_learn(promoted):
    site, result = promoted
    assert f"since model {result.version} was made, and has 0." in retrain(site.settings, "admin1").message


def test_a_class_that_a_person_gave_is_known_before_it_is_learnt(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny)
    teach(site, "budget", [0], label="Bußgeld")
    assert versions_of(site).labels() == [*load_model(tiny).labels, "Bußgeld"]


def test_a_document_stays_with_the_model_that_it_began_under(promoted, tiny):
    site, result = promoted
    worker, base = pipelines.Pipelines(site.settings, site.state), load_model(tiny).version
    begun, fresh = (DocumentState(id="a", source="a", key="a", sha256="a") for _ in range(2))
    begun.fingerprint = f"{base} settings"
    assert worker.for_document(begun).model.version == base
    assert worker.for_document(fresh).model.version == result.version
    assert worker.for_document(begun).sandbox is worker.for_document(fresh).sandbox


def test_another_model_in_the_config_takes_over_and_the_old_one_keeps_its_promotion(promoted, tmp_path):
    site, result = promoted
    other = tiny_model(tmp_path, kinds=("invoice", "memo"))
    changed = site.settings.model_copy(update={"model": other})
    assert Versions(changed, site.state.store).in_use() == load_model(other).version
    assert Versions(site.settings, site.state.store).in_use() == result.version


def test_doctor_names_the_learnt_version(promoted):
    site, result = promoted
    finding = next(
        finding for finding in checkup(site.folder / "scanroute.yaml") if "version" in str(finding)
    )
    assert result.version in str(finding) and "learnt from decisions" in str(finding)


def test_the_model_in_use_can_be_exported(promoted, tmp_path):
    promoted[0].run("models", "--export", tmp_path / "out")
    assert "budget" in load_model(tmp_path / "out").labels


def test_a_candidate_that_is_worse_is_not_promoted(tmp_path, tiny, monkeypatch):
    learn = evaluation.learn

    def mislearn(model, examples):
        return learn(model, [example.model_copy(update={"label": "other"}) for example in examples])

    monkeypatch.setattr(evaluation, "learn", mislearn)
    site = ConsoleSite(tmp_path, model=tiny)
    teach(site, "invoice", range(10))
    result = retrain(site.settings, "admin1")
    assert any("fewer right" in objection.text for objection in result.comparison.objections)
    assert versions_of(site).in_use() == load_model(tiny).version


def test_wrong_decisions_cannot_take_over_routed_mail_unless_forced(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny)
    routed_mail(site, "invoice", range(20, 30))
    teach(site, "invoice", range(12), label="invioce")
    refusal = site.run("retrain").stdout
    assert "is not used" in refusal and "now routed as invoice" in refusal
    assert not versions_of(site).history()
    assert retrain(site.settings, "admin1", "forced").promoted


def test_a_mistyped_class_is_repaired_by_correcting_its_examples(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny)
    scans = teach(site, "budget", range(12), label="budgte")
    assert retrain(site.settings, "admin1").promoted
    routed_mail(site, "budget", range(20, 26), label="budgte")
    for scan in scans:
        correct(site, scan, "budget")
    result = retrain(site.settings, "admin1")
    assert result.promoted and result.comparison.recent == 6
    assert set(versions_of(site).load(result.version).labels) == {*load_model(tiny).labels, "budget"}


def test_a_rollback_stays_until_a_person_retrains_on_new_decisions(tmp_path, tiny):
    site, base = ConsoleSite(tmp_path, model=tiny), load_model(tiny).version
    schedule = RetrainingSchedule(site.state, versions_of(site), after_decisions=10)
    teach(site, "budget", range(9))
    assert not schedule.is_due()
    teach(site, "budget", range(9, 12))
    assert schedule.is_due()
    first = retrain(site.settings, "admin1", "automatic")
    assert first.promoted and not schedule.is_due()

    assert "paused" in site.run("rollback").stdout
    assert "rolled back" in RunLog(versions_of(site), site.state.store).last().message(base)
    assert not retrain(site.settings, "admin1").promoted
    teach(site, "budget", range(20, 30))
    assert not schedule.is_due() and not retrain(site.settings, "admin1", "automatic").promoted
    assert versions_of(site).in_use() == base

    second = retrain(site.settings, "admin1")
    assert second.promoted and second.version != first.version and not versions_of(site).is_rolled_back()


def test_a_retraining_that_fails_or_is_killed_leaves_a_message(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny)
    runs = RunLog(versions_of(site), site.state.store)
    with pytest.raises(ZeroDivisionError):
        runs.record("admin1", lambda: 1 / 0)
    assert "failed" in runs.last().message("any")
    runs.write(RetrainingRun(by="admin1"))
    assert runs.last().is_running and runs.last().message("any") is None
    runs.write(RetrainingRun(by="admin1", alive_at=datetime.now(UTC) - timedelta(minutes=1)))
    assert runs.last().message("any") == INTERRUPTED


def test_what_was_learnt_on_an_earlier_starter_survives_an_upgrade(tmp_path, tiny, monkeypatch):
    site = ConsoleSite(tmp_path / "site", routes=[{"when": {"label": "budget"}, "to": "budgets/"}])
    monkeypatch.setattr(folder, "STARTER", tiny)
    teach(site, "budget", range(12))
    learnt = retrain(site.settings, "admin1").version
    site.state.store.erase_under("originals/")

    new_starter = tiny_model(tmp_path, kinds=("invoice", "letter", "memo"))
    monkeypatch.setattr(folder, "STARTER", new_starter)
    monkeypatch.setattr(folder, "EARLIER_STARTERS", (load_model(tiny).version,))
    upgraded = versions_of(site)
    assert upgraded.in_use() == learnt == upgraded.load(learnt).version == upgraded.history()[0].version
    assert {"budget", "memo"} <= set(upgraded.labels())
    assert upgraded.previous() == load_model(new_starter).version

    result = retrain(site.settings, "admin1")
    assert result.promoted and result.examples == 12
    assert set(upgraded.load(upgraded.in_use()).labels) == {"invoice", "letter", "memo", "budget"}
    upgraded.use(upgraded.previous(), "admin1")
    assert upgraded.in_use() == learnt
