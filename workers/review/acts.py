"""What a person can do to an upload, and the one function that turns it into the next decision."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.fields import Fields
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.payee import account_warning
from workers.delivery.plan import RoutedResult, held, plan
from workers.delivery.queues import keeping_in, plausible_labels
from workers.domain.decision import Decision
from workers.review import cuts, rerouting
from workers.review.history import changed_records
from workers.review.rerouting import Context
from workers.review.second_person import awaiting_second_person


@dataclass(frozen=True)
class Change:
    """All that a reviewer says about one document. With no class, route or rejection, it decides nothing."""

    record_id: str
    label: str | None = None
    route: str | None = None  # by hand, whatever its conditions
    rejection: str | None = None  # why; it may be empty
    queue: str | None = None  # a closed one, whose members are to decide it
    fields: Fields = field(default_factory=dict)  # a value that is unchanged is confirmed
    # The pages that are to start a document, and those that no longer are. The rest then applies to the part
    # that has this document's first page.
    cuts: tuple[int, ...] = ()
    joins: tuple[int, ...] = ()
    confirms_cuts: bool = False
    # Whether it may leave its closed queues. None asks for `WouldOpen` where that makes a difference.
    opens: bool | None = False

    @property
    def decides(self) -> bool:
        return (self.label, self.route, self.rejection) != (None, None, None)

    def repeats(self, record: Record) -> bool:
        """Whether it only gives values that a person has given already."""
        values = {name: given.value for name, given in self.fields.items()}
        only_values = self == Change(self.record_id, fields=self.fields, opens=self.opens)
        return bool(values) and only_values and values.items() <= record.given_values.items()


@dataclass(frozen=True)
class Rename:
    """The document's class has a new name. Whoever decided its class still has."""

    record_id: str
    label: str


@dataclass(frozen=True)
class Undo:
    done: Decision
    before: Decision


@dataclass(frozen=True)
class Mend:
    """Gives each page a record of its own again, where an earlier release lost or repeated some."""


Act = Change | Rename | Undo | Mend


class WouldOpen(ScanrouteError):
    def __init__(self, queues: Sequence[str]) -> None:
        super().__init__(
            f"So far only {' and '.join(queues)} can see this document. Open it to the other reviewers, "
            "with whatever came in the same e-mail?"
        )


def next_decision(latest: Decision, act: Act, context: Context) -> Decision:
    """Writes nothing. `plan` sees to it that each page is in one record, and that closed stays closed."""
    opened: list[str] = []
    is_routing = isinstance(act, Change) and act.decides and act.rejection is None
    match act:
        case Change():
            old, new = _changed(latest, act, context)
            opened = [new[0].record.id] if act.opens and is_routing else []
        case Rename():
            old = [latest.record(act.record_id)]
            document = _document(latest, latest.result(act.record_id), old, context)
            routed = _in_queues_of_class(document.renamed(act.label), context)
            new = [awaiting_second_person(context, latest, routed, confirms=False)]
        case Undo():
            old, new = _undone(latest, act, context)
            # Whoever takes back their own act saw the document as it was before.
            opened = [routed.record.id for routed in new if act.done.made_by == context.person]
        case Mend():
            old, parts = cuts.mended(latest)
            new = list(map(RoutedResult, parts))
    keep = {record.id for record in latest.records} - {record.id for record in old}
    decision = plan(context.settings, latest.upload, new, latest, keep=keep, opened=opened)
    if isinstance(act, Change) and act.opens is None and is_routing:
        of_its_class = context.closed_classes.get(act.label or "", ())
        if kept := set(decision.record(new[0].record.id).kept_in).difference(of_its_class):
            raise WouldOpen(sorted(kept))
    if len(old) == len(new) == 1 and not isinstance(act, Mend):
        decision = _without_resending(latest, decision, old[0], new[0])
    if isinstance(act, Rename):
        decision = _marked_as_renaming(decision, act.record_id)
    undoes = act.done.number if isinstance(act, Undo) else None
    return cuts.renumbered(decision).replace(made_by=context.person, undoes=undoes)


def touched(decision: Decision, act: Change) -> list[Record]:
    """The records that the act replaces."""
    recut = cuts.recut_records(decision, act.cuts, act.joins)
    is_about_it = act.decides or act.fields or act.queue or not recut
    return [r for r in decision.records if r in recut or (is_about_it and r.id == act.record_id)]


def _changed(latest: Decision, act: Change, context: Context) -> tuple[list[Record], list[RoutedResult]]:
    """The act's own document comes first among the new ones."""
    old = touched(latest, act)
    recut = cuts.recut_records(latest, act.cuts, act.joins)
    parts = _with_guesses(latest, cuts.cut_anew(latest, act.cuts, act.joins), context)
    new = []
    if own := next((record for record in old if record.id == act.record_id), None):
        result = latest.result(own.id)
        if own in recut:
            result = next(part for part in parts if own.page_numbers.start in part.record.page_numbers)
            parts.remove(result)
        elif act.confirms_cuts:
            result = cuts.with_cuts_confirmed(result)
        document = _document(latest, result, old, context)
        routed = _rerouted(document.keeping_values_of(own) if own in recut else document, act)
        new.append(_with_account_checked(context, own, routed))
    new += (_in_queues_of_class(RoutedResult(part), context) for part in parts)
    confirms = act.decides and not (act.cuts or act.joins)
    return old, [awaiting_second_person(context, latest, routed, confirms=confirms) for routed in new]


