"""What a worker does while no document is waiting."""

import time
from collections.abc import Callable

from pipelines.flow.case import Stage
from workers.describe import describe
from workers.fleet.context import Context
from workers.fleet.reading import read_next
from workers.logs import log

REST_SECONDS = 3
STUDY_SECONDS = 30


def study_lessons(context: Context) -> bool:
    """Now and not at the next retraining, by when the originals may have expired."""
    from workers.learning.study import Student

    if context.overview.is_my_turn("study", STUDY_SECONDS):
        with Student(context.settings, context.state, context.pipelines.current()) as student:
            for _ in student.catch_up():
                if not context.overview.backlog().is_idle:
                    break
    return False


# Each says whether there is more to do at once.
ERRANDS: dict[Stage, Callable[[Context], bool]] = {Stage.TEXT: read_next}


def run_errands(context: Context, stage: Stage) -> None:
    while errand := ERRANDS.get(stage):
        time.sleep(REST_SECONDS)
        try:
            while _is_idle(context) and errand(context):
                pass
        except Exception as error:
            log.warning("errand failed", error=describe(error))


def _is_idle(context: Context) -> bool:
    # The errand's own last decision is delivered within moments.
    if not context.overview.backlog().is_idle:
        time.sleep(0.3)
    return context.overview.backlog().is_idle
