"""Dates as they are printed, in English, German, French, Spanish, Italian and Dutch."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pipelines.domain.folding import plain

MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "january jan januar janner jaenner janvier janv enero ene gennaio gen januari",
            "february feb februar febr fevrier fevr fev febrero febbraio februari",
            "march mar marz maerz mrz mars marzo maart mrt",
            "april apr avril avr abril abr aprile",
            "may mai mayo maggio mag mei",
            "june jun juni juin junio giugno giu",
            "july jul juli juillet juil julio luglio lug",
            "august aug aout agosto ago augustus",
            "september sep sept septembre septiembre setiembre settembre set sett",
            "october oct oktober okt octobre octubre ottobre ott",
            "november nov novembre noviembre",
            "december dec dezember dez decembre diciembre dic dicembre",
        ),
        1,
    )
    for name in names.split()
}
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|º|°)?"
_MONTH = r"(?P<month>[^\W\d_]{3,10})"
_YEAR = r"(?P<year>(?:19|20)\d\d|\d\d(?![:.,]\d))(?!\d)"
_START = r"(?<![\d/])(?<!\d[.,])"
# OCR often loses the space between a date and its time.
_END = r"(?:(?![\d/]|[.,]\d)|(?=,?\d\d?:\d\d))"
SPELLINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_START}(?P<year>(?:19|20)\d\d)(?P<mark>[-./])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?){_END}",
        r"(?P<year>20\d\d) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?日",
        rf"{_START}(?P<day>\d\d?) ?(?P<mark>[-./]) ?(?P<month>\d\d?) ?(?P=mark) ?"
        rf"(?P<year>(?:19|20)\d\d|\d\d){_END}",
        rf"{_START}{_DAY}[-./ ]{{0,2}}(?:de |of |day of )?{_MONTH}[-./, ]{{0,3}}(?:del? )?'?{_YEAR}",
        rf"(?<![^\W\d_]){_MONTH}[-./ ]{{0,2}}{_DAY}(?: ?, ?|[-./ ] ?){_YEAR}",
        rf"{_START}(?P<year>20\d\d)[-/ ]{_MONTH}[-/ ]{_DAY}(?!\d)",
    )
]
COMPACT = re.compile(r"\s*(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)\s*")


class PrintedDate(NamedTuple):
    start: int
    end: int
    day_first: date | None
    month_first: date | None
    # Between the numbers, where they could stand in either order. Otherwise both readings are the same.
    mark: str = ""

    @property
    def ambiguous(self) -> bool:
        return bool(self.day_first and self.month_first) and self.day_first != self.month_first


def find_dates(text: str) -> list[PrintedDate]:
    if not re.search(r"\d\d", text):
        return []
    dates: list[PrintedDate] = []
    for spelling in SPELLINGS:
        for printed in _spelt(spelling, text):
            if all(printed.end <= other.start or printed.start >= other.end for other in dates):
                dates.append(printed)
    return sorted(dates, key=lambda printed: printed.start)


def compact_date(text: str) -> PrintedDate | None:
    """20260131 is a date only where a label says so."""
    found = COMPACT.fullmatch(text)
    day = found and _date(found["year"], found["month"], found["day"])
    return PrintedDate(found.start("year"), found.end("day"), day, day) if found and day else None


def _spelt(spelling: re.Pattern[str], text: str) -> Iterator[PrintedDate]:
    at = 0
    while found := spelling.search(text, at):
        year, month, day = found["year"], found["month"], found["day"]
        either_order = month.isdigit() and found.start("day") < found.start("year")
        day_first = _date(year, month, day)
        month_first = _date(year, day, month) if either_order else day_first
        if day_first or month_first:
            yield PrintedDate(*found.span(), day_first, month_first, found["mark"] if either_order else "")
        at = found.end() if day_first or month_first else found.start() + 1


def _date(year: str, month: str, day: str) -> date | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    number = int(month) if month.isdigit() else MONTHS.get(plain(month), 0)
    try:
        return date(century + int(year), number, int(day))
    except ValueError:
        return None
