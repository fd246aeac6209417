"""A worker is killed or frozen between every two writes. Each upload stops at another, so one kill does."""

import itertools
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.faults import mail
from tests.faults.processes import frozen, kill
from tests.faults.rig import Rig
from tests.support.servers import eventually

serial = itertools.count()
# The most writes that any such attempt makes, and one more for its end.
POINTS = {"prepare": 4, "taken": 8, "both": 12, "batch": 12, "later": 10}


@pytest.fixture(scope="class")
def rig(request, tiny, tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("rig"), tiny, request.cls.kind, fleet={"threads": 48}) as rig:
        yield rig


def trapped(rig, stage, points, make):
    """One upload for each point, with its trap set."""
    names = [f"scan-{next(serial)}" for _ in range(points)]
    for write, name in enumerate(names, 1):
        rig.switches.trap(stage, name, write)
    return [make(name) for name in names]


def being_taken_in(rig):
    return rig.upload(*trapped(rig, "prepare", POINTS["prepare"], lambda name: mail.page(f"{name}.jpg")))


def first_deliveries(rig):
    return rig.upload(
        *trapped(rig, "deliver", POINTS["taken"], lambda name: mail.page(f"taken/{name}.jpg")),
        *trapped(rig, "deliver", POINTS["both"], lambda name: mail.page(f"both/{name}.jpg")),
        *trapped(rig, "deliver", POINTS["batch"], lambda name: mail.batch(f"any/{name}.pdf", pages=2)),
    )


def moves_from_desk_a_to_b(rig):
    """Uploads whose third decision is trapped. A fourth that undoes it uses the second's names again."""
    uploads = rig.upload(*(mail.page(f"any/scan-{next(serial)}.jpg") for _ in range(POINTS["later"])))
    eventually(rig.is_quiet, what=rig.describe)
    for item in uploads:
        rig.move(rig.decision(item), "a")
    eventually(rig.is_quiet, what=rig.describe)
    for write, item in enumerate(uploads, 1):
        rig.switches.trap("deliver", Path(item.key).stem, write)
        rig.move(rig.decision(item), "b")
    return uploads


def all_held(rig, uploads, kinds=1):
    eventually(lambda: len(rig.switches.held()) == len(uploads), 240, rig.describe)
    held = rig.switches.held()
    assert sum(thread["before"] == "the end" for thread in held) >= kinds, "some writes have no trap"
    return [psutil.Process(pid) for pid in {thread["pid"] for thread in held}]


def crash(rig, workers):
    for worker in workers:
        kill(worker)
    rig.switches.forget_held()


class TestOnFolders:
    kind = "folder"

    def test_a_crash_between_any_two_writes_loses_and_doubles_nothing(self, rig):
        crash(rig, all_held(rig, [*being_taken_in(rig), *first_deliveries(rig)], kinds=4))
        rig.settle()

    def test_a_decision_that_was_cut_off_gives_way_to_a_later_one(self, rig):
        uploads = moves_from_desk_a_to_b(rig)
        workers = all_held(rig, uploads)
        for item in uploads:
            rig.move(rig.decision(item), "a")
        crash(rig, workers)
        rig.settle()
        assert all(rig.state.has_receipt(rig.decision(item).upload.id, 3) for item in uploads)

    def test_the_audit_fails_when_the_receipt_is_written_before_the_copy(self, rig):
        with rig.switches.on("wrong order"):
            rig.upload(mail.page("doomed.jpg"))
            eventually(rig.is_quiet, what=rig.describe)
        assert rig.audit().problems == [f"lost: {rig.settings.inbox}doomed.jpg"]
        rig.sent.pop()


class TestOnABucketThatIgnoresConditionalDeletes:
    kind = "unconditional"

    def test_what_was_read_survives_a_crash_a_wiped_redis_and_the_loss_of_its_key(self, rig):
        unread, read = being_taken_in(rig), first_deliveries(rig)
        workers = all_held(rig, [*unread, *read], kinds=4)
        rig.upload(*(mail.page(item.key) for item in read[::8]))
        for item in read[1::2]:
            rig.inbox.delete(item.key)
        crash(rig, workers)
        rig.broker.client.flushall()
        rig.settle()

    def test_a_thawed_worker_undoes_nothing_that_was_done_meanwhile(self, rig):
        moved = moves_from_desk_a_to_b(rig)
        both = trapped(rig, "deliver", POINTS["both"], lambda name: mail.page(f"both/{name}.jpg"))
        uploads = [*moved, *being_taken_in(rig), *rig.upload(*both)]
        with ExitStack() as stack:
            for worker in all_held(rig, uploads, kinds=3):
                stack.enter_context(frozen(worker))
            stack.enter_context(rig.rival("worker", "prepare", "deliver"))
            eventually(rig.is_quiet, 240, rig.describe)
            for item in uploads:
                rig.move(rig.decision(item), "a")
            eventually(rig.is_quiet, 240, rig.describe)
        rig.switches.release()
        eventually(rig.switches.are_released_done)
        rig.settle()
