"""The text stage: OCR of the regions that the model asks for, or of whole pages."""

import time

from pipelines.classifier.model import Model
from pipelines.domain.prediction import REGIONS
from pipelines.domain.stage import Stage
from pipelines.flow import sandboxed
from pipelines.flow.artifacts import CachedDocument
from pipelines.flow.classifying import predict
from pipelines.flow.planner import PageTask, Policy, tasks_in_stage
from pipelines.flow.sandbox import Sandbox
from pipelines.flow.sandboxed import unpack


def read_text(upload: CachedDocument, policy: Policy, model: Model, sandbox: Sandbox) -> None:
    """Reads what the planner asks for, for one time slice."""
    deadline = time.monotonic() + sandboxed.SLICE_SECONDS
    while time.monotonic() < deadline and (tasks := tasks_in_stage(upload.state, policy, Stage.TEXT)):
        page, task = next(iter(tasks.items()))
        if task is PageTask.READ_REGION:
            _read_region(upload, page, policy, model, sandbox)
        else:
            pages = [page for page in tasks if tasks[page] is task]
            _read_in_full(upload, pages[: sandbox.processes], policy, sandbox)


def _read_region(upload: CachedDocument, page: int, policy: Policy, model: Model, sandbox: Sandbox) -> None:
    read, pixels = upload.readings(page), upload.get("pixels", page)
    region = upload.state.predictions[page].wants
    assert region
    # An attempt that was cut off may have stored this region already.
    read.regions = [reading for reading in read.regions if reading.region in REGIONS[: REGIONS.index(region)]]
    read.regions.append(sandbox.run(sandboxed.read_region, pixels, region, policy.options))
    upload.put_readings(page, read)
    if not predict(upload, page, unpack(upload.get("features", page)), read, policy, model).wants:
        upload.drop("features", page)


def _read_in_full(upload: CachedDocument, pages: list[int], policy: Policy, sandbox: Sandbox) -> None:
    read = {page: upload.readings(page) for page in pages}
    inputs = [(read[page].own_text, upload.get("pixels", page), policy.options) for page in pages]
    for page, full_text in zip(pages, sandbox.run_all(sandboxed.read_in_full, inputs), strict=True):
        read[page].full_text = full_text
        upload.put_readings(page, read[page])
