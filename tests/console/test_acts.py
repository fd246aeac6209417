"""Acts that carry several things, the second person, and renaming. No fleet runs."""

import html

import pytest

from pipelines.classifier.renaming import renamed
from pipelines.domain.fields import FieldValue
from pipelines.domain.prediction import Prediction
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess, Outcome, PageExplanation, Seam
from pipelines.samples.generate import sample_pdf
from tests.support.console import ConsoleSite, as_, tokens
from workers.state.state import decision_key

ROUTES = [
    {
        "name": "approver",
        "when": {"label": "invoice", "fields": {"total": {"above": 1000}}},
        "to": "approve/",
        "second_person": True,
    },
    {"name": "legal", "when": {"prefix": "nowhere/"}, "to": "legal/"},
    {"name": "sorted", "to": "sorted/{label}/", "include": "fields"},
]
IBAN, OTHER_IBAN = "DE89370400440532013000", "GB29NWBK60161331926819"


@pytest.fixture(scope="module")
def office(tmp_path_factory, tiny):
    console = {"tokens": tokens({"ann": "reviewer", "ben": "reviewer"})}
    site = ConsoleSite(tmp_path_factory.mktemp("acts"), model=tiny, routes=ROUTES, console=console)
    with site.client():
        yield site


@pytest.fixture
def site(office):
    return by("ann", office)


def by(person, site):
    site.http.headers.update(as_(person))
    return site


def invoice(site, outcome=Outcome.ROUTED, *, sure=True, pages=1, **values):
    fields = {
        name: FieldValue(value=v, sure=sure, confidence=0.7, source="ocr") for name, v in values.items()
    }
    return site.seed("a.pdf", outcome, "invoice", fields=fields, fully_read=True, pages=pages)


def record_of(site, record_id):
    return site.document(record_id)["record"]


def given(**values):
    return {name: {"value": value} for name, value in values.items()}


def test_class_values_and_cuts_are_saved_together_or_not_at_all(site):
    scan = invoice(site, Outcome.REVIEW, pages=3, total="5.00")
    form = {"label": "invoice", "cuts": [3]}

    site.act(scan, "decide", 400, **form, fields=given(total="7.00", date="soon"))
    assert site.state.latest(scan).number == 1
    first, second = site.act(scan, "decide", **form, fields=given(total="7.00"))["documents"]

    assert (first["outcome"], first["pages"], first["fields"]["total"]) == ("routed", 2, "7.00")
    assert second["outcome"] == "review" and second["label"] and second["confidence"], (
        "the new part has a guess"
    )


def test_a_value_says_who_changed_it_from_what_or_who_confirmed_it(site):
    scan = invoice(site, total="5.00", number="R-1")
    site.act(scan, "decide", fields=given(total="7.00", number="R-1"))
    by("ben", site).act(scan, "decide", fields=given(total="7.00"))

    total, number = (record_of(site, scan)["fields"][name] for name in ("total", "number"))
    assert (total["was"], total["corrected_by"], total["confirmed_by"]) == ("5.00", "ann", "ben")
    assert number["confirmed_by"] == "ann" and "was" not in number
    offered = html.unescape(site.http.get(f"/documents/{scan}").text)
    assert '{"detail": "before the change", "value": "5.00"}' in offered


def test_a_value_that_is_saved_twice_is_undone_at_once(site):
    scan = invoice(site, total="5.00")
    for _ in range(2):
        site.act(scan, "decide", fields=given(total="7.00"))
    assert site.state.latest(scan).number == 2

    site.act(scan, "undo", seen=2)

    assert record_of(site, scan)["fields"]["total"]["value"] == "5.00"


