"""Defaults, then the file, then SCANROUTE_* variables, then the command's own options.

pydantic-settings would do the variables, but its import adds about a sixth to the start of a short command.
"""

import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import SecretStr, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from pipelines.domain.errors import UsageError
from pipelines.routing.route import field_problems, label_problems
from workers.config.file import ConfigFile, KeyPath, parse_yaml, plain
from workers.config.overlaps import overlaps
from workers.config.settings import Settings
from workers.config.smtp import mail_problems

VARIABLE_PREFIX = "SCANROUTE_"
PLACES = ("inbox", "state", "review", "rejected")
LOCAL_FOLDER = "scanroute-data"


def load_settings(path: Path | None = None, **overrides: Any) -> Settings:
    """Overrides of None are ignored, so that a command can pass its options as they are."""
    return settings_from(ConfigFile.read(path), **overrides)


def settings_from(file: ConfigFile, **overrides: Any) -> Settings:
    folder = file.path.absolute().parent
    values = _without_blanks(file.values())
    for keys, value in _variables():
        _set(values, keys, value)
    for name in ("model", "backbone"):
        if isinstance(values.get(name), str):
            values[name] = folder / Path(values[name]).expanduser()
    # With a bucket for an inbox, a forgotten key must not put documents on one machine's disk.
    if "://" not in str(values.get("inbox")):
        defaults: dict[str, Any] = {place: f"{LOCAL_FOLDER}/{place}" for place in PLACES}
        values = defaults | {"routes": [{"to": f"{LOCAL_FOLDER}/sorted/{{label}}/"}]} | values
    values |= {name: value for name, value in overrides.items() if value is not None} | {"folder": folder}
    try:
        settings = Settings.model_validate(values, context={"folder": folder})
    except ValidationError as error:
        raise _refusal(file, _explained(error.errors())) from None
    if problems := [
        *overlaps(settings),
        *mark_problems(settings),
        *mail_problems(settings.routes, settings.smtp, settings.mailboxes),
        *field_problems(settings.routes, settings),
    ]:
        raise _refusal(file, problems)
    return settings


def check_labels(file: ConfigFile, settings: Settings, labels: Sequence[str]) -> None:
    """Refuses a config that does not fit the model's labels."""
    problems = [*label_problems(settings.routes, labels), *overlaps(settings, labels)]
    problems += [
        (("class_precision", label), f"the model has no label '{label}'; it has {', '.join(labels)}")
        for label in settings.class_precision
        if label not in labels
    ]
    if problems:
        raise _refusal(file, problems)


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    """A key with no value is not set. Lists are left alone: a blank condition would widen its route."""
    return {
        key: _without_blanks(value) if isinstance(value, dict) else value
        for key, value in values.items()
        if value is not None
    }


def _variables() -> Iterator[tuple[list[str], Any]]:
    for name, text in sorted(os.environ.items()):
        keys = name.removeprefix(VARIABLE_PREFIX).lower().split("__")
        # Other SCANROUTE_ variables exist, such as those that Kubernetes makes for a service.
        if name.startswith(VARIABLE_PREFIX) and keys[0] in Settings.model_fields and text:
            # A password may start with a bracket too.
            is_text = set(_types_at(keys)) - {NoneType} in ({str}, {SecretStr}, {Path})
            is_yaml = text.startswith(("[", "{")) and not is_text
            node = parse_yaml(os.fsencode(text), name) if is_yaml else None
            yield keys, plain(node) if node else text


def _types_at(keys: Sequence[str | int], kind: Any = Settings) -> Iterator[Any]:
    """The types that the setting at these keys may have."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        yield from _types_at(keys, arguments[0])
    elif origin in (Union, UnionType):
        yield from (found for one in arguments for found in _types_at(keys, one))
    elif not keys:
        yield kind
    elif origin in (dict, tuple):
        yield from _types_at(keys[1:], arguments[origin is dict])
    elif field := _fields_of(kind).get(str(keys[0])):
        yield from _types_at(keys[1:], field.annotation)


def _fields_of(kind: Any) -> dict[str, FieldInfo]:
    """By their keys in the config."""
    return {field.alias or name: field for name, field in getattr(kind, "model_fields", {}).items()}


def _set(values: dict[str, Any], keys: list[str], value: Any) -> None:
    for key in keys[:-1]:
        if not isinstance(values.get(key), dict):
            values[key] = {}
        values = values[key]
    values[keys[-1]] = value


def _explained(errors: list[ErrorDetails]) -> Iterator[tuple[KeyPath, str]]:
    for error in errors:
        keys = tuple(key for key in error["loc"] if key != "[key]")
        # A list whose only item is wrong is reported as too short as well.
        if error["type"] == "too_short" and error["input"]:
            continue
        if error["type"] == "extra_forbidden":
            known = [key for kind in _types_at(keys[:-1]) for key in _fields_of(kind)]
            near = difflib.get_close_matches(str(keys[-1]).lower(), known, n=1)
            yield keys, "there is no such setting" + (f"; did you mean {near[0]}?" if near else "")
        elif error["type"] == "missing":
            yield keys, "this must be given"
        elif error["type"] == "model_type":
            yield keys, "expected keys and values here"
        elif error["type"] == "tuple_type":
            yield keys, "expected a list here"
        else:
            yield keys, error["msg"].removeprefix("Value error, ").replace("Input should", "this should")


def _refusal(file: ConfigFile, problems: Iterable[tuple[KeyPath, str]]) -> UsageError:
    lines = []
    for keys, problem in problems:
        name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
        lines.append(f"{_origin(file, keys)}: {name}: {problem}")
    return UsageError("\n".join(dict.fromkeys(lines)))


def _origin(file: ConfigFile, keys: KeyPath) -> str:
    for depth in range(len(keys), 0, -1):
        variable = VARIABLE_PREFIX + "__".join(map(str, keys[:depth])).upper()
        if os.environ.get(variable):
            return variable
    line = file.line_of(keys)
    return f"{file.path}, line {line}" if line else str(file.path)


def mark_problems(settings: Settings) -> Iterator[tuple[KeyPath, str]]:
    """A rule on a mark that no model knows would never apply, and nobody would notice."""
    known: list[str] = []
    for name, zone in settings.marks.items():
        from pipelines.marks.lexicon import Lexicon

        try:
            known += Lexicon.load(zone.model).labels
        except UsageError as error:
            yield ("marks", name, "model"), str(error)
            return
    for index, route in enumerate(settings.routes):
        for at, when in route.when.walk():
            for mark in (mark for mark in when.mark if mark not in known):
                problem = f"there is no mark '{mark}'; `marks` knows {', '.join(known) or 'none'}"
                yield ("routes", index, *at, "mark"), problem
