"""Locations that must lie apart."""

from collections.abc import Iterator, Sequence
from datetime import date

from pipelines.routing.templates import field_placeholders, render, root_of
from workers.config.file import KeyPath
from workers.config.settings import Settings
from workers.domain.location import Location


def overlaps(settings: Settings, labels: Sequence[str] = ()) -> Iterator[tuple[KeyPath, str]]:
    inbox = settings.location_of(settings.inbox)
    if settings.intake.queue and not inbox.bucket:
        yield ("intake", "queue"), "events come from a bucket, and the inbox is a folder"
    for keys in inside(inbox, settings, labels):
        yield keys, "this lies inside the inbox, so whatever is written there would be taken for a new upload"
    yield from _reached_by_a_field(settings, labels)


def _reached_by_a_field(settings: Settings, labels: Sequence[str]) -> Iterator[tuple[KeyPath, str]]:
    """A document chooses its fields' values, and could name one of our own folders."""
    for index, route in enumerate(settings.routes):
        for position, template in route.stores.items():
            roots = {root_of(template, label) for label in route.when.labels_taken(labels) or ["label"]}
            for name in ("inbox", "state", "review", "rejected") if field_placeholders(template) else ():
                own = settings.location_of(getattr(settings, name))
                if any(settings.location_of(root).contains(own) for root in roots):
                    problem = f"a field's value could lead into `{name}`; start with a folder of its own"
                    yield ("routes", index, "to", position), problem


def inside(location: Location, settings: Settings, labels: Sequence[str] = ()) -> Iterator[KeyPath]:
    """The settings that have us write under a location."""
    for name in ("state", "review", "rejected"):
        if location.contains(settings.location_of(getattr(settings, name))):
            yield (name,)
    for index, route in enumerate(settings.routes):
        for position, template in route.stores.items():
            examples = (
                render(template, label, date.min) for label in route.when.labels_taken(labels) or ["label"]
            )
            if any(location.contains(settings.location_of(example)) for example in examples):
                yield ("routes", index, "to", position)
