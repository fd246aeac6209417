"""Without sign-in every visitor is an admin, so the console answers only the account that runs it."""

import asyncio
import ipaddress
import os
import struct
from pathlib import Path

from starlette.responses import PlainTextResponse
from uvicorn.protocols.http.h11_impl import H11Protocol

# The kernel lists sockets while they change, so one can be missing from one listing.
ATTEMPTS = 3
REFUSAL = "This console has no sign-in, so it answers only the user who started it; see `console.tokens`.\n"


class OwnUserProtocol(H11Protocol):
    """For Linux. It asks once for each connection, and no header can change the answer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        ends = transport.get_extra_info("peername"), transport.get_extra_info("sockname")
        owners = (owner_of(*ends) for _ in range(ATTEMPTS if all(ends) else 0))
        # Root can read `state` anyway, and relays such as `kubectl port-forward` run as root.
        if next((owner for owner in owners if owner is not None), None) not in (os.geteuid(), 0):
            self.app = PlainTextResponse(REFUSAL, 403)


def owner_of(client: tuple[str, int], server: tuple[str, int]) -> int | None:
    """The user whose socket is the client's end of a connection within this machine."""
    for table in filter(Path.exists, (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))):
        wanted = [_as_listed(*end[:2], six=table.name == "tcp6") for end in (client, server)]
        for columns in map(str.split, table.read_text().splitlines()):
            # A socket that its process has closed has no inode, and is listed as root's.
            if columns[1:3] == wanted and columns[9] != "0":
                return int(columns[7])
    return None


def _as_listed(host: str, port: int, *, six: bool) -> str:
    address = ipaddress.ip_address(f"::ffff:{host}" if six and ":" not in host else host)
    return "".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", address.packed)) + f":{port:04X}"
