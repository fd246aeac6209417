"""Text in the character set that its sender names."""

import codecs

import webencodings


def decoded(content: bytes, charset: str | None) -> str:
    """As a browser would read it. With no name, an unknown one or ASCII, it is read as UTF-8."""
    named = webencodings.lookup(charset) if charset and charset != "us-ascii" else None
    return str(webencodings.decode(content, named or webencodings.UTF8)[0])


def _codec(name: str) -> codecs.CodecInfo | None:
    named = webencodings.lookup(name.replace("_", "-"))
    return named.codec_info if named else None


# The standard library decodes a mail's headers itself, and lacks names such as windows-874 and iso-8859-8-i.
codecs.register(_codec)
