"""The class and values of an e-invoice: an XML file, signed or not, or the XML inside a PDF."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from lxml import etree

from pipelines.domain.errors import Unreadable
from pipelines.domain.items import ItemTable, LineItem, TaxLine
from pipelines.formats import media_types, reasons
from pipelines.formats.containers.portfolio import may_hold_files, opened_pdf
from pipelines.formats.einvoice_national import FACTURAE, FATTURA_PA, FATTURA_SEMPLIFICATA, KSEF
from pipelines.formats.einvoice_syntax import CII, UBL, UBL_CREDIT_NOTE, ZUGFERD_1, Syntax
from pipelines.formats.einvoice_xml import (
    Element,
    as_amount,
    as_count,
    find_all,
    iso_date,
    name_of,
    parse,
    text,
    texts,
)
from pipelines.formats.einvoice_xml import number as number_at
from pipelines.formats.signed import without_signature

# By the root element's namespace and name.
_SYNTAXES = {
    r".*:ubl:.*}Invoice": UBL,
    r".*:ubl:.*}CreditNote": UBL_CREDIT_NOTE,
    r".*:uncefact:.*}CrossIndustryInvoice": CII,
    r"{urn:ferd:.*}CrossIndustryDocument|.*:uncefact:.*}Invoice": ZUGFERD_1,
    r".*}FatturaElettronica": FATTURA_PA,
    r".*}FatturaElettronicaSemplificata": FATTURA_SEMPLIFICATA,
    r".*}Facturae": FACTURAE,
    r".*crd\.gov\.pl.*}Faktura": KSEF,
}
_MANDATORY = ("number", "date", "total", "currency", "issuer")
# In Factur-X, ZUGFeRD 1 and 2, and XRechnung. Any other attachment only goes with the invoice.
_NAME_IN_PDF = re.compile(r"(factur-x|zugferd-invoice|xrechnung)\.xml", re.IGNORECASE)
# UBL and KSeF have one place for an IBAN and for any other account number.
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}")
_POLISH_ACCOUNT = re.compile(r"\d{26}")  # its IBAN, less the country
# What an indicator or an element's own name says of an amount that is added.
_CHARGES = {"true", "1", "MG", "Charge", "Obciazenia", "SpecifiedLogisticsServiceCharge"}
_NOBODY = etree.Element("nobody")


@dataclass(frozen=True)
class EInvoice:
    """Plain values only, since it is kept as JSON while the document is in the fleet."""

    label: str  # invoice, credit_note or pro_forma_invoice
    values: Mapping[str, str]  # by the names of the built-in fields
    ibans: tuple[str, ...]  # every account that it offers
    amount_due: str | None  # the total, less what was paid before
    is_hybrid: bool  # it has printed pages beside its XML
    items: Sequence[Mapping[str, str]] = ()
    taxes: Sequence[Mapping[str, str]] = ()
    charges: Sequence[Mapping[str, str]] = ()  # of the whole invoice; an allowance is negative
    doubt: str | None = None  # why it must not pass for an invoice unseen

    @property
    def table(self) -> ItemTable:
        items = tuple(map(LineItem.model_validate, self.items))
        taxes = tuple(map(TaxLine.model_validate, self.taxes))
        # Italy's and Poland's charges lie outside the sums.
        for charges in ((), tuple(map(LineItem.model_validate, self.charges))):
            if items and self._is_sum_of(items + charges):
                return ItemTable(items, True, taxes, charges)
        return ItemTable(items, False, taxes)

    def _is_sum_of(self, rows: Sequence[LineItem]) -> bool:
        """Each row may have been rounded to a cent."""
        added = sum(Decimal(row.amount or 0) for row in rows)
        sums = (Decimal(self.values[name]) for name in ("net", "total") if name in self.values)
        return any(abs(added - stated) * 200 <= len(rows) for stated in sums)


def read_einvoice(path: Path) -> EInvoice | None:
    """None for any other file, and for an XML file that is in doubt. Raises Unreadable for a damaged one."""
    kind = media_types.media_type(path)
    if kind == media_types.SIGNED:
        with without_signature(path) as inner:
            return read_einvoice(inner)
    if kind == media_types.XML:
        invoice = einvoice_in(parse(path.read_bytes()))
        return None if invoice is None or invoice.doubt else invoice
    root = _embedded_xml(path) if kind == media_types.PDF and may_hold_files(path) else None
    return None if root is None else einvoice_in(root, is_hybrid=True)


def syntax_of(root: Element) -> Syntax | None:
    tag = etree.QName(root).text
    return next((syntax for pattern, syntax in _SYNTAXES.items() if re.fullmatch(pattern, tag)), None)


def einvoice_in(root: Element, *, is_hybrid: bool = False) -> EInvoice | None:
    """None unless its root and its type code are an invoice's."""
    syntax = syntax_of(root)
    if syntax is None or (label := syntax.labels.get(text(root, syntax.type_code))) is None:
        return None
    currency = text(root, syntax.currency).upper()
    total, order = number_at(root, syntax.total, currency), text(root, syntax.order_number)
    ibans = tuple(dict.fromkeys(filter(_IBAN.fullmatch, _accounts(root, syntax))))
    seller, buyer = (next(iter(find_all(root, party)), _NOBODY) for party in (syntax.seller, syntax.buyer))
    values = {
        "number": _invoice_number(root, syntax),
        "date": iso_date(text(root, syntax.date)),
        "due_date": iso_date(text(root, syntax.due_date)),
        "total": as_amount(total),
        "net": as_amount(number_at(root, syntax.net, currency)),
        "tax": as_amount(number_at(root, syntax.tax, currency)),
        "currency": currency,
        "iban": ibans[0] if ibans else "",
        "vat_id": vat_id(seller, syntax),
        # Peppol has a seller write NA where the syntax wants an order number and there is none.
        "order_number": "" if order.upper() in ("NA", "N/A") else order,
        "issuer": text(seller, syntax.name),
        "recipient": text(buyer, syntax.name),
    }
    return EInvoice(
        # EN 16931 also lets a seller credit by an invoice with a negative total.
        label="credit_note" if label == "invoice" and (total or 0) < 0 else label,
        values=_given(values),
        ibans=ibans,
        amount_due=as_amount(number_at(root, syntax.amount_due, currency)) or None,
        is_hybrid=is_hybrid,
        items=[_item(line, syntax) for line in find_all(root, syntax.lines)],
        taxes=list(_taxes(root, syntax, currency)),
        charges=list(_charges(root, syntax)),
        doubt=_doubt(root, syntax, values),
    )


