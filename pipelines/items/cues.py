"""What the tagger is told of each number: its print, its row, its column, its head and its arithmetic."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from pipelines.items.arithmetic import column_runs, row_products, row_sums
from pipelines.items.columns import Head, find_columns
from pipelines.items.rows import Number, Row, groups_in, words_of

# By name. One that is left out is zero.
Cues = dict[str, float]
TIMES = ("x", "X", "\N{MULTIPLICATION SIGN}", "@", "*", "à", "á")
SUMS = frozenset(("total", "subtotal"))
# These are also given as a mean over the number's column.
OF_COLUMNS = (
    "cents",
    "alone",
    "product",
    "first factor",
    "second factor",
    "counts up",
    "same as above",
    "in run",
)


class NumberCues(NamedTuple):
    cues: dict[Number, Cues]
    columns: list[list[Number]]


def describe_numbers(rows: Sequence[Row]) -> NumberCues:
    cues: dict[Number, Cues] = {}
    columns: list[list[Number]] = []
    numbers = [number for row in rows for number in row.numbers]
    rates = sorted({number.size for number in numbers if number.is_percent and 0 < number.size < 30})[:6]
    for row, of_row, head in _rows_in_context(rows):
        for number in row.numbers:
            cues[number] = _print_cues(number) | _neighbour_cues(number) | of_row | _head_cues(number, head)
    for _, on_page in groupby(rows, lambda row: row.page):
        page_rows = list(on_page)
        columns += find_columns(page_rows)
        _add_page_cues(cues, page_rows)
        _add_row_arithmetic(cues, page_rows, rates)
    _add_document_cues(cues, numbers, columns)
    for column in columns:
        _add_column_cues(cues, column)
    for row in rows:
        _add_row_summary(cues, row)
    return NumberCues(cues, columns)


def _print_cues(number: Number) -> Cues:
    printed, before, after = number.printed, number.before, number.after
    letters = sum(map(len, words_of(before + " " + after))) - len(printed.symbol or "")
    next_word = re.match(r" ?([^\W\d_]+)", after)
    return {
        "cents": printed.has_cents,
        "decimals": len(re.split("[.,]", number.text)[-1]) if printed.has_cents else 0,
        "second reading": number.is_second_reading,
        "ambiguous": printed.ambiguous,
        "spaced": " " in number.text,
        "whole": number.size.is_integer(),
        "size": math.log10(1 + number.size),
        "zero": not number.size,
        "one": number.size == 1,
        "negative": number.value < 0,
        "symbol": bool(printed.symbol),
        "percent": number.is_percent,
        "bare digits": math.log1p(len(number.text)) if number.text.isdigit() else 0,
        "leading zero": bool(re.match(r"0\d", number.text)),
        "alone": letters <= 1,
        "cell letters": math.log1p(max(letters, 0)),
        "starts cell": not before.strip(),
        "ends cell": len(after.strip()) <= len(printed.symbol or " "),
        "times after": bool(next_word and next_word[1] in TIMES) or after.lstrip().startswith(TIMES[2:]),
        "times before": before.rstrip()[-2:].strip() in TIMES,
        "unit after": bool(next_word and "unit" in groups_in(next_word[1])),
        "letter after": after[:1].isalpha(),
        "stop after": after[:1] in (".", ")", ","),
        "colon before": before.rstrip().endswith(":"),
        "bracketed": before.count("(") > before.count(")"),
        "height": min(number.line.height / number.row.page.usual_height, 3),
    }


def _neighbour_cues(number: Number) -> Cues:
    """Within its row."""
    row = number.row
    at, position = row.cells.index(number.line), row.numbers.index(number)
    lefts, rights = (
        [other for other in side if not other.is_second_reading and not other.overlaps(number)]
        for side in (row.numbers[:position], row.numbers[position + 1 :])
    )
    left_texts = [*(cell.text for cell in row.cells[:at]), number.before]
    right_texts = [number.after, *(cell.text for cell in row.cells[at + 1 :])]
    label = next((text for text in reversed(left_texts) if sum(map(len, words_of(text))) > 2), "")
    following = next((text for text in right_texts if text.strip()), "")
    return {
        "numbers left": math.log1p(len(lefts)),
        "numbers right": math.log1p(len(rights)),
        "money left": min(sum(other.printed.has_cents for other in lefts), 4),
        "money right": min(sum(other.printed.has_cents and not other.is_percent for other in rights), 4),
        "same left": any(other.size == number.size for other in lefts),
        "same right": any(other.size == number.size for other in rights),
        "larger right": any(other.size > number.size and other.printed.has_cents for other in rights),
        "larger left": any(other.size > number.size and other.printed.has_cents for other in lefts),
        "letters left": math.log1p(sum(len(word) for text in left_texts for word in words_of(text))),
        "letters right": math.log1p(sum(len(word) for text in right_texts for word in words_of(text))),
        "label words": math.log1p(len(words_of(label))),
        "label colon": label.rstrip().endswith(":"),
        "unit follows": len(words_of(following)) <= 2 and "unit" in groups_in(following),
        **{f"label {group}": 1 for group in groups_in(label)},
    }


def _rows_in_context(rows: Sequence[Row]) -> Iterator[tuple[Row, Cues, Head | None]]:
    """Each row with what stands above and below it, and the head that it is under."""
    sums = [row for row in rows if row.numbers and row.groups & SUMS and "carried" not in row.groups]
    head: Head | None = None
    passed = money_rows = since_head = with_money = 0
    for row in rows:
        if row.is_head and not (head and row in head.rows):
            head, since_head = Head(rows, row.index), 0
        last, is_sum = sums[passed - 1] if passed else None, passed < len(sums) and sums[passed] is row
        passed += is_sum
        following = sums[passed] if passed < len(sums) else None
        cues: Cues = {
            "cells": math.log1p(len(row.cells)),
            "row date": row.has_date,
            "row is head": row.is_head,
            "sums above": math.log1p(with_money),
            "sums since head": math.log1p(since_head),
            "near sum above": 1 / (row.index - last.index) if last else 0,
            "near sum below": 1 / (following.index - row.index) if following else 0,
            "money rows above": math.log1p(min(money_rows, 10)),
            **{f"row {group}": 1 for group in row.groups},
        }
        for side, at in (("above", row.index - 1), ("below", row.index + 1)):
            other = rows[at] if 0 <= at < len(rows) and rows[at].page is row.page else None
            cues[f"gap {side}"] = math.log1p(
                abs(other.middle - row.middle) / row.page.usual_height if other else 9
            )
            cues[f"money {side}"] = bool(other and other.has_money)
            cues |= (
                {f"{side} {group}": 1 for group in other.groups & {"tax", "payment", *SUMS}} if other else {}
            )
        yield row, cues, head
        since_head, with_money = since_head + is_sum, with_money + (is_sum and row.has_money)
        money_rows += row.has_money


def _head_cues(number: Number, head: Head | None) -> Cues:
    if head is None:
        return {}
    own, of_cell, offset = head.over(number)
    return {
        "has head": 1,
        "near head": 1 / max(number.row.index - head.rows[-1].index, 1),
        "head on page": head.row.page is number.row.page,
        "head offset": math.log1p(offset),
        **{f"head word {group}": 1 for group in own},
        **{f"head cell {group}": 1 for group in of_cell},
        **{f"table {group}": 1 for group in head.groups},
    }


def _add_page_cues(cues: dict[Number, Cues], rows: Sequence[Row]) -> None:
    page = rows[0].page
    left, right = min(line.left for line in page.lines), max(line.right for line in page.lines)
    width = max(right - left, page.usual_height)
    for number in (number for row in rows for number in row.numbers):
        cues[number] |= {
            "x": (number.right - left) / width,
            "y": number.row.middle,
            "page width": math.log1p(width / page.usual_height),
        }


def _add_row_arithmetic(cues: dict[Number, Cues], rows: Sequence[Row], rates: Sequence[float]) -> None:
    for first, second, amount, exact in row_products(rows, rates):
        within = first.row is second.row is amount.row
        kind = "" if exact and within else " over rows" if exact else " with a rate"
        kind += " by one" * (1 in (first.size, second.size) and kind != " with a rate")
        for number, role in ((first, "first factor"), (second, "second factor"), (amount, "product")):
            cues[number][role + kind] = cues[number][role] = 1
        for factor, other in ((first, second), (second, first)):
            if (not factor.printed.has_cents, -factor.size) > (not other.printed.has_cents, -other.size):
                cues[factor]["plainer factor"] = 1
    for row in rows:
        for first, second, total in row_sums(row):
            smaller, larger = sorted((first, second), key=lambda number: number.size)
            cues[smaller]["smaller addend"] = cues[larger]["larger addend"] = cues[total]["row sum"] = 1


def _add_document_cues(
    cues: dict[Number, Cues], numbers: Sequence[Number], columns: Sequence[Sequence[Number]]
) -> None:
    runs = column_runs(columns, numbers)
    money = [number for number in numbers if number.printed.has_cents or number.printed.symbol]
    largest = max((number.size for number in money), default=0)
    in_sums = {number.size: number.row.index for number in numbers if number.row.groups & SUMS}
    rows_with: defaultdict[float, set[int]] = defaultdict(set)
    for number in numbers:
        rows_with[number.size].add(number.row.index)
    seen: Counter[float] = Counter()
    for number in numbers:
        cues[number] |= {
            "in run": number in runs.longest_through,
            "run length": math.log1p(min(runs.longest_through.get(number, 0), 8)),
            "sums run": math.log1p(min(runs.longest_summed_by.get(number, 0), 8)),
            "share of largest": min(number.size / largest, 2) if largest else 0,
            "document has money": bool(money),
            "printed before": math.log1p(min(seen[number.size], 4)),
            "rows with it": math.log1p(min(len(rows_with[number.size]), 6)),
            "in later sum": in_sums.get(number.size, -1) > number.row.index,
            "later page": number.row.page is not numbers[0].row.page,
        }
        seen[number.size] += 1


def _add_column_cues(cues: dict[Number, Cues], column: Sequence[Number]) -> None:
    for upper, lower in pairwise(column):
        distance = 1 / (lower.row.index - upper.row.index)
        cues[upper]["near below"] = cues[lower]["near above"] = distance
        cues[lower]["same as above"] = upper.size == lower.size
        for one, other, side in ((upper, lower, "below"), (lower, upper, "above")):
            cues[one] |= {
                f"counts with {side}": lower.size - upper.size in (1, 10),
                f"larger {side}": other.size > one.size,
                f"like row {side}": abs(other.row.cells[0].left - one.row.cells[0].left) < one.line.height,
                f"more numbers {side}": math.tanh(len(other.row.numbers) - len(one.row.numbers)),
                f"product {side}": cues[other].get("product", 0),
                f"column sum {side}": bool(other.row.groups & SUMS) or cues[other]["sums run"] > 0,
            }
        cues[lower]["counts up"] = cues[lower]["counts with above"]
    means = {
        f"column {name}": sum(cues[number].get(name, 0) for number in column) / len(column)
        for name in OF_COLUMNS
    }
    sums_above = 0
    for number in column:
        cues[number] |= means | {
            "column length": math.log1p(min(len(column), 10)),
            "column sums above": min(sums_above, 2),
        }
        sums_above += bool(number.row.groups & SUMS) or cues[number]["sums run"] > 1.2


def _add_row_summary(cues: dict[Number, Cues], row: Row) -> None:
    """What holds for any number of a row says something of the others."""
    names = ("product", "run length", "sums run", "row sum", "head cell quantity", "head cell amount")
    summary = {
        f"row has {name}": max((cues[one].get(name, 0) for one in row.numbers), default=0) for name in names
    }
    for number in row.numbers:
        cues[number] |= summary
