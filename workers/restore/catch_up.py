"""Enters in `state` what was delivered or erased after its backup. It may run again, and beside a fleet."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from workers.config.settings import Settings
from workers.delivery.plan import carry_over
from workers.delivery.revise import add_finished, skip_used_numbers
from workers.domain.decision import Decision
from workers.domain.upload import Upload
from workers.erasure.service import erase
from workers.feedback.versions import Versions
from workers.restore.destination_search import Delivered, cause_of
from workers.restore.recovery import Recovery
from workers.setup.locations import known_labels
from workers.state.pauses import retired_destinations
from workers.state.restores import Marks, Restore
from workers.state.state import ORIGINALS, READERS, RECEIPTS, State, upload_id_in
from workers.storage.inbox import open_inbox
from workers.storage.places import former_paths, known_folders
from workers.storage.stores import is_folder


def catch_up(settings: Settings, state: State, restore: Restore) -> Restore:
    return _CatchUp(settings, state, restore).run()


class _CatchUp:
    def __init__(self, settings: Settings, state: State, restore: Restore) -> None:
        self._settings, self._state, self._restore = settings, state, restore
        self._erasures = Marks(settings, state).erasures(restore.since)
        self._failures: dict[str, str] = {}
        listed = open_inbox(settings.inbox, settings).peek()
        self._in_inbox = {item.id: item for item in listed if isinstance(item, Upload)}
        retired = retired_destinations(state.store)
        roots = {*settings.destination_roots(known_labels(settings)), *known_folders(state.store)}
        inboxes = [settings.inbox]
        inboxes += former_paths(state.store, settings.inbox) if is_folder(settings.inbox) else []
        searched = [root for root in roots if root not in inboxes and not retired.covering(root)]
        self._delivered = Delivered(settings, searched, inboxes)
        self._delivered.search(restore.since)
        self._recovery = Recovery(settings, state, self._in_inbox, self._delivered)

    def run(self) -> Restore:
        self._use_a_whole_model()
        recovered = self._for_each(self._recovery.recover, self._delivered.records)
        self._for_each(self._recovery.recover_container, self._recovery.members)
        self._for_each(self._finish, self._unfinished())
        left_review = self._for_each(self._has_left_review, map(upload_id_in, self._state.entries(ORIGINALS)))
        erased = self._for_each(self._erase_again, self._erasures, threads=1)
        return self._restore.replace(
            is_caught_up=True,
            recovered=self._restore.recovered + len(recovered),
            erased_again=self._restore.erased_again + len(erased),
            left_review=tuple(sorted(set(left_review) - set(self._erasures))),
            failures=self._delivered.failures | self._failures,
        )

    def _use_a_whole_model(self) -> None:
        """A backup that was made during a retraining can name a version of which it lacks files."""
        versions = Versions(self._settings, self._state.store)
        in_use = versions.in_use()
        for version in (in_use, *(card.version for card in versions.history()), versions.base.version):
            try:
                versions.load(version)
            except Exception:
                self._state.store.check()
                continue
            if version != in_use:
                versions.use(version, "a restore")
            return

    def _for_each(
        self, step: Callable[[str], object], ids: Iterable[str], threads: int = READERS
    ) -> list[str]:
        """The ids for which the step gives true. One upload that fails holds up no other."""

        def attempt(one: str) -> str | None:
            try:
                return one if step(one) else None
            except Exception as error:
                self._state.store.check()  # while `state` itself fails, the catching up is not over
                self._failures[one] = cause_of(error)
                return None

        with ThreadPoolExecutor(threads) as pool:
            return list(filter(None, pool.map(attempt, list(ids))))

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
        latest = skip_used_numbers(state, upload_id)
        has_job = upload_id in self._in_inbox or any(state.pending_ids(upload_id))
        if latest and not has_job and not state.is_delivered(latest):
            self._recovery.finish(latest)

    def _has_left_review(self, upload_id: str) -> bool:
        """If its copy has left `review`, it waits on with that reason: `state` may have the only one."""
        latest = self._state.latest(upload_id)
        if not (latest and latest.needs_review and self._state.is_delivered(latest)):
            return False
        gone = {
            delivery.record_id
            for delivery in latest.deliveries
            if latest.record(delivery.record_id).outcome is Outcome.REVIEW
            and delivery.files[-1].content == "record"
            and not self._delivered.may_have(delivery.root, delivery.files[-1].key)
        }
        reason = Reason.of("left_review_before_restore")
        records = tuple(
            record.replace(reasons=(reason, *record.reasons))
            if record.id in gone and reason not in record.reasons
            else record
            for record in latest.records
        )
        if records != latest.records:  # this also uses up the revision that the lost decision had
            add_finished(self._state, carry_over(latest, records=records, held=(*{*latest.held, *gone},)))
        return bool(gone)

    def _erase_again(self, upload_id: str) -> bool:
        state = self._state
        inbox, now = self._settings.inbox, self._restore.noticed_at
        nameless = Upload(id=upload_id, inbox=inbox, key="", size=0, uploaded_at=now)
        # With this, a message that is fetched again is not delivered again.
        latest = state.latest(upload_id) or add_finished(state, Decision(number=1, upload=nameless))
        if latest.erased or latest.travels_with:  # a sidecar is erased with its scan
            return False
        for one in filter(None, map(state.latest, (upload_id, *latest.members))):
            for job in filter(None, map(state.pending, list(state.pending_ids(one.upload.id)))):
                state.remove_pending(job)
            state.add_receipt(one.upload.id, one.number)
        erase(self._settings, state, upload_id, "a restore", delivered=self._erasures[upload_id])
        return True
