"""Which pages of a part are classified, and what their predictions come to."""

from collections.abc import Sequence
from heapq import nlargest

from pipelines.analysis.catalogue import is_trade
from pipelines.domain.options import Options
from pipelines.domain.prediction import Prediction
from pipelines.domain.reasons import Reason
from pipelines.domain.record import MAIL_BODY_SUFFIX, Guess, Outcome, Part, Seam
from pipelines.domain.result import DocumentResult
from pipelines.flow.parts import Span, is_separator
from pipelines.flow.state import DocumentState
from pipelines.splitting.model import SURE_CUT, SURE_JOIN

# So many later pages are classified where the first is unsure, and so many where a document may start.
SAMPLE = 4
# From this probability on, a page that is surely of another class makes its seam doubtful.
POSSIBLE_START = 0.03
# A later page decides only for a class to which the first page gives this much.
PLAUSIBLE = 0.25


def spread(pages: Sequence[int], count: int) -> list[int]:
    """At most `count` pages at even steps, from the first to the last."""
    return sorted({pages[step * (len(pages) - 1) // (count - 1)] for step in range(count)}) if pages else []


def pages_to_classify(state: DocumentState, span: Span) -> list[int]:
    """The pages whose prediction is missing or needs more reading; none once the part can be decided."""
    if state.einvoice or state.decided_as or not span.content:
        return []
    first = state.predictions.get(span.content[0])
    starts = nlargest(SAMPLE, _possible_starts(state, span), lambda seam: seam.probability)
    pages = {span.content[0], *(seam.page for seam in starts)}
    if first and not (first.wants or first.sure or first.vetoed):
        pages.update(spread(span.content[1:], SAMPLE))
    unfinished = (page for page in pages if page not in state.predictions or state.predictions[page].wants)
    return sorted(unfinished)


def conclude(state: DocumentState, span: Span, options: Options) -> DocumentResult:
    fully_read = state.read_in_full.issuperset(span.content)
    if state.decided_as:
        return DocumentResult(record=state.decided_as, fully_read=fully_read)
    predictions = [state.predictions[page] for page in span.content if page in state.predictions]
    lead = _leading(predictions) if predictions else None
    dissenting = _dissenting(state, span, lead) if lead else []
    seams = sorted({*span.doubtful_cuts, *_uncut(state, span), *dissenting}, key=lambda seam: seam.page)
    hold = _reasons_to_hold(state, span, seams)
    if lead:
        lead = state.sure_parents.get(lead.explanation.page, lead)
        guesses, sure, reasons = lead.guesses, lead.sure, [lead.reason]
    elif state.einvoice:
        guesses, sure = (Guess(label=state.einvoice["label"], confidence=1),), True
        reasons = [Reason.of("einvoice", label=guesses[0].label)]
    else:
        guesses, sure, reasons = (), False, []
    if sure and state.container and state.key.endswith(MAIL_BODY_SUFFIX) and is_trade(guesses[0].label):
        hold = hold or [Reason.of("cover_mail")]  # routing it could have one invoice paid twice
    part = Part(
        upload_id=state.id, number=state.decided_parts + 1, of=0, first_page=span.first, last_page=span.last
    )
    record = state.record(
        outcome=Outcome.ROUTED if sure and not hold else Outcome.REVIEW,
        reasons=hold or reasons,
        label=guesses[0].label if guesses else None,
        confidence=guesses[0].confidence if guesses else None,
        runners_up=guesses[1:],
        explanation=[prediction.explanation for prediction in predictions],
        part=None if len(span.pages) == state.page_count else part,
        doubtful_seams=seams,
        blank_pages=[page for page in span.pages if page in state.blank],
        separator_pages=[page for page in span.pages if is_separator(state, page, options)],
        barcodes=list(dict.fromkeys(value for page in span.pages for value in state.barcodes.get(page, ()))),
        marks=state.marks.get(span.content[0], {}) if span.content else dict.fromkeys(options.marks),
    )
    return DocumentResult(
        record=record,
        simhash=lead.simhash if lead else "",
        fully_read=fully_read,
        held=bool(hold),
    )


def _leading(predictions: Sequence[Prediction]) -> Prediction:
    """The first page speaks for the part. Later pages may be terms or annexes, so they only confirm it."""
    first, *later = predictions
    sure = [prediction for prediction in later if prediction.sure]
    if first.sure or first.vetoed or len({prediction.label for prediction in sure}) != 1:
        return first
    share = sum(guess.confidence for guess in first.guesses if guess.label == sure[0].label)
    return sure[0] if sure[0].label == first.label and share >= PLAUSIBLE else first


def _uncut(state: DocumentState, span: Span) -> list[Seam]:
    """Whoever signed a file meant it as one document, so only a sure cut speaks against that."""
    lowest = SURE_CUT if state.signed else SURE_JOIN
    return [seam for seam in span.inner_seams if seam.probability >= lowest]


def _possible_starts(state: DocumentState, span: Span) -> list[Seam]:
    seams = () if state.signed else span.inner_seams
    return [seam for seam in seams if POSSIBLE_START <= seam.probability < SURE_JOIN]


def _dissenting(state: DocumentState, span: Span, lead: Prediction) -> list[Seam]:
    seen = ((seam, state.predictions.get(seam.page)) for seam in _possible_starts(state, span))
    return [seam for seam, page in seen if page and page.sure and page.label != lead.label]


def _reasons_to_hold(state: DocumentState, span: Span, seams: Sequence[Seam]) -> list[Reason]:
    if state.caution:
        return [Reason.of("needs_a_look", why=state.caution)]
    if not span.content:
        return [Reason.of("blank" if state.blank.issuperset(span.pages) else "only_separators")]
    if uncut := [seam for seam in span.inner_seams if seam.proposes_cut and seam in seams]:
        return [Reason.of("several_documents", page=uncut[0].page), *[Reason.of("signed")] * state.signed]
    return [Reason.of("doubtful_seam", page=seam.page) for seam in seams[:1]]