def _document(
    latest: Decision, result: DocumentResult, old: Sequence[Record], context: Context
) -> rerouting.ReviewedDocument:
    others = [record for record in latest.records if record not in old]
    return rerouting.ReviewedDocument(context, latest.upload, result, others)


def _with_guesses(latest: Decision, parts: list[DocumentResult], context: Context) -> list[DocumentResult]:
    """The model has seen only the first page of most documents, so a new part may have no class yet."""
    new = [part for part in parts if part.record.page_numbers.start not in cuts.starts_of(latest)]
    guessed = {part.record.id: part for part in (context.guess_classes(latest.upload, new) if new else ())}
    return [guessed.get(part.record.id, part) for part in parts]


def _in_queues_of_class(routed: RoutedResult, context: Context) -> RoutedResult:
    labels = plausible_labels(routed.record)
    queues = (name for label in labels for name in context.closed_classes.get(label, ()))
    return routed.with_record(keeping_in(routed.record, queues))


def _rerouted(document: rerouting.ReviewedDocument, act: Change) -> RoutedResult:
    if act.label is not None:
        document = document.read_as(act.label)
    document = document.with_values(act.fields)
    if act.rejection is not None:
        return document.rejected(act.rejection)
    if act.queue:
        handed_over = Reason.of("handed_over", person=document.context.person)
        waiting = held(document.result, handed_over, *document.record.reasons)
        return waiting.with_record(keeping_in(waiting.record, [act.queue]))
    if not act.decides:
        return document.with_same_class() if act.fields else document.unchanged()
    routed = document.by_hand(act.route, act.label) if act.route else document.as_class(act.label or "")
    # `plan` enters anew the queues that must keep it.
    routed = routed.with_record(routed.record.replace(kept_in=()))
    return routed if act.opens else _in_queues_of_class(routed, document.context)


def _with_account_checked(context: Context, old: Record, new: RoutedResult) -> RoutedResult:
    """Holds the document if, under its new issuer or class, its bank account is no longer the supplier's."""
    warning = account_warning(new.record, context.settings)
    is_known = warning == account_warning(old, context.settings)
    if warning is None or is_known or new.record.outcome is Outcome.REJECTED:
        return new
    others = (reason for reason in new.record.reasons if reason.code != warning.code)
    return held(new.result, warning, *others)


def _undone(latest: Decision, act: Undo, context: Context) -> tuple[list[Record], list[RoutedResult]]:
    old = [latest.record(record.id) for record in changed_records(act.done, act.before)]
    restored = changed_records(act.before, act.done)
    taken = {record.id for record in latest.records if record not in old}
    free = cuts.free_ids(latest.upload.id, taken | {record.id for record in restored})
    new = []
    for record in restored:
        routed = _document(latest, act.before.result(record.id), old, context).restored()
        if record.id in taken:  # a later cut has given its id to other pages
            routed = routed.with_record(routed.record.replace(id=next(free)))
        is_own = act.done.made_by == context.person
        new.append(routed if is_own else awaiting_second_person(context, latest, routed, confirms=False))
    return old, new


def _marked_as_renaming(decision: Decision, record_id: str) -> Decision:
    """So that it is not taken for a correction of the class."""
    record = decision.record(record_id)
    *earlier, last = record.history
    marked = record.replace(history=(*earlier, last.replace(renamed=True)))
    records = tuple(marked if one is record else one for one in decision.records)
    return decision.replace(records=records)


def _without_resending(latest: Decision, decision: Decision, old: Record, routed: RoutedResult) -> Decision:
    """A document that stays where it is is not sent again, since whoever it was for may have taken it."""
    new = decision.record(routed.record.id)
    delivers_values = routed.route is not None and not {"fields", "items"}.isdisjoint(routed.route.include)
    stays = (
        (old.id, old.outcome, old.label, old.rule, old.page_numbers, old.destinations)
        == (new.id, new.outcome, new.label, new.rule, new.page_numbers, new.destinations)
        and (old.outcome is Outcome.ROUTED or old.reasons == new.reasons)
        and not (delivers_values and _values(old) != _values(new))
    )
    if not stays:
        return decision
    unsent = new.replace(revision=old.revision, config=old.config)
    records = tuple(unsent if record is new else record for record in decision.records)
    return decision.replace(records=records, deliveries=latest.deliveries)


def _values(record: Record) -> dict[str, tuple[str, bool]]:
    return {name: (value.value, value.sure) for name, value in (record.fields or {}).items()}
