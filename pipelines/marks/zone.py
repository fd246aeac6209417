"""One entry of `marks:` in the config. Light, since every command reads the config."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from pipelines.errors import UsageError
from pipelines.strict import Strict

if TYPE_CHECKING:
    from pipelines.marks.lexicon import Lexicon
    from pipelines.pages.page import Pixels
    from pipelines.routing.route import Route

Share = Annotated[float, Field(ge=0, le=1)]
Edges = tuple[Share, Share, Share, Share]


def _has_room(edges: Edges) -> Edges:
    left, top, right, bottom = edges
    if left >= right or top >= bottom:
        raise ValueError("a zone is [left, top, right, bottom], in shares of the page from its top left")
    return edges


def _holds_marks(folder: Path, info: ValidationInfo) -> Path:
    folder = Path((info.context or {}).get("folder", ""), folder.expanduser())
    try:
        _lexicon(folder)
    except UsageError as error:
        raise ValueError(str(error)) from None
    return folder


class MarkZone(Strict):
    zone: Annotated[Edges, AfterValidator(_has_room)]
    model: Annotated[Path, AfterValidator(_holds_marks)]

    def read(self, page: "Pixels") -> str | None:
        from pipelines.marks.reading import read_mark

        return read_mark(page, self.zone, _lexicon(self.model))


def check_marks(routes: Sequence["Route"], info: ValidationInfo) -> Sequence["Route"]:
    """A rule on a mark that no model knows would never apply, and nobody would notice."""
    zones: Mapping[str, MarkZone] | None = info.data.get("marks")
    if zones is not None:  # else they are wrong, which is reported
        known = [label for zone in zones.values() for label in _lexicon(zone.model).labels]
        for mark in (mark for route in routes for mark in route.when.mark if mark not in known):
            raise ValueError(f"there is no mark '{mark}'; `marks` knows {', '.join(known) or 'none'}")
    return routes


@cache
def _lexicon(folder: Path) -> "Lexicon":
    from pipelines.marks.lexicon import Lexicon

    return Lexicon.load(folder)
