import json
import os
import subprocess
import sys

import numpy as np
import pytest

from pipelines.classifier.folder import load_model
from pipelines.domain.errors import ScanrouteError
from pipelines.domain.options import Options
from pipelines.samples.generate import sample_page
from pipelines.vision.backbones import load_backbone
from pipelines.vision.spec import STRIP_COUNT, STRIP_HEIGHT, VisionSpec
from pipelines.vision.strips import cuts
from pipelines.vision.views import reduce_page
from tests.classifier.test_commands import scanroute
from tests.support.models import TINY_KINDS, labelled_folder

SPEC = VisionSpec("strips")


@pytest.fixture(scope="module")
def pages():
    return np.stack([reduce_page(np.asarray(sample_page(kind)), SPEC) for kind in TINY_KINDS])


def untrained(seed=0):
    import torch

    from pipelines.vision.network import build_network

    torch.manual_seed(seed)
    return build_network(SPEC, pretrained=False)


def test_a_cut_moves_off_a_line_of_print_but_goes_through_a_picture():
    page = np.full((800, 100), 255, np.uint8)
    page[95:110] = page[250:350] = 0
    page[94, 0] = 100  # a speck, on a row that still counts as blank
    assert cuts(page) == pytest.approx([0, 94.5, 200, 300, 400, 500, 600, 700, 800], abs=0.5)


@pytest.mark.parametrize("shape", [(1, 1), (5, 3000), (3000, 5), (1100, 850)])
def test_a_page_of_any_shape_gives_strips_of_one_size(shape):
    page = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert reduce_page(page, SPEC).shape == (STRIP_COUNT * STRIP_HEIGHT, SPEC.size)


def test_the_lstm_carries_a_strip_down_the_page_and_never_up():
    import torch

    lstm = untrained().lstm.outputs
    strips = list(torch.randn(5, 1, 256, 2, 14))
    before, after = lstm(strips), lstm([*strips[:2], -strips[2], *strips[3:]])
    assert list(map(torch.allclose, before, after)) == [True, True, False, False, False]


def test_the_lstm_of_a_version_1_model_is_the_same_in_every_process():
    first, second = untrained(1).lstm.state_dict(), untrained(2).lstm.state_dict()
    assert all(first[name].equal(second[name]) for name in first)


def test_fine_tuning_teaches_the_lstm_and_leaves_the_convolutions(pages, tmp_path):
    import torch

    from pipelines.training.tuning import Tuning

    network, before = untrained(), untrained().state_dict()
    with torch.no_grad():
        maps = network.frozen_part(torch.tensor(pages))
        assert torch.allclose(network.lstm(maps), network(torch.tensor(pages))[:, -1024:], atol=1e-2)
    losses = list(
        Tuning(
            network.trained_part(), maps.numpy(), np.arange(len(pages)), 3, tmp_path / "checkpoint", "cpu"
        ).run()
    )
    changed = {name for name, weight in network.state_dict().items() if not weight.equal(before[name])}
    assert changed == {"lstm.from_strip.weight", "lstm.from_above.weight", "lstm.bias"}
    assert losses[-1] < losses[0]


GRADIENT = """
import torch
from pipelines.vision.network import build_network
from pipelines.vision.spec import VisionSpec

lstm = build_network(VisionSpec("strips"), pretrained=False).lstm
torch.manual_seed(0)
lstm(torch.randn(16, 16, 14, 256)).square().sum().backward()
print(lstm.from_above.weight.grad.norm().item())
"""


def test_gradients_are_right_where_openmp_withholds_threads():
    def gradient(**variables):
        plain = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
        return float(subprocess.check_output([sys.executable, "-c", GRADIENT], env=plain | variables))

    right = pytest.approx(gradient(OMP_NUM_THREADS="1"), rel=1e-3)
    assert gradient(OMP_NUM_THREADS="2", OMP_THREAD_LIMIT="1") == right  # as Tesseract's users set it


def test_fine_tuning_that_diverges_says_so_and_leaves_no_checkpoint(tmp_path, monkeypatch):
    from pipelines.training import tuning

    monkeypatch.setattr(tuning, "CHECKPOINT_SECONDS", 0)
    maps = np.random.default_rng(0).normal(size=(2, 16, 14, 256)).astype(np.float32)
    steps = tuning.Tuning(untrained().lstm, maps, np.arange(2), 3, tmp_path / "checkpoint", "cpu").run()
    next(steps)
    assert (tmp_path / "checkpoint").exists()
    maps[0] = np.nan
    with pytest.raises(ScanrouteError, match="diverged at step 2"):
        next(steps)
    assert not (tmp_path / "checkpoint").exists()


def test_strips_learn_their_lstm_and_then_classify_without_torch(pages, tiny, tmp_path):
    model = tmp_path / "model"
    done = scanroute("train", tiny.parent / "pages", "--out", model, "--vision", "strips", "--text", "none")
    assert done.returncode == 0, done.stderr
    unseen = labelled_folder(tmp_path / "unseen", seeds=range(2))
    program = "import sys; sys.modules['torch'] = None; from workers.cli.main import main; main()"
    command = [sys.executable, "-c", program, "classify", unseen, "--model", model, "--json"]
    records = list(map(json.loads, subprocess.check_output(command).splitlines()))
    assert [record["label"] for record in records] == sorted(2 * TINY_KINDS)

    import torch

    from pipelines.vision.network import build_network

    vision = load_model(model).vision
    network = build_network(vision)
    assert not network.lstm.from_above.weight.equal(untrained().lstm.from_above.weight)
    with torch.no_grad():
        exact = network(torch.tensor(pages)).numpy()
    assert np.allclose(load_backbone(vision, Options(device="cpu")).features(list(pages)), exact, atol=1e-2)
