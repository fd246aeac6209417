"""Ties a model's classes to the catalogue's kinds, by their names and by what their examples were like."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Self

import numpy as np
from pydantic import Field

from pipelines.analysis.catalogue import Kind, catalogue, is_trade, kind_of, spaced
from pipelines.analysis.layout import PageLayout
from pipelines.analysis.titles import Title
from pipelines.classifier import combiner
from pipelines.classifier.scores import (
    ALLOWED_TITLE,
    CONTRADICTION,
    HINTS,
    LAST_STAGE,
    NEGATIVE_TOTAL,
    NONE,
    SOURCES,
    STAGES,
    TITLE,
    Flags,
)
from pipelines.classifier.totals import total_is_negative
from pipelines.domain.arrays import Floats
from pipelines.domain.frozen import Frozen

# A class holds a kind if this share of its examples, and at least two, were of it.
HELD_SHARE = 0.1
FEWEST_EXAMPLES = 5
# A page with such a title must not go out as a letter or a form.
CONFIDENTIAL = frozenset({"medical", "payslip"})


class Profile(Frozen):
    """What the examples of one class were like."""

    examples: int = 0
    titles: dict[str, int] = Field(default_factory=dict)  # how many bore each kind's title
    words: dict[str, int] = Field(default_factory=dict)  # how many had each kind's words above all others

    def __add__(self, other: Self) -> "Profile":
        return Profile(
            examples=self.examples + other.examples,
            titles=Counter(self.titles) + Counter(other.titles),
            words=Counter(self.words) + Counter(other.words),
        )

    def common(self, counts: dict[str, int], share: float = HELD_SHARE) -> set[str]:
        return {kind for kind, count in counts.items() if count >= max(2, share * self.examples)}


class ClassKinds:
    """Gives the scores that come from the catalogue."""

    def __init__(self, labels: Sequence[str], profiles: Sequence[Profile], hint_names: Sequence[str]) -> None:
        self._named, self._allowed, hinted, held = [], [], [], set[str]()
        self.may_stop = np.ones((len(STAGES), len(labels)), np.bool_)  # by stage and class
        for number, (label, profile) in enumerate(zip(labels, profiles, strict=True)):
            if kind := kind_of(label):
                named = words = {label, kind.name, *kind.includes}
            else:
                named, words = ({label, *profile.common(own, 0.5)} for own in (profile.titles, profile.words))
                held |= profile.common(profile.words)
            allowed = {*profile.common(profile.titles), *(kind.also_titled if kind else ())}
            # Its look is enough only if no title could overturn it.
            self.may_stop[0, number] = kind.by_look if kind else not allowed
            self._named.append(named)
            self._allowed.append(allowed)
            hinted.append(words)
        lacking = set(hint_names).difference(held, *hinted)
        self.hint_columns = np.array(
            [[name in own for own in (*hinted, lacking)] for name in hint_names], np.bool_
        )
        self.hint_columns.resize(len(hint_names), len(labels) + 1)
        kinds = [[catalogue()[name] for name in named if name in catalogue()] for named in self._named]
        self.groups = np.array([*map(_group, kinds), combiner.NO_CLASS])
        self._against = [[spaced(phrase) for kind in own for phrase in kind.against] for own in kinds]
        # What contradicts a class, such as a negative total, may stand anywhere on the page.
        self.may_stop[:LAST_STAGE, list(map(bool, self._against))] = False
        # Of a class with a name of its own and hardly any examples, no title can be said to be wrong.
        self._judged = np.array(
            [bool(k) or p.examples >= FEWEST_EXAMPLES for k, p in zip(kinds, profiles, strict=True)]
        )

    def named_by(self, kinds: Collection[str]) -> Flags:
        return np.array([not named.isdisjoint(kinds) for named in self._named])

    def scores(self, page: PageLayout, title: Title, hints: Floats) -> Floats:
        """By source and column. The rows of the image and text heads stay zero."""
        scores = np.zeros((len(SOURCES), len(self.groups)), np.float32)
        best_hints = np.where(self.hint_columns, hints[:, None], -np.inf).max(axis=0, initial=-np.inf)
        scores[HINTS] = np.nan_to_num(best_hints, neginf=0)
        for mention, probability in title.mentions:
            named = self.named_by(mention.kinds)
            allowed = ~named & [not own.isdisjoint(mention.kinds) for own in self._allowed]
            scores[TITLE] += probability * np.append(named, not named.any())
            scores[ALLOWED_TITLE, :NONE] += probability * allowed
            if any(map(is_trade, mention.kinds)) or mention.kinds & CONFIDENTIAL:
                scores[CONTRADICTION, :NONE] += probability * (self._judged & ~named & ~allowed)
        text = spaced("\n".join(line.text for line in page.lines))
        denied = np.array([any(phrase in text for phrase in own) for own in self._against])
        if title.probability(["invoice", "credit_note"]) > 0.1 and total_is_negative(page):
            scores[NEGATIVE_TOTAL, :NONE] = credits = self.named_by(["credit_note"])
            scores[CONTRADICTION, :NONE] *= ~credits
            denied |= (
                self.named_by(["invoice"]) & ~credits & ["credit_note" not in own for own in self._allowed]
            )
        scores[CONTRADICTION, :NONE] = np.maximum(scores[CONTRADICTION, :NONE], denied)
        return scores


def _group(kinds: Sequence[Kind]) -> int:
    if any(kind.trade for kind in kinds):
        return combiner.TRADE
    return combiner.LETTER if any(kind.letter for kind in kinds) else combiner.PLAIN
