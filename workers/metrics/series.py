"""The series that workers count. Every label has a small, fixed set of values."""

import contextlib
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import product
from typing import TYPE_CHECKING

from prometheus_client import Counter, Gauge, Histogram

from pipelines.domain.record import Outcome, Record
from pipelines.domain.stage import Stage
from pipelines.domain.touchless import could_be_touchless, is_touchless
from workers.config.settings import Settings
from workers.domain.job import Job, JobKind

if TYPE_CHECKING:
    from pipelines.classifier.model import Model

NO_LABEL = "none"
RETRY_CAUSES = ("world", "document", "lease", "expired")
READS = ("nothing", "own text", "part", "all")

DOCUMENTS = Counter("scanroute_documents", "Documents delivered for the first time.", ["outcome", "label"])
PAGES = Counter("scanroute_pages", "Pages of those documents.", ["outcome"])
READ = Counter("scanroute_documents_read", "Those documents, by the most that was read of a page.", ["read"])
TRADE_DOCUMENTS = Counter(
    "scanroute_trade_documents", "Those that are trade documents whose fields were read.", ["touchless"]
)
REVISIONS = Counter("scanroute_revisions", "Later decisions delivered.", ["by", "outcome"])
CORRECTIONS = Counter("scanroute_corrections", "The model's labels that a person changed.", ["was"])
RETRIES = Counter("scanroute_retries", "Times that a stage had to run again.", ["stage", "cause"])
DESTINATION_FAILURES = Counter("scanroute_destination_failures", "Failed writes.", ["destination"])
EVENTS = Counter("scanroute_events", "Messages taken from the event queue.", ["result"])
INTAKE_FAILURES = Counter("scanroute_intake_failures", "Failed listings and reads of the event queue.")
STAGE_SECONDS = Histogram(
    "scanroute_stage_seconds",
    "Time that one document spends being worked on, in one visit to a stage.",
    ["stage"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60),
)
LATENCY_SECONDS = Histogram(
    "scanroute_latency_seconds",
    "From upload to delivery.",
    buckets=(0.25, 0.5, 1, 1.5, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600, 4 * 3600, 24 * 3600),
)
BATCH_SIZE = Histogram(
    "scanroute_batch_size",
    "Documents in one batch of the backbone.",
    buckets=[2**power for power in range(10)],
)
CONFIDENCE = Histogram(
    "scanroute_confidence",
    "The model's confidence in its best class.",
    buckets=(0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
)
BATCH_SLOTS = Counter("scanroute_batch_slots", "Documents that those batches had room for.")
THREADS = Gauge("scanroute_threads", "Threads that work on a stage.", ["stage"], multiprocess_mode="livesum")
GPU_MEMORY = Gauge(
    "scanroute_gpu_memory_bytes", "The GPU's memory; 0 on a CPU.", ["kind"], multiprocess_mode="livemax"
)
MODEL = Gauge("scanroute_model_info", "1 for the model in use.", ["version"], multiprocess_mode="livemax")
BASELINE = Gauge(
    "scanroute_baseline_confidence",
    "The model's mean confidence on the pages that were held out from its training.",
    multiprocess_mode="livemostrecent",
)
_versions_used: set[str] = set()

# A series that appears with its first event hides that event from `rate`, so all start at zero.
for _series, _values in (
    (PAGES, [Outcome]),
    (READ, [READS]),
    (TRADE_DOCUMENTS, [("true", "false")]),
    (REVISIONS, [("person", "replay"), Outcome]),
    (CORRECTIONS, [(Outcome.ROUTED, Outcome.REVIEW)]),
    (RETRIES, [Stage, RETRY_CAUSES]),
    (EVENTS, [("used", "malformed")]),
    (STAGE_SECONDS, [Stage]),
    (GPU_MEMORY, [("used", "total")]),
):
    for _labels in product(*_values):
        _series.labels(*_labels)


def start_at_zero(labels: Sequence[str], destinations: Sequence[str]) -> None:
    for outcome in Outcome:
        for label in [NO_LABEL] if outcome is Outcome.REJECTED else [*labels, NO_LABEL]:
            DOCUMENTS.labels(outcome, label)
    for destination in destinations:
        DESTINATION_FAILURES.labels(destination)


def use_model(model: "Model", settings: Settings) -> None:
    """For a worker that has loaded its model, or changed to another."""
    start_at_zero(model.labels, settings.destination_roots(model.labels))
    BASELINE.set(model.outlook(settings).confidence)
    _versions_used.add(model.version)
    for version in _versions_used:
        MODEL.labels(version).set(version == model.version)


def count_batch(size: int, room: int) -> None:
    BATCH_SIZE.observe(size)
    BATCH_SLOTS.inc(room)
    # Only a worker that runs its backbone on a GPU has imported torch.
    cuda = sys.modules.get("torch.cuda")
    with contextlib.suppress(AttributeError, RuntimeError):  # still being imported, or the GPU is failing
        if cuda and cuda.is_initialized():
            free, total = cuda.mem_get_info()
            GPU_MEMORY.labels("used").set(total - free)
            GPU_MEMORY.labels("total").set(total)


def count_delivery(record: Record, job: Job) -> None:
    if job.number > 1:
        REVISIONS.labels("person" if record.decided_by else "replay", record.outcome).inc()
        guess = record.history[-1] if record.history else None
        if record.decided_by and guess and not guess.decided_by and guess.label not in (None, record.label):
            CORRECTIONS.labels(guess.outcome).inc()
        return
    DOCUMENTS.labels(record.outcome, record.label or NO_LABEL).inc()
    PAGES.labels(record.outcome).inc(record.own_pages)
    READ.labels(max((page.read for page in record.explanation), key=READS.index, default=READS[0])).inc()
    if could_be_touchless(record):
        TRADE_DOCUMENTS.labels("true" if is_touchless(record) else "false").inc()
    if record.confidence is not None:
        CONFIDENCE.observe(record.confidence)
    if job.kind in (JobKind.NEW, JobKind.MEMBER):
        LATENCY_SECONDS.observe(max(0, (datetime.now(UTC) - job.upload.uploaded_at).total_seconds()))
