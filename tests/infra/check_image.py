"""The roles of docker/compose.yaml, run from the files of the cpu image. `make test-image` starts this.

bubblewrap gives each what Compose would: its command, variables, user, mounts, a read-only root and no
capabilities. They share one loopback, so each has a metrics port of its own.
"""

import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from scripts.demo import write_samples
from tests.infra.test_hosts import Prometheus
from tests.mail.files import docx, open_document_file, xlsx
from tests.mail.test_office import PARAGRAPH, SENTENCE, converted_to
from tests.support.servers import AWS_ENVIRONMENT, eventually, serving
from workers.domain.roles import FLEET

IMAGE = Path(os.environ["IMAGE_FOLDER"])
ROOT, CONFIG = (IMAGE / "root").resolve(), json.loads((IMAGE / "config.json").read_text())
PORTS = {name: 9108 + number for number, name in enumerate((*FLEET, "console", "init"))}


class Container:
    def __init__(self, name, service, folder):
        assert service["read_only"] and service["cap_drop"] == ["ALL"]
        self.service, self.port, self.tmp = service, PORTS[name], folder / name
        self.tmp.mkdir()
        self.tmp.chmod(0o1777)
        self._log = folder / f"{name}.log"
        self._variables = dict(pair.split("=", 1) for pair in CONFIG["Env"]) | service["environment"]
        self._variables |= {f"SCANROUTE_{part}__HOST": "127.0.0.1" for part in ("METRICS", "CONSOLE")}
        self._variables |= {"SCANROUTE_METRICS__PORT": str(self.port), "AWS_EC2_METADATA_DISABLED": "true"}
        self._mounts = ["--ro-bind", ROOT, "/", "--ro-bind", folder / "hosts", "/etc/hosts"]
        for mount in service["volumes"]:
            how = "--ro-bind" if mount.get("read_only") else "--bind"
            self._mounts += [how, mount["source"] if mount["type"] == "bind" else self.tmp, mount["target"]]

    def _popen(self, command, **streams):
        return subprocess.Popen(
            [
                *(shutil.which("bwrap"), *self._mounts, "--dev", "/dev", "--proc", "/proc"),
                *("--unshare-pid", "--as-pid-1", "--chdir", CONFIG["WorkingDir"]),
                *("setpriv", f"--reuid={CONFIG['User']}", f"--regid={CONFIG['User']}", "--clear-groups"),
                *("--inh-caps=-all", "--bounding-set=-all", *command),
            ],
            env=self._variables | {"HOME": CONFIG["WorkingDir"]},
            **streams,
        )

    def run(self, *command):
        process = self._popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        output, errors = process.communicate()
        return SimpleNamespace(ok=process.returncode == 0, output=output, all=output + errors)

    def scanroute(self, *arguments):
        done = self.run(*CONFIG["Entrypoint"], *arguments)
        assert done.ok, done.all
        return done.output

    def start(self):
        with self._log.open("ab") as log:
            command = CONFIG["Entrypoint"] + self.service["command"]
            self.process = self._popen(command, stdout=log, stderr=log)

    def is_healthy(self):
        assert self.process.poll() is None, self._log.read_text()
        _, *command = self.service["healthcheck"]["test"]
        return self.run(*(word.replace("9108", str(self.port)) for word in command)).ok

    def end(self, how="kill"):
        """Signals the container's first process, as Docker does, and gives the exit code."""
        if self.process.poll() is None:
            getattr(psutil.Process(self.process.pid).children()[0], how)()
        return self.process.wait(40)


def submit(init, folder):
    lines = init.scanroute("submit", f"/tmp/{folder}", "--wait", "--timeout", "600", "--json").splitlines()
    return {record["source"].rpartition("/")[2]: record for record in map(json.loads, lines)}


