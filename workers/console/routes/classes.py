from fastapi import APIRouter
from pydantic import BaseModel, Field

from pipelines.domain.errors import ScanrouteError, UsageError
from workers.console.access import Forbidden
from workers.console.index.terms import Status, all_of, tagged
from workers.console.index.view import ALWAYS
from workers.console.requester import CLASSIFIED, Requester, Reviewer
from workers.console.routes.decisions import class_meant
from workers.review.acts import Change

router = APIRouter(tags=["Classes"])
BY_PEOPLE = all_of(tagged("is", Status.BY_PERSON), CLASSIFIED)


class Renaming(BaseModel):
    old: str = Field(max_length=300, description="A class that reviewers have made")
    new: str = Field(min_length=1, max_length=300, description="If this class exists, the two are merged")


class Renamed(BaseModel):
    label: str
    documents: int
    failures: list[str] = Field(description="Why each of the others keeps the old class")


@router.get("/api/classes")
def reviewers_classes(requester: Reviewer) -> dict[str, int]:
    """The classes that reviewers have made, and the number of documents that they gave to each."""
    configured = requester.settings.taxonomy.with_parents(requester.services.classes.configured)
    made = [label for label in requester.view.labels(BY_PEOPLE) if label not in configured]
    return {label: requester.view.count(all_of(tagged("label", label), BY_PEOPLE)) for label in made}


@router.post("/api/classes/rename")
def rename(requester: Reviewer, renaming: Renaming) -> Renamed:
    """Corrects each document that a person gave the old class, so its delivered copy moves too."""
    if renaming.old not in reviewers_classes(requester):
        raise UsageError("Only a class that reviewers have made can be renamed.")
    label = class_meant(requester, renaming.new, ask_first=False, apart_from=renaming.old)
    if label == renaming.old:
        raise UsageError("That is its name already.")
    if requester.visibility.is_secret(label):
        raise Forbidden("That name belongs to a queue that is closed to you.")
    documents, failures = 0, []
    for batch in requester.view.everything(all_of(tagged("label", renaming.old), BY_PEOPLE), ALWAYS):
        for summary in batch:
            try:
                _relabel(requester, summary.id, renaming.old, label)
                documents += 1
            except ScanrouteError as error:
                failures.append(f"{summary.name}: {error}")
    return Renamed(label=label, documents=documents, failures=failures)


def _relabel(requester: Requester, record_id: str, old: str, new: str) -> None:
    (decision, record), review = requester.document(record_id), requester.review()
    if record.label != old:
        raise UsageError("It has been given another class in the meantime.")
    route = record.rule if record.routed_by_hand else None
    decided = review.change(Change(record_id, label=new, route=route), decision.number)
    requester.services.index.put([decided])
