"""The total, by its label and by arithmetic."""

from collections.abc import Iterator
from decimal import Decimal

from pipelines.analysis.amounts import as_text
from pipelines.analysis.kinds import DocumentKind
from pipelines.fields.amount_labels import Amount, Role
from pipelines.fields.arithmetic import HIGHEST_TAX_SHARE, MOST_OF_A_ROLE, Arithmetic, rounds_to
from pipelines.fields.candidates import Candidate

LABEL_SCORES: dict[Role | None, float] = {
    Role.GROSS: 0.92,
    Role.DUE: 0.88,
    Role.TOTAL: 0.8,
    Role.NET: 0.42,
    Role.PAID: 0.4,
}
TOTALS = (Role.GROSS, Role.DUE, Role.TOTAL)
# These often end with their net total.
WITHOUT_TAX = (DocumentKind.ORDER, DocumentKind.CONFIRMATION, DocumentKind.QUOTE)


def total_candidates(sums: Arithmetic, kind: DocumentKind | None) -> Iterator[Candidate]:
    yield from _computed(sums)
    scores = {size: _label_score(prints) for size, prints in sums.by_size.items() if size}
    if (
        kind in WITHOUT_TAX
        and not sums.sizes(*TOTALS, Role.TAX)
        and (net := max(sums.sizes(Role.NET), default=0))
    ):
        scores[Decimal(net)] += 0.35
    labelled = sorted((size for size in scores if scores[size] >= 0.5), key=lambda size: -scores[size])
    labelled = labelled[:MOST_OF_A_ROLE]
    largest = sorted((size for size in scores if _could_be_total(sums.by_size[size])), reverse=True)[:3]
    considered = {*labelled, *largest, *sums.sizes(Role.NET, Role.PAID), *sums.settled} & scores.keys()
    rivals = {*labelled, *largest[:1], *sums.settled}
    for size in sorted(considered, reverse=True):
        prints = sums.by_size[size]
        best = max(prints, key=_score_of)
        adds_up, is_settled = sums.adds_up(size), size in sums.settled
        score = max(scores[size], 0.16 * (size in largest)) + 0.22 * adds_up + 0.3 * is_settled
        score += 0.05 * (size == max(labelled or largest, default=None))
        score += 0.04 * bool(best.printed.symbol) + 0.04 * (len(prints) > 1)
        score -= 0.45 * any(_gives_way(sums, size, other) for other in rivals - {size})
        checked = adds_up or is_settled
        doubtful = best.printed.ambiguous or (not checked and _is_suspect(sums, best, size in largest[:1]))
        yield Candidate(as_text(best.printed.value), score, best.span, doubtful, checked)


def _score_of(amount: Amount) -> float:
    return LABEL_SCORES.get(amount.role, 0) * amount.strength


def _label_score(prints: list[Amount]) -> float:
    """Two kinds of label for one amount, such as "total" and "paid", bear each other out."""
    roles = {amount.role for amount in prints if _score_of(amount) > 0.3} - {Role.NET}
    return max(map(_score_of, prints)) + 0.08 * (len(roles) > 1)


def _could_be_total(prints: list[Amount]) -> bool:
    return any(amount.printed.has_cents and amount.role in (None, *LABEL_SCORES) for amount in prints)


def _is_suspect(sums: Arithmetic, total: Amount, is_largest: bool) -> bool:
    """For a total that no sum bears out."""
    is_of_a_section = any(net > total.size for net in sums.sizes(Role.NET)) and not sums.sizes(Role.DISCOUNT)
    is_read_once = total.span.line.page.source == "ocr" and len(sums.by_size[total.size]) == 1
    may_be_misread = is_read_once and not (is_largest and total.span.confidence > 0.98)
    return is_of_a_section or may_be_misread or sums.is_contradicted(total)


def _gives_way(sums: Arithmetic, size: Decimal, other: Decimal) -> bool:
    """Whether this amount is only a step on the way to the other, or what is left to pay of it."""
    if other not in sums.sizes(*TOTALS, Role.NET, Role.PAID):
        # On a crumpled page, the labels may have slipped by a row.
        return any(len(run) < 4 and run[0].size == size < other / 4 for run in sums.runs(other))
    # A note of 100.00 for a total of 99.70 is no rounding.
    if rounds_to(size, other) and (abs(other - size) < 0.05 or other in sums.sizes(*TOTALS)):
        first, second = (sums.amounts.index(sums.by_size[value][0]) for value in (size, other))
        return first < second or bool(sums.sizes(Role.ROUNDING))
    if other - size in sums.tax_sizes and other < size * (1 + HIGHEST_TAX_SHARE):
        return True
    if other > size and size in sums.sizes(Role.DUE) - sums.sizes(Role.GROSS, Role.TOTAL):
        return any(a.role in (Role.GROSS, Role.TOTAL) and a.strength >= 0.9 for a in sums.by_size[other])
    return any(run[-1].size == size and len(run) < 8 for run in sums.runs(other))


def _computed(sums: Arithmetic) -> Iterator[Candidate]:
    """Where OCR lost the total, or garbled it, the net amount and the tax still give it."""
    nets, taxes = sums.with_role(Role.NET), sums.tax_lines
    totals = [amount for amount in sums.with_role(*TOTALS) if amount.strength > 0.5]
    if not nets or not taxes or nets[-1].span.line.page.source != "ocr":
        return
    rest = sums.amounts[sums.amounts.index(nets[-1]) + 1 :]
    is_garbled = all(total.span.confidence < 0.8 and not sums.adds_up(total.size) for total in totals)
    if is_garbled and all(amount in taxes or amount in totals for amount in rest if amount.role):
        value = nets[-1].printed.value + sum(tax.printed.value for tax in taxes)
        if abs(value) not in sums.by_size:
            yield Candidate(as_text(value), 0.95, (totals or nets)[-1].span, doubtful=True)
