"""One page for a person, outside the stages: as a picture, or as words with their places."""

import io
from pathlib import Path

from pipelines.domain.options import Limits, Options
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


def draw(path: Path, number: int, long_side: int, limits: Limits) -> bytes:
    """Runs in the sandbox."""
    from pipelines.formats.document import open_document

    with open_document(path, limits) as document:
        picture = document.picture(number, long_side)
    picture.convert("RGB").save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()
