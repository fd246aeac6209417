"""Questions to the index, always within what one person may see."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workers.console.index.index import Index, row_at, rows_of
from workers.console.index.summary import Summary
from workers.console.index.terms import all_of, or_everything, tagged

FIRST_ROW, LAST_ROW = -(2**63), 2**63 - 1
# Counting stops here, so that a word that is on every page costs no more than a rare one.
MOST_COUNTED = 5000
MOST_COMPARED = 100_000
# Of 256. Pages that have nothing in common differ in half of their bits.
MOST_BITS_APART = 108
MOST_QUOTABLE = 50_000  # characters at the start of a document
MARKS = ("\x02", "\x03")  # around each word that was found
MATCHING = "words MATCH ? AND words.rowid BETWEEN ? AND ?"


@dataclass(frozen=True)
class Span:
    """A range of rows, and so of time."""

    first: int = FIRST_ROW
    last: int = LAST_ROW

    @classmethod
    def between(cls, start: datetime | None, end: datetime | None = None) -> "Span":
        return cls(row_at(start) if start else FIRST_ROW, row_at(end) - 1 if end else LAST_ROW)


ALWAYS = Span()


class View:
    def __init__(self, index: Index, visible: str) -> None:
        self.index = index
        self._visible = visible

    def rows(
        self, condition: str, span: Span = ALWAYS, *, most: int, oldest_first: bool = False
    ) -> list[int]:
        order = "ASC" if oldest_first else "DESC"
        sql = f"SELECT rowid FROM words WHERE {MATCHING} ORDER BY rowid {order} LIMIT {most:d}"
        return [n for (n,) in self._ask(sql, condition, span)]

    def by_row(self, rows: Sequence[int]) -> dict[int, Summary]:
        found = dict(self._select("n, summary", rows))
        return {n: Summary.model_validate_json(found[n]) for n in rows if n in found}

    def summaries(self, rows: Sequence[int]) -> list[Summary]:
        return list(self.by_row(rows).values())

    def listing(
        self, condition: str, span: Span = ALWAYS, *, most: int, oldest_first: bool = False
    ) -> list[Summary]:
        return self.summaries(self.rows(condition, span, most=most, oldest_first=oldest_first))

    def everything(self, condition: str, span: Span) -> Iterator[list[Summary]]:
        while rows := self.rows(condition, span, most=1000):
            yield self.summaries(rows)
            span = Span(span.first, rows[-1] - 1)

    def count(self, condition: str, span: Span = ALWAYS) -> int:
        return int(self._ask(f"SELECT count(*) FROM words WHERE {MATCHING}", condition, span)[0][0])

    def tally(self, rows: Sequence[int]) -> dict[str, Counter[str]]:
        found = self._select("outcome, label, root", rows)
        return {
            facet: Counter(row[position] for row in found if row[position])
            for position, facet in enumerate(("outcome", "label", "destination"))
        }

    def snippets(self, words: str, rows: Sequence[int]) -> dict[int, str]:
        """The text around the words, which are put between MARKS."""
        if not (words and rows):
            return {}
        with self.index.reading() as database:
            # A small index of these rows alone spares a second walk through the large one.
            database.executescript(
                "PRAGMA temp_store=MEMORY;"
                "CREATE VIRTUAL TABLE temp.shown "
                "USING fts5(name, text, tokenize='unicode61 remove_diacritics 2')"
            )
            database.executemany(
                "INSERT INTO shown(rowid, name, text) SELECT rowid, name, substr(text, 1, ?) FROM words "
                "WHERE rowid = ?",
                [(MOST_QUOTABLE, n) for n in rows],
            )
            sql = "SELECT rowid, snippet(shown, 1, ?, ?, '…', 16) FROM shown WHERE shown MATCH ?"
            return dict(database.execute(sql, (*MARKS, words)))

    def row_of(self, record_id: str) -> int | None:
        """None also for a document that this person may not see."""
        with self.index.reading() as database:
            found = database.execute("SELECT n FROM documents WHERE id = ?", (record_id,)).fetchone()
        return found[0] if found and self._sees(found[0]) else None

    def of_upload(self, upload_id: str) -> list[Summary]:
        with self.index.reading() as database:
            rows = [n for n in rows_of(database, upload_id).values() if self._sees(n)]
        return sorted(self.summaries(rows), key=lambda summary: summary.first_page)

    def labels(self) -> list[str]:
        with self.index.reading() as database:
            ever = [label for (label,) in database.execute("SELECT label FROM labels")]
        return [label for label in ever if self.rows(tagged("label", label), most=1)]

    def similar(self, record_id: str, bits: str, most: int) -> list[Summary]:
        import numpy as np

        with self.index.reading() as database:
            newest = "SELECT * FROM likeness ORDER BY n DESC LIMIT ?"
            sql = f"SELECT group_concat(n), group_concat(bits, '') FROM ({newest})"
            numbers, others = database.execute(sql, (MOST_COMPARED,)).fetchone()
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
        return not self._visible or bool(self.rows("", Span(n, n), most=1))

    def _ask(self, sql: str, condition: str, span: Span) -> list[Any]:
        with self.index.reading() as database:
            return database.execute(
                sql, (or_everything(all_of(condition, self._visible)), span.first, span.last)
            ).fetchall()

    def _select(self, columns: str, rows: Sequence[int]) -> list[Any]:
        with self.index.reading() as database:
            sql = f"SELECT {columns} FROM documents WHERE n IN (SELECT value FROM json_each(?))"
            return database.execute(sql, (json.dumps(rows),)).fetchall()
