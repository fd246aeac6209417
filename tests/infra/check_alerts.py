"""In a real Prometheus that scrapes a real fleet, the panels are right and each alert fires and clears.

The rules run up to sixty times as fast. It takes some minutes, and is run by name:
pytest tests/infra/check_alerts.py
"""

import json
import os
import re
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from types import SimpleNamespace

import pytest
from PIL import Image

from tests.faults import mail
from tests.faults.processes import frozen
from tests.faults.rig import Rig
from tests.infra import test_hosts
from tests.support.pages import encoded
from tests.support.servers import eventually
from workers.domain.roles import FLEET
from workers.state.pauses import paused_destinations

SECONDS = {"m": 1, "h": 60, "d": 1440}
SHORTEST = 5  # seconds, so that a range holds several scrapes


def hurried(rules):
    def seconds(found):
        return f"{max(SHORTEST, int(found[1]) * SECONDS[found[2]])}s"

    rules = re.sub(r"(?:(?<=for: )|(?<=\[)|(?<=offset ))(\d+)([mhd])", seconds, rules)
    return rules.replace("> 15 * 60", "> 15").replace("> 120", f"> {SHORTEST}")


@pytest.fixture(scope="module")
def watched(tiny, tmp_path_factory):
    config = {"console": {"spot_check": 1}, "learning": {"automatic": False}}
    with pytest.MonkeyPatch.context() as patch, Rig(tmp_path_factory.mktemp("rig"), tiny, **config) as rig:
        patch.setattr(test_hosts, "RULES", hurried(test_hosts.RULES))
        with test_hosts.Prometheus(tmp_path_factory.mktemp("prometheus")).running() as prometheus:
            prometheus.scrape([SimpleNamespace(port=rig.site.config["metrics"]["port"])])

            def firing():
                return {name for name, _ in prometheus.firing()}

            eventually(
                lambda: prometheus.values("min(scanroute_workers)") == [1] and not firing(), what=firing
            )
            eventually(lambda: prometheus.values("count(scanroute_threads)") == [4])
            time.sleep(SHORTEST)
            at_rest = time.time() - SHORTEST / 2
            usual = send(rig, [*pages(60), *odd_pages(2), mail.no_document("no.pdf")])
            time.sleep(SECONDS["h"])
            yield SimpleNamespace(rig=rig, firing=firing, prometheus=prometheus, usual=usual, at_rest=at_rest)


def pages(count, folder=""):
    return [mail.page(f"{folder}{time.monotonic_ns()}.jpg", number) for number in range(count)]


def odd_pages(count):
    """Like nothing that the model has learnt."""
    pictures = (Image.effect_noise((300, 420), 20 + number % 60) for number in range(count))
    return [mail.Mail(f"{time.monotonic_ns()}.png", encoded(picture, "PNG")) for picture in pictures]


def send(rig, uploads):
    rig.upload(*uploads)
    eventually(rig.is_quiet, 300, rig.describe)
    return uploads


def count_review_now(rig):
    rig.job_queue.redis.delete(f"{rig.job_queue.prefix}chore:review")


def panels(prometheus, seconds):
    """The values of each panel over the last seconds, by their legends."""
    shown = {}
    for panel in json.loads((test_hosts.INFRA / "grafana/dashboards/scanroute.json").read_text())["panels"]:
        for target in panel.get("targets", ()):
            query = re.sub(r"\[.*?\]", f"[{seconds}s]", target["expr"]).replace("$job", test_hosts.JOB)
            for series in prometheus.ask("query", query=query)["result"]:
                legend = (
                    target["legendFormat"].replace("{{", "{").replace("}}", "}").format(**series["metric"])
                )
                shown.setdefault(panel["title"], {})[legend] = float(series["value"][1])
    return shown


