"""The CloudFormation template on moto, with each role running under credentials of its own."""

import json
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from types import SimpleNamespace

import pytest
import urllib3
import yaml
from cfnlint.decode import cfn_yaml

from tests.infra import recording_moto
from tests.infra.hosts import Hosts
from tests.mail.dovecot import PASSWORD, dovecot
from tests.mail.files import cii, eml
from tests.support.fleet import records_in
from tests.support.scans import scan
from tests.support.servers import S3Server, eventually, serving
from workers.config.load import load_settings
from workers.domain.roles import STAGES
from workers.queue.job_queue import JobQueue
from workers.queue.run_folder import free_port
from workers.state.origins import origin_key

TEMPLATE = Path(__file__).parents[2] / "infra/aws/scanroute.yaml"
PLACES = ("inbox", "state", "review", "rejected", "sorted")
ROLES = ("intake", *STAGES, "console")
TOKEN = "the-admin-s-token-in-this-test"
# The code can make these calls, but only after something that is not staged here.
UNSTAGED = {
    # A backfilled file left its archive before it was read.
    ("classify", "s3:DeleteObject", "acme-state/pending/*"),
    # A container was begun afresh twice.
    ("classify", "s3:PutObject", "acme-state/pending/*"),
    # An invoice's issuer and number were read while the roles' settings differed.
    ("classify", "s3:PutObject", "acme-state/invoices/*"),
    # A class was renamed or closed.
    ("console", "s3:PutObject", "acme-state/classes/*"),
    # An upload was erased while it was being read.
    ("text", "s3:DeleteObjectVersion", "acme-state/readings/*"),
    ("text", "s3:DeleteObjectVersion", "acme-state/invoices/*"),
}


