"""The e-mail that carries a document, and the notice that withdraws it."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from pipelines.domain.record import Record
from workers.config.smtp import Smtp
from workers.domain.decision import Decision, Delivery

# Every server takes seven bits.
POLICY = SMTP.clone(cte_type="7bit")


class MailFile(NamedTuple):
    name: str
    body: bytes
    media_type: str


def document_mail(
    smtp: Smtp, decision: Decision, delivery: Delivery, files: Sequence[MailFile], replaces: Delivery | None
) -> bytes:
    record = decision.delivered_record(delivery)
    title = _title(decision, record)
    if not delivery.has_document:
        title = f"Index file for {title}"
    message = _message(smtp, delivery, f"Corrected: {title}" if replaces else title, "document", replaces)
    message["Date"] = format_datetime(record.decided_at or datetime.now(UTC))
    opening = (
        "This replaces the earlier message with the same id." if replaces else "The document is attached."
    )
    message.set_content("\n".join([opening, "", *map(_as_text, _summary(decision, record)), ""]))
    for name, body, media_type in files:
        main, _, sub = media_type.partition(";")[0].partition("/")
        # An e-mail that is attached as such may not be encoded, so its bytes would not be kept.
        if main == "message":
            main, sub = "application", "octet-stream"
        charset = {"charset": "utf-8"} if "utf-8" in media_type else {}
        message.add_attachment(body, main, sub, filename=_as_text(name), params=charset)
    return message.as_bytes()


def withdrawal_notice(smtp: Smtp, decision: Decision, delivery: Delivery) -> bytes:
    """`decision` is the one that sent the document. Where it has gone since is not this reader's business."""
    record = decision.record(delivery.record_id)
    message = _message(smtp, delivery, f"Withdrawn: {_title(decision, record)}", "withdrawal", delivery)
    message["Date"] = format_datetime(datetime.now(UTC))
    message.set_content(
        "This document is no longer routed to you. Please do not act on it,\n"
        f"and delete the message that it came in.\n\nId: {record.id}\n"
    )
    return message.as_bytes()


def _message(
    smtp: Smtp, delivery: Delivery, subject: str, kind: str, follows: Delivery | None
) -> EmailMessage:
    message = EmailMessage(POLICY)
    message["From"], message["To"], message["Subject"] = smtp.sender, delivery.recipient, _as_text(subject)
    message["Message-ID"] = _message_id(smtp, delivery, kind)
    if follows:
        message["In-Reply-To"] = message["References"] = _message_id(smtp, follows, "document")
    message["Auto-Submitted"] = "auto-generated"  # RFC 3834: no out-of-office reply is sent to it
    message["Scanroute-Id"] = delivery.record_id
    return message


def _message_id(smtp: Smtp, delivery: Delivery, kind: str) -> str:
    """The same each time that this message is sent, so that a mailbox can drop a repeat."""
    digest = hashlib.sha256(f"{kind} {delivery.since} {delivery.files[-1].key}".encode()).hexdigest()[:24]
    return f"<{digest}@{smtp.sender_address.rpartition('@')[2]}>"


def _title(decision: Decision, record: Record) -> str:
    label = (record.label or "document").replace("_", " ")
    return f"{label[:1].upper()}{label[1:]}: {PurePosixPath(decision.upload.key).name[:120]}"


def _summary(decision: Decision, record: Record) -> Iterator[str]:
    for name, field in (record.fields or {}).items():
        if field.value:
            yield f"{name.replace('_', ' ').capitalize()}: {field.value}{'' if field.sure else ' (not sure)'}"
    if record.mail and record.mail.sender:
        yield f"Sent by: {record.mail.sender}"
    if record.mail and record.mail.note:
        yield f"With the note: {record.mail.note}"
    yield f"Class: {record.label or 'none'}"
    yield f"Pages: {record.own_pages}"
    yield f"Received: {decision.upload.uploaded_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    yield f"Id: {record.id}"


def _as_text(text: str) -> str:
    """It can neither start a new line nor be decoded as an encoded word (RFC 2047)."""
    return "".join(letter if letter.isprintable() else " " for letter in text).replace("=?", "=_")
