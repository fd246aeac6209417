"""Files and pages received, against what became of them, and whether each receipt can still be believed."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from pipelines.domain.record import Outcome
from workers.config.settings import Settings
from workers.domain.decision import Decision, Delivery
from workers.domain.upload import SkippedUpload, SkipReason, Upload
from workers.state.lookup import Selection
from workers.state.pauses import retired_destinations
from workers.state.state import State
from workers.storage.inbox import Inbox
from workers.storage.places import PlaceMissing
from workers.storage.stores import folder_guard, is_folder, unguarded_store

ALWAYS, NEVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


@dataclass
class Reconciliation:
    files: int = 0
    pages: int = 0  # of the files that could be opened
    documents: Counter[str] = field(default_factory=Counter)
    document_pages: Counter[str] = field(default_factory=Counter)
    sidecars: int = 0
    containers: int = 0  # each is one of the files, and what came out of it is among the documents
    erased: int = 0
    clutter: int = 0
    # The key of each file whose paper must be kept, and why.
    keep: list[tuple[str, str]] = field(default_factory=list)
    _kept: set[str] = field(default_factory=set, repr=False)

    def keep_paper(self, upload: Upload, why: str) -> None:
        """A container is listed once, for the first of its documents that is not safe."""
        file_id, key = upload.id, upload.key
        if upload.container:
            file_id, key = upload.container.id, upload.container.source.removeprefix(upload.inbox)
            why = f"{upload.key.removeprefix(key + '/')} in it is {why}"
        if file_id not in self._kept:
            self._kept.add(file_id)
            self.keep.append((key, why))


def reconcile(settings: Settings, state: State, inbox: Inbox, selection: Selection) -> Reconciliation:
    result, destinations = Reconciliation(), DestinationCheck(settings, state)
    # The inbox is listed first: a file that is delivered meanwhile is then seen twice rather than never.
    undecided = {}
    for item in inbox.peek():
        if not isinstance(item, SkippedUpload):
            undecided[item.id] = item
        elif selection.has_prefix(inbox.name, item.key):
            result.clutter += item.why is SkipReason.CLUTTER
            if item.why is not SkipReason.CLUTTER:
                result.files += 1
                result.keep.append((item.key, f"in the inbox, and not taken: {item.why.explanation}"))
    jobs = (job for job in map(state.pending, state.pending_ids()) if job and job.number == 1)
    undecided |= {job.upload.id: job.upload for job in jobs}
    containers: list[Decision] = []
    decided_members = set()
    for decision in state.all_latest(selection.start):
        undecided.pop(decision.upload.id, None)
        if decision.upload.container:
            decided_members.add(decision.upload.id)
        if selection.holds(decision.upload):
            containers += [decision] if decision.members and not decision.erased else []
            delivered = state.is_delivered(decision)
            _add(result, decision, delivered=delivered, doubt=destinations.doubt_about(decision))
    for upload in filter(selection.holds, undecided.values()):
        result.files += upload.container is None
        result.keep_paper(upload, "not decided yet")
    # One that was unpacked during the listing has members that no list above has shown.
    for container in containers:
        if not decided_members.issuperset(container.members):
            result.keep_paper(container.upload, "not decided yet")
    result.keep.sort()
    return result


def _add(result: Reconciliation, decision: Decision, *, delivered: bool, doubt: str | None) -> None:
    result.files += decision.upload.container is None
    result.containers += bool(decision.members) and decision.upload.container is None
    result.sidecars += decision.travels_with is not None
    result.erased += decision.erased
    if not decision.records:
        return
    result.pages += decision.records[0].pages or 0
    for record in decision.records:
        outcome = record.outcome.value if delivered else "undelivered"
        result.documents[outcome] += 1
        result.document_pages[outcome] += record.own_pages
    rejection = next((record for record in decision.records if record.outcome is Outcome.REJECTED), None)
    if not delivered:
        result.keep_paper(decision.upload, "decided, but not delivered yet")
    elif rejection:
        result.keep_paper(decision.upload, f"rejected: {rejection.reason}")
    elif decision.needs_review:
        result.keep_paper(decision.upload, "stored, and waiting for review")
    elif doubt:
        result.keep_paper(decision.upload, doubt)


class DestinationCheck:
    """A consumer may take delivered files away, so a file is looked for only where its folder is in doubt."""

    def __init__(self, settings: Settings, state: State) -> None:
        self._settings = settings
        self._retired = retired_destinations(state.store)
        self._same_since = cache(self._find_same_since)

    def doubt_about(self, decision: Decision) -> str | None:
        """None if each of its documents has a copy that can be believed."""
        believed: set[str] = set()
        doubts: dict[str, str] = {}
        for delivery in decision.deliveries:
            if doubt := self._doubt(decision, delivery):
                doubts[delivery.record_id] = doubt
            else:
                believed.add(delivery.record_id)
        return next((doubt for record_id, doubt in doubts.items() if record_id not in believed), None)

    def _doubt(self, decision: Decision, delivery: Delivery) -> str | None:
        if delivery.is_mail:
            return None
        root = delivery.root
        if self._retired.covering(root):
            return f"delivered to {root}, which has been retired"
        if (since := self._same_since(root)) is None:
            return f"delivered to {root}, which is missing now"
        if since is ALWAYS or (decision.record(delivery.record_id).decided_at or ALWAYS) > since:
            return None
        store = unguarded_store(root, self._settings)
        if all(store.exists(file.key) for file in delivery.files):
            return None
        return f"delivered to {root}, which may have been replaced since, and does not have it"

    def _find_same_since(self, root: str) -> datetime | None:
        if not is_folder(root):
            return ALWAYS
        guard = folder_guard(root, self._settings)
        try:
            guard.verify()
        except PlaceMissing:
            return None
        if note := guard.note():
            return note.replaced_at or ALWAYS
        # It was last used before folders had labels.
        return ALWAYS if Path(root).is_dir() and any(Path(root).iterdir()) else NEVER
