import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.errors import ScanrouteError, UsageError
from workers.cli.shared import ConfigOption, JsonOption, progress_bar
from workers.cli.showing import decision_json, decision_lines, printable

if TYPE_CHECKING:
    from workers.config.settings import Settings
    from workers.intake.submission import Submission
    from workers.state.state import State

UPLOADERS = 8
HINT_SECONDS = 10


def submit(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders at any depth.")],
    wait: Annotated[bool, typer.Option("--wait", help="Wait, and print where each went.")] = False,
    prefix: Annotated[str, typer.Option(help="Put the files under this prefix of the inbox.")] = "",
    timeout: Annotated[float | None, typer.Option(help="With --wait: give up after so many seconds.")] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Upload scans to the inbox. The files themselves stay where they are."""
    import json
    from concurrent.futures import ThreadPoolExecutor

    from workers.config.load import load_settings
    from workers.intake.submission import submit_file
    from workers.state.state import open_state
    from workers.storage.stores import open_store

    settings = load_settings(config)
    keys = _keys(paths, settings)
    inbox, state = open_store(settings.inbox, settings), open_state(settings) if wait else None
    with ThreadPoolExecutor(UPLOADERS) as uploaders, progress_bar() as progress:
        sending = uploaders.map(
            lambda path: submit_file(inbox, path, f"{prefix.strip('/')}/{keys[path]}", state), keys
        )
        sent = dict(zip(keys, progress.track(sending, len(keys), description="Uploading"), strict=True))
    if state:
        _wait_for(sent, settings, state, timeout, as_json=as_json)
    elif as_json:
        for path, submission in sent.items():
            print(json.dumps({"path": str(path), "source": settings.inbox + submission.key}))
    else:
        print(f"Uploaded {len(sent)} {'file' if len(sent) == 1 else 'files'} to {settings.inbox}")


def _keys(paths: list[Path], settings: "Settings") -> dict[Path, str]:
    """Each file, and its key: its name, or its path below the folder that was named."""
    from pipelines.files import find_files

    keys = {
        file: file.relative_to(path).as_posix() if path.is_dir() else file.name
        for path in paths
        for file in find_files([path], settings.intake.ignore)
    }
    if not keys:
        raise UsageError("There are no files to upload there.")
    return keys


def _wait_for(
    sent: dict[Path, "Submission"],
    settings: "Settings",
    state: "State",
    timeout: float | None,
    *,
    as_json: bool,
) -> None:
    from workers.fleet.run_folder import find_broker
    from workers.state.originals import sha256_of

    started, hinted = time.monotonic(), False
    waiting = [(submission, sha256_of(path)) for path, submission in sent.items()]
    while waiting:
        # Mail is worked on in order, so only the front of a long queue is asked after.
        for submission, sha256 in waiting[:20]:
            if decision := submission.decision(state, sha256):
                waiting.remove((submission, sha256))
                print(*(decision_json if as_json else decision_lines)(decision), sep="\n", flush=True)
            else:
                time.sleep(0.02)
        waited = time.monotonic() - started
        if waiting and timeout is not None and waited > timeout:
            raise ScanrouteError(f"{len(waiting)} not delivered yet, such as {printable(waiting[0][0].key)}")
        if waiting and waited > HINT_SECONDS and not hinted and not find_broker(settings):
            print("No fleet is running on this machine. `scanroute up` starts one.", file=sys.stderr)
            hinted = True
        time.sleep(0.2 if waiting else 0)
