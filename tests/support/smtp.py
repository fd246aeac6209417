"""A real SMTP server on loopback, with a certificate and a password of its own."""

import email
import email.policy
import ssl
from contextlib import contextmanager

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from workers.queue.run_folder import free_port

PASSWORD = "hunter2"


class Postbox:
    """`gone@` is refused for good. `answers` are given, in turn, to the next messages."""

    def __init__(self):
        self.received, self.answers, self.settings = [], [], {}

    def to(self, address):
        return [message for recipients, message in self.received if recipients == [address]]

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address.startswith("gone@"):
            return f"550 5.1.1 <{address}> is unknown"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        answer = self.answers.pop(0) if self.answers else "250 OK"
        if answer in ("250 OK", "hang up"):
            message = email.message_from_bytes(envelope.content, policy=email.policy.default)
            self.received.append((envelope.rcpt_tos, message))
        if answer == "hang up":
            server.transport.close()
        return answer


@contextmanager
def smtp_server(folder, scheme="smtps", **options):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    postbox, port = Postbox(), free_port()
    postbox.settings = {
        "url": f"{scheme}://post@127.0.0.1:{port}",
        "from": "Mailroom <post@example.org>",
        "password": PASSWORD,
        "ca_file": str(folder / "ca.pem"),
    }
    tls = (
        {"ssl_context": context} if scheme == "smtps" else {"tls_context": context, "require_starttls": True}
    )
    server = Controller(
        postbox,
        hostname="127.0.0.1",
        server_hostname="test",
        port=port,
        ready_timeout=60,
        authenticator=lambda *asked: AuthResult(
            success=asked[-1].password == PASSWORD.encode(), handled=False
        ),
        auth_require_tls=scheme == "smtp",
        **tls,
        **options,
    )
    server.start()
    try:
        yield postbox
    finally:
        server.stop()