def test_ones_own_saved_value_is_no_conflict_and_renews_the_reason(site):
    scan = invoice(site, total="5.00", sure=False)
    assert record_of(site, scan)["reason_code"] == "route_in_doubt"
    site.act(scan, "fields", seen=1, name="total", value="5.00")
    assert record_of(site, scan)["reason_code"] == "values_settled"

    assert "ann" in by("ben", site).act(scan, "label", 409, seen=1, label="invoice")["detail"]
    assert by("ann", site).act(scan, "label", seen=1, label="invoice")["documents"][0]["outcome"] == "routed"


def test_another_class_has_the_fields_read_again_but_keeps_what_a_person_gave(site):
    stale = {"total": FieldValue(value="1.00", sure=True, confidence=1, source="ocr")}
    scan = site.seed("a.pdf", content=sample_pdf("invoice", 2), fields=stale, fully_read=True)
    site.act(scan, "fields", name="number", value="R-9")

    site.act(scan, "route", route="legal", label="invoice")

    fields = record_of(site, scan)["fields"]
    assert fields["number"]["value"] == "R-9" and fields["total"]["value"] not in ("", "1.00")


def test_confirming_unchanged_cuts_settles_them(site):
    scan = site.seed("a.pdf", pages=2, doubtful_seams=[Seam(page=2, probability=0.4)], held=True)
    for _ in range(2):
        site.act(scan, "split", first_pages=[1])
        assert record_of(site, scan)["doubtful_seams"] == []


def test_a_stale_list_of_cuts_does_not_take_back_a_colleagues_work(site):
    scan = site.seed("a.pdf", pages=7)
    site.act(scan, "split", first_pages=[2, 3, 4, 6])
    (joined,) = by("ben", site).act(f"{scan}-2", "decide", joins=[3], label="form")["documents"]

    by("ann", site).act(f"{scan}-5", "split", 409, first_pages=[2, 3, 4, 6, 7])
    site.act(f"{scan}-5", "decide", seen=2, cuts=[7])

    parts = site.document(joined["id"])["parts"]
    assert [part["first_page"] for part in parts] == [1, 2, 4, 6, 7] and parts[1] == joined
    site.act(joined["id"], "split", first_pages=[2, 4, 6, 7])


@pytest.mark.parametrize(
    "form", [{"fields": given(total="5.00")}, {"label": "form"}, {"route": "legal"}, {"reject": ""}]
)
def test_one_person_cannot_take_a_document_away_from_its_approver(site, form):
    scan = invoice(site, total="5000.00")
    decides = form if "fields" not in form else {"label": "invoice"}

    for said in (form, decides):
        site.act(scan, "decide", **said)
        record = record_of(site, scan)
        assert (record["outcome"], record["reason_code"]) == ("review", "leaves_guarded_route")
    by("ben", site).act(scan, "decide", **decides)

    record = record_of(site, scan)
    assert record["outcome"] != "review" and record["rule"] != "approver"


def test_a_total_that_is_lowered_while_it_waits_needs_a_second_person_and_one_that_is_confirmed_does_not(
    site,
):
    high, low = (invoice(site, total=total, sure=False) for total in ("5000.00", "5.00"))
    for scan in (high, low):
        site.act(scan, "fields", name="total", value="5.00")
        site.act(scan, "label", label="invoice")
    assert [record_of(site, scan)["outcome"] for scan in (high, low)] == ["review", "routed"]


def test_a_changed_account_needs_a_second_person(site):
    scan = invoice(site, total="5000.00", iban=IBAN)
    site.act(scan, "fields", name="iban", value=OTHER_IBAN)
    site.act(scan, "route", route="approver", label="invoice")
    assert record_of(site, scan)["reason_code"] == "passes_changed_account"
    assert site.document(scan)["timeline"][-1]["what"] == "Passed to a second person"

    by("ben", site).act(scan, "label", label="invoice")
    assert record_of(site, scan)["rule"] == "approver"


