"""Shares the work on a training run's files between this machine and the fleet."""

import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from redis import RedisError

from pipelines.classifier.terms import TextSpec
from pipelines.domain.options import Options
from pipelines.routing.templates import S3
from pipelines.training.examine import Examined, Examiner, examining
from pipelines.vision.spec import VisionSpec
from workers.chunks import chunks
from workers.config.settings import Settings
from workers.describe import describe
from workers.logs import log
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.storage.stores import open_store
from workers.training.offers import Offer, Offers
from workers.training.sources import examine_named

FILES_AN_OFFER = 64
PATIENCE_SECONDS = 180
STAGED = "training/"


def examine_anywhere(
    settings: Settings, names: Sequence[str], vision: VisionSpec, text: TextSpec, options: Options
) -> Iterator[Examined]:
    """One result for each name, in order. With `settings` bound, this is training's `ExamineAll`."""
    with examining(vision, text, options) as (examiner, threads), ExitStack() as stack:
        # Tuned weights lie on this machine alone.
        fleet = None if vision.tuned else _Fleet.at_hand(settings, examiner, stack)
        blank = Offer(
            addresses=(), vision=asdict(vision), text_name=text.name, languages=options.ocr_languages
        )
        ahead: deque[tuple[list[str], Offer | None]] = deque()

        def results(some: list[str], offer: Offer | None) -> Iterator[Examined]:
            theirs = fleet.collect(offer) if fleet and offer else {}
            ours = threads.map(
                partial(examine_named, examiner, settings), [n for n in some if n not in theirs]
            )
            return (theirs[name] if name in theirs else next(ours) for name in some)

        for some in chunks(names, FILES_AN_OFFER):
            ahead.append((some, fleet.offer(some, blank) if fleet else None))
            if len(ahead) > (2 * fleet.workers if fleet else 0):
                yield from results(*ahead.popleft())
        while ahead:
            yield from results(*ahead.popleft())


def examine_offer(offer: Offer, settings: Settings) -> str:
    """A worker's answer: one result a line, or none if it cannot help. It keeps no copy."""
    options = settings.model_copy(update={"ocr_languages": offer.languages})
    try:
        with examining(VisionSpec(**offer.vision), TextSpec(offer.text_name), options) as (examiner, threads):
            results = threads.map(partial(examine_named, examiner, settings, keep=False), offer.addresses)
            lines = "\n".join(result.model_dump_json() for result in results)
    except Exception as error:
        log.warning("cannot help with training", error=describe(error))
        return ""
    log.info("helped with training", files=len(offer.addresses))
    return lines


class _Fleet:
    def __init__(self, settings: Settings, job_queue: JobQueue, workers: int, examiner: Examiner) -> None:
        self.workers = workers
        self._settings, self._offers, self._examiner = settings, Offers(job_queue), examiner
        self._state = open_store(settings.state, settings)
        self._names: dict[str, list[str]] = {}
        self._staged: dict[str, list[str]] = {}

    @classmethod
    def at_hand(cls, settings: Settings, examiner: Examiner, stack: ExitStack) -> "_Fleet | None":
        with suppress(RedisError):
            job_queue = JobQueue(settings.broker.get_secret_value(), settings) if settings.broker else None
            if job_queue and (workers := QueueMonitor(job_queue).present("prepare")):
                fleet = cls(settings, job_queue, workers, examiner)
                stack.callback(fleet._unstage_all)
                return fleet
        return None

    def offer(self, names: list[str], blank: Offer) -> Offer | None:
        """Offers the files that are not in the cache. Those on this machine's disk go by way of `state`."""
        offer_id, addresses = uuid.uuid4().hex, {}
        staged = self._staged[offer_id] = []
        for name in names:
            if name.startswith(S3):
                addresses[name] = name
            elif not (known := self._examiner.recall(Path(name))).pages and not known.problem:
                staged.append(f"{STAGED}{offer_id}-{len(staged)}")
                self._state.put(staged[-1], Path(name))
                addresses[name] = self._settings.state + staged[-1]
        if not addresses:
            return None
        self._names[offer_id] = list(addresses)
        offer = blank.replace(id=offer_id, addresses=tuple(addresses.values()))
        with suppress(RedisError):
            self._offers.make(offer)
            return offer
        return None

    def collect(self, offer: Offer) -> dict[str, Examined]:
        """What the fleet has made of an offer, by name. Its refusals are tried again here."""
        lines = b""
        with suppress(RedisError):
            lines = b"" if self._offers.withdraw(offer) else self._offers.answer_to(offer, PATIENCE_SECONDS)
        self._unstage(offer.id)
        answers = zip(
            self._names.pop(offer.id), map(Examined.model_validate_json, lines.splitlines()), strict=False
        )
        results = {name: result for name, result in answers if result.pages}
        for result in results.values():
            self._examiner.remember(result)
        return results

    def _unstage(self, offer_id: str) -> None:
        for key in self._staged.pop(offer_id):
            self._state.erase(key)

    def _unstage_all(self) -> None:
        for offer_id in list(self._staged):
            self._unstage(offer_id)
