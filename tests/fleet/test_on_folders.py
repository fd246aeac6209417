"""One fleet on folders, given what a mailroom gives it. Each test has uploads of its own."""

import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdfium2
import pytest

from tests.support.fleet import Site, records_in
from tests.support.scans import batch, scan
from tests.support.servers import eventually
from tests.support.smtp import smtp_server


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(500 if len(self.server.calls) == 1 else 204)
        self.end_headers()


@pytest.fixture(scope="module")
def webhook():
    with HTTPServer(("127.0.0.1", 0), Webhook) as server:
        server.calls = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def postbox(tmp_path_factory):
    with smtp_server(tmp_path_factory.mktemp("smtp"), "smtp") as postbox:
        yield postbox


@pytest.fixture(scope="module")
def site(tiny, webhook, postbox, tmp_path_factory):
    site = Site(
        tmp_path_factory.mktemp("site"),
        model=tiny,
        target_precision=0.8,
        routes=[
            {
                "when": {"prefix": "twice/", "duplicate": True},
                "always": True,
                "to": "scanroute-data/duplicates",
            },
            {
                "when": {"prefix": "read/", "words": "invoice"},
                "to": "scanroute-data/read",
                "include": ["text", "searchable_pdf"],
            },
            {"when": {"prefix": "both/"}, "to": ["scanroute-data/first", "scanroute-data/second"]},
            {"when": {"prefix": "post/"}, "to": "mailto:legal@example.org", "include": ["items"]},
            {"when": {"prefix": "lost/"}, "to": "mailto:gone@example.org"},
            {"to": "scanroute-data/sorted/{label}"},
        ],
        smtp=postbox.settings,
        notify={"webhook": f"http://127.0.0.1:{webhook.server_port}/?token=hunter2", "secret": "hunter2"},
    )
    with site.running():
        yield site


def submit(site, files, prefix=""):
    folder = site.folder / f"upload-{len(list(site.folder.glob('upload-*')))}"
    folder.mkdir()
    for name, body in files.items():
        (folder / name).write_bytes(body)
    done = site.run("submit", folder, "--wait", "--json", "--timeout", "120", "--prefix", prefix)
    return [json.loads(line) for line in done.stdout.splitlines()]


def named(site, place, start):
    return {key: body for key, body in site.files(place).items() if key.rpartition("/")[2].startswith(start)}


def test_a_webhook_is_signed_and_called_until_it_answers(site, webhook):
    (record,) = submit(site, {"hook.png": scan("letter", 3)})
    eventually(
        lambda: len(webhook.calls) > 1 and any(record["id"].encode() in b for _, b in webhook.calls[1:])
    )
    for headers, body in webhook.calls:
        signed = hmac.new(b"hunter2", headers["Scanroute-Timestamp"].encode() + b"." + body, "sha256")
        assert headers["Scanroute-Signature"] == f"sha256={signed.hexdigest()}"
    assert "the webhook answered 500" in site.log() and "hunter2" not in site.log()


def test_a_document_is_mailed_with_its_record_or_waits_in_review_if_that_is_refused(site, postbox):
    (record,) = submit(site, {"mailed.png": scan("invoice", 31)}, "post")
    document, values = postbox.to("legal@example.org")[0].iter_attachments()
    assert document.get_content() == scan("invoice", 31) and "items" in json.loads(values.get_content())
    assert record["destinations"] == ["mailto:legal@example.org"]
    (record,) = submit(site, {"lost.png": scan("invoice", 32)}, "lost")
    assert (record["outcome"], record["reason_code"]) == ("review", "mail_refused")
    assert site.files("review")[f"lost-{record['id']}.png"] == scan("invoice", 32)


def test_the_same_bytes_again_are_delivered_as_a_duplicate(site):
    (first,) = submit(site, {"again.png": scan("letter", 4)}, "twice")
    (second,) = submit(site, {"again.png": scan("letter", 4)}, "twice")
    assert (first["duplicate_of"], second["duplicate_of"]) == (None, first["id"])
    assert site.files("duplicates")[f"again-{second['id']}.png"] == scan("letter", 4)


def test_a_batch_is_delivered_in_parts_and_kept_whole(site):
    whole = batch("invoice", "letter")
    first, second = submit(site, {"batch.pdf": whole})
    delivered = named(site, "sorted", "batch-")
    assert sorted(records_in(delivered)) == [
        f"invoice/batch-{first['id']}.pdf",
        f"letter/batch-{second['id']}.pdf",
    ]
    assert sum(len(pypdfium2.PdfDocument(delivered[key])) for key in records_in(delivered)) == 3
    assert first["sha256"] == hashlib.sha256(whole).hexdigest()
    assert whole in site.files("state/originals").values()


def test_a_route_reads_the_text_and_gets_it_beside_the_original(site):
    (record,) = submit(site, {"bill.png": scan("invoice", 7)}, "read")
    files, stem = site.files("read"), f"bill-{record['id']}"
    assert files[f"{stem}.png"] == scan("invoice", 7)
    assert b"invoice" in files[f"{stem}.png.txt"].lower()
    searchable = pypdfium2.PdfDocument(files[f"{stem}.searchable.pdf"])
    assert "invoice" in searchable[0].get_textpage().get_text_bounded().lower()


def test_an_index_file_travels_with_its_scan_even_when_late(site):
    page = scan("letter", 6)
    site.drop("indexed.xml", b"<index/>")
    site.drop("indexed.png", page)  # `submit` can take longer to start than a sidecar waits here
    (record,) = eventually(lambda: records_in(named(site, "sorted", "indexed-")), what=site.log).values()
    site.drop("indexed.csv", b"a,b")
    stem = f"letter/indexed-{record['id']}"
    eventually(lambda: f"{stem}.csv" in site.files("sorted"), what=site.log)
    files = named(site, "sorted", "indexed-")
    assert (files[f"{stem}.csv"], records_in(files)[f"{stem}.png"]["revision"]) == (b"a,b", 1)
    eventually(lambda: site.files("sorted").get(f"{stem}.xml") == b"<index/>", what=site.log)


def test_an_index_file_with_no_scan_is_rejected(site):
    (record,) = submit(site, {"alone.xml": b"<index/>"})
    assert (record["outcome"], "no scan of the same name" in record["reason"]) == ("rejected", True)


def test_a_paused_destination_waits_and_the_other_gets_its_copy_once(site):
    site.run("pause", "scanroute-data/first")
    site.drop("both/paused.png", scan("letter", 7))
    (taken,) = eventually(lambda: list((site.data / "second").glob("*.json")), what=site.log)
    taken.unlink()
    eventually(lambda: "first/ is paused" in site.run("status", "paused.png").stdout)
    assert not site.files("first") and any(key.endswith("paused.png") for key in site.files("inbox"))
    site.run("resume", "scanroute-data/first")
    eventually(lambda: not any(key.endswith("paused.png") for key in site.files("inbox")), what=site.log)
    assert len(site.files("first")) == 2 and not taken.exists()
