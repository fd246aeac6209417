"""The real command, run as a user would run it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.support.servers import eventually, is_listening
from workers.queue.run_folder import free_port

SCANROUTE = str(Path(sys.executable).with_name("scanroute"))
QUICK = {"intake": {"settle_seconds": 0.1, "unfinished_seconds": 1, "sweep_seconds": 0.2}}


class Site:
    """A folder with a scanroute.yaml in it. With no locations given, they are folders beside that."""

    def __init__(self, folder, environment=None, **config):
        self.folder, self.environment = Path(folder), os.environ | (environment or {})
        self.data = self.folder / "scanroute-data"
        self.config = QUICK | {"metrics": {"port": free_port()}}
        self.configure(**config)

    def configure(self, **changes):
        for key, value in changes.items():
            self.config[key] = self.config.get(key, {}) | value if isinstance(value, dict) else value
        plain = json.loads(json.dumps(self.config, default=str))
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "scanroute.yaml").write_text(yaml.safe_dump(plain))

    def drop(self, name, content):
        """Puts a file into a folder inbox."""
        path = self.data / "inbox" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def files(self, place):
        root = self.data / place
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def run(self, *arguments, code=0):
        done = subprocess.run(
            [SCANROUTE, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    @contextmanager
    def running(self, *arguments, log="fleet.log"):
        """`up`, or another command that keeps running, until the end of the block."""
        with (self.folder / log).open("ab") as output:
            process = subprocess.Popen(
                [SCANROUTE, *(arguments or ["up"])], cwd=self.folder, env=self.environment, stderr=output
            )
        try:
            port = self.config["metrics"]["port"]
            eventually(lambda: not port or is_listening(port) or process.poll() is not None)
            assert process.poll() is None, self.log(log)
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(60)

    def log(self, name="fleet.log"):
        return (self.folder / name).read_text()

    def get(self, path):
        """Status and body from the metrics port."""
        try:
            response = urllib.request.urlopen(f"http://127.0.0.1:{self.config['metrics']['port']}{path}")
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read().decode()

    def metric(self, name, **labels):
        """The sum of the samples with these labels."""
        samples = (
            s for family in text_string_to_metric_families(self.get("/metrics")[1]) for s in family.samples
        )
        return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


@contextmanager
def unmounted(location):
    """An empty folder stands in its place, as a mount point does. Gives the files that were put into that."""
    folder, strays = Path(location), []
    share = folder.rename(folder.with_name(f".{folder.name}-unmounted"))
    folder.mkdir(exist_ok=True)

    def mount():
        strays.extend(str(path) for path in folder.rglob("*") if path.is_file())
        for entry in folder.iterdir():
            shutil.rmtree(entry, ignore_errors=True) if entry.is_dir() else entry.unlink()
        with suppress(OSError):  # somebody has just made a folder in it
            return share.rename(folder)

    try:
        yield strays
    finally:
        eventually(mount)


def records_in(files):
    """The records among delivered files, each by its document's key."""
    return {
        key.removesuffix(".json"): json.loads(body) for key, body in files.items() if key.endswith(".json")
    }
