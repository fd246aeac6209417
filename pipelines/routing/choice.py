"""Which route takes a document. The fleet, `classify` and a reviewer's decision all ask here."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import Fields
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record, RuleMatch
from pipelines.routing.conditions import Verdict
from pipelines.routing.duplicates import duplicate_reasons, is_invoice, repeats_a_number
from pipelines.routing.field_conditions import doubt_about
from pipelines.routing.route import Route
from pipelines.routing.templates import DATE_PARTS, path_value
from pipelines.routing.terms import Presence


class Choice(NamedTuple):
    """A route that takes the document, or that might if its doubts were settled."""

    name: str
    route: Route
    # The document's fields, each with the row of the list that the route found it in.
    fields: Fields | None
    # For each field that the route hinges on, what is wrong with it.
    field_doubts: dict[str, str]
    # The rule's words and patterns that OCR may have misread.
    doubtful_terms: tuple[str, ...]

    @property
    def is_certain(self) -> bool:
        return not self.field_doubts and not self.doubtful_terms


def choose_route(
    routes: Sequence[Route],
    record: Record,
    key: str,
    text: str,
    *,
    sure: bool = True,
    doubtful_words: Collection[str] = (),
) -> Choice | None:
    """The first route that is not ruled out, whatever the record's outcome.

    `key` is the upload's path below the inbox. Unless the label is `sure`, only `always` routes count.
    """

    def is_eligible(route: Route) -> bool:
        return (sure or route.always) and route.when.fits_class(record)

    return next(_choices(routes, is_eligible, record, key, text, doubtful_words), None)


def apply_routes(
    routes: Sequence[Route],
    record: Record,
    key: str,
    text: str,
    *,
    held: bool = False,
    doubtful_words: Collection[str] = (),
) -> tuple[Record, Route | None]:
    """Settles the outcome, rule and reason of a record whose outcome so far says whether its label is sure.

    A `held` document needs a person for another reason than its label, and no route takes it.
    """
    if held or record.outcome is Outcome.REJECTED:
        return record, None
    sure = record.outcome is Outcome.ROUTED
    if repeats_a_number(record) and not record.decided_by:
        return _waiting(record), None
    choice = choose_route(routes, record, key, text, sure=sure, doubtful_words=doubtful_words)
    if choice is None:
        return _waiting(record, *[Reason.of("no_route")] * sure), None
    if not choice.is_certain:
        return _waiting(record, _doubts_of(choice)), None
    route = choice.route
    words = route.when.words_found(text) if "words" in route.include else ()
    forced = (Reason.of("always", rule=choice.name), *duplicate_reasons(record))
    taken = _taken(record, choice, RuleMatch(conditions=route.when.given, words=words))
    return taken if sure else taken.replace(reasons=forced), route


def route_by_hand(routes: Sequence[Route], name: str, record: Record) -> tuple[Record, Route]:
    """Sends a document down the route that a person named. Only what its paths need is asked of it."""
    route = next((route for own, route in named(routes) if own == name), None)
    if route is None:
        raise UsageError(f"There is no route called {name}.")
    choice = _choice(name, route, record, Verdict(Presence.YES, {}))
    for field, doubt in choice.field_doubts.items():
        raise UsageError(f"This route files by the field {field}, which {doubt}. Give or confirm that first.")
    return _taken(record, choice, RuleMatch(conditions=())), route


def named(routes: Sequence[Route]) -> list[tuple[str, Route]]:
    return [(route.name or f"route {number}", route) for number, route in enumerate(routes, 1)]


def possible_routes(
    routes: Sequence[Route], record: Record, key: str, text: str, doubtful_words: Collection[str] = ()
) -> list[str]:
    """The routes that might take a waiting document, if its label is right."""
    return [choice.name for choice in _possible(routes, record, key, text, doubtful_words)]


def fields_in_doubt(routes: Sequence[Route], record: Record, key: str, text: str) -> list[str]:
    """The fields that a reviewer may have to give or confirm before a route takes the document."""
    choices = _possible(routes, record, key, text, ())
    return list(dict.fromkeys(name for choice in choices for name in choice.field_doubts))


def needs_text(routes: Sequence[Route], record: Record, key: str) -> bool:
    """Whether a route that could take this document looks at its text, or delivers it."""
    return any(route.needs_text for route in _open_routes(routes, record, key))


def needs_fields(routes: Sequence[Route], record: Record, key: str) -> bool:
    """Whether a route that could take this document uses its fields, or the check for duplicates does."""
    if is_invoice(record.label) and any(route.when.uses("duplicate") for route in routes):
        return True
    return any(route.needs_fields for route in _open_routes(routes, record, key))


def needs_items(routes: Sequence[Route], record: Record, key: str) -> bool:
    """Whether a route that could take this document delivers its line items."""
    return any(route.needs_items for route in _open_routes(routes, record, key))


def _open_routes(routes: Sequence[Route], record: Record, key: str) -> Iterator[Route]:
    """Those that could take a document whose text and fields are not known yet."""
    sure = record.outcome is Outcome.ROUTED
    # Its fields may yet show an invoice to be a duplicate.
    duplicate_is_open = is_invoice(record.label) and record.duplicate_of is None
    for route in routes:
        when = route.when
        # A reviewer may give an unsure document any label.
        if not when.fits_file(record, key) or (sure and not when.fits_class(record)):
            continue
        if duplicate_is_open or when.fits_duplicate(record):
            yield route
            may_pass = (
                when.words
                or when.patterns
                or when.fields
                or any(one.given != ("label",) for one in when.negated)
            )
            if sure and not may_pass and not (duplicate_is_open and when.duplicate is not None):
                return


def _possible(
    routes: Sequence[Route], record: Record, key: str, text: str, doubtful_words: Collection[str]
) -> Iterator[Choice]:
    label = record.label or ""
    for choice in _choices(routes, lambda route: route.when.takes(label), record, key, text, doubtful_words):
        yield choice
        when = choice.route.when
        if choice.is_certain and (when.min_confidence, when.max_confidence) == (0, 1):
            return


def _choices(
    routes: Sequence[Route],
    is_eligible: Callable[[Route], bool],
    record: Record,
    key: str,
    text: str,
    doubtful_words: Collection[str],
) -> Iterator[Choice]:
    for name, route in named(routes):
        if is_eligible(route):
            verdict = route.when.check(record, key, text, doubtful_words)
            if verdict.holds is not Presence.NO:
                yield _choice(name, route, record, verdict)


def _choice(name: str, route: Route, record: Record, verdict: Verdict) -> Choice:
    rows = route.listed_rows(record)
    fields = record.fields and {
        field: value.replace(entry=rows.get(field, {})) for field, value in record.fields.items()
    }
    doubts = {
        placeholder.partition(".")[0]: doubt
        for placeholder in route.placeholders
        if (doubt := _doubt_about_path(placeholder, fields or {}))
    }
    return Choice(name, route, fields, doubts | verdict.field_doubts, verdict.doubtful_terms)


def _doubt_about_path(placeholder: str, fields: Fields) -> str | None:
    name, _, part = placeholder.partition(".")
    if doubt := doubt_about(fields.get(name)):
        return doubt
    is_column = part and part not in DATE_PARTS
    return "is not in its list" if is_column and part not in fields[name].entry else None


def _taken(record: Record, choice: Choice, matched: RuleMatch) -> Record:
    values = {name: path_value(name, choice.fields or {}) for name in choice.route.placeholders}
    matched = matched.replace(path_values=values)
    return record.replace(outcome=Outcome.ROUTED, rule=choice.name, matched=matched, fields=choice.fields)


def _waiting(record: Record, *causes: Reason) -> Record:
    reasons = (*causes, *record.reasons)
    return record.replace(outcome=Outcome.REVIEW, reasons=reasons, rule=None, matched=None)


def _doubts_of(choice: Choice) -> Reason:
    causes = [f"the field {name}, which {doubt}" for name, doubt in choice.field_doubts.items()]
    causes += [f"'{term}', which could not be read for certain" for term in choice.doubtful_terms]
    return Reason.of("route_in_doubt", rule=choice.name, doubts=", and on ".join(causes))
