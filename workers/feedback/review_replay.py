"""Runs the documents that wait for review through a new model, a few at a time."""

import contextlib
from collections import deque
from collections.abc import Callable, Container, Iterable

from pipelines.domain.record import Outcome
from workers.domain.decision import Decision
from workers.state.originals import OriginalGone
from workers.state.state import State

# So few that mail which arrives meanwhile hardly waits.
AT_ONCE = 16
# A worker may begin a few documents under the old model just after a promotion.
TRIES = 3


class ReviewReplay:
    def __init__(self, state: State, replay: Callable[[Decision], None]) -> None:
        self._state, self._replay = state, replay
        self._version = ""
        self._uploads: deque[tuple[str, int]] = deque()  # each with its tries so far

    def start(self, version: str, upload_ids: Iterable[str]) -> None:
        self._version, self._uploads = version, deque((one, 0) for one in dict.fromkeys(upload_ids))

    @property
    def is_running(self) -> bool:
        return bool(self._uploads)

    def advance(
        self,
        in_use: str,
        before_reviewers: Container[str],
        is_closed: Callable[[Decision], bool],
        count: int = AT_ONCE,
    ) -> None:
        """Takes the next few. An upload that a reviewer has on the screen waits for its turn."""
        if in_use != self._version:
            self._uploads.clear()
        for _ in range(min(count, len(self._uploads))):
            upload_id, tries = self._uploads.popleft()
            if upload_id in before_reviewers:
                self._uploads.append((upload_id, tries))
                continue
            decisions = list(self._state.decisions(upload_id)) if tries < TRIES else []
            if decisions and _is_due(decisions, in_use) and not is_closed(decisions[-1]):
                with contextlib.suppress(OriginalGone):
                    self._replay(decisions[-1])
                    self._uploads.append((upload_id, tries + 1))


def _is_due(decisions: list[Decision], version: str) -> bool:
    """A replay decides the whole upload again. It must not move a delivered part or undo a person's work."""
    undecided = [record for record in decisions[-1].records if not record.decided_by]
    return (
        not any(decision.made_by for decision in decisions)
        and all(record.outcome is Outcome.REVIEW for record in undecided)
        and any(record.model != version for record in undecided)
    )
