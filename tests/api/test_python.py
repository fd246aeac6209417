"""`import scanroute`, as docs/python.md shows it."""

import io
import json
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import scanroute
from pipelines.samples.generate import sample_pdf
from tests.support.fleet import Site

ROUTES = [{"when": {"prefix": "hr/"}, "always": True, "to": "hr/"}, {"to": "sorted/{label}/"}]


@pytest.fixture(scope="module")
def site(tmp_path_factory, tiny):
    site = Site(tmp_path_factory.mktemp("api"), model=tiny, routes=ROUTES, limits={"megabytes": 1})
    (site.folder / "invoice.pdf").write_bytes(sample_pdf("invoice", 1000))
    return site


@pytest.fixture(scope="module")
def classifier(site):
    with scanroute.Classifier(site.folder / "scanroute.yaml") as classifier:
        yield classifier


def test_the_import_loads_no_heavy_library():
    program = "import sys, scanroute; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert not {"numpy", "torch", "boto3", "redis", "httpx2", "PIL", "typer"} & set(loaded.stdout.split())


def test_a_record_is_what_the_command_prints(site, classifier):
    path, extras = site.folder / "invoice.pdf", ["text", "fields", "items"]
    printed = json.loads(site.run("classify", path, "--json", *(f"--include={e}" for e in extras)).stdout)
    [record] = classifier.classify(path, include=extras)
    assert record.model_dump(mode="json") | {"timings": {}} == printed | {"timings": {}}
    assert isinstance(record, scanroute.Record) and "TOTAL" in record.text and record.fields["total"].value


def test_only_what_a_call_includes_is_in_its_records(site, classifier):
    def of(include):
        [record] = classifier.classify(sample_pdf("invoice", 1000), include=include)
        return {"text", "fields"} & set(record.model_dump())

    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(of, ["text", (), ["fields"], {"text", "fields"}]))
    assert found == [{"text"}, set(), {"fields"}, {"text", "fields"}]
    assert not site.data.exists()


def test_routes_see_the_name_that_bytes_are_given(site, classifier):
    with zipfile.ZipFile(post := io.BytesIO(), "w") as zipped:
        zipped.writestr("a.pdf", sample_pdf("invoice", 1000))
        zipped.writestr("b.pdf", sample_pdf("letter", 1000))
    records = classifier.classify(post.getbuffer(), name="hr/post.zip")
    assert [record.source for record in records] == ["hr/post.zip/a.pdf", "hr/post.zip/b.pdf"]
    assert all(record.destinations[0].startswith(f"{site.folder}/hr/") for record in records)


@pytest.mark.parametrize(
    ("content", "why"),
    [(b"", "empty"), (b"%PDF" * 300_000, "1 MB"), (bytes(range(256)), "not a document")],
    ids=["empty", "large", "noise"],
)
def test_a_bad_file_gives_a_rejected_record(classifier, content, why):
    [record] = classifier.classify(content)
    assert record.outcome == scanroute.Outcome.REJECTED and why in record.reason


def test_a_mistake_in_the_call_is_named(site, classifier, tmp_path):
    for call, why in (
        (lambda: classifier.classify(tmp_path / "missing.pdf"), "does not exist"),
        (lambda: classifier.classify(tmp_path), "no files"),
        (lambda: classifier.classify(""), "empty"),
        (lambda: classifier.classify(b"x", include="feilds"), "feilds"),
        (lambda: scanroute.classify(b"x", config=tmp_path / "missing.yaml"), "missing.yaml"),
        (lambda: scanroute.classify(b"x", model=tmp_path), "model"),
    ):
        with pytest.raises(scanroute.UsageError, match=why):
            call()


@pytest.mark.parametrize("source", [None, 5, ["a.pdf"], io.BytesIO(b"%PDF")], ids=lambda s: type(s).__name__)
def test_a_source_that_is_neither_path_nor_bytes_is_named(classifier, source):
    with scanroute.Client("http://127.0.0.1:9") as client:
        for call in (classifier.classify, client.submit):
            with pytest.raises(scanroute.UsageError, match=f"and not {type(source).__name__}"):
                call(source)


def test_one_call_leaves_no_process_behind(site, tiny):
    before = set(psutil.Process().children())
    [record] = scanroute.classify(str(site.folder / "invoice.pdf"), model=tiny)
    assert (record.label, record.destinations) == ("invoice", ())
    assert set(psutil.Process().children()) <= before
