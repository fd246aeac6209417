"""Several vocabularies of classes, merged into one tree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipelines.domain.folding import fold


class Entry(NamedTuple):
    """A class as one vocabulary gives it."""

    name: str
    parents: Sequence[str] = ()
    synonyms: Sequence[str] = ()


@dataclass(eq=False)
class Concept:
    name: str
    parent: "Concept | None" = None
    synonyms: list[str] = field(default_factory=list)

    def lineage(self) -> list["Concept"]:
        """Itself, its parent, and so on up."""
        return [self, *self.parent.lineage()] if self.parent else [self]


def plain(name: str) -> str:
    """`News article` and `news_article` are one name."""
    return " ".join(re.split(r"[\s_-]+", fold(name))).strip()


class Tree:
    """Where vocabularies conflict, the earlier one wins and the conflict is noted."""

    def __init__(self, vocabularies: Iterable[tuple[str, Sequence[Entry]]]) -> None:
        self.concepts: list[Concept] = []
        self.conflicts: list[str] = []
        self._by_name: dict[str, Concept] = {}
        for source, entries in vocabularies:
            self._merge(source, entries)

    def find(self, name: str) -> Concept | None:
        return self._by_name.get(plain(name))

    def _merge(self, source: str, entries: Sequence[Entry]) -> None:
        # Matched before anything is added: two classes of one vocabulary stay two, whatever they share.
        matches = [next(filter(None, map(self.find, (e.name, *e.synonyms))), None) for e in entries]
        concepts = [match or self._named(entry.name) for entry, match in zip(entries, matches, strict=True)]
        for entry, concept in zip(entries, concepts, strict=True):
            for synonym in (entry.name, *entry.synonyms):
                self._add_synonym(source, concept, synonym)
        for entry, concept in zip(entries, concepts, strict=True):
            for parent in entry.parents:
                self._set_parent(source, concept, self._named(parent))

    def _named(self, name: str) -> Concept:
        if plain(name) not in self._by_name:
            self.concepts.append(self._by_name.setdefault(plain(name), Concept(name)))
        return self._by_name[plain(name)]

    def _add_synonym(self, source: str, concept: Concept, synonym: str) -> None:
        if (owner := self.find(synonym)) is None:
            self._by_name[plain(synonym)] = concept
            concept.synonyms.append(synonym)
        elif owner is not concept:
            self.conflicts.append(
                f"{source} calls {concept.name} '{synonym}', which stays {owner.name}'s name"
            )

    def _set_parent(self, source: str, concept: Concept, parent: Concept) -> None:
        claim = f"{source} puts {concept.name} under {parent.name}"
        if concept in parent.lineage():
            self.conflicts.append(f"{claim}, which would make a circle")
        elif concept.parent is None:
            concept.parent = parent
        elif parent not in concept.parent.lineage():
            self.conflicts.append(f"{claim}; it stays under {concept.parent.name}")
