"""Machines that share only Redis and S3 come and go under load, while a real Prometheus watches."""

import itertools
import json
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import urllib3
import yaml

from tests.infra.hosts import Hosts
from tests.support.fleet import records_in
from tests.support.scans import scan
from tests.support.servers import eventually, serving
from workers.queue.run_folder import free_port

INFRA = Path(__file__).parents[2] / "infra"
JOB = "default/scanroute"  # as the chart names it
RULES = (INFRA / "prometheus/alerts.yml").read_text().replace('job="scanroute"', f'job="{JOB}"')


class Prometheus:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()

    @contextmanager
    def running(self):
        """With the project's config and rules, except that it looks each second and alerts at once."""
        config = yaml.safe_load((INFRA / "prometheus/prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["scrape_configs"] = [{"job_name": JOB, "file_sd_configs": [{"files": ["targets.json"]}]}]
        (self.folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        (self.folder / "alerts.yml").write_text(re.sub(r"(for|interval): \d+m", r"\1: 1s", RULES))
        self.scrape([])
        options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        with serving(
            ["prometheus", *options, f"--web.listen-address=127.0.0.1:{self.port}"], self.port, self.folder
        ):
            yield self

    def scrape(self, hosts):
        targets = [{"targets": [f"127.0.0.1:{host.port}" for host in hosts]}]
        (self.folder / "targets.new").write_text(json.dumps(targets))
        (self.folder / "targets.new").replace(self.folder / "targets.json")

    def ask(self, path, **fields):
        answer = urllib3.request("GET", f"http://127.0.0.1:{self.port}/api/v1/{path}", fields=fields)
        assert answer.status == 200, (fields, answer.data)
        return answer.json()["data"]

    def values(self, query):
        return [float(series["value"][1]) for series in self.ask("query", query=query)["result"]]

    def firing(self):
        alerts = [alert["labels"] for alert in self.ask("alerts")["alerts"] if alert["state"] == "firing"]
        return {(labels["alertname"], labels.get("role")) for labels in alerts}


@contextmanager
def steady_mail(moto, bucket):
    """Gives the uploads, which go on until the end of the block."""
    uploads, enough = {}, threading.Event()

    def upload():
        for number in itertools.count():
            body = scan(("invoice", "letter")[number % 2]) + b"%d" % number
            moto.s3.put_object(Bucket=bucket, Key=f"{number}.png", Body=body)
            uploads[f"s3://{bucket}/{number}.png"] = body
            # It keeps some uploads waiting, and no more than a slow machine can work off.
            while moto.s3.list_objects_v2(Bucket=bucket)["KeyCount"] >= 8 and not enough.wait(0.2):
                pass
            if enough.wait(0.15):
                return

    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(upload)
        try:
            yield uploads
        finally:
            enough.set()
        uploading.result()


@pytest.fixture(scope="module")
def fleet(moto, broker, tiny, tool, tmp_path_factory):
    tool("prometheus", "--version")
    inbox, state, out = moto.bucket(versioned=True), moto.bucket(), moto.bucket()
    config = {place: f"s3://{out}/{place}/" for place in ("review", "rejected")} | {
        "inbox": f"s3://{inbox}/",
        "state": f"s3://{state}/",
        "routes": [{"to": f"s3://{out}/{{label}}/"}],
        "broker": broker,
        "target_precision": 0.8,
        "intake": {"sweep_seconds": 0.5},
        "fleet": {"lease_seconds": 4},
    }
    with (
        Prometheus(tmp_path_factory.mktemp("prometheus")).running() as prometheus,
        Hosts(tmp_path_factory.mktemp("hosts"), moto.environment, tiny, **config) as hosts,
    ):

        def add(name, *command):
            host = hosts.add(name, *command)
            prometheus.scrape(hosts.all.values())
            return host

        def wait_until_it_works(host):
            host.wait_until_up()
            eventually(lambda: host.metric("scanroute_stage_seconds_count") >= 3, what=hosts.logs)

        intake, reader = add("intake", "intake"), add("reader", "worker", "text")
        first = add("first", "worker", "prepare", "classify", "deliver")
        intake.wait_until_up()
        eventually(lambda: intake.metric("scanroute_workers") == 5, what=hosts.logs)
        eventually(lambda: prometheus.values("min(max by (role) (scanroute_workers))") == [1])
        eventually(lambda: prometheus.values("count(scanroute_threads)") == [4] and not prometheus.firing())
        at_rest = time.time()
        with steady_mail(moto, inbox) as uploads:
            wait_until_it_works(first)
            reader.stop()
            wait_until_it_works(second := add("second", "worker", "prepare", "classify", "deliver"))
            third = add("third", "worker", "prepare", "classify", "deliver")
            first.stop()
            wait_until_it_works(third)
            second.lose_power()
        eventually(lambda: not moto.s3.list_objects_v2(Bucket=inbox)["KeyCount"], what=hosts.logs)
        yield SimpleNamespace(
            prometheus=prometheus, uploads=uploads, files=moto.contents(out), at_rest=at_rest
        )


def dashboard_queries():
    dashboard = json.loads((INFRA / "grafana/dashboards/scanroute.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", ())]
    return [re.sub(r"\$__\w+", "30m", query).replace("$job", JOB) for query in queries]


def test_every_upload_arrives_once_though_machines_were_added_stopped_and_lost(fleet):
    arrived = Counter((record["source"], fleet.files[key]) for key, record in records_in(fleet.files).items())
    assert arrived == Counter(fleet.uploads.items())
    assert len(fleet.files) == 2 * len(fleet.uploads)


def test_every_query_of_the_dashboard_gives_a_number(fleet):
    def silent():
        values = {query: fleet.prometheus.values(query) for query in dashboard_queries()}
        return [query for query, found in values.items() if not any(value == value for value in found)]

    assert len(dashboard_queries()) > 25
    eventually(lambda: not silent(), what=silent)


def test_every_series_that_a_panel_or_an_alert_uses_is_there_before_the_first_document(fleet):
    text = " ".join(dashboard_queries()) + RULES
    for selector in set(re.findall(r"(?<!:)\bscanroute_\w+(?:\{[^}]*\})?", text)):
        assert fleet.prometheus.ask("query", query=selector, time=str(fleet.at_rest))["result"], selector


def test_the_role_that_was_stopped_raises_its_alert_and_no_other_does(fleet):
    def missing():
        return {role for name, role in fleet.prometheus.firing() if name == "ScanrouteRoleMissing"}

    eventually(lambda: missing() == {"text"}, what=missing)
    rules = [rule for group in fleet.prometheus.ask("rules")["groups"] for rule in group["rules"]]
    assert {rule["health"] for rule in rules} == {"ok"}


def test_the_chart_s_autoscalers_see_an_empty_backlog_as_zero(fleet, tool):
    chart = tool(
        "helm",
        "template",
        "scanroute",
        "infra/helm/scanroute",
        "-n",
        "default",
        "--set",
        "autoscaling.enabled=true",
    )
    scalers = [item for item in yaml.safe_load_all(chart) if item and item["kind"] == "ScaledObject"]
    queries = [scaler["spec"]["triggers"][0]["metadata"]["query"] for scaler in scalers]
    eventually(lambda: [fleet.prometheus.values(query) for query in queries] == [[0]] * 4)
