"""The stages. Each does a bounded piece of what `next_need` asks for, and notes the result in the case."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from pipelines.cores import usable_cores
from pipelines.flow import sandboxed
from pipelines.flow.case import Case, Expired, Shelf, Stage, Verdict
from pipelines.flow.needs import WINDOW, Job, Need, jobs_for, next_need
from pipelines.flow.parts import spans, unsplit_page_count
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.sandboxed import Decoded, pack, unpack
from pipelines.flow.shelving import Notes, Shelved
from pipelines.flow.voting import conclude
from pipelines.locate.parts import as_find
from pipelines.model.judgement import Judgement
from pipelines.model.model import Model
from pipelines.options import Options
from pipelines.pages.cutting import cut_pages
from pipelines.routing.route import Route
from pipelines.taxonomy.parents import sure_parent
from pipelines.text.reading import REGIONS
from pipelines.vision.backbones import load_backbone, uses_gpu
from pipelines.vision.spec import Floats

if TYPE_CHECKING:
    from pipelines.locate.locator import Locator

Loaded = TypeVar("Loaded")


class Pipeline:
    """Safe to use from many threads, as long as each case is with one of them at a time."""

    def __init__(
        self,
        options: Options,
        model: Model,
        routes: Sequence[Route] = (),
        *,
        processes: int | None = None,
        threads: int = 1,
    ) -> None:
        self.options, self.model, self.routes = options, model, routes
        self.processes = processes or usable_cores()
        self.sandbox = Sandbox(options.limits, self.processes)
        self._basis = _fingerprint(options, model, routes)
        # Workers that only decode or read never load it.
        self.backbone = _on_first_use(lambda: load_backbone(model.vision, options, threads))
        self._locator = _on_first_use(lambda: _load_locator(options))

    def with_model(self, model: Model) -> "Pipeline":
        """The same sandbox and backbone under another head."""
        other = Pipeline(self.options, model, self.routes)
        other.sandbox, other.backbone, other._locator = self.sandbox, self.backbone, self._locator
        return other

    def next_stage(self, case: Case) -> Stage:
        return self._need(case).stage

    def prepare(self, case: Case, shelf: Shelf, path: Path) -> None:
        """Surveys the next pages or, once all are surveyed, fetches those that are to be judged or read."""
        upload = Shelved(case, shelf)
        with self._stage(Stage.PREPARE, [upload]):
            if case.survey_done:
                wanted = list(self._need(case).jobs)
                upload.evict(case.shelved)
                for page in self._decode(upload, path, [wanted]):
                    upload.take_in(page)
                return
            if self.options.locate and not case.surveyed:
                case.finds = self._locator().search(path, self.sandbox)
            # Once the shelf is full, the rest of a long file is surveyed by all children, in turns of a page.
            hands = self.processes if len(case.shelved) == WINDOW else 1
            rest = range(case.surveyed + 1, (case.page_count or self.options.limits.pages) + 1)
            for page in self._decode(
                upload, path, [rest[hand::hands] for hand in range(min(hands, len(rest)))]
            ):
                if page.number == case.surveyed + 1:
                    upload.take_in(page)

    def classify(self, batch: Sequence[tuple[Case, Shelf]]) -> None:
        uploads = [Shelved(case, shelf) for case, shelf in batch]
        backbone = self.backbone()
        with self._stage(Stage.CLASSIFY, uploads):
            pages = [(upload, page) for upload in uploads for page in self._jobs(upload.case, Stage.CLASSIFY)]
            if not pages:
                return
            reduced = [unpack(upload.get("reduced", page)) for upload, page in pages]
            for (upload, page), features in zip(pages, backbone.features(reduced), strict=True):
                if self._judge(upload, page, features, upload.notes(page)).wants:
                    upload.put("features", page, pack(features))
                upload.drop("reduced", page)

    def check_text(self, case: Case, shelf: Shelf) -> None:
        upload = Shelved(case, shelf)
        with self._stage(Stage.TEXT, [upload]):
            deadline = time.monotonic() + sandboxed.SLICE_SECONDS
            while time.monotonic() < deadline and (jobs := self._jobs(case, Stage.TEXT)):
                page, job = next(iter(jobs.items()))
                if job is Job.READ_ON:
                    self._read_on(upload, page)
                else:
                    self._read_in_full(upload, [page for page in jobs if jobs[page] is job][: self.processes])

    def verdicts(self, case: Case, shelf: Shelf) -> list[Verdict]:
        """One for each part, once the next stage is delivery."""
        self._check_basis(case)
        return [self._finished(verdict, case) for verdict in Shelved(case, shelf).verdicts()]

    def write_part(self, path: Path, target: Path, first_page: int, last_page: int) -> None:
        seconds = self.options.limits.page_seconds + last_page - first_page
        self.sandbox.run(cut_pages, path, first_page, last_page, target, seconds=seconds)

    def write_searchable_pdf(
        self, path: Path, target: Path, first_page: int = 1, last_page: int | None = None
    ) -> None:
        from pipelines.flow import searchable

        searchable.write(self.sandbox, self.options, path, target, first_page, last_page)

    @cached_property
    def batch_size(self) -> int:
        """Documents a call of `classify`. A CPU gains nothing from a large batch, and the first must wait."""
        return 64 if uses_gpu(self.options) else 8

    def warm_up(self, stage: Stage) -> None:
        """Starts now what the stage's first document would otherwise wait for."""
        if stage is Stage.CLASSIFY:
            self.backbone()
        elif stage is Stage.PREPARE:
            self.sandbox.run(sandboxed.load_decoders)
        elif stage is Stage.TEXT and self.model.reads_text and self.options.text_check != "never":
            self.sandbox.run(sandboxed.load_ocr, self.options.ocr_languages)

    def close(self) -> None:
        self.sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _need(self, case: Case) -> Need:
        return next_need(case, self.options, self.routes)

    def _jobs(self, case: Case, stage: Stage) -> dict[int, Job]:
        need = self._need(case)
        return need.jobs if need.stage is stage else {}

    @contextmanager
    def _stage(self, stage: Stage, uploads: Sequence[Shelved]) -> Iterator[None]:
        started = time.perf_counter()
        for upload in uploads:
            self._check_basis(upload.case)
        yield
        seconds = (time.perf_counter() - started) / max(len(uploads), 1)
        for upload in uploads:
            self._settle(upload)
            upload.case.timings[stage] = round(upload.case.timings.get(stage, 0) + seconds, 4)

    def _check_basis(self, case: Case) -> None:
        case.basis = case.basis or self._basis
        if case.basis != self._basis:
            raise Expired("The upload was begun under another model or other settings.")

    def _settle(self, upload: Shelved) -> None:
        case = upload.case
        for span in spans(case, self.options) if case.survey_done else ():
            if jobs_for(case, span, self.options, self.routes):
                break
            upload.settle(span.pages, conclude(case, span, self.options))
            case.last_cut_doubtful = span.doubtful_end

    def _decode(self, upload: Shelved, path: Path, shares: Sequence[Sequence[int]]) -> list[Decoded]:
        case, limits, room = upload.case, self.options.limits, WINDOW - len(upload.case.shelved)
        barcodes = self.options.split != "none" or any(route.when.barcode for route in self.routes)
        jobs = [
            (path, numbers, limits, self.model.vision, barcodes, room, self.options.marks, case.finds)
            for numbers in shares
        ]
        slices = self.sandbox.run_all(sandboxed.decode, jobs)
        case.page_count, case.caution = slices[0].page_count, slices[0].caution
        return sorted(page for decoded in slices for page in decoded.pages)

    def _judge(self, upload: Shelved, page: int, features: Floats, notes: Notes) -> Judgement:
        text = notes.readings if notes.own_text is None else notes.own_text
        page_count = unsplit_page_count(upload.case, self.options)
        vote = upload.case.votes[page] = self.model.judge(features, text, self.options, page, page_count)
        if parent := sure_parent(vote, self.model.labels, self.options):
            upload.case.sure_parents[page] = parent
        upload.note_cues(page, notes)
        return vote

    def _read_on(self, upload: Shelved, page: int) -> None:
        notes, pixels = upload.notes(page), upload.get("pixels", page)
        region = upload.case.votes[page].wants
        assert region
        # An attempt that was cut off may have shelved this region already.
        notes.readings = [
            reading for reading in notes.readings if reading.region in REGIONS[: REGIONS.index(region)]
        ]
        notes.readings.append(self.sandbox.run(sandboxed.read_on, pixels, region, self.options.ocr_languages))
        upload.put_notes(page, notes)
        if not self._judge(upload, page, unpack(upload.get("features", page)), notes).wants:
            upload.drop("features", page)

    def _read_in_full(self, upload: Shelved, pages: list[int]) -> None:
        notes, languages = {page: upload.notes(page) for page in pages}, self.options.ocr_languages
        jobs = [(upload.get("pixels", page), languages, notes[page].readings) for page in pages]
        for page, read in zip(pages, self.sandbox.run_all(sandboxed.read_in_full, jobs), strict=True):
            notes[page].transcript, notes[page].margin_marks = read
            upload.put_notes(page, notes[page])
            upload.note_cues(page, notes[page])

    def _finished(self, verdict: Verdict, case: Case) -> Verdict:
        """Adds what is known only when the whole upload is done."""
        facts: dict[str, object] = {"model": self.model.version, "timings": dict(case.timings)}
        verdict = as_find(verdict, case.finds) if case.finds else verdict
        if part := verdict.record.part:
            facts |= {
                "id": f"{case.id}-{part.number}",
                "part": part.model_copy(update={"of": case.settled_parts}),
            }
        return verdict.model_copy(update={"record": verdict.record.model_copy(update=facts)})


def _fingerprint(options: Options, model: Model, routes: Sequence[Route]) -> str:
    deciding = set(Options.model_fields) - {"model", "backbone", "device", "limits"}
    conditions = [(route.when.model_dump_json(), route.include) for route in routes]
    settings = f"{options.model_dump_json(include=deciding)} {conditions}"
    return f"{model.version} {hashlib.sha256(settings.encode()).hexdigest()[:12]}"


def _load_locator(options: Options) -> "Locator":
    from pipelines.locate.locator import Locator

    return Locator(options)


def _on_first_use(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    lock, cached = threading.Lock(), cache(load)

    def once() -> Loaded:
        with lock:
            return cached()

    return once
