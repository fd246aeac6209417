"""Locations that must lie apart."""

from collections.abc import Iterator, Sequence
from datetime import date

from pipelines.routing.templates import render
from workers.config.file import KeyPath
from workers.config.settings import Settings


def overlaps(settings: Settings, labels: Sequence[str] = ()) -> Iterator[tuple[KeyPath, str]]:
    inbox, state = settings.locate(settings.inbox), settings.locate(settings.state)
    if inbox.contains(state):
        yield ("state",), "this lies inside the inbox, so its files would be taken for uploads"
    for keys, destination in _destinations(settings, labels):
        try:
            location = settings.locate(destination)
        except ValueError as error:
            yield keys, str(error)
            continue
        if inbox.contains(location):
            yield keys, "this lies inside the inbox, so each delivery would be taken for a new upload"


def _destinations(settings: Settings, labels: Sequence[str]) -> Iterator[tuple[KeyPath, str]]:
    yield ("review",), settings.review
    yield ("rejected",), settings.rejected
    for index, route in enumerate(settings.routes):
        for position, template in enumerate(route.to):
            for label in route.when.label or labels or ["label"]:
                yield ("routes", index, "to", position), render(template, label, date(2000, 1, 1))
