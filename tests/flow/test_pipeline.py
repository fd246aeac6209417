"""Real files through the stages, with a small real model, as the fleet drives them."""

import io

import pikepdf
import pypdfium2
import pytest
from PIL import Image

from pipelines.classifier.folder import load_model
from pipelines.domain.errors import MissingDependency, Unreadable
from pipelines.domain.options import Options
from pipelines.domain.stage import Stage
from pipelines.flow import deciding
from pipelines.flow.pipeline import Pipeline
from pipelines.flow.planner import WINDOW
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.state import DocumentState, Expired
from pipelines.flow.values import with_values
from pipelines.formats.separator import separator_sheet
from pipelines.routing.choice import apply_routes
from pipelines.routing.route import Route
from pipelines.samples.generate import sample_page, sample_pdf
from pipelines.splitting.model import SeamModel
from tests.mail.files import cii, factur_x
from tests.splitting.mail import as_pdf, invoice
from tests.support.pages import image_object, pdf_bytes, pdf_of, printed, sentences, written
from workers.review.full_reading import read_in_full

BLANK = Image.new("L", (1020, 1320), 255)


@pytest.fixture(scope="module")
def pipeline_with(model):
    """Pipelines that share one sandbox, to spare its start."""
    with Sandbox(Options().limits, 1) as sandbox:

        def build(routes=(), **options):
            pipeline = Pipeline(Options(**{"target_precision": 0.8} | options), model, routes)
            pipeline.sandbox = sandbox
            return pipeline

        yield build


@pytest.fixture
def scan(tmp_path):
    def save(first, *rest):
        first.save(tmp_path / "scan.tif", save_all=True, append_images=rest)
        return tmp_path / "scan.tif"

    return save


@pytest.fixture
def pdf(tmp_path):
    def save(*documents):
        with pikepdf.new() as whole:
            for document in documents:
                whole.add_pages_from(pikepdf.open(io.BytesIO(document)))
            whole.save(tmp_path / "upload.pdf")
        return tmp_path / "upload.pdf"

    return save


class Run:
    def __init__(self, pipeline, path):
        self.pipeline, self.path = pipeline, path
        self.state = DocumentState(id="up", source=str(path), key=path.name, sha256="0")
        self.artifacts, self.stages, self.most_cached, self.longest_state = {}, [], 0, 0

    def step(self):
        stage = self.pipeline.next_stage(self.state)
        if stage is Stage.PREPARE:
            self.pipeline.prepare(self.state, self.artifacts, self.path)
        elif stage is Stage.CLASSIFY:
            self.pipeline.classify([(self.state, self.artifacts)])
        elif stage is Stage.TEXT:
            self.pipeline.check_text(self.state, self.artifacts)
        message = self.state.model_dump_json()
        self.state = DocumentState.model_validate_json(message)
        self.stages.append(stage)
        bulky = {key.split(":")[1] for key in self.artifacts if key.startswith(("reduced", "pixels"))}
        self.most_cached = max(self.most_cached, len(bulky))
        self.longest_state = max(self.longest_state, len(message))
        return stage

    def results(self):
        while self.step() is not Stage.DELIVER:
            assert len(self.stages) < 500
        assert all(key.startswith("result") for key in self.artifacts)
        return self.pipeline.results(self.state, self.artifacts)

    def records(self):
        return [result.record for result in self.results()]


def ranges(records):
    return [(record.part.first_page, record.part.last_page) for record in records]


def test_a_scan_gets_a_full_record(pipeline_with, scan, model):
    [record] = Run(pipeline_with(), scan(sample_page("invoice"))).records()
    assert (record.id, record.outcome, record.label, record.pages) == ("up", "routed", "invoice", 1)
    assert (record.part, record.model) == (None, model.version)
    assert record.timings["prepare"] > 0 and record.timings["classify"] > 0


