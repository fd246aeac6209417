"""Takes S3 events from SQS, so that an upload need not wait for the next listing.

They come plain, through SNS, or through EventBridge.
"""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_plus

from workers.domain.job import Job
from workers.domain.location import Location
from workers.domain.upload import Upload
from workers.logs import log
from workers.metrics import series
from workers.queue.job_queue import JobQueue
from workers.storage.aws import sqs_client
from workers.storage.s3_inbox import MalformedEvent, S3Inbox


@dataclass(frozen=True)
class Hint:
    """An object that may be worth a look."""

    bucket: str
    key: str
    version: str | None


def parse_event(body: str) -> list[Hint]:
    try:
        return _hints(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise MalformedEvent from error


def _hints(event: Any) -> list[Hint]:
    if "Message" in event:
        return _hints(json.loads(event["Message"]))
    if event.get("Event") == "s3:TestEvent":
        return []
    if "detail" in event:
        if event["detail-type"] != "Object Created":
            return []
        bucket, item = event["detail"]["bucket"]["name"], event["detail"]["object"]
        # Sources differ on whether EventBridge encodes keys. Looking for both forms is harmless.
        keys = dict.fromkeys((item["key"], unquote_plus(item["key"])))
        return [_hint(bucket, key, item.get("version-id")) for key in keys]
    return [
        _hint(s3["bucket"]["name"], unquote_plus(s3["object"]["key"]), s3["object"].get("versionId"))
        for s3 in (record["s3"] for record in event["Records"] if "ObjectCreated:" in record["eventName"])
    ]


def _hint(bucket: object, key: object, version: object) -> Hint:
    if not (isinstance(bucket, str) and isinstance(key, str) and isinstance(version, str | None)):
        raise TypeError
    if not 0 < len(key.encode()) <= 1024:
        raise ValueError
    return Hint(bucket, key, None if version in ("", "null") else version)


def take_events(queue: str, location: Location, inbox: S3Inbox, job_queue: JobQueue) -> bool:
    """Waits for one batch of messages. False if the job queue had no room for some; a listing finds those."""
    sqs = sqs_client(queue)
    messages = sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10, WaitTimeSeconds=10).get(
        "Messages", []
    )
    found, used = [], []
    for message in messages:
        try:
            found += [
                inbox.look_up(hint.key.removeprefix(location.prefix), hint.version)
                for hint in parse_event(message["Body"])
                if hint.bucket == location.bucket and hint.key.startswith(location.prefix)
            ]
        except MalformedEvent:
            # It is left on the queue, whose redrive policy moves it to the dead letters.
            series.EVENTS.labels("malformed").inc()
            log.warning("malformed event", message_id=message["MessageId"])
        else:
            used.append(message["ReceiptHandle"])
    jobs = [Job(upload=item) for item in found if isinstance(item, Upload)]
    left_out = job_queue.admit(jobs).left_out if jobs else 0
    if used:
        entries = [{"Id": str(index), "ReceiptHandle": handle} for index, handle in enumerate(used)]
        sqs.delete_message_batch(QueueUrl=queue, Entries=entries)  # type: ignore[arg-type]
        series.EVENTS.labels("used").inc(len(used))
    return not left_out
