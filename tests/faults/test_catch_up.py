"""The corners of a restore, with no fleet: this file's `deliver` stands in for one."""

import hashlib
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pipelines.domain.record import Outcome, Part, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.route import Route
from tests.faults.backups import Backup
from workers.config.load import load_settings
from workers.delivery.plan import RoutedResult, plan
from workers.delivery.writer import outdated
from workers.domain.upload import CLAIMED, Upload, upload_id
from workers.erasure.service import erase
from workers.feedback.cards import CandidateEvaluation, HeldOutScore, VersionCard
from workers.feedback.versions import MODELS, Versions
from workers.queue.job_queue import JobQueue
from workers.restore.catch_up import catch_up
from workers.restore.watch import RestoreWatch
from workers.state.restores import LABEL, Marks, Restore, last_restore
from workers.state.state import ORIGINALS, open_state
from workers.storage.labels import write_label
from workers.storage.stores import establish, open_store


class Office:
    def __init__(self, folder, model):
        self.out = f"{folder}/out/"
        self.settings = settings = load_settings(model=model, routes=[{"to": self.out + "{label}"}])
        for place in (settings.state, settings.inbox, settings.review):
            establish(place, settings)
        self.state, self.backup = open_state(settings), Backup(open_store(settings.state, settings))
        (folder / "original").write_bytes(b"scan")
        self.upload = Upload(
            id=upload_id("", "scan.pdf"),
            inbox=settings.inbox,
            key="scan.pdf",
            size=4,
            uploaded_at=datetime.now(UTC),
            version=f"{CLAIMED}/gone/scan.pdf",
        )
        self.state.keep_original(self.upload.id, folder / "original")

    def decide(self, *folders, spans=None):
        """One for each part; None is review."""
        routed, upload = [], self.upload
        spans = spans or [(page, page) for page in range(1, len(folders) + 1)]
        for number, (folder, (first, last)) in enumerate(zip(folders, spans, strict=True), 1):
            part = Part(upload_id=upload.id, number=number, of=len(folders), first_page=first, last_page=last)
            record = Record(
                **({"id": f"{upload.id}-{number}", "part": part} if folders[1:] else {"id": upload.id}),
                source=upload.source,
                sha256=hashlib.sha256(b"scan").hexdigest(),
                outcome=Outcome.ROUTED if folder else Outcome.REVIEW,
                reasons=(),
                pages=max(spans[-1][1], 2),
            )
            routed.append(RoutedResult(DocumentResult(record=record), folder and Route(to=self.out + folder)))
        self.state.add_decision(decision := plan(self.settings, upload, routed, self.latest))
        return decision

    def send(self, decision, deliveries):
        for delivery in deliveries:
            for file in delivery.files:
                record = decision.record(delivery.record_id).model_dump_json().encode()
                open_store(delivery.root, self.settings).put(
                    file.key, record if file.content == "record" else b"scan"
                )

    def deliver(self, decision):
        self.send(decision, decision.deliveries)
        for root, file in outdated(self.state.decisions_before(decision), decision):
            Path(root, file.key).unlink(missing_ok=True)
        self.state.add_receipt(self.upload.id, decision.number)

    def start(self, job_queue=None):
        """As a deliver worker does. Gives the restore, if there was one."""
        assert RestoreWatch(self.settings, self.state, job_queue).may_deliver()
        return last_restore(self.state)

    @property
    def latest(self):
        return self.state.latest(self.upload.id)

    @property
    def pending(self):
        return [self.state.pending(job_id).number for job_id in self.state.pending_ids()]