@pytest.fixture(scope="module")
def aws(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("aws"), free_port()
    with serving([sys.executable, recording_moto.__file__, str(port), "calls"], port, folder) as process:
        server = S3Server("moto", port, process)
        server.calls = lambda: {
            tuple(json.loads(line)) for line in (folder / "calls").read_text().splitlines()
        }
        yield server


def resources():
    return cfn_yaml.load(TEMPLATE)["Resources"]


def deploy(aws, name, **parameters):
    """Gives the stack's outputs."""
    parameters = {f"{place.title()}Bucket": f"{name}-{place}" for place in PLACES} | parameters
    formation = aws.client("cloudformation")
    formation.create_stack(
        StackName=name,
        TemplateBody=TEMPLATE.read_text(),
        Parameters=[{"ParameterKey": key, "ParameterValue": value} for key, value in parameters.items()],
        Capabilities=["CAPABILITY_IAM"],
    )
    [stack] = formation.describe_stacks(StackName=name)["Stacks"]
    assert stack["StackStatus"] == "CREATE_COMPLETE"
    return {output["OutputKey"]: output["OutputValue"] for output in stack["Outputs"]}


def test_every_bucket_is_versioned_private_kept_and_expires_nothing_that_is_needed():
    buckets = {name: item for name, item in resources().items() if item["Type"] == "AWS::S3::Bucket"}
    assert set(map(str.lower, buckets)) == set(PLACES)
    for name, bucket in buckets.items():
        properties = bucket["Properties"]
        assert bucket["DeletionPolicy"].startswith("Retain")
        assert properties["VersioningConfiguration"] == {"Status": "Enabled"}
        assert list(properties["PublicAccessBlockConfiguration"].values()) == [True] * 4
        for rule in properties["LifecycleConfiguration"]["Rules"]:
            finished_work = (
                name == "State" and rule.get("Prefix") == "pending/" and "ExpirationInDays" not in rule
            )
            assert finished_work or rule.keys() == {"Status", "AbortIncompleteMultipartUpload"}


def test_it_uses_an_existing_bucket_and_a_key_of_one_s_own(aws):
    inbox, key = aws.bucket(versioned=True), "arn:aws:kms:us-east-1:123456789012:key/ours"
    outputs = deploy(aws, "old", InboxBucket=inbox, CreateInbox="no", KmsKeyArn=key)
    assert yaml.safe_load(outputs["Config"])["inbox"] == f"s3://{inbox}/" and outputs["KeyPolicy"]
    assert key in str(aws.s3.get_bucket_encryption(Bucket="old-state"))
    assert "old-inbox" not in str(aws.s3.list_buckets()["Buckets"])


@pytest.fixture(scope="module")
def stack(aws, broker, tiny, tmp_path_factory):
    outputs, sqs = deploy(aws, "acme"), aws.client("sqs")
    queue = sqs.get_queue_url(QueueName=outputs["QueueName"])["QueueUrl"]
    attributes = sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["All"])["Attributes"]
    assert "deadLetterTargetArn" in attributes["RedrivePolicy"]
    # moto's CloudFormation passes over these two properties.
    for place in PLACES:
        versioning = dict(resources()[place.title()]["Properties"]["VersioningConfiguration"])
        aws.s3.put_bucket_versioning(Bucket=f"acme-{place}", VersioningConfiguration=versioning)
    [wanted] = resources()["Inbox"]["Properties"]["NotificationConfiguration"]["QueueConfigurations"]
    events = {"QueueConfigurations": [{"QueueArn": attributes["QueueArn"], "Events": [wanted["Event"]]}]}
    aws.s3.put_bucket_notification_configuration(Bucket="acme-inbox", NotificationConfiguration=events)

    config = yaml.safe_load(outputs["Config"]) | {"intake": {"queue": queue, "sweep_seconds": 1}}
    config["intake"]["unfinished_seconds"] = 0
    config["routes"][0]["when"] = {"label": ["invoice", "letter"]}
    config["routes"].insert(0, config["routes"][0] | {"when": {"name": "other.png"}, "include": ["fields"]})
    config |= {"broker": broker, "target_precision": 0.8, "keep_originals_days": 1e-9}
    config["limits"] = {"megabytes": 5}
    with dovecot() as mail:
        url = f"imaps://post@127.0.0.1:{mail.port}"
        config["mailboxes"] = {"post": {"url": url, "ca_file": str(mail.ca_file), "poll_seconds": 1}}
        with Hosts(tmp_path_factory.mktemp("hosts"), aws.environment, tiny, **config) as hosts:
            live_a_day(aws, hosts, mail)
    grants = {role: set(granted(aws, outputs[f"{role.title()}Policy"])) for role in ROLES}
    return SimpleNamespace(grants=grants, calls=[call for call in aws.calls() if call[0] in ROLES])


