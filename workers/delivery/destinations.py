"""The way to each destination, which may be paused, retired, missing, failing or slow."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pipelines.domain.errors import ScanrouteError
from pipelines.routing.mailto import MAILTO
from pipelines.routing.templates import root_of
from workers.config.settings import Settings
from workers.delivery.breaker import Breaker
from workers.queue.claim import Blocked, Claim, Wait
from workers.state.pauses import paused_destinations, retired_destinations
from workers.storage.store import Store
from workers.storage.stores import establish, open_store

PAUSE_CHECK_SECONDS = 5
ANY = "anylabel"


class Retired(Blocked):
    """The delivery can never be made, so the upload needs a new decision."""


class Destinations:
    def __init__(self, settings: Settings, state: Store, breaker: Breaker) -> None:
        self._settings = settings
        self._pauses = paused_destinations(state)
        self._retired = retired_destinations(state)
        self._breaker = breaker
        self.smtp = settings.smtp

    def is_retired(self, root: str) -> bool:
        return self._retired.covering(root) is not None

    def check_open(self, root: str, key: str) -> None:
        """Raises if the file at `key` below `root` cannot be written now."""
        if retired := self._retired.covering(root):
            if self._is_configured(root):
                advice = "Restart the fleet with its new config, or take it back with `scanroute adopt`."
                raise ScanrouteError(
                    f"{retired} is retired, but this worker's config still uses it. {advice}"
                )
            raise Retired(f"{retired} is retired, so the upload is being routed anew", 1)
        if paused := self._pauses.covering(root + key):
            raise Wait(f"{paused} is paused", PAUSE_CHECK_SECONDS)
        self._breaker.check(root, key)

    @contextmanager
    def writing(self, claim: Claim, root: str, key: str) -> Iterator[Store]:
        """Whatever fails in the block is a failure of this destination."""
        self.check_open(root, key)
        with self._breaker.guarding(root, key), claim.writing_to(root):
            establish(root, self._settings)
            yield open_store(root, self._settings)

    @contextmanager
    def mailing(self, claim: Claim, key: str) -> Iterator[None]:
        self.check_open(MAILTO, key)
        with self._breaker.guarding(MAILTO, key), claim.writing_to(MAILTO):
            yield

    @contextmanager
    def notifying(self, claim: Claim) -> Iterator[None]:
        with self._breaker.guarding("notify"), claim.writing_to("notify"):
            yield

    def _is_configured(self, root: str) -> bool:
        settings = self._settings
        # A bucket that is named after the label stands for every such bucket.
        patterns = (
            re.escape(str(settings.location_of(root_of(to, ANY))))
            for route in settings.routes
            for to in route.stores.values()
        )
        routed = any(re.fullmatch(pattern.replace(ANY, ".+"), root) for pattern in patterns)
        return routed or root in (settings.review, settings.rejected)
