"""What each stage does with a claim. Each gives the stage that comes next, or None when the job is over."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from pipelines.files import sha256_of
from pipelines.flow.case import Case, Expired, Stage
from pipelines.pages.formats import looks_unfinished
from workers.delivery.deliver import deliver, give_way
from workers.delivery.index_files import is_index_file
from workers.fleet.context import Context
from workers.harvest.origins import origin_of
from workers.intake.upload import Upload
from workers.ledger.claim import Claim, Wait
from workers.logs import log
from workers.state.job import Job, Kind
from workers.state.originals import OriginalGone


def prepare(context: Context, claim: Claim) -> Stage | None:
    job = claim.job
    if claim.case is None:
        if _may_be_decided(context, claim) and _is_decided(context, job):
            return Stage.DELIVER
        try:
            claim.case = _take_in(context, claim)
        except OriginalGone:
            if _is_decided(context, job):
                return Stage.DELIVER
            context.state.remove_pending(job)
            log.warning("gone", id=job.upload.id, why="it was replaced or deleted before it could be read")
            return None
    if is_index_file(job.upload):
        return Stage.DELIVER
    pipeline = context.pipelines.for_case(claim.case)
    try:
        with context.local_copy(job.upload) as path:
            pipeline.prepare(claim.case, claim.shelf, path)
    except OriginalGone:
        raise Expired from None
    return pipeline.next_stage(claim.case)


def classify(context: Context, claims: Sequence[Claim]) -> list[Stage]:
    cases = [_case_of(claim) for claim in claims]
    pipeline = context.pipelines.for_case(cases[0])
    pipeline.classify([(case, claim.shelf) for case, claim in zip(cases, claims, strict=True)])
    return [pipeline.next_stage(case) for case in cases]


def check_text(context: Context, claim: Claim) -> Stage:
    case = _case_of(claim)
    pipeline = context.pipelines.for_case(case)
    pipeline.check_text(case, claim.shelf)
    return pipeline.next_stage(case)


def deliver_unless_gone(context: Context, claim: Claim) -> None:
    """`state` keeps no copy of an archive's file, so one that changes now can never be delivered."""
    try:
        deliver(context, claim)
    except OriginalGone:
        if claim.job.kind is not Kind.BACKFILL:
            raise
        log.warning("gone", id=claim.job.upload.id, why="it left the archive before it was copied")


ALONE: dict[Stage, Callable[[Context, Claim], Stage | None]] = {
    Stage.PREPARE: prepare,
    Stage.CLASSIFY: lambda context, claim: classify(context, [claim])[0],
    Stage.TEXT: check_text,
    Stage.DELIVER: deliver_unless_gone,
}


def _case_of(claim: Claim) -> Case:
    if claim.case is None:
        raise Expired
    return claim.case


def _may_be_decided(context: Context, claim: Claim) -> bool:
    """Delivery finds an earlier decision in any case. Asking first costs a request, and may save the work."""
    job = claim.job
    stays = job.kind is not Kind.NEW or not context.originals.inbox_of(job.upload).can_remove
    return stays or claim.attempts > 0


def _is_decided(context: Context, job: Job) -> bool:
    decision = context.state.decision(job.upload.id, job.number)
    if decision:
        give_way(context, decision)
    return decision is not None


def _take_in(context: Context, claim: Claim) -> Case:
    """Reads the upload. From here on, nothing that happens to the inbox can lose it."""
    job, upload, state = claim.job, claim.job.upload, context.state
    inbox = context.originals.inbox_of(upload)

    def fetch(target: Path) -> None:
        if job.number > 1 or not inbox.fetch(upload, target):
            context.originals.fetch(upload, target)
        elif inbox.overwrites and not is_index_file(upload) and looks_unfinished(target):
            _wait_for_the_rest(context, upload)

    with context.spool.copy_of(upload.id, fetch) as path:
        sha256 = sha256_of(path)
        if job.kind is Kind.NEW:
            claim.check()
            state.keep_original(upload.id, path)
            if inbox.overwrites:
                state.add_pending(job)
    first = state.first_with_hash(sha256, upload.id)
    return Case(
        id=upload.id,
        source=upload.source,
        key=upload.key,
        sha256=sha256,
        duplicate_of=None if first == upload.id else first,
        uploaded_at=upload.uploaded_at,
        origin=origin_of(state, upload.key, sha256),
    )


def _wait_for_the_rest(context: Context, upload: Upload) -> None:
    """A gateway may upload part of a file and then replace it with the whole."""
    patience = context.settings.intake.unfinished_seconds
    if 0 < (left := patience - (time.time() - upload.uploaded_at.timestamp())) < 2 * patience:
        raise Wait("it looks unfinished, and may yet be replaced", left)
