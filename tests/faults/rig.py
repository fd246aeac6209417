"""A running fleet with all that surrounds it, and a note of everything that was uploaded."""

import contextlib
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipelines.domain.record import Outcome
from pipelines.domain.result import DocumentResult
from pipelines.routing.route import Route
from tests.faults.audit import audit
from tests.faults.backups import Backup
from tests.faults.consumer import Consumer
from tests.faults.processes import Broker, Fleet
from tests.faults.proxy import proxy_for
from tests.faults.reviewer import TOKEN, Reviewer
from tests.faults.switches import Switches
from tests.support.fleet import Site, unmounted
from tests.support.servers import eventually, s3_server
from workers.config.load import load_settings
from workers.delivery import revise
from workers.delivery.plan import RoutedResult, plan
from workers.domain.upload import SkippedUpload, name_prefix
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.queue.run_folder import free_port
from workers.state.readings import READINGS
from workers.state.state import open_state
from workers.storage import aws
from workers.storage.inbox import open_inbox
from workers.storage.places import PlaceMissing
from workers.storage.stores import open_store, unguarded_store

LEASE_SECONDS = 2
MOVED = "inbox-moved"
# For tests that count writes or expect an outcome. The storm runs without these.
PREDICTABLE = {
    "target_precision": 0.8,
    "text_check": "never",
    "split": "pages",
    "console": {"read_when_idle": False},
}
# Each kind of inbox, and the server that has it. Unversioned, MinIO ignores conditional deletes.
INBOXES = {"folder": None, "versioned": "minio", "unversioned": "seaweedfs", "unconditional": "minio"}


