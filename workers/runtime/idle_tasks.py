"""What a worker does while no document is waiting."""

import time
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from pipelines.domain.stage import Stage
from workers.config.settings import Settings
from workers.describe import describe
from workers.feedback.feedback_queue import pending_feedback
from workers.logs import log
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.runtime.idle_reading import FullTextReader
from workers.runtime.pipelines import Pipelines
from workers.state.state import State
from workers.storage.spool import Spool
from workers.training.offers import Offers

REST_SECONDS = 3
BUILD_SECONDS = 30

# Does one piece of work, and says whether there is more to do at once.
IdleTask = Callable[[], bool]


def idle_task_for(
    stage: Stage, settings: Settings, state: State, job_queue: JobQueue, pipelines: Pipelines, spool: Spool
) -> IdleTask | None:
    tasks: dict[Stage, IdleTask] = {
        Stage.PREPARE: partial(help_training, settings, job_queue),
        Stage.CLASSIFY: partial(build_examples, settings, state, QueueMonitor(job_queue), pipelines),
        Stage.TEXT: FullTextReader(settings, state, job_queue, pipelines, spool).read_next,
    }
    return tasks.get(stage)


def run_idle_task(task: IdleTask, monitor: QueueMonitor) -> None:
    while True:
        time.sleep(REST_SECONDS)
        try:
            while monitor.backlog().is_idle and task():
                pass
        except Exception as error:
            log.warning("idle task failed", error=describe(error))


def build_examples(settings: Settings, state: State, monitor: QueueMonitor, pipelines: Pipelines) -> bool:
    """Now and not at the next retraining, by when the originals may have expired."""
    if monitor.is_my_turn("study", BUILD_SECONDS) and (waiting := pending_feedback(state)):
        from workers.feedback.examples import ExampleBuilder

        pipeline = pipelines.current()
        with ExampleBuilder(settings, state, pipeline.model, pipeline.backbone) as builder:
            for feedback in takewhile(lambda _: monitor.backlog().is_idle, waiting):
                builder.take(feedback)
    return False


def help_training(settings: Settings, job_queue: JobQueue) -> bool:
    offers = Offers(job_queue)
    if offer := offers.take():
        from workers.training.sharing import examine_offer

        offers.answer(offer, examine_offer(offer, settings))
    return offer is not None
