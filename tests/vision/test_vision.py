import subprocess
import sys

import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pipelines.domain.errors import MissingDependency
from pipelines.domain.options import Options
from pipelines.samples.generate import sample_page
from pipelines.vision.backbones import load_backbone
from pipelines.vision.spec import VisionSpec
from pipelines.vision.views import reduce_page
from pipelines.vision.wavelet import ll_band

SWIN, CPU = VisionSpec(), Options(device="cpu")


@pytest.fixture(scope="module")
def pages():
    return [reduce_page(np.asarray(sample_page(kind)), SWIN) for kind in ("invoice", "letter", "form")]


@pytest.fixture(scope="module")
def torch():
    import torch

    return torch


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=21)), st.sampled_from(["haar", "db2"]))
def test_the_ll_band_is_that_of_pywavelets(pixels, wavelet):
    defined = (pywt.dwt2(pixels.astype(float), wavelet)[0] / 2).clip(0, 255)
    assert np.abs(ll_band(pixels, wavelet, 1) - defined).max() <= 0.51


def test_int8_features_match_the_timm_definition_whatever_the_batch(pages, torch):
    from pipelines.vision.network import build_network

    backbone = load_backbone(SWIN, CPU)
    together = backbone.features(pages)
    with torch.no_grad():
        exact = build_network(SWIN)(torch.tensor(np.stack(pages)))
    assert torch.cosine_similarity(torch.tensor(together), exact).min() > 0.995
    assert np.array_equal(together[1], backbone.features(pages[1:2])[0])


def test_classifying_on_the_cpu_imports_neither_torch_nor_the_training_libraries():
    program = """
import sys, numpy
from pipelines.classifier.folder import load_model
from pipelines.domain.options import Options
from pipelines.vision.backbones import load_backbone
model, options = load_model(None), Options(device="cpu")
features = load_backbone(model.vision, options).features([numpy.zeros((224, 224), "uint8")])
model.predict(features[0], "Dear Sir", options)
print(sorted({"torch", "timm", "scipy", "sklearn"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_a_backbone_comes_from_a_folder_and_an_empty_one_is_named(tmp_path, torch):
    import timm
    from safetensors.torch import save_file

    from pipelines.vision.network import build_network

    spec = VisionSpec(name="resnet10t")
    with pytest.raises(MissingDependency, match="in a folder"):
        build_network(spec, tmp_path)
    weights = timm.create_model(spec.name).state_dict()
    save_file(weights, tmp_path / "model.safetensors")
    assert torch.equal(
        build_network(spec, tmp_path).state_dict()["body.conv1.0.weight"], weights["conv1.0.weight"]
    )


def test_fine_tuning_learns_and_resumes_to_the_same_weights(tmp_path, torch, monkeypatch):
    from pipelines.training import tuning
    from pipelines.vision.network import build_network

    truth = np.arange(32) % 2
    pages = np.random.default_rng(0).integers(0, 128, (32, 64, 64), np.uint8)
    pages[truth == 1, ::4] = 255
    monkeypatch.setattr(tuning, "CHECKPOINT_SECONDS", 0)

    def begun(name):
        torch.manual_seed(0)
        network = build_network(VisionSpec(name="test_resnet"), pretrained=False)
        return network, tuning.Tuning(network, pages, truth, 4, tmp_path / name, "cpu")

    unbroken, whole = begun("whole")
    losses = list(whole.run())
    untouched, interrupted = begun("broken")
    before = [weight.clone() for weight in untouched.parameters()]
    next(interrupted.run())
    resumed, rest = begun("broken")
    assert len(list(rest.run())) == len(losses) - 1
    assert losses[-1] < losses[0]
    assert all(map(torch.allclose, resumed.parameters(), unbroken.parameters()))
    assert not all(map(torch.equal, resumed.parameters(), before))


@pytest.mark.parametrize(
    ("name", "sides"), [("vgg16", [56, 28]), ("resnet18", [28, 14]), ("convnext_atto", [28, 14])]
)
def test_any_timm_model_gives_its_middle_maps(name, sides, pages, torch):
    from pipelines.vision.network import build_network

    network = build_network(VisionSpec(name), pretrained=False)
    with torch.no_grad():
        features, *grids = network.features_and_grids(torch.tensor(pages[0][None]))
    assert [grid.shape[1:3] for grid in grids] == [(side, side) for side in sides]
    assert features.isfinite().all()


@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_a_gpu_that_claims_to_work_and_does_not_is_named(device, pages, torch, monkeypatch, caplog):
    from pipelines.vision import device as devices

    if torch.cuda.is_available():
        pytest.skip("this machine's GPU works")
    monkeypatch.setattr(devices, "has_nvidia_driver", lambda: True)
    monkeypatch.setattr(devices, "_failure", None)
    monkeypatch.setattr(devices, "_claimed_gpu", lambda: (0, None))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    options = Options(device=device)
    if device == "cuda":
        with pytest.raises(MissingDependency, match="failed its test"):
            load_backbone(SWIN, options)
    else:
        features = load_backbone(SWIN, options).features(pages)
        assert np.array_equal(features, load_backbone(SWIN, CPU).features(pages))
        assert "runs on the CPU. The GPU failed its test" in caplog.text
        assert not devices.uses_gpu(options)
