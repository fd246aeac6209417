"""What an erasure has left, as the stores have it now."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel, Field

from workers.config.settings import Settings
from workers.describe import describe
from workers.domain.decision import Decision
from workers.erasure.delivered import search_folder
from workers.intake.containers import with_members
from workers.state.leftovers import leftovers_of, still_holding
from workers.state.state import State
from workers.storage.stores import open_store


class ErasureReport(BaseModel):
    finished: bool = Field(description="False if it broke off, so that `state` may still hold a copy")
    left: list[str] = Field(description="Files in the destinations that were not erased")
    unknown: dict[str, str] = Field(description="Places that could not be looked at, and why")
    inside: list[str] = Field(description="The ids of rejected e-mails or ZIP files that still hold it")
    was_mailed: bool = Field(description="A route has sent it by e-mail, which nothing can take back")
    container: str | None = Field(description="The id of the e-mail or ZIP file whose other files stay")


def report_on(settings: Settings, state: State, erased: Decision) -> ErasureReport:
    decisions, container = list(_with_all_parts(state, erased)), container_left(state, erased)
    # An upload loses its name last of all.
    finished = all(one.erased and not one.upload.key for one in decisions)
    notes = {one.upload.id: note for one in decisions if (note := leftovers_of(state, one.upload.id))}
    holders = still_holding(state, {one for note in notes.values() for one in note.inside})
    report = ErasureReport(
        finished=finished,
        left=[],
        unknown={},
        inside=[holder.upload.id for holder in holders],
        was_mailed=any(note.was_mailed for note in notes.values()),
        container=container.upload.id if container else None,
    )
    if finished and any(one.upload.id not in notes for one in decisions):
        report.unknown["Its destinations"] = "An earlier version erased it, and did not note them."
    uploads_in: dict[tuple[str, str], set[str]] = defaultdict(set)
    for upload_id, note in notes.items():
        for place in note.folders:
            uploads_in[place].add(upload_id)
    for (root, folder), upload_ids in uploads_in.items():
        try:
            keys = search_folder(open_store(root, settings), folder, upload_ids)
            report.left += sorted({root + key for key in keys})
        except Exception as error:
            report.unknown[root + folder] = describe(error)
    return report


def container_left(state: State, erased: Decision) -> Decision | None:
    """What it came in, while that still has other files."""
    container = state.latest(erased.upload.container.id) if erased.upload.container else None
    return container if container and not container.erased else None


def erased_with(state: State, erased: Decision) -> list[Decision]:
    """The latest decision on every upload that this one's erasure may have changed."""
    container = state.latest(erased.upload.container.id) if erased.upload.container else None
    return [*_with_all_parts(state, erased), *filter(None, [container])]


def _with_all_parts(state: State, erased: Decision) -> Iterator[Decision]:
    for decision in with_members(state, erased):
        yield decision
        note = leftovers_of(state, decision.upload.id)
        yield from filter(None, map(state.latest, note.sidecars if note else ()))
