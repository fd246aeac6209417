"""Cuts an upload where a person says."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from pipelines.domain.errors import UsageError
from pipelines.domain.items import ItemTable
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Part, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.duplicates import without_comparison
from workers.domain.decision import Decision

_ABOUT_SEAMS = ("several_documents", "signed", "doubtful_seam")


def starts_of(decision: Decision) -> set[int]:
    return {record.page_numbers.start for record in decision.records}


def recut_records(decision: Decision, cuts: Collection[int], joins: Collection[int]) -> list[Record]:
    """Those whose pages change."""
    if not cuts and not joins:
        return []
    spans = _spans(decision, cuts, joins)
    return [record for record in decision.records if record.page_numbers not in spans]


def cut_anew(decision: Decision, cuts: Collection[int], joins: Collection[int]) -> list[DocumentResult]:
    """The parts that take the pages of `recut_records`."""
    if not (sources := recut_records(decision, cuts, joins)):
        return []
    kept = [record for record in decision.records if record not in sources]
    spans = _spans(decision, cuts, joins)
    return _parts(decision, spans, kept, Reason.of("cut_by_person"))


def with_cuts_confirmed(result: DocumentResult) -> DocumentResult:
    record = result.record
    if record.outcome is not Outcome.REVIEW or not record.doubtful_seams:
        return result
    reasons = tuple(reason for reason in record.reasons if reason.code not in _ABOUT_SEAMS)
    return result.replace(
        record=record.replace(doubtful_seams=(), reasons=reasons or (Reason.of("cut_by_person"),)),
        held=result.held and bool(reasons),
    )


def renumbered(decision: Decision) -> Decision:
    """Also the parts that a new cut has left alone count themselves among today's parts."""
    records = list(decision.records)
    for position, record in enumerate(records):
        if record.part and not record.part.find:
            part = record.part.replace(number=position + 1, of=len(records))
            records[position] = record.replace(part=part)
    return decision.replace(records=tuple(records))


def mended(damaged: Decision) -> tuple[list[Record], list[DocumentResult]]:
    """The records that go, and parts for every page that is then in no record.

    Where two records shared an id, nobody knows which pages their files hold, so both go.
    """
    ids = Counter(record.id for record in damaged.records)
    pages = Counter(page for record in damaged.records for page in record.page_numbers)
    kept = [r for r in damaged.records if ids[r.id] == 1 and all(pages[n] == 1 for n in r.page_numbers)]
    ends = {record.page_numbers.stop for record in damaged.records}
    spans = _spans(damaged, ends - {(damaged.records[0].pages or 0) + 1}, ())
    # Text is kept by id too.
    known = damaged.replace(texts={}, fully_read=())
    old = [record for record in damaged.records if record not in kept]
    return old, _parts(known, spans, kept, Reason.of("mended"))


def free_ids(upload_id: str, taken: Collection[str], first: int = 1) -> Iterator[str]:
    return (name for number in itertools.count(first) if (name := f"{upload_id}-{number}") not in taken)


def _spans(decision: Decision, cuts: Collection[int], joins: Collection[int]) -> list[range]:
    total = decision.records[0].pages or 0
    if not all(1 <= page <= total for page in (*cuts, *joins)):
        raise UsageError(f"A document can start on pages 1 to {total}.")
    starts = sorted({*starts_of(decision), *cuts} - {*joins} | {1})
    return [range(first, end) for first, end in itertools.pairwise([*starts, total + 1])]


def _parts(
    decision: Decision, spans: Sequence[range], kept: Sequence[Record], reason: Reason
) -> list[DocumentResult]:
    upload_id, taken, parts = decision.upload.id, {record.id for record in kept}, []
    for number, span in enumerate(spans, 1):
        if all(span != record.page_numbers for record in kept):
            part = Part(
                upload_id=upload_id, number=number, of=len(spans), first_page=span[0], last_page=span[-1]
            )
            record_id = next(free_ids(upload_id, taken, number))
            taken.add(record_id)
            place = {"id": record_id, "part": part} if len(spans) > 1 else {"id": upload_id, "part": None}
            parts.append(_part(decision, span, place | {"reasons": (reason,)}))
    return parts


def _part(decision: Decision, span: range, given: dict[str, object]) -> DocumentResult:
    """What was known of its pages goes with them."""
    sources = [r for r in decision.records if r.page_numbers[0] <= span[-1] and span[0] <= r.page_numbers[-1]]
    first = without_comparison((sources or decision.records)[0])
    same_start = first.page_numbers[0] == span[0]
    explanation = tuple(page for source in sources for page in source.explanation if page.page in span)
    own_guess = (explanation[0].text or explanation[0].image) if explanation else None
    guess = first if same_start else own_guess
    texts = {
        page: text
        for source in sources
        for page, text in zip(
            source.page_numbers, decision.texts.get(source.id, "").split("\f"), strict=False
        )
    }
    changes = {
        "outcome": Outcome.REVIEW,
        "label": guess and guess.label,
        "confidence": guess and guess.confidence,
        "runners_up": first.runners_up if same_start else (),
        "explanation": explanation,
        "blank_pages": tuple(page for source in sources for page in source.blank_pages if page in span),
        "separator_pages": tuple(
            page for source in sources for page in source.separator_pages if page in span
        ),
        "barcodes": tuple(dict.fromkeys(code for source in sources for code in source.barcodes)),
        # Marks were read on the first page, and say nothing of a part that starts elsewhere.
        "marks": first.marks if same_start else dict.fromkeys(first.marks),
        "rule": None,
        "matched": None,
        "routed_by_hand": False,
        "doubtful_seams": (),
        "fields": None,
        "decided_by": None,
        "kept_in": (),
    }
    return DocumentResult(
        record=first.replace(**changes | dict.fromkeys(ItemTable._fields) | given),
        text="\f".join(texts.get(page, "") for page in span),
        doubtful_words=tuple(
            word for source in sources for word in decision.result(source.id).doubtful_words
        ),
        fully_read=bool(sources) and all(source.id in decision.fully_read for source in sources),
        simhash=decision.simhashes.get(first.id, "") if same_start else "",
    )
