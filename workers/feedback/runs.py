"""The record of the last retraining, and when the next starts by itself.

The record lies in `state`, so that a retraining which was killed is noticed too.
"""

import contextlib
import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Literal

from pydantic import Field

from pipelines.domain.frozen import Frozen
from workers.describe import describe
from workers.feedback.cards import CandidateEvaluation
from workers.feedback.feedback_queue import EXAMPLES, FEEDBACK
from workers.feedback.versions import Versions
from workers.state.state import State, upload_id_in
from workers.storage.store import Store

HEARTBEAT_SECONDS = 10
SILENCE = timedelta(seconds=4 * HEARTBEAT_SECONDS)
INTERRUPTED = "The last retraining was interrupted, and changed nothing. Retrain to start it again."

# "forced" promotes the candidate in spite of objections.
Mode = Literal["manual", "automatic", "forced", "dry run"]
AUTOMATIC = "automatic retraining"  # in place of a person's name
AFTER_FAILURE = timedelta(hours=1)
# A model that has learnt much gains little from a few more decisions, and takes longer to train.
GROWTH = 0.05


class RetrainingResult(Frozen):
    promoted: bool = False
    version: str  # in use afterwards
    examples: int
    comparison: CandidateEvaluation | None = None
    message: str  # names no class


class RetrainingRun(Frozen):
    format: Literal[1] = 1
    by: str
    alive_at: datetime = Field(default_factory=lambda: datetime.now(UTC))  # or when it ended
    result: RetrainingResult | None = None
    failure: str | None = None

    @property
    def is_running(self) -> bool:
        return not self.result and not self.failure and datetime.now(UTC) - self.alive_at < SILENCE

    def message(self, in_use: str) -> str | None:
        if self.result is None:
            return None if self.is_running else self.failure or INTERRUPTED
        if self.result.promoted and self.result.version != in_use:
            return f"Model {self.result.version} took over and was rolled back. Model {in_use} is in use."
        return self.result.message


class RunLog:
    def __init__(self, versions: Versions, store: Store) -> None:
        self._versions, self._store = versions, store

    def last(self) -> RetrainingRun | None:
        return RetrainingRun.from_bytes(self._store.read(self._key))

    def write(self, run: RetrainingRun) -> None:
        self._store.put(self._key, run.to_bytes())

    def record(self, by: str, work: Callable[[], RetrainingResult]) -> RetrainingResult:
        self.write(RetrainingRun(by=by))
        over = threading.Event()
        heartbeat = threading.Thread(target=self._beat, args=(by, over), daemon=True)
        heartbeat.start()
        result, failure = None, INTERRUPTED
        try:
            result = work()
        except Exception as error:
            failure = f"The last retraining failed. {describe(error)}"
            raise
        finally:
            over.set()
            heartbeat.join()
            self.write(RetrainingRun(by=by, result=result, failure=None if result else failure))
        return result

    def _beat(self, by: str, over: threading.Event) -> None:
        while not over.wait(HEARTBEAT_SECONDS):
            with contextlib.suppress(Exception):  # the work itself reports a store that fails
                self.write(RetrainingRun(by=by))

    @property
    def _key(self) -> str:
        return self._versions.key("last-run.json")


class RetrainingSchedule:
    """A rollback pauses it, since the examples that made a bad version are still there."""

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
