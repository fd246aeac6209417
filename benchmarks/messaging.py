"""What one intake, one Redis and one classify worker can carry, with the model's work taken out.

    python -m benchmarks.messaging

The real job queue, Celery wake-up and stage loop run on pages of a real size. The backbone and the head give
one stored answer, and no store is asked. Costs are CPU time, of this process and of Redis.
"""

import copy
import json
import os
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import psutil

from pipelines.domain.stage import Stage
from pipelines.flow.state import DocumentState
from pipelines.samples.generate import sample_page
from tests.support.servers import redis_server
from workers.chunks import chunks
from workers.config.load import load_settings
from workers.domain.job import Job
from workers.domain.upload import Upload, upload_id
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.runtime.celery_adapter import WakeUps
from workers.runtime.pipelines import Pipelines
from workers.runtime.stage_runner import StageRunner
from workers.runtime.worker import build_stages
from workers.state.state import open_state
from workers.storage.spool import Spool

DOCUMENTS = 3200
BATCH = 64


class StoredAnswers:
    """Stands in for the model and its backbone, and always wants the text, which is the longer way."""

    def __init__(self, model, features, prediction):
        self._model, self._features, self._prediction = model, features, prediction

    def __getattr__(self, name):
        return getattr(self._model, name)

    def features(self, pages):
        return [self._features] * len(pages)

    def predict(self, *_):
        return self._prediction


def prepared_page(pipeline, folder: Path) -> tuple[DocumentState, dict[str, bytes]]:
    """One real page after `prepare`. Its answers then take the place of the pipeline's model."""
    sample_page("letter", dpi=100).save(folder / "page.png")
    document_state, artifacts = (
        DocumentState(id="0" * 24, source="s3://inbox/page.png", key="page.png", sha256="0" * 64),
        {},
    )
    pipeline.prepare(document_state, artifacts, folder / "page.png")
    size = pipeline.model.vision.size
    (features,) = pipeline.backbone().features([np.full((size, size), 255, np.uint8)])
    always = pipeline.options.model_copy(update={"text_check": "always"})
    answers = StoredAnswers(pipeline.model, features, pipeline.model.predict(features, (), always))
    pipeline.model, pipeline.backbone = answers, lambda: answers
    return document_state, artifacts


def job_for(number: int) -> Job:
    key, inbox = f"mailroom/scan{number}.png", "s3://inbox/"
    now = datetime.now(UTC)
    return Job(upload=Upload(id=upload_id(inbox, key), inbox=inbox, key=key, size=1, uploaded_at=now))


def measure(folder: Path, broker: str) -> dict:
    settings = load_settings(fleet={"batch_size": BATCH, "batch_wait_seconds": 0})
    state, job_queue, wake_ups = open_state(settings), JobQueue(broker, settings), WakeUps(broker, settings)
    pipelines, own, of_redis = Pipelines(settings, state), Counter(), Counter()
    stages = build_stages(settings, state, job_queue, pipelines, Spool(folder / "spool"), 1)
    redis = psutil.Process(job_queue.redis.info()["process_id"])
    document_state, artifacts = prepared_page(pipelines.current(), folder)
    classifying = StageRunner(Stage.CLASSIFY, settings, job_queue, stages, BATCH, lambda _: None)

    @contextmanager
    def timing(name):
        before = time.process_time(), sum(redis.cpu_times()[:2])
        yield
        own[name] += time.process_time() - before[0]
        of_redis[name] += sum(redis.cpu_times()[:2]) - before[1]

    wake_ups.send(Stage.PREPARE)
    for numbers in chunks(range(DOCUMENTS), BATCH):
        with timing("intake"):
            job_queue.admit([job_for(number) for number in numbers])
        with timing("prepare"):
            while claims := job_queue.claim(Stage.PREPARE):
                claims[0].document_state = copy.copy(document_state)
                claims[0].artifacts.update(artifacts)
                job_queue.advance(claims[0], Stage.CLASSIFY)
        with timing("classify"):
            classifying.work_once()
        with timing("text"):
            while claims := job_queue.claim(Stage.TEXT):
                assert claims[0].artifacts["pixels:1"] and claims[0].artifacts["features:1"]
                job_queue.advance(claims[0], Stage.DELIVER)
        with timing("deliver"):
            while claims := job_queue.claim(Stage.DELIVER):
                job_queue.announce(claims[0].job.id)
                job_queue.finish(claims[0], 600)
        # The worst case, an idle fleet: each document has to wake each stage.
        with timing("wake-ups"):
            for stage in (stage for _ in numbers for stage in Stage):
                wake_ups.send(stage)
    pipelines.close()
    assert QueueMonitor(job_queue).backlog().total == 0
    return {
        "cpu_ms_a_document": {
            name: round(1000 * (own[name] + of_redis[name]) / DOCUMENTS, 2) for name in own
        },
        "in_all_ms": round(1000 * (own.total() + of_redis.total()) / DOCUMENTS, 2),
        "one_intake_a_second": round(DOCUMENTS / own["intake"]),
        "one_classify_worker_a_second": round(DOCUMENTS / own["classify"]),
        "one_redis_a_second": round(DOCUMENTS / (of_redis.total() - of_redis["wake-ups"])),
        "artifact_kilobytes": sum(map(len, artifacts.values())) // 1000,
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, redis_server(Path(name)) as url:
        os.chdir(name)
        print(json.dumps(measure(Path(name), url)))
