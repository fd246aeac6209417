"""Files inside a signature (.p7m; CMS in RFC 5652), binary or in base64. Signatures are not verified."""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipelines.domain.errors import Unreadable
from pipelines.formats import reasons
from pipelines.formats.scratch import scratch_folder

# A sequence that starts with the identifier of signed data.
_BINARY = re.compile(
    rb"\x30(\x80|\x81.|\x82..|\x83...|\x84....)\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02", re.S
)
_BASE64 = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:-----BEGIN [A-Z0-9 ]+-----\s*)?(M[A-Za-z0-9+/]{23}[^-]*)")


def is_signed_data(head: bytes) -> bool:
    text = _BASE64.match(head)
    return bool(_BINARY.match(base64.b64decode(text[1][:24]) if text else head))


@contextmanager
def without_signature(path: Path) -> Iterator[Path]:
    with scratch_folder() as folder:
        (folder / "signed").write_bytes(signed_content(path.read_bytes()))
        yield folder / "signed"


def signed_content(content: bytes) -> bytes:
    """What was signed, through any number of signatures. It is empty for a detached signature."""
    from asn1crypto.cms import ContentInfo

    while is_signed_data(content[:1024]):
        try:
            text = _BASE64.match(content)
            envelope = ContentInfo.load(base64.b64decode(text[1]) if text else content)
            content = bytes(envelope["content"]["encap_content_info"]["content"].native or b"")
        except (ValueError, TypeError, KeyError):
            raise Unreadable(reasons.DAMAGED_CONTAINER) from None
    return content
