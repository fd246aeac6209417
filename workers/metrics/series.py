"""The series that workers count. Every label has a small, fixed set of values."""

from collections.abc import Sequence
from datetime import UTC, datetime

from prometheus_client import Counter, Gauge, Histogram

from pipelines.flow.case import Stage
from pipelines.record import Outcome, Record
from workers.state.job import Job, Kind

NO_LABEL = "none"
RETRY_CAUSES = ("world", "document", "lease", "expired")
READS = ("nothing", "own text", "part", "all")

DOCUMENTS = Counter("scanroute_documents", "Documents delivered for the first time.", ["outcome", "label"])
PAGES = Counter("scanroute_pages", "Pages of those documents.", ["outcome"])
READ = Counter("scanroute_documents_read", "Those documents, by the most that was read of a page.", ["read"])
REVISIONS = Counter("scanroute_revisions", "Later decisions delivered.", ["by", "outcome"])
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
MODEL = Gauge(
    "scanroute_model_info", "1 for the model in use.", ["version"], multiprocess_mode="livemostrecent"
)


def start_at_zero(labels: Sequence[str], destinations: Sequence[str]) -> None:
    """A series that appears with its first event hides that event from `rate`."""
    for outcome in Outcome:
        PAGES.labels(outcome)
        for by in ("person", "replay"):
            REVISIONS.labels(by, outcome)
        for label in [NO_LABEL] if outcome is Outcome.REJECTED else [*labels, NO_LABEL]:
            DOCUMENTS.labels(outcome, label)
    for stage in Stage:
        STAGE_SECONDS.labels(stage)
        for cause in RETRY_CAUSES:
            RETRIES.labels(stage, cause)
    for read in READS:
        READ.labels(read)
    for result in ("used", "malformed"):
        EVENTS.labels(result)
    for destination in destinations:
        DESTINATION_FAILURES.labels(destination)


def count_delivery(record: Record, job: Job) -> None:
    if job.number > 1:
        REVISIONS.labels("person" if record.decided_by else "replay", record.outcome).inc()
        return
    DOCUMENTS.labels(record.outcome, record.label or NO_LABEL).inc()
    PAGES.labels(record.outcome).inc(record.own_pages)
    READ.labels(max((page.read for page in record.explanation), key=READS.index, default=READS[0])).inc()
    if record.confidence is not None:
        CONFIDENCE.observe(record.confidence)
    if job.kind is Kind.NEW:
        LATENCY_SECONDS.observe(max(0, (datetime.now(UTC) - job.upload.uploaded_at).total_seconds()))
