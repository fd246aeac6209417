"""A person's decisions, through the API of a running fleet."""

import json
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest

from pipelines.domain.record import Outcome
from pipelines.samples.generate import sample_pdf
from tests.support.servers import eventually
from workers.queue.connect import connect
from workers.queue.run_folder import find_broker


def delivered_file(site, record_id, ending):
    (path,) = site.data.glob(f"[!r]*/**/*-{record_id}.pdf{ending}")
    return path


def found(site, **query):
    return [hit["document"]["id"] for hit in site.http.get("/api/documents", params=query).json()["hits"]]


def test_a_decision_moves_the_uploaded_bytes_from_review_and_says_who_and_when(site):
    content = sample_pdf("invoice", 1)
    scan = site.seed("a.pdf", content=content)
    site.delivered(scan)
    assert site.copies(scan) == ["review"]

    site.act(scan, "label", label=" Invoice ")
    site.delivered(scan)

    assert site.copies(scan) == ["sorted/invoice"]
    assert delivered_file(site, scan, "").read_bytes() == content
    record = json.loads(delivered_file(site, scan, ".json").read_text())
    assert record["decided_by"] and record["decided_at"] > record["history"][0]["decided_at"]


def test_a_correction_moves_a_routed_document_and_the_record_keeps_both_steps(site):
    scan = site.seed("b.pdf", Outcome.ROUTED)
    site.delivered(scan)
    site.act(scan, "label", label="lease agreement")

    document = site.delivered(scan)
    assert site.copies(scan) == ["sorted/lease agreement"]
    assert [(step["label"], step["decided_by"]) for step in document["record"]["history"]] == [
        ("letter", None)
    ]
    assert [event["record"]["label"] for event in document["timeline"]] == ["letter", "lease agreement"]


@pytest.mark.parametrize(
    ("act", "body", "place"), [("label", {"label": "form"}, "sorted/form"), ("reject", {}, "rejected")]
)
def test_undo_brings_a_document_back_to_review_with_its_guesses(site, act, body, place):
    scan = site.seed("c.pdf")
    decided = site.act(scan, act, **body)
    site.delivered(scan)
    assert site.copies(scan) == [place]

    site.act(scan, "undo", seen=decided["decision"])

    record = site.delivered(scan)["record"]
    eventually(lambda: site.copies(scan) == ["review"])
    assert (record["label"], record["confidence"], record["decided_by"]) == ("letter", 0.5, None)


def test_undo_does_not_route_by_a_guess_what_a_rule_had_taken_regardless(site):
    scan = site.seed("with-text/_anyhow.pdf", label="invoice")
    site.act(scan, "undo", seen=site.act(scan, "reject")["decision"])
    site.delivered(scan)
    eventually(lambda: site.copies(scan) == ["anyhow"])


def test_of_reviewers_who_decide_at_once_one_wins_and_the_others_are_told(site):
    scan = site.seed("d.pdf")

    def decide(label):
        return site.http.post(f"/api/documents/{scan}/label", json={"seen": 1, "label": label}).status_code

    labels = ["invoice", "letter", "form"]
    with ThreadPoolExecutor() as reviewers:
        statuses = list(reviewers.map(decide, labels))
    assert sorted(statuses) == [200, 409, 409]
    site.delivered(scan)
    eventually(lambda: site.copies(scan) == [f"sorted/{labels[statuses.index(200)]}"])


def test_a_confirmed_spot_check_counts_and_is_not_delivered_again(site):
    def checks():
        precision = site.http.get("/api/overview").json()["precision"]
        assert not precision["verified"]
        return precision["right"], precision["checked"]

    right, wrong = (site.seed(name, Outcome.ROUTED) for name in ("e.pdf", "f.pdf"))
    site.delivered(right)
    delivered_file(site, right, "").unlink()  # whoever it was for has taken it
    before = checks()

    site.act(right, "label", label="letter")
    site.act(wrong, "label", label="form")

    assert site.delivered(right)["record"]["decided_by"]
    assert site.copies(right) == []
    assert checks() == (before[0] + 1, before[1] + 2)


def test_a_new_split_delivers_each_page_once_and_leaves_unchanged_parts_alone(site):
    batch = site.seed("batch.pdf", pages=5, text="one\ftwo\fthree\ffour\ffive")
    first, second = (part["id"] for part in site.act(batch, "split", first_pages=[3])["documents"])
    assert site.document(second)["text"] == "three\ffour\ffive"
    site.act(first, "label", label="invoice", seen=2)
    site.delivered(first)
    written = delivered_file(site, first, "").stat().st_mtime_ns

    cut = site.act(second, "split", first_pages=[3, 5], seen=2)

    parts = site.delivered(first)["parts"]
    assert [(part["first_page"], part["pages"]) for part in parts] == [(1, 2), (3, 2), (5, 1)]
    assert [len(pypdfium2.PdfDocument(part["destinations"][0])) for part in parts] == [2, 2, 1]
    assert delivered_file(site, first, "").stat().st_mtime_ns == written
    eventually(lambda: site.copies(batch) == [])

    site.act(second, "undo", seen=cut["decision"])
    assert [part["pages"] for part in site.delivered(first)["parts"]] == [2, 3]
    site.act(first, "split", 400, first_pages=[6])


def test_a_route_that_delivers_text_gets_all_of_it_also_after_a_correction(site):
    scan = site.seed("with-text/g.pdf", Outcome.ROUTED, content=sample_pdf("invoice", 2), text="a heading")
    site.act(scan, "label", label="invoice")
    site.delivered(scan)
    assert "TOTAL" in delivered_file(site, scan, ".txt").read_text().upper()


def test_a_class_that_no_route_takes_leaves_the_queue_and_shows_on_the_overview(site):
    scan = site.seed("_no route.pdf")
    site.act(scan, "label", label="form")
    site.delivered(scan)
    assert site.copies(scan) == ["review"]
    assert scan not in site.http.get("/api/review").text
    assert site.http.get("/api/overview").json()["unrouted"] == 1


@pytest.mark.parametrize("label", ["../../up", "a/b", "..", " ", "x" * 61, "bell\a"])
def test_a_name_that_cannot_be_a_folder_is_no_class(site, label):
    site.act(site.seed("h.pdf"), "label", 400, label=label)


def test_an_unreadable_upload_is_listed_with_its_reason_and_can_be_retried(site):
    site.http.post("/api/uploads?name=broken.pdf", content=b"not a scan").raise_for_status()
    (rejected,) = eventually(lambda: site.http.get("/api/overview").json()["rejected"])
    assert "not a document" in rejected["reason"]

    site.act(rejected["id"], "retry", 202)
    eventually(lambda: site.document(rejected["id"])["decision"] == 2)


def test_idle_workers_read_what_was_routed_on_less_and_deliver_nothing_again(site):
    scan = site.seed("i.pdf", Outcome.ROUTED, content=sample_pdf("invoice", 3))
    site.delivered(scan)
    delivered_file(site, scan, "").unlink()
    assert scan in found(site, standing="unread") and scan not in found(site, q="invoice")

    site.http.post("/api/read").raise_for_status()

    eventually(lambda: scan in found(site, q="invoice"), what=site.log)
    assert site.delivered(scan)["fully_read"] and site.copies(scan) == []


def test_the_index_catches_up_after_redis_is_wiped(site):
    scan, redis = site.seed("j.pdf"), connect(find_broker(site.settings))
    site.state.store.delete(f"pending/{scan}")  # so that no delivery announces it
    redis.flushall()
    eventually(lambda: found(site, q=scan) == [scan])
