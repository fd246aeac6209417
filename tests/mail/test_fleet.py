"""Containers and mailboxes through the real commands."""

import hashlib
import json

import pytest

from tests.mail.dovecot import PASSWORD, dovecot
from tests.mail.files import cii, eml, forwarded, pdf, portfolio, zipped
from tests.support.console import tokens
from tests.support.fleet import Site, records_in
from tests.support.servers import eventually
from workers.queue.run_folder import free_port

COMPLAINT = "The machine arrived two weeks late, and we want our money back."
EVERYTHING = [{"to": "scanroute-data/sorted/", "always": True}]


def bill(number):
    return pdf(f"Invoice {number}", *[COMPLAINT] * 5)


def outcomes(site):
    """By each document's key below the inbox, its record and its bytes."""
    found = {}
    for place in ("sorted", "review", "rejected"):
        files = site.files(place)
        for name, record in records_in(files).items():
            key = record["source"].split("/", len(site.data.parts) + 1)[-1]
            assert key not in found
            assert record["sha256"] == hashlib.sha256(files[name]).hexdigest()
            found[key] = (record, files[name])
    return found


def below(found, folder):
    return {key.removeprefix(folder): outcome for key, outcome in found.items() if key.startswith(folder)}


@pytest.fixture(scope="module")
def mail_server():
    with dovecot() as server:
        yield server


@pytest.fixture(scope="module")
def site(tiny, tmp_path_factory):
    settings = {"limits": {"container_entries": 20}, "intake": {"unfinished_seconds": 2}}
    closed = {"Board": {"folder": "board/", "groups": "board"}}
    settings["console"] = {"port": free_port(), "tokens": tokens({"it": "admin"}), "queues": closed}
    site = Site(tmp_path_factory.mktemp("site"), model=tiny, routes=EVERYTHING, **settings)
    with site.running():
        yield site


def submitted(site, name, content):
    (site.folder / name).write_bytes(content)
    lines = site.run("submit", name, "--wait", "--json").stdout.splitlines()
    return [json.loads(line) for line in lines]


def test_each_document_in_a_mail_has_its_own_outcome_and_report_and_status_follow_them(site):
    locked = zipped({"open.pdf": bill(2), "locked.pdf": bill(3)}, locked=["locked.pdf"])
    files = {"a.pdf": bill(1), "a.xml": b"<Index/>", "more.zip": locked, "run.exe": b"MZ"}
    records = submitted(site, "post.eml", eml(files, body=COMPLAINT))
    found = below(outcomes(site), "post.eml/")
    assert {key: record["outcome"] for key, (record, _) in found.items()} == {
        "a.pdf": "routed",
        "more.zip/open.pdf": "routed",
        "more.zip": "rejected",
        "run.exe": "rejected",
        "post (message).eml": "routed",
    }
    assert [found[key][1] for key in ("a.pdf", "more.zip/open.pdf", "more.zip")] == [bill(1), bill(2), locked]
    assert b"<Index/>" in site.files("sorted").values()
    assert sorted(record["id"] for record in records) == sorted(record["id"] for record, _ in found.values())
    assert {(record["container"]["source"], record["mail"]["sender"]) for record in records} == {
        (f"{site.data}/inbox/post.eml", "billing@example.com")
    }
    report = json.loads(site.run("report", "--json", "--prefix", "post.eml").stdout)
    assert (report["files"], report["containers"], report["routed"]["documents"]) == (1, 1, 3)
    assert [paper["key"] for paper in report["keep_paper"]] == ["post.eml"]
    assert "post.eml/more.zip/open.pdf: routed" in site.run("status", "post.eml").stdout
    assert "Your bill" not in site.log()


def test_erase_reaches_a_container_from_its_document_and_the_documents_from_their_container(site):
    def traces(*needles):
        return [name for name, content in site.files(".").items() if any(n in content for n in needles)]

    content = eml({"secret.pdf": bill(71), "other.pdf": bill(72)}, subject="Confidential subject")
    submitted(site, "private.eml", content)
    assert traces(content)
    assert "It came in private.eml" in site.run("erase", "secret.pdf", "--delivered", "--yes").stdout
    assert not traces(bill(71), content, b"secret.pdf")
    assert traces(bill(72))
    assert "left where it is" in site.run("erase", "private.eml", "--yes").stdout
    assert not any(name.startswith("state") for name in traces(b"private.eml"))
    site.run("erase", "private.eml", "--delivered", "--yes")
    assert not traces(bill(72), b"other.pdf", b"private.eml", b"Confidential subject")


