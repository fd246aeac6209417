"""Reads a mail of any format, and takes off the wrappers that signatures and Outlook put around it."""

from pathlib import Path

from pipelines.domain.errors import Unreadable, blaming_the_file
from pipelines.domain.options import Limits
from pipelines.formats import media_types, reasons
from pipelines.formats.containers.message import Attachment, Message
from pipelines.formats.containers.mime import read_mime
from pipelines.formats.signed import is_signed_data, signed_content

_SIGNED_OR_ENCRYPTED = ("application/pkcs7-mime", "application/x-pkcs7-mime")


def read_mail(path: Path, limits: Limits) -> Message:
    """Raises Unreadable if the mail is encrypted or damaged."""
    with blaming_the_file(reasons.DAMAGED_CONTAINER):
        return unwrapped(_read(path.read_bytes(), media_types.media_type(path), limits), limits)


def unwrapped(message: Message, limits: Limits, depth: int = 0) -> Message:
    if depth > limits.container_depth:
        raise Unreadable(reasons.TOO_DEEP.format(limit=limits.container_depth))
    attachments, message.attachments = message.attachments, []
    for attachment in attachments:
        try:
            with blaming_the_file(reasons.DAMAGED_CONTAINER):
                inner = _wrapped_in(attachment, limits)
                inner = inner and unwrapped(inner, limits, depth + 1)
        except Unreadable:
            if len(attachments) == 1 and _hides_the_mail(attachment):
                raise
            inner = None  # it stays an attachment, and is rejected alone
        if inner is None:
            message.attachments.append(attachment)
            continue
        message.attachments += inner.attachments
        message.cut_short |= inner.cut_short
        # Outlook sends the body twice: as plain text, and inside winmail.dat.
        outer_words, inner_words = set(message.text.split()), set(inner.text.split())
        if not inner_words <= outer_words:
            message.bodies = inner.bodies + ([] if outer_words <= inner_words else message.bodies)
    if any(body.content.lstrip().startswith("-----BEGIN PGP MESSAGE") for body in message.bodies):
        raise Unreadable(reasons.ENCRYPTED_MAIL)
    return message


def _read(content: bytes, kind: str, limits: Limits) -> Message:
    if kind == media_types.EML:
        return read_mime(content, limits)
    from pipelines.formats.containers import outlook

    return outlook.read_msg(content) if kind == media_types.MSG else outlook.read_tnef(content)


def _hides_the_mail(attachment: Attachment) -> bool:
    return attachment.name.lower() in ("", "smime.p7m", "message.rpmsg", "message_v2.rpmsg")


def _wrapped_in(attachment: Attachment, limits: Limits) -> Message | None:
    """The rest of the mail, if this attachment is only its wrapper."""
    content, name = attachment.content, attachment.name.lower()
    if isinstance(content, Message):
        return None
    if content.startswith(media_types.TNEF_SIGNATURE):
        return _read(content, media_types.TNEF, limits)
    if name.endswith(".rpmsg"):
        raise Unreadable(reasons.ENCRYPTED_MAIL)
    if attachment.media_type == "multipart/signed":  # how a .msg file keeps a signed mail
        return read_mime(content, limits)
    # Any other signed attachment is a file of its own, which is delivered with its signature.
    if name != "smime.p7m" and (name or attachment.media_type not in _SIGNED_OR_ENCRYPTED):
        return None
    if not is_signed_data(content):
        raise Unreadable(reasons.ENCRYPTED_MAIL)
    return read_mime(signed_content(content), limits)
