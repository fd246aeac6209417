"""One worker for one stage. It uses threads: decoding and OCR run in the pipeline's own processes."""

import contextlib
import signal
import sys
import threading
import time
from functools import partial

from redis import RedisError

from pipelines.domain.stage import Stage
from pipelines.system.cores import usable_cores
from workers.config.settings import Settings
from workers.delivery.breaker import Breaker
from workers.delivery.contents import FileContents
from workers.delivery.decide import Decider
from workers.delivery.deliver import DeliveryService
from workers.delivery.destinations import Destinations
from workers.delivery.sidecars import SidecarPairing
from workers.describe import describe
from workers.domain.problem import Problem, ProblemKind
from workers.intake.containers import ContainerIntake
from workers.intake.receive import Receiver
from workers.logs import log
from workers.metrics import series
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.queue.reports import MachineReport, Reports
from workers.restore.watch import RestoreWatch
from workers.runtime.celery_adapter import WakeUps
from workers.runtime.chores import keep_repeating
from workers.runtime.idle_tasks import FullTextReader, build_examples, help_training, when_idle
from workers.runtime.launch import Launch
from workers.runtime.pipelines import Pipelines
from workers.runtime.retraining import Retrainer
from workers.runtime.sender_learning import SenderLearner
from workers.runtime.stage_runner import StageRunner
from workers.runtime.stages import Stages
from workers.state.originals import Originals
from workers.state.state import State, open_state
from workers.storage.spool import Spool

TICK_SECONDS = 0.25
# A task ends after a while, and the next wake-up goes on from there.
TASK_SECONDS = 60
# A worker that takes no task for this long although it is sent some has stopped consuming, as Celery's can.
NOT_CONSUMING_SECONDS = 30
# So many destinations can hang at once, each with its share of threads, before the others are held up.
HANGING_DESTINATIONS = 32
HANGING_SECONDS = 15


def thread_count(stage: Stage, settings: Settings) -> int:
    cores = usable_cores()
    # Preparing and delivering also wait for the store, so they get more threads than cores.
    usual = {Stage.PREPARE: cores + 2, Stage.CLASSIFY: cores, Stage.TEXT: cores, Stage.DELIVER: cores + 4}
    return settings.fleet.threads or usual[stage]


