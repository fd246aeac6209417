import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from pipelines.domain.record import Outcome, Record
from workers.config.load import load_settings
from workers.domain.decision import Decision
from workers.domain.upload import Upload
from workers.state.invoices import mark_duplicates
from workers.state.lookup import Selection
from workers.state.reconciliation import reconcile
from workers.state.state import open_state
from workers.state.stems import note_scan, scans_near
from workers.storage.inbox import open_inbox


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return load_settings()


def test_what_a_file_manager_leaves_in_state_is_no_job_and_no_decision(settings):
    state = open_state(settings)
    for key in ("pending/.DS_Store", "decisions/.DS_Store", "decisions/ab/Thumbs.db"):
        state.store.put(key, b"clutter")
    assert [*state.pending_ids(), *state.all_latest()] == []


def test_the_report_keeps_the_paper_of_what_it_cannot_read_however_the_prefix_is_written(
    settings, monkeypatch
):
    (Path(settings.inbox) / "desk/closed").mkdir(parents=True)
    monkeypatch.setattr("os.access", lambda entry, _: entry.name != "closed")  # root may read anything
    for prefix in ("desk/", f"{settings.inbox}desk/"):
        found = reconcile(
            settings, open_state(settings), open_inbox(settings.inbox, settings), Selection(prefix=prefix)
        )
        assert [key for key, _ in found.keep] == ["desk/closed"]


def test_the_published_schema_is_that_of_the_record():
    """After a change to the record, write the file anew with `python -m tools.record_schema`."""
    published = json.loads((Path(__file__).parents[2] / "docs/record.schema.json").read_text())
    assert published == Record.model_json_schema(mode="serialization")


def test_a_sidecar_finds_its_scan_among_a_thousand_of_that_name_without_reading_any(settings, monkeypatch):
    state, now = open_state(settings), datetime.now(UTC)
    monkeypatch.setattr("os.fsync", lambda _: None)

    def upload(key, upload_id, hours_ago=0):
        return Upload(
            id=upload_id, inbox="/in/", key=key, size=1, uploaded_at=now - timedelta(hours=hours_ago)
        )

    for number in range(500):
        note_scan(state, upload(f"job{number}/scan.pdf", f"folder{number}"))
        note_scan(state, upload("job7/scan.pdf", f"earlier{number}", hours_ago=number + 1))
    monkeypatch.setattr(state.store, "read", None)
    assert list(scans_near(state, upload("job7/scan.xml", "sidecar"))) == ["folder7"]


@pytest.mark.parametrize(
    ("since", "is_duplicate"),
    [({}, True), ({"outcome": Outcome.REJECTED}, False), ({"label": "reminder"}, False)],
)
def test_an_invoice_is_a_duplicate_only_of_one_that_still_stands(settings, since, is_duplicate):
    state, sure = open_state(settings), {"sure": True, "confidence": 1, "source": "text"}
    values = {"number": "R-17", "issuer": "Acme Ltd", "date": "2026-01-02", "total": "5.00"}
    fields = {name: {"value": value, **sure} for name, value in values.items()}
    first = Record(id="aa", source="", sha256="", outcome="routed", label="invoice", reason="", fields=fields)
    list(mark_duplicates(state, [first]))
    upload = Upload(id="aa", inbox="/in/", key="a.pdf", size=1, uploaded_at=datetime.now(UTC))
    state.add_decision(Decision(number=1, upload=upload, records=[first.model_copy(update=since)]))
    second, third = (
        next(mark_duplicates(state, [first.model_copy(update={"id": one})])) for one in ("bb", "cc")
    )
    assert (second.duplicate_of, third.duplicate_of) == (("aa", "aa") if is_duplicate else (None, "bb"))


def test_the_report_keeps_the_paper_of_a_container_with_a_member_that_it_has_not_seen(settings):
    Path(settings.inbox).mkdir(parents=True)
    state = open_state(settings)
    upload = Upload(id="aa", inbox=settings.inbox, key="post.zip", size=1, uploaded_at=datetime.now(UTC))
    state.add_decision(Decision(number=1, upload=upload, members=["bb"]))
    state.add_receipt("aa", 1)
    found = reconcile(settings, state, open_inbox(settings.inbox, settings), Selection())
    assert found.keep == [("post.zip", "not decided yet")]
