import os

import pytest

from pipelines.system.cores import usable_cores
from pipelines.system.files import is_clutter


@pytest.mark.parametrize(
    "key", [".DS_Store", "a/._scan.pdf", "a/THUMBS.DB", "scan.pdf.filepart", "a/", "__MACOSX/a/scan.pdf"]
)
def test_what_tools_leave_behind_is_clutter(key):
    assert is_clutter(key)


@pytest.mark.parametrize(
    "key", ["scan", ".scan.pdf", "scan.part.pdf", "spare.part/scan.pdf", "thumbs.db.pdf"]
)
def test_an_oddly_named_scan_is_not_clutter(key):
    assert not is_clutter(key)


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "1600000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
    ],
)
def test_the_cores_are_those_that_the_containers_quota_allows(files, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert usable_cores(tmp_path) == cores
