"""What a closed queue holds, and the slips in a config that would close nothing."""

import json
import shutil

import pytest

from pipelines.domain.errors import UsageError
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Container, Guess, Mail, Outcome, PageExplanation, Record
from pipelines.domain.result import DocumentResult
from pipelines.samples.generate import as_scan
from pipelines.samples.kinds import letter
from pipelines.samples.phrases import Wording
from pipelines.samples.sheet import Sheet, to_pdf
from tests.support.console import ConsoleSite, as_, tokens
from workers.console.access import Person
from workers.console.requester import Requester
from workers.delivery.decide import closed_like_its_kind, route_results
from workers.feedback.cards import CandidateEvaluation, HeldOutScore, VersionCard
from workers.feedback.examples import example_name
from workers.feedback.runs import RetrainingResult, RetrainingRun, RunLog
from workers.review.start_checks import check_console
from workers.state.classes import ClassNotes

TOKENS = tokens({"clerk": "reviewer", "hr": "reviewer", "Bob.Smith": "uploader", "root": "admin"}, hr="staff")
ROUTES = [
    {"name": "personnel", "when": {"words": "grievance"}, "to": "out/hr/"},
    {"name": "letters", "when": {"label": "letter"}, "to": "out/letters/"},
    {"to": "out/{label}/"},
]


def site_with(folder, tiny, queue, **console):
    console = {"tokens": TOKENS, "queues": {"Personnel": {"groups": "staff"} | queue}} | console
    return ConsoleSite(folder, model=tiny, routes=ROUTES, console=console)


def is_open(site, record_id):
    return site.http.get(f"/api/documents/{record_id}", headers=as_("clerk")).status_code == 200


@pytest.mark.parametrize(
    ("queue", "console", "complaint"),
    [
        ({"label": "Invoice"}, {}, "did you mean 'invoice'"),
        ({"route": "personel"}, {}, "did you mean 'personnel'"),
        ({"route": "letters", "label": "invoice"}, {}, "take none of its classes"),
        ({"folder": "uploads/Bob.Smith/"}, {}, "nobody's uploads go to"),
        ({"folder": "scanroute-data/inbox/hr/"}, {}, "below the inbox"),
        ({"folder": "hr/*"}, {}, "below the inbox"),
        ({"folder": "hr/"}, {"tokens": {}}, "needs sign-in"),
    ],
)
def test_a_closed_queue_that_would_close_nothing_is_refused(tmp_path, tiny, queue, console, complaint):
    with pytest.raises(UsageError, match=complaint):
        check_console(site_with(tmp_path, tiny, queue, **console).settings)


def test_a_second_person_needs_sign_in(tmp_path, tiny):
    with pytest.raises(UsageError, match="one person without sign-in"):
        check_console(
            ConsoleSite(tmp_path, model=tiny, routes=[{"to": "out/", "second_person": True}]).settings
        )


def test_the_command_refuses_such_a_queue(tmp_path, tiny):
    site = site_with(tmp_path, tiny, {"label": "Invoice"})
    assert "console.queues.Personnel.label" in site.run("up", code=2).stderr


def test_a_member_uploads_into_their_queue_unless_they_say_otherwise(tmp_path, tiny):
    site = site_with(tmp_path, tiny, {"folder": "hr/"})
    with site.client() as client:

        def upload(person, **params):
            return client.post(
                "/api/uploads", params={"name": "a.pdf"} | params, content=b"%", headers=as_(person)
            )

        closed = upload("hr").json()["key"]
        assert closed.startswith("hr/uploads/hr/")
        assert upload("hr", queue="").json()["key"] == "uploads/hr/a.pdf"
        assert upload("clerk", queue="Personnel").status_code == 403
    scan = site.seed(closed)
    site.configure(console={"queues": {}})
    with site.client():
        assert not is_open(site, scan), "it stays closed when its queue is renamed or removed"


def test_closing_a_queue_closes_what_came_before_also_if_its_route_had_no_name(tmp_path, tiny):
    unnamed = [{key: value for key, value in route.items() if key != "name"} for route in ROUTES]
    site = ConsoleSite(tmp_path, model=tiny, routes=unnamed, console={"tokens": TOKENS})
    routed = site.seed("a.pdf", Outcome.ROUTED, text="a grievance", fully_read=True)
    unread, other = site.seed("b.pdf", text="a heading"), site.seed("c.pdf", text="hello", fully_read=True)
    with site.client():
        assert all(is_open(site, scan) for scan in (routed, unread, other))
    with site_with(tmp_path, tiny, {"route": "personnel"}).client() as site.http:
        assert [is_open(site, scan) for scan in (routed, unread, other)] == [False, False, True]


