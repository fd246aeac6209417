"""The review service through the API. No fleet runs, so each decision only waits to be delivered."""

import csv
import io

import pytest

from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Outcome, Seam
from pipelines.domain.result import DocumentResult
from pipelines.samples.generate import sample_pdf
from tests.support.console import ConsoleSite
from workers.queue.review_leases import LEASE_SECONDS
from workers.state.readings import add_reading

ROUTES = [
    {"name": "twice", "when": {"duplicate": True}, "to": "duplicates/"},
    {
        "name": "approver",
        "when": {"label": "invoice", "fields": {"total": {"above": 1000}}},
        "to": "approve/",
    },
    {"name": "legal", "when": {"prefix": "nowhere/"}, "to": "legal/"},
    {"name": "sorted", "to": "sorted/{label}/"},
]


def total(value, sure=True):
    return {
        "total": FieldValue(value=value, sure=sure, confidence=0.7, source="ocr", page=1, box=(0, 0, 1, 1))
    }


@pytest.fixture
def site(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny, routes=ROUTES, time_zone="Asia/Tokyo")
    with site.client():
        yield site


def record_of(site, record_id):
    return site.document(record_id)["record"]


def lease(site, session, **asked):
    site.services.updater.reconcile()
    return [d["key"] for d in site.http.post("/api/review/hand", json={"desk": session} | asked).json()]


@pytest.mark.parametrize(
    ("act", "body"),
    [
        ("label", {"label": "form"}),
        ("route", {"route": "legal"}),
        ("reject", {"reason": "faint"}),
        ("split", {"first_pages": [2]}),
        ("fields", {"name": "total", "value": "5.00"}),
    ],
)
def test_an_act_and_its_undo_count_once_when_they_are_sent_again(site, act, body):
    scan = site.seed("a.pdf", pages=2, fields={}, fully_read=True)
    before = record_of(site, scan)

    assert site.act(scan, act, seen=1, **body) == site.act(scan, act, seen=1, **body)
    assert site.act(scan, "undo", seen=2) == site.act(scan, "undo", seen=2)

    after = site.document(scan)
    assert (after["decision"], after["undoable"]) == (3, None)
    assert all(
        after["record"][key] == before[key] for key in ("outcome", "label", "reason", "fields", "part")
    )
    site.act(scan, act, 409, seen=1, **body)


def test_undo_walks_back_through_the_history(site):
    scan, labels = site.seed("a.pdf", Outcome.ROUTED), ["letter", "form", "memo", "form", "deed"]
    for label in labels[1:]:
        site.act(scan, "label", label=label)
    for label in reversed(labels[:-1]):
        site.act(scan, "undo", seen=site.document(scan)["undoable"])
        assert record_of(site, scan)["label"] == label
    assert site.document(scan)["undoable"] is None


def read_when_idle(site, scan):
    last = site.state.latest(scan)
    read = last.records[0].model_copy(update={"fields": total("5.00")})
    add_reading(site.state, scan, [DocumentResult(record=read, text="all of it", fully_read=True)])


def run_again(site, scan, **changes):
    first = site.state.latest(scan)
    records = (first.records[0].model_copy(update=changes),)
    site.state.add_decision(first.model_copy(update={"number": 2, "records": records}))


def test_what_is_read_later_is_found_and_is_no_decision(site):
    scan = site.seed("a.pdf", Outcome.ROUTED)
    site.services.updater.reconcile()

    read_when_idle(site, scan)
    site.services.updater.reconcile()

    assert scan in site.http.get("/api/documents", params={"q": "all", "field": "total=5"}).text
    document = site.document(scan)
    assert (document["decision"], document["fully_read"], len(document["timeline"])) == (1, True, 1)


def test_what_was_read_later_is_erased_with_its_upload(site):
    scan = site.seed("a.pdf")
    read_when_idle(site, scan)
    site.state.add_receipt(scan, 1)
    site.state.store.erase_under(f"pending/{scan}")

    site.http.delete(f"/api/documents/{scan}").raise_for_status()

    assert not any(b"all of it" in content for content in site.files("state").values())


def test_a_decision_can_be_undone_after_idle_reading(site):
    scan = site.seed("a.pdf")
    site.act(scan, "label", label="form")
    read_when_idle(site, scan)

    site.act(scan, "undo", seen=site.document(scan)["undoable"])

    document = site.document(scan)
    assert (document["record"]["outcome"], document["record"]["label"]) == ("review", "letter")


