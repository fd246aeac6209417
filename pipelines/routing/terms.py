"""Conditions on a document's text: any, all or at least N of some words or patterns."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection
from typing import Self

from pydantic import PositiveInt, model_validator

from pipelines.domain.folding import plain, spelt_out
from pipelines.domain.strict import OneOrMore, Pattern, Strict, Word, compiled
from pipelines.ocr.matching import Presence, WordFinder, misread_forms, printed_forms

__all__ = ["Patterns", "Presence", "Words"]

# Quoted text, escapes, classes and the names of groups are passed over.
_ACCENTED = re.compile(
    r"\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^]])*\]|\(\?P?<\w+>|([À-ÖØ-öø-ľŁ-ňŊ-ž])", re.DOTALL
)


class TermCondition(Strict):
    any: tuple[str, ...] = ()
    at_least: PositiveInt = 1
    all: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _a_bare_list_means_any(cls, value: object) -> object:
        return value if isinstance(value, dict | TermCondition) else {"any": value}

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if not self.any and not self.all:
            raise ValueError("give a list, or `any` or `all` with a list")
        if self.at_least > max(len(set(self.any)), 1):
            raise ValueError(f"at_least is {self.at_least}, but `any` lists {len(set(self.any))}")
        return self

    def match(self, text: str, doubtful_words: Collection[str] = ()) -> Presence:
        """The condition holds as well as the weakest of the terms that it needs."""
        found = self.find(text, doubtful_words)
        best_first = sorted((found[term] for term in set(self.any)), reverse=True)
        return min([*best_first[: self.at_least], *(found[term] for term in self.all)])

    def find(self, text: str, doubtful_words: Collection[str] = ()) -> dict[str, Presence]:
        find = self._finder(text, doubtful_words)
        return {term: find(term) for term in (*self.any, *self.all)}

    @abstractmethod
    def _finder(self, text: str, doubtful_words: Collection[str]) -> Callable[[str], Presence]: ...


class Words(TermCondition):
    """Whole words or phrases, whatever their case, accents and spacing."""

    any: OneOrMore[Word] = ()
    all: OneOrMore[Word] = ()

    def _finder(self, text: str, doubtful_words: Collection[str]) -> Callable[[str], Presence]:
        return WordFinder(text, doubtful_words).find


class Patterns(TermCondition):
    any: OneOrMore[Pattern] = ()
    all: OneOrMore[Pattern] = ()

    def _finder(self, text: str, doubtful_words: Collection[str]) -> Callable[[str], Presence]:
        printed, misread = printed_forms(text), misread_forms(text, doubtful_words)

        def find(pattern: str) -> Presence:
            expression = compiled(_forgiving_accents(pattern))
            for forms, match in ((printed, Presence.YES), (misread, Presence.DOUBTFUL)):
                if any(map(expression.search, forms)):
                    return match
            return Presence.NO

        return find


def _forgiving_accents(pattern: str) -> str:
    """Each accented letter may also be bare or spelt out, except in a class, whose meaning would change."""

    def spellings(found: re.Match[str]) -> str:
        letter = found[1]
        return f"(?:{letter}|{plain(letter)}|{spelt_out(letter)})" if letter else found[0]

    return _ACCENTED.sub(spellings, pattern)
