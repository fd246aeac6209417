"""An e-mail, whichever format it came in."""

import codecs
import hashlib
import re
from dataclasses import dataclass, field
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, formataddr

import html_text
import webencodings

from pipelines.domain.record import Mail

# Headers are written as they were read. Parsing them again would drop an address that is not well formed.
_VERBATIM = SMTP.clone(header_factory=lambda _, value: SMTP.header_factory("subject", value))
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


@dataclass
class Attachment:
    name: str  # empty if the sender gave none
    content: "bytes | Message"  # Outlook stores a forwarded mail as a structure, with no bytes of its own
    media_type: str = ""  # as the sender declared it
    content_id: str = ""  # by which an HTML body shows a picture


@dataclass
class Body:
    content: str
    is_html: bool = False

    @property
    def text(self) -> str:
        return _visible_text(self.content) if self.is_html else self.content


@dataclass
class Message:
    sender: str = ""  # the address
    sender_name: str = ""
    to: str = ""
    subject: str = ""
    sent_at: datetime | None = None
    bodies: list[Body] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    cut_short: bool = False

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (body.text.strip() for body in self.bodies)))

    @property
    def shown_sender(self) -> str:
        return (
            f"{self.sender_name} <{self.sender}>"
            if self.sender and self.sender_name
            else self.sender or self.sender_name
        )

    @property
    def headers(self) -> dict[str, str]:
        """Those that a reader sees, each on one line."""
        date = format_datetime(self.sent_at) if self.sent_at else ""
        shown = {"From": self.shown_sender, "To": self.to, "Date": date, "Subject": self.subject}
        return {name: one_line(value) for name, value in shown.items() if value.strip()}

    def mail(self) -> Mail:
        return Mail(
            sender=one_line(self.sender).lower() or None,
            sender_name=one_line(self.sender_name) or None,
            subject=one_line(self.subject) or None,
            sent_at=self.sent_at,
        )

    def body_as_eml(self, pictures: list[Attachment]) -> bytes:
        """The mail without its attachments. The same mail always gives the same bytes."""
        eml = EmailMessage(SMTP)
        for name, value in self.headers.items():
            folded = _VERBATIM.header_factory(name, value).fold(policy=SMTP).partition(":")[2].strip()
            eml.set_raw(name, self._raw_sender() if name == "From" else folded)
        for body in self.bodies or [Body("")]:
            add = eml.add_attachment if "Content-Type" in eml else eml.set_content
            add(body.content, subtype="html" if body.is_html else "plain", cte="base64", disposition="inline")
        for picture in pictures:
            subtype = picture.media_type.partition("/")[2]
            eml.add_attachment(
                picture.content,
                maintype="image",
                subtype=subtype if subtype.isalnum() else "png",
                cid=f"<{one_line(picture.content_id)}>",
                disposition="inline",
            )
        if eml.is_multipart():
            eml.set_boundary("=_" + hashlib.sha256(self.text.encode()).hexdigest()[:32])
        return eml.as_bytes()

    def _raw_sender(self) -> str:
        """Only the name may be encoded. An address that is not ASCII is written as UTF-8 (RFC 6532)."""
        name = formataddr((one_line(self.sender_name), "")).removesuffix("<>")
        return f"{name}<{one_line(self.sender).encode().decode('ascii', 'surrogateescape')}>"


def _visible_text(html: str) -> str:
    tree = html_text.parse_html(html)
    for element in tree.findall(".//*"):
        if element.get("hidden") is not None or _NOT_DISPLAYED.search(element.get("style", "")):
            element.drop_tree()
    return html_text.extract_text(tree)


def one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def decoded(content: bytes, charset: str | None) -> str:
    """As a browser would read it. With no name, an unknown one or ASCII, it is read as UTF-8."""
    named = webencodings.lookup(charset) if charset and charset != "us-ascii" else None
    return str(webencodings.decode(content, named or webencodings.UTF8)[0])


def _codec(name: str) -> codecs.CodecInfo | None:
    named = webencodings.lookup(name.replace("_", "-"))
    return named.codec_info if named else None


# The standard library decodes a mail's headers itself, and lacks names such as windows-874 and iso-8859-8-i.
codecs.register(_codec)
