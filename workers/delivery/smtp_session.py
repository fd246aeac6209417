"""Sends messages through the user's SMTP server, and tells what is refused for good from an outage."""

import re
import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

from pipelines.domain.errors import ScanrouteError
from workers.config.console import is_loopback
from workers.config.smtp import Smtp

# RFC 5321, 4.5.3.2.6: giving up early on the answer to a whole message is how duplicates arise.
COMMAND_SECONDS, MESSAGE_SECONDS = 20, 600
TOO_LARGE = 552
# These ask for a sign-in or for TLS, so they are about the config and not about the message.
NOT_SIGNED_IN = (530, 534, 535, 538)


class MailRefused(ScanrouteError):
    """Sending this message again cannot help. Its text quotes no address and nothing of the document."""


class SmtpSession:
    def __init__(self, settings: Smtp, server: smtplib.SMTP) -> None:
        self._settings, self._server = settings, server

    def offer(self, recipient: str, size: int = 0) -> None:
        """Asks whether the server would take such a message."""
        options = [f"SIZE={size}"] if size and self._server.has_extn("size") else []
        self._server.rset()
        code, words = self._server.mail(self._settings.sender_address, options)
        _expect_ok(code, words, "sender", for_good=code == TOO_LARGE)
        _expect_ok(*self._server.rcpt(recipient), "recipient")

    def send(self, recipient: str, message: bytes, before_data: Callable[[], object]) -> None:
        self.offer(recipient, len(message))
        before_data()
        assert self._server.sock
        self._server.sock.settimeout(MESSAGE_SECONDS)
        try:
            _expect_ok(*self._server.data(message), "message")
        except smtplib.SMTPDataError as refusal:
            _expect_ok(refusal.smtp_code, b"", "message")
            raise


@contextmanager
def smtp_session(settings: Smtp) -> Iterator[SmtpSession]:
    """Always over TLS, except to a server on this machine that offers none."""
    if settings.user and not settings.password:
        raise ScanrouteError("the SMTP server's password is missing; set SCANROUTE_SMTP__PASSWORD")
    url, context = urlsplit(settings.url), ssl.create_default_context(cafile=settings.ca_file)
    host = url.hostname or ""
    server = (
        smtplib.SMTP_SSL(host, url.port or 465, timeout=COMMAND_SECONDS, context=context)
        if url.scheme == "smtps"
        else smtplib.SMTP(host, url.port or 587, timeout=COMMAND_SECONDS)
    )
    with closing(server):
        server.ehlo_or_helo_if_needed()
        if url.scheme == "smtp" and (server.has_extn("starttls") or not is_loopback(host)):
            server.starttls(context=context)
            server.ehlo()
        if settings.user and settings.password:
            try:
                server.login(settings.user, settings.password.get_secret_value())
            except smtplib.SMTPAuthenticationError as refusal:
                raise ScanrouteError(f"the SMTP server refused the sign-in ({refusal.smtp_code})") from None
        yield SmtpSession(settings, server)
        # The message is accepted by now, so a failure to say goodbye must not send it again.
        with suppress(OSError):
            server.quit()


def _expect_ok(code: int, words: bytes, what: str, *, for_good: bool = True) -> None:
    if code in (250, 251):
        return
    # Only the codes are kept, since a server's words may repeat an address or a file's name.
    status = re.match(rb" ?\d\.\d+\.\d+", words)
    codes = f"{code} {status[0].decode().strip()}" if status else str(code)
    if for_good and code >= 500 and code not in NOT_SIGNED_IN:
        refused = "it as too large" if code == TOO_LARGE and what == "sender" else f"the {what}"
        raise MailRefused(f"the SMTP server refused {refused} ({codes})")
    raise ScanrouteError(f"the SMTP server does not take the {what} now ({codes})")
