"""The settings that decide what happens to a document, in the fleet and in `classify` alike."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, ValidationInfo, model_validator

from pipelines.domain.fields import OwnFields
from pipelines.domain.lists import ListFile
from pipelines.domain.strict import ConfigPath, OneOrMore, Strict, Word
from pipelines.domain.taxonomy import Taxonomy

Share = Annotated[float, Field(ge=0, le=1)]
Edges = tuple[Share, Share, Share, Share]
Precision = Annotated[float, Field(gt=0, lt=1)]
Party = Literal["issuer", "recipient"]


def _readable(phrase: str) -> str:
    if not any(map(str.isalnum, phrase)):
        raise ValueError("this needs a letter or a digit")
    return phrase.strip()


Phrase = Annotated[str, AfterValidator(_readable)]


class ClassDescription(Strict):
    """A class that is described in words, and so needs no training."""

    titles: OneOrMore[Phrase] = ()  # what such a document calls itself
    words: OneOrMore[Phrase] = ()  # words and phrases that are typical of it

    @model_validator(mode="after")
    def _can_be_recognised(self) -> Self:
        if not self.titles and len(self.words) < 2:
            raise ValueError("a class needs `titles`, or at least two `words`")
        return self


ClassDescriptions = dict[Phrase, ClassDescription]


def _has_room(edges: Edges) -> Edges:
    left, top, right, bottom = edges
    if left >= right or top >= bottom:
        raise ValueError("a zone is [left, top, right, bottom], in shares of the page from its top left")
    return edges


class MarkZone(Strict):
    zone: Annotated[Edges, AfterValidator(_has_room)]
    model: ConfigPath


def _each_language(names: tuple[str, ...]) -> tuple[str, ...]:
    """Tesseract's users write several as `eng+deu`."""
    if not (languages := re.findall(r"[^+,\s]+", " ".join(names))):
        raise ValueError("must name a language, such as eng")
    return tuple(languages)


def _name_lists(parties: dict[Party, str], info: ValidationInfo) -> dict[Party, str]:
    for name in parties.values():
        if name not in info.data.get("lists", [name]):  # missing when it is wrong, which is reported
            raise ValueError(f"there is no list '{name}' under `lists`")
    return parties


class Limits(Strict):
    megabytes: PositiveFloat = 500
    pages: PositiveInt = 3000
    # Of one page of an image file. A PDF is drawn at the size that we need, whatever it holds.
    megapixels: PositiveFloat = 200
    # What the decoder or OCR may spend on one page.
    page_seconds: PositiveInt = 60
    memory_megabytes: PositiveInt = 2048
    # Of an e-mail, ZIP file or portfolio, with all that is nested in it.
    container_depth: PositiveInt = 10
    container_entries: PositiveInt = 5000
    container_megabytes: PositiveFloat = 2000


class Options(Strict):
    model: Path | None = None
    backbone: Path | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    target_precision: Precision = 0.95
    class_precision: dict[str, Precision] = Field(default_factory=dict)
    classes: ClassDescriptions = Field(default_factory=dict)
    text_check: Literal["cascade", "always", "never"] = "cascade"
    ocr_languages: Annotated[OneOrMore[Word], AfterValidator(_each_language)] = ("eng",)
    ocr_weights: ConfigPath | None = None
    split: Literal["separators", "none", "pages", "auto"] = "auto"
    separators: OneOrMore[Word] = ("PATCHT",)
    taxonomy: Taxonomy = Field(default_factory=Taxonomy)
    locate: bool = False
    marks: dict[str, MarkZone] = Field(default_factory=dict)
    fields: OwnFields = Field(default_factory=dict)
    lists: dict[Word, ListFile] = Field(default_factory=dict)
    parties: Annotated[dict[Party, Word], AfterValidator(_name_lists)] = Field(default_factory=dict)
    limits: Limits = Limits()

    @property
    def party_lists(self) -> dict[str, ListFile]:
        return {party: self.lists[name] for party, name in self.parties.items()}

    @property
    def needs_first_page(self) -> bool:
        """Whether the first page of each document is read in full before it is routed."""
        return False

    def marks_a_separator(self, barcodes: Iterable[str]) -> bool:
        values = {value.strip().casefold() for value in barcodes}
        return self.split != "none" and any(value.casefold() in values for value in self.separators)
