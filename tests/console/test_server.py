import os
import socket
import subprocess
import sys

import pytest

from tests.support.console import ConsoleSite
from workers.config.console import Console
from workers.console.server import _listen
from workers.queue.run_folder import free_port


def test_connections_to_the_console_send_without_delay():
    with _listen(Console(port=free_port())) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can be another user")
def test_without_sign_in_only_the_user_who_started_it_is_answered(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny)

    def status(**who):
        asked = ["curl", "-so/dev/null", "--noproxy", "*", "-w%{http_code}", f"{site.url}/api/documents"]
        return subprocess.run(asked, capture_output=True, text=True, check=True, cwd="/", **who).stdout

    with site.console_alone():
        assert (status(), status(user="nobody")) == ("200", "403")
