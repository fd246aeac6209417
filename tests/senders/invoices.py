"""Invoices from one made-up invoicing program, typed as they would look."""

from datetime import UTC, datetime, timedelta

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import field_types
from pipelines.domain.options import Options
from pipelines.domain.record import PageExplanation, Record
from pipelines.domain.result import DocumentResult
from pipelines.flow.values import with_values
from pipelines.senders.confirmed import confirm
from pipelines.senders.memory import PackedDocument, SenderMemory
from tests.fields.pages import page

HAULIER = ("Transports Valbrune SAS", "4 allée des Tilleuls, 71100 Chalon", "FR76398112045")
CARRIER = ("Messageries Corbelin SARL", "19 quai des Tanneurs, 21000 Dijon", "FR40303265045")
GOODS = ("Transport Lyon", "Indexation gazole", "Attente au quai", "Palettes Europe", "Hayon", "Péage")


def invoice(serial, sender=HAULIER, rows=2, foot="", date=None):
    """One typed page, or two if the rows need them. The site books the amount after commission."""
    name, street, vat_id = sender
    gross = 1000 + 100 * serial
    head = f"""
{name}
{street}

Pièce: {26120400 + 37 * serial}                              Halvern France SAS
Date: {date or f"{13 + serial}/12/2026"}                             48 avenue Garnier
Client: C-20417                              69007 Lyon
Dossier: D-{884120 + serial}

FACTURE
Désignation                   Qté            Montant
"""
    items = [f"{GOODS[(serial + row) % 6]:30}{row + 1:<15}{row + serial + 10},00\n" for row in range(rows)]
    sums = f"""
                    Total TTC                {gross},00
                    Commission               {gross * 15 // 100},00
                    Solde agence             {gross * 85 // 100},00
~54
Règlement par virement sous quarante jours. {foot}
TVA intracom. {vat_id}
"""
    return (
        [head + "".join(items) + sums]
        if rows < 30
        else [head + "".join(items[:30]), "".join(items[30:]) + sums]
    )


def truth(serial, sender=HAULIER):
    total = f"{(1000 + 100 * serial) * 85 // 100}.00"
    return {
        "number": str(26120400 + 37 * serial),
        "date": f"2026-12-{13 + serial}",
        "total": total,
        "issuer": sender[0],
    }


def pages_of(typed, **how):
    return {number: page(text, **how) for number, text in enumerate(typed, 1)}


def result_of(pages, known=(), options=None, label="invoice", outcome="routed", title="invoice", **facts):
    facts = {"confidence": 0.9, "explanation": [PageExplanation(page=1, title=title)]} | facts
    record = Record(id="a", source="a", sha256="", label=label, outcome=outcome, reasons=(), **facts)
    result = DocumentResult(record=record, text="\f".join(one.text for one in pages.values()))
    return with_values(result, pages, {}, options or Options(), SenderMemory(map(PackedDocument.of, known)))


def confirmed(typed, given, day=0, label="invoice", options=None, **guess):
    pages, at = pages_of(typed), datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day)
    read = result_of(pages, options=options, **{"label": guess.pop("guess", "invoice")}, **guess).record
    types = field_types((options or Options()).fields)
    return confirm(DocumentLayout(pages), read, types, name=f"day{day}", at=at, label=label, given=given)


def values(result):
    """With a question mark after one that is not sure."""
    return {name: field.value + "?" * (not field.sure) for name, field in result.record.fields.items()}
