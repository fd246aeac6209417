"""A document's whole way through the stages.

    prepare      decodes every page, and scores the seams between the pages       (preparing.py)
    classify     predicts the class of each part from its first page              (classifying.py)
    check_text   reads as much text as the model or a route needs                 (text_stage.py)
    results      gives one result for each part                                   (deciding.py)

A caller asks `next_stage` (planner.py), runs that stage, and asks again until the answer is `deliver`.
Each call does a bounded piece of work and notes it in the upload's `DocumentState` and artifact cache,
so the next call may run on another machine, as it does in the fleet. `run` does them all in one process.
"""

import copy
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pipelines.classifier.model import Model
from pipelines.domain.options import Options
from pipelines.domain.record import Record
from pipelines.domain.result import DocumentResult
from pipelines.domain.stage import Stage
from pipelines.flow import classifying, deciding, preparing, sandboxed, text_stage
from pipelines.flow.artifacts import CachedDocument
from pipelines.flow.finds import own_file
from pipelines.flow.planner import Policy, next_step, tasks_in_stage
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.state import ArtifactCache, DocumentState, Expired
from pipelines.formats.containers.unpack import Contents, may_be_container, unpack
from pipelines.formats.cutting import cut_pages
from pipelines.routing.route import Route
from pipelines.senders.memory import SenderMemory, load_confirmed
from pipelines.splitting.model import SeamModel, shipped_seam_model
from pipelines.system.cores import usable_cores
from pipelines.system.files import CLUTTER
from pipelines.system.locks import on_first_use
from pipelines.vision.backbones import compile_backbone, load_backbone
from pipelines.vision.device import uses_gpu

if TYPE_CHECKING:
    from pipelines.photos.locator import Locator


