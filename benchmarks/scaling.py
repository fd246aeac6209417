"""Whether the job queue lets throughput grow with the number of workers: `python -m benchmarks.scaling`.

Each worker is a process that claims jobs from a real Redis, with a real page's artifacts. It sleeps in place
of each stage's work, so that a few cores can stand for many machines. No store is asked.
"""

import multiprocessing
import os
import tempfile
import time
from pathlib import Path

from benchmarks.messaging import job_for, prepared_page
from pipelines.domain.stage import Stage
from tests.support.servers import redis_server
from workers.config.load import load_settings
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.runtime.pipelines import Pipelines
from workers.state.state import open_state

# About what a one-page scan costs, in the order of the stages.
SECONDS = {Stage.PREPARE: 0.022, Stage.CLASSIFY: 0.026, Stage.TEXT: 0.04, Stage.DELIVER: 0.012}
FOLLOWING = dict(zip(SECONDS, list(SECONDS)[1:], strict=False))
WORKERS, DOCUMENTS_A_WORKER = (1, 2, 4, 8, 16, 32), 50


def work(broker: str, page, ready) -> None:
    job_queue = JobQueue(broker, load_settings())
    ready.wait()
    while claims := next(filter(None, map(job_queue.claim, reversed(SECONDS))), None):
        (claim,) = claims
        time.sleep(SECONDS[claim.stage])
        if claim.stage is Stage.PREPARE:
            claim.document_state = page[0]
            claim.artifacts.update(page[1])
        elif claim.stage is Stage.TEXT:
            assert claim.artifacts["pixels:1"]
        if claim.stage in FOLLOWING:
            job_queue.advance(claim, FOLLOWING[claim.stage])
        else:
            job_queue.finish(claim, 0)


def rate(broker: str, page, workers: int) -> float:
    job_queue, fork = JobQueue(broker, load_settings()), multiprocessing.get_context("fork")
    documents, ready = DOCUMENTS_A_WORKER * workers, fork.Barrier(workers + 1)
    job_queue.admit([job_for(workers * 10**6 + number) for number in range(documents)])
    processes = [fork.Process(target=work, args=(broker, page, ready)) for _ in range(workers)]
    for process in processes:
        process.start()
    ready.wait()
    started = time.perf_counter()
    for process in processes:
        process.join()
    seconds = time.perf_counter() - started
    assert QueueMonitor(job_queue).backlog().total == 0
    return documents / seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, redis_server(Path(name)) as url:
        os.chdir(name)
        pipelines = Pipelines(settings := load_settings(), open_state(settings))
        prepared = prepared_page(pipelines.current(), Path(name))
        pipelines.close()
        for count in WORKERS:
            print(f"{count} workers: {rate(url, prepared, count):.1f} documents a second", flush=True)
