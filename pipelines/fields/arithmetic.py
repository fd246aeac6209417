"""Candidates for total, net and tax, with how each adds up with the others.

Signs are left aside, so that a credit note is checked like an invoice.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

import numpy as np

from pipelines.analysis.amounts import PrintedAmount, as_text
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import TextSpan
from pipelines.domain.fields import FieldValue
from pipelines.fields.candidates import Candidate, bucket, cues

RATE = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?%")
USUAL_RATES = np.array(
    [4, 5, 5.5, 6, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 15, 16, 17, 18, 19, 19.6, 20, 21, 22, 23, 24, 25]
)
HIGHEST_RATE = 30
CASH_ROUNDING = Decimal("0.05")
# These bound the time that a page full of numbers takes.
MOST_SIZES, MOST_SUMS, MOST_ROWS, MOST_RATES = 120, 200, 40, 8


class Amounts(NamedTuple):
    candidates: list[Candidate]
    # The key of each value that is part of a sum, with that sum's.
    addends: list[tuple[str, str]]


def amount_candidates(document: DocumentLayout) -> Amounts:
    found = [
        candidate
        for line in document.lines
        for printed in document.amounts_in(line)
        for candidate in _readings(TextSpan(line, printed.start, printed.end), printed)
    ]
    money = [candidate for candidate in found if "like_money" in candidate.cues and _cents(candidate)]
    money = money or [candidate for candidate in found if _cents(candidate)]
    rates = sorted({float(rate.replace(",", ".")) for rate in RATE.findall(document.text)})
    rates = [rate for rate in rates if 0 < rate <= HIGHEST_RATE][:MOST_RATES]
    # Totals stand at the end.
    sizes = sorted(islice(dict.fromkeys(map(_cents, reversed(money))), MOST_SIZES))
    found += _unprinted_sums(money, set(sizes), rates)
    sizes = sorted({*sizes, *(_cents(candidate) for candidate in found if "unprinted" in candidate.cues)})
    facts, sums = _relations(sizes, rates)
    for candidate, length in _column_sums(money):
        candidate.cues.append(f"adds_column={bucket(length)}")
        facts[_cents(candidate)].add("adds_a_column")
    values = defaultdict(set)
    for candidate in found:
        size = _cents(candidate)
        values[size].add(candidate.key)
        candidate.cues.extend(sorted(facts[size]))
        if sizes:
            larger = len(sizes) - bucket(size, sizes)
            share = bucket(size / sizes[-1], (1e-9, 0.01, 0.04, 0.1, 0.21, 0.5, 0.78, 0.96, 1, 1.001))
            candidate.cues.extend(cues(larger=bucket(larger), share_of_largest=share))
    return Amounts(found, [(a, b) for part, whole in sums for a in values[part] for b in values[whole]])


def adds_up(document: DocumentLayout, *total_net_tax: FieldValue) -> bool:
    """What net and tax leave of the total must be rounding, or be printed, as shipping or a discount is."""
    total, net, tax = (abs(Decimal(field.value)) for field in total_net_tax)
    rest = abs(total - net - tax)
    printed = (abs(amount.value) for line in document.lines for amount in document.amounts_in(line))
    return rest <= CASH_ROUNDING or rest in printed


def _readings(span: TextSpan, printed: PrintedAmount) -> Iterator[Candidate]:
    is_alone = not re.search(r"\w", span.after)
    like_money = bool(printed.has_cents or printed.symbol or (is_alone and not span.text.isdigit()))
    if not like_money and (not is_alone or len(span.text) > 8):
        return
    facts = cues(
        like_money=like_money,
        cents=printed.has_cents,
        symbol=bool(printed.symbol),
        zero=not printed.value,
        negative=printed.value < 0,
        ambiguous=printed.ambiguous,
    )
    yield Candidate("amount", as_text(printed.value), span, facts)
    if printed.value < 0:  # brackets and dashes are not always a sign
        yield Candidate("amount", as_text(-printed.value), span, [*facts, "sign_ignored"])
    if printed.ambiguous:
        other = printed.value * 1000 if printed.has_cents else printed.value / 1000
        yield Candidate("amount", as_text(other), span, [*facts, f"other_mark={printed.has_cents}"])


def _cents(candidate: Candidate) -> int:
    return round(abs(float(candidate.value)) * 100)


def _relations(sizes: list[int], rates: list[float]) -> tuple[dict[int, set[str]], list[tuple[int, int]]]:
    """The cues of each size, and each addend with its sum."""
    facts: dict[int, set[str]] = defaultdict(set)
    sums = []
    known = np.array(sizes, np.int64)
    for low, high in np.argwhere(np.triu(np.isin(known[:, None] + known, known), 1))[-MOST_SUMS:]:
        tax, net = sizes[low], sizes[high]
        if _is_share(tax, net, rates):
            how = "printed rate"
        elif _is_share(tax, net, USUAL_RATES.tolist()):
            how = "usual rate"
        else:
            how = "some rate" if 100 * tax < HIGHEST_RATE * net else "no rate"
        for role, size in (("tax", tax), ("net", net), ("gross", tax + net)):
            facts[size].add(f"{role} at {how}")
        sums += [(tax, tax + net), (net, tax + net)]
    for rate in rates:
        for name, share in (("on top", rate / 100), ("included", rate / (100 + rate))):
            for low, high in np.argwhere(np.abs(known[:, None] - known * share) <= 1):
                facts[sizes[low]].add(f"tax {name}")
                facts[sizes[high]].add(f"has tax {name}")
    return facts, sums


def _is_share(tax: int, net: int, rates: list[float]) -> bool:
    rounding = 1.5 if tax % 100 else 50
    return any(abs(net * rate / 100 - tax) <= min(rounding, max(1.5, tax / 500)) for rate in rates)


def _columns(money: list[Candidate]) -> Iterator[tuple[Candidate, list[Candidate]]]:
    """Each of the last amounts, with those above it from the nearest."""
    plain = [one for one in money if "sign_ignored" not in one.cues][-MOST_SIZES:]
    for at, candidate in enumerate(plain):
        line = candidate.span.line
        above = (
            other
            for other in reversed(plain[:at])
            if (cell := other.span.line) is not line
            and cell.overlap(line) > 0
            and not re.search(r"\d", other.span.after)
        )
        yield candidate, list(islice(above, MOST_ROWS))


def _column_sums(money: list[Candidate]) -> Iterator[tuple[Candidate, int]]:
    """Those that add up the amounts right above them, one of which may be a discount, and how many."""
    for candidate, above in _columns(money):
        size, reached, seen = _cents(candidate), 0, set()
        for length, addend in enumerate(map(_cents, above), 1):
            reached += addend
            seen.add(2 * addend)
            if length > 1 and addend and (reached == size or reached - size in seen):
                yield candidate, length
                break


def _unprinted_sums(money: list[Candidate], sizes: set[int], rates: list[float]) -> list[Candidate]:
    """A tax at several rates, and the net amounts under it, are often not added up in print."""
    sums = {}
    for candidate, above in _columns(money[-MOST_ROWS:]):
        parts = [candidate]
        for other in above[:2]:
            parts.append(other)
            if (size := sum(map(_cents, parts))) in sizes:
                continue
            closes = any(size + known in sizes for known in sizes)
            if closes or all(any(_is_share(_cents(part), net, rates) for net in sizes) for part in parts):
                value = as_text(sum((Decimal(part.value) for part in parts), Decimal(0)))
                facts = cues(unprinted=True, addends=len(parts), closes=closes)
                sums[value] = Candidate("amount", value, other.span, facts)
    return list(sums.values())