def test_blank_pages_are_listed_and_do_not_vote(pipeline_with, scan):
    [record] = Run(pipeline_with(), scan(BLANK, sample_page("form"), BLANK)).records()
    assert (record.outcome, record.label, record.blank_pages) == ("routed", "form", (1, 3))
    assert [seen.page for seen in record.explanation] == [2]


@pytest.mark.parametrize("text_check", ["cascade", "always"])
def test_a_page_that_was_read_for_seams_is_judged_as_it_is_alone(pipeline_with, scan, text_check):
    pipeline, page = pipeline_with(text_check=text_check), sample_page("form")
    [alone] = Run(pipeline, scan(page)).records()
    [backed] = Run(pipeline, scan(page, BLANK)).records()
    assert (backed.confidence, backed.explanation) == (alone.confidence, alone.explanation)


def test_a_wholly_blank_upload_is_held_for_review(pipeline_with, scan):
    [result] = Run(pipeline_with(), scan(BLANK, BLANK)).results()
    assert (result.held, result.record.outcome, result.record.label) == (True, "review", None)
    assert "blank" in result.record.reason


def test_a_stack_of_different_documents_is_not_routed_whole(pipeline_with, scan):
    """The form has no letterhead, date or number, so its seam may be left to a person."""
    first, *_ = Run(pipeline_with(), scan(sample_page("invoice"), sample_page("form"))).results()
    assert first.record.own_pages == 1 or (first.held and first.record.doubtful_seams[0].page == 2)


def test_a_letter_with_its_continuation_pages_is_routed(pipeline_with, scan):
    [record] = Run(pipeline_with(), scan(*(sample_page("letter", page=n) for n in (1, 2, 3)))).records()
    assert (record.outcome, record.label) == ("routed", "letter")


def test_separator_sheets_cut_a_batch_into_documents(pipeline_with, scan):
    sheet = separator_sheet("PATCHT").convert("L").reduce(3)
    path = scan(sample_page("invoice"), sheet, sheet, sample_page("form"), BLANK)
    records = Run(pipeline_with(), path).records()
    assert [(r.id, r.label, r.part.of, r.pages) for r in records] == [
        ("up-1", "invoice", 2, 5),
        ("up-2", "form", 2, 5),
    ]
    assert ranges(records) == [(1, 1), (2, 5)]
    assert (records[1].separator_pages, records[1].barcodes, records[0].barcodes) == ((2, 3), ("PATCHT",), ())


def test_auto_finds_two_letters_in_a_row_and_keeps_each_whole(pipeline_with, pdf):
    path = pdf(sample_pdf("letter", 1, pages=3), sample_pdf("letter", 2), sample_pdf("invoice"))
    records = Run(pipeline_with(split="auto"), path).records()
    assert ranges(records) == [(1, 3), (4, 4), (5, 5)]
    assert [record.label for record in records] == ["letter", "letter", "invoice"]


def test_a_doubtful_cut_is_remembered_from_one_part_to_the_next(pipeline_with, pdf):
    pipeline = pipeline_with()
    pipeline = pipeline.changed(seam_model=SeamModel(bias=1.5, weights={}))
    results = Run(pipeline, pdf(sample_pdf("letter", pages=WINDOW + 2))).results()
    assert all(result.held for result in results)
    assert [seam.page for seam in results[WINDOW].record.doubtful_seams] == [WINDOW + 1, WINDOW + 2]


def test_a_pdfs_own_text_means_no_ocr_even_when_everything_is_read(pipeline_with, pdf):
    run = Run(pipeline_with(text_check="always"), pdf(sample_pdf("letter", pages=WINDOW + 4)))
    [result] = run.results()
    assert Stage.TEXT not in run.stages
    assert result.fully_read and f"- {WINDOW + 4} -" in result.text.split("\f")[-1]


def test_a_rule_on_words_sees_a_scan_that_the_image_alone_decided(pipeline_with, scan):
    routes = [Route(when={"words": "remit payment"}, to="out")]
    [result] = Run(pipeline_with(routes, text_check="never"), scan(sample_page("invoice", dpi=150))).results()
    assert apply_routes(routes, result.record, "scan.tif", result.text)[1] is routes[0]


