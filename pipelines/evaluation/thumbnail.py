"""Pictures of first pages, for the HTML reports."""

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.single_page import draw

LONG_SIDE = 480


def thumbnails(files: Iterable[Path], limits: Limits) -> Iterator[str | None]:
    """Each as a data URL, or None for a file that cannot be read."""
    with Sandbox(limits, 1) as sandbox:
        for file in files:
            try:
                jpeg = sandbox.run(draw, file, 1, LONG_SIDE, limits)
                yield f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
            except (Unreadable, OSError):
                yield None
