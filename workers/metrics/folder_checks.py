"""Checks of this machine's folders, which give an answer in time even when a mount hangs."""

import threading
from collections.abc import Collection, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress

from pipelines.domain.stage import Stage
from pipelines.system.disk import DiskFull, check_working_disks
from workers.config.settings import Settings
from workers.domain.problem import Problem, ProblemKind
from workers.storage.free_space import check_room
from workers.storage.places import InboxTaken, PlaceMissing
from workers.storage.stores import destination_folders, folder_guard, is_folder, state_guard

PATIENCE_SECONDS = 3

# A check that hangs is waited for again and not repeated, so that it takes only one thread.
_checks: dict[tuple[str, str], Future[Problem | None]] = {}


def folders_of(roles: Collection[str], settings: Settings) -> list[str]:
    """Those that a machine with these roles needs."""
    inbox = [settings.inbox] if "intake" in roles else []
    destinations = destination_folders(settings) if Stage.DELIVER in roles else []
    return list(filter(is_folder, dict.fromkeys((settings.state, *inbox, *destinations))))


def folder_problems(folders: Sequence[str], settings: Settings) -> list[Problem]:
    checks = {folder: _start_check(folder, settings) for folder in folders}
    wait(checks.values(), PATIENCE_SECONDS)
    found = (check.result() if check.done() else _hanging(folder) for folder, check in checks.items())
    return list(dict.fromkeys(filter(None, (*found, _check_working_disks()))))


def _check_working_disks() -> Problem | None:
    try:
        with suppress(OSError):  # what cannot be looked at is reported by the work that fails on it
            check_working_disks()
    except DiskFull as error:
        return _disk_full(error)
    return None


def _disk_full(error: DiskFull) -> Problem:
    return Problem(kind=ProblemKind.DISK_FULL, cause=error.cause, next_step=error.next_step)


def _start_check(folder: str, settings: Settings) -> Future[Problem | None]:
    check = _checks.get((folder, settings.state))
    if check is None or check.done():
        check = _checks[folder, settings.state] = Future()
        threading.Thread(target=lambda: check.set_result(_check(folder, settings)), daemon=True).start()
    return check


def _check(folder: str, settings: Settings) -> Problem | None:
    try:
        if folder == settings.state:
            state_guard(settings).verify()
            check_room(settings.location_of(folder))
            return None
        if folder == settings.inbox:
            state_guard(settings).check_inbox()
        folder_guard(folder, settings).verify()
    except (PlaceMissing, InboxTaken) as error:
        return error.problem
    except DiskFull as error:
        return _disk_full(error)
    except Exception:  # not there yet, or failing; the work that fails on it gives the cause
        return None
    return None


def _hanging(folder: str) -> Problem:
    return Problem(
        kind=ProblemKind.HANGING,
        cause=f"The folder {folder} does not answer.",
        next_step="Check its server and its mount.",
    )