class Rig(contextlib.ExitStack):
    """A key's first folder chooses its route: both/ has two destinations, and taken/ has the consumer."""

    def __init__(self, folder, model, kind="folder", environment=None, defaults=False, **config):
        super().__init__()
        self.folder, self.kind, self.server = folder, kind, None
        self.sent, self.asked, self.strays = [], {}, []
        self.sorted_to, self.gone = "sorted", 0
        self.counts = Counter()
        self.switches = Switches(folder / "switches")
        with contextlib.ExitStack() as undo:
            undo.callback(self.close)
            self._set_up(model, environment or {}, defaults, config)
            undo.pop_all()

    def _set_up(self, model, environment, defaults, config):
        inbox, state, self.out = self._buckets() if INBOXES[self.kind] else self._folders()
        self.broker = self.enter_context(Broker(self.folder))
        environment = environment | self.switches.environment
        self.site = Site(
            self.folder,
            environment | ({"AWS_ENDPOINT_URL": self.proxy.endpoint} if self.server else {}),
            **{
                "inbox": inbox,
                "state": state,
                "review": f"{self.out}review",
                "rejected": f"{self.out}rejected",
            },
            model=model,
            routes=self.routes(),
            broker=self.broker.url,
            limits={"memory_megabytes": 400},
            fleet={"lease_seconds": LEASE_SECONDS, "max_back_off_seconds": 1},
            console={"port": (port := free_port()), "tokens": {"kim": {"token": TOKEN, "role": "admin"}}},
        )
        if not defaults:
            self.site.configure(**PREDICTABLE)
        self.site.configure(**config)
        self.settings = settings = load_settings(self.folder / "scanroute.yaml")
        self.state, self.inbox = open_state(settings), open_store(inbox, settings)
        self.backup, self.reviewer = Backup(unguarded_store(state, settings)), Reviewer(port)
        self.enter_context(self.reviewer.http)
        self.job_queue = JobQueue(self.broker.url, settings)
        self.monitor = QueueMonitor(self.job_queue)
        self.consumer, stopping = Consumer(unguarded_store(f"{self.out}taken/", settings)), threading.Event()
        consuming = threading.Thread(target=self.consumer.keep_taking, args=(stopping,))
        consuming.start()
        self.callback(consuming.join)
        self.callback(stopping.set)
        self.fleet = self.enter_context(Fleet(self.site))

    def _folders(self):
        (self.folder / "inbox").mkdir()
        return [f"{self.folder.resolve()}/{name}/" for name in ("inbox", "state", "out")]

    def _buckets(self):
        self.server = self.enter_context(s3_server(INBOXES[self.kind], self.folder))
        self.proxy = self.enter_context(proxy_for(self.server))
        self.switches.set("on s3")
        # The fleet goes through the proxy, and this process straight to the server.
        self.enter_context(pytest.MonkeyPatch.context()).setenv("AWS_ENDPOINT_URL", self.server.endpoint)
        aws._s3_client.cache_clear()
        self.callback(aws._s3_client.cache_clear)
        inbox = self.server.bucket("inbox", versioned=self.kind == "versioned")
        return [f"s3://{bucket}/" for bucket in (inbox, *map(self.server.bucket, ("state", "out")))]

    def routes(self, sorted_to=None):
        out, sorted_to = self.out, sorted_to or self.sorted_to
        self.sorted_to = sorted_to
        return [
            {"when": {"prefix": f"gone-{self.gone}/"}, "always": True, "to": f"{out}gone-{self.gone}"},
            {"when": {"prefix": "ocr/", "words": "any"}, "always": True, "to": f"{out}read"},
            {"when": {"prefix": "both/"}, "always": True, "to": [f"{out}first", f"{out}second"]},
            {"when": {"prefix": "taken/"}, "always": True, "to": f"{out}taken"},
            {"when": {"prefix": "by hand/"}, "to": [f"{out}a", f"{out}b"]},  # where `move` sends documents
            {"when": {"prefix": "any/"}, "always": True, "to": f"{out}{sorted_to}/any"},
            {"to": f"{out}{sorted_to}/{{label}}"},
        ]

    def rival(self, *command, **changes):
        """More processes on the same inbox, to be entered as a context."""
        console = self.site.config["console"] | {"port": 0, "index": "index"}
        config = self.site.config | {"metrics": {"port": 0}, "console": console} | changes
        return Fleet(Site(self.folder / "rival", self.site.environment, **config), *command)

    def upload(self, *mail):
        for item in mail:
            self.sent.append(item)
            eventually(lambda item=item: self._put(item), 600)
        return mail

    def _put(self, item):
        """Like a scanner, it tries again while the inbox is not there."""
        with contextlib.suppress(PlaceMissing, FileNotFoundError):
            self.inbox.put(item.key, item.body)
            return True
        return False

    @contextlib.contextmanager
    def unmounted(self, location):
        """Whatever is written under the mount point meanwhile is hidden afterwards, and fails the audit."""
        with unmounted(location) as strays:
            yield
        self.strays += strays

    def decision(self, item):
        """The latest on an upload whose name is its own, if there is any yet."""
        latest = (
            self.state.latest(upload_id) for upload_id, _, _ in self.state.decided(name_prefix(item.key))
        )
        return next((decision for decision in latest if decision.upload.key == item.key), None)

    def is_delivered(self, *mail):
        decisions = map(self.decision, mail)
        return all(found and self.state.has_receipt(found.upload.id, found.number) for found in decisions)

    def count_readings(self):
        return sum(1 for _ in self.state.entries(READINGS))

    def move(self, latest, desk, part=0):
        """What a reviewer does: the next decision, which sends one part elsewhere. Raises Superseded."""
        record = latest.records[part]
        moved = record.model_copy(update={"outcome": Outcome.ROUTED, "decided_by": "a reviewer"})
        keep = [other.id for other in latest.records if other is not record]
        routed = RoutedResult(DocumentResult(record=moved), Route(to=f"{self.out}{desk}/"))
        decision = plan(self.settings, latest.upload, [routed], latest, keep=keep)
        revise.revise(self.settings, self.state, self.job_queue, decision)
        self.asked[latest.upload.id] = decision.number

    def act(self, latest, verb, part=0, **values):
        """Through the console. False if it was refused, or the console is down."""
        if number := self.reviewer.act(latest, verb, part, **values):
            self.asked[latest.upload.id] = number
            self.counts[verb] += 1
        return bool(number)

    def restore(self):
        """With the fleet stopped. What was asked for and not yet delivered was only in `state`."""
        for upload_id, number in list(self.asked.items()):
            latest = self.state.latest(upload_id)
            if self.state.has_receipt(upload_id, max(number, latest.number)):
                # A decision that sent no file leaves no trace.
                self.asked[upload_id] = max(record.revision for record in latest.records)
            else:
                self.counts["forgotten"] += 1
                del self.asked[upload_id]
        self.backup.restore()
        self.counts["restores"] += 1

    def replay(self, latest):
        revise.replay(self.settings, self.state, self.job_queue, latest)
        self.asked[latest.upload.id] = latest.number + 1

    def is_quiet(self):
        """Whether the fleet has nothing left to do, and the inbox holds only what it cannot remove."""
        if self.monitor.backlog().total:
            return False
        inbox = open_inbox(self.settings.inbox, self.settings)
        for item in inbox.peek():
            if not isinstance(item, SkippedUpload) and (
                inbox.can_remove or not self.state.has_receipt(item.id, 1)
            ):
                return False
        return not any(self.state.pending_ids()) and not self.monitor.backlog().total

    def audit(self):
        out = open_store(self.out, self.settings)
        keys = [entry.key for entry in out.entries() if not entry.key.startswith("taken/")]
        with ThreadPoolExecutor(4) as readers:
            present = {self.out + k: body for k, body in zip(keys, readers.map(out.read, keys), strict=True)}
        self.consumer.take()
        present = {
            address: _as_if_not_moved(address, body) for address, body in present.items() if body is not None
        }
        taken = {
            address: [_as_if_not_moved(address, body) for body in arrivals]
            for address, arrivals in self.consumer.snapshot().items()
        }
        found = audit(self.settings.inbox, self.sent, present, taken, restored=bool(self.counts["restores"]))
        found.wrong += [f"{path} was written under a mount point" for path in self.strays]
        found.wrong += [f"{address} came before its document" for address in self.consumer.too_early]
        found.doubled += self.switches.offences()
        # What waits for a person must be known to `state`, or nobody would ever see it.
        waiting = [record for record in found.records.values() if record["outcome"] != "routed"]
        for record in waiting if self.counts["restores"] else ():
            latest = self.state.latest(record["id"].partition("-")[0])
            if not latest or record["id"] not in [one.id for one in latest.records]:
                found.lost.append(f"{record['id']}, which `state` does not know")
        for upload_id, number in self.asked.items():
            latest = self.state.latest(upload_id)
            records = [record for record in latest.records if record.destinations]
            revisions = [found.records.get(record.id, {}).get("revision") for record in records]
            if latest.number < number or revisions != [record.revision for record in records]:
                found.lost.append(f"decision {number} on {upload_id}")
        return found

    def settle(self, seconds=240):
        """Waits until all is done and the audit passes, and gives the audit."""

        def passed():
            found = self.is_quiet() and self.audit()
            return found if found and not found.problems else None

        return eventually(passed, seconds, self.describe)

    def describe(self):
        waiting = [(e.job.id, e.job.upload.key, e.stage, e.held_up_by) for e in self.monitor.entries(most=20)]
        return f"waiting: {waiting}\n{self.audit().problems[:20]}\n{self.site.log()[-2000:]}"


def _as_if_not_moved(address, body):
    """A record names the path that the inbox had then."""
    return body.replace(f"/{MOVED}/".encode(), b"/inbox/") if address.endswith(".json") else body
