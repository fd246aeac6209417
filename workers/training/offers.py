"""Files that a training run offers to idle workers. What none takes or finishes, it does itself."""

import time
import uuid
from typing import Any

from pydantic import Field

from pipelines.domain.frozen import Frozen
from workers.queue.job_queue import JobQueue

KEPT_SECONDS = 3600


class Offer(Frozen):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    addresses: tuple[str, ...]
    # Of a VisionSpec and a TextSpec, which a worker imports only once it has an offer.
    vision: dict[str, Any]
    text_name: str
    languages: tuple[str, ...]


class Offers:
    def __init__(self, job_queue: JobQueue) -> None:
        self._redis: Any = job_queue.redis
        self._key = f"{job_queue.prefix}offers"

    def make(self, offer: Offer) -> None:
        self._redis.pipeline().rpush(self._key, offer.model_dump_json()).expire(
            self._key, KEPT_SECONDS
        ).execute()

    def withdraw(self, offer: Offer) -> bool:
        """False if a worker has taken it."""
        return bool(self._redis.lrem(self._key, 1, offer.model_dump_json()))

    def take(self) -> Offer | None:
        return Offer.from_bytes(self._redis.lpop(self._key))

    def answer(self, offer: Offer, lines: str) -> None:
        self._redis.set(f"{self._key}:{offer.id}", lines, ex=KEPT_SECONDS)

    def answer_to(self, offer: Offer, seconds: float) -> bytes:
        """Empty if the worker failed, or has not answered in time."""
        deadline = time.monotonic() + seconds
        while (
            lines := self._redis.getdel(f"{self._key}:{offer.id}")
        ) is None and time.monotonic() < deadline:
            time.sleep(0.1)
        return lines or b""
