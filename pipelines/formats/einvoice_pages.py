"""An XML e-invoice as pages that a person can read."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from pipelines.domain.options import Limits
from pipelines.formats import reasons
from pipelines.formats.einvoice import EInvoice, einvoice_in, is_charge, syntax_of, vat_id
from pipelines.formats.einvoice_syntax import Syntax
from pipelines.formats.einvoice_xml import (
    Element,
    as_amount,
    as_count,
    find_all,
    name_of,
    number,
    parse,
    text,
    texts,
)
from pipelines.formats.source import PageSource
from pipelines.formats.typeset import GAP, Cell, Row, TypesetPages

# Longer values are signatures and attached files.
_LONGEST_VALUE = 2000


def open_xml(path: Path, limits: Limits) -> PageSource:
    root = parse(path.read_bytes())
    invoice, syntax = einvoice_in(root), syntax_of(root)
    if invoice and syntax and not invoice.doubt:
        return TypesetPages(_invoice(root, syntax, invoice), limits)
    return TypesetPages(_outline(root), limits, caution=invoice.doubt if invoice else reasons.OTHER_XML)


def _invoice(root: Element, syntax: Syntax, invoice: EInvoice) -> Iterator[Row]:
    title, values = invoice.label.replace("_", " ").capitalize(), invoice.values
    yield (Cell(title, bold=True, size=18),)
    yield GAP
    yield Cell("From", right=0.47, bold=True), Cell("Bill to", left=0.5, bold=True)
    yield (
        Cell(_party(root, syntax.seller, syntax), right=0.47),
        Cell(_party(root, syntax.buyer, syntax), left=0.5),
    )
    yield GAP
    yield from _terms(
        {
            f"{title} number": values["number"],
            "Date": values["date"],
            "Due date": values.get("due_date", ""),
            "Order number": values.get("order_number", ""),
            "Buyer's reference": text(root, syntax.buyer_reference),
            "Refers to invoice": ", ".join(texts(root, syntax.earlier_invoice)),
        }
    )
    yield from _lines(root, syntax, invoice)
    yield from _sums(root, syntax, invoice)
    yield from _terms(
        {
            "Pay to": _party(root, syntax.payee, syntax),
            "Account": "\n".join(texts(root, syntax.account)),
            "Payment reference": text(root, syntax.payment_reference),
            "Payment terms": "\n".join(texts(root, syntax.terms)),
            "Notes": "\n".join(texts(root, syntax.notes)),
            "Files in the XML": "\n".join(
                file.get("filename") or (file.text or "")[:200] for file in find_all(root, syntax.attachments)
            ),
        }
    )


def _party(root: Element, path: str, syntax: Syntax) -> str:
    for party in find_all(root, path):
        ids = dict.fromkeys(
            [vat_id(party, syntax), *(one.replace(" ", "") for one in texts(party, syntax.tax_number))]
        )
        tax_numbers = (f"Tax ID {one}" for one in ids if one)
        names = dict.fromkeys(texts(party, syntax.name))
        return "\n".join([*names, ", ".join(texts(party, syntax.address)), *tax_numbers])
    return ""


def _terms(values: dict[str, str]) -> Iterator[Row]:
    yield from ((Cell(name, right=0.28), Cell(value, left=0.3)) for name, value in values.items() if value)
    yield GAP


def _lines(root: Element, syntax: Syntax, invoice: EInvoice) -> Iterator[Row]:
    def row(item: str, *figures: str, bold: bool = False) -> Row:
        edges = (0.44, 0.56, 0.72, 0.82, 1)
        columns = zip(figures, edges, edges[1:], strict=False)
        return (
            Cell(item, right=0.43, bold=bold),
            *(Cell(*column, bold, flush_right=True) for column in columns),
        )

    if invoice.items:
        yield row("Description", "Quantity", "Unit price", "VAT %", "Amount", bold=True)
    for line, item in zip(find_all(root, syntax.lines), invoice.items, strict=True):
        adjustments = (" ".join(_adjustment(one, syntax)) for one in find_all(line, syntax.line_adjustments))
        about = "\n".join([*dict.fromkeys(texts(line, syntax.item)), *adjustments])
        price, basis = as_amount(number(line, syntax.price)), number(line, syntax.price_basis) or 1
        price += f"\nper {as_count(Decimal(basis))}" if basis != 1 else ""
        yield row(about, item.get("quantity", ""), price, text(line, syntax.rate), item.get("amount", ""))
    yield GAP


def _adjustment(element: Element, syntax: Syntax) -> tuple[str, str]:
    """An allowance or a charge with its reason, and how much it is."""
    kind = "Charge" if is_charge(element, syntax) else "Allowance"
    reason, rate = text(element, syntax.adjustment_reason), as_count(number(element, syntax.adjustment_rate))
    how_much = as_amount(number(element, syntax.adjustment)) or (rate and f"{rate}%")
    return f"{kind} ({reason})" if reason else kind, how_much


def _sums(root: Element, syntax: Syntax, invoice: EInvoice) -> Iterator[Row]:
    values, currency = invoice.values, invoice.values["currency"]
    sums = [
        *(_adjustment(one, syntax) for one in find_all(root, syntax.adjustments)),
        ("Net amount", values.get("net")),
        *((f"VAT at {tax['rate']}% on {tax.get('base', '?')}", tax["amount"]) for tax in invoice.taxes),
        ("VAT", values.get("tax")),
        ("Tax withheld", as_amount(number(root, syntax.withheld) or None)),
        ("Total", values["total"]),
        ("Paid before", as_amount(number(root, syntax.prepaid))),
        ("Amount due", invoice.amount_due),
    ]
    for name, amount in sums:
        if amount:
            bold, shown = name == "Total", amount if amount.endswith("%") else f"{amount} {currency}"
            yield Cell(name, 0.35, 0.72, bold), Cell(shown, 0.72, 1, bold, flush_right=True)
    yield GAP


def _outline(root: Element) -> Iterator[Row]:
    """Every value of a document whose structure is not known, under its own names."""
    yield (Cell(_spaced(root), bold=True, size=18),)
    yield GAP
    for element in root.iterdescendants():
        value = (element.text or "").strip()
        if element.getparent() is root and len(element):
            yield (Cell(_spaced(element), bold=True),)
        elif 0 < len(value) <= _LONGEST_VALUE:
            yield Cell(_spaced(element), 0.02, 0.38), Cell(value, left=0.4)


def _spaced(element: Element) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name_of(element))
