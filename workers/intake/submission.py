"""Puts a file into the inbox, and follows it to its decision."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pipelines.domain.record import Origin
from pipelines.routing.templates import safe_segment
from pipelines.system.files import sha256_of
from workers.domain.decision import Decision
from workers.domain.upload import name_prefix
from workers.state.origins import keep_origin
from workers.state.state import State
from workers.storage.store import Store


@dataclass
class Submission:
    key: str
    sha256: str
    # Uploads of the same name that are not this one.
    others: set[str]
    # Of a container's members, those that are known to be delivered.
    _members: list[Decision] = field(default_factory=list)

    def decisions(self, state: State) -> list[Decision]:
        """The latest on the file and on each document in it, once they are all delivered."""
        decision = self.decision(state)
        if decision is None:
            return []
        for member_id in decision.members[len(self._members) :]:
            member = state.latest(member_id)
            if member is None or not state.is_delivered(member):
                return []
            self._members.append(member)
        return [decision, *self._members]

    def decision(self, state: State) -> Decision | None:
        """The latest, once it is delivered."""
        for upload_id in {found for found, _, _ in state.decided(name_prefix(self.key))} - self.others:
            decision = state.latest(upload_id)
            if decision is None:
                continue
            if decision.upload.key != self.key or any(r.sha256 != self.sha256 for r in decision.records):
                self.others.add(upload_id)
            elif state.is_delivered(decision):
                return decision
        return None


def submit_file(
    inbox: Store, path: Path, key: str, state: State, *, follow: bool = True, origin: Origin | None = None
) -> Submission:
    """Where the key is taken, `scan.pdf` becomes `scan (2).pdf`. Only `follow` and `origin` touch `state`."""
    wanted = PurePosixPath(*(_segment(name) for name in key.split("/") if name))
    sha256 = sha256_of(path)
    for number in itertools.count(1):
        free = str(wanted if number == 1 else wanted.with_stem(f"{wanted.stem} ({number})"))
        if (number > 1 or origin) and inbox.exists(free):
            continue
        others = {upload_id for upload_id, _, _ in state.decided(name_prefix(free))} if follow else set()
        if origin:
            keep_origin(state, free, sha256, origin)
        if inbox.create(free, path):
            break
    return Submission(free, sha256, others)


def _segment(name: str) -> str:
    suffix = PurePosixPath(name).suffix if len(name) > 30 else ""
    return safe_segment(name.removesuffix(suffix)) + (safe_segment(suffix)[:16] if suffix else "")
