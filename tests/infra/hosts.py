"""Roles as separate machines run them: each with a folder, a cache and a model of its own."""

import shutil
import subprocess
from contextlib import ExitStack, suppress

import psutil

from tests.support.fleet import SCANROUTE, Site
from tests.support.servers import eventually, is_listening
from workers.queue.run_folder import free_port


class Host(Site):
    def __init__(self, folder, environment, model, **config):
        own = {"SCANROUTE_CACHE": str(folder / "cache"), "TMPDIR": str(folder)}
        shutil.copytree(model, folder / "model")
        super().__init__(folder, environment | own, model="model", console={"port": free_port()}, **config)

    def start(self, *arguments):
        self.port = self.config["console" if arguments[0] == "console" else "metrics"]["port"]
        with (self.folder / "fleet.log").open("ab") as log:
            self.process = subprocess.Popen(
                [SCANROUTE, *arguments], cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )

    def wait_until_up(self):
        eventually(lambda: is_listening(self.port) or self.process.poll() is not None, what=self.log)
        assert self.process.poll() is None, self.log()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log()

    def lose_power(self):
        if self.process.poll() is None:
            supervisor = psutil.Process(self.process.pid)
            supervisor.suspend()  # or it would start its roles again
            for process in (*supervisor.children(recursive=True), supervisor):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()


class Hosts(ExitStack):
    def __init__(self, folder, environment, model, **config):
        super().__init__()
        self._folder, self._environment, self._model, self._config = folder, environment, model, config
        self.all = {}

    def add(self, name, *arguments, **variables):
        host = Host(self._folder / name, self._environment | variables, self._model, **self._config)
        host.start(*arguments)
        self.callback(host.lose_power)
        self.all[name] = host
        return host

    def logs(self):
        return "\n".join(f"{name}:\n{host.log()[-3000:]}" for name, host in self.all.items())
