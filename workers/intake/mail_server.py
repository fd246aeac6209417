"""A signed-in connection to an IMAP server, always over TLS, with the mailbox's folder selected."""

import hashlib
import imaplib
import re
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from urllib.parse import urlsplit

import httpx2
from imapclient import DELETED, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pipelines.domain.errors import ScanrouteError
from workers.config.mailboxes import Mailbox
from workers.intake.oauth import TIMEOUT_SECONDS, NoToken, access_token
from workers.storage.store import Store

# A search answers in one line, and imaplib refuses a line of more than a megabyte.
SEARCHED_AT_ONCE = 5_000
# What Exchange sends in place of a message that it cannot convert.
_STAND_IN = (rb"^Subject: *Retrieval using the IMAP4 protocol failed", rb"^From:.*Microsoft Exchange")


class MailboxFailed(ScanrouteError):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"Mailbox {name}: {why}")


class Refused(Exception):
    """The server refused one thing, and the connection can go on."""


class MailServer:
    def __init__(self, client: "_Client", mailbox: Mailbox) -> None:
        self._client, self._mailbox = client, mailbox
        self.folder = self._name_on_server(mailbox.folder)
        try:
            selected = client.select_folder(self.folder)
            self._flags = selected.get(b"PERMANENTFLAGS", (SEEN, DELETED))
        except imaplib.IMAP4.readonly:
            selected, self._flags = client.select_folder(self.folder, readonly=True), ()
        client.collect_alerts()
        self.count: int = selected[b"EXISTS"]
        self.uid_validity: int = selected[b"UIDVALIDITY"]
        self.can_mark = SEEN in self._flags
        self.alerts = client.alerts

    def uids(self) -> Iterator[int]:
        """Of the messages to take, newest first. Deleting renumbers only downwards, so none is skipped."""
        since = ("SINCE", self._mailbox.since) if self._mailbox.since else ()
        for last in range(self.count, 0, -SEARCHED_AT_ONCE):
            numbers = f"{max(1, last - SEARCHED_AT_ONCE + 1)}:{last}"
            yield from sorted(self._client.search([numbers, "UNDELETED", *since]), reverse=True)

    def fingerprint(self, uid: int) -> str | None:
        """Tells the message from any other that has had this UID, with no download. None if it is gone."""
        parts = self._fetch(uid, "HEADER", "INTERNALDATE", "RFC822.SIZE")
        described = f"{self._mailbox.url} {self.uid_validity} {uid} {parts}"
        return hashlib.sha256(described.encode()).hexdigest()[:32] if parts else None

    def download(self, uid: int) -> bytes | None:
        """None if somebody has moved or deleted it."""
        parts = self._fetch(uid, "")
        return parts[0] if parts else None

    def mark_read(self, uids: Sequence[int]) -> None:
        if self.can_mark:
            with _refusing("messages cannot be marked as read"):
                self._client.add_flags(uids, [SEEN], silent=True)

    def move(self, uids: Sequence[int]) -> None:
        with _refusing(f"messages cannot be moved to {self._mailbox.move_to}"):
            self._client.move(uids, self.target)

    @cached_property
    def target(self) -> str:
        """The server's name for `move_to`. It is created if it is missing. Raises Refused."""
        client, wanted = self._client, self._mailbox.move_to
        assert wanted
        with _refusing(f"messages cannot be moved to {wanted}"):
            target = self._name_on_server(wanted)
            if target == self.folder:
                raise IMAPClientError("that is the folder that is polled")
            if not client.has_capability("MOVE"):
                raise IMAPClientError("the server lacks the MOVE command")
            if DELETED not in self._flags or not client.may("e", self.folder):
                raise IMAPClientError(f"this user may not remove messages from {self.folder}")
            if not client.folder_exists(target):
                client.create_folder(target)
            if not client.may("i", target):
                raise IMAPClientError(f"this user may not add messages to {target}")
        return target

    def _fetch(self, uid: int, section: str, *more: str) -> list[bytes]:
        with _refusing(f"message {uid} stays on the server"):
            found = self._client.fetch([uid], [f"BODY.PEEK[{section}]", *more]).get(uid, {})
            if not (content := found.get(f"BODY[{section}]".encode())):
                if uid in self._client.search(["UID", uid]):
                    raise IMAPClientError("the server did not send it")
                return []
            head = content.partition(b"\r\n\r\n")[0]
            if all(re.search(line, head, re.MULTILINE) for line in _STAND_IN):
                raise IMAPClientError("Exchange cannot hand it out. Open it in Outlook, and move it away")
        return [content, *(str(found.get(name.encode())).encode() for name in more)]

    def _name_on_server(self, name: str) -> str:
        """`Done/2026` is `INBOX.Done.2026` on a server with that prefix and separator (RFC 2342)."""
        client = self._client
        if name.upper() == "INBOX" or client.folder_exists(name) or not client.has_capability("NAMESPACE"):
            return name
        personal, *others = client.namespace()
        prefix, separator = personal[0] if personal else ("", "/")
        name = name.replace("/", separator or "/")
        prefixes = (prefix, *(other for spaces in others for other, _ in spaces or () if other))
        return name if name.startswith(prefixes) else prefix + name


