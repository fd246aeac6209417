"""One fleet's `state` is restored from yesterday's backup. The tests look at what became of each upload."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.faults import mail
from tests.faults.rig import Rig
from tests.mail.dovecot import PASSWORD, dovecot
from tests.support.servers import eventually, is_listening
from workers.domain.job import Job
from workers.intake.mailbox import identity_of
from workers.state.state import decision_key


class WaryRig(Rig):
    def routes(self, sorted_to=None):
        """What no route takes by its folder waits for a person."""
        *by_folder, by_label = super().routes(sorted_to)
        return [*by_folder, by_label | {"when": {"min_confidence": 1}}]


@pytest.fixture(scope="module")
def day(tiny, tmp_path_factory):
    with dovecot() as server, server.client("post") as client:
        post = {"url": f"imaps://post@127.0.0.1:{server.port}", "password": PASSWORD, "poll_seconds": 0.3}
        mailboxes = {"post": post | {"ca_file": server.ca_file}}
        with WaryRig(tmp_path_factory.mktemp("rig"), tiny, mailboxes=mailboxes) as rig:
            yield live_the_day(rig, client)


def live_the_day(rig, client):
    def send(*uploads):
        rig.upload(*uploads)
        eventually(lambda: rig.is_delivered(*uploads), what=rig.describe)
        return uploads

    def fetched(name):
        client.append("INBOX", body := mail.container(name).body)
        key = f"mailboxes/post/{identity_of(body)}-{len(body)}.eml"
        return eventually(lambda: rig.decision(mail.Mail(key, body)), what=rig.describe).upload

    day = SimpleNamespace(rig=rig)
    day.corrected, day.erased, day.taken = send(*map(mail.page, ("corrected.jpg", "erased.jpg", "taken.jpg")))
    (day.consumed,) = send(mail.page("taken/consumed.jpg"))
    eventually(rig.is_quiet, what=rig.describe)
    rig.backup.make()

    eventually(lambda: is_listening(rig.site.config["console"]["port"]))
    assert rig.act(rig.decision(day.corrected), "label", label="letter")
    rig.move(rig.decision(day.taken), "taken")
    day.new, _, day.stack, day.archive, day.rejected, day.routed = send(
        mail.page("new.jpg"),
        mail.no_document("new.xml"),
        mail.batch("stack.pdf"),
        mail.container("archive.zip"),
        mail.no_document("nothing.pdf"),
        mail.page("any/routed.jpg"),
    )
    day.message, day.erased_message = fetched("kept.eml"), fetched("erased.eml")
    eventually(rig.is_quiet, what=rig.describe)
    rig.site.run("erase", day.erased_message.id, "--delivered", "--yes")
    # These are delivered in part, and still in the inbox, when the fleet is killed.
    with rig.switches.on("denied", "/second/"):
        day.half, day.half_archive = rig.upload(mail.batch("both/half.pdf"), mail.container("both/half.zip"))
        eventually(lambda: len(list(Path(rig.out).glob("first/*.json"))) == 3 + 5, what=rig.describe)
        rig.site.run("erase", "erased.jpg", "--yes")
        rig.fleet.kill()
    rig.sent.remove(day.erased)
    day.before = {path: path.stat().st_mtime_ns for path in Path(rig.out).rglob("*") if path.is_file()}

    rig.restore()
    del rig.asked[rig.decision(day.taken).upload.id]  # no destination has a trace of it
    # The backup read `decisions` before this one was written, and `receipts` after its delivery.
    consumed = rig.decision(day.consumed).upload
    rig.state.store.delete(decision_key(consumed.id, 1))
    rig.state.add_pending(Job(upload=consumed))
    rig.state.add_receipt(consumed.id, 2)
    day.refusal = rig.site.run("report", code=1).stderr
    rig.fleet.start()
    eventually(lambda: '"caught up"' in rig.site.log(), what=rig.describe)
    day.later = fetched("later.eml")  # so the mailbox has been read again
    eventually(rig.is_quiet, what=rig.describe)
    return day


def files_of(day, stem):
    return sorted(str(path.relative_to(day.rig.out)) for path in Path(day.rig.out).rglob(f"{stem}-*"))


def test_nothing_is_lost_doubled_or_stranded(day):
    # The audit does not know the mailbox's messages.
    problems = [one for one in day.rig.audit().problems if "fits no upload" not in one]
    in_mail = [one for one in day.rig.audit().records.values() if "/mailboxes/" in one["source"]]
    assert problems == [] and len(in_mail) == 2 * 5
    assert {record["container"]["id"] for record in in_mail} == {day.message.id, day.later.id}


def test_no_file_that_was_in_place_is_sent_again(day):
    kept = {path: written for path, written in day.before.items() if path.exists()}
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert all("review/stack-" in str(path) for path in day.before.keys() - kept.keys())


def test_an_upload_whose_receipt_outlived_its_decision_is_decided_anew_and_not_sent_again(day):
    arrivals = [len(bodies) for name, bodies in day.rig.consumer.snapshot().items() if "/consumed-" in name]
    assert day.rig.is_delivered(day.consumed) and arrivals == [1, 1]
    assert day.rig.decision(day.consumed).number == 2  # so that the next has no receipt yet


def test_commands_refuse_a_state_that_is_behind_and_then_say_what_cannot_be_known(day):
    assert "restored from a backup" in day.refusal and "scanroute catch-up" in day.refusal
    (warning,) = json.loads(day.rig.site.get("/health")[1])["warnings"]
    assert "has caught up" in str(warning) and "later erasures on other machines" in str(warning)
    assert "Not recovered" not in str(warning)


def test_a_correction_is_known_again_and_the_next_one_withdraws_its_files(day):
    latest = day.rig.decision(day.corrected)
    assert [(one.outcome, one.revision, one.decided_by) for one in latest.records] == [("routed", 2, "kim")]
    eventually(lambda: day.rig.act(latest, "label", label="form"))
    eventually(day.rig.is_quiet)
    assert {Path(name).parent.name for name in files_of(day, "corrected")} == {"form"}


def test_a_document_whose_correction_a_consumer_took_says_so_and_gets_a_higher_revision(day):
    latest = day.rig.decision(day.taken)
    assert (latest.number, latest.records[0].reason_code) == (2, "left_review_before_restore")


def test_what_came_since_is_known_to_status_report_and_erase(day):
    site = day.rig.site
    assert "routed" in site.run("status", "routed.jpg").stdout
    keep = {entry["key"] for entry in json.loads(site.run("report", "--json").stdout)["keep_paper"]}
    assert {"new.jpg", "stack.pdf", "archive.zip", "nothing.pdf", day.message.key} <= keep
    site.run("erase", "nothing.pdf", "--yes")
    day.rig.sent.remove(day.rejected)
    assert files_of(day, "nothing") == []


def test_a_recovered_scan_takes_its_sidecar_along_and_a_recovered_part_can_be_decided(day):
    rig = day.rig
    part = next(one for one in rig.state.all_latest() if one.upload.key == "stack.pdf" and one.deliveries)
    for latest in (rig.decision(day.new), part):
        eventually(lambda latest=latest: rig.act(latest, "label", label="letter"))
    eventually(rig.is_quiet)
    assert [Path(name).parent.name for name in files_of(day, "new")] == ["letter"] * 3
    assert sum(name.startswith("sorted/letter/") for name in files_of(day, "stack")) == 2


def test_what_was_erased_on_this_machine_stays_erased_and_is_not_fetched_again(day):
    state = day.rig.state
    assert day.rig.decision(day.erased) is None and files_of(day, "erased") == []
    assert state.latest(day.erased_message.id).erased
    assert not any(day.erased.body == state.store.read(entry.key) for entry in state.entries("originals/"))


def test_the_same_bytes_are_still_known_as_a_copy(day):
    (copy,) = day.rig.upload(mail.Mail("any/copy.jpg", day.routed.body))
    eventually(lambda: day.rig.is_delivered(copy))
    assert day.rig.decision(copy).records[0].duplicate_of == day.rig.decision(day.routed).upload.id


def test_a_part_is_not_overwritten_by_a_shorter_one_before_its_other_pages_have_arrived(day):
    rig = day.rig
    (stack,) = rig.upload(mail.batch("long.pdf"))
    for first_pages in ([1], [1, 2]):
        eventually(lambda: rig.is_delivered(stack), what=rig.describe)
        assert rig.act(rig.decision(stack), "split", first_pages=first_pages)
    eventually(lambda: rig.is_delivered(stack), what=rig.describe)
    second = Path(rig.decision(stack).records[1].destinations[0])
    before = second.read_bytes()
    with rig.switches.on("denied", f"{rig.decision(stack).upload.id}-3"):
        assert rig.act(rig.decision(stack), "split", first_pages=[1, 2, 3])
        eventually(lambda: any(entry.held_up_by for entry in rig.monitor.entries()), what=rig.describe)
        assert second.read_bytes() == before
    eventually(lambda: rig.is_delivered(stack), what=rig.describe)
    assert second.read_bytes() != before


def test_a_destination_that_was_away_is_named_and_catching_up_can_be_repeated(day):
    rig = day.rig
    rig.fleet.kill()
    shutil.rmtree(Path(rig.settings.state, "decisions", rig.decision(day.routed).upload.id[:2]))
    with rig.unmounted(f"{rig.out}sorted/any/"):
        assert f"Not recovered: {rig.out}sorted/any/" in rig.site.run("catch-up", code=1).stdout
    rig.site.run("catch-up")
    assert rig.is_delivered(day.routed) and "was restored" in rig.site.run("status").stdout
    rig.site.run("adopt", "state")
    assert "was restored" not in rig.site.run("status").stdout
