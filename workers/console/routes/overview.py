from datetime import datetime
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from workers.console import figures
from workers.console.fleet_status import FleetStatus
from workers.console.index.summary import DocumentSummary
from workers.console.index.terms import Status, tagged
from workers.console.rendering import render
from workers.console.requester import Anyone, Reviewer
from workers.domain.problem import Problem

router = APIRouter(tags=["Overview"])


class OverviewFigures(BaseModel):
    waiting: int = Field(description="For review")
    oldest_waiting: datetime | None
    unrouted: int = Field(description="Given a class by a person, and taken by no route")
    arrivals: list[figures.Arrivals]
    classes: dict[str, int] = Field(description="Of the documents routed in the period")
    precision: figures.MeasuredPrecision
    fleet: FleetStatus | None
    problems: list[Problem] = Field(description="Why mail is not moving, or may soon stop")
    rejected: list[DocumentSummary] = Field(description="The newest of those that could not be read")


@router.get("/api/overview")
def overview(requester: Reviewer, period: figures.Period = "day") -> OverviewFigures:
    view = requester.view
    arrivals = figures.arrivals(view, period, requester.settings.time_zone)
    oldest = view.listing(tagged("is", Status.WAITING), most=1, oldest_first=True)
    if fleet := requester.services.fleet.status(view):
        fleet.held_up = {requester.visibility.mask(why): count for why, count in fleet.held_up.items()}
    return OverviewFigures(
        waiting=requester.waiting,
        oldest_waiting=oldest[0].uploaded_at if oldest else None,
        unrouted=view.count(tagged("is", Status.UNROUTED)),
        arrivals=arrivals,
        classes=figures.class_mix(view, arrivals[0].start),
        precision=figures.precision(view),
        fleet=fleet,
        problems=requester.problems,
        rejected=view.listing(tagged("is", Status.UNREADABLE), most=8),
    )


@router.get("/", include_in_schema=False)
def overview_page(request: Request, requester: Anyone, period: figures.Period = "day") -> Response:
    if not requester.person.is_at_least("reviewer"):
        return RedirectResponse("/upload", HTTPStatus.SEE_OTHER)
    closed = requester.settings.console.closed_queues if requester.person.role == "admin" else {}
    unused = [name for name in closed if not requester.view.rows(tagged("queue", name), most=1)]
    return render(
        request, "overview", period=period, overview=overview(requester, period), unused_queues=unused
    )