@pytest.fixture(scope="module")
def stack(tool, pytestconfig, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    tool("sh", shutil.copy(pytestconfig.rootpath / "docker/make-secrets.sh", folder))
    options = ("--env-file", folder / ".env", "-f", "docker/compose.yaml", "config", "--format", "json")
    services = json.loads(tool("docker-compose", *options))["services"]
    (ROOT / "etc/hosts").touch()
    (folder / "hosts").write_text("127.0.0.1 localhost store broker\n")
    roles = {name: Container(name, services[name], folder) for name in PORTS}
    init, store = roles.pop("init"), services["store"]
    write_samples(init.tmp / "demo")
    (init.tmp / "first").mkdir()
    (init.tmp / "demo/scan001.tif").rename(init.tmp / "first/scan001.tif")
    weed = [word.replace("0.0.0.0", "127.0.0.1").replace("/data", ".") for word in store["command"]]
    weed.append("-volume.port=8081")  # its default is the console's
    with ExitStack() as running:
        running.enter_context(serving(["weed", *weed], 8333, folder, AWS_ENVIRONMENT | store["environment"]))
        running.enter_context(serving([*services["broker"]["command"], "--bind", "127.0.0.1"], 6379, folder))
        prometheus = running.enter_context(Prometheus(folder).running())
        prometheus.scrape([roles[name] for name in FLEET])
        started = time.monotonic()
        init.scanroute(*init.service["command"])
        for role in roles.values():
            role.start()
            running.callback(role.end)
        first = submit(init, "first")
        print(f"\nFrom the start of init to the first delivery: {time.monotonic() - started:.0f} s")
        yield SimpleNamespace(init=init, roles=roles, prometheus=prometheus, first=first)


def test_the_image_has_not_grown(tool):
    megabytes = int(tool("du", "--summarize", "--bytes", ROOT).split()[0]) / 1e6
    print(f"\nThe image's files: {megabytes:.0f} MB")
    assert megabytes < 1200


def test_the_demo_s_mail_is_sorted(stack):
    records = stack.first | submit(stack.init, "demo")
    assert len(records) == 10
    assert [name for name, record in records.items() if record["outcome"] == "rejected"] == ["notes.txt"]
    for name, label in {"scan001.tif": "invoice", "Gutschrift.pdf": "credit_note"}.items():
        assert records[name]["destinations"][0].startswith(f"s3://scans-sorted/{label}/")


def test_office_files_are_read(stack, tmp_path_factory):
    frame = f'<draw:frame svg:width="25cm" svg:height="5cm"><draw:text-box>{PARAGRAPH}</draw:text-box>'
    slides = open_document_file("presentation", f"<draw:page>{frame}</draw:frame></draw:page>")
    text, sheet = docx(SENTENCE), xlsx(f'<c t="inlineStr"><is><t>{SENTENCE}</t></is></c>')
    files = {"a.docx": text, "a.xlsx": sheet, "a.odp": slides}
    for content, endings in {text: "doc odt rtf", sheet: "xls ods", slides: "ppt pptx"}.items():
        for ending in endings.split():
            files[f"a.{ending}"] = converted_to(ending, tmp_path_factory.mktemp(ending), content)
    (stack.init.tmp / "office").mkdir()
    for name, content in files.items():
        (stack.init.tmp / "office" / name).write_bytes(content)
    records = submit(stack.init, "office")
    assert records.keys() == files.keys()
    assert not {name: one["reason"] for name, one in records.items() if one["outcome"] == "rejected"}
    assert not [name for name, one in records.items() if "LibreOffice" in (one["reason"] or "")]


def test_doctor_finds_nothing_wrong(stack):
    checks = json.loads(stack.init.scanroute("doctor", "--json"))["checks"]
    assert {check["check"] for check in checks if check["status"] != "ok"} <= {"console port"}


def test_every_library_that_runs_without_torch_is_whole(stack):
    modules = "pipelines.training.train, pipelines.clustering.groups, pipelines.evaluation.figures, zstandard"
    done = stack.init.run("python", "-c", f"import {modules}")
    assert done.ok, done.all


def test_prometheus_misses_a_killed_role_and_mail_moves_when_it_is_back(stack):
    def targets():
        return sorted(stack.prometheus.values("up"))

    eventually(lambda: targets() == [1] * 5, what=targets)
    stack.roles["classify"].end()
    eventually(lambda: targets() == [0, 1, 1, 1, 1], what=targets)
    eventually(lambda: ("ScanrouteRoleMissing", "classify") in stack.prometheus.firing())
    stack.roles["classify"].start()
    (stack.init.tmp / "later").mkdir()
    (stack.init.tmp / "later/later.docx").write_bytes(docx("Later", SENTENCE))
    assert submit(stack.init, "later")["later.docx"]["destinations"]
    eventually(lambda: targets() == [1] * 5, what=targets)


def test_every_role_is_healthy_and_stops_when_asked(stack):
    for role in stack.roles.values():
        eventually(role.is_healthy)
    assert {name: role.end("terminate") for name, role in stack.roles.items()} == dict.fromkeys(
        stack.roles, 0
    )
