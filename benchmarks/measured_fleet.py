"""A real `scanroute up` on a real S3 server, with a clock and a scale on it."""

import contextlib
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import quote_plus

import psutil

from tests.support.fleet import Site
from tests.support.servers import S3Server, eventually
from workers.domain.decision import Decision, upload_id_of
from workers.state.state import decision_key

OUTCOMES = ("routed", "review", "rejected")
QUIET_SECONDS = 7  # longer than an idle worker waits before it begins
BUSY = 0.15  # CPU seconds a second; a fleet with no work takes less


@dataclass
class Run:
    rate: float  # uploads a second
    milliseconds: dict[str, float]  # of CPU an upload, by role
    megabytes: list[float]  # proportional set size of the whole fleet, over the run
    decisions: list[Decision]


@dataclass
class IdleReading:
    seconds: float  # of CPU
    megabytes: float  # at the most


class MeasuredFleet:
    def __init__(self, site: Site, process_id: int, server: S3Server, buckets: dict[str, str]) -> None:
        self._site, self._server, self._buckets = site, server, buckets
        self._supervisor = psutil.Process(process_id)
        self._log = (site.folder / "fleet.log").open()
        self._deliveries: list[dict] = []
        self._uploads = 0

    def run(self, files: list[Path]) -> Run:
        """From the moment that intake may see a full inbox, to the last delivery."""
        intake = next(child for child in self._supervisor.children() if _role(child) == "intake")
        intake.suspend()
        try:
            with ThreadPoolExecutor(4) as uploaders:
                list(uploaders.map(self._upload, files, [self._next_key(file) for file in files]))
            time.sleep(1.5)  # so that intake's next listing is due
            done, before, started = len(self._delivered()), self._cpu_seconds(), time.time()
        finally:
            intake.resume()
        megabytes, weighed = [], 0.0
        while self._finished() < self._uploads:
            if time.time() - weighed > 2:
                megabytes.append(self._megabytes())
                weighed = time.time()
            time.sleep(0.2)
        spent = self._cpu_seconds() - before
        deliveries = self._deliveries[done:]
        return Run(
            rate=len(files) / (max(map(_time_of, deliveries)) - started),
            milliseconds={role: 1000 * seconds / len(files) for role, seconds in spent.items()},
            megabytes=[*megabytes, self._megabytes()],
            decisions=[self._decision(one) for one in {upload_id_of(one["id"]) for one in deliveries}],
        )

    def wait_for_idle_reading(self) -> IdleReading:
        """Idle workers read earlier mail in full, for the search."""
        quiet, before, found = 0, self._cpu_seconds().total(), IdleReading(0, 0)
        while quiet < QUIET_SECONDS:
            time.sleep(1)
            now = self._cpu_seconds().total()
            is_busy = now - before >= BUSY
            found = IdleReading(
                found.seconds + is_busy * (now - before), max(found.megabytes, self._megabytes())
            )
            quiet, before = 0 if is_busy else quiet + 1, now
        return found

    def latency_p95(self, files: list[Path], sqs, queue: str) -> float:
        """From an upload's event to its delivery, one at a time."""
        seconds = []
        for file in files:
            key = self._next_key(file)
            version = self._upload(file, key)
            about = {
                "bucket": {"name": self._buckets["inbox"]},
                "object": {"key": quote_plus(key), "versionId": version},
            }
            started = time.time()
            sqs.send_message(
                QueueUrl=queue,
                MessageBody=json.dumps({"Records": [{"eventName": "ObjectCreated:Put", "s3": about}]}),
            )
            eventually(lambda: self._finished() == self._uploads)
            seconds.append(_time_of(self._deliveries[-1]) - started)
        return statistics.quantiles(seconds, n=20, method="inclusive")[-1]

    def _next_key(self, file: Path) -> str:
        self._uploads += 1
        return f"{file.parent.name}/{self._uploads}-{file.name}"

    def _upload(self, file: Path, key: str) -> str | None:
        response = self._server.s3.put_object(Bucket=self._buckets["inbox"], Key=key, Body=file.read_bytes())
        return response.get("VersionId")

    def _decision(self, upload_id: str) -> Decision:
        stored = self._server.s3.get_object(Bucket=self._buckets["state"], Key=decision_key(upload_id, 1))
        return Decision.model_validate_json(stored["Body"].read())

    def _finished(self) -> int:
        """Uploads, of which one that was split has several deliveries."""
        return len({upload_id_of(delivery["id"]) for delivery in self._delivered()})

    def _delivered(self) -> list[dict]:
        entries = (json.loads(line) for line in self._log.readlines() if line.startswith("{"))
        self._deliveries += [entry for entry in entries if entry["event"] in OUTCOMES]
        return self._deliveries

    def _cpu_seconds(self) -> Counter[str]:
        seconds = Counter({self._server.kind: _spent(psutil.Process(self._server.process.pid))})
        seconds["supervisor"] = _spent(self._supervisor)
        for child in self._supervisor.children():
            seconds[_role(child)] += sum(map(_spent, [child, *child.children(recursive=True)]))
        return seconds

    def _megabytes(self) -> float:
        total = 0
        for process in (self._supervisor, *self._supervisor.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
        return total / 2**20


@contextlib.contextmanager
def measured_fleet(
    folder: Path, server: S3Server, *, environment=None, include=(), **config
) -> Iterator[MeasuredFleet]:
    """Default settings, apart from the locations and what is given."""
    buckets = {"inbox": server.bucket("inbox", True)} | {
        name: server.bucket(name) for name in ("state", "out")
    }
    site = Site(folder, server.environment | (environment or {}))
    del site.config["intake"]
    site.configure(
        inbox=f"s3://{buckets['inbox']}/",
        state=f"s3://{buckets['state']}/",
        review=f"s3://{buckets['out']}/review/",
        rejected=f"s3://{buckets['out']}/rejected/",
        routes=[
            {"to": f"s3://{buckets['out']}/sorted/{{label}}/"} | ({"include": include} if include else {})
        ],
        **config,
    )
    with site.running() as process:
        eventually(lambda: site.metric("scanroute_sweep_age_seconds"), what=site.log)
        yield MeasuredFleet(site, process.pid, server, buckets)


def _role(process: psutil.Process) -> str:
    command = process.cmdline()
    return "redis" if command[0] == "sh" else command[-1]


def _spent(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def _time_of(entry: dict) -> float:
    return datetime.fromisoformat(entry["timestamp"]).timestamp()
