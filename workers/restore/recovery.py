"""Enters delivered records in `state`, and leaves to the fleet whatever their delivery still needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.system.files import temporary_path
from workers.config.settings import Settings
from workers.delivery.plan import held, plan
from workers.delivery.revise import add_finished
from workers.delivery.writer import outdated
from workers.domain.decision import Decision, Delivery, File, upload_id_of
from workers.domain.job import Job, JobKind
from workers.domain.upload import CLAIMED, Upload, upload_id
from workers.restore import rebuilding
from workers.restore.destination_search import Delivered
from workers.state.invoices import register_invoices
from workers.state.originals import OriginalGone, Originals
from workers.state.state import State
from workers.state.stems import note_scan
from workers.storage.stores import is_folder, open_store


class Recovery:
    """`in_inbox` was listed before the destinations, so an upload that it lacks was delivered in full."""

    def __init__(
        self, settings: Settings, state: State, in_inbox: dict[str, Upload], found: Delivered
    ) -> None:
        self._settings, self._state, self._in_inbox, self._found = settings, state, in_inbox, found
        self._originals = Originals(settings, state)
        self._keys_in_inbox = {upload.key: upload for upload in in_inbox.values()}
        # By container, a record of each of its members.
        self.members: dict[str, dict[str, Record]] = defaultdict(dict)
        for member, (record, *_) in found.records.items():
            if record.container:
                self.members[record.container.id][member] = record

    def recover(self, found_id: str) -> bool:
        """False if `state` knows all that was found of this upload."""
        state, known = self._state, list(self._state.decisions(found_id))
        records = rebuilding.unknown_records(known, self._found.records[found_id])
        if not records or (known and known[-1].erased):
            return False
        upload = known[-1].upload if known else self._upload(found_id, records[0])
        members = tuple(self.members.get(found_id, ()))
        start = known[-1] if known else Decision(number=0, upload=upload, members=members)
        sidecars = self._sidecars(start, records)
        start = start.replace(sidecars=tuple(sidecars.values()))
        *between, last = rebuilding.decisions_after(
            start, records, lambda one: self._deliveries(one, sidecars)
        )
        # Old files are withdrawn last, so while some are left, the new ones may not all have been sent.
        is_unfinished = self.is_in_inbox(upload) or any(
            self._found.may_have(root, file.key) for root, file in outdated((*known, *between), last)
        )
        # These come first, since the original may be left only as one of their files.
        if not all(map(state.add_decision, between)):
            return False  # another worker is doing the same
        may_be_unsent = is_unfinished and not state.is_delivered(last)
        to_review = may_be_unsent and self._keep_original(upload)
        if may_be_unsent and not to_review:
            self._take_in_last_copies((*known, *between), last)
        last = self._with_every_page(last, to_review=to_review)
        for delivery in last.deliveries:
            if self._found.has(delivery) or not is_unfinished:
                state.add_receipt(found_id, delivery.since, delivery)
        if not state.add_decision(last):
            return False
        self._register(last)
        if is_unfinished or (last.needs_review and not self._keep_original(upload)):
            self.finish(last)
        else:
            for decision in (*known, *between, last):
                state.add_receipt(found_id, decision.number)
        return True

    def recover_container(self, container_id: str) -> None:
        """One that is still in the inbox is unpacked again instead, which gives the same members."""
        members = self.members[container_id]
        record = next(iter(members.values()))
        if record.container and container_id not in self._in_inbox:
            upload = self._upload(container_id, record, record.container.source)
            add_finished(self._state, Decision(number=1, upload=upload, members=tuple(members)))

    def finish(self, decision: Decision) -> None:
        """Has the fleet send what may be missing, if that can still be made, and withdraw what is old."""
        upload = decision.upload
        if decision.deliveries and not self._keep_original(upload):
            for delivery in decision.deliveries:
                self._state.add_receipt(upload.id, delivery.since, delivery)
            if parts := list(self._take_in_parts(decision)):
                self._state.add_decision(decision := rebuilding.replaced(decision, parts, ()))
        self._state.add_pending(Job(upload=upload, kind=JobKind.REVISION, number=decision.number))

    def is_in_inbox(self, upload: Upload) -> bool:
        return (upload.container or upload).id in self._in_inbox

    def _upload(self, own_id: str, record: Record, source: str | None = None) -> Upload:
        """The record's upload, or the one at `source` that came with it. Its version names no file."""
        inbox = self._found.inbox_of(record)
        assert inbox and record.uploaded_at
        return self._in_inbox.get(own_id) or Upload(
            id=own_id,
            inbox=inbox,
            key=(source or record.source).removeprefix(inbox),
            size=0,
            uploaded_at=record.uploaded_at,
            version=f"{CLAIMED}/restored/{own_id}" if is_folder(inbox) else None,
            container=None if source else record.container,
            mail=None if source else record.mail,
        )

    def _sidecars(self, latest: Decision, records: Iterable[Record]) -> dict[str, Upload]:
        """By extension."""
        scan, sidecars = latest.upload, {sidecar.extension: sidecar for sidecar in latest.sidecars}
        for record in records:
            for _, delivered in self._found.sidecars(record):
                key = str(PurePosixPath(scan.key).with_suffix(PurePosixPath(delivered).suffix))
                waiting = self._keys_in_inbox.get(key)
                sidecar = waiting or self._upload(upload_id(scan.id, key), record, scan.inbox + key)
                if sidecars.setdefault(sidecar.extension, sidecar) is sidecar:
                    add_finished(self._state, Decision(number=1, upload=sidecar, travels_with=scan.id))
        return sidecars

    def _deliveries(self, record: Record, sidecars: dict[str, Upload]) -> Iterator[Delivery]:
        for root, key in self._found.sidecars(record):
            sidecar = sidecars[PurePosixPath(key).suffix.lower()]
            file = File(key=key, content="index file", upload_id=sidecar.id)
            yield Delivery(record_id=record.id, root=root, files=(file,), since=record.revision)
        yield from self._found.deliveries(record)

    def _with_every_page(self, decision: Decision, *, to_review: bool) -> Decision:
        """A part that is nowhere was taken by a consumer, or if the delivery was unfinished, never sent."""
        missing = list(rebuilding.missing_parts(decision, self._settings.console.closed_queues))
        if not missing:
            return decision
        whole = rebuilding.replaced(decision, missing, ())
        if not to_review:
            return whole.replace(number=decision.number)
        parts = [held(DocumentResult(record=r), Reason.of("not_found_after_restore")) for r in missing]
        earlier = whole.replace(number=decision.number - 1)
        return plan(self._settings, whole.upload, parts, earlier, keep=[r.id for r in decision.records])

    def _register(self, decision: Decision) -> None:
        first = decision.records[0]
        self._state.first_with_hash(first.sha256, upload_id_of(first.duplicate_of or first.id))
        register_invoices(self._state, (record for record in decision.records if not record.duplicate_of))
        note_scan(self._state, decision.upload)

    def _take_in_parts(self, latest: Decision) -> Iterator[Record]:
        """With no original, nobody could review a part. So its copy becomes an upload of its own."""
        for delivery in latest.deliveries:
            record = latest.record(delivery.record_id)
            if (
                record.outcome is Outcome.REVIEW
                and record.part
                and (own_id := self._take_in(latest, delivery))
            ):
                reasons = (Reason.of("taken_in_after_restore", upload=own_id),)
                yield record.replace(outcome=Outcome.ROUTED, reasons=reasons, destinations=())

    def _take_in_last_copies(self, earlier: Iterable[Decision], last: Decision) -> None:
        """An old part is about to be withdrawn, but may have pages that a half-delivered cut never sent."""
        covered = {page for record in last.records for page in record.page_numbers}
        for decision in earlier:
            for delivery in decision.deliveries:
                if not covered.issuperset(decision.record(delivery.record_id).page_numbers):
                    self._take_in(decision, delivery)

    def _take_in(self, decision: Decision, delivery: Delivery) -> str | None:
        """Makes an upload of the delivered document, if it is there, and gives its id."""
        record, stack = decision.record(delivery.record_id), decision.upload
        key = next((file.key for file in delivery.files if file.content == "document"), None)
        with temporary_path() as copy:
            if (
                delivery.is_mail
                or not key
                or not open_store(delivery.root, self._settings).download(key, copy)
            ):
                return None
            own_id = upload_id(record.id, stack.key, record.revision)
            job = Job(upload=stack.replace(id=own_id, size=copy.stat().st_size), kind=JobKind.MEMBER)
            self._state.keep_original(own_id, copy)
        self._state.add_pending(job)
        return own_id

    def _keep_original(self, upload: Upload) -> bool:
        """From the inbox or a whole delivered copy. A member gets its own when it is unpacked again."""
        try:
            self._originals.ensure_kept(upload)
        except OriginalGone:
            return self.is_in_inbox(upload)
        return True
