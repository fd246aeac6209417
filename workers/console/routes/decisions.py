from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, Field

from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Record
from pipelines.domain.text import Box
from pipelines.fields.corrections import corrected
from workers.console.access import Forbidden
from workers.console.choices import Suggestion, check_can_be_cut, list_entries, queues_closed_to
from workers.console.failures import NeedsConfirmation
from workers.console.index.summary import DocumentSummary
from workers.console.index.view import IndexView
from workers.console.requester import CLASSIFIED, ID, DocumentId, Requester, Reviewer
from workers.delivery.revise import replay
from workers.domain.decision import Decision, upload_id_of
from workers.review.acts import Change
from workers.review.bulk import may_be_a_stack
from workers.review.class_names import nearest_label, resolve_label
from workers.review.cuts import recut_records, starts_of
from workers.review.history import changed_records
from workers.review.rerouting import NeedsValues
from workers.review.service import Changed, NotFound
from workers.state.classes import ClassNotes

router = APIRouter(tags=["Decide"])
Share = Annotated[float, Field(ge=0, le=1)]


class Act(BaseModel):
    seen: int = Field(ge=1, le=10**6, description="The document's `decision` when you looked at it")
    session: str | None = Field(
        None, alias="desk", max_length=64, description="Is given the lease on what returns to review"
    )


class Labelling(Act):
    label: str = Field(min_length=1, max_length=300, description="A class; an unknown one is new")
    ask_first: bool = Field(False, description="Answer 428 with a question, where the class would be new")


class BulkLabelling(Labelling):
    id: str = Field(pattern=ID)


class RouteChoice(Act):
    route: str = Field(max_length=300, description="Its name, or `route 3` for the third if it has none")
    label: str = Field("", max_length=300, description="The class, if you know it")
    ask_first: bool = False


class Rejection(Act):
    reason: str = Field("", max_length=300)


class GivenValue(BaseModel):
    value: str = Field(max_length=1000, description="Empty if the document has no such value")
    page: int | None = None
    box: tuple[Share, Share, Share, Share] | None = None


class FieldCorrection(Act, GivenValue):
    name: str = Field(max_length=100)


class NewCuts(Act):
    first_pages: list[int] = Field(description="Of each document in the upload")


class Form(Act):
    """All that a reviewer says about one document."""

    label: str = Field("", max_length=300, description="A class; an unknown one is new")
    route: str = Field(
        "", max_length=300, description="A route to take by hand, or a queue that is closed to you"
    )
    reject: str | None = Field(None, max_length=300, description="Why; it may be empty")
    fields: dict[str, GivenValue] = Field({}, max_length=200, description="An unchanged value is confirmed")
    cuts: list[int] = Field([], description="Pages that are to start a document")
    joins: list[int] = Field([], description="Pages that are no longer to start one")
    confirms_cuts: bool = Field(False, description="Settles its doubtful seams as they are cut")
    ask_first: bool = Field(False, description="Answer 428 with a question, where the class would be new")
    open: bool | Literal["ask"] = Field(
        False, description="Whether it may leave its closed queues; `ask` answers 428 where it would"
    )


class Decided(BaseModel):
    decision: int = Field(description="To be given as `seen` to undo it")
    documents: list[DocumentSummary] = Field(description="Those that it changed, and that you may see")


class BulkResult(BaseModel):
    id: str
    decided: Decided | None = None
    error: str | None = None


