"""Reaches Redis, directly or through sentinels, and checks that it can hold the job queue."""

import hashlib
import re
from pathlib import Path
from typing import Any, cast

from redis import Redis, Sentinel
from redis.backoff import NoBackoff
from redis.retry import Retry

from pipelines.domain.errors import MissingDependency, UsageError
from workers.config.broker import TLS_FILES, BrokerAddress
from workers.config.settings import Settings

# Without these, a call to a broker that has vanished can hang for ever.
SOCKET_OPTIONS: dict[str, Any] = {"socket_timeout": 10, "socket_connect_timeout": 5, "socket_keepalive": True}
# A silent sentinel is soon passed over for the next.
SENTINEL_SECONDS = 2
OLDEST_REDIS = (6, 2)


def connect(url: str) -> Redis:
    address = BrokerAddress.parse(url)
    options = SOCKET_OPTIONS | _tls_options(address)
    options |= {"db": address.database, "username": address.username, "password": address.password}
    # A call whose answer was lost may have run, so it is for the caller to repeat it or not.
    options["retry"] = Retry(NoBackoff(), 0)
    if address.master is None:
        return Redis(*address.servers[0], **options)
    sentinels = Sentinel(address.servers, sentinel_kwargs=sentinel_options(address))
    return cast(Redis, sentinels.master_for(address.master, **options))


def _tls_options(address: BrokerAddress) -> dict[str, Any]:
    for name, value in (address.tls or {}).items():
        if name in TLS_FILES and not Path(value).is_file():
            raise UsageError(f"broker: {name}: there is no file {value}")
    return {"ssl": True} | address.tls if address.tls else {}


def sentinel_options(address: BrokerAddress) -> dict[str, Any]:
    patience = {"socket_timeout": SENTINEL_SECONDS, "socket_connect_timeout": SENTINEL_SECONDS}
    return patience | _tls_options(address) | {"password": address.sentinel_password}


def fleet_name(settings: Settings) -> str:
    """Workers are of one fleet when they share an inbox and a state. Other fleets can use the same Redis."""
    return hashlib.sha256(f"{settings.inbox}\n{settings.state}".encode()).hexdigest()[:12]


def key_prefix(settings: Settings) -> str:
    return f"scanroute:{fleet_name(settings)}:"


def check_server(redis: Redis) -> None:
    """Raises MissingDependency for a cluster, or a version that is too old."""
    info: Any = redis.info()  # not CONFIG, which hosted services refuse
    check_version(str(info["redis_version"]))
    if info.get("cluster_enabled") or "cluster" in (info.get("redis_mode"), info.get("server_mode")):
        raise MissingDependency(
            "broker: this is a Redis Cluster, which Celery cannot use. ElastiCache Serverless and MemoryDB "
            "are always clusters. Use one Redis or Valkey with cluster mode off, or Sentinel."
        )


def check_version(text: str) -> str:
    """Gives the major and minor version."""
    version = tuple(map(int, re.findall(r"\d+", text)[:2]))
    name = ".".join(map(str, version))
    if version < OLDEST_REDIS:
        raise MissingDependency(f"Redis {name} is too old. Use Redis 6.2 or later, or Valkey.")
    return name
