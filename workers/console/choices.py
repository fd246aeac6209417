"""What a page offers a reviewer for one document: its fields, its cuts and the routes."""

from itertools import starmap
from typing import NamedTuple

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldType, FieldValue, field_types
from pipelines.domain.names import parse_name
from pipelines.domain.record import Outcome, Record
from pipelines.formats.media_types import is_born_digital, media_type
from pipelines.routing.choice import fields_in_doubt, named
from pipelines.routing.payee import listed_accounts, unlisted_accounts
from pipelines.routing.route import Route
from workers.config.console import ReviewQueue
from workers.console.index.summary import DocumentSummary
from workers.console.requester import Requester
from workers.domain.decision import AWAITING_SECOND_PERSON, Decision
from workers.domain.upload import Upload
from workers.review.rerouting import needs_label
from workers.state.originals import OriginalGone

MOST_ENTRIES = 4
LEAST_LIKENESS = 70  # of 100
# A `value`, and a `detail` that says where it is from.
Suggestion = dict[str, str]


class FieldRow(NamedTuple):
    name: str
    type: FieldType
    field: FieldValue | None
    needed: bool  # a route hinges on it
    suggestions: list[Suggestion]
    is_listed: bool  # a list has entries for it
    learnt_from: list[DocumentSummary]


class Accounts(NamedTuple):
    asked: list[str]
    listed: list[str]


class Confirmation(NamedTuple):
    """What a first person has asked for, as the form that a second one sends to agree."""

    person: str
    title: str
    form: dict[str, str]


class RouteOption(NamedTuple):
    name: str
    detail: str
    needs_label: bool


def field_rows(requester: Requester, decision: Decision, record: Record) -> list[FieldRow]:
    """Those that hold the document up come first, then those that a person has changed."""
    settings, needed = requester.settings, []
    if record.outcome is Outcome.REVIEW:
        text = decision.texts.get(record.id, "")
        needed = fields_in_doubt(settings.routes, record, decision.upload.key, text)

    def row(name: str, kind: FieldType) -> FieldRow:
        field, suggestions = (record.fields or {}).get(name), []
        if field and not field.entry:
            suggestions = list_entries(requester, name, field.value)
        if field and field.was:
            suggestions.insert(0, {"value": field.was, "detail": "before the change"})
        suggestions += ({"value": other} for other in (field.alternatives if field else ()))
        sources = filter(None, map(requester.view.summary, field.learnt_from[:3] if field else ()))
        is_listed = bool(_lists_of(requester, name))
        return FieldRow(name, kind, field, name in needed, suggestions, is_listed, list(sources))

    rows = starmap(row, field_types(settings.fields).items())
    return sorted(rows, key=lambda row: (not row.needed, not (row.field and row.field.corrected_by)))


def list_entries(requester: Requester, name: str, typed: str) -> list[Suggestion]:
    from rapidfuzz import fuzz, process

    found: list[tuple[float, Suggestion]] = []
    for title in _lists_of(requester, name):
        names = requester.settings.lists[title].current
        like = process.extract(
            parse_name(typed).key,
            names.sorted_keys,
            scorer=fuzz.WRatio,
            limit=3 * MOST_ENTRIES,
            score_cutoff=LEAST_LIKENESS,
        )
        rows = ((score, row) for key, score, _ in like for _, row in names.by_key[key])
        found += ((score, {"value": row["name"], "detail": title}) for score, row in rows)
    best = {entry["value"]: entry for _, entry in sorted(found, key=lambda found: -found[0])}
    return list(best.values())[:MOST_ENTRIES]


def _lists_of(requester: Requester, name: str) -> list[str]:
    """A list that only a closed route uses may be as closed as its documents."""
    settings = requester.settings
    if field_types(settings.fields).get(name) not in ("name", "text"):
        return []
    routes = (route for title, route in named(settings.routes) if not _is_closed(requester, title, route))
    tests = (when.fields.get(name) for route in routes for _, when in route.when.walk())
    of_parties = (title for party, title in settings.parties.items() if party == name)
    titles = (*of_parties, *(test.listed_in for test in tests if test))
    return list(dict.fromkeys(filter(None, titles)))


def accounts_in_doubt(requester: Requester, record: Record) -> Accounts | None:
    """The whole account numbers, of which a reason gives only the last digits. Uploaders get none."""
    asked = requester.person.is_at_least("reviewer") and unlisted_accounts(record, requester.settings)
    return Accounts(asked, listed_accounts(record, requester.settings)) if asked else None


def awaiting_confirmation(record: Record) -> Confirmation | None:
    reasons = {reason.code: reason.parameters for reason in record.reasons}
    asked = next((reasons[code] for code in AWAITING_SECOND_PERSON if code in reasons), None)
    if asked is None:
        return None
    if "rejected_by_person" in reasons:
        why = reasons["rejected_by_person"]["why"].lstrip(".: ")
        return Confirmation(asked["person"], "reject it", {"reject": why})
    if "routed_by_person" in reasons:
        route = reasons["routed_by_person"]["rule"]
        return Confirmation(
            asked["person"], f"send along {route}", {"route": route, "label": record.label or ""}
        )
    return Confirmation(asked["person"], record.label, {"label": record.label}) if record.label else None


def route_options(requester: Requester) -> list[RouteOption]:
    """A queue that is closed to the person stands in for its routes. Choosing it hands the document over."""
    queues = [RouteOption(name, "closed to you", False) for name in queues_closed_to(requester)]
    routes = ((name, r) for name, r in named(requester.settings.routes) if not _is_closed(requester, name, r))
    return [*queues, *(RouteOption(name, ", ".join(route.to), needs_label(route)) for name, route in routes)]


def queues_closed_to(requester: Requester) -> dict[str, ReviewQueue]:
    closed = requester.settings.console.closed_queues
    return {name: queue for name, queue in closed.items() if not requester.person.may_work_on(queue)}


def _is_closed(requester: Requester, name: str, route: Route) -> bool:
    """Whether a queue that is closed to the person goes by this route, or by one of its classes."""
    by_name = any(name in queue.route for queue in queues_closed_to(requester).values())
    return by_name or any(map(requester.visibility.is_secret, route.when.label))


def first_pages(requester: Requester, decision: Decision) -> list[int] | None:
    """Of each document in the upload. None where this person cannot cut it anew."""
    if (decision.records[0].pages or 0) < 2 or not requester.sees_all_of(decision):
        return None
    try:
        check_can_be_cut(requester, decision.upload)
    except (UsageError, OriginalGone):
        return None
    return [record.page_numbers.start for record in decision.records]


def check_can_be_cut(requester: Requester, upload: Upload) -> None:
    with requester.services.local_copy(upload) as path:
        if is_born_digital(media_type(path)):
            raise UsageError(
                "An e-mail, an Office file or an e-invoice is delivered whole, and cannot be cut."
            )


def proposed_cuts(record: Record) -> list[int]:
    """The pages inside this document on which another one probably starts."""
    return [
        seam.page
        for seam in record.doubtful_seams
        if seam.proposes_cut and seam.page in record.page_numbers[1:]
    ]
