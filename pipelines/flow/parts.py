"""Where an upload is cut. Every page belongs to exactly one part, and no part is empty of content."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pipelines.flow.case import Case
from pipelines.flow.seams import Seam, judge_seam
from pipelines.options import Options


@dataclass
class Span:
    first: int
    last: int = 0
    content: list[int] = field(default_factory=list)  # neither blank nor a separator sheet
    doubtful_start: bool = False
    doubtful_end: bool = False

    @property
    def pages(self) -> range:
        return range(self.first, self.last + 1)


def is_separator(case: Case, page: int, options: Options) -> bool:
    return options.marks_a_separator(case.barcodes.get(page, ()))


def is_content(case: Case, page: int, options: Options) -> bool:
    return page not in case.blank and not is_separator(case, page, options)


def unsettled_pages(case: Case) -> range:
    return range(case.settled_pages + 1, case.surveyed + 1)


def is_examined(case: Case, page: int) -> bool:
    """Whether `split: auto` knows all that it needs of a page."""
    return page in case.cues and page in case.votes and not case.votes[page].wants


def spans(case: Case, options: Options) -> Iterator[Span]:
    """The parts that are not settled yet, in order, as far as their ends are known.

    A separator sheet opens the part after it; blank pages stay with the part before.
    """
    span = Span(case.settled_pages + 1, doubtful_start=case.last_cut_doubtful)
    separator = None
    for page in unsettled_pages(case):
        if is_separator(case, page, options):
            separator = separator or page
        elif page not in case.blank:
            if span.content:
                seam = Seam.CUT if separator else _seam(case, span.content[-1], page, options)
                if seam is None:
                    return
                if seam is not Seam.JOIN:
                    span.last, span.doubtful_end = (separator or page) - 1, seam is Seam.DOUBTFUL
                    yield span
                    span = Span(span.last + 1, doubtful_start=span.doubtful_end)
            span.content.append(page)
            separator = None
    if span.first <= case.surveyed:
        span.last = case.surveyed
        yield span


def unsplit_page_count(case: Case, options: Options) -> int | None:
    """The upload's, if it is already known to be one document."""
    span = next(spans(case, options), None)
    return case.page_count if span and len(span.pages) == case.page_count else None


def _seam(case: Case, before: int, after: int, options: Options) -> Seam | None:
    if case.finds or options.split != "auto":
        return Seam.CUT if case.finds or options.split == "pages" else Seam.JOIN
    if is_examined(case, before) and is_examined(case, after):
        return judge_seam(case.votes[before], case.cues[before], case.votes[after], case.cues[after])
    return None
