"""What a worker does while no document is waiting."""

import time
from collections.abc import Callable
from itertools import takewhile

from workers.config.settings import Settings
from workers.feedback.feedback_queue import pending_feedback
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.runtime.pipelines import Pipelines
from workers.state.state import State
from workers.training.offers import Offers

REST_SECONDS = 3
BUILD_SECONDS = 30


def when_idle(task: Callable[[], bool], monitor: QueueMonitor) -> Callable[[], None]:
    """A chore out of a task that does one piece of work, and says whether there is more to do at once."""

    def chore() -> None:
        time.sleep(REST_SECONDS)
        while monitor.backlog().is_idle and task():
            pass

    return chore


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
