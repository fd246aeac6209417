from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import pairwise
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.record import Outcome, Record, Step
from pipelines.routing.choice import named
from workers.console.access import Forbidden
from workers.console.index.terms import all_of, tagged, without
from workers.console.index.view import ALWAYS, IndexView
from workers.console.requester import CLASSIFIED, Requester, Reviewer
from workers.console.routes.decisions import class_meant, every_class
from workers.delivery.queues import class_names
from workers.domain.decision import Decision, upload_id_of
from workers.review.acts import Rename
from workers.state.classes import ClassNotes, ClassRenaming

router = APIRouter(tags=["Classes"])


class Renaming(BaseModel):
    old: str = Field(max_length=300, description="A class that reviewers have made")
    new: str = Field(min_length=1, max_length=300, description="If this class exists, the two are merged")
    dry_run: bool = Field(False, description="Only say what would move")


class Renamed(BaseModel):
    label: str
    documents: int
    failures: list[str] = Field(description="Why each of the others keeps the old class")


class RenamingPreview(Renamed):
    merges: bool
    folders: dict[str, int] = Field(description="Where delivered files would move to, and how many")
    question: str = Field(description="All this in words")


@router.get("/api/classes")
def reviewers_classes(requester: Reviewer) -> dict[str, int]:
    """The classes that reviewers have made, and the number of documents of each."""
    configured = requester.settings.taxonomy.with_parents(requester.services.classes.configured)
    made = [label for label in requester.view.labels(CLASSIFIED) if label not in configured]
    return {label: requester.view.count(all_of(tagged("label", label), CLASSIFIED)) for label in made}


@router.get("/api/classes/renamed")
def renamed_classes(requester: Reviewer) -> dict[str, ClassRenaming]:
    """By their old names. Each can be undone."""
    renamings, is_secret = ClassNotes(requester.services.state).renamings(), requester.visibility.is_secret
    return {
        old: one for old, one in renamings.items() if one.new in requester.labels and not is_secret(one.new)
    }


@router.post("/api/classes/rename")
def rename(requester: Reviewer, renaming: Renaming) -> RenamingPreview | Renamed:
    """Every document of the class moves, and the model gives new mail the new name. It can be sent again."""
    notes, old = ClassNotes(requester.services.state), renaming.old
    earlier = renamed_classes(requester).get(old)
    if not earlier and old not in reviewers_classes(requester):
        raise UsageError("Only a class that reviewers have made can be renamed.")
    new = class_meant(requester, renaming.new, ask_first=False, apart_from=old)
    if new == old:
        raise UsageError("That is its name already.")
    if earlier and new != earlier.new:
        raise UsageError(f"This class is called “{earlier.new}” now.")
    merges = earlier.merges if earlier else new in every_class(requester) and new not in notes.new_names()
    _check(requester, notes, old, new, merges=merges)
    if renaming.dry_run:
        return _preview(requester, old, new, merges=merges)
    if not earlier:
        if not merges and (queues := notes.closed().get(old)):
            notes.close(new, queues)
        if new in notes.new_names():  # it takes back a name that it had
            notes.rename(new, None)
        by = requester.person.name
        notes.rename(old, ClassRenaming(new=new, merges=merges, by=by, at=datetime.now(UTC)))
    requester.note("class renamed", old=old, new=new)
    return _move(requester, old, new)


@router.post("/api/classes/rename/undo")
def undo_renaming(requester: Reviewer, old: Annotated[str, Body(embed=True, max_length=300)]) -> Renamed:
    """After a merge, the documents that it moved go back. Those that have come since stay."""
    if (renaming := renamed_classes(requester).get(old)) is None:
        raise UsageError("No class of that name has been renamed.")
    if not renaming.merges:
        return rename(requester, Renaming(old=renaming.new, new=old))
    moved_back = _move(requester, renaming.new, old, lambda record: _was_moved(record, old, renaming))
    ClassNotes(requester.services.state).rename(old, None)
    requester.note("merge undone", old=old, new=renaming.new)
    return moved_back


def _check(requester: Requester, notes: ClassNotes, old: str, new: str, *, merges: bool) -> None:
    settings, view = requester.settings, requester.view
    if requester.visibility.is_secret(new):
        raise Forbidden("That name belongs to a queue that is closed to you.")
    if view.count(_of_class(old)) < IndexView(view.index).count(_of_class(old)):
        raise Forbidden("Not all documents of this class are yours to see. Ask an admin to rename it.")
    lists = [when.label for _, route in named(settings.routes) for _, when in route.when.walk()]
    lists += [queue.label for queue in settings.console.queues.values()]
    if any(old in labels and new not in labels for labels in lists):
        raise UsageError(
            f"A route or a queue in the config names “{old}”, and would lose its documents. "
            f"Give one document the class “{new}”, and have that added beside it first."
        )
    closing = settings.console.closed_queues.items()
    of_new = {name for name, queue in closing if new in class_names(settings, queue)}
    opens = not of_new.union(notes.closed().get(new, ())).issuperset(notes.closed().get(old, ()))
    if merges and opens and requester.person.role != "admin":
        raise UsageError(
            f"“{old}” belongs to a closed queue and “{new}” does not. Only an admin may merge them."
        )


def _preview(requester: Requester, old: str, new: str, *, merges: bool) -> RenamingPreview:
    review, folders, documents = requester.review(), Counter[str](), 0
    for decision, record in _documents(requester, old):
        after = review.preview(decision, Rename(record.id, new)).record(record.id)
        moved = set(after.destinations) - set(record.destinations)
        folders.update(address.rpartition("/")[0] for address in moved)
        documents += 1
    what = f"Merge “{old}” into “{new}”" if merges else f"Rename “{old}” to “{new}”"
    moves = "; ".join(f"{count} to {folder}" for folder, count in folders.most_common(5)) or "none"
    is_closed = merges and old in ClassNotes(requester.services.state).closed()
    closing = " It is closed only where that class is." if is_closed else ""
    question = (
        f"{what}? Documents that change their class: {documents}. Delivered files that move: {moves}. "
        f"New mail of this kind gets the new name.{closing} You can undo this on the Model page."
    )
    return RenamingPreview(
        label=new, documents=documents, failures=[], merges=merges, folders=folders, question=question
    )


def _move(
    requester: Requester, old: str, new: str, chosen: Callable[[Record], bool] = lambda _: True
) -> Renamed:
    review, documents, failures = requester.review(), 0, []
    for decision, record in _documents(requester, old):
        try:
            if chosen(record):
                requester.services.index.put([review.rename(Rename(record.id, new), decision.number)])
                documents += 1
        except ScanrouteError as error:
            failures.append(f"{decision.upload.key}: {error}")
    return Renamed(label=new, documents=documents, failures=failures)


def _documents(requester: Requester, label: str) -> Iterator[tuple[Decision, Record]]:
    for batch in requester.view.everything(_of_class(label), ALWAYS):
        for summary in batch:
            decision = requester.services.updater.take_in(upload_id_of(summary.id))
            records = decision.records if decision else ()
            yield from ((decision, r) for r in records if decision and (r.id, r.label) == (summary.id, label))


def _of_class(label: str) -> str:
    return without(tagged("label", label), tagged("outcome", Outcome.REJECTED))


def _was_moved(record: Record, old: str, renaming: ClassRenaming) -> bool:
    """Not where a person has decided on it since."""
    steps: list[Step | Record] = [*record.history, record]
    return any(
        (before.label, after.label) == (old, renaming.new)
        and before.decided_by == after.decided_by == record.decided_by
        and (after.decided_at or renaming.at) >= renaming.at
        for before, after in pairwise(steps)
    )
