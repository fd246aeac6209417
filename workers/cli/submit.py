import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.domain.errors import ScanrouteError, UsageError
from workers.cli.shared import (
    ConfigOption,
    JsonOption,
    decision_json,
    decision_lines,
    open_site,
    printable,
    show,
    tracked,
)

if TYPE_CHECKING:
    from workers.config.settings import Settings
    from workers.intake.harvest.picking import FileToSubmit
    from workers.intake.submission import Submission
    from workers.state.state import State

UPLOADERS = 8
HINT_SECONDS = 10


def submit(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Files, folders at any depth, ZIP files, WARC crawls."),
    ],
    wait: Annotated[bool, typer.Option("--wait", help="Wait, and print where each went.")] = False,
    prefix: Annotated[str, typer.Option(help="Put the files under this prefix of the inbox.")] = "",
    timeout: Annotated[float | None, typer.Option(help="With --wait: give up after so many seconds.")] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Upload documents to the inbox. The files themselves stay where they are."""

    (settings, state), missed = open_site(config), []

    def left_out(name: str, why: str) -> None:
        missed.append(name)
        show(f"Not uploaded: {name}: {why}", err=True)

    sent = _upload(_keys(paths, prefix, settings), settings, state, left_out, follow=wait)
    if wait:
        _ask_for_a_listing(settings)
        _wait_for(sent, settings, state, timeout, as_json=as_json)
    elif as_json:
        for submission in sent:
            print(json.dumps({"source": settings.inbox + submission.key, "sha256": submission.sha256}))
    else:
        print(f"Uploaded {len(sent)} {'file' if len(sent) == 1 else 'files'} to {settings.inbox}")
    if missed:
        raise ScanrouteError(f"{len(missed)} not uploaded; see above.")


def _keys(paths: list[Path], prefix: str, settings: "Settings") -> dict[Path, str]:
    """Each file, and its key: its name, or its path below the folder that was named."""
    from pipelines.system.files import find_files

    keys = {
        file: f"{prefix}/{file.relative_to(path).as_posix() if path.is_dir() else file.name}".lstrip("/")
        for path in paths
        for file in find_files([path], settings.intake.ignore)
    }
    if not keys:
        raise UsageError("There are no files to upload there.")
    return keys


def _upload(
    keys: dict[Path, str],
    settings: "Settings",
    state: "State",
    left_out: Callable[[str, str], None],
    *,
    follow: bool,
) -> list["Submission"]:

    from workers.chunks import chunks
    from workers.intake.harvest.picking import FileToSubmit, harvest
    from workers.intake.submission import submit_file
    from workers.state.origins import is_archive
    from workers.storage.stores import open_store

    inbox = open_store(settings.inbox, settings)

    def finds() -> Iterator["FileToSubmit"]:
        for path, key in keys.items():
            if not path.is_file() or not os.access(path, os.R_OK):
                left_out(str(path), "it is not a file that can be read")
            elif is_archive(key):
                yield from harvest(path, key, Path(scratch), settings, left_out)
            else:
                yield FileToSubmit(path, key)

    def send(find: "FileToSubmit") -> "Submission":
        submission = submit_file(inbox, find.path, find.key, state, follow=follow, origin=find.origin)
        if find.origin:
            find.path.unlink()
        return submission

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(UPLOADERS) as uploaders:
        # A few at a time, so that an archive is never unpacked whole.
        sending = (sent for some in chunks(finds(), 4 * UPLOADERS) for sent in uploaders.map(send, some))
        total = None if any(map(is_archive, keys.values())) else len(keys)
        return list(tracked(sending, total, "Uploading"))


def _ask_for_a_listing(settings: "Settings") -> None:
    """An idle fleet lists a bucket only now and then."""

    from redis import RedisError

    from workers.queue.monitor import QueueMonitor
    from workers.queue.run_folder import find_job_queue

    if job_queue := find_job_queue(settings):
        with suppress(RedisError):
            QueueMonitor(job_queue).expect_upload()


def _wait_for(
    sent: list["Submission"], settings: "Settings", state: "State", timeout: float | None, *, as_json: bool
) -> None:
    from workers.queue.run_folder import find_broker

    waiting, started, hinted = list(sent), time.monotonic(), False
    while waiting:
        # Asking costs requests, so each round asks after a few, and the others move up.
        asked, waiting = waiting[:20], waiting[20:]
        for submission in asked:
            if decisions := submission.decisions(state):
                for decision in decisions:
                    for line in (decision_json if as_json else decision_lines)(decision):
                        print(line, flush=True)
            else:
                waiting.append(submission)
                time.sleep(0.03)
        waited = time.monotonic() - started
        if waiting and timeout is not None and waited > timeout:
            raise ScanrouteError(f"{len(waiting)} not delivered yet, such as {printable(waiting[0].key)}")
        if waiting and waited > HINT_SECONDS and not hinted and not find_broker(settings):
            print("No fleet is running on this machine. `scanroute up` starts one.", file=sys.stderr)
            hinted = True
        time.sleep(0.1 if waiting else 0)