def vat_id(party: Element, syntax: Syntax) -> str:
    """In UBL and CII, a national tax number stands in the same place, under another scheme."""
    if written := re.sub(r"[\s.-]", "", text(party, syntax.vat_id)).upper():
        return written if written[:2].isalpha() else syntax.country + written
    for found in find_all(party, syntax.tax_number):
        if (text(found, "../TaxScheme/ID") or found.get("schemeID", "")).upper() in ("VAT", "VA"):
            return "".join((found.text or "").split()).upper()
    return ""


def is_charge(adjustment: Element, syntax: Syntax) -> bool:
    return (text(adjustment, syntax.is_charge) or name_of(adjustment)) in _CHARGES


def _charges(root: Element, syntax: Syntax) -> Iterator[dict[str, str]]:
    for found in find_all(root, syntax.adjustments):
        if amount := number_at(found, syntax.adjustment):
            kind, amount = ("Charge", amount) if is_charge(found, syntax) else ("Allowance", -amount)
            yield {"description": text(found, syntax.adjustment_reason) or kind, "amount": as_amount(amount)}


def _doubt(root: Element, syntax: Syntax, values: Mapping[str, str]) -> str | None:
    if text(root, syntax.is_test).lower() in ("true", "1"):
        return reasons.TEST_INVOICE
    if (count := len(find_all(root, syntax.invoices))) > 1:
        return reasons.SEVERAL_INVOICES.format(count=count)
    missing = [name for name in _MANDATORY if not values[name]]
    return reasons.INCOMPLETE_INVOICE.format(what=", ".join(missing)) if missing else None


def _invoice_number(root: Element, syntax: Syntax) -> str:
    """A number is unique only within its series."""
    series, number = text(root, syntax.series), text(root, syntax.number)
    if not number or (number.startswith(series) and not number.isdigit()):
        return number
    return f"{series}-{number}" if series[-1:].isdigit() else series + number


def _accounts(root: Element, syntax: Syntax) -> Iterator[str]:
    for written in texts(root, syntax.account):
        account = written.replace(" ", "").upper()
        yield "PL" + account if syntax is KSEF and _POLISH_ACCOUNT.fullmatch(account) else account


def _item(line: Element, syntax: Syntax) -> dict[str, str]:
    """The unit price is that of one, though the XML may give that of a hundred."""
    quantity, price, total = (
        number_at(line, at) for at in (syntax.quantity, syntax.price, syntax.line_total)
    )
    # A Polish correction lists each line as it was, and then as it should be.
    sign = -1 if text(line, syntax.is_withdrawn) == "1" else 1
    figures = {
        "quantity": as_count(quantity and sign * quantity),
        "unit_price": as_amount(price and _rounded(price / (number_at(line, syntax.price_basis) or 1))),
        "amount": as_amount(total and sign * total),
    }
    return {"description": text(line, syntax.item)} | _given(figures)


def _rounded(price: Decimal) -> Decimal:
    return Decimal(f"{price:.10f}")


def _taxes(root: Element, syntax: Syntax, currency: str) -> Iterator[dict[str, str]]:
    for row in find_all(root, syntax.taxes):
        if (tax := number_at(row, syntax.tax_amount, currency)) is not None:
            yield _tax(number_at(row, syntax.tax_rate) or Decimal(), number_at(row, syntax.tax_base), tax)
    for (base_at, tax_at), rates in syntax.tax_groups.items():
        if base := number_at(root, base_at):
            tax = number_at(root, tax_at) or Decimal()
            share = 100 * tax / base
            nearest = min(rates, key=lambda rate: abs(rate - share), default=f"{share:.1f}")
            yield _tax(Decimal(nearest), base, tax)


def _tax(rate: Decimal, base: Decimal | None, tax: Decimal) -> dict[str, str]:
    return _given({"rate": as_count(rate), "base": as_amount(base), "amount": as_amount(tax)})


def _given(values: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}


def _embedded_xml(path: Path) -> Element | None:
    import pikepdf

    with opened_pdf(path) as pdf:
        try:
            for key, file in pdf.attachments.items() if pdf else ():
                if _NAME_IN_PDF.fullmatch(key) or _NAME_IN_PDF.fullmatch(file.filename):
                    return parse(file.get_file().read_bytes())
        except (pikepdf.PdfError, Unreadable):
            pass  # the printed pages are still an invoice
    return None
