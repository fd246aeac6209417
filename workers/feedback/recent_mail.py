"""A sample of the recent mail that nobody has decided on, which shows what a candidate would do to it.

Reviewed documents are the hard ones, and hide what happens to routed mail.
"""

import heapq
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from pipelines.domain.record import Outcome, Record
from workers.domain.decision import Decision
from workers.state.state import ORIGINALS, READERS, State, upload_id_in

MOST_UPLOADS = 2000
SAMPLE_SIZE, FEWEST_A_CLASS = 300, 10

Item = TypeVar("Item")


class RecentDocument(NamedTuple):
    decision: Decision
    record: Record
    share: float  # of all mail, that it stands for


def recent_documents(state: State, version: str) -> list[RecentDocument]:
    """The shares add up to the part of the mail under this model version that no person has decided."""
    newest = heapq.nlargest(MOST_UPLOADS, state.entries(ORIGINALS), key=lambda entry: entry.modified)
    with ThreadPoolExecutor(READERS) as readers:
        documents = [
            (decision.replace(texts={}), record)
            for decision in filter(None, readers.map(state.latest, map(upload_id_in, newest)))
            for record in decision.records
            if record.label and record.pages and record.outcome is not Outcome.REJECTED
        ]
    records = [record for _, record in documents]
    under_it = [record for record in records if record.model == version] or records
    undecided = sum(not record.decided_by for record in under_it) / max(len(under_it), 1)
    sample = stratified_sample(
        [(decision, record) for decision, record in documents if not record.decided_by],
        lambda document: document[1].label if document[1].outcome is Outcome.ROUTED else None,
    )
    return [RecentDocument(*document, share * undecided) for document, share in sample]


def stratified_sample(items: Sequence[Item], stratum: Callable[[Item], object]) -> list[tuple[Item, float]]:
    """The first few of each stratum, so that rare classes are checked too. The weights add up to 1."""
    strata: dict[object, list[Item]] = {}
    for item in items:
        strata.setdefault(stratum(item), []).append(item)
    quota = max(FEWEST_A_CLASS, SAMPLE_SIZE // max(len(strata), 1))

    def weighted(members: list[Item]) -> Iterable[tuple[Item, float]]:
        return ((item, len(members) / len(items) / min(quota, len(members))) for item in members[:quota])

    return [pair for members in strata.values() for pair in weighted(members)]