def test_a_document_that_was_handed_over_stays_closed_when_it_is_cut_or_rejected(tmp_path, tiny):
    site = site_with(tmp_path, tiny, {"route": "personnel"})
    cut, rejected = (site.seed(name, pages=2, fully_read=True) for name in ("a.pdf", "b.pdf"))
    with site.client() as client:
        client.headers.update(as_("clerk"))
        for scan in (cut, rejected):
            assert site.act(scan, "route", route="personnel")["documents"] == []
        assert site.act(cut, "route", route="personnel", seen=1)["decision"] == 2, "a repeat is no error"
        site.act(cut, "label", 404, label="letter", seen=2)
        client.headers.update(as_("hr"))
        parts = site.act(cut, "split", first_pages=[2])["documents"]
        site.act(rejected, "reject")
        assert not any(is_open(site, scan) for scan in (rejected, *(part["id"] for part in parts)))


@pytest.mark.parametrize("sidecar_first", [True, False])
def test_a_sidecar_that_waits_by_itself_is_closed_with_its_scan(tmp_path, tiny, sidecar_first):
    site = site_with(tmp_path, tiny, {"label": "resume"})
    sidecar, other = (
        site.seed(key, label=None, pages=None, content=b"<a/>") for key in ("a/x.XML", "b/x.xml")
    )
    with site.client():
        scan = site.seed("a/x.pdf", label="resume")
        if not sidecar_first:
            site.services.index.drop(sidecar)
        assert [is_open(site, record_id) for record_id in (scan, sidecar, other)] == [False, False, True]


def test_no_document_of_an_email_is_open_before_all_of_them_are_known(tmp_path, tiny):
    site = site_with(tmp_path, tiny, {"label": "resume"})
    inside = {"container": site.seed_container("a.eml"), "mail": Mail(sender="a@example.org")}
    quick, slow = (site.seed(f"a.eml/{name}", **inside) for name in ("1.pdf", "2.pdf"))
    container = site.seed_container("a.eml", members=(quick, slow)).id
    for order in ((container, slow), (slow, container)):
        shutil.rmtree(tmp_path / "index", ignore_errors=True)
        with site.client(indexed=False):
            for upload_id in order:
                assert not is_open(site, quick)
                site.services.updater.take_in(upload_id)
            assert is_open(site, quick)


def test_an_email_closes_and_opens_with_its_attachment(tmp_path, tiny):
    site = site_with(tmp_path, tiny, {"label": "resume"})
    container = site.seed("mail.eml", Outcome.REJECTED, label=None, pages=None, content=b"From: a")
    inside = {
        "container": Container(id=container, source="in/mail.eml"),
        "mail": Mail(sender="a@example.org"),
    }
    body, attachment = (
        site.seed(f"mail.eml/{name}", Outcome.ROUTED, **inside) for name in ("a.txt", "b.pdf")
    )
    with site.client() as client:
        client.headers.update(as_("hr"))
        decided = site.act(attachment, "label", label="resume")
        assert not any(is_open(site, scan) for scan in (container, body, attachment))
        site.act(attachment, "undo", seen=decided["decision"])
        assert all(is_open(site, scan) for scan in (container, body, attachment))


HR_ROUTES = [
    {"name": "twice", "when": {"duplicate": True}, "to": "out/duplicates/"},
    {"name": "personnel", "when": {"words": "grievance"}, "to": "out/hr/"},
    {"name": "pay", "when": {"label": ["payslip", "bonus"]}, "to": "out/pay/"},
    {"name": "desk", "when": {"prefix": "nowhere/"}, "to": "out/desk/"},
    {"to": "out/{label}/"},
]


@pytest.fixture(scope="module")
def hr(tmp_path_factory, tiny):
    """A member's console. `bonus` stands for a class that reviewers have made."""
    queues = {"Personnel": {"route": ["personnel", "pay"], "groups": "staff"}}
    queues["Hiring"] = {"label": "resume", "groups": "staff"}
    console, classes = {"tokens": TOKENS, "queues": queues}, {"payslip": {"titles": ["Payslip"]}}
    site = ConsoleSite(
        tmp_path_factory.mktemp("hr"), model=tiny, routes=HR_ROUTES, console=console, classes=classes
    )
    with site.client() as client:
        client.headers.update(as_("hr"))
        yield site


def read(site, key="a.pdf", *arguments, **facts):
    return site.seed(key, *arguments, **{"fully_read": True, "runners_up": []} | facts)


