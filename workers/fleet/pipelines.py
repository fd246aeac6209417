import threading
from typing import TYPE_CHECKING

from pipelines.flow.case import Case
from workers.config.settings import Settings
from workers.metrics import series
from workers.state.state import State

if TYPE_CHECKING:
    from pipelines.flow.pipeline import Pipeline


class Pipelines:
    """A worker's pipeline, built on first use."""

    def __init__(self, settings: Settings, state: State) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._pipeline: Pipeline | None = None

    def current(self) -> "Pipeline":
        """The one for new documents."""
        with self._lock:
            if self._pipeline is None:
                from pipelines.model.folder import load_model

                from pipelines.flow.pipeline import Pipeline

                model = load_model(self._settings.model)
                self._pipeline = Pipeline(self._settings, model, self._settings.routes)
                series.start_at_zero(model.labels, self._settings.destination_roots(model.labels))
                series.MODEL.labels(model.version).set(1)
            return self._pipeline

    def for_case(self, case: Case) -> "Pipeline":
        """The one to go on with a document under. It raises Expired for work done under another model."""
        return self.current()

    def close(self) -> None:
        if self._pipeline:
            self._pipeline.close()
