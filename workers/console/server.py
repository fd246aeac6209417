"""Runs the console: the web server, and the threads that keep its own index and caches up to date.

It holds nothing else between requests, so any number of consoles can run behind one address.
"""

import contextlib
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from pipelines.domain.errors import UsageError
from workers.config.console import Console
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.review.start_checks import check_console
from workers.runtime.chores import keep_repeating
from workers.storage.spool import Spool


def run_console(config: ConfigFile, broker: Callable[[], str | None], spool: Path) -> None:
    """Returns after SIGINT or SIGTERM."""
    settings = settings_from(config)
    console = settings.console
    check_console(settings)
    # Before the slow imports, so that an early visitor waits and is not refused.
    listener = _listen(console)

    import uvicorn

    from workers.console.app import make_app
    from workers.console.local_user import OwnUserProtocol
    from workers.console.services import Services

    with listener, contextlib.closing(Services(config, broker, Spool(spool))) as services:
        keep_repeating("follow the feed", services.updater.follow_feed)
        keep_repeating(
            "list decisions",
            lambda: services.updater.list_and_rest(services.close_classes_of_closed_documents),
        )
        keep_repeating("tidy", services.tidy_and_rest)
        # No access log: an address can hold the words that somebody searched for.
        server = uvicorn.Server(
            uvicorn.Config(
                make_app(services),
                log_config=None,
                access_log=False,
                server_header=False,
                http="auto" if console.has_sign_in or sys.platform != "linux" else OwnUserProtocol,
                ws="none",
                timeout_graceful_shutdown=5,
            )
        )
        for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has stopped
            signal.signal(number, server.handle_exit)
        host = f"[{console.host}]" if ":" in console.host else console.host
        print(f"The console is at {console.url or f'http://{host}:{listener.getsockname()[1]}/'}", flush=True)
        server.run([listener])


def _listen(console: Console) -> socket.socket:
    family = socket.AF_INET6 if ":" in console.host else socket.AF_INET
    try:
        listener = socket.create_server((console.host, console.port), family=family)
    except OSError as error:
        if console.model_fields_set & {"host", "port", "url"}:
            raise UsageError(
                f"console: cannot listen on {console.host}:{console.port}: {error.strerror}"
            ) from None
        # Nobody asked for the usual port, so any will do.
        listener = socket.create_server((console.host, 0), family=family)
    # asyncio sets this only on sockets that it made. Without it, each answer's body waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
