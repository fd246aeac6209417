"""The `taxonomy` setting, and what rules, decisions and training ask of it."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Self

from pydantic import Field, model_validator

from pipelines.domain.strict import ConfigPath, OneOrMore, Strict, Word
from pipelines.domain.taxonomy.skos import read_skos
from pipelines.domain.taxonomy.tree import Entry, Tree, plain

# Whatever takes `letter` takes these too, with no taxonomy in the config.
KINDS_OF_LETTER = ("official_notice", "legal_letter", "complaint")


class Class(Strict):
    parent: Word | None = None
    synonyms: OneOrMore[Word] = ()


class Taxonomy(Strict):
    classes: dict[Word, Class] = Field(default_factory=dict)
    skos: OneOrMore[ConfigPath] = ()

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        _ = self.tree
        return self

    @cached_property
    def tree(self) -> Tree:
        own = [Entry(name, [c.parent] if c.parent else [], c.synonyms) for name, c in self.classes.items()]
        return Tree([("the config", own), *((path.name, read_skos(path)) for path in self.skos)])

    def covers(self, name: str, label: str) -> bool:
        """Whether the name is the label, a synonym of it, or one of its parents."""
        # macOS writes an accent in a folder's name as a character of its own; editors do not.
        if unicodedata.normalize("NFC", name) == unicodedata.normalize("NFC", label):
            return True
        if label in KINDS_OF_LETTER and self.covers(name, "letter"):
            return True
        concept = self.tree.find(label)
        return concept is not None and self.tree.find(name) in concept.lineage()

    def parents(self, label: str, labels: Sequence[str]) -> list[str]:
        """Nearest first. One that covers all of the model's labels says nothing, and is left out."""
        concept = self.tree.find(label)
        above = [parent.name for parent in concept.lineage()[1:]] if concept else []
        return [name for name in above if not all(self.covers(name, other) for other in labels)]

    def with_parents(self, labels: Sequence[str]) -> list[str]:
        """Every label that a document can be routed as."""
        return list(
            dict.fromkeys([*labels, *(name for label in labels for name in self.parents(label, labels))])
        )

    def synonym_pairs(self) -> tuple[tuple[str, str], ...]:
        """Each synonym with the name that stands for it in a text."""
        concepts = self.tree.concepts
        return tuple(
            (plain(synonym), plain(concept.name)) for concept in concepts for synonym in concept.synonyms
        )
