"""The prepare stage, which is the only one that opens the upload."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pipelines.analysis.catalogue import kind_of
from pipelines.classifier.model import Model
from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Options
from pipelines.flow import sandboxed
from pipelines.flow.artifacts import CachedDocument
from pipelines.flow.planner import WINDOW, Policy
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.sandboxed import DecodeRequest
from pipelines.flow.seams import score_seams
from pipelines.flow.state import DocumentState
from pipelines.formats import reasons
from pipelines.formats.media_types import is_stand_in, media_type
from pipelines.vision.spec import VisionSpec

if TYPE_CHECKING:
    from pipelines.photos.locator import Locator


def examine_file(
    state: DocumentState,
    path: Path,
    options: Options,
    model: Model,
    sandbox: Sandbox,
    locator: Callable[[], "Locator"],
) -> None:
    """Before any page: whether the file is an e-invoice, may not be cut, or is a photo of documents."""
    if is_stand_in(state.key, media_type(path)):
        raise Unreadable(reasons.STAND_IN)
    facts = sandbox.run(sandboxed.examine, path, options.limits)
    state.signed, state.is_one_document = facts.signed, facts.born_digital or facts.einvoice is not None
    if facts.einvoice:
        state.einvoice = facts.einvoice | {"label": _own_label(facts.einvoice["label"], model)}
    if options.locate and not state.is_one_document:
        from pipelines.photos.cutouts import picture_to_search

        picture = sandbox.run(picture_to_search, path, options.limits)
        state.finds = () if picture is None else locator().find(picture)


def inspect_pages(upload: CachedDocument, path: Path, policy: Policy, model: Model, sandbox: Sandbox) -> None:
    """Decodes the next pages in order, as many as one time slice allows, and scores their seams."""
    state, options = upload.state, policy.options
    summaries = options.split in ("auto", "separators") and not (state.finds or state.is_one_document)
    request = _request(state, policy, model)._replace(summaries=summaries)
    # Once the cache is full, all children share the rest of a long file, page by page in turn.
    children = sandbox.processes if len(state.cached) == WINDOW else 1
    rest = range(state.inspected + 1, (state.page_count or options.limits.pages) + 1)
    shares = [rest[child::children] for child in range(min(children, len(rest)))]
    slices = sandbox.run_all(sandboxed.decode, [(path, numbers, request) for numbers in shares])
    state.page_count, state.caution = state.page_count or slices[0].page_count, slices[0].caution
    for page in sorted(page for decoded in slices for page in decoded.pages):
        if page.number == state.inspected + 1:
            upload.add(page)
            score_seams(upload, page, policy)


def fetch_pages(
    upload: CachedDocument, path: Path, pages: Sequence[int], policy: Policy, model: Model, sandbox: Sandbox
) -> None:
    """Decodes pages again that are to be classified or read, in place of those in the cache."""
    upload.evict(upload.state.cached)
    for page in sandbox.run(sandboxed.decode, path, pages, _request(upload.state, policy, model)).pages:
        upload.add(page)


def _request(state: DocumentState, policy: Policy, model: Model) -> DecodeRequest:
    # A payment code is a source of fields.
    wants_codes = bool(policy.include & {"fields", "items"}) or any(
        route.when.uses("barcode") or route.needs_fields for route in policy.routes
    )
    return DecodeRequest(
        policy.options,
        VisionSpec("none") if state.decided_as else model.vision,
        barcodes=policy.options.split != "none" or wants_codes,
        room=WINDOW - len(state.cached),
        finds=state.finds,
    )


def _own_label(kind: str, model: Model) -> str:
    """The user's class for this kind of document may be called `Rechnungen`."""
    named = (label for label in model.labels if (own := kind_of(label)) and own.name == kind)
    return kind if kind in model.labels else next(named, kind)