class _Client(IMAPClient):  # type: ignore[misc]
    """Adds what imapclient has no call for."""

    alerts: list[str]

    def collect_alerts(self) -> None:
        """Those that came with the last command. RFC 3501 asks that they be shown."""
        lines = (line for kind in ("OK", "NO", "BAD") for line in self._imap.untagged_responses.get(kind, ()))
        self.alerts += [_one_line(line.decode(errors="replace")) for line in lines if b"[ALERT]" in line]

    def may(self, right: str, folder: str) -> bool:
        """By the access control list (RFC 4314), if the server has one."""
        if not self.has_capability("ACL"):
            return True
        rights = self._command_and_check("myrights", self._normalise_folder(folder), unpack=True)
        return right.encode() in rights.split()[-1].replace(b"d", b"e")  # its name in RFC 2086


@contextmanager
def connected(name: str, mailbox: Mailbox, state: Store) -> Iterator[MailServer]:
    """Raises MailboxFailed, also for what the server refuses within the block."""
    try:
        client = _connect(name, mailbox, state)
    except NoToken as error:
        raise MailboxFailed(name, f"`oauth` gave no token: {_one_line(error)}") from None
    except ssl.SSLCertVerificationError as error:
        why = f"its certificate is not trusted ({error.verify_message}). For a private CA, give `ca_file`."
        raise MailboxFailed(name, why) from None
    except (OSError, IMAPClientError, httpx2.HTTPError) as error:
        raise MailboxFailed(name, f"no secure connection can be made: {_one_line(error)}") from None
    try:
        yield MailServer(client, mailbox)
    except (IMAPClientError, Refused) as error:
        raise MailboxFailed(name, " ".join((_one_line(error), *client.alerts))) from None
    finally:
        with suppress(OSError, IMAPClientError):
            client.logout()


def _connect(name: str, mailbox: Mailbox, state: Store) -> _Client:
    url, tls = urlsplit(mailbox.url), ssl.create_default_context(cafile=mailbox.ca_file)
    variable = f"SCANROUTE_MAILBOXES__{name.upper()}__PASSWORD"
    if mailbox.oauth:
        secret = access_token(name, mailbox.oauth, state)
    elif mailbox.password:
        secret = mailbox.password.get_secret_value()
    else:
        raise MailboxFailed(name, f"it has no password. Set {variable}, or give `oauth`.")
    is_implicit = url.scheme == "imaps"
    client = _Client(url.hostname, url.port, ssl=is_implicit, ssl_context=tls, timeout=TIMEOUT_SECONDS)
    client.alerts, client.normalise_times = [], False
    # The LOGIN command takes only ASCII.
    with_password = client.login if (mailbox.user + secret).isascii() else client.plain_login
    try:
        if not is_implicit:
            client.starttls(tls)
        try:
            (client.oauth2_login if mailbox.oauth else with_password)(mailbox.user, secret)
        finally:
            client.collect_alerts()
    except BaseException as error:
        with suppress(OSError):
            client.shutdown()
        if not isinstance(error, LoginError):
            raise
        words = " ".join((_one_line(str(error).replace(secret, "***")), *client.alerts))
        why = f"the sign-in was refused. The server says: {words}"
        # Any other code, such as ALERT or UNAVAILABLE, names another cause (RFC 5530).
        if not re.search(r"\[(?!AUTHENTICATIONFAILED)[A-Z]+", words):
            why += f" Check the user in `url`, and {'`oauth`' if mailbox.oauth else variable}."
        raise MailboxFailed(name, why) from None
    return client


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except IMAPClientAbortError:
        raise
    except IMAPClientError as error:
        raise Refused(f"{what}: {_one_line(error)}") from None


def _one_line(words: object) -> str:
    """imaplib gives some of the server's words as the text of a bytes object."""
    return " ".join(re.sub(r"^b(['\"])(.*)\1$", r"\2", str(words)).split())[:500]
