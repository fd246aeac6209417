"""Retrains in a process of its own, at a low priority, so that mail comes first."""

import os
import threading
from contextlib import ExitStack, suppress

from pipelines.domain.options import Limits
from pipelines.flow.sandbox import Sandbox
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.describe import describe
from workers.feedback.runs import INTERRUPTED, Mode, RetrainingRun, RunLog
from workers.logs import log, start_logging

LIMITS = Limits(page_seconds=24 * 3600, memory_megabytes=8192)
# About a tenth of a busy core. At the lowest priority, a fleet that is never idle would starve it.
NICENESS = 10


class BackgroundTrainer:
    def __init__(self, config: ConfigFile, runs: RunLog) -> None:
        self._config, self._runs = ConfigFile(config.path, config.content), runs
        self._busy = threading.Lock()
        self._process = ExitStack()

    @property
    def is_busy(self) -> bool:
        return self._busy.locked()

    def start(self, by: str, mode: Mode) -> None:
        """Does nothing while this one is still at work."""
        if not self.is_busy:
            self._runs.write(RetrainingRun(by=by))
            self._busy.acquire()
            threading.Thread(target=self._run, args=(by, mode), daemon=True).start()

    def close(self) -> None:
        self._process.close()

    def _run(self, by: str, mode: Mode) -> None:
        try:
            with self._process:
                self._process.enter_context(Sandbox(LIMITS, 1)).run(_retrain, self._config, by, mode)
        except Exception as error:
            log.warning("retraining failed", error=describe(error))
            with suppress(Exception):  # without `state`, the run counts as interrupted once it falls silent
                if (last := self._runs.last()) and last.is_running:
                    self._runs.write(RetrainingRun(by=by, failure=INTERRUPTED))
        finally:
            self._busy.release()


def _retrain(config: ConfigFile, by: str, mode: Mode) -> None:
    os.nice(NICENESS)
    from workers.feedback.retrain import retrain

    start_logging("retrain")
    retrain(settings_from(config), by, mode)
