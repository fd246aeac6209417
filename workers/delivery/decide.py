"""Makes the decision that a job is for, from what the stages found."""

from pipelines.flow.case import Case, Expired, Stage, rejected_record
from pipelines.record import Outcome, Record
from pipelines.routing.choice import apply_routes
from workers.delivery.index_files import is_index_file, scan_for, waiting_index_files
from workers.delivery.plan import Ruling, destinations, plan
from workers.fleet.context import Context
from workers.ledger.claim import Claim
from workers.state.decision import Decision

REJECTION = "rejection"  # on the shelf: why the document cannot be read


def decide(context: Context, claim: Claim) -> Decision:
    job, case = claim.job, claim.case
    if case is None:
        raise Expired
    earlier = context.state.decision(job.upload.id, job.number - 1) if job.number > 1 else None
    if is_index_file(job.upload):
        return _on_index_file(context, claim, case, earlier)
    rulings = _rulings(context, claim, case)
    if earlier:
        keep = _standing(context, earlier, rulings)
        replaced = any(record.id not in keep for record in earlier.records)
        changes = [ruling for ruling in rulings if replaced and ruling.record.id not in keep]
        return plan(context.settings, job.upload, changes, earlier, keep=keep)
    whole = rulings[0].record.part is None
    index_files = waiting_index_files(context, job.upload) if whole else []
    return plan(context.settings, job.upload, rulings, index_files=index_files)


def _rulings(context: Context, claim: Claim, case: Case) -> list[Ruling]:
    if reason := claim.shelf.get(REJECTION):
        return [Ruling(rejected_record(case, reason.decode()))]
    pipeline = context.pipelines.for_case(case)
    if pipeline.next_stage(case) is not Stage.DELIVER:
        raise Expired
    return [
        Ruling(
            *apply_routes(context.settings.routes, verdict.record, case.key, verdict.text, held=verdict.held),
            text=verdict.text,
            fully_read=verdict.fully_read,
            likeness=verdict.likeness,
        )
        for verdict in pipeline.verdicts(case, claim.shelf)
    ]


def _standing(context: Context, earlier: Decision, rulings: list[Ruling]) -> set[str]:
    """The records that a replay leaves alone: a person's, and those that it would route the same way."""
    now = {ruling.record.id: ruling for ruling in rulings}

    def stands(record: Record) -> bool:
        ruling = now[record.id]
        same_way = destinations(context.settings, earlier.upload, ruling) == record.destinations
        routed = record.outcome is ruling.record.outcome is Outcome.ROUTED
        return bool(record.decided_by) or (routed and same_way and record.label == ruling.record.label)

    if [record.part for record in earlier.records] == [ruling.record.part for ruling in rulings]:
        return {record.id for record in earlier.records if stands(record)}
    # A new way of cutting the batch cannot be laid over a person's decisions.
    by_person = any(record.decided_by for record in earlier.records)
    return {record.id for record in earlier.records if by_person}


def _on_index_file(context: Context, claim: Claim, case: Case, earlier: Decision | None) -> Decision:
    upload = claim.job.upload
    scan = scan_for(context, claim.job)
    if scan and upload in scan.index_files:
        return Decision(number=claim.job.number, upload=upload, travels_with=scan.upload.id)
    if scan:
        reason = f"This index file describes batch {scan.upload.id}, which was split into several documents."
        record = rejected_record(case, reason).model_copy(update={"outcome": Outcome.REVIEW})
    else:
        record = rejected_record(
            case, "This file is not a document, and no scan of the same name came with it."
        )
    return plan(context.settings, upload, [Ruling(record)], earlier)
