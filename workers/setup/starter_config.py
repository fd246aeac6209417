"""The commented scanroute.yaml that `init` writes."""

from workers.config.load import LOCAL_FOLDER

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


def starter_config(bucket_stem: str | None = None, queue_url: str | None = None) -> str:
    text = TEXT.format(base=f"s3://{bucket_stem}-" if bucket_stem else f"{LOCAL_FOLDER}/")
    return text + (QUEUE.format(url=queue_url) if queue_url else "")
