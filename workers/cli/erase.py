from contextlib import suppress
from typing import Annotated

import typer

from pipelines.domain.errors import UsageError
from workers.cli.shared import ConfigOption, open_site, printable


def erase(
    key_or_id: Annotated[str, typer.Argument(help="A file's name, its key or its id.")],
    delivered: Annotated[
        bool, typer.Option("--delivered", help="Also erase the files that routes have delivered.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    config: ConfigOption = None,
) -> None:
    """Erase every copy that scanroute keeps of one upload, old versions included. It cannot be undone."""

    from redis import RedisError

    from pipelines.routing.mailto import is_mail
    from workers.console.access import local_name
    from workers.console.index.store import forget_erased
    from workers.erasure import service as erasure
    from workers.erasure.remains import container_left, erased_with
    from workers.logs import log, start_logging
    from workers.queue.run_folder import find_job_queue
    from workers.state.lookup import UploadQuery, find_decisions

    settings, state = open_site(config, caught_up=True)
    decisions = find_decisions(state, UploadQuery(key_or_id))
    # What was erased before is meant only where nothing else has the name.
    found = [one.upload for one in decisions if not one.erased] or [one.upload for one in decisions]
    if not found:
        raise UsageError(
            f"No document has been decided under the name or id {printable(key_or_id)}. "
            "One that was erased with all its delivered files is no longer known by its name."
        )
    if len(found) > 1:
        listed = "".join(f"\n  {u.id}  {u.uploaded_at:%Y-%m-%d %H:%M}  {printable(u.key)}" for u in found)
        raise UsageError(f"Several uploads have this name. Give the id of one:{listed}")
    upload = found[0]
    if not yes:
        members = sum(len(one.members) for one in decisions if one.upload == upload)
        what = f"{printable(upload.key or key_or_id)} ({upload.id})"
        inside = f" and all {members} files that came in it" if members else ""
        typer.confirm(f"Erase {what}{inside} for good?", abort=True, err=True)
    start_logging("erase")
    incomplete = None
    try:
        left = erasure.erase(settings, state, upload.id, local_name(), delivered=delivered)
    except erasure.ErasureIncomplete as error:
        incomplete = error
        for address in error.left:
            print(f"Not erased: {printable(address)}")
    else:
        print(f"Erased {upload.id}" + (", except for what was delivered." if left else "."))
        for address in left:
            what = "Sent, and beyond reach" if is_mail(address) else "Delivered, and left where it is"
            print(f"{what}: {printable(address)}")
        if not all(map(is_mail, left)):
            print(f"`scanroute erase {upload.id} --delivered` erases the delivered files too.")
    log.info("erased in part" if incomplete else "erased", id=upload.id, by=local_name())
    tombstone = state.latest(upload.id)
    assert tombstone
    if container := container_left(state, tombstone):
        print(
            f"It came in {printable(container.upload.key)}, whose other files stay, and with them its name."
            f"\n`scanroute erase {container.upload.id}` erases them all."
        )
    tombstones = erased_with(state, tombstone)
    forget_erased(settings, tombstones)
    if job_queue := find_job_queue(settings):  # for a console on another machine
        with suppress(RedisError):  # it also follows `state`, more slowly
            for one in tombstones:
                job_queue.announce(one.upload.id, one.number)
    if incomplete:
        raise incomplete
