"""When retraining starts by itself.

A rollback pauses it, since the examples that made a bad version are still there.
"""

from datetime import UTC, datetime, timedelta

from workers.feedback.feedback_queue import EXAMPLES, FEEDBACK
from workers.feedback.runs import RunLog
from workers.feedback.versions import Versions
from workers.state.state import State, upload_id_in

AUTOMATIC = "automatic retraining"  # in place of a person's name
AFTER_FAILURE = timedelta(hours=1)
# A model that has learnt much gains little from a few more decisions, and takes longer to train.
GROWTH = 0.05


class RetrainingSchedule:
    def __init__(self, state: State, versions: Versions, after_decisions: int) -> None:
        self._state, self._versions, self._after_decisions = state, versions, after_decisions
        self.uploads_listed = 0  # by the last check, so that the caller can space out long listings

    def is_due(self) -> bool:
        last = RunLog(self._versions, self._state.store).last()
        if last and not last.result and datetime.now(UTC) - last.alive_at < AFTER_FAILURE:
            return False
        entries = [entry for area in (EXAMPLES, FEEDBACK) for entry in self._state.entries(area)]
        self.uploads_listed = len(entries)
        since = last.alive_at if last and last.result else None
        new = {upload_id_in(entry) for entry in entries if not since or entry.modified > since}
        needed = max(self._after_decisions, GROWTH * last.result.examples if last and last.result else 0)
        return len(new) >= needed and not self._versions.is_rolled_back()
