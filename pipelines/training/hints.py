"""Builds the hint head: what the catalogue and a class's name tell about its words beforehand."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pipelines.analysis.catalogue import all_of, catalogue, kind_of
from pipelines.classifier.heads import HintHead
from pipelines.classifier.terms import WORD, Hashes, Terms, TextSpec, hashed

# Brings a clear case to about the score at which the other heads have it.
SCALE = 0.1
# Within a phrase, a shorter word is mostly an article or a preposition, and counts only with its neighbour.
SHORTEST_WORD = 4


def hint_names(labels: Sequence[str]) -> tuple[str, ...]:
    """Every kind has a column, since another kind's words show that a page is of none of the classes."""
    return (*catalogue(), *(label for label in labels if not kind_of(label)))


def build_hint_head(names: Sequence[str], spec: TextSpec, pages: Sequence[Terms]) -> HintHead:
    """The pages say which of the words are too common to mean much."""
    by_name = [_hints_for(name, spec) for name in names]
    words = np.unique(np.concatenate([hashed([]), *by_name]))
    listed = np.zeros((len(words), len(names)), np.float32)
    for column, own in enumerate(by_name):
        listed[np.searchsorted(words, own), column] = 1
    unweighted = HintHead(words, listed, np.zeros(len(names), np.float32))
    seen_on = np.bincount(
        np.concatenate([unweighted.find(np.unique(page.words))[0] for page in pages]), minlength=len(words)
    )
    idf = 1 + np.log((len(pages) + 10) / (seen_on + 1))
    worth = SCALE * (idf / idf.max(initial=1)) ** 2 / np.sqrt(listed.sum(axis=1))
    raw = HintHead(words, (listed * worth[:, None]).astype(np.float32), unweighted.usual)
    return HintHead(words, raw.weights, np.mean([raw.scores(page) for page in pages], axis=0))


def _hints_for(name: str, spec: TextSpec) -> Hashes:
    kind = catalogue().get(name)
    phrases = [*all_of(kind.titles), *all_of(kind.words)] if kind else [name, name.removesuffix("s")]
    terms = []
    for words in (WORD.findall(spec.plain(phrase)) for phrase in phrases):
        terms += [word for word in words if len(word) >= SHORTEST_WORD or len(words) == 1]
        terms += map(" ".join, pairwise(words))
    return hashed(terms)
