"""Where one document goes after what a reviewer has said about it."""

from collections.abc import Callable
from dataclasses import dataclass

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Outcome
from pipelines.domain.result import DocumentResult
from pipelines.routing.choice import choose_route, named, needs_fields, needs_text, route_by_hand
from pipelines.routing.duplicates import duplicate_reason
from pipelines.routing.route import Route
from workers.config.settings import Settings
from workers.delivery.plan import RoutedResult, destinations, route_result
from workers.domain.decision import Decision
from workers.domain.upload import Upload
from workers.review.bulk import is_unchecked
from workers.review.duplicates import with_invoice_mark, without_invoice_mark
from workers.review.queues import closed_rule
from workers.state.state import State

# Gives a result its whole text and its fields.
FullReading = Callable[[Upload, DocumentResult], DocumentResult]


def needs_label(route: Route) -> bool:
    return any("{label}" in template for template in route.to)


@dataclass(frozen=True)
class Rerouting:
    settings: Settings
    state: State
    read_in_full: FullReading
    reviewer: str
    decision: Decision
    record_id: str

    @property
    def upload(self) -> Upload:
        return self.decision.upload

    @property
    def result(self) -> DocumentResult:
        return self.decision.result(self.record_id)

    def as_class(self, label: str) -> RoutedResult:
        """Raises UsageError while the class is not enough to tell the route."""
        result = self._for_routes(self._signed(self.result, label, f"A person decided that this is {label}."))
        choice = choose_route(
            self.settings.routes,
            result.record,
            self.upload.key,
            result.text,
            doubtful_words=result.doubtful_words,
        )
        if choice and choice.field_doubts:
            names = " and ".join(choice.field_doubts)
            raise UsageError(f"Its route depends on {names}. Give or confirm that first, or choose a route.")
        if choice and not choice.is_certain:
            raise UsageError("Its route depends on words that could not be read for certain. Choose a route.")
        return route_result(self.settings.routes, result, self.upload.key)

    def by_hand(self, name: str, label: str | None) -> RoutedResult:
        """With no label the record has none, so that no model learns from a guess."""
        if label is None and (route := self._route(name)) and needs_label(route):
            raise UsageError("This route sorts by class, so it needs one.")
        result = self._signed(self.result, label, f"A person chose the route '{name}'.")
        return self._along(name, _changed(result, routed_by_hand=True))

    def rejected(self, why: str) -> RoutedResult:
        rejection = _changed(
            self.result,
            outcome=Outcome.REJECTED,
            reason=f"A person rejected it: {why.strip()}" if why.strip() else "A person rejected it.",
            rule=closed_rule(self.settings, self.result.record),
            matched=None,
            routed_by_hand=False,
            decided_by=self.reviewer,
        )
        return RoutedResult(rejection)

    def with_field(self, name: str, value: FieldValue) -> RoutedResult:
        """A waiting document goes on waiting. One that has its class is routed again."""
        result = self.result if self.result.record.fields is not None else self._read(self.result)
        record, fields = result.record, result.record.fields or {}
        if name in fields and fields[name].value == value.value:
            value = value.model_copy(update={"names": fields[name].names})
        result = _changed(result, fields=fields | {name: value})
        if record.outcome is Outcome.REJECTED or (record.outcome is Outcome.REVIEW and not record.decided_by):
            return RoutedResult(result)
        route = self._route(record.rule)
        # On an `always` route its label may be a mere guess, by which no other route may go.
        if record.rule and route and (record.routed_by_hand or (route.always and not record.decided_by)):
            return self._along(record.rule, result)
        # A corrected value says nothing of the class, which stays the model's or the person's that it was.
        reason = f"A person decided that this is {record.label}.{duplicate_reason(record)}"
        reason = reason if record.decided_by else record.reason
        result = self._for_routes(_changed(result, outcome=Outcome.ROUTED, reason=reason))
        return route_result(self.settings.routes, result, self.upload.key)

    def restored(self) -> RoutedResult:
        """As it was. Where the config has changed its route since, it goes to review."""
        record = self.result.record
        if record.outcome is not Outcome.ROUTED:
            # Writing it again gives it today's `config`, and it must still not be accepted in bulk.
            return RoutedResult(
                self.result.model_copy(update={"held": self.result.held or is_unchecked(record)})
            )
        same = RoutedResult(self.result, self._route(record.rule))
        if same.route and destinations(self.settings, self.upload, same) == record.destinations:
            return same
        reason = "Its route has changed since it was first delivered."
        return RoutedResult(_changed(self.result, outcome=Outcome.REVIEW, decided_by=None, reason=reason))

    def _signed(self, result: DocumentResult, label: str | None, reason: str) -> DocumentResult:
        return _changed(
            result.model_copy(update={"held": False}),
            outcome=Outcome.ROUTED,
            reason=reason + duplicate_reason(result.record),
            label=label,
            confidence=1.0 if label else None,
            runners_up=(),
            doubtful_seams=(),
            routed_by_hand=False,
            decided_by=self.reviewer,
        )

    def _route(self, name: str | None) -> Route | None:
        return dict(named(self.settings.routes)).get(name or "")

    def _along(self, name: str, result: DocumentResult) -> RoutedResult:
        route = self._route(name)
        if route and ("text" in route.include or route.needs_fields):
            result = self._read(result)
        record, route = route_by_hand(self.settings.routes, name, result.record)
        return RoutedResult(result.model_copy(update={"record": record}), route)

    def _for_routes(self, result: DocumentResult) -> DocumentResult:
        """With whatever a route that could take it needs, and checked anew for being a duplicate."""
        result = result.model_copy(update={"record": without_invoice_mark(result.record)})
        asked = (self.settings.routes, result.record, self.upload.key)
        lacks_text = not result.fully_read and needs_text(*asked)
        lacks_fields = result.record.fields is None and needs_fields(*asked)
        result = self._read(result) if lacks_text or lacks_fields else result
        return result.model_copy(
            update={"record": with_invoice_mark(self.state, self.decision, result.record)}
        )

    def _read(self, result: DocumentResult) -> DocumentResult:
        return result if result.has_text_and_fields else self.read_in_full(self.upload, result)


def _changed(result: DocumentResult, **changes: object) -> DocumentResult:
    return result.model_copy(update={"record": result.record.model_copy(update=changes)})
