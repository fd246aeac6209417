"""One retraining: collect the examples, train a candidate, compare it, and promote it if it is no worse."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from redis import RedisError

from pipelines.splitting.fitting import LabelledSeam
from pipelines.training.example import Example
from pipelines.vision.backbones import load_backbone
from workers.config.settings import Settings
from workers.feedback.cards import VersionCard, summary
from workers.feedback.evaluation import NewEvidence, UndecidedExample, shortfall, train_candidate
from workers.feedback.examples import ExampleBuilder, example_name
from workers.feedback.feedback_queue import EXAMPLES, pending_feedback
from workers.feedback.learning_cuts import learn_seams
from workers.feedback.recent_mail import recent_documents
from workers.feedback.runs import Mode, RetrainingResult, RunLog
from workers.feedback.versions import Versions
from workers.queue.monitor import QueueMonitor
from workers.queue.run_folder import find_job_queue
from workers.state.state import State, open_state, upload_id_in

# The newest are taken. It bounds the memory that training needs.
MOST_UPLOADS = 20_000

# Passes items on, and may show progress under the description.
Track = Callable[[Sequence[Any], str], Iterable[Any]]
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class _Pool:
    cores: int
    track: Track
    monitor: QueueMonitor | None

    def map(self, work: Callable[[Item], Result], items: Sequence[Item], description: str) -> list[Result]:
        threads = ThreadPoolExecutor(self.cores)
        try:
            results = threads.map(work, items)
            return [self._next(results) for _ in self.track(items, description)]
        finally:
            threads.shutdown(cancel_futures=True)  # or Ctrl-C would wait for all the rest

    def _next(self, results: Iterator[Result]) -> Result:
        """Idle workers stand back meanwhile. They would take the cores, and build the same examples."""
        try:
            if self.monitor:
                self.monitor.note(retraining=1)
        except RedisError:  # retraining needs no Redis, and must not wait for it at every step
            self.monitor = None
        return next(results)


def retrain(
    settings: Settings, by: str, mode: Mode = "manual", track: Track = lambda items, _: items, cores: int = 1
) -> RetrainingResult:
    state = open_state(settings)
    versions = Versions(settings, state.store)
    job_queue = find_job_queue(settings)
    pool = _Pool(cores, track, QueueMonitor(job_queue) if job_queue else None)
    work = partial(_retrain, settings, state, versions, by, mode, pool)
    return work() if mode == "dry run" else RunLog(versions, state.store).record(by, work)


def _retrain(
    settings: Settings, state: State, versions: Versions, by: str, mode: Mode, pool: _Pool
) -> RetrainingResult:
    base, in_use = versions.base, versions.in_use()
    backbone = partial(load_backbone, base.vision, settings)
    with ExampleBuilder(settings, state, base, backbone, pool.cores) as builder:
        examples, seams = _stored_examples(state, builder, pool)
        result = partial(RetrainingResult, version=in_use, examples=len(examples))
        if why := _too_little(versions, examples, mode):
            return result(message=why)
        recent = _recent_mail(state, builder, in_use, {example.name for example in examples}, pool)
    evidence = NewEvidence.since(versions.card(in_use), examples)
    candidate, evaluation = train_candidate(base, versions.load(in_use), examples, evidence, recent, settings)
    result, figures = partial(result, comparison=evaluation), summary(evaluation)
    if evaluation.objections and mode != "forced":
        return result(message=f"The candidate is not used, since it is worse in some way. {figures}".strip())
    if mode == "dry run" or versions.in_use() != in_use:
        why = "this is a dry run" if mode == "dry run" else "the model was changed meanwhile"
        return result(message=f"The candidate is no worse, but is not used, since {why}. {figures}".strip())
    version = versions.keep(candidate, learn_seams(seams))
    twin = versions.card(version)
    if twin and version != in_use and mode != "forced":
        return result(message=f"The candidate is not used, since it is the earlier model {version} again.")
    versions.promote(
        VersionCard(
            version=version,
            parent=twin.parent if twin else in_use,
            labels=candidate.labels,
            made_by=by,
            automatic=mode == "automatic",
            comparison=evaluation,
            trained_on=tuple(example.name for example in examples),
            trained_as=tuple(example.label for example in examples),
        )
    )
    return result(promoted=True, version=version, message=f"Model {version} is now in use. {figures}".strip())


def _too_little(versions: Versions, examples: Sequence[Example], mode: Mode) -> str | None:
    newest = next(iter(versions.history()), None)
    rolled_back = versions.is_rolled_back()
    if rolled_back and mode == "automatic":
        return "Automatic retraining is paused, since a version was rolled back."
    # A dry run changes nothing, and a new starter has learnt none of the examples.
    afresh = rolled_back and mode == "dry run"
    afresh |= bool(newest and not rolled_back and versions.is_on_earlier_starter(newest.version))
    return shortfall(None if afresh else newest, examples)


def _stored_examples(
    state: State, builder: ExampleBuilder, pool: _Pool
) -> tuple[list[Example], list[Sequence[LabelledSeam]]]:
    """The examples, oldest first, and the labelled seams of each stack."""
    pool.map(builder.take, pending_feedback(state), "Reading new decisions")
    entries = sorted(state.entries(EXAMPLES), key=lambda entry: entry.modified)[-MOST_UPLOADS:]
    found = pool.map(builder.examples_of, list(map(upload_id_in, entries)), "Loading examples")
    # Of two decisions on the same pages, the later counts.
    examples = {example.name: example for stored in found for example in stored.examples}
    return list(examples.values()), [stored.seams for stored in found if stored.seams]


def _recent_mail(
    state: State, builder: ExampleBuilder, version: str, decided: Container[str], pool: _Pool
) -> list[UndecidedExample]:
    recent = [one for one in recent_documents(state, version) if example_name(one.record) not in decided]
    read = pool.map(
        lambda one: builder.first_page_of(one.decision, one.record), recent, "Reading recent mail"
    )
    return [
        UndecidedExample(example, one.share) for one, example in zip(recent, read, strict=True) if example
    ]
