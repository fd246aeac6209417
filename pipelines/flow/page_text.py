"""One page with the place of each word, for a reviewer to click on."""

from pathlib import Path

from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.flow.sandbox import Sandbox


def read_page(sandbox: Sandbox, options: Options, path: Path, number: int) -> PageText:
    return sandbox.run(_read_page, path, number, options)


def _read_page(path: Path, number: int, options: Options) -> PageText:
    from pipelines.formats.document import open_document
    from pipelines.ocr.full_text import full_text

    with open_document(path, options.limits) as document:
        page = document.page(number)
    return full_text(page.own_text, page.unread, options)
