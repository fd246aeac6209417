"""Whether a hybrid e-invoice prints what its XML says. People read the one, and programs pay the other."""

import re
from collections.abc import Mapping
from decimal import Decimal

from pipelines.domain.accounts import accounts_in, valid_iban
from pipelines.formats import reasons
from pipelines.formats.einvoice import EInvoice


def disagreement(invoice: EInvoice, text: str, printed: Mapping[str, str]) -> str | None:
    """The reason for a review, if any. `printed` has the fields that were read from `text` for sure."""
    if invoice.doubt:
        return invoice.doubt
    checks = {"number": _number_agrees, "total": _total_agrees, "IBAN": _iban_agrees}
    wrong = [
        name for name, agrees in checks.items() if invoice.is_hybrid and not agrees(invoice, text, printed)
    ]
    return reasons.XML_DISAGREES.format(what=" and the ".join(wrong)) if wrong else None


def _number_agrees(invoice: EInvoice, text: str, printed: Mapping[str, str]) -> bool:
    pieces = re.findall(r"[^\W\d_]+|\d+", invoice.values.get("number", ""))
    pattern = re.compile(r"(?<!\d)" + r"[\W_]{0,3}".join(pieces) + r"(?!\d)", re.IGNORECASE)
    return bool(pattern.search(printed.get("number", text)))


def _total_agrees(invoice: EInvoice, text: str, printed: Mapping[str, str]) -> bool:
    """Signs are left out, since a credit note is printed with a minus or without."""
    if "total" not in invoice.values:
        return True
    total = abs(Decimal(invoice.values["total"]))
    if "total" in printed:
        return abs(Decimal(printed["total"])) in (total, abs(Decimal(invoice.amount_due or total)))
    whole, _, fraction = f"{total:f}".partition(".")
    groups = r"[.,'\u2019\s]?".join(f"{int(whole):,}".split(","))
    decimals = rf"[.,]{fraction}0*" if int(fraction or 0) else r"([.,]0+)?"
    return bool(re.search(rf"(?<!\d)(?<!\d[.,]){groups}{decimals}(?![.,]?\d)", text))


def _iban_agrees(invoice: EInvoice, text: str, printed: Mapping[str, str]) -> bool:
    """A letterhead may list more accounts than the XML, or none. The one to be paid must be among them."""
    if not invoice.ibans or invoice.ibans[0] in "".join(text.upper().split()):
        return True
    return not any(map(valid_iban, accounts_in(text)))
