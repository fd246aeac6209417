"""Checks of each location, by doing to a probe what the fleet does to documents."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from botocore.exceptions import ClientError

from workers.config.settings import Settings
from workers.setup.event_queue import notifications, queue_attributes, reaches
from workers.setup.finding import Finding
from workers.setup.locations import DENIED, verify_folder
from workers.storage.aws import error_code
from workers.storage.folder import PARTIAL
from workers.storage.inbox import open_inbox
from workers.storage.s3 import S3Store
from workers.storage.s3_inbox import COLD_CLASSES, PROBE, UNSUPPORTED
from workers.storage.store import Store
from workers.storage.stores import open_store, unguarded_store

CONTENT = b"Written by `scanroute doctor`. It can be deleted.\n"
# The fleet lists these, and what lies in them is still needed.
KEEPS_WORK = ("inbox", "state", "review")


def check_place(place: str, settings: Settings) -> Iterator[Finding]:
    verify_folder(place, settings)
    store = unguarded_store(place, settings)
    name = name_of(place, settings)
    if store.location.bucket is None and not Path(place).exists():
        yield _check_missing_folder(name, Path(place))
        return
    if name in KEEPS_WORK:
        store.check()
    if name == "inbox":
        yield from _check_inbox(store, settings)
    else:
        with _probe(store, every_version=name == "state") as key:
            if name == "state":
                yield from _check_state(store, key)
        yield Finding(name, "ok", f"{place} can be written and removed from{_how(place, settings)}")
    if isinstance(store, S3Store) and name in KEEPS_WORK:
        yield from _check_lifecycle(name, store)


def name_of(place: str, settings: Settings) -> str:
    names = ("inbox", "state", "review", "rejected")
    return next((name for name in names if getattr(settings, name) == place), "destination")


def _how(place: str, settings: Settings) -> str:
    access = settings.access_to(place)
    role = f", as {access.role_arn}" if access.role_arn else ""
    return role + (f", with the key {access.kms_key}" if access.kms_key else "")


def _check_missing_folder(name: str, folder: Path) -> Finding:
    nearest = next(path for path in folder.parents if path.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
        return Finding(name, "ok", f"{folder}/ will be created")
    return Finding(name, "failed", f"{folder}/ cannot be created in {nearest}", "Name another folder.")


@contextlib.contextmanager
def _probe(store: Store, *, every_version: bool) -> Iterator[str]:
    # With this name, a running fleet does not take it for an upload.
    key = PROBE + uuid.uuid4().hex + PARTIAL
    store.put(key, CONTENT)
    try:
        yield key
    finally:
        store.delete(key)
        # The fleet deletes old versions in some places only. Elsewhere it is just tidy.
        with contextlib.suppress(*(() if every_version else (ClientError,))):
            store.erase(key)


def _check_state(store: Store, key: str) -> Iterator[Finding]:
    if store.create(key, b"another") or store.read(key) != CONTENT:
        yield Finding(
            "state",
            "failed",
            "the store ignores conditional writes, so two workers could send one scan to two places",
            "Keep `state` on a store that enforces If-None-Match, such as AWS S3, SeaweedFS or MinIO.",
        )
    else:
        yield Finding("state", "ok", "conditional writes are enforced")


def _check_inbox(store: Store, settings: Settings) -> Iterator[Finding]:
    inbox, place = open_inbox(settings.inbox, settings), settings.inbox
    versioned = isinstance(store, S3Store) and not inbox.overwrites
    try:
        with _probe(store, every_version=versioned) as key:
            store.read(key)
    except ClientError as error:
        if not (versioned and error.operation_name == "PutObject" and error_code(error) in DENIED):
            raise
        detail = f"{place} may not be written, so reading and removing were not tried"
        yield Finding("inbox", "warning", detail, "The fleet need not write there; `scanroute submit` must.")
    else:
        yield Finding("inbox", "ok", f"{place} can be read and removed from{_how(place, settings)}")
    if versioned:
        yield Finding("inbox", "ok", "it is versioned, so an upload that is overwritten is still delivered")
    elif inbox.overwrites:
        detail = "it is not versioned, so an upload that is overwritten before it is read is lost"
        if not inbox.can_remove:
            detail += "; and the store ignores conditional deletes, so delivered uploads stay in the inbox"
        yield Finding("inbox", "warning", detail, "Turn on the bucket's versioning.")


def _check_lifecycle(name: str, store: S3Store) -> Iterator[Finding]:
    try:
        rules = store.client.get_bucket_lifecycle_configuration(Bucket=store.bucket).get("Rules", [])
    except ClientError as error:
        if error_code(error) not in {"NoSuchLifecycleConfiguration", *UNSUPPORTED}:
            mend = "Allow s3:GetLifecycleConfiguration, or see for yourself that no rule expires objects."
            yield Finding(name, "warning", f"its lifecycle rules cannot be read ({error_code(error)})", mend)
        return
    for rule in rules:
        if endangers(rule, store.location.prefix, old_versions_count=name == "inbox"):
            yield Finding(
                name,
                "failed" if name == "inbox" else "warning",
                f"the lifecycle rule '{rule.get('ID', '')}' can expire or freeze what is still needed here",
                "Remove the rule, or limit it to another prefix. The fleet removes what it is done with.",
            )


def endangers(rule: Any, prefix: str, *, old_versions_count: bool) -> bool:
    scope = rule.get("Filter", rule)
    theirs = scope.get("And", scope).get("Prefix", "")
    expires = bool({"Days", "Date"} & rule.get("Expiration", {}).keys())
    moves = list(rule.get("Transitions", ()))
    if old_versions_count:
        expires = expires or "NoncurrentVersionExpiration" in rule
        moves += rule.get("NoncurrentVersionTransitions", ())
    harms = expires or any(move.get("StorageClass") in COLD_CLASSES for move in moves)
    return harms and rule["Status"] == "Enabled" and (theirs.startswith(prefix) or prefix.startswith(theirs))


def check_event_queue(url: str, settings: Settings) -> Iterator[Finding]:
    check, inbox = "event queue", open_store(settings.inbox, settings)
    assert isinstance(inbox, S3Store)
    if (attributes := queue_attributes(url)) is None:
        yield Finding(check, "failed", f"{url} does not exist", "`scanroute init` creates it.")
        return
    yield Finding(check, "ok", f"{url} holds {attributes['ApproximateNumberOfMessages']} events")
    if "RedrivePolicy" not in attributes:
        detail = "it has no dead-letter queue, so a malformed event comes back until it expires"
        yield Finding(check, "warning", detail, "Give it a redrive policy.")
    try:
        configured = notifications(inbox)
    except ClientError as error:
        yield Finding(check, "warning", f"the inbox's notifications cannot be read ({error_code(error)})")
        return
    relayed = {"TopicConfigurations", "EventBridgeConfiguration"} & configured.keys()
    if not relayed and not reaches(configured, attributes["QueueArn"]):
        detail = "the inbox sends it no events, so each upload waits for the next listing"
        name = attributes["QueueArn"].rpartition(":")[2]
        yield Finding(check, "warning", detail, f"`scanroute init --queue {name}` adds the notification.")


def check_notify_queue(url: str) -> Iterator[Finding]:
    if queue_attributes(url) is None:
        yield Finding("notify queue", "failed", f"{url} does not exist", "Create it, or change notify.queue.")
    else:
        yield Finding("notify queue", "ok", f"{url} exists")
