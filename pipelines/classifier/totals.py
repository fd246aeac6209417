"""Tells whether a page's total is negative, as a credit note's may be under the title "Invoice"."""

import re
from decimal import Decimal

from pipelines.analysis.amounts import find_amounts
from pipelines.analysis.layout import LayoutLine, PageLayout
from pipelines.domain.folding import plain

_TOTAL = re.compile(
    r"\b(total[e]?|totaal\w*|gesamt\w*|\w*summe|(rechnungs|end|brutto|zahl)betrag|brutto|factuurbedrag|"
    r"amount due|net a payer|te betalen|zu zahlen|importe total|ttc)\b"
)
# Such totals are often negative on an ordinary invoice.
_PARTIAL = re.compile(
    r"discount|saving|paid|payment|credit|adjust|deposit|allowance|rabatt|nachlass|skonto|abschl|anzahl|zahlungen|remise|"
    r"acompte|descuento|retenc|sconto|ritenut|acconto|korting|betaald"
)


def total_is_negative(page: PageLayout) -> bool:
    """Whether the largest amount that is called a total is negative, and no positive one is as large."""
    labels = (
        line for line in page.lines if _TOTAL.search(own := plain(line.text)) and not _PARTIAL.search(own)
    )
    return max(map(_first_amount, labels), key=lambda total: (abs(total), total), default=0) < 0


def _first_amount(label: LayoutLine) -> Decimal:
    """A later one may be the same total in brackets, with tax or in another currency."""
    amounts = (amount for cell in (label, *label.to_the_right) for amount in find_amounts(cell.text))
    return next((amount.value for amount in amounts if amount.has_cents), Decimal(0))
