"""The fleet's pipeline on this machine's cores, with no broker and no bucket."""

import hashlib
import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from pipelines.domain.errors import ScanrouteError, Unreadable
from pipelines.domain.record import Container
from pipelines.domain.result import DocumentResult
from pipelines.flow.pipeline import Pipeline
from pipelines.flow.sandbox import SandboxFailed
from pipelines.flow.sandbox_child import attributed
from pipelines.flow.state import DocumentState, rejected_record
from pipelines.formats.containers.unpack import Member
from pipelines.system.files import sha256_of

# Files a core that may be under way or done while an earlier, slower one is waited for.
AHEAD = 64

KeyOf = Callable[[str], str]
Result = tuple[Path, list[DocumentResult]]


def classify_files(
    pipeline: Pipeline, paths: Sequence[Path], key_of: KeyOf = str, names: Mapping[Path, str] = {}
) -> Iterator[Result]:
    """Each file with the results on its parts, or on the documents that it holds, in the order given.

    `key_of` gives a file's path as a route's conditions should see it, and `names` replace some paths.
    """
    threads = ThreadPoolExecutor(pipeline.processes)
    waiting: deque[Future[Result]] = deque()
    try:
        for path in paths:
            waiting.append(threads.submit(_classify_file, pipeline, path, names.get(path, path), key_of))
            if len(waiting) >= AHEAD * pipeline.processes:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _classify_file(pipeline: Pipeline, path: Path, source: Path | str, key_of: KeyOf) -> Result:
    state, problem = _open(path, source, key_of)
    if problem:
        return path, _rejected(state, problem)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(pipeline.processes) as threads:
        try:
            contents = pipeline.unpack(path, state.key, Path(folder))
        except Exception as error:
            return path, _rejected(state, _fault_of_the_file(error))
        state.mail = contents.mail
        within = threads.map(
            lambda member: _classify_member(pipeline, member, state, key_of), contents.members
        )
        results = _rejected(state, contents.refusal) if contents.refusal else []
        results += [result for of_member in within for result in of_member]
    return path, results or _run(pipeline, state, path)


def _classify_member(
    pipeline: Pipeline, member: Member, container: DocumentState, key_of: KeyOf
) -> list[DocumentResult]:
    state, problem = _open(member.path, f"{container.source}/{member.name}", key_of)
    state.container = Container(id=container.id, source=container.source)
    state.mail, state.uploaded_at = member.mail, container.uploaded_at
    problem = member.refusal or problem
    return _rejected(state, problem) if problem else _run(pipeline, state, member.path)


def _run(pipeline: Pipeline, state: DocumentState, path: Path) -> list[DocumentResult]:
    try:
        pipeline.run(state, artifacts := dict[str, bytes](), path)
        return pipeline.results(state, artifacts)
    except Exception as error:
        if not isinstance(error, ScanrouteError):
            pipeline.backbone()  # a backbone that does not load is no document's fault
        return _rejected(state, _fault_of_the_file(error))


def _fault_of_the_file(error: Exception) -> str:
    """A fault of the machine or the installation is raised again, and stops the run."""
    if isinstance(error, SandboxFailed) or not isinstance(cause := attributed(error), Unreadable):
        raise error
    return str(cause)


def _rejected(state: DocumentState, why: str) -> list[DocumentResult]:
    return [DocumentResult(record=rejected_record(state, why))]


def _open(path: Path, source: Path | str, key_of: KeyOf) -> tuple[DocumentState, str | None]:
    """With the reason, if it cannot be opened."""
    raw_name = os.fsencode(source)
    name = raw_name.decode(errors="backslashreplace")
    state = DocumentState(
        id=hashlib.sha256(raw_name).hexdigest()[:16], source=name, key=key_of(name), sha256=""
    )
    try:
        state.uploaded_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        if not path.is_file():  # reading a pipe or a device might never end
            raise OSError(0, "it is not an ordinary file")
        state.sha256 = sha256_of(path)
    except OSError as error:
        return state, f"The file cannot be opened: {error.strerror}."
    return state, None