def live_a_day(aws, hosts, mail):
    """Each kind of thing that happens to a document, so that every role makes each kind of call."""

    def start(*command, name=None, **variables):
        return hosts.add(name or command[-1], *command, AWS_ACCESS_KEY_ID=command[-1], **variables)

    def start_as_the_first(*command, **variables):
        aws.s3.delete_object(Bucket="acme-state", Key="identity.1")
        host = start(*command, **variables)
        wait(lambda: keys("identity.1"))
        return host

    def visit(method, path, **options):
        return urllib3.request(method, f"http://127.0.0.1:{console.port}/{path}", timeout=60, **options)

    def ask(method, path, **options):
        answer = visit(method, f"api/{path}", headers={"Authorization": f"Bearer {TOKEN}"}, **options)
        assert answer.status < 300, answer.data
        return answer

    def act(verb, record, **more):
        # Idle reading may add a decision at any time, so the last one need not be the person's.
        seen = ask("GET", f"documents/{record['id']}").json()["undoable" if verb == "undo" else "decision"]
        ask("POST", f"documents/{record['id']}/{verb}", json={"seen": seen, **more})

    def records(place):
        return list(records_in(aws.contents(f"acme-{place}")).values())

    def keys(prefix, place="state"):
        return aws.s3.list_objects_v2(Bucket=f"acme-{place}", Prefix=prefix).get("Contents", ())

    def wait(condition):
        return eventually(condition, what=hosts.logs)

    def settled():
        return not keys("", "inbox") and not keys("pending/") and not intake.metric("scanroute_backlog")

    def lose(prefix):
        for item in keys(prefix):
            aws.s3.delete_object(Bucket="acme-state", Key=item["Key"])

    def expire_original(record):
        aws.s3.delete_object(Bucket="acme-state", Key=f"originals/{record['id'][:2]}/{record['id']}")

    def studied():
        job_queue.redis.delete(f"{job_queue.prefix}chore:study")  # its turn comes only twice a minute
        return not keys("lessons/") and not keys("pending/")

    for area in ("originals", "stems"):
        aws.s3.put_object(Bucket="acme-state", Key=f"{area}/ab/abandoned", Body=b"old")
    gone = aws.s3.put_object(Bucket="acme-inbox", Key="gone.png", Body=scan("form", 9))["VersionId"]
    admin = "SCANROUTE_CONSOLE__TOKENS__ADMIN__"
    console = start("console", **{f"{admin}TOKEN": TOKEN, f"{admin}ROLE": "admin"})
    intake = start_as_the_first("intake", SCANROUTE_MAILBOXES__POST__PASSWORD=PASSWORD)
    intake.wait_until_up()
    settings = load_settings(intake.folder / "scanroute.yaml")
    job_queue = JobQueue(settings.broker.get_secret_value(), settings)
    wait(lambda: intake.metric("scanroute_backlog") and not keys("originals/") and not keys("stems/"))
    aws.s3.delete_object(Bucket="acme-inbox", Key="gone.png", VersionId=gone)
    console.wait_until_up()
    for _ in range(2):  # the second finds its name taken
        ask("POST", "uploads?name=notes.txt", body=b"This is no scan.")
    for stage in STAGES:
        start_as_the_first("worker", stage)

    signed_in = visit("POST", "sign-in", fields={"token": TOKEN}, redirect=False)
    assert keys("sessions/")
    visit("POST", "sign-out", headers={"Cookie": signed_in.headers["Set-Cookie"].split(";")[0]})
    assert not keys("sessions/")

    ask("POST", "uploads?name=invoice.png", body=scan("invoice", 1))
    aws.s3.put_object(Bucket="acme-inbox", Key="form.png", Body=scan("form", 1))
    wait(settled)
    [invoice], [form], [_, _] = records("sorted"), records("review"), records("rejected")

    # The invoice's original expires, and whoever wants it after that reads the delivered file.
    expire_original(invoice)
    assert ask("GET", f"documents/{invoice['id']}/original").data == scan("invoice", 1)
    wait(lambda: len(ask("GET", "documents").json()["hits"]) == 4)
    ask("POST", "read")
    wait(lambda: ask("GET", f"documents/{invoice['id']}").json()["fully_read"])
    act("label", invoice, label="invoice")
    act("label", form, label="letter")
    wait(studied)
    assert not records("review") and len(keys("examples/")) == 2
    assert hosts.all["deliver"].metric("scanroute_corrections_total", was="review") == 1
    act("undo", form)
    wait(studied)
    ask("DELETE", f"documents/{form['id']}?delivered=true")
    assert [record["id"] for record in records("sorted") + records("review")] == [invoice["id"]]

    # A late sidecar has its scan delivered again, and a file that is too large is never kept in the state.
    ask("POST", "uploads?name=invoice.csv", body=b"batch,7\n")
    aws.s3.put_object(Bucket="acme-inbox", Key="large.bin", Body=bytes(5_000_001))
    wait(settled)
    assert any(item["Key"].endswith(".csv") for item in keys("", "sorted")) and len(records("rejected")) == 3

    # A mailbox's message is unpacked, and the invoice in it is registered, corrected and erased.
    with mail.client("post") as client:
        client.append("INBOX", eml({"bill.xml": cii()}))
    [bill] = wait(lambda: [record for record in records("sorted") if "bill.xml" in record["source"]])
    wait(settled)
    expire_original(bill)
    act("label", bill, label="letter")
    act("undo", bill)
    wait(studied)
    harvested = origin_key(bill["source"].removeprefix("s3://acme-inbox/"), bill["sha256"])
    aws.s3.put_object(Bucket="acme-state", Key=harvested, Body=b"{}")
    for delivered in ("false", "true"):
        ask("DELETE", f"documents/{bill['id']}?delivered={delivered}")
    assert not keys("origins/")

    act("label", invoice, label="letter")
    ask("POST", "model/retrain")
    ask("POST", "model/replay")
    wait(lambda: not (now := ask("GET", "model").json())["training"]["running"] and not now["replaying"])
    wait(studied)
    hosts.all["classify"].stop()

    # Under other settings than the rest, the classify role does every stage but the delivery.
    start("worker", "classify", name="other", SCANROUTE_TARGET_PRECISION="0.7")
    aws.s3.put_object(Bucket="acme-inbox", Key="other.png", Body=scan("invoice", 1))
    wait(settled)

    # The state is restored to a time before that upload.
    [other] = (record["id"] for record in records("sorted") if "other.png" in record["source"])
    lose(decision := f"decisions/{other[:2]}/{other}")
    job_queue.announce(other)  # an idle worker would look only after half a minute
    wait(lambda: keys("restores/last") or lose("restores/marks/"))
    wait(lambda: keys(decision) and '"caught up"' in hosts.logs())

    assert keys(f"examples/{invoice['id'][:2]}/{invoice['id']}")
    ask("DELETE", f"documents/{invoice['id']}")


