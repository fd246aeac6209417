import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from pipelines.domain.errors import Incomplete, Unreadable
from pipelines.domain.options import Limits
from pipelines.flow.sandbox import GROWTH_MEGABYTES, Sandbox, SandboxFailed
from tests.flow import misbehaving


@pytest.fixture
def sandbox():
    with Sandbox(Limits(memory_megabytes=300), processes=2) as sandbox:
        yield sandbox


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def hanging_child(pid_file):
    eventually(lambda: pid_file.exists() and pid_file.read_text().endswith("\n"))
    return psutil.Process(int(pid_file.read_text()))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_one_child_serves_job_after_job(sandbox):
    assert sandbox.run(os.getpid) == sandbox.run(os.getpid) != os.getpid()


def test_many_threads_share_few_children(sandbox):
    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(lambda _: sandbox.run(os.getpid), range(50)))) <= 2


@pytest.mark.parametrize(
    ("job", "seconds", "reason"),
    [
        (misbehaving.crash, 60, "crashed"),
        (misbehaving.hang, 0.2, "longer"),
        (misbehaving.spin, 0.2, "page_seconds"),
        (misbehaving.eat_memory, 60, r"limits\.memory_megabytes"),
    ],
)
def test_a_bad_document_is_unreadable_and_the_next_is_read(sandbox, job, seconds, reason):
    with pytest.raises(Unreadable, match=reason):
        sandbox.run(job, seconds=seconds)
    assert sandbox.run(abs, -1) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Pins processes to one core")
def test_waiting_for_a_processor_is_not_held_against_the_document(sandbox):
    child = psutil.Process(sandbox.run(misbehaving.work, 0))
    core = child.cpu_affinity()[:1]
    child.cpu_affinity(core)
    child.nice(10)  # about a tenth of the core, so the work lasts twice as long as is allowed
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
        try:
            psutil.Process(rival.pid).cpu_affinity(core)
            assert sandbox.run(misbehaving.work, 0.2, seconds=1) == child.pid
        finally:
            rival.kill()


def test_a_documents_own_error_keeps_its_kind(sandbox):
    with pytest.raises(Incomplete, match="cut short"):
        sandbox.run(misbehaving.cut_short)


def test_an_unforeseen_error_is_unreadable_and_quotes_nothing(sandbox):
    with pytest.raises(Unreadable, match=r"^The file could not be read \(ValueError\)\.$"):
        sandbox.run(misbehaving.trip)


def test_a_full_disk_is_not_the_documents_fault(sandbox):
    with pytest.raises(OSError, match="No space"):
        sandbox.run(misbehaving.fill_disk)


def test_a_child_that_cannot_start_is_not_the_documents_fault(sandbox, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with pytest.raises(SandboxFailed):
        sandbox.run(os.getpid)


def test_a_child_killed_while_idle_is_replaced(sandbox):
    child = psutil.Process(sandbox.run(os.getpid))
    child.kill()
    eventually(lambda: has_ended(child) and child.num_threads() <= 1)
    assert sandbox.run(os.getpid) != child.pid


def test_the_signals_of_a_drain_do_not_stop_a_job(sandbox):
    assert sandbox.run(misbehaving.signalled) == "finished"


def test_a_child_that_keeps_growing_is_replaced_but_not_for_what_a_first_call_loads():
    with Sandbox(Limits(), processes=1) as sandbox:
        first = sandbox.run(os.getpid)
        assert sandbox.run(misbehaving.leak, GROWTH_MEGABYTES + 10) == first
        assert sandbox.run(misbehaving.leak, GROWTH_MEGABYTES + 10) == first
        assert sandbox.run(os.getpid) != first


def test_a_child_that_keeps_most_of_its_memory_is_replaced_even_after_a_first_call(sandbox):
    assert sandbox.run(misbehaving.leak, 210) != sandbox.run(os.getpid)


def test_closing_in_the_middle_of_a_job_is_not_the_documents_fault(sandbox, tmp_path):
    with ThreadPoolExecutor() as threads:
        job = threads.submit(sandbox.run, misbehaving.hang, tmp_path / "pid")
        hanging_child(tmp_path / "pid")
        sandbox.close()
        assert isinstance(job.exception(), SandboxFailed)


def test_a_busy_child_ends_when_its_parent_is_killed(tmp_path):
    program = (
        "import sys; sys.path.append(sys.argv[2])\n"
        "from pipelines.flow.sandbox import Limits, Sandbox; from tests.flow.misbehaving import hang\n"
        "Sandbox(Limits(), 1).run(hang, sys.argv[1])"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, tmp_path / "pid", Path(__file__).parents[2]]
    ) as parent:
        try:
            child = hanging_child(tmp_path / "pid")
        finally:
            parent.kill()
    eventually(lambda: has_ended(child))
