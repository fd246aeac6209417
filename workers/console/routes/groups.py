from concurrent.futures import ThreadPoolExecutor

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from pipelines.domain.record import Outcome
from workers.console.index.summary import DocumentSummary
from workers.console.rendering import render
from workers.console.requester import Reviewer
from workers.console.routes.review import Chosen
from workers.domain.decision import upload_id_of
from workers.review.bulk import may_be_a_stack, needs_care
from workers.state.state import READERS

GROUPED = 300
router = APIRouter(tags=["Review"])


class GroupMember(BaseModel):
    document: DocumentSummary
    seen: int = Field(description="To be given to `POST /api/labels`")


class ReviewGroup(BaseModel):
    name: str = Field(description="A suggestion")
    members: list[GroupMember] = Field(description="The most typical first")


@router.get("/api/review/groups")
def groups(requester: Reviewer, chosen: Chosen) -> list[ReviewGroup]:
    """The oldest waiting documents, except those that need a closer look or that a colleague has open."""
    from workers.feedback.review_groups import group_results

    services, chosen = requester.services, chosen.model_copy(update={"spot": False})
    holders, own = services.leases.holders(), f"{requester.person.name} "
    rows = requester.view.rows(chosen.condition(requester), most=GROUPED, oldest_first=True)
    ids = [one for one in requester.view.ids(rows) if holders.get(one, own).startswith(own)]
    uploads = dict.fromkeys(map(upload_id_of, ids))
    with ThreadPoolExecutor(READERS) as readers:
        decisions = list(filter(None, readers.map(services.updater.take_in, uploads)))
    members, results = [], []
    for decision, record in ((d, r) for d in decisions for r in d.records if r.id in ids):
        is_open = record.outcome is Outcome.REVIEW and not record.decided_by and record.pages
        plain = is_open and not may_be_a_stack(decision, record) and not needs_care(decision, record)
        if plain and (summary := requester.view.summary(record.id)):
            members.append(GroupMember(document=summary, seen=decision.number))
            shown = requester.visibility.redacted(record)
            results.append(decision.result(record.id).replace(record=shown))
    return [
        ReviewGroup(
            name="" if requester.visibility.is_secret(group.name) else group.name,
            members=[members[place] for place in group.members],
        )
        for group in group_results(results, services.versions.base)
    ]


@router.get("/review/groups", include_in_schema=False)
def groups_page(request: Request, requester: Reviewer, chosen: Chosen) -> Response:
    return render(request, "groups", groups=groups(requester, chosen))
