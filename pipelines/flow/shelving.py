"""How one upload's pages lie on its shelf, and when they leave it."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel

from pipelines.flow.case import Case, Shelf, Verdict
from pipelines.flow.cues import find_cues
from pipelines.flow.sandboxed import Decoded
from pipelines.text.reading import Reading, text_of

# The page for the backbone, the page for OCR, and what the backbone made of it.
Bulk = Literal["reduced", "pixels", "features"]


class Notes(BaseModel):
    """What has been read of one page."""

    readings: list[Reading] = []
    own_text: str | None = None
    transcript: str | None = None
    margin_marks: list[str] = []

    @property
    def text(self) -> str:
        return self.own_text or self.transcript or text_of(self.readings)


class Shelved:
    """A case together with its shelf, so that the case always knows what lies there."""

    def __init__(self, case: Case, shelf: Shelf) -> None:
        self.case, self._shelf = case, shelf

    def take_in(self, page: Decoded) -> None:
        case, number = self.case, page.number
        case.surveyed = max(case.surveyed, number)
        if page.blank:
            case.blank.add(number)
        if page.barcodes:
            case.barcodes[number] = page.barcodes
        if page.marks:
            case.marks[number] = page.marks
        if page.material:
            case.shelved.add(number)
            if number not in case.votes:
                self.put("reduced", number, page.material.reduced)
            if page.material.pixels:
                self.put("pixels", number, page.material.pixels)
            else:
                self.put_notes(number, Notes(own_text=page.material.own_text))

    def get(self, kind: Bulk, page: int) -> bytes:
        return self._shelf[f"{kind}:{page}"]

    def put(self, kind: Bulk, page: int, packed: bytes) -> None:
        self._shelf[f"{kind}:{page}"] = packed

    def drop(self, kind: Bulk | Literal["notes"], page: int) -> None:
        with suppress(KeyError):
            del self._shelf[f"{kind}:{page}"]

    def notes(self, page: int) -> Notes:
        return Notes.model_validate_json(self._shelf[f"notes:{page}"]) if page in self.case.noted else Notes()

    def put_notes(self, page: int, notes: Notes) -> None:
        self._shelf[f"notes:{page}"] = notes.model_dump_json().encode()
        self.case.noted.add(page)
        if notes.own_text is not None or notes.transcript is not None:
            self.case.read_in_full.add(page)

    def note_cues(self, page: int, notes: Notes) -> None:
        case = self.case
        if case.page_count != 1 and page in case.votes and page in case.read_in_full:
            case.cues[page] = find_cues(notes.text, notes.margin_marks)

    def evict(self, pages: Iterable[int]) -> None:
        """Frees pixels, which can be decoded again."""
        for page in self.case.shelved.intersection(pages):
            self.drop("pixels", page)
            if page not in self.case.votes:
                self.drop("reduced", page)
            self.case.shelved.remove(page)

    def settle(self, pages: range, verdict: Verdict) -> None:
        """Keeps a part's verdict with what was read of it, and forgets all else about its pages."""
        case = self.case
        text = "\f".join(self.notes(page).text for page in pages)
        case.settled_parts += 1
        case.settled_pages = pages[-1]
        self._shelf[f"verdict:{case.settled_parts}"] = (
            verdict.model_copy(update={"text": text}).model_dump_json().encode()
        )
        self.evict(pages)
        for page in pages:
            if page in case.noted:
                self.drop("notes", page)
            if page in case.votes and case.votes[page].wants:
                self.drop("features", page)
            for by_page in (case.votes, case.sure_parents, case.cues, case.barcodes, case.marks):
                by_page.pop(page, None)
        for numbers in (case.noted, case.read_in_full, case.blank):
            numbers.difference_update(pages)

    def verdicts(self) -> list[Verdict]:
        numbers = range(1, self.case.settled_parts + 1)
        return [Verdict.model_validate_json(self._shelf[f"verdict:{number}"]) for number in numbers]
