import pytest
import yaml

from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.domain.roles import FLEET, STAGES
from workers.feedback import trainer
from workers.runtime.supervisor import STOP_SECONDS

CHART = "infra/helm/scanroute"
EVERYTHING = (
    "monitoring.enabled=true,autoscaling.enabled=true,roles.classify.gpu=true,roles.classify.replicas=0,"
    "roles.classify.nodeSelector.pool=gpu,env.AWS_DEFAULT_REGION=eu-west-1,secrets.environment={aws}"
)


@pytest.fixture(scope="module")
def render(tool):
    def by_kind_and_name(values=EVERYTHING):
        items = yaml.safe_load_all(tool("helm", "template", "mail", CHART, "-n", "post", "--set", values))
        return {
            (i["kind"], i["metadata"]["name"].removeprefix("mail-scanroute").strip("-")): i
            for i in items
            if i
        }

    return by_kind_and_name


def pod(chart, role):
    return chart["Deployment", role]["spec"]["template"]["spec"]


def test_the_chart_is_valid_kubernetes(tool, render, tmp_path):
    tool("helm", "lint", "--strict", CHART)
    # The validator has no schema for KEDA's and the Prometheus Operator's kinds.
    built_in = [item for item in render().values() if item["apiVersion"] in ("v1", "apps/v1")]
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(built_in))
    assert tool("kubernetes-validate", "--strict", tmp_path / "all.yaml").count("passed") == len(built_in)


def test_a_large_number_in_a_values_file_keeps_its_digits(tool, tmp_path):
    (tmp_path / "values.yaml").write_text(
        "env: {A: 1000000, B: true, C: a&b}\nconfig: {intake: {max_waiting: 2000000}}"
    )
    shown = tool("helm", "template", "mail", CHART, "-f", tmp_path / "values.yaml")
    assert all(part in shown for part in ('A, value: "1000000"', 'B, value: "true"', '"a&b"', ": 2000000"))


def test_each_role_gets_a_config_that_scanroute_accepts_and_its_secrets_by_reference(render, tmp_path):
    chart = render("image.tag=1")
    file = ConfigFile(tmp_path / "scanroute.yaml", chart["ConfigMap", ""]["data"]["scanroute.yaml"].encode())
    secrets = {"broker": "redis://:secret@redis", "console-token": "t" * 20}
    assert "Secret" not in {kind for kind, _ in chart}
    for role in (*FLEET, "console"):
        [container] = pod(chart, role)["containers"]
        with pytest.MonkeyPatch.context() as patch:
            for entry in container["env"]:
                patch.setenv(
                    entry["name"], entry.get("value") or secrets[entry["valueFrom"]["secretKeyRef"]["key"]]
                )
            settings = settings_from(file)
        settings.console.check_sign_in()
        assert settings.broker and settings.console.has_sign_in == (role == "console")
        assert container["args"] == (["worker", role] if role in STAGES else [role])
        assert (
            container["ports"][0]["containerPort"]
            == (settings.console if role == "console" else settings.metrics).port
        )
        assert pod(chart, role)["terminationGracePeriodSeconds"] > STOP_SECONDS


def test_a_pod_has_memory_for_a_hungry_document_in_each_of_its_processes(render):
    """Otherwise the whole pod is killed, and what kills a machine is retried and never rejected."""
    chart, allowed = render(), settings_from(ConfigFile.read(None)).limits.memory_megabytes
    for role in (*STAGES, "console"):
        limits = pod(chart, role)["containers"][0]["resources"]["limits"]
        libreoffice = limits["cpu"] * allowed if role == "prepare" else 0
        retraining = trainer.LIMITS.memory_megabytes if role == "classify" else 0
        needed = limits["cpu"] * allowed + libreoffice + retraining + 500
        assert int(limits["memory"].removesuffix("Gi")) * 1024 >= needed, role


def test_a_role_s_own_secrets_reach_no_other_role(render):
    chart = render("secrets.environment={aws},secrets.intake={mail},secrets.console={people}")
    given = {
        role: [source["secretRef"]["name"] for source in pod(chart, role)["containers"][0]["envFrom"]]
        for role in (*FLEET, "console")
    }
    own = {"intake": ["aws", "mail"], "console": ["aws", "people"]}
    assert given == {stage: ["aws"] for stage in STAGES} | own


def test_the_chart_has_every_alert_and_misses_the_job_that_it_scrapes(render, pytestconfig):
    def alerts(spec):
        rules = (rule for group in spec["groups"] for rule in group["rules"])
        return {rule["alert"]: rule["expr"] for rule in rules if "alert" in rule}

    chart = render()
    [relabelling] = chart["ServiceMonitor", ""]["spec"]["endpoints"][0]["relabelings"]
    plain = alerts(yaml.safe_load((pytestconfig.rootpath / "infra/prometheus/alerts.yml").read_text()))
    absent = f'absent(scanroute_ledger_up{{job="{relabelling["replacement"]}"}})'
    assert alerts(chart["PrometheusRule", ""]["spec"]) == plain | {"ScanrouteAbsent": absent}
    assert "scanroute_problems" in chart["ConfigMap", "dashboard"]["data"]["scanroute.json"]


def test_only_the_role_with_a_gpu_takes_the_cuda_image(render):
    chart = render()
    [container] = pod(chart, "classify")["containers"]
    assert (container["image"], container["resources"]["limits"]["nvidia.com/gpu"]) == ("scanroute:cuda", 1)
    assert pod(chart, "classify")["tolerations"][0]["key"] == "nvidia.com/gpu"
    assert pod(chart, "classify")["nodeSelector"] == {"pool": "gpu"}
    assert "nvidia" not in str(chart["Deployment", "text"])


def test_keda_owns_the_replicas_of_each_stage_and_asks_for_the_job_that_is_scraped(render):
    chart = render()
    [relabelling] = chart["ServiceMonitor", ""]["spec"]["endpoints"][0]["relabelings"]
    assert {name for kind, name in chart if kind == "ScaledObject"} == set(STAGES)
    for stage in STAGES:
        assert "replicas" not in chart["Deployment", stage]["spec"]
        query = chart["ScaledObject", stage]["spec"]["triggers"][0]["metadata"]["query"]
        assert f'job="{relabelling["replacement"]}", stage="{stage}"' in query
    assert "ScanrouteStalled" in str(chart["PrometheusRule", ""]["spec"]["groups"])


def test_keda_counts_work_in_flight_once_and_back_off_as_one(render, tool, tmp_path):
    query = render()["ScaledObject", "text"]["spec"]["triggers"][0]["metadata"]["query"]
    name = 'scanroute_backlog{{job="post/mail-scanroute", stage="text", standing="{}", instance="{}"}}'
    series = [
        {"series": name.format(standing, machine), "values": count}
        for standing, count in {"ready": "30", "leased": "4", "parked": "500"}.items()
        for machine in "ab"
    ]
    expected = [{"expr": query, "eval_time": "0m", "exp_samples": [{"labels": "{}", "value": 35}]}]
    case = {"interval": "1m", "input_series": series, "promql_expr_test": expected}
    (tmp_path / "case.yml").write_text(yaml.safe_dump({"tests": [case]}))
    assert "SUCCESS" in tool("promtool", "test", "rules", tmp_path / "case.yml")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("config.review=./review", "not a bucket"),
        ("config.routes[0].to={s3://a-bucket/,sorted}", "not a bucket"),
        ("config.broker=redis://:secret@redis", "secrets.broker"),
    ],
)
def test_a_config_that_would_lose_documents_or_show_a_password_is_refused(render, values, message):
    with pytest.raises(AssertionError, match=message):
        render(values)
