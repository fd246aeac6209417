"""Text, CSV and HTML files, and an e-mail's body, as pages. Nothing in HTML is fetched or run."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise, zip_longest
from pathlib import Path

from charset_normalizer import from_bytes

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.domain.tables import ENCODINGS
from pipelines.formats import reasons
from pipelines.formats.containers.mail import read_mail
from pipelines.formats.containers.message import Body
from pipelines.formats.source import PageSource
from pipelines.formats.typeset import GAP, Cell, Row, TypesetPages, paragraphs

_LETTERS_A_LINE, _SIZE = 80, 9.5
_SMALLEST_SIZE = 6
_WIDEST_COLUMN = 40  # in letters; a longer cell is wrapped
_MOST_COLUMNS = 16
_SAMPLE = 200  # rows that set the columns' widths
_PHRASE = re.compile(r"\S+(?: \S+)*")


def open_mail(path: Path, limits: Limits) -> PageSource:
    message = read_mail(path, limits)
    headers = [(Cell(f"{name}: {value}", bold=name == "Subject"),) for name, value in message.headers.items()]
    return TypesetPages([*headers, GAP, *paragraphs(message.text)], limits)


def open_html(path: Path, limits: Limits) -> PageSource:
    return TypesetPages(paragraphs(Body(_text_of(path), is_html=True).text), limits)


def open_text(path: Path, limits: Limits) -> PageSource:
    text = _text_of(path)
    rows = _as_table(text)
    return TypesetPages(_table(rows) if rows else _as_typed(text), limits)


def _text_of(path: Path) -> str:
    found = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1).best()
    if found is None:
        raise Unreadable(reasons.DAMAGED)
    return str(found).removeprefix("\ufeff")


def _as_table(text: str) -> list[list[str]]:
    """The cells, if one delimiter gives most lines the same number of them. A comma may be a decimal one."""
    for delimiter in "\t;|,":
        try:
            rows = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if row]
        except csv.Error:
            continue
        counts = [len(row) for row in rows[:_SAMPLE]]
        usual = max(counts, key=counts.count, default=0)
        if 1 < usual <= _MOST_COLUMNS and counts.count(usual) > max(1, 0.7 * len(counts)):
            return rows
    return []


def _table(rows: list[list[str]]) -> Iterator[Row]:
    columns = zip_longest(*(row[:_MOST_COLUMNS] for row in rows[:_SAMPLE]), fillvalue="")
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) + 3 for column in columns]
    letters = max(sum(widths), _LETTERS_A_LINE)
    edges = list(pairwise(accumulate(widths, initial=0)))
    for row in rows:
        cells = [*row[: len(edges) - 1], " ".join(row[len(edges) - 1 :])]
        yield [_cell(text, left, right, letters) for text, (left, right) in zip(cells, edges, strict=False)]


def _as_typed(text: str) -> Iterator[Row]:
    """Spaces and tabs make the columns of a print-out, so each phrase starts where it was typed."""
    for ((whole, *_),) in paragraphs(text.expandtabs()):
        starts = list(_PHRASE.finditer(whole))
        if len(starts) < 2 or len(whole) > 2 * _LETTERS_A_LINE:
            yield (Cell(whole),)
            continue
        letters = max(len(whole) + 2, _LETTERS_A_LINE)
        edges = pairwise([*(phrase.start() for phrase in starts), letters])
        yield [_cell(phrase[0], *edge, letters) for phrase, edge in zip(starts, edges, strict=True)]


def _cell(text: str, left: int, right: int, letters: int) -> Cell:
    size = max(0.9 * _SIZE * _LETTERS_A_LINE / letters, _SMALLEST_SIZE)
    return Cell(text, left / letters, (right - 1) / letters, size=size)
