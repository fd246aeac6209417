"""Whether a file's writer has reached its end, by its content alone."""

import os
import re
from email.parser import BytesHeaderParser
from pathlib import Path

from pipelines.formats import media_types
from pipelines.formats.media_types import looks_unfinished, media_type

_LOOKED_AT = 2**17
# Nothing can follow the end of these. A TIFF file is whole after each of its pages.
_CLOSED = {media_types.PDF, media_types.JPEG, media_types.PNG, media_types.HEIC, media_types.WEBP}
_ROOT_ELEMENT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<([\w:.-]+)[^>]*?(/?)(?:>|\Z)")


def has_its_end(path: Path) -> bool | None:
    """None where the content cannot tell, as with plain text. False is a hint: some files end oddly."""
    if looks_unfinished(path):
        return False
    kind = media_type(path)
    with path.open("rb") as file:
        head, size = file.read(_LOOKED_AT), file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _LOOKED_AT))
        tail = file.read()
    if kind in _CLOSED:
        return True
    if head.startswith(b"PK\x03\x04"):
        return b"PK\x05\x06" in tail[:-18]  # the last record, with its 18 bytes of values
    if kind == media_types.EML:
        return _mail_has_its_end(head, tail)
    if root := _ROOT_ELEMENT.match(head):
        return bool(root[2]) or b"</" + root[1].lower() in tail.lower()
    is_cut = (
        kind == media_types.OLE
        or (head.startswith(b"\xd0\xcf\x11\xe0") and size % 512 != 0)
        or (kind == media_types.RTF and not tail.rstrip(b"\0 \r\n").endswith(b"}"))
        or (kind == media_types.GIF and not tail.endswith(b";"))
    )
    return False if is_cut else None


def _mail_has_its_end(head: bytes, tail: bytes) -> bool | None:
    if boundary := BytesHeaderParser().parsebytes(head).get_boundary():
        return f"--{boundary}--".encode(errors="replace") in tail
    return None if re.search(rb"\n\r?\n", head) and tail.endswith(b"\n") else False