def test_the_state_and_the_cache_stay_small_however_many_the_parts(pipeline_with, pdf):
    run = Run(pipeline_with(split="pages"), pdf(sample_pdf("letter", pages=3 * WINDOW)))
    assert ranges(run.records()) == [(page, page) for page in range(1, 3 * WINDOW + 1)]
    assert run.most_cached <= WINDOW and run.longest_state < 1000 * WINDOW


def test_children_that_share_a_long_file_miss_no_page(model, pdf):
    blank = pdf_bytes(pdf_of(""))
    path = pdf(sample_pdf("letter", pages=WINDOW), *[blank, sample_pdf("letter"), blank] * 3)
    with Pipeline(Options(), model, processes=2) as pipeline:
        run = Run(pipeline, path)
        # As the first slice leaves it when its time runs out.
        run.state.inspected, run.state.cached = WINDOW, set(range(1, WINDOW + 1))
        while not run.state.all_inspected:
            run.step()
    assert sorted(page - WINDOW for page in run.state.blank) == [1, 3, 4, 6, 7, 9]


def test_a_lost_cache_or_other_settings_make_the_upload_start_afresh(pipeline_with, scan):
    run = Run(pipeline_with(), scan(sample_page("form")))
    run.step()
    assert run.state.model_version == run.pipeline.model.version
    with pytest.raises(Expired):
        pipeline_with(split="pages").classify([(run.state, run.artifacts)])
    with pytest.raises(KeyError):
        run.pipeline.classify([(run.state, {})])


def test_a_file_that_is_no_document_is_unreadable(pipeline_with, tmp_path):
    (tmp_path / "notes.pdf").write_text("Buy milk.")
    with pytest.raises(Unreadable):
        Run(pipeline_with(), tmp_path / "notes.pdf").step()


def test_fields_are_read_only_when_they_are_wanted(pipeline_with, tmp_path):
    path = as_pdf(
        tmp_path / "scan", invoice("Rheinpack GmbH", 22550) + invoice("Papier Sud SARL", 29736, "fr")
    )
    by_number = [Route(when={"fields": {"number": "1"}}, to="out")]
    assert [record.fields for record in Run(pipeline_with(), path).records()] == [None, None]
    assert [r.fields["number"].value for r in Run(pipeline_with(by_number), path).records()] == [
        "22550",
        "29736",
    ]


@pytest.mark.parametrize(
    ("label", "value", "is_read"), [("Meter", "48151", False), ("Ticket", "62342", True)]
)
def test_pictures_beside_a_pdfs_own_text_are_read_only_for_a_value_that_it_lacks(
    pipeline_with, pdf, monkeypatch, label, value, is_read
):
    monkeypatch.setattr("pipelines.flow.deciding.KEY_FIELDS", ())
    document = pdf_of("q 250 0 0 40 72 730 cm /Logo Do Q " + written(["Meter: 48151", *sentences()]))
    logo = image_object(document, printed([(10, 10, "Ticket: 62342")], (250, 40)))
    document.pages[0].Resources.XObject.Logo = logo
    pipeline = pipeline_with(fields={"own": {"after": label, "pattern": r"\d{5}"}}).including(["fields"])
    [result] = Run(pipeline, pdf(pdf_bytes(document))).results()
    assert result.record.fields["own"].value == value
    assert result.fully_read == ("62342" in result.text) == is_read


def test_fields_are_not_read_again_where_the_pictures_hold_no_words(pipeline_with, pdf, monkeypatch):
    calls = []
    monkeypatch.setattr(deciding, "with_values", lambda *a, **k: calls.append(a) or with_values(*a, **k))
    disc = "300 740 m 320 760 l 340 760 l 360 740 l 340 720 l 320 720 l 310 725 l 305 730 l f "
    run = Run(pipeline_with().including(["fields"]), pdf(pdf_bytes(pdf_of(disc + written(sentences())))))
    [result] = run.results()
    assert Stage.TEXT in run.stages and result.fully_read and result.record.fields is not None
    assert len(calls) == 1


