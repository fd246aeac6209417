"""Which files in a mail are no documents: logos, signatures, invitations and the like. Names do not count."""

import io
import re

import cv2
import numpy as np
from PIL import Image

from pipelines.domain.errors import Unreadable
from pipelines.domain.record import LeftOut, LeftOutKind
from pipelines.formats.containers.message import Attachment, one_line
from pipelines.formats.media_types import UNKNOWN, type_of_ole
from pipelines.formats.signed import is_signed_data, signed_content

_BY_START: dict[LeftOutKind, bytes] = {
    "invitation": rb"BEGIN:VCALENDAR",
    "contact card": rb"BEGIN:VCARD",
    "signature": rb"-----BEGIN PGP (SIGNATURE|PUBLIC KEY)",
    # A Mac's resource fork, and the envelopes of Italy's certified mail and of its invoice exchange.
    "transport data": rb"\0\x05\x16\x07|(<\?[^>]*>\s*)*<(\w+:)?(postacert|MetadatiInvioFile|FileMetadati)\b",
}
_REPORTS = ("message/delivery-status", "message/disposition-notification", "text/rfc822-headers")

# The smallest photo that a phone offers to send in a legible size is 480 by 640.
_PIXELS_OF_A_PAGE = 300_000
_PIXELS_OF_AN_ICON = 90_000
_BANNER_WIDTH = 2.2  # in heights
_WIDEST_BANNER, _TALLEST_BANNER = 4000, 500
_MOST_LETTERS_OF_A_LOGO = 50


def left_out(attachment: Attachment, html: str) -> LeftOut | None:
    """What the record says of this file, or None if it is a document. `html` is the mail's body."""
    if not isinstance(attachment.content, bytes):
        return None
    in_body = bool(attachment.content_id) and f"cid:{attachment.content_id}" in html
    kind = _kind_of(attachment.content, attachment.media_type, in_body)
    return LeftOut(name=one_line(attachment.name)[:150], kind=kind) if kind else None


def _kind_of(content: bytes, media_type: str, in_body: bool) -> LeftOutKind | None:
    start = content[:1024].removeprefix(b"\xef\xbb\xbf").lstrip()
    for kind, pattern in _BY_START.items():
        if re.match(pattern, start, re.IGNORECASE):
            return kind
    if is_signed_data(start) and not _holds_a_file(content):
        return "signature"
    if media_type in _REPORTS or (in_body and _is_outlook_data(content)):
        return "transport data"
    return "picture" if _is_logo(content, media_type, in_body) else None


def _is_outlook_data(content: bytes) -> bool:
    """What Outlook's HTML refers to beside a picture: its packed drawing, or the object that it came from."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):  # as a Word or Excel file does too
        return type_of_ole(io.BytesIO(content)) == UNKNOWN
    return content.startswith((b"\x1f\x8b", b"ActiveMime"))


def _holds_a_file(signature: bytes) -> bool:
    try:
        return bool(signed_content(signature))
    except Unreadable:  # it may, and is rejected with a reason
        return True


def _is_logo(content: bytes, media_type: str, in_body: bool) -> bool:
    """It has next to no writing, and is an icon or, if the body shows it, a banner or less than a page."""
    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "BMP", "WEBP"]) as picture:
            width, height = picture.size
            is_banner = height <= _TALLEST_BANNER and _BANNER_WIDTH * height < width <= _WIDEST_BANNER
            is_small = width * height < (_PIXELS_OF_A_PAGE if in_body else _PIXELS_OF_AN_ICON)
            return (is_small or (in_body and is_banner)) and _letters(picture) <= _MOST_LETTERS_OF_A_LOGO
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return in_body and media_type == "image/svg+xml"


def _letters(picture: Image.Image) -> int:
    """Counts the marks that are as tall as small print or taller, whether they are dark or light."""
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    _, light = cv2.threshold(np.array(on_white.convert("L")), 0, 1, cv2.THRESH_OTSU)
    ink = 1 - light if light.mean() > 0.5 else light
    heights = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_HEIGHT]
    return int(np.count_nonzero(heights >= 5))
