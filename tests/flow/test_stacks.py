"""Stacks and long documents, with the shipped seam model."""

import pypdfium2
import pytest
from PIL import ImageOps

from pipelines.domain.options import Options
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.seams import features_by_page
from pipelines.splitting.fitting import LabelledSeam, refit
from pipelines.splitting.model import SeamModel, in_file
from tests.splitting.mail import WORDS, as_pdf, as_scan, invoice, prose, sick_note, sign
from tests.support.pages import encoded

SENDERS = ("Elektro Nord KG", "Rheinpack GmbH", "Stahl und Sohn AG", "Papier Sud SARL", "Oakridge Tools plc")
THREE_INVOICES = [page for n in range(3) for page in invoice(SENDERS[n], 40711 + 1234 * n, "en")]


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(Options().limits, 1) as shared:
        yield shared


@pytest.fixture
def classify(model, sandbox):
    def run(path, seam_model=None, **options):
        pipeline = Pipeline(Options(**options), model, seam_model=seam_model, processes=1)
        pipeline.sandbox = sandbox
        [(_, results)] = classify_files(pipeline, [path])
        return results

    return run


def cuts(results):
    assert not any(result.held for result in results)
    return [result.record.page_numbers[0] for result in results]


@pytest.mark.parametrize("save", [as_pdf, as_scan])
def test_a_sick_note_behind_five_invoices_is_a_document_of_its_own(classify, tmp_path, save):
    invoices = [page for n, sender in enumerate(SENDERS) for page in invoice(sender, 21225 + 977 * n)]
    assert cuts(classify(save(tmp_path / "scan", invoices + sick_note() + invoices[:1]))) == [*range(1, 8)]


@pytest.mark.parametrize("language", WORDS)
def test_invoices_in_a_row_are_cut_and_keep_their_second_pages(classify, tmp_path, language):
    pages = [
        *invoice(SENDERS[0], 62749, language),
        *invoice(SENDERS[1], 22550, language, pages=2),
        *invoice(SENDERS[1], 22611, language, pages=3, numbered=True),
        *invoice(SENDERS[3], 29736, "fr"),
    ]
    assert cuts(classify(as_pdf(tmp_path / "scan", pages))) == [1, 2, 4, 7]


@pytest.mark.parametrize("save", [as_pdf, as_scan])
def test_one_senders_invoices_are_cut(classify, tmp_path, save):
    pages = [page for number in (70101, 70102, 70103) for page in invoice(SENDERS[0], number)]
    assert cuts(classify(save(tmp_path / "scan", pages))) == [1, 2, 3]


@pytest.mark.parametrize("language", WORDS)
def test_terms_on_the_back_stay_with_their_invoice(classify, tmp_path, language):
    pages = invoice(SENDERS[0], 62749, language) + prose(WORDS[language][-1])
    [result] = classify(as_pdf(tmp_path / "scan", pages))
    assert (result.record.part, result.held) == (None, False)


