"""How one upload's pages lie in its artifact cache, and when they leave it."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel

from pipelines.domain.result import DocumentResult
from pipelines.domain.text import PageText
from pipelines.flow.sandboxed import DecodedPage
from pipelines.flow.state import ArtifactCache, DocumentState
from pipelines.ocr.regions import Reading, text_of
from pipelines.splitting.summary import PageSummary

# The page for the backbone, what OCR has to read of it, and what the backbone made of it.
ArrayKind = Literal["reduced", "pixels", "features"]


class PageReadings(BaseModel):
    """What has been read of one page."""

    regions: list[Reading] = []
    own_text: PageText | None = None
    full_text: PageText | None = None
    own_text_is_all: bool = False  # the page has no picture that may hold more

    @property
    def best(self) -> PageText | None:
        return self.full_text or self.own_text

    @property
    def text(self) -> str:
        return self.best.text if self.best else text_of(self.regions)


class CachedDocument:
    """An upload's state with its artifact cache, so that the state always knows what lies there."""

    def __init__(self, state: DocumentState, artifacts: ArtifactCache) -> None:
        self.state, self._artifacts = state, artifacts
        self._parsed: dict[int, PageReadings] = {}

    def add(self, page: DecodedPage) -> None:
        state, number = self.state, page.number
        state.inspected = max(state.inspected, number)
        if page.blank:
            state.blank.add(number)
        if page.barcodes:
            state.barcodes[number] = page.barcodes
        if page.marks:
            state.marks[number] = page.marks
        if page.inputs:
            state.cached.add(number)
            if number not in state.predictions:
                self.put("reduced", number, page.inputs.reduced)
            if page.inputs.pixels:
                self.put("pixels", number, page.inputs.pixels)
            own_text, full_text = page.inputs.own_text, page.inputs.full_text
            if (own_text or full_text) and number not in state.with_text:
                read = PageReadings(
                    regions=list(page.inputs.regions),
                    own_text=own_text,
                    full_text=full_text,
                    own_text_is_all=bool(own_text and not page.inputs.pixels),
                )
                self.put_readings(number, read)
                if own_text and own_text.source == "text" and page.inputs.pixels:
                    state.own_text_first.add(number)

    def get(self, kind: ArrayKind, page: int) -> bytes:
        return self._artifacts[f"{kind}:{page}"]

    def put(self, kind: ArrayKind, page: int, packed: bytes) -> None:
        self._artifacts[f"{kind}:{page}"] = packed

    def drop(self, kind: ArrayKind | Literal["readings", "summary", "draft"], page: int) -> None:
        with suppress(KeyError):
            del self._artifacts[f"{kind}:{page}"]

    def readings(self, page: int) -> PageReadings:
        if page not in self.state.with_text:
            return PageReadings()
        if page not in self._parsed:
            self._parsed[page] = PageReadings.model_validate_json(self._artifacts[f"readings:{page}"])
        return self._parsed[page]

    def put_readings(self, page: int, read: PageReadings) -> None:
        self._artifacts[f"readings:{page}"] = read.model_dump_json().encode()
        self._parsed[page] = read
        self.state.with_text.add(page)
        if read.full_text or read.own_text_is_all:
            self.state.read_in_full.add(page)

    def summary(self, page: int) -> PageSummary:
        return PageSummary.model_validate_json(self._artifacts[f"summary:{page}"])

    def put_summary(self, page: int, summary: PageSummary) -> None:
        self._artifacts[f"summary:{page}"] = summary.model_dump_json().encode()

    def evict(self, pages: Iterable[int]) -> None:
        """Frees pixels, which can be decoded again."""
        for page in self.state.cached.intersection(pages):
            self.drop("pixels", page)
            if page not in self.state.predictions:
                self.drop("reduced", page)
            self.state.cached.remove(page)

    def put_draft(self, page: int, result: DocumentResult) -> None:
        """Keeps what the own text of the part from this page on gave, while its pictures are read."""
        self._artifacts[f"draft:{page}"], self.state.has_draft = result.to_bytes(), True

    def draft(self, page: int) -> DocumentResult | None:
        return DocumentResult.from_bytes(self._artifacts[f"draft:{page}"]) if self.state.has_draft else None

    def put_result(self, pages: range, result: DocumentResult) -> None:
        """Keeps a part's result, and forgets all else about its pages."""
        state = self.state
        if state.has_draft:
            self.drop("draft", pages[0])
        state.decided_parts += 1
        state.decided_pages, state.has_draft = pages[-1], False
        self._artifacts[f"result:{state.decided_parts}"] = result.model_dump_json().encode()
        self.evict(pages)
        for page in pages:
            if page in state.with_text:
                self.drop("readings", page)
                self._parsed.pop(page, None)
            if page in state.predictions and state.predictions[page].wants:
                self.drop("features", page)
            for by_page in (state.predictions, state.sure_parents, state.seams, state.barcodes, state.marks):
                by_page.pop(page, None)
        for numbers in (
            state.with_text,
            state.read_in_full,
            state.own_text_first,
            state.recognised,
            state.blank,
        ):
            numbers.difference_update(pages)

    def results(self) -> list[DocumentResult]:
        numbers = range(1, self.state.decided_parts + 1)
        return [DocumentResult.model_validate_json(self._artifacts[f"result:{number}"]) for number in numbers]
