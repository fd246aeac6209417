"""Every endpoint against every role, with a document of each closed kind."""

import re

import pytest
from fastapi.routing import APIRoute

from pipelines.domain.record import Guess, Mail, Outcome, PageExplanation
from tests.support.console import ConsoleSite, as_, tokens
from workers.console.access import ROLES
from workers.console.app import ROUTERS

PEOPLE = {
    "sender": "uploader",
    "stranger": "uploader",
    "clerk": "reviewer",
    "hr": "reviewer",
    "root": "admin",
}
ROUTES = [
    {"name": "grievances", "when": {"words": "grievance"}, "to": "out/grievances/"},
    {"name": "pay", "when": {"label": "form"}, "to": "out/pay/"},
    {"name": "rest", "to": "out/sorted/{label}/"},
]
QUEUES = {
    "Personnel": {"route": ["grievances", "pay"], "groups": "personnel"},
    "Board": {"folder": "Board/", "groups": "board"},
    "Finance": {"label": "invoice"},
}
# A decision that nobody has seen, so that no request of the table changes anything.
ACT = {"seen": 99, "label": "letter", "route": "rest", "name": "total", "value": "1", "first_pages": []}
# The least role that each endpoint needs, and what to send it. None is for those that come before sign-in.
ENDPOINTS = {
    "GET /sign-in": (None, {}),
    "POST /sign-in": (None, {}),
    "GET /sign-in/provider": (None, {}),
    "GET /sign-in/callback": (None, {}),
    "POST /sign-out": (None, {}),
    "GET /": ("uploader", {}),
    "POST /api/classify": ("uploader", {}),
    "GET /upload": ("uploader", {}),
    "POST /api/uploads": ("uploader", {"params": {"name": "empty.pdf"}}),
    "POST /api/uploads/progress": ("uploader", {"json": {"tickets": []}}),
    "GET /documents": ("uploader", {}),
    "GET /api/documents": ("uploader", {"params": {"q": "printed"}}),
    "GET /api/documents.csv": ("uploader", {}),
    "GET /api/items.csv": ("uploader", {}),
    "GET /documents/{id}": ("uploader", {}),
    "GET /api/documents/{id}": ("uploader", {}),
    "GET /api/documents/{id}/similar": ("uploader", {}),
    "GET /api/documents/{id}/pages/{number}": ("uploader", {"params": {"size": "small"}}),
    "GET /api/documents/{id}/original": ("uploader", {}),
    "GET /api/documents/{id}/file": ("uploader", {}),
    "GET /api/documents/{id}/pages/{number}/text": ("reviewer", {}),
    "GET /api/documents/{id}/pages/{number}/words": ("reviewer", {}),
    "GET /documents/{id}/contents": ("uploader", {}),
    "GET /api/documents/{id}/contents": ("uploader", {}),
    "GET /api/fields/{name}/entries": ("reviewer", {"params": {"q": "a"}}),
    "GET /documents/{id}/split": ("reviewer", {}),
    "GET /review": ("reviewer", {}),
    "GET /review/sheet": ("reviewer", {}),
    "GET /review/card/{id}": ("reviewer", {}),
    "GET /review/tile/{id}": ("reviewer", {}),
    "GET /review/groups": ("reviewer", {}),
    "GET /api/review/groups": ("reviewer", {}),
    "GET /api/review": ("reviewer", {}),
    "POST /api/review/hand": ("reviewer", {"json": {"desk": "1", "count": 60}}),
    "POST /api/documents/{id}/decide": ("reviewer", {"json": ACT}),
    "POST /api/documents/{id}/label": ("reviewer", {"json": ACT}),
    "POST /api/documents/{id}/route": ("reviewer", {"json": ACT}),
    "POST /api/documents/{id}/reject": ("reviewer", {"json": ACT}),
    "POST /api/documents/{id}/fields": ("reviewer", {"json": ACT}),
    "POST /api/documents/{id}/split": ("reviewer", {"json": ACT}),
    "POST /api/documents/{id}/undo": ("reviewer", {"json": ACT}),
    "POST /api/documents/{id}/retry": ("reviewer", {}),
    "POST /api/labels": ("reviewer", {"json": []}),
    "GET /api/classes": ("reviewer", {}),
    "POST /api/classes/rename": ("reviewer", {"json": {"old": "none", "new": "other"}}),
    "GET /api/classes/renamed": ("reviewer", {}),
    "POST /api/classes/rename/undo": ("reviewer", {"json": {"old": "none"}}),
    "GET /api/overview": ("reviewer", {}),
    "GET /model": ("reviewer", {}),
    "GET /api/model": ("reviewer", {}),
    "POST /api/read": ("admin", {}),
    "POST /api/model/retrain": ("admin", {}),
    "POST /api/model/replay": ("admin", {}),
    "POST /api/model/use": ("admin", {}),
    "GET /api/configs/{version}": ("admin", {}),
    "GET /documents/{id}/erased": ("admin", {}),
    "GET /api/documents/{id}/erased": ("admin", {}),
    "DELETE /api/documents/{id}": ("admin", {}),
}
OPEN = {"own", "plain", "twin", "zipped"}
PERSONNEL = {
    "worded",
    "waiting",
    "misguessed",
    "titled",
    "part",
    "attachment",
    "body",
    "zippedpay",
    "innerzip",
    "uploaded",
}
SEEN = {"sender": {"own"}, "stranger": set(), "clerk": OPEN, "hr": OPEN | PERSONNEL}
SEEN["root"] = SEEN["hr"] | {"board"}


