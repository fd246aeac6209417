"""The chart on a real Kubernetes API server, in a namespace that enforces the restricted pod security level.

There is no node, so nothing runs. It needs etcd, kube-apiserver and kubectl, and is run by name:
pytest tests/infra/check_cluster.py
"""

import json
import shutil
import subprocess

import pytest
import yaml

from tests.infra.test_helm import CHART, EVERYTHING
from tests.support.servers import eventually, serving
from workers.domain.roles import FLEET
from workers.queue.run_folder import free_port

TOKEN = "the-token-of-the-cluster-test"
VARIANTS = {
    "plain": "image.tag=cpu",
    "consoles": "roles.console.replicas=2",
    "gpu": "roles.classify.gpu=true",
    "everything": f"{EVERYTHING},roles.console.replicas=2",
}
# Only their names: the schemas of these kinds come with KEDA and the Prometheus Operator.
OTHER_KINDS = {
    "ScaledObject": "keda.sh/v1alpha1",
    "ServiceMonitor": "monitoring.coreos.com/v1",
    "PrometheusRule": "monitoring.coreos.com/v1",
}


@pytest.fixture(scope="module")
def kubeconfig(tool, tmp_path_factory):
    if not all(map(shutil.which, ("etcd", "kube-apiserver", "kubectl"))):
        pytest.skip("needs etcd, kube-apiserver and kubectl")
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    etcd = f"""etcd --data-dir=etcd --listen-client-urls={clients} --advertise-client-urls={clients}
        --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}"""
    server = f"""kube-apiserver --etcd-servers={clients} --bind-address=127.0.0.1 --secure-port={port}
        --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --cert-dir=. --token-auth-file=tokens
        --service-account-key-file=key --service-account-signing-key-file=key
        --service-account-issuer=https://127.0.0.1:{port} --service-cluster-ip-range=10.0.0.0/24"""
    tool("openssl", "genrsa", "-out", folder / "key", 2048)
    (folder / "tokens").write_text(f"{TOKEN},admin,1,system:masters\n")
    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "apiserver.crt"}
    config = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": TOKEN}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "current-context": "test",
    }
    (path := folder / "kubeconfig").write_text(yaml.safe_dump(config))
    path.chmod(0o600)
    with (
        serving(etcd.split(), int(clients.rpartition(":")[2]), folder),
        serving(server.split(), port, folder),
    ):
        ready = ["kubectl", f"--kubeconfig={path}", "get", "--raw=/readyz"]
        eventually(lambda: subprocess.run(ready, capture_output=True).returncode == 0)
        yield f"--kubeconfig={path}"


@pytest.fixture(scope="module")
def kubectl(tool, kubeconfig, tmp_path_factory):
    def run(words, *items):
        options = (kubeconfig, f"--cache-dir={cache}", "--warnings-as-errors")
        return tool("kubectl", *options, *words.split(), input=yaml.safe_dump_all(items))

    cache = tmp_path_factory.mktemp("kubectl")
    run("create -f -", *map(definition_of, OTHER_KINDS))
    run("wait crd --all --for=condition=established")
    return run


def definition_of(kind):
    (group, version), plural = OTHER_KINDS[kind].split("/"), f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": versions,
        },
    }


def pod_of(deployment):
    template = deployment["spec"]["template"]
    metadata = template["metadata"] | {"name": deployment["metadata"]["name"]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_chart_is_installed_and_upgraded_and_its_pods_are_admitted(tool, kubeconfig, kubectl, variant):
    kubectl(f"create namespace {variant}")
    kubectl(f"label namespace {variant} pod-security.kubernetes.io/enforce=restricted")
    release = ("mail", CHART, kubeconfig, "-n", variant, "--set", VARIANTS[variant])
    tool("helm", "install", *release)
    tool("helm", "upgrade", *release, "--set", "config.target_precision=0.99")
    deployments = json.loads(kubectl(f"get deployments -n {variant} -o json"))["items"]
    replicas = {one["metadata"]["name"].rpartition("-")[2]: one["spec"]["replicas"] for one in deployments}
    assert replicas.keys() == {*FLEET, "console"}
    assert replicas["console"] == (2 if "console.replicas=2" in VARIANTS[variant] else 1)
    pods = list(map(pod_of, deployments))
    assert kubectl(f"create -n {variant} --dry-run=server -f -", *pods).count("created") == len(pods)
    del pods[0]["spec"]["containers"][0]["securityContext"]
    with pytest.raises(AssertionError, match="violates PodSecurity"):
        kubectl(f"create -n {variant} --dry-run=server -f -", pods[0])
