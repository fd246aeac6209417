"""Where one document goes after what a reviewer has said about it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import Fields, FieldValue
from pipelines.domain.items import ItemTable
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.items.header import SUMS, adds_up
from pipelines.routing.choice import choose_route, named, needs_fields, needs_items, needs_text, route_by_hand
from pipelines.routing.duplicates import duplicate_reasons, without_comparison
from pipelines.routing.route import Route
from workers.config.settings import Settings
from workers.delivery.plan import RoutedResult, destinations, route_result
from workers.domain.upload import Upload
from workers.review.bulk import is_unchecked

# Gives a result its whole text and its fields.
FullReading = Callable[[Upload, DocumentResult], DocumentResult]
# Gives parts of an upload the model's guess at their class.
Guessing = Callable[[Upload, Sequence[DocumentResult]], Sequence[DocumentResult]]
# Routing gives these again, where they still hold.
_OF_ROUTING = ("route_in_doubt", "no_route", "values_settled")


@dataclass(frozen=True)
class Context:
    """Who acts, and all that an act may ask of the world."""

    settings: Settings
    person: str | None  # none for a repair
    read_in_full: FullReading
    guess_classes: Guessing
    # Marks those of one upload's records whose invoice was seen before.
    mark_duplicates: Callable[[Sequence[Record]], Iterable[Record]]
    closed_classes: Mapping[str, Sequence[str]]


class NeedsValues(UsageError):
    """These fields must be given, or given differently."""

    def __init__(self, fields: Sequence[str], why: str) -> None:
        super().__init__(why)
        self.fields = list(fields)


def needs_label(route: Route) -> bool:
    return any("{label}" in template for template in route.to)


@dataclass(frozen=True)
class ReviewedDocument:
    context: Context
    upload: Upload
    result: DocumentResult
    others: Sequence[Record]  # the other parts of its upload

    @property
    def record(self) -> Record:
        return self.result.record

    def read_as(self, label: str) -> Self:
        """Fields are read for a class, so another class needs them read again."""
        fields = self.record.fields
        if fields is None or label == self.record.label or not self.record.pages:
            return self
        given = {name: value for name, value in fields.items() if value.source in ("person", "xml")}
        read = self._with(label=label, fields=None, **dict.fromkeys(ItemTable._fields))._read()
        return read._with(label=self.record.label, fields=(read.record.fields or {}) | given)

    def keeping_values_of(self, whole: Record) -> Self:
        """A part is read anew, but keeps what people had given for its pages."""
        given = {
            name: value
            for name, value in (whole.fields or {}).items()
            if value.source == "person" and (value.page is None or value.page in self.record.page_numbers)
        }
        if not given:
            return self
        read = self._read()
        return read._with(fields=(read.record.fields or {}) | given)

    def with_values(self, values: Fields) -> Self:
        if not values:
            return self
        document = self if self.record.fields is not None else self._read()
        fields = document.record.fields or {}
        signed = {name: self._signed_value(value, fields.get(name)) for name, value in values.items()}
        record = document.record
        rows = (*(record.items or ()), *(record.charges or ()))
        # A table was sure because it made the values that are now corrected.
        is_undone = (
            record.items_sure and not signed.keys().isdisjoint(SUMS) and not adds_up(rows, fields | signed)
        )
        return document._with(fields=fields | signed, items_sure=False if is_undone else record.items_sure)

    def as_class(self, label: str) -> RoutedResult:
        """Raises UsageError while the class is not enough to tell the route."""
        result = self._signed(label, Reason.of("classed_by_person", label=label))._for_routes().result
        routes, key = self.context.settings.routes, self.upload.key
        choice = choose_route(routes, result.record, key, result.text, doubtful_words=result.doubtful_words)
        if choice and choice.field_doubts:
            names = " and ".join(choice.field_doubts)
            why = f"Its route depends on {names}. Give or confirm that first, or choose a route."
            raise NeedsValues(list(choice.field_doubts), why)
        if choice and not choice.is_certain:
            raise UsageError("Its route depends on words that could not be read for certain. Choose a route.")
        return route_result(routes, result, key)

    def by_hand(self, name: str, label: str | None) -> RoutedResult:
        """With no label the record has none, so that no model learns from a guess."""
        if label is None and (route := self._route(name)) and needs_label(route):
            raise UsageError("This route sorts by class, so it needs one.")
        signed = self._signed(label, Reason.of("routed_by_person", rule=name))
        return signed._with(routed_by_hand=True)._along(name)

    def rejected(self, why: str) -> RoutedResult:
        rejection = self._with(
            outcome=Outcome.REJECTED,
            reasons=(Reason.of("rejected_by_person", why=f": {why.strip()}" if why.strip() else "."),),
            rule=None,
            matched=None,
            routed_by_hand=False,
            decided_by=self.context.person,
        )
        return RoutedResult(rejection.result)

    def with_same_class(self) -> RoutedResult:
        """After its values have changed. A waiting document goes on waiting; any other is routed again."""
        record, routes, key = self.record, self.context.settings.routes, self.upload.key
        if record.outcome is Outcome.REJECTED:
            return RoutedResult(self.result)
        route = self._route(record.rule) if record.outcome is Outcome.ROUTED else None
        # On an `always` route its label may be a mere guess, by which no other route may go.
        if record.rule and route and (record.routed_by_hand or (route.always and not record.decided_by)):
            return self._along(record.rule)
        reasons = tuple(reason for reason in record.reasons if reason.code not in _OF_ROUTING)
        anew = self._with(outcome=Outcome.ROUTED, reasons=reasons)
        if record.outcome is Outcome.ROUTED or record.decided_by:
            return route_result(routes, anew._for_routes().result, key)
        if reasons == record.reasons:
            return RoutedResult(self.result)
        # It waited for a value, so its reasons say what is still in doubt.
        would_be = route_result(routes, anew._for_routes().result, key).record
        settled = [Reason.of("values_settled")] * (would_be.outcome is Outcome.ROUTED)
        reasons = (*settled, *would_be.reasons)
        return RoutedResult(self._with(reasons=reasons, duplicate_of=would_be.duplicate_of).result)

    def renamed(self, label: str) -> RoutedResult:
        record, names = self.record, {self.record.label or "": label}
        document = self._with(
            label=label,
            reasons=tuple(reason.with_classes_renamed(names) for reason in record.reasons),
            runners_up=tuple(guess for guess in record.runners_up if guess.label != label),
            explanation=tuple(page.with_classes_renamed(names) for page in record.explanation),
        )
        is_waiting = record.outcome is Outcome.REVIEW and not record.decided_by
        return RoutedResult(document.result) if is_waiting else document.with_same_class()

    def unchanged(self) -> RoutedResult:
        """Where the config has changed its route since it was routed, it goes to review."""
        if self.record.outcome is not Outcome.ROUTED:
            return RoutedResult(self.result)
        same = RoutedResult(self.result, self._route(self.record.rule))
        if same.route and destinations(self.context.settings, self.upload, same) == self.record.destinations:
            return same
        reasons = (Reason.of("route_changed"),)
        return RoutedResult(self._with(outcome=Outcome.REVIEW, decided_by=None, reasons=reasons).result)

    def restored(self) -> RoutedResult:
        """For an undo. That writes a `config`, so `held` takes over from `is_unchecked`."""
        unchecked = self.record.outcome is not Outcome.ROUTED and is_unchecked(self.record)
        return self._held(self.result.held or unchecked).unchanged()

    def _signed_value(self, value: FieldValue, old: FieldValue | None) -> FieldValue:
        person, was = self.context.person, old.value if old else ""
        if value.page not in self.record.page_numbers:
            value = value.replace(page=None, box=None)
        if value.value != was:
            return value.replace(was=was, corrected_by=person, corrected_at=datetime.now(UTC))
        kept = ("names", "was", "corrected_by", "corrected_at", *(() if value.box else ("page", "box")))
        same = {name: getattr(old, name) for name in kept} if old else {}
        return value.replace(**same, confirmed_by=person)

    def _signed(self, label: str | None, reason: Reason) -> Self:
        return self._held(False)._with(
            outcome=Outcome.ROUTED,
            reasons=(reason, *duplicate_reasons(self.record)),
            label=label,
            confidence=1.0 if label else None,
            runners_up=(),
            doubtful_seams=(),
            routed_by_hand=False,
            decided_by=self.context.person,
        )

    def _route(self, name: str | None) -> Route | None:
        return dict(named(self.context.settings.routes)).get(name or "")

    def _along(self, name: str) -> RoutedResult:
        route = self._route(name)
        is_read = route and ("text" in route.include or route.needs_fields)
        document = self._read(items=route.needs_items) if route and is_read else self
        record, route = route_by_hand(self.context.settings.routes, name, document.record)
        return RoutedResult(document.result, route).with_record(record)

    def _for_routes(self) -> Self:
        """With whatever a route that could take it needs, and checked anew for being a duplicate."""
        document = self._with_record(without_comparison(self.record))
        asked = (self.context.settings.routes, document.record, self.upload.key)
        lacks_text = not self.result.fully_read and needs_text(*asked)
        lacks_items = self.record.items is None and needs_items(*asked)
        if lacks_text or lacks_items or (self.record.fields is None and needs_fields(*asked)):
            document = document._read(items=lacks_items)
        # Of its own upload, it can repeat the parts that come before it or are routed.
        first = [
            other
            for other in self.others
            if not other.duplicate_of
            and other.outcome is not Outcome.REJECTED
            and (other.outcome is Outcome.ROUTED or other.page_numbers.start < self.record.page_numbers.start)
        ]
        *_, marked = self.context.mark_duplicates([*first, document.record])
        return document._with_record(marked)

    def _read(self, *, items: bool = False) -> Self:
        lacks_items = items and self.record.pages and self.record.items is None
        if self.result.has_text_and_fields and not lacks_items:
            return self
        return replace(self, result=self.context.read_in_full(self.upload, self.result))

    def _held(self, held: bool) -> Self:
        return replace(self, result=self.result.replace(held=held))

    def _with(self, **changes: object) -> Self:
        return self._with_record(self.record.replace(**changes))

    def _with_record(self, record: Record) -> Self:
        return replace(self, result=self.result.replace(record=record))
