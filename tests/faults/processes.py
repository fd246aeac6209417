"""A fleet and a Redis that can be killed and started again. Only their own processes are ever signalled."""

import contextlib
import subprocess

import psutil
from redis import Redis

from tests.support.fleet import SCANROUTE
from tests.support.servers import eventually, redis_server
from workers.queue.run_folder import free_port


class Fleet:
    """`up`, or another command that keeps running, in a site's folder."""

    def __init__(self, site, *command, log=None):
        self.site, self._command = site, command or ["up"]
        self._log = log or site.folder / "fleet.log"

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [SCANROUTE, *self._command], cwd=self.site.folder, env=self.site.environment, stderr=log
            )
        return self

    def role(self, name):
        """Waits for it, if it is just being started."""
        return eventually(lambda: self._find(name), 600, what=f"the {name} role")

    def stop(self):
        self.process.terminate()
        return self.process.wait(120)

    def kill(self):
        """All at once, as a power cut does."""
        if self.process.poll() is None:
            supervisor = psutil.Process(self.process.pid)
            supervisor.suspend()  # or it would start others
            for process in (*supervisor.children(recursive=True), supervisor):
                kill(process)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def _find(self, name):
        assert self.process.poll() is None, f"the fleet has ended; see {self._log}"
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if child.cmdline()[-2:] == ["workers.cli.role", name]:
                    return child
        return None


def kill(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.kill()


@contextlib.contextmanager
def frozen(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.suspend()
    try:
        yield
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.resume()


class Broker(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder, self._port = folder, free_port()
        self.client = Redis("127.0.0.1", self._port)
        self._start()

    @contextlib.contextmanager
    def down(self):
        """Killed; it comes back empty, or with what `client.save()` wrote earlier."""
        self.close()
        try:
            yield
        finally:
            self._start()

    @contextlib.contextmanager
    def limited(self, most_bytes, policy="noeviction"):
        self.client.config_set("maxmemory-policy", policy)
        self.client.config_set("maxmemory", most_bytes)
        try:
            yield
        finally:
            self.client.config_set("maxmemory", 0)
            self.client.config_set("maxmemory-policy", "noeviction")

    def _start(self):
        self.url = self.enter_context(redis_server(self._folder, port=self._port))
        eventually(lambda: not self.client.info("persistence")["loading"])
        (self._folder / "dump.rdb").unlink(missing_ok=True)
