"""What lists and confirmed documents are worth: `python -m benchmarks.senders --help`.

`first` and `later` run whole documents through the pipeline, with the starter and the default settings. They
report on the held-out families of DATA, or with --tuning on the others.
"""

import csv
import json
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import mean

import pypdfium2
import typer

from pipelines.analysis.document import DocumentLayout
from pipelines.classifier.folder import load_model
from pipelines.domain.fields import BUILT_IN, KEY_FIELDS, comparable
from pipelines.domain.options import Options
from pipelines.domain.touchless import is_touchless
from pipelines.evaluation.field_figures import field_figures
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.flow.values import with_values
from pipelines.senders.confirmed import confirm, terms_of
from pipelines.senders.known_values import read_known_values
from pipelines.senders.memory import PackedDocument, SenderMemory
from pipelines.training.senders import train_senders
from tests.senders.invoices import invoice, pages_of, result_of, truth
from tools.corpus import MOST_PAGES_DRAWN, draw_as_scan, read_manifest

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
SYLLABLES = [
    start + end
    for start in ["b", "br", "c", "d", "f", "g", "k", "l", "m", "n", "p", "r", "s", "st", "t", "v"]
    for end in ("a", "el", "in", "or", "u")
]


@app.command()
def first(data: Path, rows: int = 100_000, tuning: bool = False) -> None:
    """A sender's first document, with a list of all labelled issuers among made-up ones."""
    known = read_known_values(data / "present-day/fields.jsonl").documents
    suppliers = defaultdict(lambda: {"name": "", "vat_id": set(), "iban": set()})
    for document in (document for document in known if document.values.get("issuer")):
        row = suppliers[comparable(document.values["issuer"][0], "name")]
        row["name"] = document.values["issuer"][0]
        for column in ("vat_id", "iban"):
            row[column].update(document.values.get(column, ()))
    listed = [(row["name"], ";".join(row["vat_id"]), ";".join(row["iban"])) for row in suppliers.values()]
    listed += [(name, vat_id, "") for name, _, vat_id in _made_up_senders(rows - len(listed))]
    with tempfile.TemporaryDirectory() as folder:
        with (table := Path(folder, "suppliers.csv")).open("w", newline="") as lines:
            csv.writer(lines).writerows([("name", "vat_id", "iban"), *listed])
        options = Options(lists={"suppliers": table}, parties={"issuer": "suppliers"})
        _report(_chosen(known, data, tuning), options, load_model(None), Path(folder), tuning)


@app.command()
def later(data: Path, tuning: bool = False, labels: bool = True) -> None:
    """A series' third and later documents, after `train --fields` on the first two of every series."""
    table, manifest, series = data / "present-day/series.jsonl", read_manifest(data), defaultdict(list)
    kinds = {file.path: file.kind for file in manifest.values()}
    for document, line in zip(
        read_known_values(table).documents, table.read_text().splitlines(), strict=True
    ):
        series[json.loads(line)["family"]].append(
            document._replace(label=kinds[document.file] if labels else None)
        )
    with tempfile.TemporaryDirectory() as folder:
        confirmed = [document for documents in series.values() for document in documents[:2]]
        train_senders(confirmed, load_model(None), Options(), Path(folder))
        rest = [document for documents in series.values() for document in documents[2:]]
        _report(_chosen(rest, data, tuning), Options(), load_model(Path(folder)), Path(folder), tuning)


