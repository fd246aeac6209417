import numpy as np
import pytest

from pipelines.domain.options import Options
from pipelines.ocr import engines, ppocr, ppocr_detector
from pipelines.ocr.gpu_engine import GpuFirstEngine
from pipelines.system.onnx_session import is_built_for_gpus, onnx_session
from tests.support.pages import printed

ROWS = ["Jürgen Müller, Größe 42", "Total 1.234,50 €"]
PAGE = np.asarray(printed([(40, 40 + 40 * n, row) for n, row in enumerate(ROWS)]))


def texts(engine):
    return [line.text for line in engine.read(PAGE)]


@pytest.fixture
def engine_beside_a_gpu(monkeypatch):
    monkeypatch.setattr(engines, "has_nvidia_driver", lambda: True)
    monkeypatch.setattr(engines, "is_built_for_gpus", lambda: True)
    engines._engine.cache_clear()
    yield lambda **options: engines.engine_for(Options(**options))
    engines._engine.cache_clear()


@pytest.fixture
def gpu_graphs_on_the_cpu(monkeypatch):
    sessions = []

    def session(graph, *, gpu):
        made = onnx_session(graph)
        sessions.extend([made] * gpu)
        return made

    for module in (ppocr, ppocr_detector):
        monkeypatch.setattr(module, "onnx_session", session)
    return sessions


def test_the_graphs_for_a_gpu_read_rightly(engine_beside_a_gpu, gpu_graphs_on_the_cpu):
    engine = engine_beside_a_gpu()
    assert (texts(engine), engine.name, engine.failure) == (ROWS, "PP-OCR on the GPU", None)


def test_device_cpu_leaves_the_gpu_alone(engine_beside_a_gpu, gpu_graphs_on_the_cpu):
    assert (engine_beside_a_gpu(device="cpu").name, gpu_graphs_on_the_cpu) == ("PP-OCR", [])


@pytest.mark.skipif(is_built_for_gpus(), reason="needs the CPU build of ONNX Runtime")
@pytest.mark.filterwarnings("ignore:Specified provider")
@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_without_cuda_the_cpu_reads_and_the_log_says_why(engine_beside_a_gpu, device, caplog):
    engine = engine_beside_a_gpu(device=device)
    assert (texts(engine), engine.name) == (ROWS, "PP-OCR")
    assert "The GPU failed its test" in caplog.text


def test_a_gpu_that_breaks_later_costs_no_page(engine_beside_a_gpu, gpu_graphs_on_the_cpu, monkeypatch):
    def fail(*_):
        raise RuntimeError("CUDA failure 700")

    engine = engine_beside_a_gpu()
    monkeypatch.setattr(gpu_graphs_on_the_cpu[0], "run", fail)
    assert texts(engine) == texts(engine) == ROWS
    assert engine.failure == "The GPU has stopped working. RuntimeError: CUDA failure 700"


def test_a_gpu_that_reads_wrongly_is_not_used():
    class Blind:
        name = "blind"

        def read(self, pixels):
            return []

    engine = GpuFirstEngine(engines.engine_for(Options(device="cpu")), Blind, PAGE)
    assert texts(engine) == ROWS and "differently" in engine.failure


def test_a_real_gpu_reads_as_the_cpu_does():
    if not (is_built_for_gpus() and engines.has_nvidia_driver()):
        pytest.skip("needs a GPU and onnxruntime-gpu")
    engine = engines.engine_for(Options())
    assert (texts(engine), engine.failure) == (ROWS, None)
