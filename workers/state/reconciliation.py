"""Files and pages received, against what became of them."""

from collections import Counter
from dataclasses import dataclass, field

from pipelines.domain.record import Outcome
from workers.config.settings import Settings
from workers.domain.decision import Decision
from workers.domain.upload import SkippedUpload, SkipReason, Upload
from workers.state.destination_check import DestinationCheck
from workers.state.selection import Selection
from workers.state.state import State
from workers.storage.inbox import Inbox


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
