"""A running supervisor's private folder, and the private Redis that other commands find through it."""

import contextlib
import fcntl
import json
import secrets
import shutil
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pipelines.domain.errors import MissingDependency
from pipelines.system.cache import cache_folder
from workers.config.settings import Settings
from workers.queue.connect import fleet_name
from workers.queue.inbox_lock import inbox_name
from workers.queue.job_queue import JobQueue
from workers.storage.places import InboxTaken
from workers.storage.spool import Spool

LOCK, BROKER = "lock", "broker"
# The shell ends the server when its standard input closes, as it does however the supervisor ends.
TIED_TO_STDIN = 'exec 3<&0; "$@" & server=$!; (read _ <&3; kill $server) 2>/dev/null & wait $server'


@contextlib.contextmanager
def run_folder(settings: Settings) -> Iterator[Path]:
    for lock in _parent().glob(f"*/{LOCK}"):
        if not _is_held(lock):  # its supervisor was killed, and may have left documents in it
            shutil.rmtree(lock.parent, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(
            prefix=f"{fleet_name(settings)}-", dir=_parent(), ignore_cleanup_errors=True
        ) as name,
        (Path(name) / "starting").open("w") as held,
    ):
        fcntl.flock(held, fcntl.LOCK_EX)
        Path(held.name).rename(Path(name) / LOCK)
        yield Path(name)


def find_broker(settings: Settings) -> str | None:
    """The config's broker, or else that of an `up` on this machine with the same inbox and state."""
    if settings.broker:
        return settings.broker.get_secret_value()
    for address in _parent().glob(f"{fleet_name(settings)}-*/{BROKER}"):
        if _is_held(address.with_name(LOCK)):
            return address.read_text()
    return None


def find_job_queue(settings: Settings) -> JobQueue | None:
    broker = find_broker(settings)
    return JobQueue(broker, settings) if broker else None


def hold_inbox_here(folder: Path, settings: Settings) -> None:
    """Raises InboxTaken if a fleet on this machine empties the same inbox into another `state`."""
    name = f"inbox-{inbox_name(settings)}"
    (folder / name).write_text(settings.state)
    for note in _parent().glob(f"*/{name}"):
        with contextlib.suppress(FileNotFoundError):
            if (state := note.read_text()) not in ("", settings.state) and _is_held(note.with_name(LOCK)):
                raise InboxTaken(settings.inbox, state)


def forget_copies(upload_id: str) -> None:
    """Drops an upload from the spool of every fleet and console on this machine."""
    for spool in _parent().glob("*/spool"):
        with contextlib.suppress(FileNotFoundError):
            Spool(spool).forget(upload_id)


def _parent() -> Path:
    return cache_folder("running")


def _is_held(lock: Path) -> bool:
    try:
        with lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        return False
    return False


def redis_program() -> str:
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise MissingDependency(
            "redis-server is not on the PATH. Install it (apt-get install redis-server, or brew install "
            "redis), or name a `broker` in the config."
        )
    return program


def private_redis(folder: Path) -> tuple[str, list[str]]:
    """Its URL, and the command that starts it."""
    program, port, password = redis_program(), free_port(), secrets.token_hex(16)
    config = folder / "redis.conf"
    config.write_text(
        f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\nappendonly no\n'
        f"logfile {json.dumps(str(folder / 'redis.log'), ensure_ascii=False)}\nloglevel warning\n"
    )
    url = f"redis://:{password}@127.0.0.1:{port}/0"
    (folder / BROKER).write_text(url)
    return url, ["sh", "-c", TIED_TO_STDIN, "sh", program, str(config)]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
