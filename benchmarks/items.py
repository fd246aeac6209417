"""How many line items and tax rates are read from the page: `python -m benchmarks.items DATA --cache DIR`.

It reports on the held-out families of `present-day/fields.jsonl`, with the header values as they are read.
Embedded XML is not used. A row is right when its amount and its quantity are.
"""

import time
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer
from rapidfuzz.fuzz import token_set_ratio

from pipelines.analysis.document import DocumentLayout
from pipelines.fields.reader import read_fields
from pipelines.items.header import SUMS, confirmed_by
from pipelines.items.reader import read_items
from tools.items.corpus import labelled_documents


def agrees(true, read):
    """A true value is empty where none is printed, and None where it is unknown."""
    return true is None or (Decimal(true) == Decimal(read) if true and read else not true and not read)


def right_rows(true_rows, items):
    left = list(items)
    for true in true_rows:
        for item in left:
            if agrees(true["amount"], item.amount) and agrees(true["quantity"], item.quantity):
                left.remove(item)
                yield true, item
                break


def counts_of(truth, table):
    pairs = list(right_rows(truth["items"], table.items))
    counts = Counter(true=len(truth["items"]), read=len(table.items), right=len(pairs))
    counts.update(
        tables=bool(truth["items"]), exact=0 < len(pairs) == len(table.items) == len(truth["items"])
    )
    if table.items_sure:
        counts.update(sure=1, sure_read=len(table.items), sure_right=len(pairs))
    for true, item in pairs:
        similarity = token_set_ratio((true["description"] or "").lower(), item.description.lower())
        counts.update(prices=agrees(true["unit_price"], item.unit_price), descriptions=similarity >= 85)
    if truth["taxes"] is not None:
        known = (tax for tax in truth["taxes"] if tax["rate"] and tax["amount"])
        true_taxes = Counter((Decimal(tax["rate"]), Decimal(tax["amount"])) for tax in known)
        taxes = Counter((Decimal(tax.rate), Decimal(tax.amount)) for tax in table.taxes)
        counts.update(
            true_taxes=true_taxes.total(), taxes=taxes.total(), right_taxes=(true_taxes & taxes).total()
        )
    return counts


def confirmations(truth, before, after):
    """The header's values that the table made sure."""
    names = [name for name in SUMS if before.get(name) != after.get(name) and truth[name] is not None]
    return Counter(confirmed=len(names), confirmed_right=sum(agrees(truth[n], after[n].value) for n in names))


def main(data: Path, cache: Annotated[Path, typer.Option(help="Keeps the documents' text.")]) -> None:
    read_items(DocumentLayout({}), {})  # loads the tagger
    groups = defaultdict(Counter)
    for document in labelled_documents(data, cache, held_out=True):
        fields = read_fields(document.pages)
        started = time.process_time()
        table = read_items(DocumentLayout(document.pages), fields)
        spent = Counter(files=1, pages=len(document.pages), seconds=time.process_time() - started)
        spent += confirmations(document.truth, fields, confirmed_by(table, fields))
        source = "  born-digital" if document.pages[1].source == "text" else "  scans and photos"
        for group in ["born-digital, drawn as scans"] if document.drawn_as_scan else ["as they are", source]:
            groups[group] += counts_of(document.truth, table) + spent
    for group, count in groups.items():
        print(
            f"{group}, {count['files']} files: F1 {2 * count['right'] / (count['true'] + count['read']):.3f}",
            f"({count['right']} right of {count['read']} read and {count['true']} true);",
            f"of {count['tables']} tables {count['exact']} exact and {count['sure']} sure,",
            f"with {count['sure_right']} of {count['sure_read']} rows right;",
            f"of the right rows, {count['prices']} unit prices and {count['descriptions']} descriptions;",
            f"taxes {count['right_taxes']} right of {count['taxes']} read and {count['true_taxes']} true;",
            f"header values made sure {count['confirmed_right']} right of {count['confirmed']};",
            f"{1000 * count['seconds'] / count['pages']:.1f} ms a page",
        )


if __name__ == "__main__":
    typer.run(main)
