"""The day by which a letter's reader must act: a printed date, or a period from the letter's date."""

import calendar
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from pipelines.analysis.dates import MONTHS, find_dates
from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import FieldValue
from pipelines.domain.folding import plain
from pipelines.domain.text import SURE_WORD, PageText, TextWord, enclosing
from pipelines.domain.touchless import PRICED_CLASSES

# What these ask for by a day is their `due_date`, a delivery, or one of many clauses.
WITHOUT_DEADLINES = PRICED_CLASSES - {"reminder"} | {"delivery_note", "contract", "bank_statement", "payslip"}
# In characters: how much of a sentence counts, on each side of a date.
REACH = 220
LONGEST = timedelta(days=2 * 366)

_WORDS = yaml.safe_load(Path(__file__).with_name("deadline_words.yaml").read_text())


def _any(name: str) -> str:
    return rf"\b(?:{'|'.join(_WORDS[name].splitlines())})\b"


# Times of day stand there too: "no later than 4pm on".
_UP_TO_THE_VALUE = (
    rf"(?:[\s,:.'()-]+(?:{_any('filler')}|\d\d?(?:[:.h]\d\d)?(?:[ap]m|h)?\b)){{0,7}}[\s,:.'(-]*$"
)
LIMIT, UNTIL, WITHIN = (re.compile(_any(name) + _UP_TO_THE_VALUE) for name in ("limit", "until", "within"))
DEMAND, NO_DEMAND, HEARING = (re.compile(_any(name)) for name in ("demand", "no_demand", "hearing"))
COUNTED_FROM = re.compile(rf"[\s,']*(?:(?:naturales|francs|calendaires|solari),? )?{_any('counted_from')}")
THIS_LETTER = re.compile(_any("this_letter"))
NUMBERS = {number: re.compile(words) for number, words in _WORDS["numbers"].items()}
PERIOD = re.compile(
    rf"\b(?:(?P<count>\d{{1,3}}|{'|'.join(_WORDS['numbers'].values())})\)?[ -]?(?:\([a-z\d -]+\) )?"
    rf"(?:{'|'.join(f'(?P<{unit}>{words})' for unit, words in _WORDS['units'].items())})"
    rf"|(?P<word>{'|'.join(_WORDS['periods'])}))\b"
)
_MONTH = "|".join(MONTHS)
WITHOUT_A_YEAR = re.compile(
    rf"\b(?:\d\d?(?:st|nd|rd|th|er|\.)? (?:of |de )?(?:{_MONTH})|(?:{_MONTH}) \d\d?(?:st|nd|rd|th)?)\b"
)
# A full stop after a day of the month makes an ordinal.
SENTENCE_END = re.compile(
    rf"(?:\b(?!{_any('abbreviations')}|(?:{_MONTH})\. \d)[a-z]{{2,}}|\d{{3}}|[.,]\d\d|\))[.!?] "
)
# "From 1 May until 31 May" is a span of time.
SPAN = re.compile(r"\d\.? (?:bis|until|till|tot|hasta|jusqu'au|fino al)\b\D{0,12}$")


class Deadline(NamedTuple):
    day: date
    is_firm: bool  # its sentence plainly sets the reader a limit
    is_clear: bool  # it can be read or counted in one way only
    start: int
    end: int


def read_deadline(
    document: DocumentLayout, pages: Mapping[int, PageText], dated: FieldValue | None, label: str | None
) -> FieldValue | None:
    """The earliest that is not before the letter's date, which is `dated`. A firm one goes before others."""
    if label in WITHOUT_DEADLINES:
        return None
    letter = _Letter(document, pages, dated)
    printed = list(letter.printed_deadlines())
    # "Within 14 days, that is by 22 December" names one deadline, and the printed day is the writer's own.
    counted = [
        one for one in letter.periods() if not any(letter.in_one_sentence(one, other) for other in printed)
    ]
    found = sorted((*printed, *counted), key=lambda one: (not one.is_firm, one.day))
    if not found:
        return None
    best = found[0]
    page, words = letter.words_at(best.start, best.end)
    is_legible = all(word.confidence >= SURE_WORD for word in words if re.search(r"\d", word.text))
    # The printed day may be the same deadline, counted from the letter's arrival.
    has_rival = best in counted and any(one.is_firm and one.day != best.day for one in printed)
    sure = best.is_firm and best.is_clear and is_legible and not has_rival
    others = dict.fromkeys(str(one.day) for one in found if one.day != best.day)
    return FieldValue(
        value=str(best.day),
        sure=sure,
        confidence=0.95 if sure else 0.5,
        page=page,
        box=enclosing(word.box for word in words).rounded(),
        source=pages[page].source,
        alternatives=() if sure else tuple(others)[:3],
    )


