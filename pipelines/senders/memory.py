"""The confirmed documents of a site, with an index that finds those that share a page's rare words."""

import copy
import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipelines.domain.errors import UsageError
from pipelines.domain.names import parse_name
from pipelines.senders.confirmed import ConfirmedDocument, terms_of

FILE = "senders.jsonl.gz"
# Of one sender and class, only the newest count, so that a new layout replaces the old one.
MOST_OF_A_SENDER = 8
# A term that more documents have is no help in finding one, so a search visits only the newest of them.
MOST_POSTINGS = 64
MOST_FOUND = 12
# A page must have this share of a confirmed document's terms to be compared with it at all.
LEAST_SHARED = 0.15


class PackedDocument(NamedTuple):
    """A confirmed document that takes little room until a page resembles it."""

    sender: tuple[str, str | None]
    confirmed_at: float
    terms: NDArray[np.uint32]
    content: bytes

    @classmethod
    def of(cls, document: ConfirmedDocument) -> Self:
        sender = (parse_name(document.issuer).key or document.id, document.label)
        content = zlib.compress(document.model_dump_json(exclude_defaults=True).encode(), 1)
        return cls(sender, document.confirmed_at.timestamp(), document.terms, content)


class Resemblance(NamedTuple):
    document: ConfirmedDocument
    shared: float  # the share of its terms that the page has


class SenderMemory:
    """It never changes, so any thread may use it. To learn more, make another."""

    def __init__(self, documents: Iterable[PackedDocument] = ()) -> None:
        counts: dict[tuple[str, str | None], int] = defaultdict(int)
        self._documents: list[PackedDocument] = []
        self._new_names: Mapping[str, str] = {}
        for document in sorted(documents, key=lambda document: -document.confirmed_at):
            counts[document.sender] += 1
            if counts[document.sender] <= MOST_OF_A_SENDER and len(document.terms):
                self._documents.append(document)
        sizes = [len(document.terms) for document in self._documents]
        terms = np.concatenate([np.empty(0, "<u4"), *(document.terms for document in self._documents)])
        owners = np.repeat(np.arange(len(sizes), dtype=np.uint64), sizes)
        # Sorted by term and then by document, which is newest first.
        postings = np.sort(terms.astype(np.uint64) << 32 | owners)
        self._terms, self._owners = (postings >> 32).astype("<u4"), postings.astype(np.uint32)

    def __iter__(self) -> Iterator[ConfirmedDocument]:
        return (_unpacked(document.content) for document in self._documents)

    @property
    def is_empty(self) -> bool:
        return not self._documents

    def renamed(self, new_names: Mapping[str, str]) -> Self:
        """With classes under the names that they have today."""
        other = copy.copy(self)
        other._new_names = new_names
        return other

    def resembling(self, text: str) -> list[Resemblance]:
        """Those with most rare terms in common come first."""
        if self.is_empty:
            return []
        terms = np.sort(terms_of(text))
        starts = np.searchsorted(self._terms, terms)
        counts = np.searchsorted(self._terms, terms, "right") - starts
        visited = np.minimum(counts, MOST_POSTINGS)
        postings = np.arange(visited.sum()) + np.repeat(starts - np.cumsum(visited) + visited, visited)
        owners, which = np.unique(self._owners[postings], return_inverse=True)
        scores = np.bincount(which, np.repeat(1 / np.maximum(counts, 1), visited))
        best = (self._documents[at] for at in owners[np.argsort(-scores, kind="stable")[:MOST_FOUND]])
        on_page = set(terms.tolist())
        rated = ((one, len(on_page.intersection(one.terms.tolist())) / len(one.terms)) for one in best)
        return [
            Resemblance(_unpacked(one.content).renamed(self._new_names), shared)
            for one, shared in rated
            if shared >= LEAST_SHARED
        ]


def load_confirmed(folder: Path | None) -> list[PackedDocument]:
    """Those of a model folder, which may have none."""
    if folder is None or not (folder / FILE).exists():
        return []
    try:
        with gzip.open(folder / FILE) as lines:
            return [PackedDocument.of(ConfirmedDocument.model_validate_json(line)) for line in lines]
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise UsageError(f"{folder / FILE} is damaged, or from a newer version of scanroute.") from error


def save_confirmed(documents: Iterable[ConfirmedDocument], folder: Path) -> None:
    with gzip.open(new := folder / f"{FILE}.new", "wt", encoding="utf-8") as lines:
        lines.writelines(f"{document.model_dump_json()}\n" for document in documents)
    new.replace(folder / FILE)


@lru_cache(maxsize=256)
def _unpacked(content: bytes) -> ConfirmedDocument:
    return ConfirmedDocument.model_validate_json(zlib.decompress(content))
