"""All that is particular to Celery: one task and one queue for each stage. A task only wakes a worker.

A task carries nothing, since Celery both drops and repeats messages, and carries only some hundreds a second.
A retry is a due time in the job queue: a Celery countdown would wait inside a worker, and run again whenever
the visibility timeout passes.
"""

import os
import sys
import warnings
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from kombu.transport.redis import Channel

from pipelines.domain.stage import Stage
from workers.config.broker import BrokerAddress
from workers.config.settings import Settings
from workers.describe import describe
from workers.logs import log
from workers.queue.connect import SOCKET_OPTIONS, key_prefix, sentinel_options


class WakeUps:
    def __init__(self, broker: str, settings: Settings) -> None:
        self._app = celery_app(broker, settings)

    def send(self, stage: Stage) -> bool:
        """A lost wake-up does no harm: the workers of a stage send their own while work waits."""
        try:
            self._app.send_task(task_name(stage), queue=stage.value, ignore_result=True)
        except Exception as error:
            log.warning("no wake-up sent", stage=stage.value, error=describe(error))
            return False
        return True

    def consume(
        self, stage: Stage, threads: int, work: Callable[[], None], on_stop: Callable[[], None]
    ) -> None:
        """Calls `work` in one of `threads` for each wake-up. On SIGTERM it calls `on_stop`, and returns."""

        @self._app.task(name=task_name(stage))  # type: ignore[untyped-decorator]
        def task() -> None:
            work()

        # Celery warns of running as root because of pickle, which is not accepted here.
        warnings.simplefilter("ignore", SecurityWarning)
        # Or on losing Redis, kombu would dump the wake-ups in hand to a temporary file.
        Channel.do_restore = False
        # Celery announces its shutdown on standard output, which is for results.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_shutting_down.connect(lambda **_: on_stop(), weak=False)
        self._app.Worker(
            pool_cls="threads",
            concurrency=threads,
            queues=[stage.value],
            hostname=f"{stage}-{os.getpid()}@%h",
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
            quiet=True,
        ).start()


def celery_app(broker: str, settings: Settings) -> Celery:
    app = Celery("scanroute", set_as_current=False)
    app.conf.update(
        celery_broker(broker, f"{key_prefix(settings)}celery:"),
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        # With late acks a busy worker takes no wake-up that an idle one could use.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


def celery_broker(url: str, prefix: str) -> dict[str, Any]:
    """The connection as Celery's settings. Given a rediss:// URL, it would accept any certificate."""
    address = BrokerAddress.parse(url)
    scheme = "sentinel" if address.master else "redis"
    login = ":".join(quote(part or "", safe="") for part in (address.username, address.password))
    hosts = (f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port in address.servers)
    # Acks stay in the process. One that fails to reach Redis keeps its slot for good, so a failover would
    # leave a busy worker deaf; and a wake-up is never worth sending again.
    transport = SOCKET_OPTIONS | {"global_keyprefix": prefix, "ack_emulation": False}
    if address.master:
        transport |= {"master_name": address.master, "sentinel_kwargs": sentinel_options(address)}
    return {
        "broker_url": ";".join(f"{scheme}://{login}@{host}/{address.database}" for host in hosts),
        "broker_use_ssl": address.tls or False,
        "broker_transport_options": transport,
    }


def task_name(stage: Stage) -> str:
    return f"scanroute.{stage}"
