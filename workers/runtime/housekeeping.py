"""The fleet's periodic work. However many intakes run, one of them does each task in each period."""

from datetime import UTC, datetime

from workers.config.settings import Settings
from workers.queue.inbox_lock import hold_inbox
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.state.retention import expire_originals
from workers.state.state import State
from workers.storage.stores import is_folder, open_store

PAUSE_SECONDS = 5
REVIEW_COUNT_SECONDS = 60
RETENTION_SECONDS = 6 * 3600


def keep_house(settings: Settings, state: State, job_queue: JobQueue) -> None:
    monitor = QueueMonitor(job_queue)
    if monitor.is_my_turn("review", REVIEW_COUNT_SECONDS):
        _count_review(settings, monitor)
    if monitor.is_my_turn("retention", RETENTION_SECONDS):
        expire_originals(state, settings.keep_originals_days)
    job_queue.tidy()
    if not is_folder(settings.inbox):  # a listing may be a minute away
        hold_inbox(job_queue.redis, settings)


def _count_review(settings: Settings, monitor: QueueMonitor) -> None:
    count, oldest = 0, (now := datetime.now(UTC))
    for entry in open_store(settings.review, settings).entries():
        if entry.key.endswith(".json"):
            count, oldest = count + 1, min(oldest, entry.modified)
    monitor.note(review=count, oldest_review_seconds=(now - oldest).total_seconds())
