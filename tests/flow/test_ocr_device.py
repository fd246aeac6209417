import numpy as np
import pytest

from pipelines.domain.errors import MissingDependency, Unreadable
from pipelines.domain.options import Limits, Options
from pipelines.flow import ocr_device, sandboxed
from pipelines.flow.ocr_device import full_texts, ocr_uses_gpu
from pipelines.flow.sandbox import Sandbox
from pipelines.ocr import engines, ppocr, ppocr_detector
from pipelines.system.onnx_session import is_built_for_gpus, onnx_session
from tests.flow.misbehaving import crash_on_a_gpu
from tests.support.pages import printed
from workers.config.load import load_settings
from workers.setup.check_machine import check_tesseract

ROWS = ["Jürgen Müller, Größe 42", "Total 1.234,50 €"]
PAGE = np.asarray(printed([(40, 40 + 40 * n, row) for n, row in enumerate(ROWS)]))
without_cuda = pytest.mark.skipif(is_built_for_gpus(), reason="needs the CPU build of ONNX Runtime")


@pytest.fixture
def sandbox():
    with Sandbox(Limits(), processes=1) as sandbox:
        yield sandbox


@pytest.fixture
def seeming_gpu(monkeypatch):
    monkeypatch.setattr(ocr_device, "has_nvidia_driver", lambda: True)
    monkeypatch.setattr(ocr_device, "is_built_for_gpus", lambda: True)
    monkeypatch.setattr(ocr_device, "_has_failed", False)


@pytest.fixture
def gpu_graphs_on_the_cpu(monkeypatch):
    for module in (ppocr, ppocr_detector):
        monkeypatch.setattr(module, "onnx_session", lambda graph, **_: onnx_session(graph))
    engines._engine.cache_clear()
    yield
    engines._engine.cache_clear()


def test_the_graphs_for_a_gpu_read_rightly(gpu_graphs_on_the_cpu):
    engine = engines.engine_for(Options(), gpu=True)
    assert ([line.text for line in engine.read(PAGE)], engine.name) == (ROWS, "PP-OCR on the GPU")


def test_a_gpu_that_reads_wrongly_fails_its_test(gpu_graphs_on_the_cpu, monkeypatch):
    read = ppocr.PpOcrEngine.read
    monkeypatch.setattr(
        ppocr.PpOcrEngine, "read", lambda self, page: [] if "GPU" in self.name else read(self, page)
    )
    with pytest.raises(MissingDependency, match="differently"):
        engines.engine_for(Options(), gpu=True)


def test_device_cpu_leaves_the_gpu_alone(seeming_gpu):
    assert [ocr_uses_gpu(Options(device=device)) for device in ("cpu", "auto", "cuda")] == [False, True, True]


@without_cuda
def test_without_cuda_the_cpu_reads_and_the_log_says_why(seeming_gpu, sandbox, caplog):
    [text] = full_texts(sandbox, Options(device="cuda"), [(None, sandboxed.pack(PAGE))])
    assert text.text.splitlines() == ROWS
    assert "The GPU failed its test" in caplog.text and not ocr_uses_gpu(Options())


@without_cuda
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_without_cuda_doctor_warns(seeming_gpu):
    *_, finding = check_tesseract(load_settings())
    assert finding.status == "warning" and "The GPU failed its test" in finding.detail


def test_a_crash_is_held_against_the_gpu_only_if_the_cpu_can_read_the_page(seeming_gpu, sandbox, monkeypatch):
    monkeypatch.setattr(sandboxed, "read_in_full", crash_on_a_gpu)
    with pytest.raises(Unreadable):
        full_texts(sandbox, Options(), [(None, b"bad")])
    assert ocr_uses_gpu(Options())
    assert full_texts(sandbox, Options(), [(None, b"good")]) == ["read on the CPU"]
    assert not ocr_uses_gpu(Options())


@pytest.mark.skipif(not ocr_uses_gpu(Options()), reason="needs a GPU and onnxruntime-gpu")
def test_a_real_gpu_reads_as_the_cpu_does(sandbox):
    [text] = full_texts(sandbox, Options(), [(None, sandboxed.pack(PAGE))])
    assert text.text.splitlines() == ROWS and ocr_uses_gpu(Options())
