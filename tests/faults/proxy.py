"""A loopback proxy in front of an S3 server, which can misbehave."""

import contextlib
import random
import socket
import threading
import time
from socketserver import BaseRequestHandler, ThreadingTCPServer

METHODS = (b"GET /", b"HEAD /", b"PUT /", b"POST /", b"DELETE /")


def _refusal(status, code):
    body = f"<Error><Code>{code}</Code><Message>{code}</Message></Error>"
    return f"HTTP/1.1 {status} No\r\nConnection: close\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


class Proxy(ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 256

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port, self.endpoint = port, f"http://127.0.0.1:{self.server_address[1]}"
        self.trouble, self.hits = None, 0
        self._chance = random.Random(0)

    @contextlib.contextmanager
    def troubled(self, fault, share=1.0, only=""):
        """Of the requests whose first line holds `only`, this share meets the fault."""
        self.trouble, self.hits = (fault, share, only.encode()), 0
        try:
            yield
        finally:
            self.trouble = None

    def fault_for(self, request):
        fault, share, only = self.trouble or (None, 0, b"")
        if only not in request.partition(b"\r\n")[0] or self._chance.random() >= share:
            return None
        self.hits += 1
        return fault


class _Connection(BaseRequestHandler):
    def handle(self):
        self.fault = None
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.server.port)) as store:
            for end in (self.request, store):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._pass_answers, args=(store,), daemon=True).start()
            self._pass_requests(store)
            store.shutdown(socket.SHUT_RDWR)

    def _pass_requests(self, store):
        # Clients wait for each answer, so a request always starts a chunk.
        while chunk := self.request.recv(2**16):
            if chunk.startswith(METHODS):
                self.fault = self.server.fault_for(chunk)
                if self.fault == "slow":
                    time.sleep(0.2)
                elif self.fault == "throttling":
                    self.request.sendall(_refusal(503, "SlowDown"))
                elif self.fault == "denying":
                    self.request.sendall(_refusal(403, "AccessDenied"))
            if self.fault == "down":
                return
            if self.fault not in ("throttling", "denying"):
                store.sendall(chunk)

    def _pass_answers(self, store):
        with contextlib.suppress(OSError):
            while (chunk := store.recv(2**16)) and self.fault != "losing answers":
                self.request.sendall(chunk)
            self.request.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def proxy_for(server):
    with Proxy(int(server.endpoint.rpartition(":")[2])) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
