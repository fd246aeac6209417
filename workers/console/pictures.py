"""Pages as pictures for people. A browser is only ever shown these, and never an uploaded file."""

import io
from pathlib import Path

from pipelines.domain.options import Limits


def draw(path: Path, number: int, long_side: int, limits: Limits) -> bytes:
    """Runs in the sandbox."""
    from pipelines.formats.document import open_document

    with open_document(path, limits) as document:
        picture = document.picture(number, long_side)
    picture.convert("RGB").save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()
