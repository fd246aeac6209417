"""Real servers on loopback, for as long as a test needs them."""

import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import boto3
import pytest
from botocore.config import Config

from workers.queue.run_folder import free_port

KEY, SECRET = "testing-key", "testing-secret"
AWS_ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET,
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    # Nothing listens here, so a test that forgot to name its server reaches nobody.
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
}


def eventually(condition, seconds=120, what=None):
    """The first true value of the condition. The limit is generous, and only ends a failing test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out: {what() if callable(what) else what or condition}"
        time.sleep(0.1)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(command, port, folder, environment=None):
    with (folder / f"server-{port}.log").open("ab") as log:
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | (environment or {}), stdout=log, stderr=log
        )
    try:
        eventually(lambda: is_listening(port) or process.poll() is not None, what=command[0])
        assert process.poll() is None, (folder / f"server-{port}.log").read_text()
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def redis_server(folder, *options, port=None, program="redis-server"):
    """Gives its URL."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not on the PATH")
    port = port or free_port()
    with serving([program, "--bind", "127.0.0.1", "--port", str(port), "--save", "", *options], port, folder):
        yield f"redis://127.0.0.1:{port}/0"


class S3Server:
    def __init__(self, kind, port, process):
        self.kind, self.process = kind, process
        self.endpoint = f"http://127.0.0.1:{port}"
        self.environment = AWS_ENVIRONMENT | {"AWS_ENDPOINT_URL": self.endpoint}
        self.s3 = self.client("s3")

    def client(self, service):
        config = Config(request_checksum_calculation="when_required", max_pool_connections=32)
        return boto3.Session(KEY, SECRET, region_name="us-east-1").client(
            service, endpoint_url=self.endpoint, config=config
        )

    def bucket(self, name="scans", versioned=False):
        """Makes a bucket with a name of its own."""
        name = f"{name}-{uuid.uuid4().hex[:8]}"
        self.s3.create_bucket(Bucket=name)
        if versioned:
            self.s3.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
        return name

    def contents(self, bucket, prefix=""):
        pages = self.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
        keys = [item["Key"] for page in pages for item in page.get("Contents", ())]
        return {key: self.s3.get_object(Bucket=bucket, Key=key)["Body"].read() for key in keys}

    def _answers(self):
        try:
            return self.s3.list_buckets()
        except Exception:
            return False


@contextmanager
def s3_server(kind, folder):
    """moto, minio or seaweedfs. The test is skipped if the program is not on the PATH."""
    port = free_port()
    command, environment = {"moto": _moto, "minio": _minio, "seaweedfs": _seaweedfs}[kind](port)
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not on the PATH")
    with serving(command, port, folder, AWS_ENVIRONMENT | environment) as process:
        server = S3Server(kind, port, process)
        eventually(server._answers, what=kind)
        yield server


def _moto(port):
    return [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)], {}


def _minio(port):
    quiet = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    login = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET}
    return ["minio", "server", "data", "--address", f"127.0.0.1:{port}", "--quiet"], quiet | login


def _seaweedfs(port):
    # Each part has a second port, which by default is 10,000 higher and so may not exist.
    ports = {port}
    while len(ports) < 8:
        ports.add(free_port())
    names = [
        "s3.port.grpc",
        *(f"{part}.port{grpc}" for part in ("master", "volume", "filer") for grpc in ("", ".grpc")),
    ]
    return [
        *("weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
        *(
            "-master.volumeSizeLimitMB=64",
            "-volume.max=1000",
            "-s3",
            f"-s3.port={port}",
            "-s3.port.iceberg=0",
        ),
        *(f"-{name}={number}" for name, number in zip(names, ports - {port}, strict=True)),
    ], {}