def test_the_panels_agree_with_the_records(watched):
    rig = watched.rig
    records = [rig.decision(item).records[0] for item in watched.usual]
    outcomes = Counter(record.outcome.value for record in records)
    labels = Counter(record.label for record in records if record.label)
    routed = next(item for item, one in zip(watched.usual, records, strict=True) if one.outcome == "routed")
    latest = rig.decision(routed)
    assert rig.act(latest, "label", label=next(iter(labels.keys() - {latest.records[0].label})))
    send(rig, [])
    count_review_now(rig)
    eventually(lambda: watched.prometheus.values("scanroute_review_waiting") == [outcomes["review"]])
    time.sleep(SHORTEST)
    seconds = int(time.time() - watched.at_rest)
    shown = panels(watched.prometheus, seconds)
    for title, expected in {
        "Pages a minute": {"pages": sum(one.own_pages for one in records) * 60 / seconds},
        "Throughput": {outcome: count * 60 / seconds for outcome, count in outcomes.items()},
        "Waiting": {"documents": 0},
        "Oldest document": {"age": 0},
        "Workers": dict.fromkeys(FLEET, 1),
        "In review": {"documents": outcomes["review"]},
        "Review and reject rates": {one: outcomes[one] / len(records) for one in ("review", "rejected")},
        "Class mix": {label: count / labels.total() for label, count in labels.items()},
        "Confidence against the baseline": {"now": mean(one.confidence for one in records if one.label)},
        "Routed, then corrected": {"corrected": 1 / outcomes["routed"]},
        "Corrections": {"decisions by people": 1, "label changed: routed": 1, "label changed: review": 0},
    }.items():
        assert {legend: shown[title][legend] for legend in expected} == pytest.approx(expected, rel=0.05), (
            title
        )
    assert not any(shown["Problems"].values())
    assert 0 < shown["From upload to delivery"]["p50"] < seconds
    assert 0 < shown["Batch fill"]["fill"] <= 1
    assert 0 < shown["Busy share of threads"]["classify"] <= 1


@contextmanager
def stopped_fleet(rig):
    rig.fleet.kill()
    yield
    rig.fleet.start()


@contextmanager
def other_settings(rig):
    with rig.rival("worker", "text", target_precision=0.85):
        yield


@contextmanager
def frozen_role(rig):
    with frozen(rig.fleet.role("classify")):
        rig.upload(*pages(1))
        yield


@contextmanager
def forgotten_pause(rig):
    paused_destinations(rig.state.store).add(f"{rig.out}first/")
    time.sleep(3)
    rig.upload(*pages(1, "both/"))
    yield
    paused_destinations(rig.state.store).remove(f"{rig.out}first/")


@contextmanager
def switched_on(name, value, rig):
    with rig.switches.on(name, value):
        rig.upload(*pages(1, "both/"))
        yield


@contextmanager
def unreadable_files(rig):
    send(rig, [mail.no_document(f"{time.monotonic_ns()}.pdf") for _ in range(30)])
    yield


@contextmanager
def strange_mail(rig):
    send(rig, odd_pages(150))
    yield
    send(rig, pages(300))


@contextmanager
def old_review(rig):
    def dated(days):
        os.utime(record, (time.time() - days * 86400,) * 2)
        count_review_now(rig)

    (item,) = send(rig, [mail.harmful("old", "raises")])
    record = Path(rig.decision(item).records[0].destinations[0] + ".json")
    dated(4)
    yield
    dated(0)


@contextmanager
def failed_spot_checks(rig):
    def check(uploads, *, right):
        for latest in map(rig.decision, uploads):
            if (record := latest.records[0]).outcome == "routed":
                assert rig.act(latest, "label", label=record.label if right else "memo")

    check(send(rig, pages(6)), right=False)
    yield
    check(send(rig, pages(40)), right=True)


# Those that compare with the usual mail come first.
FAULTS = {
    ("ScanrouteReviewRising", "ScanrouteDrift"): strange_mail,
    ("ScanrouteRejectionsRising",): unreadable_files,
    ("ScanrouteReviewOld",): old_review,
    ("ScanrouteSpotChecksLow",): failed_spot_checks,
    ("ScanrouteLedgerDown",): lambda rig: rig.broker.down(),
    ("ScanrouteMailStopped", "ScanrouteIntakeFailing"): lambda rig: rig.unmounted(rig.settings.inbox),
    ("ScanrouteSettingsDiffer",): other_settings,
    ("ScanrouteStalled", "ScanrouteRoleMissing"): frozen_role,
    ("ScanrouteBacklogOld",): forgotten_pause,
    ("ScanrouteDestinationFailing",): lambda rig: switched_on("denied", "/second/", rig),
    ("ScanrouteUploadsSkipped",): lambda rig: switched_on("read-only inbox", "on", rig),
    ("ScanrouteAbsent",): stopped_fleet,
}


def test_every_alert_has_its_fault():
    assert {name for names in FAULTS for name in names} == set(re.findall(r"alert: (\w+)", test_hosts.RULES))


@pytest.mark.parametrize("alerts", FAULTS, ids=" ".join)
def test_an_alert_fires_in_its_fault_and_clears_after_it(watched, alerts):
    rig, firing = watched.rig, watched.firing
    eventually(lambda: not firing(), 400, firing)
    with FAULTS[alerts](rig):
        eventually(lambda: firing() >= set(alerts), what=firing)
    eventually(lambda: not firing(), 400, firing)
