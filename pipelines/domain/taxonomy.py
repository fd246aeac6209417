"""The `taxonomy` setting: vocabularies of classes, merged into one tree."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from pipelines.domain.errors import MissingDependency
from pipelines.domain.folding import fold
from pipelines.domain.strict import ConfigPath, OneOrMore, Strict, Word

# Whatever takes `letter` takes these too, with no taxonomy in the config.
KINDS_OF_LETTER = ("official_notice", "legal_letter", "complaint")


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


def name_key(name: str) -> str:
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
        return self._by_name.get(name_key(name))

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
        if name_key(name) not in self._by_name:
            self.concepts.append(self._by_name.setdefault(name_key(name), Concept(name)))
        return self._by_name[name_key(name)]

    def _add_synonym(self, source: str, concept: Concept, synonym: str) -> None:
        if (owner := self.find(synonym)) is None:
            self._by_name[name_key(synonym)] = concept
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


def read_skos(path: Path) -> list[Entry]:
    """A concept is named by its English label if it has one; its other labels become synonyms."""
    try:
        from rdflib import SKOS, Graph, Literal
        from rdflib.util import guess_format
    except ImportError:
        raise MissingDependency("SKOS files need rdflib: pip install 'scanroute[skos]'.") from None

    syntax = guess_format(path.name.lower())
    if syntax not in ("turtle", "xml", "nt"):  # JSON-LD may fetch from the network
        raise ValueError(f"{path.name} must be Turtle (.ttl), RDF/XML (.rdf) or N-Triples (.nt)")
    try:
        graph = Graph().parse(
            data=path.read_text("utf-8-sig") if syntax != "xml" else path.read_bytes(), format=syntax
        )
    except Exception as error:  # each parser has errors of its own
        raise ValueError(f"{path} cannot be read: {error}") from None

    labels: dict[object, list[Literal]] = {}
    for concept, label in graph.subject_objects(SKOS.prefLabel):
        if isinstance(label, Literal) and (concept, None, SKOS.ConceptScheme) not in graph:
            labels.setdefault(concept, []).append(label)
    if not labels:
        raise ValueError(f"{path} holds no concept with a skos:prefLabel")
    names = {
        concept: str(min(own, key=lambda label: (not (label.language or "en").startswith("en"), str(label))))
        for concept, own in labels.items()
    }
    entries = []
    for concept in set(graph.subjects()) & set(names):
        broader = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
        others = {
            *labels[concept],
            *graph.objects(concept, SKOS.altLabel),
            *graph.objects(concept, SKOS.hiddenLabel),
        }
        parents = sorted(names[parent] for parent in broader if parent in names)
        entries.append(Entry(names[concept], parents, sorted(map(str, others))))
    return sorted(entries)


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
            (name_key(synonym), name_key(concept.name))
            for concept in concepts
            for synonym in concept.synonyms
        )
