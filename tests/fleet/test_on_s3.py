"""One fleet of real processes on S3 and SQS, and what its users see of it."""

import hashlib
import json
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from tests.support.fleet import Site, records_in
from tests.support.scans import scan
from tests.support.servers import eventually

UPLOADS = {
    "in/März scan+1 (2).png": scan("invoice", 1),
    "in/desk/letter.PNG": scan("letter", 1),
    "in/trusted/anything": scan("form", 2),
    "in/form.png": scan("form", 1),
    "in/notes.txt": b"This is no scan.",
    "in/.DS_Store": b"clutter",
}


@pytest.fixture(scope="module")
def fleet(moto, tiny, tmp_path_factory):
    inbox, out = moto.bucket("inbox"), moto.bucket("out")
    sqs = moto.client("sqs")
    events, outcomes = (sqs.create_queue(QueueName=f"{inbox}-{name}")["QueueUrl"] for name in ("in", "out"))
    arn = sqs.get_queue_attributes(QueueUrl=events, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    wanted = {"QueueConfigurations": [{"QueueArn": arn, "Events": ["s3:ObjectCreated:*"]}]}
    moto.s3.put_bucket_notification_configuration(Bucket=inbox, NotificationConfiguration=wanted)
    role = "arn:aws:iam::123456789012:role/finance"
    site = Site(
        tmp_path_factory.mktemp("site"),
        moto.environment,
        model=tiny,
        target_precision=0.8,
        inbox=f"s3://{inbox}/in/",
        **{place: f"s3://{out}/{place}/" for place in ("state", "review", "rejected")},
        routes=[
            {"name": "trusted", "when": {"prefix": "trusted/"}, "always": True, "to": f"s3://{out}/trusted/"},
            {"when": {"label": "invoice"}, "to": [f"s3://{out}/finance/{{yyyy}}/", f"s3://{out}/audit/"]},
            {"when": {"label": "letter"}, "to": f"s3://{out}/sorted/{{label}}/"},
        ],
        access={f"s3://{out}/finance/": {"kms_key": "alias/finance", "role_arn": role}},
        # After the first listing, only events can bring anything in.
        intake={"queue": events, "sweep_seconds": 3600},
        notify={"queue": outcomes},
    )
    with site.running() as process:
        eventually(lambda: site.metric("scanroute_sweep_age_seconds"), what=site.log)
        sqs.send_message(QueueUrl=events, MessageBody="not an event")
        for key, body in UPLOADS.items():
            moto.s3.put_object(Bucket=inbox, Key=key, Body=body)
        eventually(lambda: site.metric("scanroute_documents_total") == 5, what=site.log)
        eventually(lambda: site.metric("scanroute_backlog") == 0, what=site.log)
        files = {key: body for key, body in moto.contents(out).items() if not key.startswith("state/")}
        yield SimpleNamespace(site=site, inbox=inbox, out=out, files=files, outcomes=outcomes)
    assert process.returncode == 0, site.log()


def test_each_upload_arrives_unchanged_where_its_route_says(fleet):
    documents = {key: fleet.files[key] for key in records_in(fleet.files)}
    assert {re.sub("[0-9a-f]{24}", "ID", key): body for key, body in documents.items()} == {
        f"finance/{datetime.now(UTC).year}/März scan+1 (2)-ID.png": scan("invoice", 1),
        "audit/März scan+1 (2)-ID.png": scan("invoice", 1),
        "sorted/letter/letter-ID.PNG": scan("letter", 1),
        "trusted/anything-ID": scan("form", 2),
        "review/form-ID.png": scan("form", 1),
        "rejected/notes-ID.txt": b"This is no scan.",
    }
    assert len(fleet.files) == 2 * len(documents)


def test_each_record_describes_its_document(fleet):
    for key, record in records_in(fleet.files).items():
        assert (record["schema"], record["revision"]) == (1, 1)
        assert record["id"] in key and f"s3://{fleet.out}/{key}" in record["destinations"]
        assert record["sha256"] == hashlib.sha256(fleet.files[key]).hexdigest()
        assert UPLOADS[record["source"].removeprefix(f"s3://{fleet.inbox}/")] == fleet.files[key]
        assert record["outcome"] == (
            top if (top := key.split("/")[0]) in ("review", "rejected") else "routed"
        )


def test_only_clutter_stays_in_the_inbox_and_nothing_stays_pending(fleet, moto):
    assert list(moto.contents(fleet.inbox)) == ["in/.DS_Store"]
    assert moto.contents(fleet.out, "state/pending/") == {}


def test_a_destination_gets_its_own_key_and_the_type_of_the_content(fleet, moto):
    heads = {
        key.split("/")[0]: moto.s3.head_object(Bucket=fleet.out, Key=key) for key in records_in(fleet.files)
    }
    assert [place for place, head in heads.items() if head.get("SSEKMSKeyId") == "alias/finance"] == [
        "finance"
    ]
    assert heads["trusted"]["ContentType"] == "image/png"


def test_the_metrics_agree_with_the_buckets(fleet):
    metric = fleet.site.metric
    outcomes = {
        name: metric("scanroute_documents_total", outcome=name) for name in ("routed", "review", "rejected")
    }
    assert outcomes == {"routed": 3, "review": 1, "rejected": 1}
    assert metric("scanroute_documents_total", outcome="routed", label="invoice") == 1
    assert metric("scanroute_batch_size_sum") == 4
    assert metric("scanroute_retries_total", cause="document") == 2
    assert metric("scanroute_events_total", result="malformed") >= 1
    assert fleet.site.get("/health")[0] == 200


def test_each_outcome_is_announced(fleet, moto):
    messages = moto.client("sqs").receive_message(QueueUrl=fleet.outcomes, MaxNumberOfMessages=10)["Messages"]
    announced = {body["id"]: body["record"]["sha256"] for body in (json.loads(m["Body"]) for m in messages)}
    assert announced == {record["id"]: record["sha256"] for record in records_in(fleet.files).values()}


def test_the_log_is_structured_and_carries_ids(fleet):
    lines = [json.loads(line) for line in fleet.site.log().splitlines()]
    delivered = {line["id"] for line in lines if line["event"] in ("routed", "review", "rejected")}
    assert delivered == {record["id"] for record in records_in(fleet.files).values()}


def test_status_finds_a_scan_by_name_key_or_id(fleet):
    (key,) = (key for key in records_in(fleet.files) if key.startswith("sorted/"))
    for query in ("letter.PNG", f"s3://{fleet.inbox}/in/desk/letter.PNG", records_in(fleet.files)[key]["id"]):
        assert f"→ s3://{fleet.out}/{key}" in fleet.site.run("status", query).stdout
    assert "Nothing is known" in fleet.site.run("status", "other.png", code=1).stderr
    assert json.loads(fleet.site.run("status", "--json").stdout)["workers"]["deliver"] == 1


def test_the_report_says_which_paper_to_keep(fleet):
    report = json.loads(fleet.site.run("report", "--json").stdout)
    assert (report["files"], report["pages"], report["routed"]) == (5, 4, {"documents": 3, "pages": 3})
    assert [entry["key"] for entry in report["keep_paper"]] == ["form.png", "notes.txt"]
    assert json.loads(fleet.site.run("report", "--json", "--prefix", "desk/").stdout)["files"] == 1
    assert json.loads(fleet.site.run("report", "--json", "--until", "2020-01-01").stdout)["files"] == 0


def test_a_second_fleet_with_another_state_refuses_the_bucket(fleet, tmp_path):
    config = fleet.site.config | {"state": "state", "metrics": {"port": 0}}
    second = Site(tmp_path, fleet.site.environment, **config)
    assert "belongs to another fleet" in second.run("up", code=2).stderr
