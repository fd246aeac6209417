"""Holds in review what a route's `second_person` forbids one person to do alone."""

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.choice import choose_route, named
from pipelines.routing.payee import unlisted_accounts
from workers.config.settings import Settings
from workers.delivery.plan import RoutedResult, held
from workers.domain.decision import AWAITING_SECOND_PERSON, Decision
from workers.review.rerouting import Context

LEAVES, PASSES = AWAITING_SECOND_PERSON


def awaiting_second_person(
    context: Context, latest: Decision, new: RoutedResult, *, confirms: bool
) -> RoutedResult:
    """`new`, held in review if it needs a second person. With `confirms`, this act may be that person's."""
    settings, key, record = context.settings, latest.upload.key, new.record
    guarded = {name for name, route in named(settings.routes) if route.second_person}
    if not guarded:
        return new
    sources = [latest.result(old.id) for old in latest.records if old.overlaps(record)]
    changes_values = any(
        field.corrected_by and all(_values(old.record).get(name, "") != field.value for old in sources)
        for name, field in (record.fields or {}).items()
    )
    # Who has asked for a second person, by reason code and route.
    asked = {
        (reason.code, reason.parameters["rule"]): reason.parameters["person"]
        for old in sources
        for reason in old.record.reasons
        if reason.code in AWAITING_SECOND_PERSON
    }
    rule = _bound_for(settings, key, new.result)
    left = {_bound_for(settings, key, old) for old in sources} | {
        name for code, name in asked if code == LEAVES
    }
    needed = [(LEAVES, name) for name in sorted(guarded & left) if name != rule]
    if rule and rule in guarded and _passes_an_account(settings, sources[0].record, record, rule):
        needed.append((PASSES, rule))
    # Whoever changes a value is the first person from then on.
    first = {need: context.person if changes_values else asked.get(need, context.person) for need in needed}
    reasons = tuple(reason for reason in record.reasons if reason.code not in AWAITING_SECOND_PERSON)
    if not needed or (confirms and context.person not in first.values()):
        return new.with_record(record.replace(reasons=reasons))
    requests = (Reason.of(code, person=person, rule=name) for (code, name), person in first.items())
    # The second person must see the warning that the first has passed.
    warnings = [r for r in sources[0].record.reasons if r.code == "unlisted_account" and r not in reasons]
    return held(new.result, *requests, *warnings, *reasons)


def _bound_for(settings: Settings, key: str, result: DocumentResult) -> str | None:
    """The route that has a document, or that would take a waiting one if all that was read is right."""
    record = result.record
    if record.outcome is not Outcome.REVIEW:
        return record.rule if record.outcome is Outcome.ROUTED else None
    sure = {name: value.replace(sure=True) for name, value in (record.fields or {}).items()}
    as_read = record.replace(fields=sure, confidence=1)
    choice = choose_route(settings.routes, as_read, key, result.text)
    return choice.name if choice and choice.is_certain else None


def _passes_an_account(settings: Settings, old: Record, new: Record, rule: str) -> bool:
    """One that a person has changed, that is not the supplier's, or that the route's condition refuses."""
    iban, was_there = (new.fields or {}).get("iban"), old.outcome is Outcome.ROUTED and old.rule == rule
    if new.outcome is not Outcome.ROUTED or (
        was_there and _values(old).get("iban") == _values(new).get("iban")
    ):
        return False
    check = dict(named(settings.routes))[rule].when.check_fields(new).get("iban")
    return bool(
        (iban and iban.corrected_by)
        or (check and not check.holds)
        or unlisted_accounts(new, settings)
        or any(reason.code == "unlisted_account" for reason in old.reasons)
    )


def _values(record: Record) -> dict[str, str]:
    return {name: field.value for name, field in (record.fields or {}).items() if field.value}
