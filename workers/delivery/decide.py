"""Makes the decision that a job is for, from what the stages found."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Part, Record
from pipelines.domain.result import DocumentResult
from pipelines.domain.stage import Stage
from pipelines.flow.state import ArtifactCache, DocumentState, Expired
from pipelines.routing.choice import needs_text
from workers.config.settings import Settings
from workers.delivery.plan import RoutedResult, destinations, held, plan, route_new_result, route_result
from workers.delivery.queues import ADMINS_ONLY, closed_among, keeping_in, plausible_labels, queues_within
from workers.delivery.sidecars import SidecarPairing
from workers.domain.decision import AWAITING_SECOND_PERSON, Decision, upload_id_of
from workers.domain.job import Job
from workers.domain.outcome import PairWithScan, SetAside, Unpacked
from workers.queue.claim import Claim
from workers.state.classes import ClassNotes
from workers.state.invoices import mark_duplicates
from workers.state.pauses import retired_destinations
from workers.state.readings import with_reading
from workers.state.state import State
from workers.state.stems import note_scan

if TYPE_CHECKING:
    from pipelines.flow.pipeline import Pipeline


class Decider:
    def __init__(
        self,
        settings: Settings,
        state: State,
        pairing: SidecarPairing,
        pipeline_for: Callable[[DocumentState], "Pipeline"],
    ) -> None:
        self._settings = settings
        self._state = state
        self._pairing = pairing
        self._pipeline_for = pipeline_for
        self._classes = ClassNotes(state)

    def decide(self, claim: Claim) -> Decision:
        job, document = claim.job, claim.document_state
        if document is None:
            raise Expired
        earlier = self._state.decision(job.upload.id, job.number - 1) if job.number > 1 else None
        match claim.bypass:
            case PairWithScan():
                return self._on_sidecar(job, document, earlier)
            case Unpacked(members=members, refusal=refusal):
                routed = (
                    [_whole(document, Outcome.REJECTED, Reason.of("unreadable", why=refusal))]
                    if refusal
                    else []
                )
                decision = plan(self._settings, job.upload, routed, earlier)
                return decision.replace(members=tuple(dict.fromkeys(decision.members + members)))
            case SetAside(outcome=outcome, reason=reason):
                routed = [_whole(document, outcome, reason)]
            case None:
                routed = self._routed(document, claim.artifacts)
        if self._settings.console.closed_queues:
            close = partial(closed_like_its_kind, self._settings, self._state, self._classes.closed())
            routed = [one.with_record(close(one.record)) for one in routed]
        if earlier:
            return plan_replay(self._settings, self._state, with_reading(self._state, earlier), routed)
        note_scan(self._state, job.upload)
        sidecars = self._pairing.sidecars_for(job.upload) if routed[0].record.part is None else []
        # Under a receipt from a backup nothing is sent, so a sidecar must follow by a decision of its own.
        if sidecars and self._state.has_receipt(job.upload.id, 1):
            sidecars = []
        return plan(self._settings, job.upload, routed, sidecars=sidecars)

    def _routed(self, document: DocumentState, artifacts: ArtifactCache) -> list[RoutedResult]:
        pipeline = self._pipeline_for(document)
        if pipeline.next_stage(document) is not Stage.DELIVER:
            raise Expired
        return route_results(self._settings, self._state, pipeline.results(document, artifacts), document.key)

    def _on_sidecar(self, job: Job, document: DocumentState, earlier: Decision | None) -> Decision:
        scan = self._pairing.scan_for(job)
        if scan and any(sidecar.id == job.upload.id for sidecar in scan.sidecars):
            return Decision(number=job.number, upload=job.upload, travels_with=scan.upload.id)
        if scan:
            routed = _whole(document, Outcome.REVIEW, Reason.of("sidecar_of_stack", scan=scan.upload.id))
        else:
            routed = _whole(document, Outcome.REJECTED, Reason.of("sidecar_alone"))
        return plan(self._settings, job.upload, [routed], earlier)


def route_results(
    settings: Settings, state: State, results: Sequence[DocumentResult], key: str, *, register: bool = True
) -> list[RoutedResult]:
    """Routes the results of one upload, whose path below the inbox is `key`."""
    records = mark_duplicates(state, (result.record for result in results), register=register)
    return [
        route_new_result(settings, result.replace(record=record), key)
        for result, record in zip(results, records, strict=True)
    ]


def closed_like_its_kind(
    settings: Settings, state: State, closed_classes: Mapping[str, Sequence[str]], record: Record
) -> Record:
    """In the queues of a class that members have made, and in those of the first file with its bytes."""
    queues = {name for label in plausible_labels(record) for name in closed_classes.get(label, ())}
    if record.duplicate_of and (first := state.latest(upload_id_of(record.duplicate_of))):
        within = queues_within(settings, first, unread=False)
        same = (one for one in first.records if one.sha256 == record.sha256 and one.overlaps(record))
        queues |= closed_among(settings, (within[one.id] | {*one.kept_in} for one in same))
    return keeping_in(record, queues - {ADMINS_ONLY})


def plan_replay(
    settings: Settings, state: State, earlier: Decision, routed: Sequence[RoutedResult]
) -> Decision:
    """A replay leaves alone what a person decided, and what it would route the same way."""
    now = {result.record.id: result for result in routed}

    def is_left_alone(record: Record) -> bool:
        result = now.get(record.id)
        return _is_up_to_people(record) or (
            result is not None
            and record.outcome is result.record.outcome is Outcome.ROUTED
            and record.label == result.record.label
            and destinations(settings, earlier.upload, result) == record.destinations
            and not _gains_values(earlier, result)
        )

    if _parts(earlier) == [result.record.part for result in routed]:
        keep = {record.id for record in earlier.records if is_left_alone(record)}
    else:  # a new way of cutting the stack cannot be laid over a person's decisions
        by_person = any(map(_is_up_to_people, earlier.records)) or _was_cut_by_a_person(state, earlier)
        keep = {record.id for record in earlier.records if by_person}
    replaced = any(record.id not in keep for record in earlier.records)
    changes = [result for result in routed if replaced and result.record.id not in keep]
    retired = retired_destinations(state.store)
    freed = keep & {delivery.record_id for delivery in earlier.deliveries if retired.covering(delivery.root)}
    changes += [_routed_anew(settings, earlier, record_id) for record_id in sorted(freed)]
    return plan(settings, earlier.upload, changes, earlier, keep=keep - freed)


def _parts(decision: Decision) -> list[Part | None]:
    return [record.part for record in decision.records]


def _was_cut_by_a_person(state: State, decision: Decision) -> bool:
    return any(
        later.made_by and later.undoes is None and _parts(before) != _parts(later) == _parts(decision)
        for before, later in pairwise(state.decisions(decision.upload.id))
    )


def _is_up_to_people(record: Record) -> bool:
    awaits = any(reason.code in AWAITING_SECOND_PERSON for reason in record.reasons)
    return record.is_reviewed or awaits


def _routed_anew(settings: Settings, earlier: Decision, record_id: str) -> RoutedResult:
    """For a record that a replay would leave alone, but whose destination is retired."""
    result, routes, key = earlier.result(record_id), settings.routes, earlier.upload.key
    record = result.record
    if record.outcome is not Outcome.ROUTED:
        return RoutedResult(result)
    unread = not result.fully_read and needs_text(routes, record, key)
    if record.decided_by and not record.routed_by_hand and not unread:
        return route_result(routes, result, key)
    waiting = held(result, Reason.of("destination_retired"))
    return RoutedResult(result).with_record(waiting.record)


def _gains_values(earlier: Decision, result: RoutedResult) -> bool:
    sent = {name for one in earlier.deliveries if one.record_id == result.record.id for name in one.quotes}
    return result.route is not None and bool({"fields", "items"}.intersection(result.route.include) - sent)


def _whole(document: DocumentState, outcome: Outcome, reason: Reason) -> RoutedResult:
    record = document.record(outcome=outcome, reasons=[reason], timings=document.timings)
    return RoutedResult(DocumentResult(record=record, held=outcome is Outcome.REVIEW))
