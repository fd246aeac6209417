import os
import re
from dataclasses import dataclass
from pathlib import Path

BUCKET_NAME = re.compile(r"[A-Za-z0-9._-]{3,255}")


@dataclass(frozen=True)
class Location:
    """A prefix in a bucket, or a folder. Its text form always ends in a slash."""

    bucket: str | None
    prefix: str  # for a folder, its absolute path

    @classmethod
    def parse(cls, text: str, base: Path = Path()) -> "Location":
        """Reads `s3://bucket/prefix/` or a folder; a relative folder lies under `base`."""
        scheme, separator, rest = text.strip().partition("://")
        if not scheme:
            raise ValueError("name a folder or s3://bucket/prefix/")
        if not separator:
            if scheme.lower().startswith(("s3:", "arn:")):
                raise ValueError("write a bucket as s3://bucket/prefix/")
            if scheme.lower().startswith("mailto:"):
                raise ValueError("only a route can send mail; name a folder or s3://bucket/prefix/")
            return cls(None, os.path.realpath(base / Path(scheme).expanduser()).rstrip("/") + "/")
        if scheme.lower() != "s3":
            raise ValueError(f"{scheme}:// is not supported; name a folder or s3://bucket/prefix/")
        bucket, *segments = rest.split("/")
        if not BUCKET_NAME.fullmatch(bucket):
            raise ValueError(f"{bucket!r} is not a bucket name")
        return cls(bucket, "".join(f"{segment}/" for segment in segments if segment))

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.prefix}" if self.bucket else self.prefix

    def contains(self, other: "Location") -> bool:
        return self.bucket == other.bucket and other.prefix.startswith(self.prefix)
