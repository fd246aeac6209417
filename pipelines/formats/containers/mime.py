"""Internet mail (.eml), read with the standard library."""

import codecs
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email import errors, message_from_bytes, message_from_string, policy
from email.message import EmailMessage
from email.utils import getaddresses, parsedate_to_datetime
from pathlib import Path
from typing import Any, cast

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.formats import reasons
from pipelines.formats.containers.message import Attachment, Body, Message, decoded

_PLAIN_TEXT = ("message/delivery-status", "message/disposition-notification", "text/rfc822-headers")
# Exchange gives such names to the text that follows an attachment.
_REST_OF_THE_BODY = re.compile(r"ATT\d+\.(txt|html?)", re.IGNORECASE)
_UUENCODED = re.compile(rb"^begin [0-7]{3,4} ([^\r\n]+)\r?\n(?:[ -`]*\r?\n)++end\b", re.MULTILINE)
# The standard library's reader takes every line that starts with "From " for one, even in a body.
_MBOX_SEPARATOR = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n(?=[!-9;-~]+:)", re.MULTILINE)


class _Part(EmailMessage):
    def get_content_maintype(self) -> str:
        """Keeps the parser out of a forwarded mail, whose bytes are wanted as they are."""
        maintype = super().get_content_maintype()
        return "application" if maintype == "message" else maintype

    def get_content_type(self) -> str:
        kind = super().get_content_type()
        return "text/plain" if kind in _PLAIN_TEXT else kind


def read_mime(content: bytes, limits: Limits) -> Message:
    counter = itertools.count()

    def new_part(policy: Any = None) -> EmailMessage:
        # Besides its files, a mail has bodies and the parts that group them.
        if next(counter) > limits.container_entries + 100:
            raise Unreadable(reasons.TOO_MANY_ENTRIES.format(limit=limits.container_entries))
        return _Part(policy)

    root = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), new_part, policy=policy.default)
    message = Message(to=_header(root, "To"), subject=_header(root, "Subject"))
    message.sender_name, message.sender = _sender(_raw_header(root, "From"))
    with suppress(ValueError, OverflowError):
        sent_at = parsedate_to_datetime(_header(root, "Date"))
        message.sent_at = sent_at.replace(tzinfo=sent_at.tzinfo or UTC)  # -0000 is UTC
    for found in _contents(root):
        if isinstance(found, Body):
            message.bodies.append(found)
        else:
            message.attachments.append(found)
    message.cut_short = any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in root.defects)
    return message


def messages_in_mbox(path: Path) -> list[bytes]:
    """Of a file of several mails, as Thunderbird and Google export them. Nothing for a single mail."""
    with path.open("rb") as file:
        if file.read(5) != b"From ":
            return []
        messages = _MBOX_SEPARATOR.split(b"From " + file.read())[1:]
    return messages if len(messages) > 1 else []


def sender_in(headers: str) -> str:
    """The address in a mail's headers."""
    return _sender(str(message_from_string(headers).get("From", "")))[1]


def _sender(raw: str) -> tuple[str, str]:
    """The name and the address. They are parsed before they are decoded (RFC 2047, 6.2)."""
    pairs = getaddresses([" ".join(raw.split())])
    name, address = next((pair for pair in reversed(pairs) if "@" in pair[1]), (raw, ""))
    return _text(name), address.encode(errors="surrogateescape").decode(errors="replace")


def _header(part: EmailMessage, name: str) -> str:
    return _text(_raw_header(part, name))


def _raw_header(part: EmailMessage, name: str) -> str:
    return next((str(value) for key, value in part.raw_items() if key.lower() == name.lower()), "")


def _text(raw: str) -> str:
    """Decoded as free text, since the strict parsers of addresses fail on some that people send."""
    return str(policy.default.header_fetch_parse("subject", raw))


def _contents(part: EmailMessage) -> Iterator[Body | Attachment]:
    kind = part.get_content_type()
    if kind == "multipart/encrypted":
        raise Unreadable(reasons.ENCRYPTED_MAIL)
    if not part.is_multipart():
        yield from _leaf(part)
        return
    children = [list(_contents(child)) for child in cast(list[EmailMessage], part.get_payload())]
    # Of the alternatives, a mail program shows the last. Files can hang under any of them.
    shown = [
        child for child in children if any(isinstance(found, Body) and found.text.strip() for found in child)
    ]
    for child in children:
        is_hidden = kind == "multipart/alternative" and not (shown and child is shown[-1])
        yield from (found for found in child if not (is_hidden and isinstance(found, Body)))


def _leaf(part: EmailMessage) -> Iterator[Body | Attachment]:
    kind, name = part.get_content_type(), part.get_filename() or ""
    if encoding := part["Content-Transfer-Encoding"]:
        # The decoder compares the whole header, with any space or comment in it.
        part.replace_header("Content-Transfer-Encoding", encoding.cte)
    content = cast(bytes, part.get_payload(decode=True) or b"")
    if kind.startswith("multipart/") and content.strip():
        raise Unreadable(reasons.DAMAGED_CONTAINER)  # with no boundary, its files cannot be told apart
    is_body = _REST_OF_THE_BODY.fullmatch(name) or not (name or part.is_attachment())
    if kind in ("text/plain", "text/html") and is_body:
        yield Body(decoded(_UUENCODED.sub(b"", content), part.get_content_charset()), kind == "text/html")
        for file in _UUENCODED.finditer(content):
            lines = file[0].replace(b"\r", b"") + b"\n"
            yield Attachment(decoded(file[1], part.get_content_charset()), codecs.decode(lines, "uu"))
    elif content or name:
        yield Attachment(name, content, kind, _header(part, "Content-ID").strip("<> "))
