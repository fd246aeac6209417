"""Retraining belongs to the fleet: no console runs here."""

from tests.feedback.test_retraining import scan_of
from tests.support.console import ConsoleSite
from tests.support.servers import eventually
from workers.config.file import ConfigFile
from workers.domain.job import Job
from workers.feedback.versions import Versions
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.runtime import retraining
from workers.runtime.launch import Launch


def test_one_of_two_workers_retrains_although_the_fleet_is_never_idle(tmp_path, tiny, broker, monkeypatch):
    site = ConsoleSite(tmp_path, model=tiny, learning={"automatic": True, "after_decisions": 10})
    with site.client():
        for seed in range(12):
            scan = site.seed(f"{seed}.png", content=scan_of("budget", seed))
            site.act(scan, "label", label="budget")
    job_queue, versions = JobQueue(broker, site.settings), Versions(site.settings, site.state.store)
    job_queue.admit([Job(upload=site.state.latest(scan).upload)])  # which no worker ever takes
    monkeypatch.setattr(retraining, "CHECK_SECONDS", 0)
    config = ConfigFile.read(tmp_path / "scanroute.yaml")
    first, second = (
        retraining.Retrainer(Launch(config, broker, tmp_path / name), site.state, versions, job_queue)
        for name in "ab"
    )

    first.work()
    second.work()
    assert [first.is_training, second.is_training] == [True, False]
    eventually(lambda: not first.is_training)

    assert "budget" in versions.card(versions.in_use()).labels
    assert not QueueMonitor(job_queue).backlog().is_idle
