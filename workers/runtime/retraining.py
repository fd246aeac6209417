"""Retrains when that is due or asked for, and runs what waits for review through the new model.

Each classify worker tries to be the fleet's one learner, and another takes over when that one is gone.
"""

import json
import time
from datetime import UTC, datetime, timedelta
from typing import Any

from workers.delivery.queues import ADMINS_ONLY, queues_of
from workers.delivery.revise import replay
from workers.domain.decision import Decision, upload_id_of
from workers.feedback.review_replay import AT_ONCE, ReviewReplay
from workers.feedback.runs import AUTOMATIC, Mode, RetrainingSchedule, RunLog
from workers.feedback.trainer import BackgroundTrainer
from workers.feedback.versions import Versions
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.queue.review_leases import LeaseTable
from workers.runtime.launch import Launch
from workers.state.lookup import ID
from workers.state.state import State
from workers.storage.stores import records_in_review

CHECK_SECONDS = 15
LEADER_SECONDS = 15
# A check lists every upload with a decision, so a long listing is followed by a longer rest.
UPLOADS_A_SECOND = 20
# By then every worker asks for the new model before it begins a document.
SETTLED = timedelta(seconds=6)
MOST_REPLAYED = 50_000


class LearningRequests:
    """What admins have asked of the learner. A request is withdrawn once it is carried out."""

    def __init__(self, job_queue: JobQueue) -> None:
        self._job_queue = job_queue

    def retrain(self, by: str, mode: Mode) -> None:
        self._job_queue.write("HSETNX", "learning", "retrain", json.dumps([by, mode]))

    def replay_review(self) -> None:
        self._job_queue.write("HSET", "learning", "replay", time.time())

    def open(self) -> dict[str, Any]:
        found: Any = self._job_queue.redis.hgetall(f"{self._job_queue.prefix}learning")
        return {name.decode(): json.loads(value) for name, value in found.items()}

    def withdraw(self, name: str) -> None:
        self._job_queue.write("HDEL", "learning", name)


class Retrainer:
    def __init__(self, launch: Launch, state: State, versions: Versions, job_queue: JobQueue) -> None:
        self._settings = settings = launch.settings
        self._name, self._versions = launch.name, versions
        self._monitor, self._requests = QueueMonitor(job_queue), LearningRequests(job_queue)
        self._leases = LeaseTable(lambda: job_queue)
        self._schedule = RetrainingSchedule(state, versions, settings.learning.after_decisions)
        self._trainer = BackgroundTrainer(launch.config, RunLog(versions, state.store))
        self._replay = ReviewReplay(state, lambda decision: replay(settings, state, job_queue, decision))
        self._check_at = time.monotonic() + CHECK_SECONDS
        self._replayed_under, self._replay_request = "", None

    def work_and_rest(self) -> None:
        self.work()
        time.sleep(1)

    def work(self) -> None:
        if not self._monitor.leads("learning", self._name, LEADER_SECONDS):
            return
        if self._settings.learning.automatic and time.monotonic() >= self._check_at:
            self._check_schedule()
        requests = self._requests.open()
        if "retrain" in requests:
            self._trainer.start(*requests["retrain"])
            self._requests.withdraw("retrain")
        if "replay" in requests:
            self._advance_replay(requests["replay"])

    @property
    def is_training(self) -> bool:
        return self._trainer.is_busy

    def close(self) -> None:
        self._trainer.close()

    def _check_schedule(self) -> None:
        self._check_at = time.monotonic() + CHECK_SECONDS
        if not self.is_training and self._schedule.is_due():
            self._requests.retrain(AUTOMATIC, "automatic")
        elif not self.is_training:
            self._check_at += self._schedule.uploads_listed / UPLOADS_A_SECOND
        card = self._versions.card(self._versions.in_use())
        is_new = card and card.automatic and card.version != self._replayed_under
        if card and is_new and datetime.now(UTC) - card.made_at > SETTLED:
            self._requests.replay_review()

    def _advance_replay(self, request: Any) -> None:
        in_use = self._versions.in_use()
        if request != self._replay_request:
            self._replay.start(in_use, self._waiting_for_review())
            self._replayed_under, self._replay_request = in_use, request
        # New mail goes first, but on a fleet that is never idle the replay must still move.
        count = AT_ONCE if self._monitor.backlog().is_idle else 1
        self._replay.advance(in_use, set(map(upload_id_of, self._leases.holders())), self._is_closed, count)
        if not self._replay.is_running:
            self._requests.withdraw("replay")

    def _waiting_for_review(self) -> list[str]:
        """Upload ids, oldest first. The name of each file in `review` ends in one."""
        records = sorted((entry.modified, entry.key) for entry in records_in_review(self._settings))
        return [found for _, key in records[:MOST_REPLAYED] for found in ID.findall(key)[-1:]]

    def _is_closed(self, decision: Decision) -> bool:
        """Another guess could take it out of its closed queue, so it stays for that queue's members."""
        closed = {ADMINS_ONLY, *self._settings.console.closed_queues}
        return any(closed & queues_of(self._settings, decision, record) for record in decision.records)
