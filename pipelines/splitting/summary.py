"""What is kept of a page to compare it with its neighbours. It quotes the page, so it is never logged."""

import re
from collections.abc import Iterable, Sequence
from statistics import median

from pipelines.analysis.dates import find_dates
from pipelines.domain.folding import plain
from pipelines.domain.frozen import Frozen
from pipelines.domain.text import PageText, TextLine
from pipelines.splitting import wording
from pipelines.splitting.page_numbers import PageNumber, margin_figures, printed_number

# Columns and rows of the page's thumbnail.
THUMBNAIL = (24, 32)
# As shares of the page's height: where the head ends, and where the foot begins.
HEAD, FOOT = 0.42, 0.88
MOST_LINES, MOST_EDGE_LINES, LONGEST_LINE = 400, 40, 200
LONG_LINE = 45

_WORD = re.compile(r"[^\W\d_]{2,}")
# Amounts and dates are left out, since unrelated pages share them by chance.
_CODE = re.compile(r"(?<![\w.,/-])(?=(?:[a-z/-]*\d){4})[a-z\d]+(?:[/-][a-z\d]+)*(?![.,]\d)(?![\w/-])")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CONTACT = re.compile(r"(?:@ ?|www\. ?)([a-z][a-z\d-]{3,})")
_SECTION = re.compile(
    r"^(?:(?:\u00a7|art\w*\.?|section|clause|clausula) ?(\d{1,2})\b|\[?(\d{1,3})[.)\]]? +[a-z]{3})"
)
_DOCUMENT_NUMBER = re.compile(
    r"\b(?:invoice|inv|order|po|quot|credit|deliver|receipt|statement|document|rechnung|beleg|angebot|auftrag"
    r"|bestell|lieferschein|gutschrift|factu|devis|commande|avoir|livraison|pedido|presupuesto|albaran"
    r"|fattura|ordine|preventivo|ddt|offerte|pakbon)[a-z .-]{0,16}?\W{0,4}"
    r"\b((?=(?:[a-z/-]*\d){3})[a-z\d]+(?:[/-][a-z\d]+)*)\b(?![.,]\d)"
)

Rows = Sequence[Sequence[TextLine]]
EdgeLine = tuple[str, float, float]  # its text, left edge and middle


class PageSummary(Frozen):
    aspect: float
    scanned: bool
    fonts: frozenset[str]
    thumbnail: tuple[int, ...]  # grey levels, row by row
    cues: dict[str, float]  # from 0 to 1: signs that the page opens or closes a document
    measures: dict[str, float]  # margins and the size of the type
    titles: frozenset[str]  # the kinds of document that the page calls itself
    number: PageNumber | None
    margin_figures: frozenset[int]
    sections: tuple[int, ...]  # the numbers of its clauses or items
    document_number: str | None
    dates: tuple[str, ...]  # in the head
    codes: frozenset[str]  # reference, account and telephone numbers, and internet domains
    words: frozenset[str]
    language: int | None
    head: tuple[EdgeLine, ...]
    foot: tuple[EdgeLine, ...]


def summarise(
    text: PageText, thumbnail: Iterable[int], titles: Iterable[str] = (), title_strength: float = 0
) -> PageSummary:
    """`title_strength` says, from 0 to 1, how clearly the page bears one of the `titles`."""
    upright = sorted((line for line in text.lines if not line.turned), key=lambda line: line.box.middle)
    if len(upright) > MOST_LINES:
        upright = upright[: MOST_LINES - MOST_EDGE_LINES] + upright[-MOST_EDGE_LINES:]
    lines = [line._replace(text=line.text[:LONGEST_LINE].strip()) for line in upright if line.text.strip()]
    rows = _rows([line._replace(text=plain(line.text)) for line in lines])
    head_rows = [row for row in rows if row[0].box.middle < HEAD]
    whole, head = _text_of(rows), _text_of(head_rows)
    words = _WORD.findall(whole)
    votes = [sum(word in common for word in words) for common in wording.FUNCTION_WORDS]
    codes = {code for code in _CODE.findall(_without_dates(whole)) if not _YEAR.fullmatch(code)}
    sections = (_SECTION.match(row) for row in whole.splitlines())
    number = _DOCUMENT_NUMBER.search(_without_dates(head))
    return PageSummary(
        aspect=text.aspect,
        scanned=text.source == "ocr",
        fonts=frozenset(text.fonts),
        thumbnail=tuple(thumbnail),
        cues=_opening_cues(lines, head_rows) | _closing_cues(lines, rows) | {"title": title_strength},
        measures=_measures(lines, text.aspect),
        titles=frozenset(titles),
        number=printed_number(rows),
        margin_figures=margin_figures(rows),
        sections=tuple(int(found[1] or found[2]) for found in sections if found),
        document_number=number and re.sub(r"\W", "", number[1]),
        dates=_dates(head),
        codes=frozenset(re.sub(r"\W", "", code) for code in codes.union(_CONTACT.findall(whole))),
        words=frozenset(word for word in words if len(word) > 3),
        language=votes.index(max(votes)) if max(votes) >= max(3, 2 * sorted(votes)[-2]) else None,
        head=_edge_lines(head_rows)[:MOST_EDGE_LINES],
        foot=_edge_lines([row for row in rows[-4:] if row[0].box.middle > FOOT])[-MOST_EDGE_LINES:],
    )


