"""Enters in `state` what was delivered or erased after its backup. It may run again, and beside a fleet."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from workers.config.settings import Settings
from workers.delivery.plan import RoutedResult, carry_over, plan
from workers.delivery.writer import outdated
from workers.describe import describe
from workers.domain.decision import Decision, Delivery, File
from workers.domain.job import Job, JobKind
from workers.domain.upload import CLAIMED, Upload, upload_id
from workers.erasure.service import erase
from workers.restore import history
from workers.restore.delivered import Delivered
from workers.setup.places import known_labels
from workers.state.invoices import register_invoices
from workers.state.originals import OriginalGone, Originals
from workers.state.pauses import retired_destinations
from workers.state.restores import Marks, Restore
from workers.state.state import ORIGINALS, READERS, RECEIPTS, State, sharded, upload_id_in
from workers.state.stems import note_scan
from workers.storage.inbox import open_inbox
from workers.storage.places import known_folders
from workers.storage.stores import is_folder, open_store

LEFT_REVIEW = "left_review_before_restore"


def catch_up(settings: Settings, state: State, restore: Restore) -> Restore:
    return _CatchUp(settings, state, restore).run()


class _CatchUp:
    def __init__(self, settings: Settings, state: State, restore: Restore) -> None:
        self._settings, self._state, self._restore = settings, state, restore
        self._originals = Originals(settings, state)
        self._erasures = Marks(settings, state).erasures(restore.since)
        self._failures: dict[str, str] = {}
        # Listed before the destinations: an upload that is not here has been delivered in full.
        listed = open_inbox(settings.inbox, settings).peek()
        self._in_inbox = {item.id: item for item in listed if isinstance(item, Upload)}
        retired = retired_destinations(state.store)
        roots = {*settings.destination_roots(known_labels(settings)), *known_folders(state.store)}
        self._delivered = Delivered(
            settings, [r for r in roots - {settings.inbox} if not retired.covering(r)]
        )
        self._members: dict[str, dict[str, Record]] = defaultdict(dict)  # by container, then by upload

    def run(self) -> Restore:
        self._delivered.search(self._restore.since)
        for member, (record, *_) in self._delivered.records.items():
            if record.container:
                self._members[record.container.id][member] = record
        recovered = self._for_each(self._recover, self._delivered.records)
        self._for_each(self._recover_container, self._members)
        self._for_each(self._finish, self._unfinished())
        left_review = self._for_each(self._has_left_review, map(upload_id_in, self._state.entries(ORIGINALS)))
        erased = self._for_each(self._erase_again, self._erasures, threads=1)
        outcome = {
            "is_caught_up": True,
            "recovered": self._restore.recovered + len(recovered),
            "erased_again": self._restore.erased_again + len(erased),
            "left_review": tuple(sorted(set(left_review) - set(self._erasures))),
            "failures": self._delivered.failures | self._failures,
        }
        return self._restore.model_copy(update=outcome)

    def _for_each(
        self, step: Callable[[str], object], ids: Iterable[str], threads: int = READERS
    ) -> list[str]:
        """The ids for which the step gives true. One upload that fails holds up no other."""

        def attempt(one: str) -> str | None:
            try:
                return one if step(one) else None
            except Exception as error:
                self._state.store.check()  # while `state` itself fails, the catching up is not over
                self._failures[one] = describe(error)
                return None

        with ThreadPoolExecutor(threads) as pool:
            return list(filter(None, pool.map(attempt, list(ids))))

    def _recover(self, upload_id: str) -> bool:
        state, known = self._state, list(self._state.decisions(upload_id))
        records = history.unknown_records(known, self._delivered.records[upload_id])
        if not records or (known and known[-1].erased):
            return False
        upload = known[-1].upload if known else self._upload(upload_id, records[0])
        start = (
            known[-1] if known else Decision(number=0, upload=upload, members=(*self._members[upload_id],))
        )
        sidecars = self._sidecars(start, records)
        start = start.model_copy(update={"sidecars": tuple(sidecars.values())})
        *between, last = history.decisions_after(start, records, lambda one: self._deliveries(one, sidecars))
        # Old files are withdrawn last, so while some are left, not all of the new ones may have been sent.
        old_files = outdated((*known, *between), last)
        is_unfinished = self._is_in_inbox(upload) or any(
            self._delivered.may_have(r, f.key) for r, f in old_files
        )
        last = self._with_every_page(last, to_review=is_unfinished and self._has_original(upload))
        for delivery in last.deliveries:
            if self._delivered.has(delivery) or not is_unfinished:
                state.add_receipt(upload_id, delivery.since, delivery)
        if not all(map(state.add_decision, (*between, last))):
            return False  # another worker is doing the same
        self._register(last)
        if any(record.outcome is Outcome.REVIEW for record in last.records) and not self._keep_original(
            upload
        ):
            self._take_in_parts(last)
        elif is_unfinished:
            self._have_delivered(last)
        else:
            for decision in (*known, *between, last):
                state.add_receipt(upload_id, decision.number)
        return True

    def _upload(self, upload_id: str, record: Record, source: str | None = None) -> Upload:
        """As far as a record tells. Unless it is in the inbox, its version names nothing that exists."""
        inbox = self._settings.inbox
        assert record.uploaded_at
        return self._in_inbox.get(upload_id) or Upload(
            id=upload_id,
            inbox=inbox,
            key=(source or record.source).removeprefix(inbox),
            size=0,
            uploaded_at=record.uploaded_at,
            version=f"{CLAIMED}/restored/{upload_id}" if is_folder(inbox) else None,
            container=None if source else record.container,
            mail=None if source else record.mail,
        )

    def _sidecars(self, latest: Decision, records: Iterable[Record]) -> dict[str, Upload]:
        """By extension."""
        scan, sidecars = latest.upload, {sidecar.extension: sidecar for sidecar in latest.sidecars}
        for record in records:
            for _, delivered in self._delivered.sidecars(record):
                key = str(PurePosixPath(scan.key).with_suffix(PurePosixPath(delivered).suffix))
                waiting = next((upload for upload in self._in_inbox.values() if upload.key == key), None)
                sidecar = waiting or self._upload(upload_id(scan.id, key), record, scan.inbox + key)
                if sidecars.setdefault(sidecar.extension, sidecar) is sidecar:
                    self._add_finished(Decision(number=1, upload=sidecar, travels_with=scan.id))
        return sidecars

    def _deliveries(self, record: Record, sidecars: dict[str, Upload]) -> Iterator[Delivery]:
        for root, key in self._delivered.sidecars(record):
            file = File(
                key=key, content="index file", upload_id=sidecars[PurePosixPath(key).suffix.lower()].id
            )
            yield Delivery(record_id=record.id, root=root, files=(file,), since=record.revision)
        yield from self._delivered.deliveries(record)

    def _with_every_page(self, decision: Decision, *, to_review: bool) -> Decision:
        """A part that is nowhere was taken by a consumer, or if the delivery was unfinished, never sent."""
        missing = list(history.missing_parts(decision, self._settings.console.closed_queues))
        if not missing:
            return decision
        whole = history.replaced(decision, missing, ()).model_copy(update={"number": decision.number - 1})
        doubt = {"outcome": Outcome.REVIEW, "reasons": (Reason.of("not_found_after_restore"),)}
        doubtful = [
            RoutedResult(DocumentResult(record=r.model_copy(update=doubt), held=True)) for r in missing
        ]
        kept = [record.id for record in decision.records]
        return (
            plan(self._settings, whole.upload, doubtful, whole, keep=kept) if to_review else carry_over(whole)
        )

    def _register(self, decision: Decision) -> None:
        first = decision.records[0]
        self._state.first_with_hash(first.sha256, (first.duplicate_of or first.id).partition("-")[0])
        register_invoices(self._state, (record for record in decision.records if not record.duplicate_of))
        note_scan(self._state, decision.upload)

    def _take_in_parts(self, latest: Decision) -> None:
        """Without the original, nobody could review a part. So its copy becomes an upload of its own."""
        moved, scan = [], latest.upload
        for delivery in latest.deliveries:
            record, document = latest.record(delivery.record_id), delivery.files[0]
            if record.outcome is Outcome.REVIEW and record.part and document.content == "document":
                with _scratch() as copy:
                    open_store(delivery.root, self._settings).download(document.key, copy)
                    own = {"id": upload_id(record.id, scan.key, record.revision), "size": copy.stat().st_size}
                    job = Job(upload=scan.model_copy(update=own), kind=JobKind.MEMBER)
                    self._state.keep_original(job.upload.id, copy)
                self._state.add_pending(job)
                reasons = (Reason.of("taken_in_after_restore", upload=job.upload.id),)
                gone = {"outcome": Outcome.ROUTED, "reasons": reasons, "destinations": ()}
                moved.append(record.model_copy(update=gone))
        self._state.add_decision(without := history.replaced(latest, moved, ()))
        self._have_delivered(without)

    def _recover_container(self, container_id: str) -> None:
        """One that is still in the inbox is unpacked again, which gives the same members."""
        if members := container_id not in self._in_inbox and self._members[container_id]:
            record = next(iter(members.values()))
            assert record.container
            upload = self._upload(container_id, record, record.container.source)
            self._add_finished(Decision(number=1, upload=upload, members=(*members,)))

    def _unfinished(self) -> Iterator[str]:
        """A backup of a running fleet has decisions with no receipt, and receipts with no decision."""
        decided: dict[str, int] = defaultdict(int)
        receipts: dict[str, tuple[int, bool]] = defaultdict(lambda: (0, False))
        for one, number, _ in self._state.decided():
            decided[one] = max(number, decided[one])
        for entry in self._state.entries(RECEIPTS):
            one, number_, *step = entry.key.rpartition("/")[2].split(".")
            receipts[one] = max(receipts[one], (int(number_), not step))
        return (one for one, number in decided.items() if receipts[one] != (number, True))

    def _finish(self, upload_id: str) -> None:
        state = self._state
        numbers = [int(entry.key.split(".")[1]) for entry in state.entries(sharded(RECEIPTS, upload_id))]
        latest = state.latest(upload_id)
        # A later decision under such a number would pass for delivered.
        while latest and latest.number < max(numbers, default=0):
            self._add_finished(latest := carry_over(latest))
        has_job = upload_id in self._in_inbox or any(state.pending_ids(upload_id))
        if latest and not has_job and not state.is_delivered(latest):
            self._have_delivered(latest)

    def _has_left_review(self, upload_id: str) -> bool:
        """Somebody decided or erased it. It stays, since `state` may have its only copy, but says so."""
        latest = self._state.latest(upload_id)
        in_review = latest and any(record.outcome is Outcome.REVIEW for record in latest.records)
        if not (latest and in_review and self._state.is_delivered(latest)):
            return False
        gone = {
            delivery.record_id
            for delivery in latest.deliveries
            if latest.record(delivery.record_id).outcome is Outcome.REVIEW
            and delivery.files[-1].content == "record"
            and not self._delivered.may_have(delivery.root, delivery.files[-1].key)
        }
        reason = Reason.of(LEFT_REVIEW)
        records = tuple(
            record.model_copy(update={"reasons": (reason, *record.reasons)})
            if record.id in gone and reason not in record.reasons
            else record
            for record in latest.records
        )
        if records != latest.records:  # this also uses up the revision that the lost decision had
            self._add_finished(carry_over(latest, records=records, held=(*{*latest.held, *gone},)))
        return bool(gone)

    def _erase_again(self, upload_id: str) -> bool:
        state = self._state
        nameless = Upload(id=upload_id, inbox="", key="", size=0, uploaded_at=self._restore.noticed_at)
        # With this, a message that is fetched again is not delivered again.
        latest = state.latest(upload_id) or self._add_finished(
            Decision(number=1, upload=nameless.model_copy(update={"inbox": self._settings.inbox}))
        )
        if latest.erased or latest.travels_with:  # a sidecar is erased with its scan
            return False
        for one in filter(None, map(state.latest, (upload_id, *latest.members))):
            for job in filter(None, map(state.pending, list(state.pending_ids(one.upload.id)))):
                state.remove_pending(job)
            state.add_receipt(one.upload.id, one.number)
        erase(self._settings, state, upload_id, "a restore", delivered=self._erasures[upload_id])
        return True

    def _have_delivered(self, decision: Decision) -> None:
        """Has the fleet send what may be missing, if that can still be made, and withdraw what is old."""
        upload = decision.upload
        if decision.deliveries and not (self._is_in_inbox(upload) or self._keep_original(upload)):
            for delivery in decision.deliveries:
                self._state.add_receipt(upload.id, delivery.since, delivery)
        self._state.add_pending(Job(upload=upload, kind=JobKind.REVISION, number=decision.number))

    def _add_finished(self, decision: Decision) -> Decision:
        if self._state.add_decision(decision):
            self._state.add_receipt(decision.upload.id, decision.number)
        return decision

    def _is_in_inbox(self, upload: Upload) -> bool:
        return (upload.container or upload).id in self._in_inbox

    def _has_original(self, upload: Upload) -> bool:
        return self._is_in_inbox(upload) or self._state.store.exists(sharded(ORIGINALS, upload.id))

    def _keep_original(self, upload: Upload) -> bool:
        """From the inbox or a whole delivered copy. A member gets its own when it is unpacked again."""
        try:
            with _scratch() as copy:
                self._originals.ensure_kept(upload, copy)
        except OriginalGone:
            return self._is_in_inbox(upload)
        return True


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "copy"
