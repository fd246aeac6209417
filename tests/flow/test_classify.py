import hashlib
import json
import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from pipelines.domain.errors import UsageError
from pipelines.domain.options import Options
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.samples.generate import sample_page, sample_pdf
from pipelines.samples.kinds import KINDS
from pipelines.system.files import find_files


def scanroute(*arguments, cwd):
    command = [sys.executable, "-c", "from workers.cli.main import main; main()", *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def test_classify_prints_one_record_a_file_and_moves_nothing(model, tmp_path):
    deep = tmp_path / "in" / "a" / "b"
    deep.mkdir(parents=True)
    sample_page("invoice").save(deep / "[red] é.png")
    for name in (".DS_Store", "._x.pdf", "broken.pdf"):
        (deep / name).write_text("no document")
    before = sorted(tmp_path.rglob("*"))

    done = scanroute("classify", "in", "--json", "--model", model.folder, cwd=tmp_path)

    invoice, broken = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, sorted(tmp_path.rglob("*"))) == (0, before)
    assert (invoice["schema"], invoice["source"], invoice["label"]) == (1, "in/a/b/[red] é.png", "invoice")
    assert invoice["sha256"] == hashlib.sha256((deep / "[red] é.png").read_bytes()).hexdigest()
    assert (broken["outcome"], broken["label"]) == ("rejected", None)


def test_a_files_name_cannot_steer_the_terminal(model, tmp_path):
    (tmp_path / "a\x1b[2J\n.pdf").touch()
    [line] = scanroute("classify", ".", "--model", model.folder, cwd=tmp_path).stdout.splitlines()
    assert line.startswith("rejected") and "\x1b" not in line


def test_results_come_in_order_and_bad_files_spoil_no_others(model, tmp_path):
    kinds = ["invoice", "form", None, "letter"] * 8
    paths = [tmp_path / f"{number}.pdf" for number in range(len(kinds))]
    for seed, (kind, path) in enumerate(zip(kinds, paths, strict=True)):
        path.write_bytes(sample_pdf(kind, seed) if kind else b"%PDF-1.4 and no more")
    os.mkfifo(tmp_path / "pipe")
    paths += [tmp_path / "pipe", tmp_path / "gone"]
    with Pipeline(Options(), model, processes=2) as pipeline:
        results = [(path, result.record.label) for path, [result] in classify_files(pipeline, paths)]
    assert results == list(zip(paths, [*kinds, None, None], strict=True))


def test_each_document_in_a_container_gets_its_own_result(model, tmp_path):
    with ZipFile(path := tmp_path / "post.zip", "w") as archive:
        for name, content in {"a": sample_pdf("invoice"), "b": b"%PDF-1.4", "c": sample_pdf("form")}.items():
            archive.writestr(f"{name}.pdf", content)
    with Pipeline(Options(), model, processes=2) as pipeline:
        [(_, results)] = classify_files(pipeline, [path])
    assert [(one.record.source[-5:], one.record.label, one.record.container.source) for one in results] == [
        (f"{name}.pdf", label, str(path)) for name, label in (("a", "invoice"), ("b", None), ("c", "form"))
    ]


def test_a_backbone_that_does_not_load_stops_the_run_and_rejects_no_file(model, tmp_path):
    sample_page("invoice").save(tmp_path / "a.png")
    with Pipeline(Options(), model, processes=1) as pipeline, pytest.raises(ZeroDivisionError):
        pipeline.backbone = lambda: 1 / 0
        list(classify_files(pipeline, [tmp_path / "a.png"]))


@pytest.mark.parametrize("stage", ["unpack", "prepare", "classify", "results"])
def test_an_exception_in_any_stage_rejects_only_its_own_file(model, tmp_path, stage):
    paths = [tmp_path / f"{name}.pdf" for name in ("a", "poison", "b", "c")]
    for path in paths:
        path.write_bytes(sample_pdf("invoice"))
    with Pipeline(Options(), model, processes=1) as pipeline:
        real, error = getattr(pipeline, stage), ValueError("words of the document")

        def failing(first, *rest):
            real_result = real(first, *rest)
            states = [state for state, _ in first] if stage == "classify" else [first]
            if any("poison" in getattr(state, "key", str(state)) for state in states):
                raise error
            return real_result

        setattr(pipeline, stage, failing)
        records = [result.record for _, [result] in classify_files(pipeline, paths)]
        assert [record.label for record in records] == ["invoice", None, "invoice", "invoice"]
        assert (records[1].outcome, records[1].reason) == (
            "rejected",
            "The file could not be read (ValueError).",
        )
        error = OSError(28, "No space left on device")
        with pytest.raises(OSError, match="No space"):
            list(classify_files(pipeline, paths))


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    for folder in ("in", "elsewhere"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "scan").touch()
    (tmp_path / "in" / "link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "in")
    assert list(find_files([tmp_path / "in"])) == [tmp_path / "in/link/scan", tmp_path / "in/scan"]


def test_a_path_that_does_not_exist_is_named(tmp_path):
    with pytest.raises(UsageError, match="typo does not exist"):
        list(find_files([tmp_path / "typo"]))


@pytest.mark.parametrize("kind", KINDS)
def test_a_sample_depends_on_its_seed_alone(kind):
    assert sample_pdf(kind, 1) == sample_pdf(kind, 1) != sample_pdf(kind, 2)
