"""The audit notices each kind of damage."""

import json

import pytest

from tests.faults import mail
from tests.faults.audit import audit

SCAN = mail.Mail("scan.jpg", b"scan")


def delivery(address, upload_id="id", body=SCAN.body, **changes):
    record = {"id": upload_id, "source": "in/scan.jpg", "sha256": SCAN.sha256, "destinations": [address]}
    record |= {"outcome": "routed", "reason": "", "pages": 1, "part": None, "decided_by": None} | changes
    return {address: body, f"{address}.json": json.dumps(record).encode()}


def test_a_whole_delivery_passes_also_when_a_consumer_has_taken_it_twice():
    assert audit("in/", [SCAN], delivery("a/id"), {}).problems == []
    found = audit("in/", [SCAN], {}, {address: [body] * 2 for address, body in delivery("a/id").items()})
    assert (found.problems, found.repeated) == ([], 1)


@pytest.mark.parametrize(
    ("files", "kinds"),
    [
        ({}, {"lost"}),
        ({"a/id": SCAN.body}, {"lost", "wrong"}),
        ({"a/id.json": delivery("a/id")["a/id.json"]}, {"lost"}),
        (delivery("a/id", destinations=["a/id", "b/id"]), {"lost"}),
        (delivery("a/id") | delivery("b/id"), {"doubled"}),
        (delivery("a/id") | delivery("a/other", "other"), {"doubled"}),
        (delivery("a/id", body=b"sca"), {"wrong"}),
        (delivery("a/id", outcome="rejected"), {"wrong"}),
        (delivery("a/id") | {"a/stray": b""}, {"wrong"}),
    ],
)
def test_damage_is_found(files, kinds):
    assert {problem.partition(":")[0] for problem in audit("in/", [SCAN], files, {}).problems} == kinds