@pytest.fixture(scope="module")
def office(tmp_path_factory, tiny):
    console = {"tokens": tokens(PEOPLE, hr="personnel"), "queues": QUEUES}
    site = ConsoleSite(tmp_path_factory.mktemp("office"), model=tiny, routes=ROUTES, console=console)
    ids = {}

    def seed(name, folder="", outcome=Outcome.REVIEW, text="", **facts):
        facts = {"runners_up": [Guess(label="form", confidence=0.001)], "fully_read": True} | facts
        ids[name] = site.seed(
            f"{folder}named{name}.pdf", outcome, text=f"printed word{name}x {text}", **facts
        )

    in_mail = {"container": site.seed_container("a.eml"), "mail": Mail(sender="kim@example.org")}
    in_zip = {"container": site.seed_container("b.zip")}
    seed("own", "uploads/sender/")
    seed("plain", "boardroom/", reason="This may be letter (90%) or form (0%).")
    seed("board", "board/2027/")
    seed("worded", outcome=Outcome.ROUTED, text="grievance")
    seed("twin", duplicate_of=ids["worded"], reason=f"It has the same issuer and number as {ids['worded']}.")
    seed("waiting", text="grievance")
    seed(
        "misguessed",
        label="invoice",
        explanation=[PageExplanation(page=1, text=Guess(label="form", confidence=0.3))],
    )
    seed("titled", explanation=[PageExplanation(page=1, title="form")])
    seed("part", pages=2, text="grievance\fnothing of note")
    seed("body", outcome=Outcome.ROUTED, **in_mail)
    seed("attachment", outcome=Outcome.ROUTED, label="form", **in_mail)
    seed("zipped", **in_zip)
    seed("innerzip", outcome=Outcome.REJECTED, label=None, pages=None, content=b"PK", **in_zip)
    seed("zippedpay", outcome=Outcome.ROUTED, label="form", **in_zip)
    with site.client() as client:
        key = client.post("/api/uploads?name=a.pdf", content=b"%PDF", headers=as_("hr")).json()["key"]
        seed("uploaded", key.removesuffix("a.pdf"))
        cut = client.post(
            f"/api/documents/{ids['part']}/split", json={"seen": 1, "first_pages": [2]}, headers=as_("hr")
        )
        ids["part"] = cut.json()["documents"][1]["id"]
        site.services.updater.reconcile()
        yield client, ids


def test_the_table_has_every_endpoint():
    routes = [route for router in ROUTERS for route in router.routes if isinstance(route, APIRoute)]
    served = {f"{method} {route.path}" for route in routes for method in route.methods}
    assert served == {re.sub("/(card|tile)/", "/{fragment}/", endpoint) for endpoint in ENDPOINTS}


@pytest.mark.parametrize("endpoint", [endpoint for endpoint, (role, _) in ENDPOINTS.items() if role])
def test_an_endpoint_needs_its_role_and_shows_nothing_that_is_closed(office, endpoint):
    client, ids = office
    (least, arguments), (method, template) = ENDPOINTS[endpoint], endpoint.split()

    def ask(person, document):
        record_id = ids[document]
        if template.endswith("/contents"):
            record = client.get(f"/api/documents/{record_id}", headers=as_("root")).json()["record"]
            record_id = (record["container"] or record)["id"]
        path = template.format(id=record_id, name="issuer", version="0" * 12, number=1 + (document == "part"))
        return client.request(method, path, headers=as_(person) if person else {}, **arguments)

    assert ask(None, "plain").status_code == ask("nobody", "plain").status_code == 401
    for person, role in PEOPLE.items():
        if ROLES.index(role) < ROLES.index(least):
            assert ask(person, "own").status_code == 403, person
            continue
        if least == "admin":
            continue
        closed = ids.keys() - SEEN[person]
        secrets = [text for name in closed for text in (ids[name], f"named{name}.", f"word{name}x")]
        secrets += ["out/pay", "out/grievances"] if person == "clerk" else []
        for document in ids if "{id}" in template else ["plain"]:
            answer = ask(person, document)
            assert answer.status_code < 500, (person, document)
            has_no_such_page = document == "innerzip" and "{number}" in template
            if template.endswith("/contents"):
                shows_one = {"zipped", "innerzip", "zippedpay"} if "zipped" in SEEN[person] else set()
                shows_one |= {"body", "attachment"} & SEEN[person]
                assert (answer.status_code == 200) == (document in shows_one), (person, document)
            elif "{id}" in template and arguments != {"json": ACT} and not has_no_such_page:
                assert (answer.status_code == 404) == (document in closed), (person, document)
            if answer.headers.get("content-type", "").startswith(("text", "application/json")):
                assert not [secret for secret in secrets if secret in answer.text], (person, document)
                if role != "admin" and person != "hr":
                    assert not re.search(r"(?<![<\w/])form(?![\w>])", answer.text), (person, document)
        client.post("/api/review/hand", json={"desk": "1", "count": 0}, headers=as_(person))


@pytest.mark.parametrize("person", PEOPLE)
def test_a_person_finds_all_that_is_open_to_them(office, person):
    client, ids = office
    listed = client.get("/api/documents.csv", headers=as_(person)).text
    assert {name for name, record_id in ids.items() if record_id in listed} == SEEN[person]


@pytest.mark.parametrize("act", ["decide", "label", "route", "reject", "fields", "split", "undo"])
def test_an_outsider_cannot_decide_on_a_closed_document(office, act):
    client, ids = office
    answer = client.post(
        f"/api/documents/{ids['waiting']}/{act}", json=ACT | {"seen": 1}, headers=as_("clerk")
    )
    assert answer.status_code == 404
    bulk = [{"id": ids["waiting"], "seen": 1, "label": "letter"}]
    assert client.post("/api/labels", json=bulk, headers=as_("clerk")).json()[0]["error"]
    assert client.get(f"/api/documents/{ids['waiting']}", headers=as_("hr")).json()["decision"] == 1
