"""What a worker does while no document is waiting."""

import time
from collections.abc import Callable
from itertools import takewhile

from pipelines.flow.case import Stage
from workers.describe import describe
from workers.fleet.context import Context
from workers.fleet.reading import read_next
from workers.learning.lessons import lessons
from workers.logs import log
from workers.training.offers import Offers

REST_SECONDS = 3
STUDY_SECONDS = 30


def study_lessons(context: Context) -> bool:
    """Now and not at the next retraining, by when the originals may have expired."""
    if context.overview.is_my_turn("study", STUDY_SECONDS) and (waiting := lessons(context.state)):
        from workers.learning.study import Student

        pipeline = context.pipelines.current()
        with Student(context.settings, context.state, pipeline.model, pipeline.backbone) as student:
            for lesson in takewhile(lambda _: _is_idle(context), waiting):
                student.take(lesson)
    return False


def help_training(context: Context) -> bool:
    offers = Offers(context.ledger)
    if offer := offers.take():
        from workers.training.sharing import examine_offer

        offers.answer(offer, examine_offer(offer, context.settings))
    return offer is not None


# Each says whether there is more to do at once.
ERRANDS: dict[Stage, Callable[[Context], bool]] = {
    Stage.PREPARE: help_training,
    Stage.TEXT: read_next,
    Stage.CLASSIFY: study_lessons,
}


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
