"""The SQS queue that tells intake of new uploads."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import quote_plus

from botocore.exceptions import ClientError

from pipelines.domain.errors import ScanrouteError
from workers.describe import describe
from workers.setup.locations import SetupStep
from workers.storage.aws import error_code, sqs_client, sqs_client_in
from workers.storage.s3 import S3Store

if TYPE_CHECKING:
    from mypy_boto3_sqs import SQSClient

NO_QUEUE = {"QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue"}
RECEIVES_BEFORE_DEAD = 5
TWO_WEEKS = str(14 * 24 * 3600)


def queue_attributes(url: str) -> dict[Any, str] | None:
    try:
        return sqs_client(url).get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    except ClientError as error:
        if error_code(error) in NO_QUEUE:
            return None
        raise


def notifications(bucket: S3Store) -> dict[str, Any]:
    answer = bucket.client.get_bucket_notification_configuration(Bucket=bucket.bucket)
    return {name: value for name, value in answer.items() if name != "ResponseMetadata"}


def reaches(configured: dict[str, Any], queue_arn: str) -> bool:
    return any(target["QueueArn"] == queue_arn for target in configured.get("QueueConfigurations", ()))


@dataclass(frozen=True)
class EventQueue:
    name: str
    inbox: S3Store

    def url(self) -> str | None:
        try:
            return self._sqs.get_queue_url(QueueName=self.name)["QueueUrl"]
        except ClientError as error:
            if error_code(error) in NO_QUEUE:
                return None
            raise ScanrouteError(
                f"SQS cannot be used. {describe(error)}\nNo queue is needed: listing the inbox works alone."
            ) from None

    def steps(self) -> Iterator[SetupStep]:
        url = self.url()
        if url is None:
            yield SetupStep(
                f"queue {self.name}, with {self._dead_letters} for what cannot be read", self._make
            )
        if url is None or not self._is_notified(_arn(url)):
            what = f"a notification from {self.inbox.location} to {self.name}, beside any that the bucket has"
            yield SetupStep(what, self._subscribe)

    @cached_property
    def _sqs(self) -> "SQSClient":
        # S3 sends events only to a queue in the bucket's own region.
        return sqs_client_in(self.inbox.region())

    @property
    def _dead_letters(self) -> str:
        return f"{self.name}-dead"

    def _is_notified(self, arn: str) -> bool:
        try:
            return reaches(notifications(self.inbox), arn)
        except ClientError as error:
            if error_code(error) == "NoSuchBucket":
                return False
            raise

    def _make(self) -> None:
        sqs = self._sqs
        usual: Any = {"SqsManagedSseEnabled": "true", "MessageRetentionPeriod": TWO_WEEKS}
        dead = sqs.create_queue(QueueName=self._dead_letters, Attributes=usual)["QueueUrl"]
        redrive = json.dumps({"deadLetterTargetArn": _arn(dead), "maxReceiveCount": RECEIVES_BEFORE_DEAD})
        sqs.create_queue(QueueName=self.name, Attributes=usual | {"RedrivePolicy": redrive})

    def _subscribe(self) -> None:
        url = self.url() or ""
        arn, prefix = _arn(url), self.inbox.location.prefix
        self._let_the_bucket_send(url, arn)
        ours: dict[str, Any] = {"Id": self.name, "QueueArn": arn, "Events": ["s3:ObjectCreated:*"]}
        if prefix:  # S3 compares it with the key as events spell it
            ours["Filter"] = {"Key": {"FilterRules": [{"Name": "prefix", "Value": quote_plus(prefix, "/")}]}}
        # S3 has no way to add one: the call replaces them all.
        configured: Any = notifications(self.inbox)
        if reaches(configured, arn):
            return
        configured.setdefault("QueueConfigurations", []).append(ours)
        try:
            self.inbox.client.put_bucket_notification_configuration(
                Bucket=self.inbox.bucket, NotificationConfiguration=configured
            )
        except ClientError as error:
            raise ScanrouteError(
                f"The bucket's notifications are unchanged. {describe(error)}\nS3 allows one target for "
                "each event and prefix. If another has this inbox, fan out with SNS or EventBridge."
            ) from None

    def _let_the_bucket_send(self, url: str, arn: str) -> None:
        _, partition, _, _, account, _ = arn.split(":")
        ours = {
            "Effect": "Allow",
            "Principal": {"Service": "s3.amazonaws.com"},
            "Action": "sqs:SendMessage",
            "Resource": arn,
            "Condition": {
                "ArnEquals": {"aws:SourceArn": f"arn:{partition}:s3:::{self.inbox.bucket}"},
                "StringEquals": {"aws:SourceAccount": account},
            },
        }
        policy = json.loads((queue_attributes(url) or {}).get("Policy") or '{"Version": "2012-10-17"}')
        theirs = policy.get("Statement", [])
        theirs = theirs if isinstance(theirs, list) else [theirs]
        if ours not in theirs:
            merged = json.dumps(policy | {"Statement": [*theirs, ours]})
            sqs_client(url).set_queue_attributes(QueueUrl=url, Attributes={"Policy": merged})


def _arn(url: str) -> str:
    return (queue_attributes(url) or {})["QueueArn"]