def _rows(lines: Sequence[TextLine]) -> list[list[TextLine]]:
    rows: list[list[TextLine]] = []
    for line in lines:
        if rows and line.box.is_level_with(rows[-1][0].box):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box.left) for row in rows]


def _text_of(rows: Rows) -> str:
    return "\n".join(" ".join(line.text for line in row) for row in rows)


def _dates(text: str) -> tuple[str, ...]:
    found = (printed for line in text.splitlines() for printed in find_dates(line))
    return tuple(str(printed.day_first or printed.month_first) for printed in found)


def _without_dates(text: str) -> str:
    """Each is overwritten with marks, so that no label takes what follows it for its value."""
    lines = text.splitlines()
    for number, line in enumerate(lines):
        for start, end, *_ in find_dates(line):
            lines[number] = lines[number][:start] + ";" * (end - start) + lines[number][end:]
    return "\n".join(lines)


def _edge_lines(rows: Rows) -> tuple[EdgeLine, ...]:
    lines = (line for row in rows for line in row if len(line.text) > 4)
    return tuple((line.text[:80], line.box.left, round(line.box.middle, 4)) for line in lines)


def _is_prose(line: TextLine) -> bool:
    return len(line.text) >= LONG_LINE and sum(map(str.islower, line.text)) > 0.6 * len(line.text)


def _opening_cues(lines: Sequence[TextLine], head_rows: Rows) -> dict[str, float]:
    head = _text_of(head_rows)
    cells = "\n".join(line.text for row in head_rows for line in row)
    short_cells = "\n".join(cell for cell in cells.splitlines() if len(cell) < 70)
    worded = [line for line in lines if sum(map(str.isalpha, line.text)) >= 4]
    usual = median(line.box.height for line in worded) if worded else 1
    tallest = max((line.box.height for line in worded if line.box.middle < HEAD), default=0)
    first_prose = next(filter(_is_prose, lines[:4]), None)
    long_headings = "\n".join(line.text for row in head_rows[:6] for line in row if len(line.text) < 100)
    headings = "\n".join(line.text for row in head_rows[:6] for line in row if len(line.text) < 60)
    return {
        "large_type": min(max(tallest / max(usual, 1e-4) - 1.2, 0), 1),
        "salutation": bool(wording.SALUTATION.search(plain("\n".join(line.text for line in lines[:50])))),
        "addressing": min(len(wording.ADDRESSING.findall(short_cells)) / 3, 1),
        "address": min(len(wording.ADDRESS.findall(short_cells)) / 3, 1),
        "contact": bool(_CONTACT.search(head)),
        "dated": 0 < len(_dates(short_cells)) <= 4,
        "front_matter": bool(wording.FRONT_MATTER.search(head)),
        "terms": bool(wording.TERMS.search(long_headings)) and sum(map(_is_prose, lines)) > 2,
        "annex": bool(wording.ANNEX.search(headings)),
        "brought_forward": bool(wording.CONTINUED.search(headings)),
        "early_total": bool(wording.TOTAL.search(_text_of(head_rows[:4]))),
        "early_prose": sum(map(_is_prose, lines[:5])) / 5,
        "starts_mid_sentence": bool(first_prose and first_prose.text[0].islower()),
        "sparse": max(1 - len(worded) / 15, 0),
    }


def _closing_cues(lines: Sequence[TextLine], rows: Rows) -> dict[str, float]:
    body = [line for line in lines if line.box.middle < FOOT or _is_prose(line)]
    whole, end = _text_of(rows), _text_of(rows[-12:])
    last = next((line for line in reversed(lines[-3:]) if _is_prose(line)), None)
    return {
        "sign_off": bool(wording.SIGN_OFF.search(_text_of(rows[-16:]))),
        "signature": bool(wording.SIGNATURE.search(end)),
        "total": bool(wording.TOTAL.search(_text_of(rows[-20:]))),
        "carried_forward": bool(wording.CONTINUED.search(end)),
        "enclosure": bool(wording.ENCLOSURE.search(whole)),
        "ends_mid_sentence": bool(last and (last.text[-1].islower() or last.text[-1] in ",-")),
        "filled": min(max((body[-1].box.bottom if body else 0) - 0.5, 0) / 0.35, 1),
    }


def _measures(lines: Sequence[TextLine], aspect: float) -> dict[str, float]:
    """In shares of the page's longer side, so that a page that lies the other way compares."""
    worded = sorted((line for line in lines if len(line.text) >= 8), key=lambda line: len(line.text))
    if len(worded) < 2:
        return {}
    across, down, longer = min(aspect, 1), min(1 / aspect, 1), worded[len(worded) // 2 :]
    return {
        "left": sorted(line.box.left for line in worded)[len(worded) // 8] * across,
        "top": lines[0].box.top * down,
        "type_height": median(line.box.height for line in longer) * down,
        "type_width": median(line.box.width / len(line.text) for line in longer) * across,
    }
