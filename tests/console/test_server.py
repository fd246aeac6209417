import socket

from workers.config.console import Console
from workers.console.server import _listen
from workers.queue.private_redis import free_port


def test_connections_to_the_console_send_without_delay():
    with _listen(Console(port=free_port())) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
