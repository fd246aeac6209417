"""Every setting and its default. docs/configuration.md says what each is for."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationInfo,
)

from pipelines.domain.options import Options
from pipelines.domain.strict import OneOrMore, Strict
from pipelines.routing.route import Route, config_version
from pipelines.routing.templates import root_of
from pipelines.system.files import CLUTTER
from workers.config.broker import BrokerAddress
from workers.config.console import Console
from workers.config.mailboxes import Mailboxes
from workers.config.smtp import Smtp
from workers.domain.location import Location


def _resolve(text: str, info: ValidationInfo) -> str:
    return str(Location.parse(text, (info.context or {}).get("folder", Path())))


def _bound(routes: tuple[Route, ...], info: ValidationInfo) -> tuple[Route, ...]:
    # A setting that is wrong is missing here, and is reported.
    if not {"taxonomy", "fields", "lists", "parties", "time_zone"} <= info.data.keys():
        return routes
    options = Options.model_construct(**info.data)
    return tuple(route.under(options, info.data["time_zone"]) for route in routes)


def _url_of(*schemes: str) -> AfterValidator:
    def check(url: str | SecretStr) -> str | SecretStr:
        if urlsplit(url if isinstance(url, str) else url.get_secret_value()).scheme not in schemes:
            raise ValueError("must be a URL that starts with " + " or ".join(f"{s}://" for s in schemes))
        return url

    return AfterValidator(check)


def _check_broker(url: SecretStr) -> SecretStr:
    BrokerAddress.parse(url.get_secret_value())
    return url


# A location in its one canonical spelling.
Place = Annotated[str, AfterValidator(_resolve)]
Port = Annotated[int, Field(ge=0, le=65535)]
WebUrl = Annotated[str, _url_of("https", "http")]


class Intake(Strict):
    queue: WebUrl | None = None
    sweep_seconds: PositiveFloat | None = None
    settle_seconds: NonNegativeFloat = 2
    unfinished_seconds: NonNegativeFloat = 15
    ignore: Annotated[OneOrMore[str], AfterValidator(lambda more: (*CLUTTER, *more))] = CLUTTER
    max_waiting: PositiveInt = 10_000

    @property
    def seconds_between_sweeps(self) -> float:
        return self.sweep_seconds or (60 if self.queue else 1)


class Fleet(Strict):
    batch_size: PositiveInt | None = None
    batch_wait_seconds: NonNegativeFloat = 0.02
    in_flight: PositiveInt = 128
    threads: PositiveInt | None = None
    lease_seconds: Annotated[float, Field(ge=1)] = 30
    max_back_off_seconds: PositiveFloat = 30
    stall_seconds: PositiveFloat = 120


class Access(Strict):
    role_arn: str | None = None
    kms_key: str | None = None


class Notify(Strict):
    webhook: Annotated[SecretStr, _url_of("https", "http")] | None = None
    secret: SecretStr | None = None
    queue: WebUrl | None = None


class Metrics(Strict):
    host: str = "127.0.0.1"
    port: Port = 9108


class Learning(Strict):
    automatic: bool = True
    after_decisions: Annotated[int, Field(ge=10)] = 20


class Settings(Options):
    inbox: Place
    state: Place
    review: Place
    rejected: Place
    time_zone: ZoneInfo = ZoneInfo("UTC")
    routes: Annotated[tuple[Route, ...], AfterValidator(_bound)] = ()
    # Relative paths in the config start from here.
    folder: Path = Path()
    access: dict[Place, Access] = Field(default_factory=dict)
    keep_originals_days: PositiveFloat = 30
    broker: Annotated[SecretStr, AfterValidator(_check_broker)] | None = None
    intake: Intake = Intake()
    mailboxes: Mailboxes = Field(default_factory=dict)
    fleet: Fleet = Fleet()
    notify: Notify = Notify()
    smtp: Smtp | None = None
    metrics: Metrics = Metrics()
    console: Console = Console()
    learning: Learning = Learning()

    @property
    def version(self) -> str:
        """Of the routes, lists and settings that decide. Each record names it."""
        if not self.lists:
            return self._config_version
        digests = [
            self._config_version,
            *(f"{name} {file.current.digest}" for name, file in self.lists.items()),
        ]
        return hashlib.sha256(str(digests).encode()).hexdigest()[:12]

    @cached_property
    def _config_version(self) -> str:
        return config_version(self, self.routes)

    @property
    def needs_first_page(self) -> bool:
        """It may be marked personal."""
        return bool(self.console.closed_queues)

    def location_of(self, text: str) -> Location:
        return Location.parse(text, self.folder)

    def destination_roots(self, labels: Sequence[str]) -> list[str]:
        """Every prefix and folder that documents with these labels can be delivered under."""
        routed = (
            str(self.location_of(root_of(template, label)))
            for route in self.routes
            for template in route.stores.values()
            for label in route.when.labels_taken(labels)
        )
        return list(dict.fromkeys((self.review, self.rejected, *routed)))

    def access_to(self, location: str) -> Access:
        """The most specific entry that covers the location."""
        covering = [place for place in self.access if location.startswith(place)]
        return self.access[max(covering, key=len)] if covering else Access()