def test_an_upload_that_lost_a_page_is_mended_and_a_bad_record_keeps_out_no_other(site):
    scan, garbled, sound = (site.seed(f"{name}.pdf", pages=4) for name in "abc")
    site.act(scan, "split", first_pages=[2, 3, 4])
    cut = site.state.latest(scan)
    one, two, three, _ = cut.records
    crossed = (one, two, three.model_copy(update={"id": two.id}))
    site.state.add_decision(cut.model_copy(update={"number": 3, "records": crossed}))
    site.state.store.put(decision_key(garbled, 1), b'{"number": ')

    site.services.updater.reconcile()

    mended = site.state.latest(scan)
    assert mended.has_each_page_once and [record.revision for record in mended.records] == [2, 4, 4, 4]
    assert site.services.index.versions("").keys() >= {scan, sound}


def rename(site, status=200, path="", **body):
    answer = site.http.post(f"/api/classes/rename{path}", json=body)
    assert answer.status_code == status, answer.text
    return answer.json()


def folders(site, scans):
    return [record_of(site, scan)["destinations"][0].split("/")[-2] for scan in scans]


def test_a_renamed_class_takes_the_models_documents_along_and_can_get_its_name_back(site):
    scans = [site.seed("a.pdf"), site.seed("b.pdf", Outcome.ROUTED, "lease")]
    site.act(scans[0], "label", label="lease")
    site.services.updater.reconcile()

    preview = rename(site, old="lease", new="tenancy", dry_run=True)
    assert (preview["merges"], [*preview["folders"].values()]) == (False, [2])
    assert folders(site, scans) == ["lease"] * 2
    assert [rename(site, old="lease", new="tenancy")["documents"] for _ in "12"] == [2, 0]

    scans.append(site.seed("c.pdf"))
    site.act(scans[2], "label", label="lease")
    assert folders(site, scans) == ["tenancy"] * 3
    assert record_of(site, scans[1])["decided_by"] is None
    rename(site, path="/undo", old="lease")
    assert folders(site, scans) == ["lease"] * 3


def test_undoing_a_merge_moves_back_only_what_it_moved(site):
    scans = [site.seed("a.pdf", Outcome.ROUTED, label) for label in ("deed", "resume")]
    site.services.updater.reconcile()
    rename(site, old="deed", new="resume")
    assert folders(site, scans) == ["resume", "resume"]

    rename(site, path="/undo", old="deed")

    assert folders(site, scans) == ["deed", "resume"]
    assert "deed" not in site.http.get("/api/classes/renamed").json()


def test_renaming_a_class_changes_no_spot_check(tmp_path, tiny):
    def figures():
        overview = site.http.get("/api/overview").json()
        automatic = sum(hour["automatic"] for hour in overview["arrivals"])
        return overview["precision"]["checked"], overview["precision"]["right"], automatic

    site = ConsoleSite(tmp_path, model=tiny, console={"spot_check": 1})
    right, wrong, relabelled, _ = (site.seed("a.pdf", Outcome.ROUTED, "lease") for _ in range(4))
    with site.client():
        for scan, label in ((right, "lease"), (wrong, "memo"), (relabelled, "lease"), (relabelled, "memo")):
            site.act(scan, "label", label=label)
        assert figures() == (3, 1, 2)
        for old, new in (("lease", "tenancy"), ("tenancy", "letter")):
            assert rename(site, old=old, new=new)["documents"] == 2
            assert figures() == (3, 1, 2)


def test_a_page_between_two_merged_classes_is_sure_of_the_one_that_is_left():
    guesses = (Guess(label="lettre", confidence=0.5), Guess(label="letter", confidence=0.49))
    seen = PageExplanation(page=1, text=guesses[0], threshold=0.9)
    torn = Prediction(guesses=guesses, sure=False, reason=Reason.of("blank"), explanation=seen, wants=None)

    merged = renamed(torn, {"lettre": "letter"})

    assert (merged.sure, merged.guesses) == (True, (Guess(label="letter", confidence=0.99),))
    assert not renamed(torn, {"lettre": "note"}).sure
