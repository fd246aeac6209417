"""The storm's uploads: a seeded mix of mail, and for a bucket the unreliable events that tell of it."""

import contextlib
import itertools
import json
import time
from urllib.parse import quote_plus

from tests.faults import mail
from workers.state.state import HASHES, sharded
from workers.storage.folder_inbox import is_being_written

MALFORMED = ("not JSON", "{}", '{"Records": [{}]}', '{"Message": 7}')


class Scanner:
    def __init__(self, rig, chance, send_event=None):
        self._rig, self._chance, self._send_event = rig, chance, send_event
        self._serial = itertools.count()
        self._late_events = []

    def name(self, folder=""):
        return f"{folder}scan {next(self._serial)}+ä"

    def scan(self, count):
        kinds = {
            self._page: 840,
            self._batch: 60,
            self._container: 30,
            self._indexed_page: 20,
            self._no_document: 5,
            self._poison: 2,
            self._raising: 2,
        }
        for kind in self._chance.choices(list(kinds), list(kinds.values()), k=count):
            kind()
        self._chance.shuffle(self._late_events)
        for _ in range(len(self._late_events) // 2):
            self._send_event(self._late_events.pop())

    def upload(self, item):
        rig = self._rig
        if rig.server is None:
            rig.upload(item)
            return
        rig.sent.append(item)
        answer = rig.server.s3.put_object(Bucket=rig.inbox.bucket, Key=item.key, Body=item.body)
        if self._chance.random() < 0.15:  # for the rest, the event goes missing
            self._tell_of(item.key, answer.get("VersionId"))

    def reuse_name(self, key, pause, *, same_bytes):
        """Uploads twice under one key, and then deletes it or not, whatever the fleet is doing to it."""
        first = mail.page(key)
        second = mail.Mail(key, first.body) if same_bytes else mail.page(key)
        # Without versions, the same bytes under the same key are told apart only by the second of upload.
        second.may_be_missed = same_bytes and self._rig.kind in ("unversioned", "unconditional")
        self.upload(first)
        time.sleep(max(pause, self._chance.random() * 0.8, second.may_be_missed * 1.1))
        self._put_at_risk(first)
        self.upload(second)
        if self._chance.random() < 0.5:
            time.sleep(self._chance.random() * 0.8)
            self._put_at_risk(second)
            self._rig.inbox.delete(key)

    def write_slowly(self):
        item = mail.page(f"{self.name()}.jpg")
        self._rig.sent.append(item)
        path = self._rig.inbox.root / item.key
        with path.open("wb", buffering=0) as file:
            # Where an open file cannot be told, a pause this long is past a stated limit.
            pause = 1.5 if is_being_written(path) else 0
            for half in (item.body[:1000], item.body[1000:]):
                file.write(half)
                time.sleep(pause)

    def _put_at_risk(self, item):
        # The hash is noted in `state` just after an upload is safely read, though only for the first such.
        twin = sum(other.body == item.body for other in self._rig.sent if other.key == item.key) > 1
        is_safe = not twin and self._rig.state.store.exists(sharded(HASHES, item.sha256))
        item.may_be_missed = self._rig.kind != "versioned" and not is_safe

    def _page(self):
        (folder,) = self._chance.choices(["", "any/", "both/", "taken/"], [5, 2, 1, 1])
        self.upload(mail.page(f"{self.name(folder)}.jpg", self._chance.randrange(12)))

    def _batch(self):
        self.upload(mail.batch(f"{self.name(self._chance.choice(['', 'any/', 'both/']))}.pdf"))

    def _container(self):
        stem = self.name(self._chance.choice(["", "any/", "both/"]))
        self.upload(mail.container(stem + self._chance.choice([".zip", ".eml"]), self._chance.randrange(12)))

    def _indexed_page(self):
        stem = self.name("any/")
        self.upload(mail.page(f"{stem}.jpg"))
        self.upload(mail.no_document(f"{stem}.xml"))

    def _no_document(self):
        self.upload(mail.no_document(f"{self.name()}.pdf"))

    def _poison(self):
        effect = self._chance.choice(["crash", "hang", "swell", "ocr"])
        stem = self.name()
        self.upload(mail.ocr_poison(stem) if effect == "ocr" else mail.poison(f"{stem}.jpg", effect))

    def _raising(self):
        self.upload(mail.harmful(self.name(), "raises"))

    def _tell_of(self, key, version):
        s3 = {
            "bucket": {"name": self._rig.inbox.bucket},
            "object": {"key": quote_plus(key), "versionId": version},
        }
        event = json.dumps({"Records": [{"eventName": "ObjectCreated:Put", "s3": s3}]})
        fate = self._chance.choice(["on time", "repeated", "late", "late", "malformed"])
        if fate in ("on time", "repeated"):
            self._send_event(event)
        if fate in ("late", "repeated"):
            self._late_events.append(event)
        if fate == "malformed":
            self._send_event(self._chance.choice([*MALFORMED, event.replace(str(version), "nonsense")]))


@contextlib.contextmanager
def event_queue(moto):
    """Gives the queue's URL, and a function that sends to it."""
    sqs = moto.client("sqs")
    url = sqs.create_queue(QueueName=f"events-{time.monotonic_ns()}")["QueueUrl"]
    yield url, lambda body: sqs.send_message(QueueUrl=url, MessageBody=body)
    sqs.delete_queue(QueueUrl=url)
