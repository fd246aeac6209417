"""Whether a program is still writing a file, where the system can tell."""

import fcntl
import signal
import sys
from pathlib import Path

# Network file systems refuse a lease whenever they cannot tell, which would hold files back for ever.
LOCAL_FILE_SYSTEMS = {"btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}


def is_being_written(path: Path) -> bool | None:
    """None where the system cannot tell.

    Linux refuses a read lease while any process, Samba's included, has the file open to write.
    """
    if sys.platform != "linux" or _file_system(path) not in LOCAL_FILE_SYSTEMS:
        return None
    try:
        with path.open("rb") as file:
            # A broken lease is signalled, and the default signal would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return True
    except OSError:  # gone, or another user's
        return None
    return False


def _file_system(path: Path) -> str | None:
    """Looked up each time, since a share can be mounted after the start."""
    import psutil

    mounts = {f"{part.mountpoint.rstrip('/')}/": part.fstype for part in psutil.disk_partitions(all=True)}
    return mounts.get(max((mount for mount in mounts if f"{path}/".startswith(mount)), default=""))
