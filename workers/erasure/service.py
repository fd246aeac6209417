"""Removes every copy that we keep of one upload. docs/privacy.md lists them."""

import time
from collections.abc import Sequence

from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Container
from pipelines.routing.mailto import is_mail
from pipelines.system.cache import cache_folder
from pipelines.system.files import sha256_of, temporary_path
from workers.config.settings import Settings
from workers.domain.decision import Decision
from workers.domain.upload import SIDECAR_EXTENSIONS, Upload, name_prefix
from workers.erasure.delivered import Remains, erase_deliveries
from workers.feedback.feedback_queue import EXAMPLES, FEEDBACK
from workers.intake.containers import containers_of
from workers.queue.run_folder import forget_copies
from workers.state.invoices import erase_invoices
from workers.state.leftovers import Leftovers, leftovers_of, note_leftovers, still_holding
from workers.state.originals import Originals
from workers.state.origins import origin_key
from workers.state.readings import erase_reading, read_records
from workers.state.restores import Marks
from workers.state.senders import erase_confirmed
from workers.state.state import HASHES, ORIGINALS, PENDING, State, decision_key, sharded
from workers.state.stems import stem_key
from workers.storage.stores import open_store

PATIENCE_SECONDS = 10


class StillMoving(ScanrouteError):
    def __init__(self) -> None:
        super().__init__(
            "It is still being delivered, and a worker could write it again. Erase it once that is over; "
            "`scanroute status` says what holds it up."
        )


class ErasureIncomplete(ScanrouteError):
    """All else is erased. `left` has each address that may still hold a copy, with the cause."""

    def __init__(self, upload_id: str, left: dict[str, str]) -> None:
        self.left = left
        causes = " ".join(f"{why.rstrip('.')}." for why in dict.fromkeys(left.values()))
        super().__init__(f"{upload_id} is erased only in part. {causes} Then erase it again.")


def erase(settings: Settings, state: State, upload_id: str, by: str, *, delivered: bool) -> list[str]:
    """Erases an upload with its sidecars and members. Raises StillMoving or ErasureIncomplete.

    Gives the addresses of the delivered files that are left, because `delivered` is off. It can be run
    again: after a failure, or with `delivered` for those files.
    """
    latest = state.latest(upload_id)
    if latest and latest.travels_with and (scan := state.latest(latest.travels_with)) and not scan.erased:
        raise UsageError(f"This sidecar is delivered beside scan {scan.upload.id}. Erasing that erases both.")
    erasure = _Erasure(settings, state, by, delivered=delivered)
    inside = erasure.clear_containers_of(latest.upload) if latest and latest.upload.key else []
    erasure.erase(upload_id, inside=inside)
    if latest and latest.upload.container:
        erasure.erase_if_emptied(latest.upload.container.id)
    if erasure.remains.failed:
        raise ErasureIncomplete(upload_id, erasure.remains.failed)
    return erasure.remains.kept


