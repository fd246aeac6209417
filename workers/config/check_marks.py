"""Checks `marks:` against the models that it names."""

from collections.abc import Iterator

from pipelines.domain.errors import UsageError
from workers.config.file import KeyPath
from workers.config.settings import Settings


def mark_problems(settings: Settings) -> Iterator[tuple[KeyPath, str]]:
    """A rule on a mark that no model knows would never apply, and nobody would notice."""
    known: list[str] = []
    for name, zone in settings.marks.items():
        from pipelines.marks.lexicon import Lexicon

        try:
            known += Lexicon.load(zone.model).labels
        except UsageError as error:
            yield ("marks", name, "model"), str(error)
            return
    for index, route in enumerate(settings.routes):
        for at, when in route.when.walk():
            for mark in (mark for mark in when.mark if mark not in known):
                problem = f"there is no mark '{mark}'; `marks` knows {', '.join(known) or 'none'}"
                yield ("routes", index, *at, "mark"), problem
