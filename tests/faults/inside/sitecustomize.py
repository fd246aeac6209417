"""Faults that only code inside a worker can cause. Python runs this first in every process of a rig's fleet.

The rig steers it with files in the folder $FAULT_SWITCHES; switches.py is the other end.
"""

import contextlib
import errno
import json
import operator
import os
import resource
import shutil
import signal
import sys
import threading
import time
from pathlib import Path

SWITCHES = Path(os.environ["FAULT_SWITCHES"])
attempt = threading.local()


def switch(name):
    with contextlib.suppress(FileNotFoundError):
        return (SWITCHES / name).read_text()


def before(owner, name, hook):
    original = getattr(owner, name)

    def hooked(*arguments, **options):
        hook(*arguments)
        return original(*arguments, **options)

    setattr(owner, name, hooked)


def pass_point(what):
    """A trap holds its thread before the write with its number, or else at the end of the attempt."""
    attempt.points += 1
    for trap, number in attempt.traps.items():
        if number is not None and (attempt.points == int(number) or what == "the end"):
            with contextlib.suppress(FileNotFoundError):  # another thread was caught first
                held = (SWITCHES / trap).rename(SWITCHES / f"closing.{trap}")
                held.write_text(json.dumps({"pid": os.getpid(), "id": attempt.upload.id, "before": what}))
                held = held.rename(SWITCHES / f"held.{trap}")
                attempt.sprung.append(trap)
                while held.exists():
                    time.sleep(0.1)


def on_write(store, key, *_):
    if getattr(attempt, "upload", None) is None or key.startswith(".scanroute-probe"):
        return
    address = f"{store.location}{key}"
    if not key.startswith("configs/"):  # a process writes it only once, which would shift the traps
        pass_point(address)
    if attempt.had_receipt and "/taken/" in address:
        (SWITCHES / f"offence.{attempt.upload.id} was copied again after its receipt").touch()
    if (part := switch("denied")) and part in address:
        raise PermissionError(errno.EACCES, "Permission denied")
    while any(part in address for part in (switch("hanging") or "").split()):
        time.sleep(0.1)


def on_disk_write(*_):
    if switch("disk full"):
        raise OSError(errno.ENOSPC, "No space left on device")


def on_claim(*_):
    if switch("read-only inbox"):  # file modes do not stop root
        raise OSError(errno.EROFS, "Read-only file system")


def watched(work):
    def run(stages, claim):
        upload, stage = claim.job.upload, claim.stage
        traps = (f"{stage}.{Path(upload.key).stem}", f"{stage}.any")
        attempt.traps = {trap: switch(trap) for trap in traps}
        attempt.points, attempt.sprung = 0, []
        attempt.had_receipt = upload.key.startswith("taken/") and stages.delivery.state.has_receipt(
            upload.id, 1
        )
        attempt.upload = upload
        try:
            following = work(stages, claim)
            pass_point("the end")
            return following
        finally:
            attempt.upload = None
            for trap in attempt.sprung:
                (SWITCHES / f"released.{trap}").unlink(missing_ok=True)

    return run


def write_receipt_too_early(writer):
    """The wrong order and a crash, on purpose: it shows that the audit can fail."""
    if switch("wrong order"):
        writer._state.add_receipt(writer._decision.upload.id, writer._decision.number)
        die()


def hook_writes():
    from workers.delivery.writer import DeliveryWriter
    from workers.runtime.stages import Stages
    from workers.storage.folder import FolderStore
    from workers.storage.folder_inbox import FolderInbox

    kinds = [(FolderStore, FolderInbox)]
    if switch("on s3"):
        from workers.storage.s3 import S3Store
        from workers.storage.s3_inbox import S3Inbox

        kinds.append((S3Store, S3Inbox))
    for store, inbox in kinds:
        for name in ("put", "create", "delete"):
            before(store, name, on_write)
        before(inbox, "remove", lambda *_: pass_point("the removal from the inbox"))
    for owner, name in ((os, "fsync"), (shutil, "copyfile"), (shutil, "copyfileobj")):
        before(owner, name, on_disk_write)
    before(DeliveryWriter, "carry_out", write_receipt_too_early)
    Stages.run = watched(Stages.run)


def head_of(path):
    with path.open("rb") as file:
        return file.read(1000)


def hurry_hanging_files():
    """A short limit for every file would also catch sound ones on a busy machine."""
    from pipelines.flow.sandbox import Sandbox

    run = Sandbox.run

    def run_briefly(sandbox, function, *arguments, seconds=None):
        hangs = arguments and isinstance(arguments[0], Path) and b"poison:hang" in head_of(arguments[0])
        return run(sandbox, function, *arguments, seconds=0.3 if hangs else seconds)

    Sandbox.run = run_briefly


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def take_poison(path, *_):
    content = head_of(path)
    if b"poison:crash" in content:
        die()
    if b"poison:hang" in content or b"poison:swell" in content:
        attempt.ballast = b"x" * 450 * 2**20 if b"poison:swell" in content else None
        time.sleep(100)


def die_on_a_square_page(_own_text, pixels, *_):
    if pixels and 0.9 < operator.truediv(*sandboxed.unpack(pixels).shape[:2]) < 1.1:
        die()


def upset_classifier(_stages, claims):
    keys = " ".join(claim.job.upload.key for claim in claims)
    if "raises" in keys and not switch("mended"):
        raise ValueError("a secret from the page")
    if "kills" in keys and not switch("mended"):
        die()
    while "hangs" in keys and not switch("mended"):
        time.sleep(0.1)


if "pipelines.flow.sandbox_child" in sys.orig_argv:
    from pipelines.flow import sandboxed

    before(sandboxed, "decode", take_poison)
    before(sandboxed, "read_in_full", die_on_a_square_page)
elif "workers.cli.role" in sys.orig_argv:
    role = sys.orig_argv[-1]
    if switch("dies at start") == role:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.kill(os.getpid(), signal.SIGBUS)
    if seconds := switch("deadline"):
        from workers.runtime import held_claims

        held_claims.LEAST_DEADLINE_SECONDS = float(seconds)
        held_claims.DEADLINE_PAGES = held_claims.DEADLINE_SECONDS_A_PAGE = 0
    if role in ("prepare", "deliver"):
        hook_writes()
    if role == "intake":
        from workers.storage.folder_inbox import FolderInbox

        before(FolderInbox, "_claim", on_claim)
    if role == "prepare":
        hurry_hanging_files()
    if role == "classify":
        from workers.runtime.stages import Stages

        before(Stages, "classify", upset_classifier)
