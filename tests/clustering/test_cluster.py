"""`scanroute cluster`, and the grouping behind it."""

import random
import re

import numpy as np
import pytest

from pipelines.clustering import groups
from pipelines.clustering.features import Traits
from pipelines.clustering.groups import find_groups, folder_name
from pipelines.clustering.pile import copies
from pipelines.samples.generate import sample_pdf
from tests.support.fleet import Site


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_pile_is_copied_into_named_groups(tmp_path):
    site, pile, out = Site(tmp_path), tmp_path / "pile", tmp_path / "out"
    for kind in ("invoice", "resume"):
        for seed in range(4):
            (pile / kind / str(seed)).mkdir(parents=True)
            (pile / kind / str(seed) / "<b>scan.pdf").write_bytes(sample_pdf(kind, seed))
    (pile / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    (pile / ".DS_Store").write_bytes(b"clutter")
    before = contents(pile)

    done = site.run("cluster", pile, "--out", out, "--groups", 2, "--report", "groups.html")

    assert contents(pile) == before
    assert sorted(folder.name for folder in out.iterdir()) == ["invoice", "resume"]
    for kind in ("invoice", "resume"):
        assert sorted(contents(out / kind).values()) == sorted(contents(pile / kind).values())
    assert "broken.pdf" in done.stderr and "Copied 8 of 9 files into 2 groups" in done.stdout
    report = (tmp_path / "groups.html").read_text()
    assert report.count("data:image/jpeg") == 8 and "<b>" not in report
    assert "is not empty" in site.run("cluster", pile, "--out", out, code=2).stderr
    assert "inside the pile" in site.run("cluster", pile, "--out", pile / "out", code=2).stderr


def worded(words):
    return Traits(tuple(words), bytes([1] * len(words)), "", None, np.zeros(0, np.float32), ())


def test_kinds_that_no_model_knows_are_told_apart_in_a_pile_larger_than_the_sample(monkeypatch):
    monkeypatch.setattr(groups, "SAMPLE", 60)
    lot, kinds = random.Random(0), ["zoning", "docking", "grazing"] * 100
    pile = [
        worded([kind, "mailroom", *(kind + letter for letter in lot.sample("abcdefghij", 6))])
        for kind in kinds
    ]
    found = find_groups(pile, most=3)
    assert sorted(member for group in found for member in group.members) == list(range(300))
    for group in found:
        [kind] = {kinds[member] for member in group.members}
        assert kind in group.name and "mailroom" not in group.name


@pytest.mark.parametrize("count", [0, 1, 2, 50])
def test_documents_with_nothing_to_tell_them_apart_are_one_group(count):
    assert [len(group.members) for group in find_groups([worded([])] * count)] == [count][:count]


def test_any_name_becomes_a_harmless_folder_name():
    lot = random.Random(0)
    names = ["".join(lot.choices("./\\ -_\0\n$`*:aüß名\u202e", k=lot.randrange(300))) for _ in range(300)]
    for name in map(folder_name, [*names, "..", "CON", "lpt1", "-rf"]):
        assert re.fullmatch(r"[^\W_]\w*", name) and len(name.encode()) < 200
        assert name.lower() not in ("con", "lpt1")


def test_copies_never_share_a_name_or_outgrow_the_file_system(tmp_path):
    names = ["a.pdf", "A.pdf", "a_2.pdf", "a.pdf", "ü" * 125 + ".pdf", "ü" * 125 + ".pdf"]
    targets = [target.name for _, target in copies([tmp_path / name for name in names], tmp_path)]
    assert len({name.casefold() for name in targets}) == 6
    assert all(name.endswith(".pdf") and len(name.encode()) <= 255 for name in targets)
