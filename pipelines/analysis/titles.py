"""Finds what a page calls itself.

A credit note mentions its invoice, and an invoice its order and its delivery note. So each mention of a known
title is a candidate, and a softmax over their cues says which one is the page's own, if any is.
`python -m tools.starter --titles` learns the weights.
"""

import json
import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pipelines.analysis.catalogue import all_of, catalogue, key_of, tokens_of
from pipelines.analysis.layout import LayoutLine, PageLayout
from pipelines.analysis.title_cues import CITING, LARGE, REFERRING_WORDS, Cues, cues_of, type_sizes

WEIGHTS_FILE = Path(__file__).with_name("title_weights.json")
# A title that is less likely than this may be a passing mention.
CLEAR = 0.6
MOST_LINES, MOST_WORDS_IN_LINE, MOST_TOKENS = 300, 12, 40
COMPOUND_LABEL = re.compile(r"(?:(?<=ung|bot|rag|ift)s-?|(?<=[a-z]{4}))(nummer|nr|datum)\b", re.IGNORECASE)
# In a line that names an invoice, these name a reminder.
OVERDUE = re.compile(
    r"\b(overdue|past due|unpaid|uberfallig|ueberfaellig|unbezahlt|impayee?|echue|en souffrance|vencida|"
    r"impagada|scaduta|insoluta|vervallen|onbetaald)\b"
)


class Mention(NamedTuple):
    kinds: frozenset[str]  # several kinds may share a title
    line: LayoutLine
    cues: Cues


class Title(NamedTuple):
    """How likely each mention is to be the title. What is missing from 1 is the chance that none is."""

    mentions: tuple[tuple[Mention, float], ...] = ()  # likeliest first

    def probability(self, kinds: Iterable[str]) -> float:
        """That the title names one of these kinds."""
        asked = set(kinds)
        return sum(share for mention, share in self.mentions if mention.kinds & asked)

    @property
    def best(self) -> Mention | None:
        """The likeliest mention of the likeliest kind."""
        mentions = (mention for mention, _ in self.mentions)
        return max(mentions, key=lambda mention: self.probability(mention.kinds), default=None)

    @property
    def kinds(self) -> frozenset[str]:
        return best.kinds if (best := self.best) else frozenset()

    @property
    def strength(self) -> float:
        return self.probability(self.kinds)

    def line_of(self, kinds: Iterable[str]) -> LayoutLine | None:
        """The likeliest line, for a page that is known to be of one of these kinds."""
        asked = set(kinds)
        return next((mention.line for mention, _ in self.mentions if mention.kinds & asked), None)


class _Match(NamedTuple):
    start: int  # among the tokens of a line
    end: int
    kinds: frozenset[str]


