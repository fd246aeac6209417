import time
from datetime import UTC, datetime

import pytest

from pipelines.flow.case import Case, Expired, Stage
from tests.support.servers import eventually
from workers.config.load import load_settings
from workers.intake.upload import Upload
from workers.ledger.claim import LeaseLost
from workers.ledger.ledger import Ledger
from workers.ledger.overview import Overview
from workers.state.job import Job, Kind


@pytest.fixture
def ledger(broker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Ledger(
        broker, load_settings(intake={"max_waiting": 30}, fleet={"lease_seconds": 1, "in_flight": 3})
    )


def jobs(*names, kind=Kind.NEW):
    now = datetime.now(UTC)
    return [
        Job(upload=Upload(id=str(name), inbox="/in/", key="k", size=1, uploaded_at=now), kind=kind)
        for name in names
    ]


def ids(claims):
    return [claim.job.id for claim in claims]


def with_case(claim):
    claim.case = Case(id=claim.job.id, source="s", key="k", sha256="0")
    return claim


def test_an_upload_is_entered_once_and_stays_out_when_finished(ledger):
    assert ledger.admit(jobs("a", "a")).admitted == 1
    (claim,) = ledger.claim(Stage.PREPARE, 2)
    assert ledger.admit(jobs("a")).admitted == 0
    ledger.finish(claim, remember_seconds=60)
    assert ledger.admit(jobs("a")) == (0, 0)
    assert Overview(ledger).backlog().total == 0


def test_the_ledger_takes_no_more_than_its_limit_but_held_up_deliveries_take_no_room(ledger):
    assert ledger.admit(jobs(*range(40))) == (30, 10)
    ledger.advance(with_case(*ledger.claim(Stage.PREPARE)), Stage.DELIVER)
    ledger.park(*ledger.claim(Stage.DELIVER), 60, "attempts", "denied")
    assert ledger.admit(jobs(*range(40))) == (1, 9)


def test_preparing_waits_while_the_later_stages_are_full(ledger):
    ledger.admit(jobs(*range(10)))
    for claim in ledger.claim(Stage.PREPARE, 10):
        ledger.advance(with_case(claim), Stage.CLASSIFY)
    assert ledger.claim(Stage.PREPARE) == []
    assert len(ledger.claim(Stage.CLASSIFY, 2)) == 2
    assert len(ledger.claim(Stage.PREPARE, 10)) == 2


def test_a_worker_whose_lease_ran_out_can_change_nothing(ledger):
    ledger.admit(jobs("a"))
    (stale,) = ledger.claim(Stage.PREPARE)
    assert eventually(lambda: ledger.revive(Stage.PREPARE)) == ["a"]
    (fresh,) = ledger.claim(Stage.PREPARE)
    assert fresh.attempts == 1
    ledger.renew(stale)
    for attempt in (stale.check, lambda: ledger.advance(stale, Stage.TEXT), lambda: ledger.finish(stale, 0)):
        with pytest.raises(LeaseLost):
            attempt()
    ledger.finish(fresh, 0)


def test_the_shelf_is_saved_with_the_case_and_not_on_failure(ledger):
    ledger.admit(jobs("a"))
    first = with_case(*ledger.claim(Stage.PREPARE))
    first.shelf.update(kept=b"", dropped=b"1")
    del first.shelf["dropped"]
    ledger.advance(first, Stage.TEXT)
    (second,) = ledger.claim(Stage.TEXT)
    second.shelf["half done"] = b"2"
    ledger.park(second, 0, "strikes", "crashed")
    (third,) = eventually(lambda: ledger.revive(Stage.TEXT) or ledger.claim(Stage.TEXT))
    assert (dict(third.shelf), third.case, third.strikes, third.attempts) == ({"kept": b""}, first.case, 1, 0)
    with pytest.raises(Expired):
        third.shelf["dropped"]


def test_live_mail_goes_before_an_archive(ledger):
    ledger.admit(jobs("archive", kind=Kind.BACKFILL))
    ledger.admit(jobs("live"))
    assert ids(ledger.claim(Stage.PREPARE, 2)) == ["live", "archive"]


def test_a_long_document_takes_turns_with_the_others(ledger):
    ledger.admit(jobs("long"))
    (long,) = ledger.claim(Stage.PREPARE)
    for name in range(25):
        ledger.admit(jobs(name))
    ledger.advance(with_case(long), Stage.PREPARE)
    order = [claim for _ in range(26) for claim in ledger.claim(Stage.PREPARE)]
    assert 10 < ids(order).index("long") < 20


def test_a_stage_gets_one_wake_up_at_a_time(ledger):
    assert not ledger.should_wake(Stage.PREPARE)
    ledger.admit(jobs("a", "b"))
    assert [ledger.should_wake(Stage.PREPARE) for _ in range(2)] == [True, False]
    ledger.woke(Stage.PREPARE)
    assert ledger.should_wake(Stage.PREPARE)


def test_a_job_that_is_written_down_gets_in_though_it_was_finished(ledger):
    ledger.admit(jobs("a"))
    ledger.finish(*ledger.claim(Stage.PREPARE), remember_seconds=60)
    assert ledger.admit(jobs("a"), again=True).admitted == 1


def test_strikes_count_only_against_one_step(ledger):
    ledger.admit(jobs("a"))
    ledger.park(*ledger.claim(Stage.PREPARE), 0, "strikes", "its reader was killed")
    (claim,) = eventually(lambda: ledger.revive(Stage.PREPARE) or ledger.claim(Stage.PREPARE))
    ledger.advance(with_case(claim), Stage.TEXT)
    assert (claim.strikes, ledger.claim(Stage.TEXT)[0].strikes) == (1, 0)


def test_two_decisions_on_one_upload_are_not_delivered_at_once(ledger):
    first, other = jobs("a", "ab", kind=Kind.REVISION)
    ledger.admit([first, first.model_copy(update={"number": 2}), other])
    claims = ledger.claim(Stage.DELIVER, 3)
    assert ids(claims) == ["a", "ab"]
    for claim in claims:
        ledger.finish(claim, 0)
    assert ids(eventually(lambda: ledger.revive(Stage.DELIVER) or ledger.claim(Stage.DELIVER))) == [
        "a.2.revision"
    ]


def test_retries_of_a_failing_destination_leave_room_for_fresh_mail(ledger):
    ledger.admit(jobs(*range(20), kind=Kind.REVISION))
    for claim in ledger.claim(Stage.DELIVER, 20):
        ledger.park(claim, 0, "attempts", "denied")
    time.sleep(0.5)  # all are due
    ledger.revive(Stage.DELIVER)
    ledger.admit(jobs("fresh"))
    assert ids(ledger.claim(Stage.PREPARE)) == ["fresh"]