def test_a_pdf_whose_own_text_is_sure_never_reaches_the_backbone(tmp_path):
    path = as_pdf(tmp_path / "invoice", invoice("Rheinpack GmbH", 22550))
    with Pipeline(Options(), load_model(None), processes=1) as pipeline:
        pipeline.backbone = lambda: None
        [record] = Run(pipeline, path).records()
    assert (record.outcome, record.label, record.explanation[0].image) == ("routed", "invoice", None)


def test_a_part_is_read_later_as_it_would_have_been_at_once(pipeline_with, tmp_path):
    path = as_pdf(
        tmp_path / "stack", invoice("Rheinpack GmbH", 22550) + invoice("Papier Sud SARL", 29736, "fr")
    )
    [_, at_once] = Run(pipeline_with().including(["text", "items"]), path).results()
    [_, unread] = Run(pipeline_with(), path).results()
    later = read_in_full(pipeline_with(), path, unread.model_copy(update={"text": "", "fully_read": False}))
    assert later.record.fields["number"].value == "29736"
    assert (later.text, later.record.fields, later.record.items) == (
        at_once.text,
        at_once.record.fields,
        at_once.record.items,
    )
    assert later.record.part == unread.record.part

    anew = pipeline_with().run_on_part(path, unread.record, keep_class=False)
    assert [page.page for page in anew.record.explanation] == [2]


def test_an_einvoice_is_one_document_with_the_class_and_fields_of_its_xml(pipeline_with, tmp_path):
    (tmp_path / "credit.xml").write_bytes(cii(code=381, lines=120))
    [record] = Run(pipeline_with(split="pages"), tmp_path / "credit.xml").records()
    assert (record.outcome, record.label, record.pages > 1) == ("routed", "credit_note", True)
    assert (record.fields["number"].value, record.fields["number"].source) == ("RE-4711", "xml")


@pytest.mark.parametrize(("total", "outcome"), [("1.190,00", "routed"), ("119,00", "review")])
def test_an_einvoice_waits_if_it_prints_another_total(pipeline_with, tmp_path, total, outcome):
    (tmp_path / "hybrid.pdf").write_bytes(factur_x(total=total))
    [result] = Run(pipeline_with(), tmp_path / "hybrid.pdf").results()
    assert (result.record.outcome, result.held) == (outcome, outcome == "review")


def test_a_missing_language_is_not_the_documents_fault(pipeline_with, scan):
    with pytest.raises(MissingDependency):
        Run(pipeline_with(text_check="always", ocr_languages=["xyz"]), scan(sample_page("form"))).results()


def test_a_searchable_pdf_holds_the_words_of_its_part_alone(pipeline_with, scan, tmp_path):
    path = scan(sample_page("invoice"), sample_page("email", dpi=150))
    pipeline_with().write_searchable_pdf(path, tmp_path / "out.pdf", 2, 2)
    with pypdfium2.PdfDocument(tmp_path / "out.pdf") as searchable:
        [page] = searchable
        assert "Subject" in page.get_textpage().get_text_bounded()
        assert page.get_size() == pytest.approx((612, 792), abs=3)


def test_a_searchable_pdf_keeps_pages_that_have_their_own_text(pipeline_with, pdf, tmp_path):
    pipeline_with().write_searchable_pdf(pdf(sample_pdf("memo", pages=2)), tmp_path / "out.pdf")
    with pypdfium2.PdfDocument(tmp_path / "out.pdf") as searchable:
        assert "- 2 -" in searchable[1].get_textpage().get_text_bounded()
        assert not list(searchable[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))


def test_an_error_page_that_was_saved_in_place_of_a_scan_is_no_document(pipeline_with, tmp_path):
    (tmp_path / "invoice.pdf").write_text("<html><body>Your session has ended. Please sign in again.")
    with pytest.raises(Unreadable, match="error page"):
        Run(pipeline_with(), tmp_path / "invoice.pdf").step()
