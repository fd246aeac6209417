"""All that `init` has to create, in order."""

import re
from dataclasses import dataclass
from pathlib import Path

from pipelines.domain.errors import UsageError
from workers.config.file import ConfigFile
from workers.config.load import LOCAL_FOLDER, check_labels, settings_from
from workers.config.settings import Settings
from workers.setup.event_queue import EventQueue, queue_attributes
from workers.setup.locations import SetupStep, known_labels, missing_places
from workers.storage.s3 import S3Store
from workers.storage.stores import open_store

# With "-rejected" after it, it must still be a name that AWS gives to new buckets.
BUCKET_STEM = re.compile(r"[a-z0-9][a-z0-9.-]{0,53}")
QUEUE_NAME = re.compile(r"[A-Za-z0-9_-]{1,75}")
TEXT = """\
# Each location is a folder or s3://bucket/prefix/. After a change, `scanroute init` creates what is
# missing and `scanroute doctor` checks it. Variables override this file: SCANROUTE_METRICS__PORT=9200.

# Scans are dropped here, and removed once they are delivered.
inbox: {base}inbox/
# Decisions, receipts, corrections, and the originals for a while. Keep it private, and back it up.
state: {base}state/
# The model was unsure, or no route matched.
review: {base}review/
# Unreadable files, each with the reason beside it.
rejected: {base}rejected/

# The first route that matches takes the document.
routes:
  # - when: {{label: [invoice, budget]}}
  #   to: {base}finance/{{label}}/{{yyyy}}/{{mm}}/
  - to: {base}sorted/{{label}}/

# A model made with `scanroute train`. Without one, the starter model is used.
# model: ./my-model

# The share of routed documents that must be right. A higher one sends more to review.
# target_precision: 0.95

# Tesseract's languages.
# ocr_languages: [eng]

# For the dates in destinations.
# time_zone: UTC

# Needed once there are several machines. Without it, `up` starts a private Redis.
# broker: redis://localhost:6379/0

# metrics: {{host: 127.0.0.1, port: 9108}}
# console: {{host: 127.0.0.1, port: 8080}}
"""
QUEUE = """
# The inbox's events. It is listed every minute as well, so a lost event loses no scan.
intake:
  queue: {url}
"""


@dataclass(frozen=True)
class Plan:
    steps: list[SetupStep]
    # A queue that was asked for, and that the user's own config does not name.
    unnamed_queue: EventQueue | None


def make_plan(path: Path, bucket_stem: str | None, queue_name: str | None) -> Plan:
    if bucket_stem is not None and not BUCKET_STEM.fullmatch(bucket_stem):
        raise UsageError("--s3 takes the start of the buckets' names, in small letters, such as acme-scans")
    is_new = not path.exists()
    file = ConfigFile(path, starter_config(bucket_stem).encode()) if is_new else ConfigFile.read(path)
    settings = settings_from(file)
    if bucket_stem and not settings.inbox.startswith(f"s3://{bucket_stem}-"):
        raise UsageError(f"The inbox is already set to {settings.inbox}. Edit {path}, or name another file.")
    labels = known_labels(settings)
    check_labels(file, settings, labels)
    queue = _wanted_queue(settings, queue_name)
    steps = [*missing_places(settings, labels, must_be_ours=is_new), *(queue.steps() if queue else ())]
    if is_new:
        # Last, so that after a failure the same command can be tried with other names.
        steps.append(SetupStep(f"config {path}", lambda: _write(path, bucket_stem, queue)))
    is_named = is_new or (queue and _name_in(settings.intake.queue or "") == queue.name)
    return Plan(steps, None if is_named else queue)


def _wanted_queue(settings: Settings, name: str | None) -> EventQueue | None:
    # A queue that exists may be fed through SNS or EventBridge, so it is left alone unless asked for.
    if name is None and settings.intake.queue and queue_attributes(settings.intake.queue) is None:
        name = _name_in(settings.intake.queue)
    if name is None:
        return None
    if not QUEUE_NAME.fullmatch(name):
        raise UsageError("A queue's name has at most 75 letters, digits, - and _. It cannot be a FIFO queue.")
    inbox = open_store(settings.inbox, settings)
    if not isinstance(inbox, S3Store):
        raise UsageError("--queue: events come from a bucket, and the inbox is a folder")
    return EventQueue(name, inbox)


def _name_in(queue_url: str) -> str:
    return queue_url.rstrip("/").rpartition("/")[2]


def _write(path: Path, bucket_stem: str | None, queue: EventQueue | None) -> None:
    text = starter_config(bucket_stem, queue.url() if queue else None)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x") as file:
        file.write(text)


def starter_config(bucket_stem: str | None = None, queue_url: str | None = None) -> str:
    text = TEXT.format(base=f"s3://{bucket_stem}-" if bucket_stem else f"{LOCAL_FOLDER}/")
    return text + (QUEUE.format(url=queue_url) if queue_url else "")