class TitleFinder:
    def __init__(self, more: Mapping[str, Iterable[str]], weights: Mapping[str, float] | None = None) -> None:
        """It knows the catalogue's titles, and `more` by the class that they name."""
        self._weights = weights or json.loads(WEIGHTS_FILE.read_bytes())
        self._kinds: dict[str, frozenset[str]] = {}
        known = ((name, all_of(kind.titles)) for name, kind in catalogue().items())
        for kind, titles in (*known, *more.items()):
            for key in filter(None, (key_of(tokens_of(title)) for title in titles)):
                self._kinds[key] = self._kinds.get(key, frozenset()) | {kind}
        self._prefixes = {key[:end] for key in self._kinds for end in range(1, len(key) + 1)}
        self._by_initial = defaultdict(list)
        for key in self._kinds:
            self._by_initial[key[0]].append(key)

    def find(self, page: PageLayout) -> Title:
        mentions = list(self.mentions(page))
        odds = [
            math.exp(sum(self._weights.get(cue, 0) * n for cue, n in own.cues.items())) for own in mentions
        ]
        total = 1 + sum(odds)
        rated = ((mention, own / total) for mention, own in zip(mentions, odds, strict=True))
        return Title(tuple(sorted(rated, key=lambda pair: -pair[1])))

    def mentions(self, page: PageLayout) -> Iterator[Mention]:
        sizes, seen = type_sizes(page.lines[:MOST_LINES], page.source), set()
        for line, text in self._texts(sizes):
            tokens = tokens_of(COMPOUND_LABEL.sub(r" \1", text))[:MOST_TOKENS]
            if sum(len(token) > 1 and token.isalpha() for token in tokens) > MOST_WORDS_IN_LINE:
                continue
            misread = self._misread(tokens, large=sizes[line] > LARGE) if page.source == "ocr" else None
            matches = self._matches(tokens, misread)
            for number, (start, end, kinds) in enumerate(matches):
                cues = cues_of(kinds, tokens[:start], tokens[start:end], tokens[end:], line, sizes[line])
                cues["misread"] = matches[number] is misread
                # As in "Invoice for pro forma 12", and in "Invoice 17 - Second reminder".
                cues["cited_in_line"] = number > 0 and cues["referred_to"]
                cues["qualified"] = any(
                    later.kinds & CITING and tokens[later.start - 1] not in REFERRING_WORDS
                    for later in matches[number + 1 :]
                )
                # A table may name one kind in every row.
                cues["repeated"] = (*tokens[:end],) in seen
                yield Mention(kinds, line, cues)
                seen.add((*tokens[:end],))

    def _texts(self, sizes: Mapping[LayoutLine, float]) -> Iterator[tuple[LayoutLine, str]]:
        """A large title may go on in the line below it, as in "PRO FORMA" over "INVOICE"."""
        joined = None
        for line, size in sizes.items():
            below = line.below(1) if size > LARGE else None
            if below and key_of(tokens_of(f"{line.text} {below.text}")) in self._kinds:
                joined = below
                yield line, f"{line.text} {below.text}"
            elif line is not joined:
                yield line, line.text

    def _matches(self, tokens: list[str], misread: _Match | None) -> list[_Match]:
        matches = list(self._exact(tokens))
        # A misread "Pro forma" must not leave a plain "invoice".
        if misread and not any(match.start == 0 and match.end >= misread.end for match in matches):
            matches = [misread, *(match for match in matches if match.start >= misread.end)]
        if OVERDUE.search(" ".join(tokens)):
            matches = [
                m._replace(kinds=frozenset({"reminder"})) if "invoice" in m.kinds else m for m in matches
            ]
        return matches

    def _exact(self, tokens: list[str]) -> Iterator[_Match]:
        """From left to right, and the longest of those that start at one word."""
        start = 0
        while start < len(tokens):
            longest = None
            for end in range(start + 1, len(tokens) + 1):
                if (key := key_of(tokens[start:end])) not in self._prefixes:
                    break
                longest = _Match(start, end, self._kinds[key]) if key in self._kinds else longest
            if longest:
                yield longest
            start = longest.end if longest else start + 1

    def _misread(self, tokens: list[str], *, large: bool) -> _Match | None:
        """A title that opens the line, with a letter or two wrong. Small print is allowed fewer."""
        for end in range(min(len(tokens), 4), 0, -1):
            key = key_of(tokens[:end])
            errors = bisect_right((7, 12) if large else (9, 17), len(key))
            if not errors or not key.isalpha() or REFERRING_WORDS.intersection(tokens[:end]):
                continue
            alike = self._by_initial.get(key[0], ())
            near = process.extractOne(key, alike, scorer=Levenshtein.distance, score_cutoff=errors)
            # A title with letters added at its end is another word, such as "invoiced".
            if near and not key.startswith(near[0]):
                return _Match(0, end, self._kinds[near[0]])
        return None


def find_title(page: PageLayout) -> Title:
    """Among the catalogue's titles."""
    return _catalogue_finder().find(page)


@cache
def _catalogue_finder() -> TitleFinder:
    return TitleFinder({})
