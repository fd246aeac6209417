import re
from itertools import product

import pytest

from pipelines.classifier.folder import load_model
from pipelines.domain.options import Options
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.samples.generate import as_scan, sample_page, sample_pdf
from pipelines.samples.present_day import LANGUAGES, TITLES, trade_pdf
from pipelines.samples.sheet import Sheet, to_pdf

KINDS = ("invoice", "letter", "memo", "email", "resume")


def test_the_starter_fits_the_backbone_and_ocr_that_feed_it(tmp_path):
    for kind in KINDS:
        sample_page(kind).save(tmp_path / f"{kind}.png")
        (tmp_path / f"{kind}.pdf").write_bytes(sample_pdf(kind))
    with Pipeline(Options(text_check="always"), load_model(None), processes=1) as pipeline:
        for path, (result,) in classify_files(pipeline, sorted(tmp_path.iterdir())):
            seen = result.record.explanation[0]
            assert (result.record.label, seen.text.label) == (path.stem, path.stem)
            assert result.record.outcome == "routed"


def records_of(folder):
    with Pipeline(Options(), load_model(None), processes=1) as pipeline:
        return {
            path.stem: parts[0].record for path, parts in classify_files(pipeline, sorted(folder.iterdir()))
        }


def test_the_title_decides_between_documents_of_trade_in_six_languages(tmp_path):
    for number, (kind, language) in enumerate(product(TITLES, LANGUAGES)):
        pdf, name = trade_pdf(kind, language), f"{kind} {language}"
        as_scan(pdf).save(tmp_path / f"{name}.jpg") if number % 5 == 0 else (
            tmp_path / f"{name}.pdf"
        ).write_bytes(pdf)
    records = records_of(tmp_path)
    routed = {name: record.label for name, record in records.items() if record.outcome == "routed"}
    assert routed == {name: name.split()[0] for name in routed}
    assert len(routed) >= 0.95 * len(records)
    assert sum("title" in records[name].explanation[0].evidence for name in routed) >= 0.95 * len(routed)


def test_what_only_resembles_an_invoice_is_not_routed_as_one(tmp_path):
    pdfs = {
        "cancellation": trade_pdf("invoice", "de", title="Stornorechnung", sign=-1),
        "negative": trade_pdf("invoice", "fr", sign=-1),
        "debit note": trade_pdf("invoice", "en", title="Debit note"),
        "statement": trade_pdf("invoice", "en", title="Statement of account"),
        "enquiry": trade_pdf("invoice", "de", title="Preisanfrage"),
        "disclaimed": trade_pdf("invoice", "en", title="Invoice - this is not a VAT invoice"),
        "for either": trade_pdf("invoice", "en", title="Invoice / Credit note"),
        "self-billed": trade_pdf("invoice", "de", title="Gutschrift nach § 14 Abs. 2 UStG"),
    }
    for name, pdf in pdfs.items():
        (tmp_path / f"{name}.pdf").write_bytes(pdf)
    routed = {
        name: record.label for name, record in records_of(tmp_path).items() if record.outcome == "routed"
    }
    assert routed.pop("for either", None) != "invoice"
    assert routed == {"cancellation": "credit_note", "negative": "credit_note"}


# By the class that each must be routed as, but for the last two. The first line is set large.
PAGES = {
    "invoice": """INVOICE
        Bill to: Nordlicht UK Ltd | Invoice number: 7731 | Invoice date: 12 March 2026
        Description Qty Unit price Amount | Cartons 400 2.00 800.00 | Stretch film 20 10.00 200.00
        Payment within 30 days | Total £1,000.00 (£1,200.00 incl. VAT)""",
    "official_notice": """Regierungspräsidium Kassel
        Zentrale Bußgeldstelle, 34110 Kassel | Halvern GmbH | 14.12.2026 | Sehr geehrte Damen und Herren,
        mit dem Fahrzeug KS-HA 412 wurde die zulässige Höchstgeschwindigkeit um 27 km/h überschritten.
        Bitte teilen Sie uns die Personalien des Fahrers mit. | Mit freundlichen Grüßen | Im Auftrag""",
    "legal_letter": """Ashgrove & Tull Solicitors LLP
        14 Park Square, Leeds | Halvern UK Ltd | 8 December 2026 | Dear Sirs
        We act for Dunwick Conveyors Ltd. The goods were not delivered. Our client claims damages.
        Unless we receive your response, we are instructed to issue proceedings. | Yours faithfully""",
    "complaint": """Jeanne Exemple
        4 rue des Lilas, Lyon | Le 3 mai 2026 | Madame, Monsieur,
        Le four que vous m'avez livré est défectueux. Malgré mes relances, personne n'est venu.
        C'est inacceptable, et j'exige un remboursement intégral. | Veuillez agréer mes salutations.""",
    "menu": """Angebot
        Pizza Margherita CHF 15 | Pomodoro, Mozzarella, Origano | Pizza Prosciutto CHF 17
        Pomodoro, Schinken, Basilico | Pizza Funghi CHF 17 | Champignons, Zwiebeln, Knoblauch""",
    "leaflet": """Hand hygiene information leaflet
        Why clean hands matter in a hospital | Germs pass from patient to patient on the hands of staff.
        Clean your hands before and after each treatment. | Gloves do not replace washing.
        1. Wet your hands and apply soap. | 2. Rub them for twenty seconds. | 3. Dry them well.""",
}


def test_letters_with_no_title_get_their_classes_and_a_menu_or_leaflet_gets_none(tmp_path):
    for label, text in PAGES.items():
        sheet, (first, *lines) = Sheet("sans", 10.5, 60), re.split(r"\n +| \| ", text)
        sheet.line(first, bold=True, scale=1.5)
        for line in lines:
            sheet.line(line)
            sheet.skip(len(line) < 50)
        (tmp_path / f"{label}.pdf").write_bytes(to_pdf([sheet]))
    routed = {name: r.label for name, r in records_of(tmp_path).items() if r.outcome == "routed"}
    assert routed == {label: label for label in PAGES.keys() - {"menu", "leaflet"}}


@pytest.mark.parametrize("settings", [{}, {"class_precision": {"invoice": 0.98}}, {"target_precision": 0.98}])
def test_the_starter_supports_the_targets_of_the_manual(settings):
    assert load_model(None).warnings(Options(**settings)) == []


def test_a_target_that_only_scans_miss_is_said_to_hold_only_scans():
    (warning,) = load_model(None).warnings(Options(class_precision={"invoice": 0.993}))
    assert "every invoice will go to review if scanned" in warning