@pytest.mark.parametrize("form", [{"route": "desk"}, {"label": "letter"}])
def test_only_a_members_confirmed_act_opens_a_document(hr, form):
    scan = read(hr, label="resume")
    assert "Hiring" in hr.act(scan, "decide", 428, **form, open="ask")["detail"]

    hr.act(scan, "decide", **form)
    assert not is_open(hr, scan)
    opened = hr.act(scan, "decide", **form, open=True)
    assert is_open(hr, scan)
    hr.act(scan, "undo", seen=opened["decision"])
    assert not is_open(hr, scan)


@pytest.mark.parametrize(
    ("facts", "closed"),
    [
        ({"label": "payslip", "duplicate_of": "f" * 24}, True),
        ({"text": "a grievance", "duplicate_of": "f" * 24}, True),
        ({"fully_read": False, "duplicate_of": "f" * 24}, True),
        ({"duplicate_of": "f" * 24}, False),
        ({"label": "invoice", "explanation": [PageExplanation(page=1, title="payslip")]}, True),
        ({"text": "Acme Ltd\nSTRICTLY PRIVATE & CONFIDENTIAL\nDear Ms Lee"}, True),
        ({"text": "Persönlich/Vertraulich\nFrau Lee"}, True),
        ({"text": "Personal\nConfidential\n"}, True),
        ({"text": "This message is private and confidential.\nConfidential"}, False),
    ],
)
def test_copies_evidence_and_personal_mail_are_closed_also_when_they_are_routed(hr, facts, closed):
    assert is_open(hr, read(hr, "a.pdf", Outcome.ROUTED, **facts)) != closed


@pytest.mark.parametrize(
    ("queue", "key", "words", "rule"),
    [
        ({"route": "personnel"}, "a.pdf", "Private and confidential", None),
        ({"route": "personnel"}, "a.pdf", "Private and confidential\nA grievance", "personnel"),
        ({"route": "personnel"}, "a.pdf", "Confidential", "letters"),
        ({"folder": "hr/"}, "hr/a.pdf", "Private and confidential", "letters"),
        ({"label": "letter"}, "a.pdf", "Private and confidential", "letters"),
        ({"label": "resume"}, "a.pdf", "Private and confidential", None),
        ({"label": "resume", "groups": None}, "a.pdf", "Private and confidential", "letters"),
    ],
)
def test_personal_mail_takes_no_route_that_is_open_to_others(tmp_path, tiny, queue, key, words, rule):
    site, maybe = site_with(tmp_path, tiny, queue), [Guess(label="resume", confidence=0.03)]
    record = Record(
        id="0",
        source=key,
        sha256="0",
        outcome="routed",
        label="letter",
        reasons=(),
        pages=1,
        runners_up=maybe,
    )
    (routed,) = route_results(site.settings, site.state, [DocumentResult(record=record, text=words)], key)
    assert routed.record.rule == rule
    assert (routed.record.reason_code == "marked_personal") == (routed.route is None) == (rule is None)


def test_a_scan_is_read_for_a_personal_mark_though_its_class_needs_no_reading(tmp_path, tiny):
    sheet = Sheet("sans", 11, 70)
    letter(sheet, Wording(0))
    sheet.line("Private and confidential")
    as_scan(to_pdf([sheet])).save(tmp_path / "a.png")
    site = site_with(tmp_path, tiny, {"route": "all"})
    site.configure(routes=[{"to": "out/", "always": True}], text_check="never")
    assert json.loads(site.run("classify", "--json", "a.png").stdout)["reason_code"] == "marked_personal"


def test_a_member_routes_personal_mail_and_it_stays_closed(hr):
    marked = read(hr, text="Private and confidential", held=True, reason=[Reason.of("marked_personal")])
    hr.act(marked, "label", label="letter")
    assert hr.document(marked)["record"]["outcome"] == "routed" and not is_open(hr, marked)


@pytest.mark.parametrize(("name", "guess"), [("payslip_x.pdf", "letter"), ("locked.pdf", "payslip")])
def test_a_mail_with_a_locked_payslip_stays_closed_when_its_body_is_accepted(hr, name, guess):
    inside = {"container": hr.seed_container(f"{name}.eml"), "mail": Mail(sender="a@example.org")}
    body = read(hr, "m.eml/body.eml", label=guess, **inside)
    locked = read(hr, f"m.eml/{name}", Outcome.REJECTED, label=None, pages=None, content=b"%PDF", **inside)
    hr.services.updater.reconcile()

    hr.act(body, "label", label="letter")

    assert not is_open(hr, body) and not is_open(hr, locked)


def arriving(site, **facts):
    record = Record(
        **{"id": "0", "source": "", "sha256": "0", "outcome": "routed", "reasons": (), "pages": 1} | facts
    )
    return closed_like_its_kind(site.settings, site.state, ClassNotes(site.state).closed(), record)


