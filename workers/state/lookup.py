"""Where is my scan: finds uploads by id, key or file name, or by their day and prefix."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from pathlib import PurePosixPath

from workers.domain.decision import Decision
from workers.domain.upload import Upload, name_prefix
from workers.state.leftovers import leftovers_of, name_hash
from workers.state.state import State

ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{24}(?![0-9a-f])")


@dataclass(frozen=True)
class UploadQuery:
    """An id, a delivered name (which holds one), a source, a key below the inbox, or a file's name."""

    text: str

    @property
    def id_prefixes(self) -> list[str]:
        return list(dict.fromkeys([name_prefix(self.text), *ID.findall(self.text)]))

    def matches(self, upload: Upload) -> bool:
        names = (upload.source, upload.key, PurePosixPath(upload.key).name)
        return self.text in names or upload.id in ID.findall(self.text)


def find_decisions(state: State, query: UploadQuery) -> list[Decision]:
    """The latest decision on each upload that fits, oldest upload first."""
    numbers: dict[str, int] = {}
    for prefix in query.id_prefixes:
        for upload_id, number, _ in state.decided(prefix):
            numbers[upload_id] = max(number, numbers.get(upload_id, 0))
    decisions = (state.decision(upload_id, number) for upload_id, number in numbers.items())
    found = [decision for decision in decisions if decision and _fits(state, query, decision)]
    return sorted(found, key=lambda decision: decision.upload.uploaded_at)


def _fits(state: State, query: UploadQuery, decision: Decision) -> bool:
    """An erased upload is known by its name only while delivered files of it may be left."""
    if query.matches(decision.upload):
        return True
    left = leftovers_of(state, decision.upload.id) if decision.erased else None
    return left is not None and name_hash(decision.upload.id, query.text) in left.name_hashes


@dataclass(frozen=True)
class Selection:
    """Uploads by their day and their prefix."""

    start: datetime | None = None
    end: datetime | None = None
    prefix: str = ""

    @classmethod
    def of_days(cls, first: datetime | None, last: datetime | None, prefix: str, zone: tzinfo) -> "Selection":
        start = first.replace(tzinfo=zone) if first else None
        return cls(start, last.replace(tzinfo=zone) + timedelta(days=1) if last else None, prefix)

    def holds(self, upload: Upload) -> bool:
        return (
            (self.start is None or self.start <= upload.uploaded_at)
            and (self.end is None or upload.uploaded_at < self.end)
            and self.has_prefix(upload.inbox, upload.key)
        )

    def has_prefix(self, inbox: str, key: str) -> bool:
        return key.startswith(self.prefix) or (inbox + key).startswith(self.prefix)
