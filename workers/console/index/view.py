"""Questions to the index, always within what one person may see."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workers.console.index.store import OF_UPLOAD, SearchIndex, row_at
from workers.console.index.summary import DocumentSummary
from workers.console.index.terms import LARGEST, all_of, between, tagged, without

FIRST_ROW, LAST_ROW = -(2**63), 2**63 - 1
# Counting stops here, so that a word that is on every page costs no more than a rare one.
MOST_COUNTED = 5000
MOST_COMPARED = 100_000
# Of 256. Pages that have nothing in common differ in half of their bits.
MOST_BITS_APART = 108
MOST_QUOTABLE = 50_000  # characters at the start of a document
MATCHING = "words MATCH ? AND words.rowid BETWEEN ? AND ?"


@dataclass(frozen=True)
class RowRange:
    """A range of rows, and so of time."""

    first: int = FIRST_ROW
    last: int = LAST_ROW

    @classmethod
    def between(cls, start: datetime | None, end: datetime | None = None) -> "RowRange":
        return cls(row_at(start) if start else FIRST_ROW, row_at(end) - 1 if end else LAST_ROW)


ALWAYS = RowRange()


class IndexView:
    def __init__(
        self, index: SearchIndex, visible: str = "", hidden: str = "", mask: Callable[[str], str] = str
    ) -> None:
        """A person sees what meets `visible` and not `hidden`. `mask` takes secrets out of a reason."""
        self._mask = mask
        self.index = index
        self._visible, self._hidden = visible, hidden

    def rows(
        self, condition: str, span: RowRange = ALWAYS, *, most: int, oldest_first: bool = False
    ) -> list[int]:
        order = "ASC" if oldest_first else "DESC"
        sql = f"SELECT rowid FROM words WHERE {MATCHING} ORDER BY rowid {order} LIMIT {most:d}"
        return [n for (n,) in self._ask(sql, condition, span)]

    def rows_by_urgency(self, condition: str, span: RowRange, *, most: int) -> list[int]:
        """The soonest deadline first, whether it is sure or not, and then the oldest of the others."""
        sure, unsure = (f"json_extract(summary, '$.{key}.deadline')" for key in ("fields", "unsure_fields"))
        join = "words JOIN documents ON n = words.rowid"
        sql = f"SELECT n FROM {join} WHERE {MATCHING} ORDER BY coalesce({sure}, {unsure}), n LIMIT {most:d}"
        due = [n for (n,) in self._ask(sql, all_of(condition, between("deadline", 0, LARGEST)), span)]
        return list(dict.fromkeys(due + self.rows(condition, span, most=most, oldest_first=True)))[:most]

    def by_row(self, rows: Sequence[int]) -> dict[int, DocumentSummary]:
        found = dict(self._select("n, summary", rows))
        summaries = {n: DocumentSummary.model_validate_json(found[n]) for n in rows if n in found}
        return {n: s.replace(reason=self._mask(s.reason)) for n, s in summaries.items()}

    def ids(self, rows: Sequence[int]) -> list[str]:
        found = dict(self._select("n, id", rows))
        return [found[n] for n in rows if n in found]

    def summary(self, record_id: str) -> DocumentSummary | None:
        n = self.row_of(record_id)
        return None if n is None else self.by_row([n]).get(n)

    def summaries(self, rows: Sequence[int]) -> list[DocumentSummary]:
        return list(self.by_row(rows).values())

    def listing(
        self, condition: str, span: RowRange = ALWAYS, *, most: int, oldest_first: bool = False
    ) -> list[DocumentSummary]:
        return self.summaries(self.rows(condition, span, most=most, oldest_first=oldest_first))

    def everything(self, condition: str, span: RowRange) -> Iterator[list[DocumentSummary]]:
        while rows := self.rows(condition, span, most=1000):
            yield self.summaries(rows)
            span = RowRange(span.first, rows[-1] - 1)

    def count(self, condition: str, span: RowRange = ALWAYS) -> int:
        return int(self._ask(f"SELECT count(*) FROM words WHERE {MATCHING}", condition, span)[0][0])

    def count_in(self, upload_ids: Collection[str]) -> int:
        """The documents of these uploads."""
        sql = "SELECT n FROM json_each(?) JOIN documents ON documents.id BETWEEN value AND value || '~'"
        rows = {n for (n,) in self.index.query(sql, json.dumps([*upload_ids]))}
        if not rows or not (self._visible or self._hidden):
            return len(rows)
        return len(rows.intersection(self.rows("", RowRange(min(rows), max(rows)), most=LAST_ROW)))

    def tally(self, rows: Sequence[int]) -> dict[str, Counter[str]]:
        found = self._select("outcome, label, root", rows)
        return {
            facet: Counter(row[position] for row in found if row[position])
            for position, facet in enumerate(("outcome", "label", "destination"))
        }

    def texts(self, rows: Sequence[int]) -> dict[int, str]:
        """The start of each one's text."""
        sql = "SELECT rowid, substr(text, 1, ?) FROM words WHERE rowid IN (SELECT value FROM json_each(?))"
        return dict(self.index.query(sql, MOST_QUOTABLE, json.dumps(rows)))

    def fits(self, condition: str, n: int) -> bool:
        return bool(self.rows(condition, RowRange(n, n), most=1))

    def row_of(self, record_id: str) -> int | None:
        """None also for a document that this person may not see."""
        found = self.index.query("SELECT n FROM documents WHERE id = ?", record_id)
        return next((n for (n,) in found if self._sees(n)), None)

    def rows_of_upload(self, upload_id: str) -> list[int]:
        return [n for _, n in self.index.query(OF_UPLOAD, upload_id) if self._sees(n)]

    def of_upload(self, upload_id: str) -> list[DocumentSummary]:
        return sorted(self.summaries(self.rows_of_upload(upload_id)), key=lambda summary: summary.first_page)

    def labels(self, condition: str = "") -> list[str]:
        """Those that some document has which meets the condition."""
        ever = [label for (label,) in self.index.query("SELECT label FROM labels")]
        return [label for label in ever if self.rows(all_of(tagged("label", label), condition), most=1)]

    def similar(self, record_id: str, bits: str, most: int) -> list[DocumentSummary]:
        import numpy as np

        newest = "SELECT * FROM simhashes ORDER BY n DESC LIMIT ?"
        sql = f"SELECT group_concat(n), group_concat(bits, '') FROM ({newest})"
        [(numbers, others)] = self.index.query(sql, MOST_COMPARED)
        if not (bits and others):
            return []
        rows, own = numbers.split(","), np.frombuffer(bytes.fromhex(bits), np.uint64)
        apart = np.bitwise_count(
            np.frombuffer(bytes.fromhex(others), np.uint64).reshape(len(rows), -1) ^ own
        ).sum(1)
        nearest = [
            int(rows[i]) for i in np.argsort(apart, kind="stable")[: 4 * most] if apart[i] <= MOST_BITS_APART
        ]
        found = self.summaries([n for n in nearest if self._sees(n)])
        return [summary for summary in found if summary.id != record_id][:most]

    def _sees(self, n: int) -> bool:
        return not (self._visible or self._hidden) or self.fits("", n)

    def _ask(self, sql: str, condition: str, span: RowRange) -> list[Any]:
        visible = without(all_of(condition, self._visible), self._hidden)
        return self.index.query(sql, visible, span.first, span.last)

    def _select(self, columns: str, rows: Sequence[int]) -> list[Any]:
        sql = f"SELECT {columns} FROM documents WHERE n IN (SELECT value FROM json_each(?))"
        return self.index.query(sql, json.dumps(rows))
