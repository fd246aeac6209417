"""How a document's amounts add up. Signs are left aside, so that a credit note is checked like an invoice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from pipelines.analysis.document import DocumentLayout
from pipelines.fields.amount_labels import TOTAL, Amount, Role, labelled_amounts

CENT = Decimal("0.01")
HIGHEST_TAX_SHARE = Decimal("0.3")
RATE = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?%")
# These bound the time that a page full of numbers takes.
MOST_RATES, MOST_ROWS, MOST_OF_A_ROLE, MOST_PRINTS = 8, 60, 24, 4


class Arithmetic:
    def __init__(self, document: DocumentLayout) -> None:
        self.amounts = labelled_amounts(document)
        by_size: dict[Decimal, list[Amount]] = defaultdict(list)
        self._by_role: dict[Role | None, list[Amount]] = defaultdict(list)
        for amount in self.amounts:
            by_size[amount.size].append(amount)
            self._by_role[amount.role].append(amount)
        self.by_size = dict(by_size)
        rates = {Decimal(rate.replace(",", ".")) / 100 for rate in RATE.findall(document.text)}
        self.rates = sorted(rate for rate in rates if 0 < rate <= HIGHEST_TAX_SHARE)[:MOST_RATES]

    def with_role(self, *roles: Role) -> list[Amount]:
        return [amount for role in roles for amount in self._by_role[role][-MOST_OF_A_ROLE:]]

    def sizes(self, *roles: Role) -> set[Decimal]:
        """Of the amounts that are plainly labelled so."""
        return {amount.size for amount in self.with_role(*roles) if amount.strength > 0.5}

    @cached_property
    def settled(self) -> set[Decimal]:
        """What a customer paid: the cash less the change."""
        return {paid - change for paid in self.sizes(Role.PAID) for change in self.sizes(Role.CHANGE)}

    @cached_property
    def tax_lines(self) -> list[Amount]:
        """One for each tax or rate, though the document may print it twice."""
        lines = (a for a in self.with_role(Role.TAX) if a.size and a.strength > 0.8)
        return list({(a.size, a.label): a for a in lines if not TOTAL.search(a.label)}.values())

    @cached_property
    def rated_taxes(self) -> dict[Amount, Decimal]:
        """For each printed rate, the largest amount that is that share of another, with that other."""
        found = (max(self._shares(rate), key=lambda pair: pair[1], default=None) for rate in self.rates)
        return dict(filter(None, found))

    def _shares(self, rate: Decimal) -> Iterator[tuple[Amount, Decimal]]:
        for base, prints in self.by_size.items():
            share = (base * rate).quantize(CENT, "ROUND_HALF_UP")
            for tax in self.by_size.get(share, [])[:MOST_OF_A_ROLE] if share else ():
                if tax.role is Role.TAX or any(other.span.line in tax.span.line.row for other in prints):
                    yield tax, base

    @cached_property
    def tax_sizes(self) -> set[Decimal]:
        """All that may be a tax, and the sums over the rates."""
        single = {amount.size for amount in (*self.with_role(Role.TAX), *self.rated_taxes)}
        return {*single, sum_of(self.tax_lines), sum_of(list(self.rated_taxes))} - {Decimal(0)}

    def adds_up(self, size: Decimal) -> bool:
        """Whether it is the sum of the amounts above it, or of a tax and another amount."""
        return any(self.runs(size)) or any(
            tax < HIGHEST_TAX_SHARE * size and size - tax in self.by_size for tax in self.tax_sizes
        )

    def is_contradicted(self, total: Amount) -> bool:
        """Whether a net amount and a tax stand right above it, and give another sum."""
        above = self._column_above(total)[:2]
        if [amount.role for amount in above] != [Role.TAX, Role.NET]:
            return False
        tax, net = (amount.size for amount in above)
        return min(abs(net + tax - total.size), abs(net - total.size)) > 5 * CENT

    def runs(self, size: Decimal) -> Iterator[list[Amount]]:
        """The amounts right above a total that add up to it, from the lowest."""
        for total in (a for a in self.by_size.get(size, [])[-MOST_PRINTS:] if a.role is not Role.NET):
            run: list[Amount] = []
            reached = Decimal(0)
            for amount in self._column_above(total):
                if amount.role in (Role.PAID, Role.CHANGE, Role.OTHER):
                    break
                run.append(amount)
                taken_off = amount.role is Role.DISCOUNT or amount.printed.value * total.printed.value < 0
                reached += -amount.size if taken_off else amount.size
                if reached == size and sum(bool(part.size) for part in run) > 1:
                    yield run
                    break

    def _column_above(self, total: Amount) -> list[Amount]:
        line = total.span.line
        column = [
            amount
            for amount in self.amounts
            if (other := amount.span.line).page is line.page
            and other.middle < line.middle - line.height / 3
            and other.overlap(line) > -line.height
            and amount.printed.has_cents
            and not re.search(r"\d", amount.span.after)
        ]
        return column[::-1][:MOST_ROWS]


def sum_of(amounts: list[Amount]) -> Decimal:
    return sum((amount.size for amount in amounts), Decimal(0))


def rounds_to(exact: Decimal, rounded: Decimal) -> bool:
    """Cash is rounded to five cents, and in some countries a bill to the whole unit."""
    return any(
        exact % unit and not rounded % unit and abs(exact - rounded) <= most
        for unit, most in ((5 * CENT, 4 * CENT), (100 * CENT, 50 * CENT))
    )
