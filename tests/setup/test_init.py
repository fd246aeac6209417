import json
import re
import uuid

import pytest
import yaml

from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.setup.init_plan import starter_config


@pytest.fixture
def stem():
    return f"acme-{uuid.uuid4().hex[:6]}"


@pytest.fixture
def bare(site, tiny):
    """A site with no config yet."""

    def make(server=None):
        made = site(server)
        (made.folder / "scanroute.yaml").unlink()
        made.environment |= {
            "SCANROUTE_MODEL": str(tiny),
            "SCANROUTE_METRICS__PORT": "0",
            "SCANROUTE_CONSOLE__PORT": "0",
        }
        return made

    return make


def buckets_of(server, stem):
    names = (bucket["Name"] for bucket in server.s3.list_buckets()["Buckets"])
    return {name.removeprefix(f"{stem}-") for name in names if name.startswith(stem)}


def test_it_shows_then_creates_folders_and_never_touches_a_config_again(bare):
    site = bare()
    shown = site.run("init", "--dry-run").stdout
    assert "scanroute-data/inbox/" in shown and not list(site.folder.iterdir())
    assert site.run("init").stdout.startswith(shown)
    assert {path.name for path in site.data.iterdir()} == {"inbox", "state", "review", "rejected", "sorted"}

    config = site.folder / "scanroute.yaml"
    config.write_text(edited := config.read_text().replace("data/review", "data/desk"))
    assert site.run("init").stdout.count("  folder") == 1
    assert "already set" in site.run("init", "--s3", "acme", code=2).stderr
    assert config.read_text() == edited and (site.data / "desk").is_dir()


def test_every_commented_example_is_a_valid_setting(tmp_path):
    text = re.sub(r"(?m)^( *)# (?=\w+: |- when|  to:)", r"\1", starter_config("acme"))
    settings = settings_from(ConfigFile(tmp_path / "scanroute.yaml", text.encode()))
    assert {"model", "broker", "time_zone", "console"} <= settings.model_fields_set
    assert len(settings.routes) == 2


def test_on_each_store_it_makes_buckets_that_pass_the_doctor_and_keep_no_probe(bare, store, stem):
    site = bare(store)
    site.run("init", "--s3", stem)
    assert buckets_of(store, stem) == {"inbox", "state", "review", "rejected", "sorted"}
    assert store.s3.get_bucket_versioning(Bucket=f"{stem}-inbox")["Status"] == "Enabled"
    assert "To create" not in site.run("init", "--s3", stem).stdout
    if store.kind == "moto":
        block = store.s3.get_public_access_block(Bucket=f"{stem}-state")["PublicAccessBlockConfiguration"]
        assert list(block.values()) == [True] * 4
    else:
        assert "listing the inbox works alone" in site.run("init", "--queue", "events", code=1).stderr

    assert {status for _, status in site.doctor()} == {"ok"}
    for name in buckets_of(store, stem):
        listing = store.s3.list_object_versions(Bucket=f"{stem}-{name}")
        assert not listing.get("Versions") and not listing.get("DeleteMarkers")

    # An inbox that was there before is left as it is, and the doctor says what follows from that.
    site.environment["SCANROUTE_INBOX"] = f"s3://{store.bucket()}/"
    assert "To create" not in site.run("init").stdout
    warning = site.doctor()["inbox", "warning"]
    assert "not versioned" in warning and ("stay in the inbox" in warning) == (store.kind == "minio")


def test_a_new_config_names_the_queue_that_gets_the_events(bare, moto, stem):
    site = bare(moto)
    site.run("init", "--s3", stem, "--queue", stem)
    url = yaml.safe_load((site.folder / "scanroute.yaml").read_text())["intake"]["queue"]
    moto.s3.put_object(Bucket=f"{stem}-inbox", Key="scan.pdf", Body=b"1")
    assert "scan.pdf" in str(moto.client("sqs").receive_message(QueueUrl=url, MaxNumberOfMessages=10))
    assert {status for check, status in site.doctor() if check == "event queue"} == {"ok"}


def test_it_keeps_the_notifications_and_the_policy_that_were_there(site, moto, stem):
    inbox, sqs = moto.bucket(), moto.client("sqs")
    statement = {"Effect": "Allow", "Principal": {"AWS": "111122223333"}, "Action": "sqs:SendMessage"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": statement})
    url = sqs.create_queue(QueueName=stem, Attributes={"Policy": policy})["QueueUrl"]
    topic = moto.client("sns").create_topic(Name=stem)["TopicArn"]
    theirs = [{"Id": "audit", "TopicArn": topic, "Events": ["s3:ObjectRemoved:*"]}]
    moto.s3.put_bucket_notification_configuration(
        Bucket=inbox, NotificationConfiguration={"TopicConfigurations": theirs}
    )
    places = {place: f"s3://{stem}-own/{place}/" for place in ("state", "review", "rejected")}
    site = site(moto, inbox=f"s3://{inbox}/new mail/", routes=[{"to": f"s3://{stem}-{{label}}/"}], **places)

    for _ in range(2):
        assert f"queue: {url}" in site.run("init", "--queue", stem).stdout
    assert buckets_of(moto, stem) == {"own", "invoice", "letter", "form"}
    configured = moto.s3.get_bucket_notification_configuration(Bucket=inbox)
    assert configured["TopicConfigurations"] == theirs
    [ours] = configured["QueueConfigurations"]
    assert ours["Filter"]["Key"]["FilterRules"] == [{"Name": "prefix", "Value": "new+mail/"}]
    policy = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["Policy"])["Attributes"]["Policy"]
    kept, added = json.loads(policy)["Statement"]
    assert kept == statement
    assert added["Condition"]["ArnEquals"] == {"aws:SourceArn": f"arn:aws:s3:::{inbox}"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--s3", "s3://Acme/"], "small letters"), (["--queue", "events"], "the inbox is a folder")],
)
def test_a_wrong_argument_creates_nothing(bare, arguments, message):
    site = bare()
    assert message in site.run("init", *arguments, code=2).stderr
    assert not list(site.folder.iterdir())
