"""Conditions on a document's text: any, all or at least N of some words or patterns."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from operator import not_
from typing import Annotated, Any, Self, TypeVar

import re2
from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from pipelines.strict import Strict

T = TypeVar("T")


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


# An empty list is refused, so one that was never given is left out when the settings are written.
OneOrMore = Annotated[tuple[T, ...], Field(min_length=1, exclude_if=not_), BeforeValidator(_listed)]

# Chinese, Japanese and Thai put no space between words, so each of their characters stands alone.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|\S")
BROKEN_WORD = re.compile(r"(?<=\w)[-\u00ad][ \t]*\r?\n\s*")


def fold(text: str) -> str:
    """Text without the differences that a person would not see or mean: case, ligatures, accent encoding."""
    return unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")


def _spaced(text: str) -> str:
    return f" {' '.join(TOKEN.findall(fold(text)))} "


@cache
def _compiled(pattern: str) -> Any:
    """RE2 takes time in proportion to the text whatever the pattern, so no rule can hang a worker."""
    options = re2.Options()
    options.log_errors = False
    options.case_sensitive = False
    return re2.compile(f"(?m){pattern}", options)


def _check_word(word: str) -> str:
    if not word.strip():
        raise ValueError("this may not be empty")
    return word


def _check_pattern(pattern: str) -> str:
    try:
        _compiled(_check_word(pattern))
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").replace("(?m)", "")
        raise ValueError(f"{cause} (patterns are RE2: no look-around, no back-references)") from None
    return pattern


Word = Annotated[str, AfterValidator(_check_word)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]


class Terms(Strict):
    any: tuple[str, ...] = ()
    at_least: PositiveInt = 1
    all: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _a_bare_list_means_any(cls, value: object) -> object:
        return value if isinstance(value, dict | Terms) else {"any": value}

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if not self.any and not self.all:
            raise ValueError("give a list, or `any` or `all` with a list")
        if self.at_least > max(len(set(self.any)), 1):
            raise ValueError(f"at_least is {self.at_least}, but `any` lists {len(set(self.any))}")
        return self

    def _met(self, found: Callable[[str], bool]) -> bool:
        enough = not self.any or sum(map(found, set(self.any))) >= self.at_least
        return enough and all(map(found, self.all))


class Words(Terms):
    """Whole words or phrases, whatever their case and wherever the lines break."""

    any: OneOrMore[Word] = ()
    all: OneOrMore[Word] = ()

    def occur_in(self, text: str) -> bool:
        # A hyphen at a line's end may belong to the word or not.
        as_written, rejoined = _spaced(text), _spaced(BROKEN_WORD.sub("", text))
        return self._met(lambda word: _spaced(word) in as_written or _spaced(word) in rejoined)


class Patterns(Terms):
    any: OneOrMore[Pattern] = ()
    all: OneOrMore[Pattern] = ()

    def occur_in(self, text: str) -> bool:
        return self._met(lambda pattern: _compiled(pattern).search(text) is not None)