def test_a_class_that_is_made_from_a_closed_document_belongs_to_its_queue_also_under_a_new_name(hr):
    hr.act(read(hr, label="resume"), "label", label="appraisal")
    assert arriving(hr, label="appraisal").kept_in == ("Hiring",)

    assert hr.http.post("/api/classes/rename", json={"old": "appraisal", "new": "letter"}).status_code == 400
    hr.http.post("/api/classes/rename", json={"old": "appraisal", "new": "rating"}).raise_for_status()
    assert arriving(hr, label="rating").kept_in == ("Hiring",)
    assert arriving(hr, label="letter").kept_in == ()


def test_a_class_that_an_earlier_release_made_from_closed_documents_alone_belongs_to_their_queue(hr):
    for label, text in (("warning", "a grievance"), ("notice", "a grievance"), ("notice", "hello")):
        read(hr, "a.pdf", Outcome.ROUTED, label, text=text, decided_by="hr")
    hr.services.updater.reconcile()

    hr.services.close_classes_of_closed_documents()

    assert [arriving(hr, label=label).kept_in for label in ("warning", "notice")] == [("Personnel",), ()]


def test_the_same_bytes_are_closed_wherever_they_come_in_again(hr):
    first = read(hr)
    hr.act(first, "route", route="personnel")
    sha256 = hr.document(first)["record"]["sha256"]
    assert arriving(hr, sha256=sha256, duplicate_of=first).kept_in == ("Personnel",)


def test_no_renaming_takes_documents_out_of_a_closed_queue_or_into_an_outsiders(hr):
    for label in ("bonus", "flyer"):
        hr.act(read(hr), "label", label=label)

    def rename(person, old, new):
        return hr.http.post("/api/classes/rename", json={"old": old, "new": new}, headers=as_(person))

    assert "would lose" in rename("hr", "bonus", "award").json()["detail"]
    assert rename("clerk", "flyer", "payslip").status_code == 403


def test_an_outsider_is_told_only_of_the_documents_that_they_can_list(hr):
    ids = [read(hr), read(hr, label="resume"), hr.seed_container("b.zip").id]
    hr.services.updater.reconcile()
    clerk = Requester(hr.services, Person(name="clerk", role="reviewer"))
    assert clerk.view.count_in(ids) == 1


def test_the_model_page_gives_an_outsider_no_figure_that_counts_closed_documents(tmp_path, tiny):
    site = site_with(tmp_path, tiny, {"folder": "hr/"})
    scans = [read(site, key, Outcome.ROUTED, decided_by="hr") for key in ("a.pdf", "hr/b.pdf", "hr/c.pdf")]
    score = HeldOutScore(right=1, routed=1, routed_wrongly=0, errors_foreseen=0)
    comparison = CandidateEvaluation(held_out=4711, current=score, candidate=score)
    names = [example_name(site.state.latest(scan).records[0]) for scan in scans]
    facts = {"version": "learnt", "comparison": comparison}
    with site.client() as client:
        versions = site.services.versions
        versions.promote(VersionCard(**facts, parent="", labels=["letter"], made_by="root", trained_on=names))
        result = RetrainingResult(**facts, promoted=True, examples=3, message="Of 4711 decisions")
        RunLog(versions, site.state.store).write(RetrainingRun(by="root", result=result))

        for person, examples in (("clerk", 1), ("hr", 3)):
            page, answer = (client.get(path, headers=as_(person)) for path in ("/model", "/api/model"))
            assert answer.json()["learnt"][0]["examples"] == examples and f"{examples} example" in page.text
            assert ("4711" in page.text) == ("4711" in answer.text) == (person == "hr")


@pytest.mark.parametrize(
    "queue", [{"label": "invoice"}, {"route": ["personnel", "letters"]}, {"folder": "hr/"}]
)
def test_an_outsider_is_offered_a_closed_queue_once_and_hands_a_document_over(tmp_path, tiny, queue):
    site = site_with(tmp_path, tiny, queue)
    scan = site.seed("stray.pdf", Outcome.ROUTED, "memo", fully_read=True, runners_up=[])
    with site.client() as client:
        client.headers.update(as_("clerk"))
        assert client.get("/review").text.count('<option value="Personnel"') == 1
        handed = site.act(scan, "decide", route="Personnel")
        assert not is_open(site, scan)
        (waiting,) = client.get("/api/review?queue=Personnel", headers=as_("hr")).json()["documents"]
        assert waiting["reason"].startswith("clerk has handed it over")
        site.act(scan, "undo", seen=handed["decision"])
        assert site.document(scan)["record"]["outcome"] == "routed"
