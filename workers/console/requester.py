"""Who makes a request, and the documents that they may see and decide on."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from pipelines.domain.record import Outcome, Record
from workers.config.console import Role
from workers.console.access import Forbidden, NotSignedIn, Person, local_name, with_token
from workers.console.index.terms import Status, tagged, without
from workers.console.leases import Leases
from workers.console.services import Services, services_of
from workers.console.sessions import COOKIE
from workers.console.visibility import Visibility
from workers.domain.decision import Decision, upload_id_of
from workers.domain.problem import Problem
from workers.logs import log
from workers.review.service import NotFound, ReviewService

ID = r"^[0-9a-f]{24}(-[0-9]{1,6})?$"
DocumentId = Annotated[str, Path(pattern=ID)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
# The documents whose class is more than a guess.
CLASSIFIED = without("", tagged("is", Status.WAITING), tagged("outcome", Outcome.REJECTED))


class Requester:
    def __init__(self, services: Services, person: Person) -> None:
        self.services, self.person = services, person
        self.settings = services.settings
        self.visibility = Visibility(services.settings, person, services.index, services.classes)
        self.view = self.visibility.view

    def document(self, record_id: str) -> tuple[Decision, Record]:
        """As `state` has it now: the index may lag, and must not show what was erased or has moved away."""
        decision = self.services.updater.take_in(upload_id_of(record_id))
        if decision and decision.erased:
            raise NotFound("This document has been erased.")
        for record in decision.records if decision else ():
            if decision and record.id == record_id and self.view.row_of(record_id) is not None:
                return decision, record
        raise NotFound

    def whole_upload(self, record_id: str) -> Decision:
        decision, _ = self.document(record_id)
        if not self.sees_all_of(decision):
            raise Forbidden("This upload also holds documents that are not yours to see.")
        return decision

    def sees_all_of(self, decision: Decision) -> bool:
        return len(self.view.rows_of_upload(decision.upload.id)) == len(decision.records)

    def leases(self, session: str) -> Leases:
        self.services.updater.catch_up()  # with what was decided on another console a moment ago
        return Leases(self.services.leases, self.view, f"{self.person.name} {session}")

    def review(self, session: str | None = None) -> ReviewService:
        """With a review session, what an act sends back to review is leased to that session."""

        def reserve(decision: Decision) -> None:
            placed = (record for record in decision.records if record.revision == decision.number)
            if session:
                self.leases(session).reserve(r.id for r in placed if r.outcome is Outcome.REVIEW)

        services = self.services
        return ReviewService(
            self.settings,
            services.state,
            services.job_queue(),
            services.read_in_full,
            self.person.name,
            reserve,
            services.guess_classes,
        )

    def note(self, event: str, **facts: object) -> None:
        log.info(event, by=self.person.name, **facts)

    @cached_property
    def labels(self) -> list[str]:
        """The classes that they can choose from."""
        names = {*self.services.classes.configured, *self.view.labels(CLASSIFIED)}
        return sorted((name for name in names if not self.visibility.is_secret(name)), key=str.casefold)

    @cached_property
    def problems(self) -> list[Problem]:
        return self.visibility.problems(self.services.fleet.problems())

    @cached_property
    def waiting(self) -> int:
        return self.view.count(tagged("is", Status.WAITING))


def _as(role: Role) -> Callable[[Request, Bearer], Requester]:
    def requester(request: Request, bearer: Bearer) -> Requester:
        services = services_of(request)
        person = _person(services, request, bearer)
        request.state.requester = found = Requester(services, person)
        if not person.is_at_least(role):
            raise Forbidden(f"This needs the role {role}, and yours is {person.role}.")
        return found

    return requester


def _person(services: Services, request: Request, bearer: Bearer) -> Person:
    console, cookie = services.settings.console, request.cookies.get(COOKIE)
    if not console.has_sign_in:
        return Person(name=local_name(), role="admin")
    if bearer and (person := with_token(console, bearer.credentials)):
        return person
    if not bearer and cookie and (person := services.sessions.person(cookie)):
        return person
    raise NotSignedIn("Sign in first.")


Anyone = Annotated[Requester, Depends(_as("uploader"))]
Reviewer = Annotated[Requester, Depends(_as("reviewer"))]
Admin = Annotated[Requester, Depends(_as("admin"))]
