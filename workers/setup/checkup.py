"""Every check that `doctor` makes, in order."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from pipelines.domain.errors import UsageError
from workers.config.file import ConfigFile
from workers.config.load import check_labels, settings_from
from workers.config.settings import Settings
from workers.setup.check_fleet import check_fleet
from workers.setup.check_lists import check_lists
from workers.setup.check_machine import check_backbone, check_port, check_redis, check_tesseract
from workers.setup.check_mail import check_libreoffice, check_mailbox, check_smtp
from workers.setup.check_places import check_event_queue, check_notify_queue, check_place, name_of
from workers.setup.finding import Finding, examine, failure
from workers.setup.locations import known_labels, model_in_use, places

ALLOW = "Allow these credentials, or the role in `access`, what docs/deployment.md lists for it."
PLACES_AT_ONCE = 8


def checkup(path: Path | None) -> Iterator[Finding]:
    try:
        file = ConfigFile.read(path)
        settings = settings_from(file)
    except UsageError as error:
        yield failure("config", error, "Correct it. `scanroute init --config NEW_FILE` writes an example.")
        return
    yield Finding("config", "ok", str(file.path) if file.content else "no file, so the defaults apply")
    try:
        model = model_in_use(settings)
        labels = known_labels(settings)
        check_labels(file, settings, labels)
    except Exception as error:
        labels = []
        yield failure("model", error, "`model` names a folder from `scanroute train`; routes use its labels.")
    else:
        name = settings.model or "the starter model"
        name = name if model.folder else f"learnt from decisions on top of {name}"
        yield Finding("model", "ok", f"{name}, version {model.version}, with {len(labels)} labels")
        yield from (Finding("model", "warning", warning) for warning in model.warnings(settings))
        yield from examine("backbone", check_backbone(model, settings))
    yield from check_lists(settings)
    yield from examine("tesseract", check_tesseract(settings))
    yield from examine("libreoffice", check_libreoffice())
    for mailbox in settings.mailboxes:
        yield from examine(f"mailbox {mailbox}", check_mailbox(mailbox, settings))
    yield from examine("smtp", check_smtp(settings), "Check `smtp`, and that the server is running.")
    yield from examine("redis", check_redis(settings), "Check that Redis is running, and `broker`.")
    with ThreadPoolExecutor(PLACES_AT_ONCE) as pool:
        for findings in pool.map(partial(_examine_place, settings), places(settings, labels)):
            yield from findings
    yield from examine("fleet", check_fleet(settings))
    if settings.intake.queue:
        yield from examine("event queue", check_event_queue(settings.intake.queue, settings), ALLOW)
    if settings.notify.queue:
        yield from examine("notify queue", check_notify_queue(settings.notify.queue), ALLOW)
    yield from check_port("metrics", settings.metrics.host, settings.metrics.port)
    yield from check_port("console", settings.console.host, settings.console.port)
    try:
        settings.console.check_sign_in()
    except UsageError as error:  # a worker's machine need not have the console's secrets
        yield Finding("console", "warning", str(error), "It will not start on this machine until then.")


def _examine_place(settings: Settings, place: str) -> list[Finding]:
    try:
        return list(check_place(place, settings))
    except Exception as error:
        mend = ALLOW if place.startswith("s3://") else "It must be a folder that this user can write in."
        found = failure(name_of(place, settings), error, mend)
        return [found if place in found.detail else replace(found, detail=f"{place}: {found.detail}")]
