"""Correcting and erasing, with every location in a versioned bucket of a real S3 server."""

from contextlib import suppress

import pytest
from botocore.exceptions import ClientError

from pipelines.domain.record import Container, Outcome
from pipelines.samples.generate import sample_pdf
from tests.support.console import ConsoleSite
from tests.support.fleet import records_in
from tests.support.servers import eventually, s3_server
from workers.console.access import local_name
from workers.erasure import service as erasure

PLACES = ("inbox", "state", "review", "rejected", "sorted")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with s3_server("minio", tmp_path_factory.mktemp("minio")) as server:
        yield server


def every_version(server, bucket):
    """The key and content of each, as one piece."""
    for version in server.s3.list_object_versions(Bucket=bucket).get("Versions", ()):
        with suppress(ClientError):  # erased since the listing
            found = server.s3.get_object(Bucket=bucket, Key=version["Key"], VersionId=version["VersionId"])
            yield version["Key"].encode() + b" " + found["Body"].read()


def test_nothing_of_an_erased_upload_is_left_but_its_id_and_its_neighbour_is_untouched(
    tmp_path, tiny, server
):
    buckets = {place: server.bucket(place, versioned=True) for place in PLACES}
    places = {place: f"s3://{bucket}/" for place, bucket in buckets.items()}
    # No model is this sure, so everything waits for a reviewer.
    route = {"when": {"label": "form", "min_confidence": 1}, "to": places.pop("sorted"), "include": "text"}
    site = ConsoleSite(tmp_path, server.environment, model=tiny, routes=[route], **places)
    contents = {"quokka.pdf": sample_pdf("invoice"), "neighbour.pdf": sample_pdf("letter")}

    def find(words):
        return [
            hit["document"] for hit in site.http.get("/api/documents", params={"q": words}).json()["hits"]
        ]

    def holding(trace):
        kept = {place: every_version(server, bucket) for place, bucket in buckets.items()}
        kept["index"] = (path.read_bytes() for path in (tmp_path / "index").iterdir())
        return {place for place, pieces in kept.items() if any(trace.lower() in p.lower() for p in pieces)}

    def decide_for_good(record_id):
        site.act(record_id, "label", label="form")
        site.delivered(record_id)
        eventually(
            lambda: not server.contents(buckets["state"], "pending/") | server.contents(buckets["inbox"])
        )

    with site.serving():
        for name, content in contents.items():
            server.s3.put_object(Bucket=buckets["inbox"], Key=name, Body=content)
        (scan,), (neighbour,) = (eventually(lambda name=name: find(name), what=site.log) for name in contents)
        site.act(scan["id"], "reject")
        site.delivered(scan["id"])
        decide_for_good(scan["id"])
        traces = [b"quokka", b"remit", contents["quokka.pdf"], scan["sha256"].encode()]
        assert holding(b"quokka") == {"state", "review", "rejected", "sorted", "index"}
        assert all("state" in holding(trace) for trace in traces)

        assert "left where it is: s3://sorted" in site.run("erase", "quokka.pdf", "--yes").stdout

        eventually(lambda: all(holding(trace) == {"sorted"} for trace in traces))
        assert not find("quokka")
        assert site.http.get(f"/api/documents/{scan['id']}/original").status_code == 404
        assert site.http.post(f"/api/documents/{scan['id']}/undo", json={"seen": 3}).status_code == 404
        assert (
            site.http.get(f"/api/documents/{neighbour['id']}/original").content == contents["neighbour.pdf"]
        )
        assert "erased" in site.run("status", scan["id"]).stdout

        decide_for_good(neighbour["id"])
        assert site.http.delete(f"/api/documents/{neighbour['id']}?delivered=true").json() == {"left": []}
        eventually(lambda: not holding(b"neighbour"))


