from datetime import timedelta

from pipelines.domain.record import Outcome
from tests.support.console import ConsoleSite
from workers.queue import reading_list
from workers.queue.job_queue import JobQueue
from workers.runtime.idle_tasks import FullTextReader
from workers.runtime.pipelines import Pipelines
from workers.state.readings import read_uploads
from workers.storage.spool import Spool


def test_review_comes_first_then_the_newest_and_unfinished_work_returns(tmp_path, broker, monkeypatch):
    site = ConsoleSite(tmp_path, console={"read_when_idle": True})
    site.seed("expired.pdf", Outcome.ROUTED, age=timedelta(31))
    site.seed("read.pdf", fully_read=True, fields={})
    older, newer = (site.seed(f"{days}.pdf", Outcome.ROUTED, age=timedelta(days)) for days in (2, 1))
    waiting = site.seed("waiting.pdf", age=timedelta(40))
    unread = reading_list.ReadingList(JobQueue(broker, site.settings))
    for decision in site.state.all_latest():
        unread.add_if_due(decision, site.settings)

    assert [unread.take(), unread.take()] == [waiting, newer]
    monkeypatch.setattr(reading_list, "RETRY_SECONDS", 0)
    assert unread.take() == unread.take() == older
    unread.finish(older)
    assert unread.take() is None


def test_a_worker_finds_what_is_unread_after_redis_was_lost_with_no_console(tmp_path, tiny, broker):
    site = ConsoleSite(tmp_path, model=tiny, console={"read_when_idle": True})
    scan, settings, state = site.seed("a.pdf"), site.settings, site.state
    pipelines = Pipelines(settings, state)
    reader = FullTextReader(settings, state, JobQueue(broker, settings), pipelines, Spool(tmp_path / "spool"))
    assert [reader.read_next() for _ in range(4)] == [False, True, False, False]
    assert read_uploads(state, "") == {scan}
    pipelines.close()
