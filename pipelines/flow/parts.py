"""Where an upload is cut. Every page belongs to exactly one part, and no part is empty of content."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pipelines.domain.options import Options
from pipelines.domain.record import Seam
from pipelines.flow.state import DocumentState
from pipelines.splitting.model import SURE_CUT, SURE_JOIN


@dataclass
class Span:
    first: int
    last: int = 0
    content: list[int] = field(default_factory=list)  # neither blank nor a separator sheet
    inner_seams: list[Seam] = field(default_factory=list)  # not cut, though a document may start there
    doubtful_cuts: list[Seam] = field(default_factory=list)  # at its start and its end

    @property
    def pages(self) -> range:
        return range(self.first, self.last + 1)


def is_separator(state: DocumentState, page: int, options: Options) -> bool:
    return page in state.barcodes and options.marks_a_separator(state.barcodes[page])


def spans(state: DocumentState, options: Options) -> Iterator[Span]:
    """The parts that are not decided yet, in order, once every page is inspected.

    A separator sheet opens the part after it; blank pages stay with the part before.
    """
    span, separator = Span(state.decided_pages + 1), None
    span.doubtful_cuts += filter(None, [state.last_doubtful_cut])
    for page in range(span.first, state.inspected + 1):
        if is_separator(state, page, options):
            separator = separator or page
        elif page not in state.blank:
            if span.content and (seam := _seam_before(page, separator, state, options)):
                if not _is_cut(seam, separator, state, options):
                    span.inner_seams.append(seam)
                else:
                    doubtful = [seam] * (seam.probability < SURE_CUT)
                    span.last, span.doubtful_cuts = seam.page - 1, span.doubtful_cuts + doubtful
                    yield span
                    span = Span(seam.page, doubtful_cuts=doubtful)
            span.content.append(page)
            separator = None
    if span.first <= state.inspected:
        span.last = state.inspected
        yield span


def seams_to_settle(state: DocumentState, span: Span) -> list[int]:
    """The pages after the doubtful seams within a part and at its end, where its sender may be known."""
    seams = (*span.inner_seams, *span.doubtful_cuts) if state.knows_senders and not state.decided_as else ()
    return [
        seam.page for seam in seams if seam.page > span.first and SURE_JOIN <= seam.probability < SURE_CUT
    ]


def unsplit_page_count(state: DocumentState, options: Options) -> int | None:
    """The upload's, if it is one document."""
    span = next(spans(state, options), None)
    return state.page_count if span and len(span.pages) == state.page_count else None


def _seam_before(page: int, separator: int | None, state: DocumentState, options: Options) -> Seam | None:
    if state.is_one_document:
        return None
    if separator or state.finds or options.split == "pages":
        return Seam(page=separator or page, probability=1)
    return Seam(page=page, probability=state.seams[page]) if page in state.seams else None


def _is_cut(seam: Seam, separator: int | None, state: DocumentState, options: Options) -> bool:
    allowed = separator or state.finds or options.split in ("auto", "pages")
    return bool(allowed) and seam.proposes_cut and not state.signed