class Worker:
    def __init__(self, stage: Stage, launch: Launch) -> None:
        settings, state, spool = launch.settings, open_state(launch.settings), Spool(launch.spool)
        self._stage = stage
        self._threads = thread_count(stage, settings)
        self._job_queue = job_queue = JobQueue(launch.broker, settings)
        self._monitor = QueueMonitor(job_queue)
        self._wake_ups = WakeUps(launch.broker, settings)
        self._pipelines = pipelines = Pipelines(
            settings, state, lambda model: series.use_model(model, settings)
        )
        stages = build_stages(settings, state, job_queue, pipelines, spool, self._threads)
        batch = (
            (settings.fleet.batch_size or pipelines.current().batch_size) if stage is Stage.CLASSIFY else 1
        )
        self._runner = StageRunner(stage, settings, job_queue, stages, batch, self._wake_ups.send)
        self._learner = Retrainer(launch, state, pipelines.versions, job_queue)
        self._restores = RestoreWatch(settings, state, job_queue)
        monitor, reader = self._monitor, FullTextReader(settings, state, job_queue, pipelines, spool)
        # The periodic work of each role. That of `intake` is in intake_role.py.
        self._chores = {
            Stage.PREPARE: {"training": when_idle(partial(help_training, settings, job_queue), monitor)},
            Stage.CLASSIFY: {
                "examples": when_idle(partial(build_examples, settings, state, monitor, pipelines), monitor),
                "learning": self._learner.work_and_rest,
            },
            Stage.TEXT: {
                "reading": when_idle(reader.read_next, monitor),
                "senders": SenderLearner(
                    settings, state, monitor, pipelines, spool, launch.name
                ).work_and_rest,
            },
            Stage.DELIVER: {"restores": self._restores.look_and_rest},
        }[stage]
        self._reports, self._name = Reports(job_queue), f"{launch.name} {stage}"
        self._stopping = threading.Event()
        self._unanswered_since: float | None = None
        self._without_celery = threading.Thread()

    def run(self) -> None:
        """Returns after SIGTERM, once the documents in hand are done."""
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # until Celery has put its own in place
        with contextlib.closing(self._pipelines), contextlib.closing(self._learner):
            self._pipelines.current().warm_up(self._stage)
            series.THREADS.labels(self._stage).set(self._threads)
            threading.Thread(target=self._tick, daemon=True).start()
            for name, chore in self._chores.items():
                keep_repeating(name, chore)
            self._wait_for_room()
            spare = HANGING_DESTINATIONS * self._threads if self._stage is Stage.DELIVER else 0
            self._wake_ups.consume(self._stage, self._threads + spare, self._work, self._stopping.set)
            if self._stage is Stage.DELIVER:
                self._restores.may_deliver(look_now=True)  # so that `state` is marked after the last delivery

    def _wait_for_room(self) -> None:
        """Celery cannot start on a full Redis. The timer thread works off the backlog meanwhile."""
        with contextlib.suppress(RedisError):
            while self._monitor.memory_share() >= 1:
                time.sleep(1)

    def _work(self) -> None:
        self._unanswered_since = None
        deadline = time.monotonic() + TASK_SECONDS
        try:
            self._job_queue.woke(self._stage)
            while self._has_room() and time.monotonic() < deadline and self._runner.work_once():
                pass
        except RedisError as error:
            log.warning("job queue out of reach", error=describe(error))

    def _has_room(self) -> bool:
        # The size of the pool is the limit, except where it has spare threads.
        if self._stage is not Stage.DELIVER:
            return not self._stopping.is_set()
        is_free = self._restores.may_deliver() and self._runner.held.at_work < self._threads
        return is_free and not self._stopping.is_set()

    def _tick(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            try:
                self._runner.held.renew_leases()
                self._call_for_work()
                self._report_hanging()
            except RedisError:
                self._unanswered_since = None
            except Exception as error:  # without this thread no lease is renewed and no work is called for
                log.warning("retrying", error=describe(error))

    def _call_for_work(self) -> None:
        for job_id in self._job_queue.revive(self._stage):
            series.RETRIES.labels(self._stage, "lease").inc()
            log.warning("retrying", id=job_id.partition(".")[0], cause="lease")
        held = self._runner.held
        if self._stopping.is_set() or held.is_reserved or held.at_work >= self._threads:
            self._unanswered_since = None
        elif self._job_queue.should_wake(self._stage):
            if self._wake_ups.send(self._stage):
                self._exit_if_not_consuming()
            elif not self._without_celery.is_alive():
                # A full Redis takes no message, and only work empties it.
                self._without_celery = threading.Thread(target=self._work, daemon=True)
                self._without_celery.start()

    def _report_hanging(self) -> None:
        if self._stage is Stage.DELIVER:
            roots = sorted(
                {root for root, seconds in self._runner.held.slow_writes() if seconds > HANGING_SECONDS}
            )
            next_step = "Check its server. Its documents wait, and other mail goes on."
            problems = tuple(
                Problem(
                    kind=ProblemKind.HANGING,
                    cause=f"The destination {root} does not answer.",
                    next_step=next_step,
                )
                for root in roots
            )
            self._reports.publish(self._name, MachineReport(problems=problems))

    def _exit_if_not_consuming(self) -> None:
        self._unanswered_since = self._unanswered_since or time.monotonic()
        if time.monotonic() - self._unanswered_since > NOT_CONSUMING_SECONDS:
            still = self._monitor.backlog().still_seconds[self._stage]
            if still > NOT_CONSUMING_SECONDS and not self._runner.held.at_work:
                self._runner.held.exit_worker("it has stopped consuming")
            self._unanswered_since = None


def build_stages(
    settings: Settings, state: State, job_queue: JobQueue, pipelines: Pipelines, spool: Spool, threads: int
) -> Stages:
    originals = Originals(settings, state)
    pairing = SidecarPairing(settings, state, job_queue)
    decider = Decider(settings, state, pairing, pipelines.for_document)
    destinations = Destinations(settings, state.store, Breaker(threads))
    contents = FileContents(originals, spool, pipelines.current)
    delivery = DeliveryService(settings, state, job_queue, originals, decider, destinations, contents)
    receiver, containers = (
        Receiver(settings, state, originals, spool),
        ContainerIntake(settings, state, job_queue),
    )
    return Stages(receiver, containers, pairing, pipelines, delivery, originals, spool)