def granted(aws, arn):
    """Each action with each resource that it can apply to."""
    policy = aws.client("iam").get_policy_version(PolicyArn=arn, VersionId="v1")["PolicyVersion"]["Document"]
    for statement in policy["Statement"]:
        assert statement["Effect"] == "Allow"
        for action in statement["Action"]:
            for arn in (
                statement["Resource"] if isinstance(statement["Resource"], list) else [statement["Resource"]]
            ):
                if ("Object" in action) == ("/" in arn):
                    yield action, "queue" if ":sqs:" in arn else arn.removeprefix("arn:aws:s3:::")


def test_each_role_s_policy_allows_every_call_that_it_made(stack):
    assert {role for role, _, _ in stack.calls} == set(ROLES)
    refused = [
        (role, action, resource)
        for role, action, resource in stack.calls
        if not any(
            action == allowed and fnmatchcase(resource, where) for allowed, where in stack.grants[role]
        )
    ]
    assert not refused


def test_no_policy_allows_an_action_that_its_role_did_not_need(stack):
    def kind(resource):
        place = resource.partition("/")[0].removeprefix("acme-")
        return "destination" if place in ("review", "rejected", "sorted") else place

    used = {(role, action, kind(resource)) for role, action, resource in stack.calls}
    # It tells a missing file from a forbidden one, so it goes with the right to read.
    used |= {(role, "s3:ListBucket", place) for role, action, place in used if action == "s3:GetObject"}
    allowed = {(role, action, kind(where)) for role in ROLES for action, where in stack.grants[role]}
    assert not allowed - used


def test_no_policy_allows_a_change_to_a_part_of_the_state_that_its_role_left_alone(stack):
    changes = {
        (role, action, where)
        for role in ROLES
        for action, where in stack.grants[role]
        if where.startswith("acme-state/") and action != "s3:GetObject"
    }
    assert "acme-state/*" not in {where for _, _, where in changes}
    unused = {
        (role, action, where)
        for role, action, where in changes
        if not any(call[:2] == (role, action) and fnmatchcase(call[2], where) for call in stack.calls)
    }
    assert unused <= UNSTAGED