class _Erasure:
    def __init__(self, settings: Settings, state: State, by: str, *, delivered: bool) -> None:
        self._settings, self._state, self._by, self._delivered = settings, state, by, delivered
        self._marks = Marks(settings, state)
        self.remains = Remains()

    def erase(self, upload_id: str, *, with_members: bool = True, inside: Sequence[str] = ()) -> None:
        state = self._state
        self._fence(upload_id)
        self._marks.note_erasure(upload_id, delivered=self._delivered and with_members)
        decisions = list(state.decisions(upload_id))
        earlier = leftovers_of(state, upload_id)
        if decisions[0].erased and earlier is None:
            if self._delivered:
                why = "An earlier version erased it, and kept no note of where it was delivered. Look there"
                self.remains.failed[f"any delivered file with {upload_id} in its name"] = why
            return
        found = erase_deliveries(self._settings, state, decisions, delivered=self._delivered)
        sidecars = self._sidecars_of(decisions)
        self.remains.kept += found.kept
        self.remains.failed |= found.failed
        members = decisions[-1].members
        for other in (*sidecars, *(members if with_members else ())):
            self.erase(other)
        holders = still_holding(state, {*inside, *(earlier.inside if earlier else ())})
        for holder in holders:
            why = f"It is inside {holder.upload.id}, which was rejected whole. Erase that too"
            self.remains.failed |= dict.fromkeys(holder.records[0].destinations, why)
        left = Leftovers(
            folders=tuple(found.folders),
            sidecars=tuple(sorted(sidecars)),
            inside=tuple(holder.upload.id for holder in holders),
            was_mailed=any(map(is_mail, found.kept)) or bool(earlier and earlier.was_mailed),
        )
        note_leftovers(state, decisions[0].upload, left, members)
        self._erase_traces(decisions)
        self._erase_bytes(decisions[-1].upload)
        # Last, since they say where everything else is. Their receipts stay, so nothing is sent again.
        for decision in decisions:
            key = decision_key(upload_id, decision.number)
            state.store.put(key, self._tombstone(decision).to_bytes())
            state.store.erase(key, keep_current=True)

    def erase_if_emptied(self, container_id: str) -> None:
        """A container's name goes with its last member. One that was rejected is a document of its own."""
        container = self._state.latest(container_id)
        if container is None or container.records:
            return
        if all(member and member.erased for member in map(self._state.latest, container.members)):
            self.erase(container_id, with_members=False)

    def clear_containers_of(self, member: Upload) -> list[str]:
        """Erases the originals of the containers that hold it, and gives their ids."""
        # Their other members have originals of their own.
        containers = list(containers_of(self._state, member))
        for container in containers:
            if not self._is_at_rest(container):
                raise StillMoving
            if not container.records:
                self._erase_traces([container])  # its hash cannot be found once its original is gone
            self._erase_bytes(container.upload)
        return [container.upload.id for container in containers]

    def _sidecars_of(self, decisions: Sequence[Decision]) -> set[str]:
        state, scan = self._state, decisions[0].upload
        found = {sidecar.id for decision in decisions for sidecar in decision.sidecars}
        if any(record.part for decision in decisions for record in decision.records):
            # A stack's sidecar went to review by itself, with a reason that names the stack.
            for other, number, _ in state.decided(name_prefix(scan.key)):
                first = state.decision(other, 1) if number == 1 and other != scan.id else None
                if first and first.upload.extension in SIDECAR_EXTENSIONS:
                    describes = Reason.of("sidecar_of_stack", scan=scan.id)
                    found |= {other for record in first.records if describes in record.reasons}
        earlier = leftovers_of(state, scan.id)
        return found | set(earlier.sidecars if earlier else ())

    def _fence(self, upload_id: str) -> None:
        """Writes a tombstone as the next decision, so that no reviewer or replay can add another."""
        state, deadline = self._state, time.monotonic() + PATIENCE_SECONDS
        while not ((latest := state.latest(upload_id)) and latest.erased):
            if latest and self._is_at_rest(latest):
                fence = Decision(
                    number=latest.number + 1,
                    upload=latest.upload,
                    members=latest.members,
                    erased=True,
                    made_by=self._by,
                )
                state.add_decision(fence)
            elif time.monotonic() > deadline:
                raise StillMoving
            else:
                time.sleep(0.2)
        state.add_receipt(upload_id, latest.number)

    def _is_at_rest(self, latest: Decision) -> bool:
        return self._state.is_delivered(latest) and not any(self._state.pending_ids(latest.upload.id))

    def _erase_traces(self, decisions: Sequence[Decision]) -> None:
        store, upload = self._state.store, decisions[0].upload
        records = [record for decision in decisions for record in decision.records]
        for sha256 in {record.sha256 for record in records} or self._hash_of_original(upload):
            store.erase(origin_key(upload.key, sha256))
            for cached in cache_folder("examples").glob(f"{sha256}-*"):  # if it was also given to `train`
                cached.unlink(missing_ok=True)
            if store.read(sharded(HASHES, sha256)) == upload.id.encode():
                store.erase(sharded(HASHES, sha256))
        erase_invoices(self._state, [*records, *read_records(self._state, upload.id)])
        erase_confirmed(self._state, upload.id)
        erase_reading(self._state, upload.id)
        store.erase(stem_key(upload))
        store.erase(sharded(EXAMPLES, upload.id))
        for area in (PENDING, FEEDBACK):
            store.erase_under(area + upload.id)

    def _hash_of_original(self, upload: Upload) -> set[str]:
        """A sidecar and a container have no record that gives it."""
        with temporary_path() as copy:
            return {sha256_of(copy)} if self._state.fetch_original(upload.id, copy) else set()

    def _erase_bytes(self, upload: Upload) -> None:
        """In `state`, this machine's spools and the inbox. A backfilled archive is never changed."""
        self._state.store.erase(sharded(ORIGINALS, upload.id))
        forget_copies(upload.id)
        inbox = Originals(self._settings, self._state).inbox_of(upload)
        if inbox.name != self._settings.inbox or not upload.key or upload.container:
            return
        inbox.erase(upload)
        with temporary_path() as copy:
            # Such a store cannot delete on a condition, so we look first that it is still that very upload.
            if not inbox.can_remove and inbox.fetch(upload, copy):
                open_store(upload.inbox, self._settings).delete(upload.key)

    def _tombstone(self, decision: Decision) -> Decision:
        upload = decision.upload
        container = upload.container and Container(id=upload.container.id, source="")
        nameless = Upload(
            id=upload.id,
            inbox=upload.inbox,
            key="",
            size=0,
            uploaded_at=upload.uploaded_at,
            container=container,
        )
        return Decision(
            number=decision.number, upload=nameless, members=decision.members, erased=True, made_by=self._by
        )
