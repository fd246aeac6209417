"""Without sign-in every visitor is an admin, so the console answers only the account that runs it."""

import asyncio
import ipaddress
import os
import struct
from pathlib import Path

from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

# The kernel lists sockets while they change, so one can be missing from one listing.
ATTEMPTS = 3
REFUSAL = "This console has no sign-in, so it answers only the user who started it; see `console.tokens`.\n"


class OwnUserProtocol(H11Protocol):
    """For Linux. It asks once for each connection, and no header can change the answer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        ends = transport.get_extra_info("peername"), transport.get_extra_info("sockname")
        # In a thread, since listing the sockets takes milliseconds that every other request would wait for.
        is_own, app = self.loop.run_in_executor(None, _is_own, *ends), self.app

        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            await (app if await is_own else PlainTextResponse(REFUSAL, 403))(scope, receive, send)

        self.app = guarded


def _is_own(client: tuple[str, int] | None, server: tuple[str, int] | None) -> bool:
    owners = (owner_of(client, server) for _ in range(ATTEMPTS)) if client and server else ()
    # Root can read `state` anyway, and relays such as `kubectl port-forward` run as root.
    return next((owner for owner in owners if owner is not None), None) in (os.geteuid(), 0)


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