@app.command()
def many(senders: int = 10_000, tried: int = 100) -> None:
    """Made-up senders who all use one invoicing program. Every other one is booked after commission."""
    everyone, known = _made_up_senders(senders + tried), []

    def values(number, serial):
        gross = {"total": f"{1000 + 100 * serial}.00"} if number % 2 else {}
        return truth(serial, everyone[number]) | gross

    def confirmed(number, serial):
        document = DocumentLayout(pages_of(invoice(serial, everyone[number])))
        given, at = values(number, serial), datetime.now(UTC)
        return confirm(
            document, read[serial], BUILT_IN, name=str(number), at=at, label="invoice", given=given
        )

    def copied(number, serial):
        """Of a sender that is not tried, to save time: another's places, with its own name and words."""
        one, name = patterns[number % 2, serial], everyone[number][0]
        slots = tuple(slot._replace(text=name) for slot in one.values["issuer"].slots)
        issuer = one.values["issuer"].model_copy(update={"value": name, "slots": slots})
        terms = terms_of(invoice(serial, everyone[number])[0]).tobytes()
        own = {"id": str(number), "packed_terms": terms, "values": one.values | {"issuer": issuer}}
        return one.model_copy(update=own | {"confirmed_at": datetime.now(UTC)})

    # The general model reads every such page alike, apart from its sender.
    read = {serial: result_of(pages_of(invoice(serial))).record for serial in (0, 1)}
    for record in read.values():
        for name in ("issuer", "vat_id"):
            record.fields.pop(name, None)
    patterns = {(number, serial): confirmed(number, serial) for number in (0, 1) for serial in (0, 1)}
    sample = set(Random(0).sample(range(senders), tried))
    for number in range(senders):
        make = confirmed if number in sample else copied
        known += [PackedDocument.of(make(number, serial)) for serial in (0, 1)]
    started, memory = time.process_time(), SenderMemory(known)
    megabytes = sum(len(one.content) + 3 * one.terms.nbytes for one in known) / 1e6
    print(f"{len(known)} documents: {megabytes:.0f} MB, indexed in {time.process_time() - started:.2f} s")

    seconds, counts = defaultdict(list), defaultdict(int)
    for number in [*sample, *range(senders, senders + tried)]:
        pages, is_known = pages_of(invoice(5, everyone[number], rows=1 + number % 12)), number < senders
        blank = result_of(pages)
        for name, some in (("none", SenderMemory()), ("all", memory)):
            started = time.process_time()
            fields = with_values(blank, pages, {}, Options(), some).record.fields
            seconds[name, is_known].append(time.process_time() - started)
        sure = {name: field.value for name, field in fields.items() if field.sure}
        is_own = sure.get("issuer", everyone[number][0]) == everyone[number][0]
        is_lent = not is_known and sure.get("total") == truth(5)["total"] and fields["total"].learnt_from
        is_swapped = is_known and sure.get("total") not in (None, values(number, 5)["total"])
        counts["confused", is_known] += bool(not is_own or is_lent or is_swapped)
        counts["right", is_known] += sure.items() >= values(number, 5).items()
    for name, is_known in (("known", True), ("unknown", False)):
        added = 1000 * (mean(seconds["all", is_known]) - mean(seconds["none", is_known]))
        confused, right = counts["confused", is_known], f"{counts['right', True]} right and sure, " * is_known
        print(f"{tried} {name} senders: {right}{confused} confused, {added:.1f} ms more a page")


def _made_up_senders(count):
    random, names = Random(1), {}

    def word():
        return "".join(random.choices(SYLLABLES, k=3)).title()

    while len(names) < count:
        trade = random.choice(["Transports", "Messageries", word()])
        name = f"{trade} {word()} {random.choice(['SAS', 'SARL'])}"
        street = f"{random.randint(1, 99)} rue {word()}, {random.randint(10000, 99999)} {word()}"
        names[comparable(name, "name")] = (name, street, f"FR{random.randrange(10**10, 10**11)}")
    return list(names.values())


def _chosen(documents, data, tuning):
    held_out = {file.path for file in read_manifest(data).values() if file.held_out}
    complete = (one for one in documents if all(one.values.get(name) for name in KEY_FIELDS))
    return [one for one in complete if (one.file in held_out) != tuning]


def _report(documents, options, model, folder, tuning):
    scans = []
    for number, document in enumerate(one for one in documents if _can_be_drawn(one.file)):
        draw_as_scan(
            document.file, scan := folder / f"{number}-{document.file.parent.name}-{document.file.name}"
        )
        scans.append(document._replace(file=scan))
    with Pipeline(options, model, include=["fields"]) as pipeline:
        for name, some in (("As they came", documents), ("Drawn as scans", scans)):
            results = classify_files(pipeline, [one.file for one in some])
            pairs = [(one, found[0].record) for one, (_, found) in zip(some, results, strict=True)]
            figures = field_figures(pairs, BUILT_IN)
            touchless = round((figures.touchless or 0) * len(some))
            right, issuer = round((figures.touchless_right or 0) * touchless), figures.fields["issuer"]
            print(
                f"{name}: {touchless} of {len(some)} touchless, {right} of them right;",
                f"issuer {issuer}",
                flush=True,
            )
            for one, record in pairs if tuning else ():
                _explain(one, record)


def _explain(document, record):
    faults = [] if record.outcome == "routed" else [record.reason_code]
    for name in KEY_FIELDS:
        field, kind = (record.fields or {}).get(name), BUILT_IN[name]
        is_right = field and comparable(field.value, kind) == comparable(document.values[name][0], kind)
        faults += [f"{name} wrong"] * (not is_right) + [f"{name} unsure"] * bool(is_right and not field.sure)
    if faults:
        print(
            f"  {document.file.parent.name}/{document.file.name}{' (touchless)' * is_touchless(record)}:",
            *faults,
        )


def _can_be_drawn(file):
    pdf = pypdfium2.PdfDocument(file) if file.suffix == ".pdf" else ()
    return 0 < len(pdf) <= MOST_PAGES_DRAWN and pdf[0].get_textpage().count_chars() > 0


if __name__ == "__main__":
    app()