def test_idle_reading_makes_no_decision_stale_and_its_text_is_kept(site):
    scan = site.seed("a.pdf")
    read_when_idle(site, scan)

    site.act(scan, "label", label="letter", seen=1)

    document = site.document(scan)
    assert (document["text"], document["record"]["fields"]["total"]["value"]) == ("all of it", "5.00")


def test_a_document_that_was_run_again_is_not_said_to_be_somebody_elses(site):
    scan = site.seed("a.pdf")
    run_again(site, scan, label="form")
    assert "was run again" in site.act(scan, "label", 409, label="letter", seen=1)["detail"]


def test_every_part_counts_itself_among_the_parts_that_there_are_now(site):
    scan = site.seed("a.pdf", pages=4)
    site.act(scan, "split", first_pages=[2, 4])
    site.act(f"{scan}-1", "split", first_pages=[2, 3, 4])
    parts = [record.part for record in site.state.latest(scan).records]
    assert [(part.number, part.of, part.first_page) for part in parts] == [(n, 4, n) for n in (1, 2, 3, 4)]


def test_a_cut_that_was_made_without_seeing_another_one_loses_no_page(site):
    scan = site.seed("a.pdf", pages=6)
    seen = site.act(scan, "split", first_pages=[3, 5])["decision"]

    site.act(f"{scan}-1", "split", seen=seen, first_pages=[2, 3, 5])
    site.act(f"{scan}-3", "split", seen=seen, first_pages=[3, 5, 6])

    latest = site.state.latest(scan)
    assert [list(record.page_numbers) for record in latest.records] == [[1], [2], [3, 4], [5], [6]]
    assert len({record.destinations for record in latest.records}) == 5


def test_a_part_is_downloaded_alone(site):
    import pypdfium2

    scan = site.seed("stack.pdf", content=sample_pdf("letter", 1, 3), pages=3)
    site.act(scan, "split", first_pages=[2])
    answer = site.http.get(f"/api/documents/{scan}-2/file")
    assert len(pypdfium2.PdfDocument(answer.content)) == 2
    assert answer.headers["content-disposition"].endswith("stack-2.pdf")


@pytest.mark.parametrize("facts", [{"doubtful_seams": [Seam(page=2, probability=0.3)]}, {"held": True}])
def test_what_may_be_a_stack_is_never_accepted_in_bulk(site, facts):
    acts = [{"id": site.seed("a.pdf", pages=2, **own), "seen": 1, "label": "form"} for own in (facts, {})]
    stack, single = site.http.post("/api/labels", json=acts).json()
    assert "several documents" in stack["error"] and single["decided"]


def test_several_pages_that_the_first_release_left_in_review_may_be_a_stack_also_after_an_undo(site):
    scan = site.seed("a.pdf", pages=2)
    run_again(site, scan, config=None)
    for seen in (2, 4):
        (result,) = site.http.post("/api/labels", json=[{"id": scan, "seen": seen, "label": "form"}]).json()
        assert "several documents" in result["error"]
        site.act(scan, "undo", seen=site.act(scan, "reject")["decision"])


def test_a_route_chosen_by_hand_is_in_the_record_and_teaches_no_class(site):
    scan = site.seed("a.pdf")
    assert "needs one" in site.act(scan, "route", 400, route="sorted")["detail"]
    site.act(scan, "route", route="legal")
    record = record_of(site, scan)
    assert (record["routed_by_hand"], record["rule"], record["label"]) == (True, "legal", None)
    assert "/legal/" in record["destinations"][0]


def test_a_new_class_is_asked_about_and_leaves_the_list_when_it_is_merged(site):
    scans = [site.seed(name) for name in ("a.pdf", "b.pdf")]
    assert "“letter”" in site.act(scans[0], "label", 428, label="lettre", ask_first=True)["detail"]
    for scan in scans:
        site.act(scan, "label", label="lettre", ask_first=scan != scans[0])
    assert site.http.get("/api/classes").json() == {"lettre": 2}

    merged = site.http.post("/api/classes/rename", json={"old": "lettre", "new": "Letter"}).json()

    assert merged == {"label": "letter", "documents": 2, "failures": []}
    assert all("/sorted/letter/" in record_of(site, scan)["destinations"][0] for scan in scans)
    assert "lettre" not in site.http.get("/review").text


