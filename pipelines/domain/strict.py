"""The building blocks of the config's schema."""

from functools import cache
from operator import not_
from pathlib import Path
from typing import Annotated, Any, TypeVar

import re2
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo


class Strict(BaseModel):
    """A part of the config: a misspelt key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


T = TypeVar("T")


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


# An empty list is refused, so one that was never given is left out when the settings are written.
OneOrMore = Annotated[tuple[T, ...], Field(min_length=1, exclude_if=not_), BeforeValidator(_listed)]


def not_blank(word: str) -> str:
    if not word.strip():
        raise ValueError("this may not be empty")
    return word


Word = Annotated[str, AfterValidator(not_blank)]


def _from_config_folder(path: Path, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", ""), path.expanduser())


# A relative path starts from the config file's folder.
ConfigPath = Annotated[Path, AfterValidator(_from_config_folder)]


@cache
def compiled(pattern: str) -> Any:
    """RE2 takes time in proportion to the text whatever the pattern, so no rule can hang a worker."""
    options = re2.Options()
    options.log_errors = False
    options.case_sensitive = False
    return re2.compile(f"(?m){pattern}", options)


def _check_pattern(pattern: str) -> str:
    try:
        compiled(not_blank(pattern))
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").replace("(?m)", "")
        raise ValueError(f"{cause} (patterns are RE2: no look-around, no back-references)") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_check_pattern)]
