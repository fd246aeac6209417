"""Scores each seam of an upload while its pages are inspected, keeping only the last few pages' summaries.

So each page is decoded once, memory stays flat, and the backbone sees only the first pages of parts.
"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from pipelines.domain.options import Options
from pipelines.flow import sandboxed
from pipelines.flow.artifacts import CachedDocument
from pipelines.flow.planner import Policy
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.sandboxed import DecodedPage, DecodeRequest
from pipelines.splitting.features import Neighbourhood, neighbourhoods, seam_features
from pipelines.splitting.model import Features, backs_of_sheets, in_file
from pipelines.vision.spec import VisionSpec

# A seam that is less likely to be a cut is not kept, so that a long document's state stays small.
NEGLIGIBLE = 0.005


def score_seams(upload: CachedDocument, page: DecodedPage, policy: Policy) -> None:
    """Takes each page in order. A seam is scored once the second page after it is known."""
    state = upload.state
    if policy.options.marks_a_separator(page.barcodes):
        _end_run(upload, policy)
    elif page.summary:
        upload.put_summary(page.number, page.summary)
        state.summarised.append(page.number)
        if len(state.summarised) > 2:
            _score(upload, -2, policy)
        if len(state.summarised) > 3:
            upload.drop("summary", state.summarised.pop(0))
    if state.all_inspected:
        _end_run(upload, policy)
        state.seams = in_file(state.seams, backs_of_sheets(state.inspected, state.blank))


def _end_run(upload: CachedDocument, policy: Policy) -> None:
    if len(upload.state.summarised) > 1:
        _score(upload, -1, policy)
    while upload.state.summarised:
        upload.drop("summary", upload.state.summarised.pop())


def _score(upload: CachedDocument, position: int, policy: Policy) -> None:
    pages = upload.state.summarised
    around: Neighbourhood = neighbourhoods([upload.summary(page) for page in pages])[position]
    if (probability := policy.seam_model.probability(seam_features(around))) >= NEGLIGIBLE:
        upload.state.seams[pages[position]] = round(probability, 4)


def features_by_page(sandbox: Sandbox, options: Options, path: Path) -> dict[int, Features]:
    """For learning from a reviewer's cuts: the evidence that each page starts a document. It quotes nothing.

    The first page, blank pages, separator sheets and the pages after those sheets have none.
    """
    found: dict[int, Features] = {}
    pages = _summarised_pages(sandbox, options, path)
    for is_separator, group in groupby(pages, lambda page: options.marks_a_separator(page.barcodes)):
        run = {page.number: page.summary for page in group if page.summary and not is_separator}
        found |= zip(list(run)[1:], map(seam_features, neighbourhoods(list(run.values()))), strict=True)
    return found


def _summarised_pages(sandbox: Sandbox, options: Options, path: Path) -> Iterator[DecodedPage]:
    request, first = DecodeRequest(options, VisionSpec("none"), barcodes=True, summaries=True), 1
    while pages := sandbox.run(sandboxed.decode, path, range(first, options.limits.pages + 1), request).pages:
        yield from pages
        first = pages[-1].number + 1
