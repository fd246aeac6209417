"""Settles a doubtful seam within a known sender's document."""

import numpy as np

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import comparable
from pipelines.domain.text import PageText
from pipelines.senders.confirmed import ConfirmedDocument, terms_of
from pipelines.senders.following import Follower, Precedent
from pipelines.senders.identity import SAME_LAYOUT, newest_most_similar
from pipelines.senders.matching import SURE
from pipelines.senders.memory import SenderMemory

FEWEST_TERMS = 10


def continues(first: PageText, later: PageText, memory: SenderMemory) -> bool:
    """Whether both have the same number in its place, or else look like a first and a last page."""
    alike = newest_most_similar(memory.resembling(first.text))
    numbered = ((document.values.get("number"), shared) for document, shared in alike)
    precedents = [
        Precedent(one.model_copy(update={"slots": [slot._replace(page=0) for slot in one.slots]}), shared, "")
        for one, shared in numbered
        if one and one.value
    ]
    own, next_one = (
        Follower(DocumentLayout({1: page}), {}).follow("text", precedents, None) for page in (first, later)
    )
    if own and next_one and min(own.probability, next_one.probability) >= 0.5:
        is_same = comparable(own.value, "text") == comparable(next_one.value, "text")
        return is_same and max(own.probability, next_one.probability) >= SURE
    return any(_are_its_ends(first, later, document) for document, _ in alike)


def _are_its_ends(first: PageText, later: PageText, confirmed: ConfirmedDocument) -> bool:
    of_first, of_last = np.split(confirmed.terms, [confirmed.first_page_terms])
    if min(len(of_first), len(of_last)) < FEWEST_TERMS:
        return False
    on_first, on_later = terms_of(first.text), terms_of(later.text)
    is_like_a_first = np.isin(of_first, on_later).mean() > 0.5 * np.isin(of_first, on_first).mean()
    return bool(np.isin(of_last, on_later).mean() >= SAME_LAYOUT) and not is_like_a_first
