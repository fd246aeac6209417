"""The tax at all rates together. It is sure only where it fits the total."""

from collections.abc import Iterator
from decimal import Decimal

from pipelines.analysis.amounts import as_text
from pipelines.fields.amount_labels import TOTAL, Amount, Role
from pipelines.fields.arithmetic import CENT, HIGHEST_TAX_SHARE, Arithmetic, sum_of
from pipelines.fields.candidates import SURE_SCORE, Candidate


def tax_candidates(sums: Arithmetic, total: Decimal) -> Iterator[Candidate]:
    """The total is zero where none was found."""
    whole = abs(total)
    addends = [amount for run in sums.runs(whole) for amount in run]
    for size, amount, score in _readings(sums):
        if whole and size > HIGHEST_TAX_SHARE * whole:
            continue
        net = whole - size
        net_is_printed = size and (net in sums.by_size or net == sum(sums.rated_taxes.values()))
        if net_is_printed or any(abs(net * rate - size) <= CENT for rate in sums.rates):
            score += 0.4
        elif amount.size == size and amount in addends and _is_all_tax(sums, amount):
            score += 0.22
        score += 0.25 * (not size and whole in sums.sizes(Role.NET))
        value = size.copy_sign(total) if size else size
        yield Candidate(as_text(value), score, amount.span, checked=score >= SURE_SCORE)


def _readings(sums: Arithmetic) -> Iterator[tuple[Decimal, Amount, float]]:
    """Single amounts, and sums over the rates, each with where it stands and its score so far."""
    for amount in sums.with_role(Role.TAX):
        score = 0.5 + 0.08 * amount.strength if amount.strength > 0.5 else 0.2
        yield amount.size, amount, score + 0.05 * bool(TOTAL.search(amount.label))
    for amount in sums.rated_taxes:
        yield amount.size, amount, 0.42 if amount.role is Role.TAX else 0.22
    for parts, score in ((sums.tax_lines, 0.5), (list(sums.rated_taxes), 0.42)):
        if len(parts) > 1:
            yield sum_of(parts), parts[0], score


def _is_all_tax(sums: Arithmetic, amount: Amount) -> bool:
    return sums.tax_lines == [amount] or (amount.role is Role.TAX and bool(TOTAL.search(amount.label)))
