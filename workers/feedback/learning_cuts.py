"""Learns where a site's documents end from the cuts that its reviewers confirm."""

import math
from collections.abc import Iterator, Mapping, Sequence

from pipelines.domain.record import Outcome
from pipelines.splitting.fitting import LabelledSeam, refit
from pipelines.splitting.model import Features, SeamModel, shipped_seam_model
from workers.domain.decision import Decision

FEWEST_UPLOADS = 5


def teaches_cuts(first: Decision, latest: Decision) -> bool:
    """Whether the model was in doubt about this upload's cuts, or a person changed them."""
    if latest.is_cut_from_photo:
        return False
    recut = [r.page_numbers for r in first.records] != [r.page_numbers for r in latest.records]
    return recut or any(record.doubtful_seams for record in first.records)


def labelled_seams(decision: Decision, features: Mapping[int, Features]) -> Iterator[LabelledSeam]:
    """To give a document a class is to confirm that it starts where it does, and has no cut inside."""
    for record in decision.records:
        if record.decided_by and record.outcome is not Outcome.REJECTED:
            empty = (*record.blank_pages, *record.separator_pages)
            pages = [page for page in record.page_numbers if page not in empty]
            yield from (LabelledSeam(features[page], page == pages[0]) for page in pages if page in features)


def learn_seams(uploads: Sequence[Sequence[LabelledSeam]]) -> SeamModel | None:
    """None unless it predicts the cuts of held-out uploads better than the shipped model does."""
    if len(uploads) < FEWEST_UPLOADS:
        return None
    even, odd = ([seam for upload in uploads[start::2] for seam in upload] for start in (0, 1))
    held_out_loss = _log_loss(refit(even), odd) + _log_loss(refit(odd), even)
    return refit(even + odd) if held_out_loss < _log_loss(shipped_seam_model(), even + odd) else None


def _log_loss(model: SeamModel, seams: Sequence[LabelledSeam]) -> float:
    errors = (abs(model.probability(features) - is_cut) for features, is_cut in seams)
    return -sum(math.log(1.001 - error) for error in errors)
