"""The whole text of some pages, outside the stages."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pipelines.flow.sandbox import Sandbox
from pipelines.options import Limits, Options


def read_pages(sandbox: Sandbox, options: Options, path: Path, numbers: Iterable[int]) -> Iterator[str]:
    for number in numbers:
        yield sandbox.run(_read_page, path, number, options.limits, options.ocr_languages)


def _read_page(path: Path, number: int, limits: Limits, languages: tuple[str, ...]) -> str:
    from pipelines.pages.document import open_document
    from pipelines.text.ocr import transcribe

    with open_document(path, limits) as document:
        page = document.page(number)
    return "" if page.blank else page.text or transcribe(page.pixels, languages)
