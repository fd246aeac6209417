"""What is known of common kinds of document before any page is seen.

The files in this folder were written by a language model from general knowledge. Each entry may have:

    titles       what such a document calls itself, by language
    words        words and phrases that are typical of it, by language
    against      phrases that say that a document is not of this kind
    includes     narrower kinds that belong to it
    names        other names that a user may give the class
    also_titled  other kinds whose titles it may bear, as a utility bill may be titled "Invoice"
    trade        it looks and reads like an invoice, so that only its title tells it apart
    letter       it looks like any letter, so that only its words tell it apart
    by_look      its look may be enough to route it, with no text read
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from pipelines.domain.folding import plain

Phrases = Mapping[str, tuple[str, ...]]  # by language

_TOKEN = re.compile(r"[^\W\d_]+|\d+|#")


@dataclass(frozen=True)
class Kind:
    name: str
    titles: Phrases = field(default_factory=dict)
    words: Phrases = field(default_factory=dict)
    against: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    also_titled: tuple[str, ...] = ()
    trade: bool = False
    letter: bool = False
    by_look: bool = False


def as_read(text: str) -> str:
    """With no case and no accents, as OCR for English would read it. That takes "ü" for "u" or "ii"."""
    return plain(text).replace("ii", "u")


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(as_read(text))


def key_of(tokens: Iterable[str]) -> str:
    """The same for "Pro-forma" and "P R O F O R M A", and for "Bestätigung" and "Bestaetigung"."""
    return "".join(tokens).replace("ae", "a").replace("oe", "o").replace("ue", "u")


def spaced(text: str) -> str:
    """Its tokens between spaces, so that `spaced(phrase) in spaced(text)` matches whole words."""
    return f" {key_of(' '.join(tokens_of(text)))} "


def all_of(phrases: Phrases) -> list[str]:
    return list(dict.fromkeys(phrase for listed in phrases.values() for phrase in listed))


@cache
def catalogue() -> dict[str, Kind]:
    kinds = {}
    for file in sorted(Path(__file__).parent.glob("*.yaml"), reverse=True):
        for name, entry in yaml.load(
            file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        ).items():
            kinds[name] = Kind(name, **{key: _parsed(value) for key, value in entry.items()})
    return kinds


def is_trade(name: str) -> bool:
    return name in catalogue() and catalogue()[name].trade


@cache
def kind_of(label: str) -> Kind | None:
    """The kind that a class is named after, in any of the languages: `Invoices`, `Rechnungen`, `CV`."""
    tokens = tokens_of(label)
    singulars = (
        key_of(token.removesuffix(ending) for token in tokens) for ending in ("", "s", "es", "en", "e", "n")
    )
    return next((_by_name()[key] for key in singulars if key in _by_name()), None)


@cache
def _by_name() -> dict[str, Kind]:
    kinds = catalogue().values()
    by_title = {title: kind for kind in kinds for title in all_of(kind.titles)}
    by_name = {name: kind for kind in kinds for name in (kind.name, *kind.names)}
    return {key_of(tokens_of(name)): kind for name, kind in [*by_title.items(), *by_name.items()]}


def _parsed(value: Any) -> Any:
    if isinstance(value, dict):
        return {language: _parsed(listed) for language, listed in value.items()}
    return tuple(part.strip() for part in value.split(",")) if isinstance(value, str) else value
