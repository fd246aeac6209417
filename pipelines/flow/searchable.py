"""A copy of a document that looks the same, and whose words can be searched and selected."""

import tempfile
from pathlib import Path

import pikepdf

from pipelines.domain.options import Options
from pipelines.flow.sandbox import Sandbox
from pipelines.formats.document import open_document
from pipelines.formats.pdfa import declare_pdfa, is_plain_scan
from pipelines.formats.searchable_page import add_hidden_text, redraw_page, remove_hidden_text


def write(sandbox: Sandbox, options: Options, path: Path, target: Path, first: int, last: int | None) -> None:
    """Each page is a job of its own, so that the limits of one page apply and other work gets its turn."""
    with tempfile.TemporaryDirectory() as folder:
        last = last or sandbox.run(_count_pages, path, options)
        pages = {number: Path(folder, f"{number}.pdf") for number in range(first, last + 1)}
        are_scans = [sandbox.run(_write_page, path, number, page, options) for number, page in pages.items()]
        seconds = options.limits.page_seconds + len(pages)
        sandbox.run(_join, list(pages.values()), target, all(are_scans), seconds=seconds)


def _count_pages(path: Path, options: Options) -> int:
    with open_document(path, options.limits) as document:
        return document.page_count


def _write_page(path: Path, number: int, target: Path, options: Options) -> bool:
    """True if the page is now only pictures and our own text, as PDF/A allows."""
    from pipelines.ocr.full_text import full_text
    from pipelines.ocr.tesseract import glyphless_font

    with open_document(path, options.limits) as document:
        page = document.page(number)
        document.write_pdf(number, target)
        text = full_text(page.own_text, page.unread, options)
        with pikepdf.open(target, allow_overwriting_input=True) as pdf:
            # A page that we drew as a picture has lost its own text.
            has_text = "/Font" in pdf.pages[0].resources or len(pdf.pages[0].form_xobjects) > 0
            is_scan = not has_text or text.source == "ocr"
            present = set(page.own_text.lines if page.own_text and not is_scan else ())
            if is_scan and has_text:
                remove_hidden_text(pdf.pages[0].obj)
            is_plain = is_plain_scan(pdf.pages[0])
            pdf.save(target)
        if is_scan and not is_plain:
            redraw_page(document, number, target)
    with pikepdf.open(target, allow_overwriting_input=True) as pdf:
        if page.turned:
            pdf.pages[0].rotate(-page.turned, relative=True)
        if lines := [line for line in text.lines if line not in present]:
            add_hidden_text(pdf, text.replace(lines=lines), page.warp, glyphless_font())
        pdf.save(target, deterministic_id=True)
    return is_scan


def _join(pages: list[Path], target: Path, as_pdfa: bool) -> None:
    with pikepdf.new() as whole:
        for page in pages:
            with pikepdf.open(page) as single:
                whole.add_pages_from(single)
        if as_pdfa:
            declare_pdfa(whole)
        whole.save(target, deterministic_id=True, min_version="1.4")
