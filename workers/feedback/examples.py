"""Turns people's decisions into examples, which outlive the originals."""

import contextlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from pipelines.classifier.model import Model
from pipelines.domain.errors import Unreadable
from pipelines.domain.frozen import Frozen
from pipelines.domain.record import Outcome, Record
from pipelines.flow.finds import own_file
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.seams import features_by_page
from pipelines.splitting.fitting import LabelledSeam
from pipelines.splitting.model import Features
from pipelines.system.files import temporary_path
from pipelines.system.locks import on_first_use
from pipelines.training.examine import Examiner
from pipelines.training.example import Example, SeenPage
from pipelines.vision.backbones import backbone_id
from pipelines.vision.spec import VisionModel
from workers.config.settings import Settings
from workers.domain.decision import Decision
from workers.feedback.cards import name_of_pages
from workers.feedback.feedback_queue import EXAMPLES
from workers.feedback.learning_cuts import labelled_seams, teaches_cuts
from workers.state.originals import OriginalGone, Originals
from workers.state.state import State, sharded


class StoredExamples(Frozen):
    """The examples from one upload."""

    format: Literal[1, 2] = 2
    seen_as: str  # features mean something only to a model that looks at pages in the same way
    examples: tuple[Example, ...] = ()
    seams: tuple[LabelledSeam, ...] = ()
    # By page. It is kept so that later decisions on the same stack need not decode it again.
    seam_features: dict[int, Features] = Field(default_factory=dict)


class ExampleBuilder:
    """Safe to use from many threads, of which `cores` read documents at a time."""

    def __init__(
        self,
        settings: Settings,
        state: State,
        model: Model,
        backbone: Callable[[], VisionModel],
        cores: int = 1,
    ) -> None:
        self._state = state
        self._settings = settings
        self._originals = Originals(settings, state)
        self._sandbox = sandbox = Sandbox(settings.limits, cores)
        self._examiner = on_first_use(
            lambda: Examiner(model.vision, model.text, settings, sandbox, backbone())
        )
        vision = model.vision
        self._seen_as = f"{backbone_id(vision)} {vision.wavelet} {vision.level} {model.reads_text}"

    def take(self, feedback: str) -> None:
        self._build(Path(feedback).stem)
        self._state.store.delete(feedback)

    def examples_of(self, upload_id: str) -> StoredExamples:
        return self._usable(upload_id) or self._build(upload_id)

    def first_page_of(self, decision: Decision, record: Record) -> Example | None:
        """With the record's label, whoever gave it. Nothing is stored. None if it cannot be read any more."""
        page = record.explanation[0].page if record.explanation else record.page_numbers[0]
        with contextlib.suppress(OriginalGone, Unreadable), self._original(decision) as original:
            pages = self._look(original(), record, range(page, page + 1))
            return Example(label=record.label or "", name=example_name(record), pages=pages)
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sandbox.close()

    def _usable(self, upload_id: str) -> StoredExamples | None:
        stored = StoredExamples.from_bytes(self._state.store.read(sharded(EXAMPLES, upload_id)))
        return stored if stored and stored.seen_as == self._seen_as else None

    def _build(self, upload_id: str) -> StoredExamples:
        """Goes by the latest decision, so an undo takes its example away."""
        store, key = self._state.store, sharded(EXAMPLES, upload_id)
        built = nothing = StoredExamples(seen_as=self._seen_as)
        decision, usable = self._state.latest(upload_id), self._usable(upload_id)
        if decision:
            built = self._from_decision(decision, usable or nothing)
        if built.examples:
            store.put(key, built.to_bytes())
        latest = self._state.latest(upload_id)
        # Those that were seen in another way stay, since the config may go back to that model.
        if (latest and latest.erased) or (usable and not built.examples):
            store.erase(key)
            return nothing
        return built if latest == decision else self._build(upload_id)

    def _from_decision(self, decision: Decision, earlier: StoredExamples) -> StoredExamples:
        known, examples = {example.name: example.pages for example in earlier.examples}, []
        features = earlier.seam_features
        with self._original(decision) as original:
            for record in decision.records:
                if (
                    record.decided_by
                    and record.label
                    and record.pages
                    and record.outcome is not Outcome.REJECTED
                ):
                    name = example_name(record)
                    with contextlib.suppress(OriginalGone, Unreadable):
                        pages = known.get(name) or self._look(original(), record, record.page_numbers)
                        examples.append(Example(label=record.label, name=name, pages=pages))
            if examples and not features and self._teaches_cuts(decision):
                with contextlib.suppress(OriginalGone, Unreadable):
                    features = features_by_page(self._sandbox, self._settings, original())
        return StoredExamples(
            seen_as=self._seen_as,
            examples=tuple(examples),
            seams=tuple(labelled_seams(decision, features)),
            seam_features=features,
        )

    def _teaches_cuts(self, latest: Decision) -> bool:
        first = self._settings.split == "auto" and self._state.decision(latest.upload.id, 1)
        return bool(first and teaches_cuts(first, latest))

    @contextlib.contextmanager
    def _original(self, decision: Decision) -> Iterator[Callable[[], Path]]:
        """It is fetched when it is first asked for."""
        with temporary_path() as path:

            @cache
            def fetched() -> Path:
                self._originals.fetch(decision.upload, path)
                return path

            yield fetched

    def _look(self, upload: Path, record: Record, pages: range) -> tuple[SeenPage, ...]:
        with own_file(upload, record, self._sandbox, self._settings.limits) as path:
            return self._examiner().pages(path, pages[0], pages[-1])


def example_name(record: Record) -> str:
    """The same for a file that was uploaded twice, so that it is never both trained and tested on."""
    corners = record.part.find.corners if record.part and record.part.find else ()
    return name_of_pages(record.sha256, record.page_numbers, corners)
