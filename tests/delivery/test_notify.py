import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pipelines.domain.fields import FieldValue
from pipelines.domain.items import LineItem
from pipelines.domain.record import Mail, Record
from pipelines.domain.result import DocumentResult
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.delivery.notify import notify
from workers.delivery.plan import plan, route_result
from workers.domain.location import Location
from workers.domain.upload import Upload
from workers.state.state import State
from workers.storage.folder import FolderStore

ID = "0123456789abcdef01234567"


@pytest.fixture
def message(moto, tmp_path, monkeypatch):
    """What a real queue gets for an invoice on a route with this `include`."""
    sqs = moto.client("sqs")
    monkeypatch.setattr("workers.storage.aws.sqs_client", lambda _: sqs)
    queue = sqs.create_queue(QueueName=tmp_path.name)["QueueUrl"]

    def message(include, rows=1, outcome="routed"):
        config = f"routes: [{{to: out, include: {include}}}]\nnotify: {{queue: '{queue}'}}"
        settings = settings_from(ConfigFile(Path("/site/c.yaml"), config.encode()))
        total = FieldValue(value="800.00", sure=True, confidence=1, source="text")
        values = {"fields": {"total": total}, "items": [LineItem(description="Cartons")] * rows}
        values["mail"] = Mail(note="Enclosed")
        record = Record(id=ID, source="s", sha256="0", outcome=outcome, label="invoice", reason="", **values)
        routed = route_result(settings.routes, DocumentResult(record=record, text="Dear Sirs"), "a.pdf")
        upload = Upload(id=ID, inbox="/in/", key="a.pdf", size=1, uploaded_at=datetime.now(UTC))
        notify(
            settings.notify,
            State(FolderStore(Location.parse(str(tmp_path)))),
            plan(settings, upload, [routed]),
        )
        return sqs.receive_message(QueueUrl=queue)["Messages"][0]["Body"]

    return message


@pytest.mark.parametrize(
    ("include", "outcome", "quoted"),
    [
        ("searchable_pdf", "routed", []),
        ("fields", "routed", ["800.00"]),
        ("words", "routed", ["Enclosed"]),
        ("[items, text]", "routed", ["Cartons", "Dear Sirs"]),
        ("[fields, items, text]", "review", []),
    ],
)
def test_a_message_carries_what_the_route_includes_and_nothing_else(message, include, outcome, quoted):
    body = message(include, outcome=outcome)
    assert [value for value in ("800.00", "Cartons", "Dear Sirs", "Enclosed") if value in body] == quoted


def test_a_message_too_large_for_a_queue_still_tells_of_the_document(message):
    body = json.loads(message("items", rows=5000))
    assert body["shortened"] and body["record"]["destinations"] and "items" not in body["record"]
