"""From a document's pages and barcodes to its fields."""

from collections.abc import Mapping, Sequence

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import BUILT_IN, Fields, FieldValue, OwnField, comparable, field_types
from pipelines.domain.record import Record
from pipelines.domain.text import Box, PageText
from pipelines.fields.arithmetic import adds_up
from pipelines.fields.own_fields import after_own_label, own_field
from pipelines.fields.payment_codes import payment_values
from pipelines.fields.ranking import FieldModel, PlattScaling, Ranking, load_field_model

FIRST_PAGES, LAST_PAGES = 5, 3
LEAST_CLASS_CONFIDENCE, LEAST_ALTERNATIVE = 0.6, 0.005
# How far apart two names of one address may be: in lines, and as a share of the page's width.
ADDRESS_LINES, ADDRESS_WIDTH = 6, 0.25


def pages_to_read(numbers: Sequence[int]) -> list[int]:
    """Header fields stand at the start of a long document, and totals at its end."""
    return sorted({*numbers[:FIRST_PAGES], *numbers[-LAST_PAGES:]})


def read_fields(
    pages: Mapping[int, PageText],
    barcodes: Mapping[int, Sequence[str]] | None = None,
    own: Mapping[str, OwnField] | None = None,
    record: Record | None = None,
) -> Fields:
    """Both mappings are by page number."""
    chosen = {number: pages[number] for number in pages_to_read(sorted(pages))}
    return fields_of(DocumentLayout(chosen), barcodes, own, record)


def fields_of(
    document: DocumentLayout,
    barcodes: Mapping[int, Sequence[str]] | None = None,
    own: Mapping[str, OwnField] | None = None,
    record: Record | None = None,
    model: FieldModel | None = None,
) -> Fields:
    """A field that is not printed, or not found, is left out. The `record`'s class is one more cue."""
    model, own = model or load_field_model(), own or {}
    is_likely = record and (record.confidence or 0) >= LEAST_CLASS_CONFIDENCE
    rankings = model.rank(document, record.label if record and is_likely else None)
    found = {name: _best(name, ranking, model.calibration) for name, ranking in rankings.items()}
    if recipient := found.get("recipient"):
        found["recipient"] = recipient.replace(names=_other_names(recipient, rankings))
    total, net, tax = (found.get(name) for name in ("total", "net", "tax"))
    if total and net and tax and net.sure and tax.sure and not adds_up(document, total, net, tax):
        found["total"] = _doubted(total)
    for name, field in own.items():
        if name in BUILT_IN:
            labelled = after_own_label(document, field, BUILT_IN[name], rankings.get(name))
            found[name] = labelled or found.get(name)
        else:
            found[name] = own_field(document, field)
    fields = {name: value for name, value in found.items() if value}
    fields |= _from_payment_codes(barcodes or {}, fields)
    return {name: fields[name] for name in field_types(own) if name in fields}


def _best(name: str, ranking: Ranking, calibration: PlattScaling) -> FieldValue | None:
    if not (best := ranking.best):
        return None
    confidence = calibration.confidence(name, best.probability)
    sure, span = confidence >= calibration.sure, best.spans[0]
    others = [other.value for other in ranking.values[1:4] if other.probability >= LEAST_ALTERNATIVE]
    return FieldValue(
        value=best.value,
        sure=sure,
        confidence=min(round(confidence, 3), 0.999),
        page=span.line.page.number,
        box=span.box,
        source=span.line.page.source,
        alternatives=() if sure else tuple(others),
    )


def _doubted(field: FieldValue) -> FieldValue:
    return field.replace(sure=False, confidence=min(field.confidence, 0.5))


def _other_names(recipient: FieldValue, rankings: Mapping[str, Ranking]) -> tuple[str, ...]:
    """They are only looked up in lists, so one that is merely possible does no harm."""
    assert recipient.box
    box = Box(*recipient.box)
    return tuple(
        other.value
        for role in ("contact", "department")
        for other in rankings[role].values[:1]
        if other.probability >= LEAST_ALTERNATIVE
        and other.value != recipient.value
        and (span := other.spans[0]).line.page.number == recipient.page
        and abs(box.middle - span.box.middle) < ADDRESS_LINES * box.height
        and abs(box.left - span.box.left) < ADDRESS_WIDTH
    )


def _from_payment_codes(barcodes: Mapping[int, Sequence[str]], printed: Fields) -> Fields:
    """A code is read without error, but it may ask for one instalment, or be stuck over the true one."""
    codes = [(page, values) for page in barcodes for values in map(payment_values, barcodes[page]) if values]
    fields: Fields = {}
    for page, values in codes:
        for name, value in values.items():
            on_page = printed.get(name)
            agreed = len({other[name] for _, other in codes if name in other}) == 1
            if on_page and comparable(on_page.value, BUILT_IN[name]) == comparable(value, BUILT_IN[name]):
                fields[name] = on_page.replace(sure=True, confidence=0.99) if agreed else on_page
            elif on_page and on_page.sure:
                # The payee may be a factor or a parent company, so another name casts no doubt.
                if name not in ("issuer", "recipient") and (agreed or name == "iban"):
                    fields[name] = _doubted(on_page)
            elif name not in fields:
                confidence = 0.97 if agreed else 0.5
                fields[name] = FieldValue(
                    value=value, sure=agreed, confidence=confidence, page=page, source="qr"
                )
    return fields
