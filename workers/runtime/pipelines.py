import threading
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from pipelines.domain.errors import UsageError
from pipelines.flow.state import DocumentState
from workers.config.settings import Settings
from workers.describe import describe
from workers.feedback.versions import Versions
from workers.logs import log
from workers.state.classes import ClassNotes
from workers.state.state import State

if TYPE_CHECKING:
    from pipelines.classifier.model import Model
    from pipelines.flow.pipeline import Pipeline

# How long after a promotion or rollback a worker may still begin documents under the old model.
TRUSTED_SECONDS = 5


class Pipelines:
    """A process's pipelines, one for each model version at work. They share a sandbox and a backbone."""

    def __init__(
        self, settings: Settings, state: State, on_use: Callable[["Model"], None] = lambda _: None
    ) -> None:
        """`on_use` is told of the model in use, at first and whenever that changes."""
        self._settings, self._state, self._on_use = settings, state, on_use
        self.versions = Versions(settings, state.store)
        self._classes = ClassNotes(state)
        self._lock = threading.RLock()
        self._base: Pipeline | None = None
        self._current: Pipeline | None = None
        self._asked_at = 0.0
        self._under = lru_cache(maxsize=3)(self._load)

    def current(self) -> "Pipeline":
        """The one for new documents."""
        with self._lock:
            if self._current is None:
                self._current = self._under(self.versions.in_use())
                self._on_use(self._current.model)
                self._asked_at = time.monotonic()
            due = time.monotonic() - self._asked_at > TRUSTED_SECONDS
            if due:
                self._asked_at = time.monotonic()
        if due:
            self._follow_promotions()
        return self._current

    def for_document(self, document_state: DocumentState) -> "Pipeline":
        """A document ends under the model that it began under, so workers need not change in step."""
        current = self.current()
        if document_state.model_version is None or document_state.model_version == current.model.version:
            return current
        try:
            return self._under(document_state.model_version)
        except UsageError:  # begun under another config; the pipeline has it start afresh
            return current

    def rest(self, after_seconds: float) -> None:
        if self._base:
            self._base.sandbox.rest(after_seconds)

    def close(self) -> None:
        if self._base:
            self._base.close()

    def _follow_promotions(self) -> None:
        try:
            chosen = self._under(self.versions.in_use())
        except Exception as error:
            log.warning("keeping the model in use", error=describe(error))
            return
        if chosen is not self._current:
            self._current = chosen
            self._on_use(chosen.model)

    def _load(self, version: str) -> "Pipeline":
        from pipelines.flow.pipeline import Pipeline
        from workers.feedback.known_senders import KnownSenders

        with self._lock:
            if self._base is None:
                settings, model = self._settings, self.versions.base
                senders = KnownSenders(self._state, model.folder)
                self._base = Pipeline(settings, model, settings.routes, senders=senders.current)
        seam_model = self.versions.seam_model(version) or self._base.policy.seam_model
        return self._base.changed(
            self.versions.load(version), seam_model=seam_model, new_names=self._classes.new_names
        )
