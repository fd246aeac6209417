"""A fleet with two consoles, each with an index of its own, through HTTP and `scanroute.Client`."""

import re
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

import scanroute
from pipelines.domain.record import Outcome
from pipelines.samples.generate import sample_pdf
from pipelines.system.cores import usable_cores
from tests.support.console import ConsoleSite, as_, tokens
from tests.support.fleet import SCANROUTE
from tests.support.servers import eventually, serving
from workers.console.routes.classify import REQUESTS_A_CORE
from workers.queue.run_folder import free_port

INVOICE = sample_pdf("invoice", 1000)


class SecondConsole:
    def __init__(self, site):
        self._site, self._port, self._running = site, free_port(), ExitStack()
        self.url = f"http://127.0.0.1:{self._port}"
        self.http = httpx2.Client(base_url=self.url, timeout=120, trust_env=False, headers=as_("root"))

    def start(self):
        own = {"SCANROUTE_CONSOLE__PORT": str(self._port), "SCANROUTE_CONSOLE__INDEX": "second-index"}
        self._running.enter_context(serving([SCANROUTE, "console"], self._port, self._site.folder, own))

    def stop(self):
        self._running.close()


@pytest.fixture(scope="module")
def site(tmp_path_factory, tiny):
    console = {"tokens": tokens({"root": "admin", "sender": "uploader"})}
    site = ConsoleSite(tmp_path_factory.mktemp("http"), model=tiny, console=console, limits={"megabytes": 1})
    site.http.headers.update(as_("root"))
    with site.serving():
        yield site


@pytest.fixture(scope="module")
def second(site):
    (console := SecondConsole(site)).start()
    yield console
    console.stop()


def classify(site, content, person="sender", **query):
    return site.http.post("/api/classify", params=query, content=content, headers=as_(person))


def test_the_endpoint_gives_the_records_of_the_python_api_and_stores_nothing(site):
    [answer] = classify(site, INVOICE, "root", name="a.pdf", include=["fields", "text,items"]).json()
    with scanroute.Classifier(site.folder / "scanroute.yaml") as classifier:
        [record] = classifier.classify(INVOICE, name="a.pdf", include=["fields", "text", "items"])
    moments = {"timings": {}, "uploaded_at": None}
    assert answer | moments == record.model_dump(mode="json") | moments
    assert answer["label"] == "invoice" and answer["fields"]["total"]["value"]
    kept = b"".join([*site.files("").values(), *map(str.encode, site.files(""))])
    assert INVOICE not in kept and answer["sha256"].encode() not in kept


def test_the_endpoint_names_what_is_wrong(site):
    assert classify(site, INVOICE, person="nobody").status_code == 401
    assert classify(site, bytes(1_000_001)).status_code == 413
    assert "feilds" in classify(site, INVOICE, include="feilds").json()["detail"]
    assert "--data-binary" in site.http.post("/api/classify", files={"file": INVOICE}).json()["detail"]
    for content in (b"", b"no document"):
        assert [record["outcome"] for record in classify(site, content).json()] == ["rejected"]


def test_a_flood_is_refused_while_pages_are_served(site):
    head = "POST /api/classify HTTP/1.1\r\nHost: localhost\r\nAuthorization: {Authorization}\r\n"
    address, count = ("127.0.0.1", site.http.base_url.port), REQUESTS_A_CORE * usable_cores() + 1
    with ExitStack() as stack:
        senders = [stack.enter_context(socket.create_connection(address)) for _ in range(count)]
        for sender in senders:
            sender.sendall(head.format(**as_("sender")).encode() + b"Content-Length: 1000\r\n\r\n%PDF")
        [refused], _, _ = select.select(senders, [], [], 120)
        assert refused.recv(100).startswith(b"HTTP/1.1 429")
        assert classify(site, b"x").headers["Retry-After"]
        assert site.http.get("/documents").status_code == 200
    eventually(lambda: classify(site, b"x").status_code == 200)
    assert "request failed" not in site.log()


def test_the_manual_s_examples_run(site, monkeypatch, capsys):
    (site.folder / "invoice.pdf").write_bytes(INVOICE)
    monkeypatch.chdir(site.folder)
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    program = "\n".join(re.findall(r"(?s)```python\n(.*?)```", page))
    exec(program.replace('"http://127.0.0.1:8080", token=None', f'"{site.url}", "{"sender" * 10}"'), {})
    printed = capsys.readouterr().out
    assert "missing.pdf does not exist" in printed and "inbox/uploads/sender/invoice.pdf" in printed


def test_a_client_searches_page_by_page_and_is_told_of_its_mistakes(site, monkeypatch):
    monkeypatch.setattr("scanroute.client.PAGE_SIZE", 2)
    ids = {site.seed(f"{number}.pdf", Outcome.ROUTED, text="walrus") for number in range(5)}
    with scanroute.Client(site.url, "root" * 10) as client:
        eventually(lambda: {record.id for record in client.search("walrus", label="letter")} == ids)
        assert not list(client.search("walrus", fields="total>5"))
        for call in (
            lambda: client.wait("forged"),
            lambda: client.submit("missing.pdf"),
            lambda: client.record("1"),
        ):
            with pytest.raises(scanroute.UsageError):
                call()
    with pytest.raises(scanroute.UsageError, match="Sign in"):
        scanroute.Client(site.url).submit(INVOICE)
    with pytest.raises(scanroute.ScanrouteError, match="does not answer"):
        scanroute.Client(f"http://127.0.0.1:{free_port()}").submit(INVOICE)


def test_two_consoles_share_leases_and_tickets_through_a_restart(site, second):
    def lease(console, desk):
        asked = {"desk": desk, "count": 1, "label": "memo"}
        return [document["id"] for document in console.http.post("/api/review/hand", json=asked).json()]

    older, newer = (site.seed(f"{name}.pdf", label="memo") for name in ("older", "newer"))
    for console in (site, second):
        eventually(lambda http=console.http: http.get("/api/review?label=memo").json()["count"] == 2)
    assert (lease(second, "a"), lease(site, "b")) == ([older], [newer])

    second.stop()
    ticket = scanroute.Client(site.url, "sender" * 10).submit(sample_pdf("letter", 1000), name="a.pdf")
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(scanroute.Client(second.url, "sender" * 10).wait, ticket)
        second.start()
        assert [record.label for record in waiting.result()] == ["letter"]
    assert lease(second, "c") == lease(site, "c") == []

    site.act(older, "label", label="letter")
    assert lease(second, "a") == []


def test_signing_out_on_one_console_ends_the_session_on_the_other(site, second):
    with httpx2.Client(trust_env=False) as browser:
        cookie = {
            "Cookie": browser.post(f"{site.url}/sign-in", data={"token": "root" * 10}).headers["Set-Cookie"]
        }
        assert browser.get(f"{second.url}/api/overview", headers=cookie).status_code == 200
        browser.post(f"{site.url}/sign-out", headers=cookie)
        assert browser.get(f"{second.url}/api/overview", headers=cookie).status_code == 401
