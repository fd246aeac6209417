"""What can be checked of the deployment files with no Docker engine, cluster or Grafana."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]


def text(path):
    return (ROOT / path).read_text()


@pytest.mark.parametrize(
    "command",
    [
        "promtool check config --syntax-only infra/prometheus/prometheus.yml docker/prometheus.yml",
        "promtool test rules infra/prometheus/alerts.test.yml",
        "hadolint docker/Dockerfile",
        "actionlint .github/workflows/ci.yml",
    ],
)
def test_its_own_checker_accepts_it(tool, command):
    tool(*command.split())


def test_cfn_lint_accepts_the_template(tool):
    tool(str(Path(sys.executable).with_name("cfn-lint")), "infra/aws/scanroute.yaml")


def test_every_alert_has_a_case_that_fires_it_and_an_entry_in_the_runbook():
    alerts = set(re.findall(r"- alert: (\w+)", text("infra/prometheus/alerts.yml")))
    tests = yaml.safe_load(text("infra/prometheus/alerts.test.yml"))["tests"]
    assert alerts == {
        case["alertname"] for test in tests for case in test["alert_rule_test"] if "exp_alerts" in case
    }
    assert alerts == set(re.findall(r"(?m)^### (Scanroute\w+)", text("docs/operations.md")))


@pytest.mark.parametrize("config", ["infra/prometheus/prometheus.yml", "docker/prometheus.yml"])
def test_the_alert_for_an_absent_fleet_names_the_job_that_is_scraped(config):
    [scraped] = yaml.safe_load(text(config))["scrape_configs"]
    assert f'absent(scanroute_ledger_up{{job="{scraped["job_name"]}"}})' in text(
        "infra/prometheus/alerts.yml"
    )


def test_the_docs_list_every_series():
    counted = re.findall(r'"scanroute_(\w+)"', text("workers/metrics/series.py"))
    read = re.findall(r'_gauge\(\s*"(\w+)"', text("workers/metrics/backlog.py"))
    listed = re.findall(r"(?m)^\| `scanroute_(\w+?)(?:_total)?` \|", text("docs/operations.md"))
    assert sorted(listed) == sorted(counted + read)


@pytest.fixture
def compose(tool, tmp_path):
    def resolve(*more):
        files = [word for name in ("compose.yaml", *more) for word in ("-f", f"docker/{name}")]
        shown = tool("docker-compose", "--env-file", tmp_path / ".env", *files, "config", "--format", "json")
        return json.loads(shown)["services"]

    tool("sh", shutil.copy(ROOT / "docker/make-secrets.sh", tmp_path))
    return resolve


def test_the_compose_stack_is_on_loopback_and_every_file_that_it_mounts_exists(compose):
    services = compose("compose.gpu.yaml")
    assert services["classify"]["build"]["target"] == "cuda"
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {
        "127.0.0.1"
    }
    mounts = [
        mount for service in services.values() for mount in service["volumes"] if mount["type"] == "bind"
    ]
    assert mounts and all(Path(mount["source"]).exists() for mount in mounts)


def test_the_compose_stack_has_no_default_for_any_secret(compose, tool, tmp_path):
    file = tmp_path / ".env"
    lines = file.read_text().splitlines()
    tool("sh", tmp_path / "make-secrets.sh")
    assert file.read_text().splitlines() == lines and file.stat().st_mode & 0o077 == 0
    assert len({line.partition("=")[2] for line in lines}) == 5
    for line in lines:
        file.write_text("\n".join(other for other in lines if other != line))
        with pytest.raises(AssertionError, match=r"run make-secrets\.sh"):
            compose()


def test_a_compose_service_s_own_secrets_reach_no_other_service(tool, tmp_path):
    tool("sh", shutil.copy(ROOT / "docker/make-secrets.sh", tmp_path))
    for role in ("intake", "console"):
        (tmp_path / f"{role}.env").write_text(f"OWN='for-{role}'\n")
    file = shutil.copy(ROOT / "docker/compose.yaml", tmp_path)
    services = json.loads(tool("docker-compose", "-f", file, "config", "--format", "json"))["services"]
    given = {name: own for name, one in services.items() if (own := one.get("environment", {}).get("OWN"))}
    assert given == {"intake": "for-intake", "console": "for-console"}


def test_the_cpu_image_leaves_out_torch_and_nothing_else_that_runs_the_fleet(tool):
    cpu, cuda = (
        set(tool(sys.executable, "docker/requirements.py", *more).split()) for more in ([], ["--with-torch"])
    )
    left_out = [re.split(r"[^\w-]", requirement)[0] for requirement in cuda - cpu]
    assert "torch" in left_out and "onnxruntime" not in left_out
    modules = "workers.runtime.worker, workers.console.app, workers.setup.checkup, pipelines.flow.pipeline"
    tool(sys.executable, "-c", f"import sys; sys.modules.update(dict.fromkeys({left_out})); import {modules}")


def test_the_entry_point_offers_the_image_s_backbones_in_a_fresh_cache(tool, tmp_path):
    (tmp_path / "cache/backbones").mkdir(parents=True)
    (tmp_path / "cache/backbones/a.onnx").write_text("weights")
    shutil.copytree(tmp_path / "cache/backbones", tmp_path / "hub")
    script = shutil.copy(ROOT / "docker/entrypoint.sh", tmp_path)
    caches = {"SCANROUTE_CACHE": str(tmp_path / "new"), "HF_HOME": str(tmp_path / "new-hub")}
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for _ in range(2):  # a container that is started again finds the links there
        assert "doctor" in tool(script, "--help", env={"PATH": path} | caches)
    assert (tmp_path / "new/backbones/a.onnx").read_text() == "weights"
    assert (tmp_path / "new-hub/a.onnx").read_text() == "weights"
