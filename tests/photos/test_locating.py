"""These use the real backbone, and so show when it and the shipped head no longer fit each other."""

import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from pipelines.domain.options import Options
from pipelines.photos.locator import Locator
from pipelines.photos.quads import overlap
from pipelines.samples.generate import sample_page
from tests.support.fleet import Site, records_in
from tests.support.pages import printed
from tools.photos.cards import KINDS, specimen
from tools.photos.compose import compose
from tools.photos.surfaces import clouds, desk, lid
from workers.config.load import load_settings
from workers.state.originals import expire_originals
from workers.state.state import State
from workers.storage.stores import open_store


@pytest.fixture(scope="module")
def locator():
    return Locator(Options())


def page(kind, seed=500):
    return np.asarray(sample_page(kind, seed))


def jpeg(pixels):
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "JPEG", quality=92)
    return buffer.getvalue()


@pytest.mark.parametrize("surface", [desk, lid])
def test_cards_of_unseen_designs_are_found_once_each(locator, surface):
    random, overlaps, kinds = np.random.default_rng(7), [], []
    for layout in range(2000, 2005):
        cards = [np.asarray(specimen(kind, layout, 0).convert("L")) for kind in KINDS]
        picture, truth = compose(cards, surface(random, (1000, 750)), random)
        finds = locator.propose(picture)
        overlaps += [
            max((overlap(quad, np.array(find.corners)) for find in finds), default=0) for quad in truth
        ]
        kinds += [find.kind for find in finds]
    assert np.mean(np.array(overlaps) >= 0.7) >= 0.85
    assert 0.85 * len(overlaps) <= kinds.count("card") <= len(kinds) <= len(overlaps) + 1


@pytest.mark.parametrize("kind", ["invoice", "letter", "form", "budget", "questionnaire"])
def test_a_plain_scan_is_left_alone(locator, kind):
    assert locator.find(page(kind)) == ()


def test_a_picture_stays_whole_if_cutting_would_lose_print(locator):
    random = np.random.default_rng(1)
    picture, _ = compose([page("invoice")], 90 + 10 * clouds(random, (1000, 750), 3, 80), random)
    assert len(locator.find(picture)) == 1
    picture[:30, :200] = printed([(5, 2, "Total due 448.80")], (200, 30))
    assert (len(locator.propose(picture)), locator.find(picture)) == (1, ())


def test_the_fleet_delivers_each_find_as_a_part_and_keeps_the_whole_picture(tiny, broker, tmp_path):
    random = np.random.default_rng(1)
    wood = 90 + 10 * clouds(random, (2400, 1800), 3, 80)
    picture, truth = compose([page("invoice"), page("letter")], wood, random)
    photo, scan = jpeg(picture), jpeg(page("form"))
    site = Site(
        tmp_path,
        model=tiny,
        broker=broker,
        locate=True,
        routes=[{"to": "scanroute-data/sorted/", "always": True}],
    )
    site.drop("photo.jpg", photo)
    site.drop("scan.jpg", scan)

    site.run("up", "--drain")

    files = site.files("sorted")
    *parts, whole = sorted(records_in(files).items())
    assert (whole[1]["part"], files[whole[0]]) == (None, scan)
    (invoice,), (letter,) = (
        [record for _, record in parts if overlap(own, np.array(record["part"]["find"]["corners"])) > 0.9]
        for own in truth
    )
    assert invoice["label"] == "invoice"
    assert letter["confidence"] != invoice["confidence"]  # each was classified by itself
    for name, record in parts:
        assert (record["pages"], record["part"]["of"]) == (1, 2)
        cut = Image.open(io.BytesIO(files[name]))
        assert cut.height > cut.width and np.mean(cut) > 1.5 * wood.mean()
    settings = load_settings(tmp_path / "scanroute.yaml")
    expire_originals(State(open_store(settings.state, settings)), days=-1)
    kept = site.files("state").values()
    assert photo in kept and scan not in kept


def test_a_head_can_be_trained_on_other_kinds(tmp_path):
    from pipelines.photos.detector import Detector
    from tools.photos.head import train_head
    from tools.photos.lessons import compose_lessons

    lessons = compose_lessons(
        [[page("letter")], [np.asarray(specimen("passport", 0, 0).convert("L"))]], [], 2
    )
    train_head(8 * lessons, kinds=2, epochs=60, out=tmp_path / "head.onnx")
    finds = Detector(tmp_path / "head.onnx", ["0", "1"]).find(lessons[0].grid)
    assert sorted(int(find.kind) for find in finds) == sorted(lessons[0].kinds)


def test_the_default_path_loads_neither_the_detector_nor_the_reader_of_marks():
    code = "import sys, pipelines.flow.pipeline, workers.delivery.contents; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    ours = {name for name in loaded if name.startswith(("pipelines.photos.", "pipelines.marks."))}
    assert ours == set()