def test_a_route_that_hinges_on_an_unsure_value_waits_for_the_reviewer_to_settle_it(site):
    scan = site.seed("a.pdf", Outcome.ROUTED, "invoice", fields=total("950.00", sure=False), fully_read=True)
    assert "depends on total" in site.act(scan, "label", 400, label="invoice")["detail"]
    assert "one amount" in site.act(scan, "fields", 400, name="total", value="much")["detail"]

    assert site.act(scan, "fields", name="total", value="9.500,00")["documents"][0]["outcome"] == "review"
    site.act(scan, "label", label="invoice")
    assert record_of(site, scan)["rule"] == "approver"

    site.act(scan, "fields", name="total", value="95.00")
    assert record_of(site, scan)["rule"] == "sorted"


def test_correcting_a_value_of_a_routed_document_does_not_confirm_its_class(site):
    scan = site.seed("a.pdf", Outcome.ROUTED, "invoice", fields=total("950.00"), fully_read=True)
    site.act(scan, "fields", name="total", value="9500.00")
    record = record_of(site, scan)
    assert (record["rule"], record["decided_by"], record["confidence"]) == ("approver", None, 0.5)


def test_an_invoice_is_a_duplicate_or_not_by_what_the_reviewer_makes_of_it(site):
    values = {"number": "R-1", "issuer": "Acme GmbH", "date": "2026-01-02", "total": "5.00"}
    fields = {name: FieldValue(value=v, sure=True, confidence=1, source="text") for name, v in values.items()}
    first = site.seed("a.pdf", Outcome.ROUTED, "invoice", fields=fields, fully_read=True)
    again = site.seed("b.pdf", label="invoice", pages=2, fields=fields, fully_read=True)

    def after(record_id, act, **body):
        site.act(record_id, act, **body)
        record = record_of(site, record_id)
        return record["rule"], record["duplicate_of"], "same issuer" in record["reason"]

    assert after(first, "label", label="invoice") == ("sorted", None, False)
    assert after(again, "label", label="invoice") == ("twice", first, True)
    assert after(again, "fields", name="number", value="R-2") == ("sorted", None, False)
    assert after(again, "fields", name="number", value="R-1") == ("twice", first, True)
    site.act(again, "split", first_pages=[2])
    assert record_of(site, f"{again}-2")["duplicate_of"] is None


def test_the_export_has_the_fields_and_the_local_time(site):
    site.document(site.seed("a.pdf", fields=total("-595.00", sure=False)))
    (row,) = csv.DictReader(io.StringIO(site.http.get("/api/documents.csv").text))
    assert (row["total"], row["unsure_fields"], row["uploaded_at"][-6:]) == ("-595.00", "total", "+09:00")


def test_what_a_person_changed_does_not_count_as_routed_without_one(site):
    kept, corrected, rejected = (site.seed(f"{n}.pdf", Outcome.ROUTED) for n in range(3))
    site.act(kept, "label", label="letter")
    site.act(corrected, "label", label="form")
    site.act(rejected, "reject")
    arrivals = site.http.get("/api/overview").json()["arrivals"]
    assert [sum(step[kind] for step in arrivals) for kind in ("total", "automatic", "rejected")] == [3, 1, 1]


def test_a_lease_lasts_until_it_is_given_back_or_has_run_down(site):
    def let_pass(seconds):
        site.services.leases.edit(
            lambda leases: leases.update(
                {k: v._replace(seconds=v.seconds - seconds) for k, v in leases.items()}
            )
        )

    for name in "abc":
        site.seed(name)
    assert [lease(site, session, count=2) for session in "123"] == [["a", "b"], ["c"], []]
    lease(site, "1", count=0)
    let_pass(LEASE_SECONDS - 30)
    assert lease(site, "3") == ["a", "b"]
    let_pass(30)
    assert lease(site, "4") == ["c"]


def test_spare_documents_pass_to_a_colleague_who_has_none(site):
    ids = [site.seed(name) for name in "abcd"]
    assert (lease(site, "many", count=24), lease(site, "one")) == (list("abcd"), [])
    assert lease(site, "many", count=24, keep=ids, spare=ids[1:3]) == list("abd")
    assert lease(site, "one") == ["c"]


def test_an_undone_document_returns_to_whoever_undid_it(site):
    scan = site.seed("a")
    site.act(scan, "label", label="form")
    site.act(scan, "undo", seen=2, desk="mine")
    assert (lease(site, "other"), lease(site, "mine")) == ([], ["a"])