class _Letter:
    """The pages as one text in reading order, since a sentence goes over the ends of lines."""

    def __init__(
        self, document: DocumentLayout, pages: Mapping[int, PageText], dated: FieldValue | None
    ) -> None:
        self._layout = document
        self._written = date.fromisoformat(dated.value) if dated and dated.value else None
        self._written_is_sure = bool(dated and dated.sure)
        self._words: list[tuple[int, TextWord]] = []
        self._starts: list[int] = []
        text = ""
        for number in sorted(pages):
            for line in pages[number].lines:
                text = text[:-2] if re.fullmatch(r"[a-z]{2}- ", text[-4:]) else text
                for word in line.words or (TextWord(line.text, line.box, line.confidence),):
                    self._words.append((number, word))
                    self._starts.append(len(text))
                    text += plain(word.text) + " "
        self._text, self._dates = text, find_dates(text)

    def printed_deadlines(self) -> Iterator[Deadline]:
        for start, end, day, is_clear in self._days():
            before, after = self._around(start, end)
            if self._written and not self._written < day <= self._written + LONGEST:
                continue
            if (firm := self._binds(before, after, UNTIL)) is not None and not SPAN.search(before):
                yield Deadline(day, firm, is_clear and bool(self._written), start, end)
            elif self._written and HEARING.search(before + after):
                yield Deadline(day, False, is_clear, start, end)

    def periods(self) -> Iterator[Deadline]:
        for period in PERIOD.finditer(self._text):
            before, after = self._around(*period.span())
            if (firm := self._binds(before, after, WITHIN)) is None:
                continue
            start, is_clear = self._written, self._written_is_sure
            if event := COUNTED_FROM.match(after):
                named = after[event.end() : event.end() + 50]
                if printed := [one for one in find_dates(named) if one.start < 12]:
                    start, is_ambiguous = self._layout.read_date(printed[0])
                    is_clear = not is_ambiguous
                elif not THIS_LETTER.search(named):
                    continue
            if start and (day := _after(start, period)) > (self._written or start):
                yield Deadline(day, firm, is_clear, *period.span())

    def in_one_sentence(self, one: Deadline, other: Deadline) -> bool:
        between = self._text[min(one.start, other.start) : max(one.start, other.start)]
        return len(between) < REACH / 2 and not SENTENCE_END.search(between)

    def words_at(self, start: int, end: int) -> tuple[int, list[TextWord]]:
        found = self._words[bisect_right(self._starts, start) - 1 : bisect_right(self._starts, end - 1)]
        return found[0][0], [word for page, word in found if page == found[0][0]]

    def _days(self) -> Iterator[tuple[int, int, date, bool]]:
        """Each with where it stands, and whether it can be read in one way only."""
        for printed in self._dates:
            day, is_ambiguous = self._layout.read_date(printed)
            if is_ambiguous and self._written:  # one of its readings may be in the past
                coming = [
                    one for one in (printed.day_first, printed.month_first) if one and one > self._written
                ]
                day, is_ambiguous = (
                    (coming[0], not self._written_is_sure) if len(coming) == 1 else (day, True)
                )
            yield printed.start, printed.end, day, not is_ambiguous
        for found in WITHOUT_A_YEAR.finditer(self._text) if self._written else ():
            if self._written and not any(
                one.start < found.end() and found.start() < one.end for one in self._dates
            ):
                years = (self._written.year, self._written.year + 1)
                days = (one.day_first for year in years for one in find_dates(f"{found[0]} {year}"))
                # A day that is more than half a year ahead is rather the one that has passed.
                for day in (day for day in days if day and 0 < (day - self._written).days < 183):
                    yield found.start(), found.end(), day, self._written_is_sure

    def _around(self, start: int, end: int) -> tuple[str, str]:
        before, after = self._text[max(start - REACH, 0) : start], self._text[end : end + REACH]
        opens = max((found.end() for found in SENTENCE_END.finditer(before)), default=0)
        closes = SENTENCE_END.search(self._text[end - 4 : end + REACH])
        return before[opens:], after[: closes.end() - 4 if closes else None]

    @staticmethod
    def _binds(before: str, after: str, preposition: re.Pattern[str]) -> bool | None:
        """True if the sentence surely sets the reader a limit, False if it may, and None if it does not."""
        lead, sentence = before[-90:], f"{before} {after}"
        is_limit = bool(LIMIT.search(lead))
        if not is_limit and not preposition.search(lead):
            return None
        if promise := NO_DEMAND.search(before):
            return False if DEMAND.search(before, promise.end()) else None
        return True if is_limit or DEMAND.search(sentence) else False if preposition is UNTIL else None


def _after(start: date, period: re.Match[str]) -> date:
    if period["word"]:
        return start + timedelta(_WORDS["periods"][period["word"]])
    spelt = (number for number, words in NUMBERS.items() if words.fullmatch(period["count"]))
    count = next(spelt, None) or int(period["count"])
    if period["months"]:
        year, month = divmod(12 * start.year + start.month - 1 + count, 12)
        return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
    if period["working_days"]:  # public holidays are not known, so this may be early
        return date.fromisoformat(str(np.busday_offset(start, count, roll="backward")))
    return start + timedelta(count // 24 if period["hours"] else 7 * count if period["weeks"] else count)