class Pipeline:
    """Safe to use from many threads, as long as each upload is with one of them at a time.

    `include` names what is wanted of every document, whatever its route: "text", "fields", "items", "pages".
    `senders` gives the confirmed documents; without it, they are those in the model's folder.
    `processes` is the number of sandbox children, and `threads` the number that the backbone may use.
    """

    def __init__(
        self,
        options: Options,
        model: Model,
        routes: Sequence[Route] = (),
        *,
        include: Collection[str] = (),
        seam_model: SeamModel | None = None,
        senders: Callable[[], SenderMemory] | None = None,
        processes: int | None = None,
        threads: int = 1,
    ) -> None:
        self.options, self.model, self.routes = options, model, routes
        senders = senders or on_first_use(lambda: SenderMemory(load_confirmed(model.folder)))
        self.policy = Policy(options, routes, frozenset(include), seam_model or shipped_seam_model(), senders)
        self.processes = processes or usable_cores()
        self.sandbox = Sandbox(options.limits, self.processes)
        # Workers that only decode or read never load it.
        self.backbone = on_first_use(lambda: load_backbone(model.vision, options, threads))
        self._locator = on_first_use(lambda: _load_locator(options))

    def unpack(self, path: Path, name: str, folder: Path, clutter: Sequence[str] = CLUTTER) -> Contents:
        """Before any stage: the documents in an e-mail, ZIP file or portfolio, each to be run on its own."""
        if not may_be_container(path):
            return Contents()
        return self.sandbox.run(unpack, path, name, folder, self.options.limits, clutter)

    def next_stage(self, state: DocumentState) -> Stage:
        return next_step(state, self.policy).stage

    def run(
        self,
        state: DocumentState,
        artifacts: ArtifactCache,
        path: Path,
        *,
        before_step: Callable[[], None] = lambda: None,
    ) -> None:
        """Runs one stage after another in this process, until the next is delivery."""
        while (stage := self.next_stage(state)) is not Stage.DELIVER:
            before_step()
            if stage is Stage.PREPARE:
                self.prepare(state, artifacts, path)
            elif stage is Stage.CLASSIFY:
                self.classify([(state, artifacts)])
            else:
                self.check_text(state, artifacts)

    def run_on_part(
        self, path: Path, record: Record, *, keep_class: bool, before_step: Callable[[], None] = lambda: None
    ) -> DocumentResult:
        """The stages once more on a decided record's pages, taken as one document.

        The result's id and part are not the record's, so a caller takes from it what it came for.
        """
        before = record.page_numbers.start - 1
        state = DocumentState(
            id=record.id,
            source=record.source,
            key="",
            sha256=record.sha256,
            mail=record.mail,
            is_one_document=True,
            decided_as=record if keep_class else None,
            inspected=before,
            decided_pages=before,
            page_count=record.page_numbers[-1],
        )
        upload = CachedDocument(state, artifacts := dict[str, bytes]())
        with own_file(path, record, self.sandbox, self.options.limits) as own:
            self.run(state, artifacts, own, before_step=before_step)
        return upload.results()[0]

    def prepare(self, state: DocumentState, artifacts: ArtifactCache, path: Path) -> None:
        upload = CachedDocument(state, artifacts)
        with self._stage(Stage.PREPARE, [upload]):
            if state.all_inspected:
                pages = list(tasks_in_stage(state, self.policy, Stage.PREPARE))
                preparing.fetch_pages(upload, path, pages, self.policy, self.model, self.sandbox)
                return
            if state.page_count is None:
                preparing.examine_file(state, path, self.options, self.model, self.sandbox, self._locator)
            preparing.inspect_pages(upload, path, self.policy, self.model, self.sandbox)

    def classify(self, batch: Sequence[tuple[DocumentState, ArtifactCache]]) -> None:
        uploads = [CachedDocument(state, artifacts) for state, artifacts in batch]
        with self._stage(Stage.CLASSIFY, uploads):
            classifying.classify_pages(uploads, self.policy, self.model, self.backbone)

    def check_text(self, state: DocumentState, artifacts: ArtifactCache) -> None:
        upload = CachedDocument(state, artifacts)
        with self._stage(Stage.TEXT, [upload]):
            text_stage.read_text(upload, self.policy, self.model, self.sandbox)

    def results(self, state: DocumentState, artifacts: ArtifactCache) -> list[DocumentResult]:
        """One for each part, once the next stage is delivery."""
        self._check_fingerprint(state)
        return [deciding.completed(result, state) for result in CachedDocument(state, artifacts).results()]

    def write_part(self, path: Path, target: Path, first_page: int, last_page: int) -> None:
        seconds = self.options.limits.page_seconds + last_page - first_page
        self.sandbox.run(cut_pages, path, first_page, last_page, target, seconds=seconds)

    def write_searchable_pdf(
        self, path: Path, target: Path, first_page: int = 1, last_page: int | None = None
    ) -> None:
        from pipelines.flow import searchable

        searchable.write(self.sandbox, self.options, path, target, first_page, last_page)

    def changed(self, model: Model | None = None, **policy: Any) -> "Pipeline":
        """The same sandbox and backbone under another head, or with other values in its `Policy`."""
        other = copy.copy(self)
        other.model, other.policy = model or self.model, replace(self.policy, **policy)
        return other

    def including(self, include: Collection[str]) -> "Pipeline":
        return self.changed(include=frozenset(include))

    @cached_property
    def batch_size(self) -> int:
        """Documents a call of `classify`. A CPU gains nothing from a large batch, and the first must wait."""
        return 64 if uses_gpu(self.options) else 8

    def warm_up(self, stage: Stage) -> None:
        """Starts now what the stage's first document would otherwise wait for."""
        if stage is Stage.CLASSIFY:
            compile_backbone(self.backbone())
        elif stage is Stage.PREPARE:
            self.sandbox.run(sandboxed.load_decoders)
        elif stage is Stage.TEXT and self.model.reads_text and self.options.text_check != "never":
            self.sandbox.run(sandboxed.load_ocr, self.options)

    def close(self) -> None:
        self.sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _stage(self, stage: Stage, uploads: Sequence[CachedDocument]) -> Iterator[None]:
        started = time.perf_counter()
        for upload in uploads:
            self._check_fingerprint(upload.state)
        yield
        seconds = (time.perf_counter() - started) / max(len(uploads), 1)
        for upload in uploads:
            deciding.decide_finished_parts(upload, self.policy)
            upload.state.timings[stage] = round(upload.state.timings.get(stage, 0) + seconds, 4)

    def _check_fingerprint(self, state: DocumentState) -> None:
        fingerprint = f"{self.model.version} {self.policy.fingerprint}"
        state.fingerprint = state.fingerprint or fingerprint
        if state.fingerprint != fingerprint:
            raise Expired("The upload was begun under another model or other settings.")


def _load_locator(options: Options) -> "Locator":
    from pipelines.photos.locator import Locator

    return Locator(options)
