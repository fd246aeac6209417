from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from pipelines.domain.errors import UsageError
from pipelines.domain.record import Outcome
from pipelines.routing.choice import named
from workers.console.choices import (
    accounts_in_doubt,
    awaiting_confirmation,
    field_rows,
    first_pages,
    proposed_cuts,
    route_options,
)
from workers.console.index.summary import DocumentSummary
from workers.console.index.terms import Status, all_of, tagged, without
from workers.console.index.view import ALWAYS, RowRange
from workers.console.rendering import render
from workers.console.requester import DocumentId, Requester, Reviewer
from workers.domain.decision import upload_id_of
from workers.review.bulk import may_be_a_stack, needs_care
from workers.state.state import READERS

LISTED = 200
router = APIRouter(tags=["Review"])
GROUPED = 300


class ReviewFilter(BaseModel):
    """Which documents a reviewer works through."""

    queue: str = Field("", description="One of the config's")
    label: str = Field("", description="The likely class")
    spot: bool = Field(False, description="The spot checks, in place of what waits for review")

    def condition(self, requester: Requester) -> str:
        queues = requester.settings.console.queues
        if self.queue and self.queue not in queues:
            raise UsageError("There is no queue of this name. Choose one on the Review page.")
        # A rule that applies whatever the class says nothing of the model.
        always = [name for name, route in named(requester.settings.routes) if route.always]
        unchecked = without(tagged("is", Status.UNCHECKED), tagged("rule", *always))
        # What waits for a second person is not for the first.
        waiting = without(tagged("is", Status.WAITING), tagged("asker", requester.person.name))
        return all_of(
            unchecked if self.spot else waiting,
            tagged("queue", self.queue) if self.queue else "",
            tagged("label", self.label) if self.label else "",
        )

    def rows(self, requester: Requester) -> RowRange:
        """The original of a routed document expires, and then there is nothing to check."""
        days = min(requester.settings.keep_originals_days, 10_000)
        return RowRange.between(datetime.now(UTC) - timedelta(days)) if self.spot else ALWAYS

    def size(self, requester: Requester) -> int:
        return requester.view.count(self.condition(requester), self.rows(requester))


class LeaseRequest(ReviewFilter):
    session: str = Field(
        alias="desk", min_length=1, max_length=64, description="A name of this tab or program"
    )
    count: int = Field(3, ge=0, le=LISTED, description="0 gives everything back")
    keep: list[str] = Field([], max_length=LISTED)
    spare: list[str] = Field(
        [], max_length=LISTED, description="Of `keep`, those that an idle colleague may have"
    )
    skip: list[str] = Field([], max_length=1000)


class ReviewBacklog(BaseModel):
    documents: list[DocumentSummary] = Field(description="The soonest deadline first, and then the oldest")
    count: int
    queues: dict[str, int]
    labels: dict[str, int]
    spot_checks: int


Chosen = Annotated[ReviewFilter, Query()]


@router.get("/api/review")
def waiting(requester: Reviewer, chosen: Chosen) -> ReviewBacklog:
    queues = [
        name
        for name, queue in requester.settings.console.queues.items()
        if requester.person.may_work_on(queue)
    ]
    labels = {
        label: chosen.model_copy(update={"label": label}).size(requester) for label in requester.view.labels()
    }
    rows = requester.view.rows_by_urgency(chosen.condition(requester), chosen.rows(requester), most=LISTED)
    return ReviewBacklog(
        documents=requester.view.summaries(rows),
        count=chosen.size(requester),
        queues={name: ReviewFilter(queue=name).size(requester) for name in queues},
        labels={label: count for label, count in labels.items() if count or label == chosen.label},
        spot_checks=ReviewFilter(spot=True).size(requester),
    )


@router.post("/api/review/hand")
def lease(requester: Reviewer, asked: LeaseRequest) -> list[DocumentSummary]:
    """The next documents for one session. No other gets them for 90 seconds; ask again to keep them."""
    return requester.leases(asked.session).renew(
        asked.condition(requester),
        asked.rows(requester),
        count=asked.count,
        keep=asked.keep,
        skip=asked.skip,
        spare=asked.spare,
    )


@router.get("/review", include_in_schema=False)
def review_page(request: Request, requester: Reviewer, chosen: Chosen) -> Response:
    backlog, routes = waiting(requester, chosen), route_options(requester)
    return render(request, "review", chosen=chosen, waiting=backlog, routes=routes)


@router.get("/review/sheet", include_in_schema=False)
def bulk_page(request: Request, requester: Reviewer, chosen: Chosen) -> Response:
    return render(request, "bulk", chosen=chosen, waiting=waiting(requester, chosen))


@router.get("/review/{fragment}/{id}", include_in_schema=False)
def fragment(
    request: Request, requester: Reviewer, fragment: Literal["card", "tile"], id: DocumentId
) -> Response:
    decision, record = requester.document(id)
    requester.note("viewed", id=id)
    shown = requester.visibility.redacted(record)
    return render(
        request,
        fragment,
        seen=decision.number,
        record=shown,
        summary=DocumentSummary.of(decision, shown),
        needs_care=needs_care(decision, record),
        may_be_a_stack=may_be_a_stack(decision, record),
        fields=field_rows(requester, decision, record) if fragment == "card" else [],
        accounts=accounts_in_doubt(requester, record),
        to_confirm=awaiting_confirmation(shown),
        parts=requester.view.of_upload(decision.upload.id),
        first_pages=first_pages(requester, decision) if fragment == "card" else None,
        proposed=proposed_cuts(record),
    )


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
