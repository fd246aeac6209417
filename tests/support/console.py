"""Documents whose outcome a test chooses, and a console to look at them through."""

import hashlib
import itertools
import re
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import httpx2
from fastapi.testclient import TestClient

from pipelines.domain.record import Container, Guess, Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.samples.generate import sample_pdf
from tests.support.fleet import SCANROUTE, Site
from tests.support.servers import eventually, is_listening, serving
from workers.config.file import ConfigFile
from workers.config.load import load_settings
from workers.console.app import make_app
from workers.console.services import Services
from workers.delivery.plan import plan, route_result
from workers.delivery.revise import revise
from workers.domain.decision import Decision
from workers.domain.upload import Upload, upload_id
from workers.queue.run_folder import free_port
from workers.state.state import open_state
from workers.storage.spool import Spool
from workers.storage.stores import open_store

_serial = itertools.count()
USUAL = {
    "confidence": 0.5,
    "runners_up": [Guess(label="form", confidence=0.3)],
    "reason": "It is not clear what this is.",
}


class ConsoleSite(Site):
    def __init__(self, folder, environment=None, **config):
        console = {"port": free_port(), "index": "index", "read_when_idle": False} | config.pop("console", {})
        config.setdefault("learning", {"automatic": False})
        super().__init__(folder, environment, console=console, **config)
        self.url = f"http://127.0.0.1:{console['port']}"
        self.http = httpx2.Client(base_url=self.url, timeout=120, trust_env=False)

    @property
    def settings(self):
        return load_settings(self.folder / "scanroute.yaml")

    @property
    def state(self):
        return open_state(self.settings)

    @contextmanager
    def serving(self, *arguments):
        with self.running(*arguments) as process, self.http:
            eventually(lambda: is_listening(self.config["console"]["port"]), what=self.log)
            yield process

    @contextmanager
    def client(self, url="http://localhost", indexed=True):
        """The console inside this process, with no fleet. While it lasts, `http` goes to it."""
        config = ConfigFile.read(self.folder / "scanroute.yaml")
        with closing(Services(config, lambda: None, Spool(self.folder / "spool"))) as self.services:
            if indexed:
                self.services.updater.reconcile()
            self.http = TestClient(make_app(self.services), url, follow_redirects=False)
            yield self.http

    @contextmanager
    def console_alone(self):
        """`scanroute console`, with no fleet."""
        with serving(
            [SCANROUTE, "console"], self.config["console"]["port"], self.folder, self.environment
        ) as process:
            yield process

    def seed(
        self,
        key,
        outcome=Outcome.REVIEW,
        label="letter",
        *,
        content=None,
        pages=1,
        text="",
        held=False,
        fully_read=False,
        age=timedelta(),
        **facts,
    ):
        """Writes the decision that the fleet would have, and gives its id. A fleet then delivers it."""
        settings, state, serial = self.settings, self.state, next(_serial)
        content = content or sample_pdf("letter", serial, pages)
        upload = Upload(
            id=upload_id(settings.inbox, key, serial),
            inbox=settings.inbox,
            key=key,
            size=len(content),
            version="taken-from-the-inbox",
            container=facts.get("container"),
            uploaded_at=datetime.now(UTC) - age - timedelta(seconds=3000 - serial),
        )
        (self.folder / "seed").write_bytes(content)
        state.keep_original(upload.id, self.folder / "seed")
        record = Record(
            id=upload.id,
            source=upload.source,
            sha256=hashlib.sha256(content).hexdigest(),
            outcome=outcome,
            label=label,
            pages=pages,
            **USUAL | facts,
        )
        result = DocumentResult(record=record, text=text, held=held, fully_read=fully_read)
        revise(settings, state, None, plan(settings, upload, [route_result(settings.routes, result, key)]))
        return upload.id

    def seed_container(self, key, members=()):
        """An e-mail or a ZIP file that was unpacked, as its members name it."""
        inbox = self.settings.inbox
        upload = Upload(id=upload_id(inbox, key), inbox=inbox, key=key, size=1, uploaded_at=datetime.now(UTC))
        earlier = self.state.latest(upload.id)
        self.state.add_decision(
            Decision(number=1 + (earlier.number if earlier else 0), upload=upload, members=members)
        )
        return Container(id=upload.id, source=upload.source)

    def pretend_delivered(self):
        """Leaves `state` and the destinations as a fleet would, but with empty files."""
        state, settings = self.state, self.settings
        state.store.erase_under("pending/")
        for decision in state.all_latest():
            state.add_receipt(decision.upload.id, decision.number)
            for delivery in (one for one in decision.deliveries if not one.is_mail):
                open_store(delivery.root, settings).put(delivery.files[0].key, b"")

    def document(self, record_id):
        return self.http.get(f"/api/documents/{record_id}").raise_for_status().json()

    def delivered(self, record_id):
        """Once its latest decision is carried out."""
        return eventually(lambda: (found := self.document(record_id))["delivered"] and found, what=self.log)

    def act(self, record_id, act, status=200, **body):
        body = {"seen": body.get("seen") or self.document(record_id)["decision"]} | body
        response = self.http.post(f"/api/documents/{record_id}/{act}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def copies(self, record_id):
        """The folder of each copy of a document, outside `state`."""
        paths = (path.relative_to(self.data) for path in self.data.rglob(f"*-{record_id}.*"))
        return sorted(str(path.parent) for path in paths if not re.search(r"\.(json|txt)$", path.name))


def tokens(roles, **groups):
    """The `tokens` setting for people by name, each with a role and perhaps a group."""
    entries = {name: {"token": name * 10, "role": role} for name, role in roles.items()}
    return entries | {name: entries[name] | {"groups": group} for name, group in groups.items()}


def as_(name):
    return {"Authorization": f"Bearer {name * 10}"}