def test_like_invoices_whose_backs_show_through_are_cut_without_doubt(classify, tmp_path):
    # The two have one template, one day and the same lines.
    fronts = [invoice(sender, 4000 + 27 * 89 * 700 * n, "en")[0] for n, sender in enumerate(SENDERS[:2])]
    sides = []
    for page in pypdfium2.PdfDocument(as_pdf(tmp_path / "fronts", fronts)):
        front = page.render(scale=2, grayscale=True).to_pil()
        sides += [front, ImageOps.mirror(front).point(lambda level: 205 + level * 45 // 255)]
    (tmp_path / "scan").write_bytes(encoded(sides, "TIFF"))
    results = classify(tmp_path / "scan")
    assert cuts(results) == [1, 3]
    assert [list(result.record.blank_pages) for result in results] == [[2], [4]]


def test_a_contract_keeps_its_schedule_and_a_stray_page_behind_it_is_found(classify, tmp_path):
    clauses = [page for n in range(1, 20) for page in prose(first_clause=1 + 8 * n)]
    contract = prose("Supply Agreement") + clauses + prose("Schedule A", rows=15)
    assert cuts(classify(as_pdf(tmp_path / "whole", contract))) == [1]
    results = classify(as_pdf(tmp_path / "stack", contract + sick_note() + invoice(SENDERS[0], 1234)))
    assert [result.record.part.first_page for result in results] == [1, 22, 23]


@pytest.mark.parametrize("last_line", ["Page 1 of 1", "Keep this for your records"])
def test_two_peoples_payslips_are_never_routed_as_one(classify, tmp_path, last_line):
    def payslip(name):
        lines = ["Payslip", f"Employee: {name}", "Pay period March 2026", "Net pay 2,400.00", last_line]
        return [(60, 80 + 20 * row, 12, line) for row, line in enumerate(lines)]

    first, *_ = classify(as_pdf(tmp_path / "scan", [payslip("Ann Ash"), payslip("Bob Birch")]))
    assert first.record.own_pages == 1 or first.held


def test_a_short_note_without_a_title_is_not_routed_with_the_invoice_before_it(classify, tmp_path):
    note = [(60, 80, 10, "The patient was seen today."), (60, 96, 10, "She is unfit for work until Friday.")]
    first, *_ = classify(as_pdf(tmp_path / "scan", [*invoice(SENDERS[0], 62749, "en"), note]))
    assert first.record.own_pages == 1 or first.held


def test_blank_backs_do_not_hide_a_seam(classify, tmp_path):
    pages = [side for page in invoice(SENDERS[0], 62749, pages=2) + sick_note() for side in (page, [])]
    assert cuts(classify(as_pdf(tmp_path / "scan", pages))) == [1, 5]


def test_a_stack_that_may_not_be_cut_is_held_with_its_proposed_cuts(classify, tmp_path):
    path = as_pdf(tmp_path / "scan", THREE_INVOICES)
    [whole] = classify(path, split="none")
    [held] = classify(path, split="separators")
    assert (whole.held, held.held, held.record.outcome) == (False, True, "review")
    assert [(seam.page, seam.proposes_cut) for seam in held.record.doubtful_seams] == [(2, True), (3, True)]


@pytest.mark.parametrize("split", ["auto", "pages"])
def test_a_signed_pdf_is_never_cut(classify, tmp_path, split):
    [result] = classify(sign(as_pdf(tmp_path / "scan", THREE_INVOICES)), split=split)
    assert result.held and "signature" in result.record.reason


def test_a_reviewers_cuts_teach_the_seam_model(classify, sandbox, tmp_path):
    """This mailroom keeps each letter with the invoice before it."""
    files = [
        as_pdf(tmp_path / sender, invoice(sender, 5000 + len(sender)) + sick_note()) for sender in SENDERS
    ]
    seams = [LabelledSeam(features_by_page(sandbox, Options(), file)[2], False) for file in files[1:]]
    assert cuts(classify(files[0])) == [1, 2]
    learnt = SeamModel.model_validate_json(refit(seams * 5).model_dump_json())
    assert len(classify(files[0], learnt)) == 1


def test_learning_sees_the_seams_as_the_stages_did(classify, sandbox, tmp_path):
    path = as_pdf(tmp_path / "scan", [[], *invoice(SENDERS[0], 62749, pages=4), [], *THREE_INVOICES])
    features = features_by_page(sandbox, Options(), path)
    gentle = SeamModel(bias=0, weights=dict.fromkeys(features[3], 0.01))
    found = {
        seam.page: seam.probability
        for result in classify(path, gentle)
        for seam in result.record.doubtful_seams
    }
    expected = in_file({page: gentle.probability(seam) for page, seam in features.items()})
    assert list(found) == [3, 4, 5, 7, 8, 9] and found == pytest.approx(expected, abs=2e-4)
