"""The fleet's pipeline on this machine's cores, with no broker and no bucket."""

import hashlib
import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from pipelines.domain.errors import Unreadable
from pipelines.domain.record import Container
from pipelines.domain.result import DocumentResult
from pipelines.domain.stage import Stage
from pipelines.flow.pipeline import Pipeline
from pipelines.flow.sandbox import SandboxFailed
from pipelines.flow.sandbox_child import attributed
from pipelines.flow.state import ArtifactCache, DocumentState, rejected_record
from pipelines.formats.containers.unpack import Member
from pipelines.system.files import sha256_of

# Documents that one thread takes through the stages together, so that the backbone gets batches.
GROUP = 8
# Groups a core that may be under way or done while an earlier, slower one is waited for.
AHEAD = 8

Item = TypeVar("Item")
KeyOf = Callable[[str], str]
Result = tuple[Path, list[DocumentResult]]


def classify_files(
    pipeline: Pipeline, paths: Sequence[Path], key_of: KeyOf = str, names: Mapping[Path, str] = {}
) -> Iterator[Result]:
    """Each file with the results on its parts, or on the documents that it holds, in the order given.

    `key_of` gives a file's path as a route's conditions should see it, and `names` replace some paths.
    """
    threads = ThreadPoolExecutor(pipeline.processes)
    waiting: deque[Future[list[Result]]] = deque()
    try:
        for group in _groups(paths, pipeline.processes):
            waiting.append(threads.submit(_classify_group, pipeline, group, key_of, names))
            if len(waiting) >= AHEAD * pipeline.processes:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _groups(paths: Sequence[Item], cores: int) -> Iterator[Sequence[Item]]:
    """Groups shrink towards the end, so that all cores finish together."""
    start = 0
    while start < len(paths):
        size = max(1, min(GROUP, (len(paths) - start) // (2 * cores)))
        yield paths[start : start + size]
        start += size


@dataclass
class _Upload:
    path: Path
    state: DocumentState
    artifacts: ArtifactCache = field(default_factory=dict)
    results: list[DocumentResult] = field(default_factory=list)

    def reject(self, reason: str) -> None:
        self.results = [DocumentResult(record=rejected_record(self.state, reason))]


def _classify_group(
    pipeline: Pipeline, paths: Sequence[Path], key_of: KeyOf, names: Mapping[Path, str]
) -> list[Result]:
    uploads = [_open(path, names.get(path, path), key_of) for path in paths]
    for upload in uploads:
        if not upload.results:
            with _rejecting_on_failure(upload):
                _classify_members(pipeline, upload, key_of)
    _run(pipeline, uploads)
    return [(upload.path, upload.results) for upload in uploads]


def _classify_members(pipeline: Pipeline, upload: _Upload, key_of: KeyOf) -> None:
    """Gives a container the results on the documents in it, and leaves any other file undecided."""
    with tempfile.TemporaryDirectory() as folder:
        contents = pipeline.unpack(upload.path, upload.state.key, Path(folder))
        upload.state.mail = contents.mail
        members = [_open_member(member, upload.state, key_of) for member in contents.members]
        with ThreadPoolExecutor(pipeline.processes) as threads:
            list(threads.map(partial(_run, pipeline), _groups(members, pipeline.processes)))
    if contents.refusal:
        upload.reject(contents.refusal)
    upload.results += [result for member in members for result in member.results]


def _open_member(member: Member, container: DocumentState, key_of: KeyOf) -> _Upload:
    upload = _open(member.path, f"{container.source}/{member.name}", key_of)
    upload.state.container = Container(id=container.id, source=container.source)
    upload.state.mail, upload.state.uploaded_at = member.mail, container.uploaded_at
    if member.refusal:
        upload.reject(member.refusal)
    return upload


def _run(pipeline: Pipeline, uploads: Sequence[_Upload]) -> None:
    while True:
        for upload in uploads:
            with _rejecting_on_failure(upload):
                _advance(pipeline, upload)
        if not (batch := [upload for upload in uploads if not upload.results]):
            return
        _classify_batch(pipeline, batch)


def _advance(pipeline: Pipeline, upload: _Upload) -> None:
    """Until the upload is decided, or needs the backbone."""
    state, artifacts = upload.state, upload.artifacts
    if (
        not upload.results
        and pipeline.run(state, artifacts, upload.path, until=Stage.CLASSIFY) is Stage.DELIVER
    ):
        upload.results = pipeline.results(state, artifacts)


def _classify_batch(pipeline: Pipeline, batch: Sequence[_Upload]) -> None:
    pipeline.backbone()  # a backbone that does not load is no document's fault
    copies = [(upload.state.model_copy(deep=True), dict(upload.artifacts)) for upload in batch]
    try:
        pipeline.classify(copies)
    except Exception:
        # Each tries alone, from where it stood, so that only the one at fault is rejected.
        for upload in batch:
            with _rejecting_on_failure(upload):
                pipeline.classify([(upload.state, upload.artifacts)])
    else:
        for upload, (state, artifacts) in zip(batch, copies, strict=True):
            upload.state, upload.artifacts = state, artifacts


@contextmanager
def _rejecting_on_failure(upload: _Upload) -> Iterator[None]:
    """A fault of the machine or the installation still stops the run."""
    try:
        yield
    except SandboxFailed:
        raise
    except Exception as error:
        if not isinstance(cause := attributed(error), Unreadable):
            raise
        upload.reject(str(cause))


def _open(path: Path, source: Path | str, key_of: KeyOf) -> _Upload:
    raw_name = os.fsencode(source)
    name = raw_name.decode(errors="backslashreplace")
    state = DocumentState(
        id=hashlib.sha256(raw_name).hexdigest()[:16], source=name, key=key_of(name), sha256=""
    )
    upload = _Upload(path, state)
    try:
        state.uploaded_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        if not path.is_file():  # reading a pipe or a device might never end
            raise OSError(0, "it is not an ordinary file")
        state.sha256 = sha256_of(path)
    except OSError as error:
        upload.reject(f"The file cannot be opened: {error.strerror}.")
    return upload
