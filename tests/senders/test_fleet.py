"""Senders through the real commands, and a running fleet."""

import json
from contextlib import closing

import pytest

from pipelines.classifier.folder import load_model
from pipelines.domain.options import Options
from pipelines.flow import seams
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.senders.memory import PackedDocument, SenderMemory
from tests.senders.invoices import confirmed, invoice, pages_of, truth
from tests.splitting.mail import as_pdf
from tests.support.console import ConsoleSite, as_, tokens
from tests.support.fleet import records_in
from tests.support.servers import eventually
from workers.feedback.known_senders import stored_documents
from workers.runtime.pipelines import Pipelines
from workers.runtime.sender_learning import SenderLearner
from workers.state.senders import CONFIRMED, TO_LEARN
from workers.storage.spool import Spool

ROUTES = [
    {"name": "erp", "when": {"label": "invoice"}, "to": "scanroute-data/erp/{number}", "include": "fields"}
]


def cells(serial):
    [page] = pages_of(invoice(serial)).values()
    return [(595 * line.box.left, 842 * line.box.top, 10, line.text) for line in page.lines]


def write_pdf(path, serial):
    return as_pdf(path, [cells(serial)])


def sure_values(record):
    return {name: field["value"] for name, field in record["fields"].items() if field["sure"]}


def test_a_table_of_booked_invoices_teaches_the_next_one(tiny, tmp_path):
    site = ConsoleSite(tmp_path, model=tiny)
    rows = ["Datei;Klasse;Label;Rechnungsnummer;Betrag;Lieferant", "gone.pdf;;;1;1,00;X"]
    for serial in (0, 1):
        number, _, total, issuer = truth(serial).values()
        file = write_pdf(tmp_path / f"{serial}.pdf", serial).name
        rows.append(f"{file};7;Invoice;{number};{total.replace('.', ',')};{issuer}")
    (tmp_path / "booked.csv").write_text("\r\n".join(rows), "cp1252")

    said = site.run("train", "--fields", "booked.csv", "--out", "warm").stdout
    shown = site.run(
        "classify", write_pdf(tmp_path / "5.pdf", 5), "--model", "warm", "--json", "--include", "fields"
    )

    assert (
        "Skipped gone.pdf" in said and "were not used: klasse" in said and "Learnt from 2 documents" in said
    )
    record = json.loads(shown.stdout)
    assert record["label"] == "invoice" and sure_values(record).items() >= truth(5).items()


def test_a_correction_teaches_the_running_fleet_until_it_is_erased(tiny, tmp_path):
    site = ConsoleSite(tmp_path, model=tiny, routes=ROUTES)
    serials = iter(range(9))

    def next_record():
        serial = next(serials)
        site.drop(f"{serial}.pdf", write_pdf(tmp_path / "next.pdf", serial).read_bytes())
        delivered = lambda: (records_in(site.files(place)).values() for place in ("review", "erp"))  # noqa: E731
        own = lambda: [r for some in delivered() for r in some if r["source"].endswith(f"/{serial}.pdf")]  # noqa: E731
        return serial, site.document(eventually(own, what=site.log)[0]["id"])["record"]

    def once_learnt(holds):
        eventually(lambda: not site.files(f"state/{TO_LEARN}"), what=site.log)
        return eventually(lambda: holds(*next_record()), what=site.log)

    with site.serving():
        _, first = next_record()
        for name in ("issuer", "number", "total"):
            site.act(first["id"], "fields", name=name, value=truth(0)[name])
        site.act(first["id"], "label", label="invoice")
        once_learnt(lambda n, r: r["outcome"] == "routed" and sure_values(r).items() >= truth(n).items())
        site.run("erase", first["id"], "--yes")
        assert not site.files(f"state/{CONFIRMED}")
        once_learnt(lambda _, record: "learnt_from" not in json.dumps(record))
    assert "Valbrune" not in site.log()


@pytest.fixture
def learnt(tiny, tmp_path):
    """A site with no fleet, and a function that learns from its acts and gives what `state` then has."""
    console = {
        "tokens": tokens({"kim": "reviewer"}, kim="hr"),
        "queues": {"staff": {"folder": "staff", "groups": "hr"}},
    }
    site = ConsoleSite(
        tmp_path, model=tiny, console=console, fields={"cost_centre": {"after": "Kostenstelle"}}
    )
    pipelines, state = Pipelines(site.settings, site.state), site.state
    learner = SenderLearner(site.settings, state, None, pipelines, Spool(tmp_path / "learner"), "text")

    def learn():
        while learner.work():
            pass
        assert not list(state.entries(TO_LEARN))
        return [one for entry in state.entries(CONFIRMED) for one in stored_documents(state, entry.key)]

    with site.client() as http, closing(pipelines):
        http.headers.update(as_("kim"))
        yield site, learn


def seed(site, key):
    return site.seed(
        key,
        content=write_pdf(site.folder / "a.pdf", 0).read_bytes(),
        label="invoice",
        fields={},
        fully_read=True,
    )


def test_an_undo_takes_back_what_its_act_taught(learnt):
    site, learn = learnt
    document = seed(site, "a.pdf")
    right = site.act(document, "fields", name="total", value="850.00")["decision"]
    wrong = site.act(document, "fields", name="total", value="150.00")["decision"]
    assert [one.values["total"].slots[0].label for one in learn()] == ["commission"]
    site.act(document, "undo", seen=wrong)
    assert [one.values["total"].value for one in learn()] == ["850.00"]
    site.act(document, "undo", seen=right)
    assert learn() == []


@pytest.mark.parametrize(("key", "is_lent"), [("a.pdf", True), ("staff/a.pdf", False)])
def test_a_closed_document_lends_neither_a_value_nor_an_open_class(learnt, key, is_lent):
    site, learn = learnt
    fields = {"total": {"value": "850.00"}, "cost_centre": {"value": "4711"}}
    site.act(seed(site, key), "decide", label="invoice", fields=fields)
    [confirmed] = learn()
    assert confirmed.values["total"].slots
    assert (confirmed.label == "invoice", "cost_centre" in confirmed.values) == (is_lent, is_lent)


@pytest.mark.parametrize("probability", [0.3, 0.7])
def test_a_known_senders_number_settles_a_doubtful_seam(tiny, tmp_path, probability, monkeypatch):
    monkeypatch.setattr(seams, "in_file", lambda scored, _: dict.fromkeys((2, 3), probability))
    pages = [cells(serial) for serial in (5, 5, 6)]
    memory = SenderMemory([PackedDocument.of(confirmed(invoice(0), truth(0)))])
    with Pipeline(Options(), load_model(tiny), senders=lambda: memory, processes=1) as pipeline:
        [(_, results)] = classify_files(pipeline, [as_pdf(tmp_path / "a.pdf", pages)])
    assert {seam.page for result in results for seam in result.record.doubtful_seams} == {3}
    assert results[0].record.own_pages == (2 if probability > 0.5 else 3)
