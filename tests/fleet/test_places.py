"""One fleet whose folders are unmounted, replaced, moved and given up. The tests run in this order."""

import contextlib
import json
import os
import shutil
import subprocess

import pytest

from pipelines.system.cache import cache_folder
from tests.faults import mail
from tests.support.fleet import Site, records_in, unmounted
from tests.support.servers import eventually
from workers.config.load import load_settings
from workers.queue.connect import fleet_name

ROUTES = [
    {"when": {"prefix": "both/"}, "always": True, "to": ["scanroute-data/first", "scanroute-data/second"]},
    {"when": {"prefix": "old/"}, "always": True, "to": "scanroute-data/old"},
    {"when": {"prefix": "in/"}, "always": True, "to": "scanroute-data/share/{yyyy}"},
]


@pytest.fixture(scope="module")
def site(tiny, tmp_path_factory):
    site = Site(
        tmp_path_factory.mktemp("site"),
        model=tiny,
        text_check="never",
        routes=ROUTES,
        limits={"megabytes": 1},
        fleet={"max_back_off_seconds": 1},
        console={"port": 0, "read_when_idle": False},
    )
    with contextlib.ExitStack() as site.fleet:
        start(site)
        yield site


def start(site):
    site.fleet.enter_context(site.running())


def drop(site, *keys):
    for key in keys:
        site.drop(key, mail.page(key).body)


def named(site, place, stem):
    return [record for key, record in records_in(site.files(place)).items() if stem in key]


def settled(site, place, stem, count=1):
    eventually(lambda: len(named(site, place, stem)) == count, what=site.log)
    eventually(lambda: not site.metric("scanroute_backlog"), what=site.log)
    return named(site, place, stem)


def paper_to_keep(site):
    return {
        kept["key"]: kept["why"] for kept in json.loads(site.run("report", "--json").stdout)["keep_paper"]
    }


def says_missing(site, cause):
    eventually(lambda: cause in site.get("/health")[1], what=site.log)
    assert site.get("/health")[0] == 503
    assert site.metric("scanroute_problems", kind="place_missing", stops_mail="true") == 1
    assert cause in site.run("status").stdout


def test_mail_waits_for_a_share_that_is_unmounted_and_its_paper_is_kept(site):
    drop(site, "in/early.jpg")
    settled(site, "share", "early")
    with unmounted(site.data / "share") as strays:
        drop(site, "in/late-1.jpg", "in/late-2.jpg", "both/other.jpg")
        eventually(lambda: named(site, "second", "other"), what=site.log)
        says_missing(site, f"The destination folder {site.data}/share/ is missing")
        assert paper_to_keep(site).keys() == {"in/early.jpg", "in/late-1.jpg", "in/late-2.jpg"}
        erasing = site.run("erase", "early.jpg", "--delivered", "--yes", code=1)
        assert "Not erased: " in erasing.stdout and "Erased" not in erasing.stdout
    settled(site, "share", "late", 2)
    assert (strays, paper_to_keep(site), len(named(site, "share", "early"))) == ([], {}, 1)
    assert "Erased" in site.run("erase", "early.jpg", "--delivered", "--yes").stdout
    assert not any("early" in key for key in site.files("share"))


def test_what_a_plain_erasure_left_can_be_erased_later_and_no_copy_stays_in_the_spool(site):
    (record,) = named(site, "share", "late-1")
    name = fleet_name(load_settings(site.folder / "scanroute.yaml"))
    (spool,) = cache_folder("running").glob(f"{name}-*/spool/kept")
    (spool / record["id"]).write_bytes(b"as the console leaves it after showing a page")
    assert "left where it is" in site.run("erase", "late-1.jpg", "--yes").stdout
    assert not (spool / record["id"]).exists()
    assert not any(b"late-1" in body for body in site.files("state").values())
    site.run("erase", record["id"], "--delivered", "--yes")
    assert not any("late-1" in key for key in site.files("share")) and named(site, "share", "late-2")