def test_a_mail_that_is_only_a_body_is_delivered_as_it_came(site):
    submitted(site, "note.eml", content := eml(body=COMPLAINT))
    record, delivered = outcomes(site)["note.eml"]
    assert (delivered, record["container"], record["mail"]["sender"]) == (
        content,
        None,
        "billing@example.com",
    )


def test_a_cover_note_is_delivered_with_the_attachment_and_erased_with_the_mail(site):
    note = "Please find attached the Zanzibar file."
    (listed,) = submitted(site, "cover.eml", eml({"c.pdf": bill(73)}, body=note))
    assert outcomes(site)["cover.eml/c.pdf"][0]["mail"]["note"] == note
    assert "Zanzibar" not in json.dumps(listed) + site.log()
    site.run("erase", "cover.eml", "--delivered", "--yes")
    assert not any(b"Zanzibar" in content for content in site.files(".").values())


def test_a_note_on_several_documents_stays_off_their_routes_since_one_may_be_closed(site):
    note = "Please find attached the Timbuktu files."
    submitted(site, "two.eml", eml({"d.pdf": bill(74), "e.pdf": bill(75), "f.exe": b"MZ\0"}, body=note))
    notes = {
        key: record["mail"].get("note") for key, (record, _) in below(outcomes(site), "two.eml/").items()
    }
    assert notes == {"d.pdf": None, "e.pdf": None, "f.exe": note}


def test_a_text_file_is_a_document_unless_a_scan_of_its_name_comes_with_it(site):
    order, index = b"Item;Quantity\nCartons;400\n", b"Scanned by desk 7\non Monday\n"
    submitted(site, "texts.zip", zipped({"order.csv": order, "s.txt": index, "s.pdf": bill(6)}))
    found = below(outcomes(site), "texts.zip/")
    assert {key: record["pages"] for key, (record, _) in found.items()} == {"order.csv": 1, "s.pdf": 1}
    assert {order, index} <= set(site.files("sorted").values())


def test_an_e_invoice_is_no_sidecar_of_a_pdf_of_the_same_name(site):
    site.drop("Rechnung.xml", cii())
    site.drop("Rechnung.pdf", bill(4))
    eventually(lambda: {"Rechnung.xml", "Rechnung.pdf"} <= outcomes(site).keys())
    assert outcomes(site)["Rechnung.xml"][0]["label"] == "invoice"
    assert list(site.files("sorted").values()).count(cii()) == 1


def test_backfill_waits_for_what_is_in_the_archives_containers(site):
    (site.folder / "archive").mkdir()
    (site.folder / "archive/old.pdf").write_bytes(portfolio({"inner.pdf": bill(5)}))
    site.run("backfill", "archive")
    assert bill(5) in site.files("sorted").values()


def test_a_container_over_a_limit_is_kept_and_is_unpacked_by_a_replay_under_a_higher_one(tiny, tmp_path):
    site = Site(tmp_path, model=tiny, routes=EVERYTHING, limits={"container_entries": 1})
    site.drop("two.zip", content := zipped({"a.pdf": bill(1), "b.pdf": bill(2)}))
    site.run("up", "--drain")
    record, delivered = outcomes(site)["two.zip"]
    assert ("limits.container_entries" in record["reason"], delivered) == (True, content)
    site.configure(limits={"container_entries": 2})
    site.run("replay", "--rejected")
    site.run("up", "--drain")
    assert outcomes(site).keys() == {"two.zip/a.pdf", "two.zip/b.pdf"}


def test_a_polled_message_is_routed_by_its_mailbox_sender_and_subject(tiny, tmp_path, mail_server):
    with mail_server.client("post") as client:
        client.append("INBOX", forwarded(eml({"a.pdf": bill(1)}, subject="Second reminder")))
        client.append("INBOX", eml({"b.pdf": bill(2)}))
    mailbox = {"url": f"imaps://post@127.0.0.1:{mail_server.port}", "ca_file": mail_server.ca_file}
    when = {"mailbox": "invoices", "sender": "*@example.com", "subject": "reminder"}
    site = Site(
        tmp_path,
        {"SCANROUTE_MAILBOXES__INVOICES__PASSWORD": PASSWORD},
        model=tiny,
        mailboxes={"invoices": mailbox},
        routes=[{"when": when, "to": "scanroute-data/dunning/", "always": True}, *EVERYTHING],
    )
    site.run("up", "--drain")
    for place, content in {"dunning": bill(1), "sorted": bill(2)}.items():
        files = site.files(place)
        assert [files[name] for name in records_in(files)] == [content]
