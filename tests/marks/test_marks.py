import json

import numpy as np
import pytest
from PIL import Image

from pipelines.classifier.folder import load_model
from pipelines.domain.errors import UsageError
from pipelines.domain.options import Options
from pipelines.domain.record import Record
from pipelines.marks.lexicon import Lexicon
from pipelines.marks.zones import read_mark
from pipelines.routing.choice import choose_route
from pipelines.training.labelled import labelled_files
from pipelines.training.marks import train_marks
from pipelines.vision.polar import polar_view
from pipelines.vision.wavelet_packets import PolarWavelet
from tests.support.fleet import Site
from tests.support.stamps import ZONE, stamp, stamped_page
from workers.config.load import load_settings

KNOWN = ("PAID", "URGENT", "LEGAL")


def save_samples(folder, words, seeds):
    for word in words:
        (folder / word).mkdir(parents=True)
        for seed in seeds:
            Image.fromarray(stamp(word, seed)).save(folder / word / f"{seed}.png")
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("marks"))
    save_samples(site.folder / "samples", KNOWN, range(4))
    site.run("train", "samples", "--vision", "polar-wavelet", "--out", "stamps")
    site.configure(
        marks={"corner": {"zone": ZONE, "model": "stamps"}},
        routes=[{"name": "paid", "when": {"mark": "PAID"}, "to": "paid/"}, {"name": "rest", "to": "rest/"}],
    )
    return site


@pytest.fixture(scope="module")
def lexicon(site):
    return Lexicon.load(site.folder / "stamps")


def on_page(mark, seed=0):
    return np.array(stamped_page("letter", seed, mark))


def test_the_mark_or_none_goes_into_the_record_and_rules_match_it(site, tiny):
    for seed, word in enumerate(["PAID", "URGENT", "DRAFT", None]):
        stamped_page("letter", seed, word and stamp(word, 50)).save(site.folder / f"{seed}.png")

    done = site.run("classify", *(f"{seed}.png" for seed in range(4)), "--json", "--model", tiny)

    records = [Record.model_validate_json(line) for line in done.stdout.splitlines()]
    assert [record.marks for record in records] == [
        {"corner": mark} for mark in ("PAID", "URGENT", None, None)
    ]
    routes = load_settings(site.folder / "scanroute.yaml").routes
    assert [choose_route(routes, record, "", "").name for record in records] == [
        "paid",
        "rest",
        "rest",
        "rest",
    ]


@pytest.mark.parametrize("word", KNOWN)
def test_a_known_stamp_is_read_at_any_angle_and_a_worn_one_is_at_worst_none(lexicon, word):
    found = [read_mark(on_page(stamp(word, seed), seed), ZONE, lexicon) for seed in range(10, 18)]
    assert set(found) <= {word, None} and found.count(word) >= 6


@pytest.mark.parametrize("word", ["VOID", "FAXED", "SECRET"])
def test_another_word_in_the_same_frame_is_none(lexicon, word):
    assert read_mark(on_page(stamp(word, 1)), ZONE, lexicon) is None


def test_only_the_zone_counts_and_print_is_no_mark(lexicon):
    assert read_mark(on_page(stamp("PAID", 10)), (0, 0, 1, 0.6), lexicon) is None


def test_two_different_marks_in_one_zone_are_none(lexicon):
    page = np.full((1320, 1020), 255, np.uint8)
    for top, word in ((100, "PAID"), (600, "URGENT")):
        mark = stamp(word, 10)
        page[top : top + len(mark), 100 : 100 + len(mark)] = mark
    zones = (0, 0, 1, 0.4), (0, 0.4, 1, 1), (0, 0, 1, 1)
    assert [read_mark(page, zone, lexicon) for zone in zones] == ["PAID", "URGENT", None]


def test_the_folder_is_a_model_of_cut_out_marks_too(site):
    unseen = save_samples(site.folder / "unseen", KNOWN, range(20, 23))
    assert json.loads(site.run("evaluate", unseen, "--model", "stamps", "--json").stdout)["accuracy"] == 1


def test_that_models_head_ranks_classes_by_mahalanobis_distance(site, lexicon):
    features = PolarWavelet().features(
        [polar_view(stamp(word, 1)) for word in (*KNOWN, "VOID", "X", "SALES")]
    )
    scores = load_model(site.folder / "stamps").image_head.scores(features)
    assert (np.argsort(-scores) == np.argsort(lexicon.classifier.distances(features))).all()


def test_one_mark_is_a_lexicon_and_useless_samples_are_named(tmp_path):
    samples = save_samples(tmp_path / "samples", ["PAID"], range(3))
    Image.new("L", (40, 40), 255).save(samples / "PAID" / "white.png")
    (samples / "PAID" / "broken.png").write_text("no image")

    told = list(train_marks(labelled_files([samples]), tmp_path / "out", Options()))

    assert "broken.png" in told[0] and "white.png: There is no ink" in told[1]
    lexicon = Lexicon.load(tmp_path / "out")
    assert [read_mark(on_page(stamp(word, 10)), ZONE, lexicon) for word in ("PAID", "FAXED")] == [
        "PAID",
        None,
    ]


def test_too_few_samples_are_refused(tmp_path):
    files = labelled_files([save_samples(tmp_path, ["PAID"], range(2))])
    with pytest.raises(UsageError, match=r"at least 3 samples.*PAID"):
        list(train_marks(files, tmp_path / "out", Options()))


@pytest.mark.parametrize(
    ("zone", "model", "mark", "complaint"),
    [
        ([0.9, 0, 0.1, 1], "stamps", "PAID", "left, top, right, bottom"),
        ([0, 0, 50, 100], "stamps", "PAID", "less than or equal to 1"),
        (ZONE, "samples", "PAID", "holds no model of marks"),
        (ZONE, "stamps", "PAYED", "there is no mark 'PAYED'; `marks` knows LEGAL, PAID, URGENT"),
    ],
)
def test_a_mistake_in_the_config_is_named(site, tmp_path, zone, model, mark, complaint):
    Site(
        tmp_path,
        marks={"corner": {"zone": zone, "model": site.folder / model}},
        routes=[{"when": {"mark": mark}, "to": "paid/"}],
    )
    with pytest.raises(UsageError, match=rf"line \d+: .*{complaint}"):
        load_settings(tmp_path / "scanroute.yaml")
