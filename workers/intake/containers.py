"""Makes an upload of each document in an e-mail, ZIP file or portfolio.

A member is kept in `state` and given a pending job before its container is decided, and so before that
leaves the inbox. Its id depends only on the container and on itself, so unpacking again adds nothing.
"""

import contextlib
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from redis import RedisError

from pipelines.domain.record import Container, Mail
from pipelines.formats.containers.unpack import Member, may_be_container
from pipelines.system.disk import writing_to_cache
from pipelines.system.files import sha256_of
from workers.chunks import chunks
from workers.config.mailboxes import mailbox_of
from workers.config.settings import Settings
from workers.domain.decision import Decision
from workers.domain.job import Job, JobKind
from workers.domain.outcome import Unpacked
from workers.domain.upload import Upload, upload_id
from workers.queue.claim import Claim
from workers.queue.job_queue import JobQueue
from workers.state.lookup import UploadQuery, find_decisions
from workers.state.state import State
from workers.storage.free_space import check_room

if TYPE_CHECKING:
    from pipelines.flow.pipeline import Pipeline

WRITERS = 8


@dataclass(frozen=True)
class ContainerIntake:
    settings: Settings
    state: State
    job_queue: JobQueue

    def unpack(self, claim: Claim, pipeline: "Pipeline", path: Path) -> Unpacked | None:
        """None if the upload is a document itself. If that is a mail, its state is given the sender."""
        job, upload = claim.job, claim.job.upload
        if job.kind is JobKind.MEMBER:  # it was looked into with its container
            return Unpacked(refusal=job.refusal) if job.refusal else None
        if not may_be_container(path):
            return None
        with tempfile.TemporaryDirectory(prefix=f"{path.name}-", dir=path.parent) as folder:
            with writing_to_cache():
                contents = pipeline.unpack(path, upload.key, Path(folder), self.settings.intake.ignore)
            assert claim.document_state
            claim.document_state.mail = _mail_of(upload, contents.mail)
            if not contents.is_container:
                return None
            with ThreadPoolExecutor(WRITERS) as writers:
                jobs = self._keep_all(claim, contents.members, writers)
        with contextlib.suppress(RedisError):  # the next sweep finds what is not admitted now
            for some in chunks(jobs):
                self.job_queue.admit(some)
        return Unpacked(members=tuple(job.upload.id for job in jobs), refusal=contents.refusal)

    def _keep_all(self, claim: Claim, members: list[Member], writers: ThreadPoolExecutor) -> list[Job]:
        """Raises DiskFull before it writes any, so that what does not fit leaves room for other mail."""
        state = self.state
        with_note = {member.name for member in members if member.mail and member.mail.note}

        def job_for(member: Member) -> tuple[Job, bool]:
            shares_note = len(with_note) > 1 and member.name in with_note
            upload = _upload_of(member, claim.job.upload, shares_note=shares_note)
            # One that is delivered may have been erased since, and must not be written again.
            latest = state.latest(upload.id)
            is_new = latest is None or not (latest.erased or state.is_delivered(latest))
            return Job(upload=upload, kind=JobKind.MEMBER, refusal=member.refusal), is_new

        def keep(job: Job, member: Member) -> None:
            claim.check()
            state.keep_original(job.upload.id, member.path)
            state.add_pending(job)

        found = list(writers.map(job_for, members))
        new = [(job, member) for (job, is_new), member in zip(found, members, strict=True) if is_new]
        size = sum(job.upload.size for job, _ in new)
        check_room(state.store.location, size, f"the {size / 1e6:.0f} MB in a container, and their delivery")
        list(writers.map(lambda pair: keep(*pair), new))
        return [job for job, _ in found]


def _upload_of(member: Member, parent: Upload, *, shares_note: bool) -> Upload:
    container = parent.container or Container(id=parent.id, source=parent.source)
    key = f"{parent.key}/{member.name}"
    return Upload(
        id=upload_id(container.id, key, sha256_of(member.path)),
        inbox=parent.inbox,
        key=key,
        size=member.path.stat().st_size,
        uploaded_at=parent.uploaded_at,
        container=container,
        mail=_mail_of(parent, member.mail),
        shares_note=shares_note,
    )


def _mail_of(upload: Upload, found: Mail | None) -> Mail | None:
    mail = found if found and (found.sender or not upload.mail) else upload.mail
    return mail and mail.replace(mailbox=mailbox_of(upload.key))


def with_members(state: State, decision: Decision) -> Iterator[Decision]:
    """The decision, and the latest on each of its members that has one."""
    yield decision
    for member in filter(None, map(state.latest, decision.members)):
        yield from with_members(state, member)


def containers_of(state: State, member: Upload) -> Iterator[Decision]:
    """The latest decision on each upload that holds this one: the outermost, and any that was rejected."""
    if member.container is None:
        return
    yield from filter(None, [state.latest(member.container.id)])
    for key in PurePosixPath(member.key).parents:
        found = find_decisions(state, UploadQuery(member.inbox + str(key)))
        yield from (decision for decision in found if decision.upload.container == member.container)