@pytest.fixture
def office(tmp_path, tiny, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCANROUTE_CACHE", str(tmp_path / "cache"))
    return Office(tmp_path.resolve(), tiny)


@pytest.mark.parametrize("witness", ["the cache", "the inbox", "Redis"])
def test_one_copy_of_the_mark_is_enough_to_notice_a_restore(office, tmp_path, broker, witness):
    job_queue = JobQueue(broker, office.settings) if witness == "Redis" else None
    office.start(job_queue)
    office.backup.make()
    assert office.start(job_queue) is None
    office.backup.restore()
    if witness != "the cache":
        shutil.rmtree(tmp_path / "cache")
    if witness != "the inbox":
        write_label(Path(office.settings.inbox), LABEL, b"another state")
    assert office.start(job_queue).is_caught_up and not Marks(office.settings, office.state).is_behind()


def test_an_erasure_while_no_fleet_ran_is_repeated(office):
    office.deliver(office.decide(None))
    office.start()
    office.backup.make()
    erase(office.settings, office.state, office.upload.id, "kim", delivered=False)
    office.backup.restore()
    restore = office.start()
    assert (restore.erased_again, restore.left_review, office.latest.erased) == (1, (), True)


def test_a_decision_that_the_backup_caught_without_its_receipt_is_delivered(office):
    office.decide("a")
    office.backup.make()
    office.start()
    office.backup.restore()
    assert office.start() and office.pending == [1]


def test_a_receipt_that_the_backup_caught_without_its_decision_does_not_cover_the_next_one(office):
    office.deliver(office.decide("a"))
    office.state.add_receipt(office.upload.id, 2)
    office.backup.make()
    office.start()
    office.backup.restore()
    assert office.start() and not office.state.is_delivered(office.decide("b"))


def test_the_former_path_of_the_inbox_is_no_destination_and_its_records_are_ours(office, tmp_path):
    office.backup.make()
    office.deliver(office.decide("a"))
    office.backup.restore()
    moved = Path(office.settings.inbox).rename(tmp_path / "moved")
    settings = load_settings(inbox=str(moved), model=office.settings.model, routes=[{"to": office.out + "a"}])
    establish(settings.inbox, settings)
    restore = catch_up(settings, office.state, Restore())
    assert (restore.failures, restore.recovered, office.latest.upload.key) == ({}, 1, "scan.pdf")


def test_a_part_that_a_consumer_took_is_accounted_for_and_no_revision_is_used_twice(office):
    office.deliver(office.decide(None))
    office.backup.make()
    office.start()
    for folders in (["a"], ["taken", None]):
        office.deliver(office.decide(*folders))
    shutil.rmtree(f"{office.out}taken")
    office.backup.restore()
    office.start()
    found = [
        (record.reason_code, record.revision, bool(record.destinations)) for record in office.latest.records
    ]
    assert found == [("taken_before_restore", 3, False), ("other", 3, True)]
    assert (
        office.latest.has_each_page_once and office.state.is_delivered(office.latest) and not office.pending
    )


def lose_the_original(office):
    """The upload came after the backup."""
    office.state.store.erase_under(ORIGINALS)
    office.backup.make()
    office.start()


def test_a_half_delivered_cut_gets_its_original_back_from_the_copy_that_it_replaces(office):
    lose_the_original(office)
    office.deliver(office.decide("whole"))
    cut = office.decide("a", "b")
    office.send(cut, cut.deliveries[:1])
    office.backup.restore()
    office.start()
    assert [(one.outcome, bool(one.destinations)) for one in office.latest.records] == [
        ("routed", True),
        ("review", True),
    ]
    assert len(list(office.state.entries(ORIGINALS))) == 1 and office.pending == [2]


def test_an_old_part_with_pages_that_a_half_delivered_cut_never_sent_becomes_an_upload(office):
    lose_the_original(office)
    office.deliver(office.decide("old", "old", spans=[(1, 1), (2, 3)]))
    cut = office.decide("old", "new", "new")
    office.send(cut, cut.deliveries[:2])
    office.backup.restore()
    office.start()
    (own,) = {job.upload.id for job in map(office.state.pending, office.state.pending_ids())} - {
        office.upload.id
    }
    assert office.state.fetch_original(own, Path("copy"))


def test_a_correction_that_was_made_twice_around_an_unnoticed_restore_ends_in_one_folder(office):
    office.deliver(office.decide(None))
    office.backup.make()
    office.start()
    office.deliver(office.decide("first"))
    office.backup.restore()
    office.deliver(office.decide("second"))
    assert office.start() and office.pending == [office.latest.number]
    office.deliver(office.latest)
    assert {path.parent.name for path in Path(office.out).rglob("scan-*")} == {"second"}


@pytest.mark.parametrize("lacks", ["cards/", "head"])
def test_a_backup_from_the_middle_of_a_retraining_leaves_a_model_to_work_with(office, lacks):
    store = office.state.store
    versions = Versions(office.settings, store)
    version = versions.keep(replace(versions.base, examples=tuple(n + 1 for n in versions.base.examples)))
    score = HeldOutScore(right=0, routed=0, routed_wrongly=0, errors_foreseen=0)
    comparison = CandidateEvaluation(held_out=0, current=score, candidate=score)
    versions.promote(
        VersionCard(
            version=version, parent="", labels=(), made_by="kim", comparison=comparison, trained_on=()
        )
    )
    catch_up(office.settings, office.state, Restore())
    assert versions.in_use() == version != versions.base.version

    (missed,) = (entry.key for entry in store.entries(MODELS) if lacks in entry.key)
    store.delete(missed)
    catch_up(office.settings, office.state, Restore())

    assert versions.in_use() == versions.base.version
