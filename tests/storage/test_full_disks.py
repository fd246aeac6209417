"""A full disk makes mail wait and is named. It never rejects a file."""

import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.flow.sandbox import Sandbox
from pipelines.formats.containers.unpack import unpack
from pipelines.system.cache import cache_folder
from pipelines.system.disk import DiskFull
from tests.mail.files import zipped
from workers.domain.job import Job
from workers.intake.containers import ContainerIntake
from workers.metrics.problems import find_problems
from workers.state.state import open_state
from workers.storage.inbox import open_inbox
from workers.storage.spool import Spool
from workers.storage.stores import establish, open_store


@pytest.fixture
def leave_free(monkeypatch):
    def on(folder, free):
        def usage(path, real=shutil.disk_usage):
            return (20_000_000, 20_000_000 - free, free) if Path(path) == Path(folder) else real(path)

        monkeypatch.setattr(shutil, "disk_usage", usage)

    return on


def test_a_container_that_does_not_fit_writes_nothing_until_there_is_room(settings, leave_free, tmp_path):
    (path := tmp_path / "many.zip").write_bytes(zipped({f"{n}.pdf": bytes([n]) * 10**6 for n in range(12)}))
    establish(settings.state, settings)
    open_store(settings.inbox, settings).put("many.zip", path)
    (upload,) = open_inbox(settings.inbox, settings).uploads()
    state, admitted = open_state(settings), []
    intake = ContainerIntake(settings, state, SimpleNamespace(admit=admitted.extend))
    claim = SimpleNamespace(job=Job(upload=upload), document_state=SimpleNamespace(), check=lambda: None)
    pipeline = SimpleNamespace(unpack=lambda path, name, folder, _: unpack(path, name, folder, Limits()))
    leave_free(settings.state, 10_000_000)
    with pytest.raises(DiskFull, match="no room for the 12 MB in a container"):
        intake.unpack(claim, pipeline, path)
    assert [entry.key for entry in state.entries("")] == ["identity.1"]
    leave_free(settings.state, 26_000_000)
    assert len(intake.unpack(claim, pipeline, path).members) == len(admitted) == 12


def test_a_reader_that_fails_while_the_temporary_folder_is_full_does_not_blame_the_file(leave_free):
    with Sandbox(Limits(), 1) as sandbox:
        with pytest.raises(Unreadable):
            sandbox.run(int, "no number")
        leave_free(tempfile.gettempdir(), 56_000)
        with pytest.raises(DiskFull, match="TMPDIR"):
            sandbox.run(int, "no number")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a disk that is always full")
def test_a_copy_that_does_not_fit_in_the_cache_names_its_disk(tmp_path):
    def fetch(_target):
        Path("/dev/full").write_bytes(b"scan")

    with pytest.raises(DiskFull, match="SCANROUTE_CACHE"), Spool(tmp_path).copy_of("id", fetch):
        pass


def test_the_problem_names_the_disk_that_is_full(settings, leave_free):
    leave_free(cache_folder(""), 0)
    (cause,) = (problem.cause for problem in find_problems(settings, None) if problem.kind == "disk_full")
    assert cause == f"The disk of {cache_folder('')} has no room for the cache."
