"""From a document's pages and barcodes to its fields."""

from collections.abc import Mapping, Sequence

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import BUILT_IN, Fields, FieldValue, OwnField, comparable, field_types
from pipelines.domain.record import Record
from pipelines.domain.text import Box, PageText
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
        others = (found[name] for name in ("contact", "department"))
        names = (
            other.value
            for other in others
            if other and other.value != recipient.value and _in_one_address(recipient, other)
        )
        found["recipient"] = recipient.model_copy(update={"names": tuple(names)})
    for name, field in own.items():
        if name in BUILT_IN:
            found[name] = after_own_label(document, field, BUILT_IN[name], rankings.get(name)) or found.get(
                name
            )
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


def _in_one_address(first: FieldValue, second: FieldValue) -> bool:
    assert first.box and second.box
    one, other = Box(*first.box), Box(*second.box)
    return (
        first.page == second.page
        and abs(one.middle - other.middle) < ADDRESS_LINES * one.height
        and abs(one.left - other.left) < ADDRESS_WIDTH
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
                fields[name] = on_page.model_copy(update={"sure": True, "confidence": 0.99} if agreed else {})
            elif on_page and on_page.sure:
                # The payee may be a factor or a parent company, so another name casts no doubt.
                if name not in ("issuer", "recipient") and (agreed or name == "iban"):
                    fields[name] = on_page.model_copy(update={"sure": False, "confidence": 0.5})
            elif name not in fields:
                confidence = 0.97 if agreed else 0.5
                fields[name] = FieldValue(
                    value=value, sure=agreed, confidence=confidence, page=page, source="qr"
                )
    return fields
