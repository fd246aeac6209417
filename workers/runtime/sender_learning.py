"""Turns reviewers' acts into confirmed documents, within seconds and however busy the fleet is.

Each text worker tries to be the one that does so. It goes by an upload's latest decision, so an undo takes
away what the act had taught.
"""

import contextlib
import time
from datetime import UTC, datetime
from heapq import nlargest

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.errors import Unreadable
from pipelines.domain.fields import field_types
from pipelines.domain.record import Outcome, Record
from pipelines.fields.reader import pages_to_read, read_fields
from pipelines.flow.finds import own_file
from pipelines.flow.single_page import read_page
from pipelines.senders.confirmed import ConfirmedDocument, confirm
from workers.config.settings import Settings
from workers.delivery.queues import class_names, closed_among, queues_of
from workers.describe import describe
from workers.domain.decision import Decision
from workers.feedback.feedback_queue import EXAMPLES
from workers.feedback.known_senders import stored_documents
from workers.logs import log
from workers.queue.monitor import QueueMonitor
from workers.runtime.pipelines import Pipelines
from workers.state.classes import ClassNotes
from workers.state.originals import OriginalGone, Originals
from workers.state.senders import (
    CHANGED,
    TO_LEARN,
    confirmed_keys,
    erase_confirmed,
    note_act,
    note_change,
    replace_confirmed,
)
from workers.state.state import State, upload_id_in
from workers.storage.spool import Spool

REST_SECONDS, LEADER_SECONDS, RETRY_SECONDS = 3, 20, 60
# After an upgrade, so many of the latest acts are learnt from.
MOST_EARLIER_ACTS = 3000


class SenderLearner:
    def __init__(
        self,
        settings: Settings,
        state: State,
        monitor: QueueMonitor,
        pipelines: Pipelines,
        spool: Spool,
        name: str,
    ) -> None:
        self._settings, self._state, self._monitor, self._name = settings, state, monitor, name
        self._pipelines, self._spool, self._originals = pipelines, spool, Originals(settings, state)
        self._failed_at: dict[str, float] = {}
        self._has_caught_up = False

    def work_and_rest(self) -> None:
        if not (self._monitor.leads("senders", self._name, LEADER_SECONDS) and self.work()):
            time.sleep(REST_SECONDS)

    def work(self) -> bool:
        """Newest first, and only for a moment, so that a new act never waits long. True if more is left."""
        self._catch_up()
        now = time.monotonic()
        self._failed_at = {key: at for key, at in self._failed_at.items() if now < at + RETRY_SECONDS}
        notes = (note for note in self._state.entries(TO_LEARN) if note.key not in self._failed_at)
        for note in sorted(notes, key=lambda note: note.modified, reverse=True):
            if time.monotonic() > now + REST_SECONDS:
                return True
            try:
                self._learn(upload_id_in(note))
                self._state.store.delete(note.key)
            except Exception as error:
                self._failed_at[note.key] = now
                log.warning("retrying", id=upload_id_in(note), chore="senders", error=describe(error))
        return False

    def _catch_up(self) -> None:
        if not self._has_caught_up and not self._state.store.exists(CHANGED):
            earlier = nlargest(MOST_EARLIER_ACTS, self._state.entries(EXAMPLES), lambda entry: entry.modified)
            for entry in earlier:
                note_act(self._state, upload_id_in(entry), 0)
            if earlier:
                note_change(self._state)
        self._has_caught_up = True

    def _learn(self, upload_id: str) -> None:
        state = self._state
        if (decision := state.latest(upload_id)) is None:
            return
        keys = confirmed_keys(state, upload_id)
        if any(key.endswith(f".{decision.number}") for key in keys):
            note_change(state)  # a crash may have come before it
            return
        known = {one.id: one for key in keys for one in stored_documents(state, key)}
        confirmed = [
            self._confirmed(decision, one, known.get(one.id)) for one in decision.records if _teaches(one)
        ]
        content = "".join(f"{one.model_dump_json()}\n" for one in confirmed if one)
        replace_confirmed(state, upload_id, decision.number, content.encode())
        if (latest := state.latest(upload_id, after=decision.number)) and latest.erased:
            erase_confirmed(state, upload_id)

    def _confirmed(
        self, decision: Decision, record: Record, known: ConfirmedDocument | None
    ) -> ConfirmedDocument | None:
        given = record.given_values
        label = record.label if record.decided_by and not record.routed_by_hand else None
        at = record.decided_at or datetime.now(UTC)
        is_known = known and given == {name: one.value for name, one in known.values.items() if one.given}
        # Only new values need the pages again, so a class can be renamed when the originals are gone.
        if known and is_known and known.label and known.page_count == record.own_pages:
            confirmed = known.model_copy(update={"label": label})
        else:
            confirmed = None
            with contextlib.suppress(OriginalGone, Unreadable):
                confirmed = self._read(decision, record, label, given, at)
        return confirmed and self._without_secrets(confirmed, decision, record)

    def _read(
        self, decision: Decision, record: Record, label: str | None, given: dict[str, str], at: datetime
    ) -> ConfirmedDocument | None:
        settings, sandbox = self._settings, self._pipelines.current().sandbox
        numbers = [n for n in record.page_numbers if n not in (*record.blank_pages, *record.separator_pages)]
        with (
            self._originals.local_copy(decision.upload, self._spool) as upload,
            own_file(upload, record, sandbox, settings.limits) as path,
        ):
            pages = {number: read_page(sandbox, settings, path, number) for number in pages_to_read(numbers)}
        document, first = DocumentLayout(pages), self._state.decision(decision.upload.id, 1) or decision
        if not document.pages:
            return None
        guessed = next((one for one in first.records if one.page_numbers == record.page_numbers), record)
        read = read_fields(pages, own=settings.fields, record=record.replace(confidence=1))
        # Whoever gives a document its class has seen its values.
        seen = {
            name: one.value for name, one in (record.fields or {}).items() if one.sure and record.decided_by
        }
        return confirm(
            document,
            guessed.replace(fields=read),
            field_types(settings.fields),
            name=record.id,
            at=at,
            label=label,
            given=given,
            accepted=seen,
        )

    def _without_secrets(
        self, confirmed: ConfirmedDocument, decision: Decision, record: Record
    ) -> ConfirmedDocument:
        """A closed document shows where values stand. It lends no value, and no class that is not closed."""
        settings = self._settings
        closed = closed_among(settings, [queues_of(settings, decision, record, unread=False)])
        if not closed:
            return confirmed
        queues = (queue for name, queue in settings.console.queues.items() if name in closed)
        names = [name for queue in queues for name in class_names(settings, queue)]
        names += ClassNotes(self._state).closed()
        is_closed = any(settings.taxonomy.covers(name, confirmed.label or "") for name in names)
        values = {name: one for name, one in confirmed.values.items() if name not in confirmed.unprinted}
        return confirmed.model_copy(
            update={"values": values, "label": confirmed.label if is_closed else None}
        )


def _teaches(record: Record) -> bool:
    return record.outcome is not Outcome.REJECTED and bool(record.pages) and record.is_reviewed
