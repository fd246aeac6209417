"""What a replay would decide, worked out on this machine. Nothing is written."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from pipelines.domain.errors import Unreadable
from pipelines.domain.result import DocumentResult
from pipelines.domain.stage import Stage
from pipelines.flow.state import DocumentState, rejected_record
from pipelines.formats.containers.unpack import may_be_container
from workers.config.settings import Settings
from workers.delivery.decide import plan_replay, route_results
from workers.domain.decision import Decision
from workers.intake.receive import is_sidecar
from workers.runtime.pipelines import Pipelines
from workers.runtime.stage_runner import fault_of_document
from workers.state.originals import OriginalGone, Originals
from workers.state.state import HASHES, State, sharded


class NoPreview(NamedTuple):
    why: str


class ReplayPreview:
    def __init__(self, settings: Settings, state: State) -> None:
        self._settings, self._state = settings, state
        self._originals = Originals(settings, state)
        self._pipelines = Pipelines(settings, state)

    def of(self, latest: Decision) -> Decision | NoPreview:
        """The decision that would follow `latest`."""
        upload, pipeline, document = latest.upload, self._pipelines.current(), self._document_of(latest)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / upload.id
            try:
                self._originals.fetch(upload, path)
                if is_sidecar(upload.key, path):
                    return NoPreview("It is a sidecar, and would look for its scan again.")
                if may_be_container(path):
                    (members := Path(folder) / "members").mkdir()
                    contents = pipeline.unpack(path, upload.key, members, self._settings.intake.ignore)
                    if contents.is_container:
                        return NoPreview(f"It would be unpacked into {len(contents.members)} files.")
                artifacts: dict[str, bytes] = {}
                pipeline.run(document, artifacts, path)
                results = pipeline.results(document, artifacts)
            except OriginalGone as error:
                return NoPreview(str(error))
            except Unreadable as error:
                results = [DocumentResult(record=rejected_record(document, str(error)))]
            except Exception as error:
                if fault_of_document(error, Stage.CLASSIFY) is None:
                    raise
                return NoPreview(f"It fails again ({type(error).__name__}), and would go to review.")
        routed = route_results(self._settings, self._state, results, upload.key, register=False)
        return plan_replay(self._settings, self._state, latest, routed)

    def close(self) -> None:
        self._pipelines.close()

    def _document_of(self, latest: Decision) -> DocumentState:
        upload, record = latest.upload, latest.records[0]
        first = (self._state.store.read(sharded(HASHES, record.sha256)) or b"").decode()
        return DocumentState(
            id=upload.id,
            source=upload.source,
            key=upload.key,
            sha256=record.sha256,
            duplicate_of=None if first in ("", upload.id) else first,
            uploaded_at=upload.uploaded_at,
            container=upload.container,
            mail=record.mail,
            origin=record.origin,
        )
