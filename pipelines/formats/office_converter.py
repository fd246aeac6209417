"""Runs LibreOffice on one file, confined, and with a new profile in which macros and links are off."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from pipelines.domain.errors import Unreadable, blaming_the_file
from pipelines.domain.options import Limits
from pipelines.formats import reasons
from pipelines.formats.confinement import confined
from pipelines.formats.office_values import copy_as_saved
from pipelines.formats.scratch import afterwards, scratch_folder

INSTALL_COMMAND = (
    "brew install --cask libreoffice"
    if sys.platform == "darwin"
    else "sudo apt-get install --no-install-recommends "
    "libreoffice-writer libreoffice-calc libreoffice-impress"
)
_ON_MACOS = "/Applications/LibreOffice.app/Contents/MacOS"
# Linux packages each application apart. By a word of the media type, the one that is needed.
_APPLICATIONS = {"sheet": "calc", "excel": "calc", "presentation": "impress", "powerpoint": "impress"}
_SETTINGS = {
    "Office.Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "MacroSecurityLevel": "3",
        "DisableActiveContent": "true",
        "BlockUntrustedRefererLinks": "true",
    },
    "Office.Common/Misc": {"UseLocking": "false", "CrashReport": "false", "FirstRun": "false"},
    # Or the self-tests of a first start take two thirds of the time.
    "Setup/Office": {"ooSetupInstCompleted": "true"},
    "Setup/Product": {"ooSetupLastVersion": "999.9"},
    # Never, in each application's own numbering.
    "Office.Writer/Content/Update": {"Link": "2"},
    "Office.Calc/Content/Update": {"Link": "1"},
    "Office.Calc/Formula/Load": {"OOXMLRecalcMode": "1", "ODFRecalcMode": "1"},
}
_LEAST_ROOM = 2**20
_TICK_SECONDS = 0.1
# The rest of the sandbox's time is for drawing the pages.
_SHARE_OF_THE_TIME = 0.75


def find_converter(media_type: str = "") -> str | None:
    """LibreOffice's program, if the application for this kind of file is installed."""
    program = shutil.which("soffice") or shutil.which("soffice", path=_ON_MACOS)
    if program is None:
        return None
    folder = Path(program).resolve().parent
    needed = next((name for word, name in _APPLICATIONS.items() if word in media_type), "writer")
    is_packaged_apart = (folder / "soffice.bin").exists()
    # Packages for servers have an application's settings, but not its launcher.
    is_installed = (folder.parent / f"share/registry/{needed}.xcd").exists()
    return program if is_installed or not is_packaged_apart else None


def convert(program: str, path: Path, limits: Limits) -> bytes | None:
    """The file as a PDF, or None if LibreOffice cannot convert anything. Raises Unreadable."""
    if pdf := _converted(program, path, limits):
        return pdf
    if works(program, limits):
        raise Unreadable(reasons.NOT_CONVERTED)
    return None


def works(program: str, limits: Limits) -> bool:
    with scratch_folder() as folder:
        (folder / "sound").write_bytes(rb"{\rtf1 Sound}")
        return bool(_converted(program, folder / "sound", limits))


def _converted(program: str, path: Path, limits: Limits) -> bytes | None:
    with scratch_folder() as folder:
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_profile())
        with blaming_the_file(reasons.NOT_CONVERTED):
            copy_as_saved(path, folder / "document")
        script = Path(program).resolve()
        installation = script.parents[1] if script.parent.name == "program" else script
        with (
            confined(partial(_start, program, folder), installation, folder) as process,
            afterwards('kill -9 "-$1"', str(process.pid)),
        ):
            _wait_within_limits(process, limits)
        # LibreOffice does not say why it failed, or that it wrote only a part.
        if shutil.disk_usage(folder).free < _LEAST_ROOM:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder.parent))
        return (folder / "document.pdf").read_bytes() if (folder / "document.pdf").exists() else None


def _start(program: str, folder: Path) -> subprocess.Popen[bytes]:
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    return subprocess.Popen(
        [program, profile, "--headless", "--norestore", "--convert-to", "pdf", "document"],
        cwd=folder,
        # Ours holds passwords, which a field in a document could print.
        env={"PATH": os.defpath, "HOME": str(folder), "TMPDIR": str(folder), "LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _wait_within_limits(process: subprocess.Popen[bytes], limits: Limits) -> None:
    """The sandbox watches only its own child, and not what that starts."""
    for _ in range(round(limits.page_seconds * _SHARE_OF_THE_TIME / _TICK_SECONDS)):
        with suppress(subprocess.TimeoutExpired):
            process.wait(_TICK_SECONDS)
            return
        with suppress(psutil.Error):
            first = psutil.Process(process.pid)
            used = sum(one.memory_info().rss for one in (first, *first.children(recursive=True)))
            if used > limits.memory_megabytes * 2**20:
                raise Unreadable(reasons.CONVERSION_TOO_COSTLY.format(limit="memory_megabytes"))
    raise Unreadable(reasons.CONVERSION_TOO_COSTLY.format(limit="page_seconds"))


def _profile() -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.{group}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for group, values in _SETTINGS.items()
        for name, value in values.items()
    )
    return (
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
