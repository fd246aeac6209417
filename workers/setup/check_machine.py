"""Checks of what this machine must have: the backbone, Tesseract, Redis and free ports."""

import contextlib
import errno
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from pipelines.classifier.model import Model
from pipelines.ocr.engines import engine_for
from pipelines.ocr.tesseract import data_folder
from pipelines.vision.backbones import load_backbone
from pipelines.vision.device import gpu_failure, uses_gpu
from workers.config.settings import Settings
from workers.queue.connect import check_server, check_version, connect
from workers.queue.run_folder import redis_program
from workers.setup.finding import Finding

GPU_REQUIREMENTS = "docs/deployment.md lists the cards and drivers that work."


def check_backbone(model: Model, settings: Settings) -> Iterator[Finding]:
    white = np.full((model.vision.size, model.vision.size), 255, np.uint8)
    load_backbone(model.vision, settings).features([white])
    if failure := gpu_failure():
        yield Finding(
            "backbone", "warning", f"{model.vision.name} runs on the CPU. {failure}", GPU_REQUIREMENTS
        )
    else:
        device = "GPU" if uses_gpu(settings) else "CPU"
        yield Finding("backbone", "ok", f"{model.vision.name} runs on the {device}")


def check_tesseract(settings: Settings) -> Iterator[Finding]:
    engine = engine_for(settings)
    yield Finding("tesseract", "ok", f"installed, with its languages in {data_folder()}")
    yield Finding("ocr", "ok", f"{engine.name} reads the text of pages")


def check_redis(settings: Settings) -> Iterator[Finding]:
    if settings.broker is None:
        banner = subprocess.run([redis_program(), "--version"], capture_output=True, text=True).stdout
        version = check_version(banner.partition("v=")[2])
        yield Finding("redis", "ok", f"version {version} is installed, and `up` starts a private one")
        return
    with connect(settings.broker.get_secret_value()) as redis:
        check_server(redis)
        info: Any = redis.info()
        yield Finding("redis", "ok", f"version {info['redis_version']} answers")
        if info.get("role") != "master":
            yield Finding("redis", "failed", "it is a replica", "Name the primary, or its sentinels.")
        if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
            detail = f"when full it drops keys ({policy}), which would stall documents"
            yield Finding("redis", "failed", detail, "Set maxmemory-policy to noeviction.")
        redis.eval("return 1", 0)  # the job queue is a script, and an ACL can forbid those


def check_port(name: str, host: str, port: int) -> Iterator[Finding]:
    check, mend = f"{name} port", f"Set {name}.host or {name}.port to something else."
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        holder = _holder_of(port)
        if error.errno != errno.EADDRINUSE:
            yield Finding(check, "failed", f"cannot listen on {host}:{port}: {error.strerror}", mend)
        elif holder is None:
            yield Finding(check, "warning", f"{port} is in use, which is right if scanroute is running", mend)
        elif any(Path(word).name == "scanroute" or word.startswith("workers.") for word in holder):
            yield Finding(check, "ok", f"{port} is in use by scanroute")
        else:
            yield Finding(check, "failed", f"{port} is in use by {Path(holder[0]).name}", mend)
    else:
        yield Finding(check, "ok", f"{host}:{port} is free")


def _holder_of(port: int) -> list[str] | None:
    """The command that listens there, where this user may know it."""
    with contextlib.suppress(psutil.Error):
        for held in psutil.net_connections("tcp"):
            if held.pid and held.status == psutil.CONN_LISTEN and held.laddr and held.laddr.port == port:
                return psutil.Process(held.pid).cmdline() or None
    return None