def test_corrections_undo_and_splits_leave_one_copy_and_erasing_takes_the_old_versions(
    tmp_path, tiny, server
):
    buckets = {place: server.bucket(place, versioned=True) for place in PLACES}
    places = {place: f"s3://{bucket}/" for place, bucket in buckets.items()}
    routes = [{"to": places.pop("sorted") + "{label}/"}]
    site = ConsoleSite(tmp_path, server.environment, model=tiny, routes=routes, split="none", **places)

    def expect_copies(*expected):
        def copies():
            listings = {place: server.s3.list_objects_v2(Bucket=buckets[place]) for place in PLACES[2:]}
            keys = (
                f"{place}/{one['Key']}" for place in listings for one in listings[place].get("Contents", ())
            )
            return sorted(key for key in keys if key.endswith(".pdf"))

        eventually(lambda: copies() == sorted(expected), what=copies)

    with site.serving():
        server.s3.put_object(Bucket=buckets["inbox"], Key="a.pdf", Body=sample_pdf("letter", 1, 2))
        scan = eventually(lambda: site.http.get("/api/documents").json()["hits"])[0]["document"]["id"]
        for label in ("memo", "deed"):
            site.act(scan, "label", label=label)
            expect_copies(f"sorted/{label}/a-{scan}.pdf")
        cut = site.act(scan, "split", first_pages=[2])
        site.act(f"{scan}-2", "label", label="form")
        expect_copies(f"review/a-{scan}-1.pdf", f"sorted/form/a-{scan}-2.pdf")

        site.act(f"{scan}-1", "undo", 409, seen=cut["decision"])
        for record_id in (f"{scan}-2", f"{scan}-2", scan):
            site.act(record_id, "undo", seen=site.document(record_id)["undoable"])
        expect_copies(f"sorted/memo/a-{scan}.pdf")
        assert any(b"deed/" in piece for piece in every_version(server, buckets["sorted"]))

        site.delivered(scan)
        assert site.http.delete(f"/api/documents/{scan}?delivered=true").json() == {"left": []}
    for place, bucket in buckets.items():
        assert not any(b"%PDF" in piece or b"a.pdf" in piece for piece in every_version(server, bucket)), (
            place
        )


def test_a_corrected_value_moves_the_document_and_its_delivered_record_says_who_changed_it(
    tmp_path, tiny, server
):
    buckets = {place: server.bucket(place, versioned=True) for place in PLACES}
    places = {place: f"s3://{bucket}/" for place, bucket in buckets.items()}
    root, large = places.pop("sorted"), {"fields": {"total": {"above": 10**6}}}
    routes = [
        {"when": large, "to": f"{root}approve/", "include": "fields"},
        {"to": f"{root}pay/", "include": "fields"},
    ]
    site = ConsoleSite(tmp_path, server.environment, model=tiny, routes=routes, **places)

    def delivered_total(folder):
        def found():
            with suppress(ClientError):  # withdrawn since the listing
                files = server.contents(buckets["sorted"])
                return len(files) == 2 and all(key.startswith(folder) for key in files) and records_in(files)

        (record,) = eventually(found, what=site.log).values()
        return record["fields"]["total"]

    with site.serving():
        server.s3.put_object(Bucket=buckets["inbox"], Key="a.pdf", Body=sample_pdf("invoice"))
        scan = eventually(lambda: site.http.get("/api/documents").json()["hits"])[0]["document"]["id"]
        site.act(scan, "decide", label="invoice", fields={"total": {"value": "7654321,00"}})
        assert delivered_total("approve/")["value"] == "7654321.00"
        lowered = site.act(scan, "decide", fields={"total": {"value": "12"}})
        total = delivered_total("pay/")
        assert (total["value"], total["was"], total["corrected_by"]) == ("12.00", "7654321.00", local_name())
        site.act(scan, "undo", seen=lowered["decision"])
        assert delivered_total("approve/")["value"] == "7654321.00"
        site.delivered(scan)
        assert site.http.delete(f"/api/documents/{scan}?delivered=true").json() == {"left": []}
    assert not any(b"7654321" in piece for one in buckets.values() for piece in every_version(server, one))