def test_a_missing_state_stops_the_work_and_is_not_taken_for_an_empty_one(site):
    with unmounted(site.data / "state") as strays:
        drop(site, "in/stateless.jpg")
        says_missing(site, "The state folder")
        for command in (["status", "late-2.jpg"], ["report"], ["init"], ["up", "--drain"]):
            assert "The state folder" in site.run(*command, code=1).stderr
        assert "scanroute adopt" in site.run("doctor", code=1).stdout
    settled(site, "share", "stateless")
    assert strays == []


def test_a_replaced_destination_is_adopted_with_one_command_and_its_lost_files_are_not_safe(site):
    shutil.rmtree(site.data / "share")
    (site.data / "share").mkdir()
    drop(site, "in/replaced.jpg")
    says_missing(site, "The destination folder")
    site.run("adopt", "scanroute-data/share")
    settled(site, "share", "replaced")
    assert paper_to_keep(site).keys() == {"in/late-2.jpg", "in/stateless.jpg"}


def test_links_are_named_as_not_taken_and_a_scan_is_taken_from_any_depth(site):
    (site.data / "inbox/link.pdf").symlink_to(site.folder / "scanroute.yaml")
    deep = site.data / "inbox/in"
    try:
        for _ in range(1100 if os.pathconf("/", "PC_PATH_MAX") > 3000 else 100):
            (deep := deep / "d").mkdir(parents=True)
        (deep / "deep.jpg").write_bytes(mail.page("deep").body)
        settled(site, "share", "deep")
    finally:
        subprocess.run(["rm", "-r", site.data / "inbox/in/d"], check=True)  # too deep for Python's own
    eventually(lambda: "symbolic link" in site.get("/health")[1])
    assert "link.pdf" in site.run("status").stdout and "link.pdf" not in site.get("/health")[1]
    assert "symbolic link" in paper_to_keep(site)["link.pdf"]
    (site.data / "inbox/link.pdf").unlink()


def test_a_file_over_the_limit_is_refused_from_its_size_and_not_copied_to_state(site):
    body = b"%PDF-1.4" + bytes(2_000_000)
    site.drop("huge.pdf", body)
    (record,) = settled(site, "rejected", "huge")
    assert "larger than the limit" in record["reason"] and record["timings"] == {}
    assert body in site.files("rejected").values() and body not in site.files("state").values()


def test_a_second_fleet_with_another_state_refuses_the_inbox(site, tmp_path):
    second = Site(tmp_path, model=site.config["model"], inbox=site.data / "inbox")
    assert "belongs to another fleet" in second.run("up", code=2).stderr


def test_after_the_inbox_is_moved_and_a_destination_retired_each_scan_has_one_copy(site):
    site.run("pause", "scanroute-data/second")
    shutil.rmtree(site.data / "old")
    drop(site, "both/moved-1.jpg", "both/moved-2.jpg", "old/bound.jpg")
    eventually(lambda: len(named(site, "first", "moved")) == 2, what=site.log)
    eventually(lambda: "on its way to" in site.run("status", "bound.jpg").stdout)
    site.fleet.close()

    assert "still uses" in site.run("retire", "scanroute-data/old", code=2).stderr
    site.configure(routes=[ROUTES[0], ROUTES[1] | {"to": "scanroute-data/new"}])
    assert f"scanroute retire {site.data}/old/" in site.run("doctor", code=1).stdout
    site.run("retire", "scanroute-data/old")
    site.run("resume", "scanroute-data/second")
    (site.data / "inbox").rename(site.data / "inbox-2")
    start(site)
    says_missing(site, "The inbox folder")
    assert not (site.data / "inbox").exists()
    site.fleet.close()

    site.configure(inbox="scanroute-data/inbox-2")
    site.run("up", "--drain")
    assert named(site, "first", "moved") and len(named(site, "second", "moved")) == 2
    assert {r["id"] for r in named(site, "first", "moved")} == {
        r["id"] for r in named(site, "second", "moved")
    }
    assert len(named(site, "new", "bound")) == 1 and site.files("inbox-2") == {}
    assert not (site.data / "old").exists()