@router.post("/api/documents/{id}/decide")
def decide(requester: Reviewer, id: DocumentId, form: Form) -> Decided:
    """Saves class or route, values and cuts together, or none of them.

    Class and values go to the part that has this document's first page. Other new parts go to review.
    """
    recuts = bool(form.cuts or form.joins)
    review = requester.review(form.session)
    if not _check_access(requester, id, form.seen, whole=recuts):
        review = replace(review, before_writing=_refuse)
    if form.reject is not None and (form.label or form.route):
        raise UsageError("A document cannot be both rejected and routed.")
    if not (form.label or form.route or form.fields or recuts or form.confirms_cuts) and form.reject is None:
        raise UsageError("Give a class, a route, a value or a cut.")
    if recuts:
        check_can_be_cut(requester, review.shown(id, form.seen).upload)
    known = every_class(requester) if form.label else []
    queue = form.route if form.route in queues_closed_to(requester) else None
    if queue and form.label:
        raise UsageError("The members of that queue will give it its class. Leave the class empty.")
    change = Change(
        id,
        label=class_meant(requester, form.label, form.ask_first) if form.label else None,
        route=None if queue else form.route or None,
        queue=queue,
        rejection=form.reject,
        fields={name: _parsed(requester, name, given) for name, given in form.fields.items()},
        cuts=tuple(sorted(form.cuts)),
        joins=tuple(sorted(form.joins)),
        confirms_cuts=form.confirms_cuts,
        opens=None if form.open == "ask" else form.open,
    )
    decided = _decided(requester, review.change(change, form.seen))
    if change.label and change.label not in known:
        requester.services.close_classes_of_closed_documents([change.label])
    return decided


@router.post("/api/documents/{id}/label")
def label(requester: Reviewer, id: DocumentId, act: Labelling) -> Decided:
    """Decides a waiting document, corrects a routed one, or confirms a spot check."""
    return decide(requester, id, _form(act, label=act.label, ask_first=act.ask_first))


@router.post("/api/labels")
def label_many(
    requester: Reviewer, acts: Annotated[list[BulkLabelling], Body(max_length=200)]
) -> list[BulkResult]:
    """Each succeeds or fails by itself. A file that may hold several documents is refused."""
    results = []
    for act in acts:
        try:
            _check_access(requester, act.id, act.seen)
            shown = requester.services.state.decision(upload_id_of(act.id), act.seen)
            if shown and any(may_be_a_stack(shown, r) for r in shown.records if r.id == act.id):
                raise UsageError("It may hold several documents, so it must be reviewed by itself.")
            results.append(BulkResult(id=act.id, decided=label(requester, act.id, act)))
        except ScanrouteError as error:
            results.append(BulkResult(id=act.id, error=str(error)))
    return results


@router.post("/api/documents/{id}/route")
def route(requester: Reviewer, id: DocumentId, act: RouteChoice) -> Decided:
    """Sends a document along a route, whatever its conditions. The record gets `routed_by_hand`."""
    form = _form(act, route=act.route, label=act.label.strip(), ask_first=act.ask_first)
    return decide(requester, id, form)


@router.post("/api/documents/{id}/reject")
def reject(requester: Reviewer, id: DocumentId, act: Rejection) -> Decided:
    return decide(requester, id, _form(act, reject=act.reason))


@router.post("/api/documents/{id}/fields")
def correct_field(requester: Reviewer, id: DocumentId, act: FieldCorrection) -> Decided:
    """Gives, corrects or confirms one value. A routed document moves if its route depends on that."""
    return decide(requester, id, _form(act, fields={act.name: act}))


@router.post("/api/documents/{id}/split")
def split(requester: Reviewer, id: DocumentId, act: NewCuts) -> Decided:
    """Cuts the whole upload anew. Parts whose pages change go to review."""
    _check_access(requester, id, act.seen, whole=True)
    shown = requester.review().shown(id, act.seen)
    starts, wanted = starts_of(shown), {1, *act.first_pages}
    cuts, joins = sorted(wanted - starts), sorted(starts - wanted)
    _refuse_undoing_a_colleague(requester, shown, id, recut_records(shown, cuts, joins))
    return decide(requester, id, _form(act, cuts=cuts, joins=joins, confirms_cuts=True))


