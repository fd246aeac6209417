"""Starts a program that the kernel keeps from the machine's files and from TCP, by Linux's Landlock."""

import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# What programs, libraries and fonts need. No document of a user's lies here.
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/nix/store", "/gnu/store", "/etc/alternatives", "/etc/ld.so.cache", "/dev/urandom"),
    *("/etc/fonts", "/usr/local/share/fonts", "/var/cache/fontconfig", "/etc/libreoffice"),
    *("/var/lib/libreoffice", "/var/spool/libreoffice"),
)


def can_confine() -> bool:
    if sys.platform != "linux":
        return False
    from py_landlock import Landlock, LandlockError

    try:
        return Landlock().abi_version > 0
    except LandlockError:
        return False


def confined(
    start: Callable[[], subprocess.Popen[bytes]], own: Path, folder: Path
) -> subprocess.Popen[bytes]:
    """The program can read its `own` files and the system's, and write only in `folder`."""

    def restrict_and_start() -> subprocess.Popen[bytes]:
        from py_landlock import AccessFs, Landlock

        rules = Landlock(strict=False).allow_read_write(folder)
        for path in filter(Path.exists, (own, *map(Path, _SYSTEM))):
            listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
            rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.EXECUTE | listing)
        rules.add_path_rule("/dev/null", access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        rules.add_path_rule(folder, access=AccessFs.MAKE_SOCK | AccessFs.REFER)
        # LibreOffice cannot be told another place for its socket. It restarts once, and must then remove it.
        rules.add_path_rule("/tmp", access=AccessFs.MAKE_SOCK | AccessFs.REMOVE_FILE)
        rules.apply()
        return start()

    if not can_confine():
        return start()
    # The rules hold for the thread that applies them, and for whatever it starts.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(restrict_and_start).result()
