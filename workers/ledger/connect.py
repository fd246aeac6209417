import hashlib
from typing import Any

from redis import Redis

from workers.config.settings import Settings

# Without these, a call to a broker that has vanished can hang for ever.
SOCKET_OPTIONS: dict[str, Any] = {"socket_timeout": 10, "socket_connect_timeout": 5, "socket_keepalive": True}


def connect(url: str) -> Redis:
    return Redis.from_url(url, **SOCKET_OPTIONS)


def fleet_name(settings: Settings) -> str:
    """Workers are of one fleet when they share an inbox and a state. Other fleets can use the same Redis."""
    return hashlib.sha256(f"{settings.inbox}\n{settings.state}".encode()).hexdigest()[:12]


def key_prefix(settings: Settings) -> str:
    return f"scanroute:{fleet_name(settings)}:"