@router.post("/api/documents/{id}/undo")
def undo(requester: Reviewer, id: DocumentId, act: Act) -> Decided:
    """Takes back the decision of that number."""
    done = requester.services.state.decision(upload_id_of(id), act.seen)
    # One's own slip can be undone even where it has put the document out of one's sight.
    if not done or done.made_by != requester.person.name:
        requester.whole_upload(id)
    return _decided(requester, requester.review(act.session).undo(id, act.seen))


@router.post("/api/documents/{id}/retry", status_code=202)
def retry(requester: Reviewer, id: DocumentId) -> None:
    """Runs the upload again, under today's model and rules."""
    decision = requester.whole_upload(id)
    if decision.record(id).is_reviewed:
        raise UsageError("A person decided on this document, so running it again would change nothing.")
    replay(requester.settings, requester.services.state, requester.services.job_queue(), decision)
    requester.note("retried", id=id)


@router.get("/api/fields/{name}/entries")
def entries(
    requester: Reviewer, name: str, q: Annotated[str, Query(max_length=200)] = ""
) -> list[Suggestion]:
    """The names in this field's lists that are most like `q`."""
    return list_entries(requester, name, q)


def class_meant(requester: Requester, typed: str, ask_first: bool, apart_from: str = "") -> str:
    """A class that is closed to the person is asked about like a new one, so that its name stays secret."""
    known = (known for known in (*requester.labels, *every_class(requester)) if known != apart_from)
    label = resolve_label(typed, list(known), requester.settings)
    # A class that was renamed is known by its old name too, unless it is to get that name back.
    if label not in requester.services.classes.configured:
        today = ClassNotes(requester.services.state).new_names().get(label, label)
        label = label if today == apart_from else today
    if ask_first and label not in requester.labels:
        near = nearest_label(typed, requester.labels)
        hint = f" There is one called “{near}”." if near else ""
        raise NeedsConfirmation(f"Make a new class called “{typed.strip()}”?{hint}")
    return label


def every_class(requester: Requester) -> list[str]:
    services = requester.services
    return [*services.classes.every(), *IndexView(services.index).labels(CLASSIFIED)]


def _form(act: Act, **said: Any) -> Form:
    return Form(seen=act.seen, desk=act.session, **said)


def _parsed(requester: Requester, name: str, given: GivenValue) -> FieldValue:
    box = Box(*given.box) if given.box and given.page else None
    try:
        return corrected(name, given.value, requester.settings.fields, given.page, box)
    except UsageError as error:
        raise NeedsValues([name], str(error)) from None


def _refuse_undoing_a_colleague(requester: Requester, shown: Decision, id: str, recut: list[Record]) -> None:
    """A list of all first pages may be older than `seen`, and would then take back a colleague's work."""
    own = next((record.page_numbers for record in recut if record.id == id), range(0))
    for record in recut:
        pages, by = record.page_numbers, record.decided_by
        is_joined = own and (own.stop == pages.start or pages.stop == own.start)
        if by not in (None, requester.person.name) and record.id != id and not is_joined:
            raise Changed(
                f"{by} has decided on the document that starts on page {pages.start}, and this would undo "
                "that. Load the page again, or open that document to cut it."
            )


def _check_access(requester: Requester, id: str, seen: int, *, whole: bool = False) -> bool:
    """False where the person's own act has taken the document out of their sight, and may be sent again."""
    try:
        (requester.whole_upload if whole else requester.document)(id)
    except (NotFound, Forbidden):
        later = requester.services.state.decisions(upload_id_of(id), after=seen)
        if not any(decision.made_by == requester.person.name and not decision.erased for decision in later):
            raise
        return False
    return True


def _refuse(_: Decision) -> None:
    raise NotFound


def _decided(requester: Requester, decision: Decision) -> Decided:
    services = requester.services
    services.index.put([decision])
    before = services.state.decision(decision.upload.id, decision.number - 1) or decision
    changed = changed_records(decision, before) or [r for r in decision.records if len(decision.records) == 1]
    summaries = (requester.view.summary(record.id) for record in changed)
    return Decided(decision=decision.number, documents=list(filter(None, summaries)))