def test_an_upload_that_a_worker_may_still_write_is_not_erased(tmp_path, monkeypatch):
    monkeypatch.setattr(erasure, "PATIENCE_SECONDS", 0)
    site = ConsoleSite(tmp_path)
    scan = site.seed("a.pdf")
    with pytest.raises(erasure.StillMoving):
        erasure.erase(site.settings, site.state, scan, "admin1", delivered=False)
    assert site.state.latest(scan).records


def test_an_erasure_that_broke_off_is_finished_by_the_next(tmp_path, monkeypatch):
    site = ConsoleSite(tmp_path)
    scan, state = site.seed("quokka.pdf"), site.state
    site.pretend_delivered()
    with monkeypatch.context() as failing, pytest.raises(OSError):
        failing.setattr(state.store, "put", lambda *_: (tmp_path / "no such file").read_bytes())
        erasure.erase(site.settings, state, scan, "admin1", delivered=False)
    with site.client() as client:
        assert "is not finished" in client.get(f"/documents/{scan}/erased").text

    site.run("erase", "quokka.pdf", "--yes")

    assert not any(b"quokka" in content for content in site.files("state").values())


def test_a_name_that_several_uploads_have_erases_none(tmp_path):
    site = ConsoleSite(tmp_path)
    ids = [site.seed("scan.pdf") for _ in range(2)]
    refusal = site.run("erase", "scan.pdf", "--yes", code=2).stderr
    assert all(scan in refusal and site.state.latest(scan).records for scan in ids)


def test_a_mail_goes_with_its_last_document_and_what_was_left_can_be_erased_by_the_mails_name(tmp_path):
    site = ConsoleSite(tmp_path, routes=[{"to": "scanroute-data/sorted/"}])
    mail = site.seed_container("quokka.eml")
    first, last = (site.seed(f"quokka.eml/{name}.pdf", Outcome.ROUTED, container=mail) for name in "ab")
    site.seed_container("quokka.eml", (first, last))
    site.pretend_delivered()

    with site.client() as client:
        assert client.get(f"/documents/{mail.id}").headers["location"].endswith("/contents")
        (kept,) = client.delete(f"/api/documents/{first}").json()["left"]
        assert client.get(f"/api/documents/{first}/erased").json()["container"] == mail.id
        assert client.get(f"/api/documents/{mail.id}/contents").json()["count"] == 1

        assert client.delete(f"/api/documents/{last}?delivered=true").json() == {"left": []}

        assert not any(b"quokka" in content for content in site.files("state").values())
        report = client.get(f"/api/documents/{mail.id}/erased").json()
        assert (report["finished"], report["left"], report["container"]) == (True, [kept], None)
    site.run("erase", "quokka.eml", "--delivered", "--yes")
    assert not site.files("sorted")
    assert "no longer known by its name" in site.run("erase", "quokka.eml", "--yes", code=2).stderr


def test_a_copy_inside_a_rejected_zip_file_or_in_a_sent_mail_is_named_every_time(tmp_path):
    smtp = {"url": "smtp://127.0.0.1:9", "from": "post@example.org"}
    site = ConsoleSite(tmp_path, routes=[{"to": "mailto:legal@example.org"}], smtp=smtp)
    holder = site.seed("a.zip", Outcome.REJECTED, None, pages=None, content=b"PK")
    scan = site.seed("a.zip/b.pdf", Outcome.ROUTED, container=Container(id=holder, source="a.zip"))
    site.pretend_delivered()

    for _ in range(2):
        assert f"inside {holder}" in site.run("erase", "b.pdf", "--delivered", "--yes", code=1).stderr
    with site.client() as client:
        assert "only in part" in client.get(f"/documents/{scan}/erased").text
        client.delete(f"/api/documents/{holder}")
        page = client.get(f"/documents/{scan}/erased").text
    assert "sent it by e-mail" in page and "No copy is left" not in page and "only in part" not in page
