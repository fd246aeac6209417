"""The `lists` setting: the user's suppliers, companies or staff, from CSV files."""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from pydantic import ValidationInfo, model_validator

from pipelines.domain.accounts import account_key
from pipelines.domain.folding import fold
from pipelines.domain.names import Name, parse_name
from pipelines.domain.strict import Strict
from pipelines.domain.tables import Row, read_table

OTHER_HEADERS = {
    "name": "",
    "aliases": "alias",
    "vat_id": "vat number, vat no, vat, ust-idnr, ust-id, no tva, nif, partita iva, btw-nummer",
    "iban": "ibans",
}
# A file that was changed less long ago may still be being written.
SETTLE_SECONDS = 1


class NameList:
    """The rows of a list at one time. Each index is built when it is first needed."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0])

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.rows).encode()).hexdigest()

    @cached_property
    def by_key(self) -> dict[str, list[tuple[Name, Row]]]:
        """Each name and alias under its key, also with the last word first, as in "Müller, Jürgen"."""
        index: dict[str, list[tuple[Name, Row]]] = {}
        for row in self.rows:
            for name in map(parse_name, spellings(row)):
                turns = range(1 if name.legal_form else len(name.words))
                for turned in (name._replace(words=name.words[at:] + name.words[:at]) for at in turns):
                    if turned.key:
                        index.setdefault(turned.key, []).append((turned, row))
        return index

    @cached_property
    def sorted_keys(self) -> list[str]:
        return sorted(self.by_key)

    @cached_property
    def reversed_keys(self) -> list[str]:
        """Each key backwards, sorted, to find those that end alike."""
        return sorted(key[::-1] for key in self.by_key)

    @cached_property
    def wildcards(self) -> list[Row]:
        return [row for row in self.rows if re.search(r"[*?\[]", row["name"])]

    @cached_property
    def by_value(self) -> dict[str, Row]:
        """By the `name` column, for a list of numbers or codes."""
        return {"".join(fold(row["name"]).split()): row for row in reversed(self.rows)}

    @cached_property
    def by_vat_id(self) -> dict[str, list[Row]]:
        return self._index(lambda row: map(vat_key, parted(row.get("vat_id", ""))))

    @cached_property
    def by_account(self) -> dict[str, list[Row]]:
        return self._index(lambda row: map(account_key, accounts_of(row)))

    def _index(self, keys_of: Callable[[Row], Iterable[str]]) -> dict[str, list[Row]]:
        index: dict[str, list[Row]] = {}
        for row in self.rows:
            for key in dict.fromkeys(keys_of(row)):
                index.setdefault(key, []).append(row)
        return index


class ListFile(Strict):
    """A list in the config. It holds only the path, so settings stay small and follow the file."""

    path: Path

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: object, info: ValidationInfo) -> object:
        if isinstance(value, str | Path):
            path = Path((info.context or {}).get("folder", ""), Path(value).expanduser()).absolute()
            _watched(path).read()
            return {"path": path}
        if isinstance(value, dict) and "path" in value:
            return value
        raise ValueError("give the path of a CSV file")

    @property
    def current(self) -> NameList:
        """The last version of the file that could be read."""
        return _watched(self.path).current()

    @property
    def problem(self) -> str | None:
        """Why the file's latest version is not in use."""
        _watched(self.path).current()
        return _watched(self.path).problem


class _WatchedFile:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._names: NameList | None = None
        self._stamp: tuple[int, int, int] | None = None
        self.problem: str | None = None

    def read(self) -> NameList:
        stamp = self._stamp_now()
        if self._names is None or self.problem or stamp != self._stamp:
            self._stamp = stamp
            self._names, self.problem = NameList(read_rows(self._path)), None
        return self._names

    def current(self) -> NameList:
        with self._lock:
            if self._names is None:
                return self.read()
            stamp = self._stamp_now()
            if stamp != self._stamp and not (stamp and abs(time.time() - stamp[0] / 1e9) < SETTLE_SECONDS):
                try:
                    self.read()
                except ValueError as error:
                    self.problem = str(error)
            return self._names

    def _stamp_now(self) -> tuple[int, int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino


_watched = cache(_WatchedFile)


def read_rows(path: Path) -> list[Row]:
    """A ValueError says what is wrong with the file."""
    rows = []
    for line, row in read_table(path, "name", OTHER_HEADERS):
        if re.search(r"\w", row["name"]):
            rows.append(row)
        elif row.get("aliases") and not row["name"]:
            raise ValueError(f"{path.name}, line {line}: there are aliases, but no name")
    if not rows:
        raise ValueError(f"{path.name} has no names below its header")
    return rows


def accounts_of(row: Row) -> list[str]:
    """From its `iban` column, and from `sort_code` with `account_number`."""
    codes, numbers = parted(row.get("sort_code", "")), parted(row.get("account_number", ""))
    # A spreadsheet drops leading zeros.
    british = (f"{code.zfill(6)} {number.zfill(8)}" for code, number in zip(codes, numbers, strict=False))
    return [*parted(row.get("iban", "")), *british]


def vat_key(vat_id: str) -> str:
    """Without the country's prefix, which documents often leave out at home."""
    compact = re.sub(r"[\W_]", "", vat_id.upper())
    return re.sub(r"^(CHE|[A-Z]{2})(?=\w{8})|(MWST|TVA|IVA)$", "", compact).lstrip("0")


def parted(cell: str) -> list[str]:
    """The numbers in a cell. A dash or "n/a" is none."""
    return [part.strip() for part in re.split(r"[;,|\n]", cell) if re.search(r"\d\d", part)]


def spellings(row: Row) -> Iterator[str]:
    yield row["name"]
    for alias in filter(None, re.split(r"[;|\n]", row.get("aliases", ""))):
        yield alias
        # A comma parts aliases, but also stands in "Müller, Jürgen" and "Acme, Inc."
        if "," in alias and sorted(parse_name(alias).words) != sorted(parse_name(row["name"]).words):
            yield from (part for part in alias.split(",") if parse_name(f"x {part}").key != "x")
