"""Destination templates, such as s3://finance/{label}/{yyyy}/{mm}/ or sorted/{label}."""

import re
import unicodedata
from datetime import date
from pathlib import PurePosixPath

S3 = "s3://"
PLACEHOLDERS = ("{label}", "{yyyy}", "{mm}", "{dd}")
PLACEHOLDER = re.compile(r"\{[^{}]*\}")
# Capitals and underscores are refused for new buckets on AWS, but old buckets and other stores have them.
BUCKET = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{1,61}[A-Za-z0-9]")
UNSAFE = re.compile(r"[/\\\x00-\x1f\x7f\ud800-\udfff]")
# File systems allow 255 bytes a name, and a stem is followed by an id and up to two extensions.
SEGMENT_BYTES = 150
EXTENSION_BYTES = 16


def check_template(template: str) -> str:
    """The template, ending in a slash. A ValueError says what is wrong with it."""
    template = template.strip()
    if not template or re.search(r"[\x00-\x1f]", template):
        raise ValueError("a destination is s3://bucket/prefix/ or a folder")
    for placeholder in PLACEHOLDER.findall(template):
        if placeholder not in PLACEHOLDERS:
            raise ValueError(f"{placeholder} is not known; use {', '.join(PLACEHOLDERS)}")
    if re.search("[{}]", PLACEHOLDER.sub("", template)):
        raise ValueError("a brace is not closed, or not opened")
    template = template if template.endswith("/") else template + "/"
    if template.lower().startswith(S3):
        template = S3 + template[len(S3) :]
        _check_bucket(bucket_of(template))
        below_root = template[len(S3) :]
    elif re.match(r"\w+://|s3:", template):
        raise ValueError("a destination is s3://bucket/prefix/ or a folder")
    else:
        below_root = template[len(_fixed_part(template)) :]
    if {"", ".", ".."} & set(below_root.split("/")[:-1]):
        raise ValueError("a destination may not hold //, /./ or /../ here")
    return template


def _check_bucket(bucket: str) -> None:
    if "{" in bucket.replace("{label}", ""):
        raise ValueError("a bucket's name may hold {label}, but no date: put that in the prefix")
    if not BUCKET.fullmatch(bucket.replace("{label}", "abc")):
        raise ValueError(f"'{bucket}' cannot be the name of a bucket")


def bucket_of(location: str) -> str:
    """The bucket in a template or a destination; empty for a folder."""
    return location.split("/")[2] if location.startswith(S3) else ""


def root_of(template: str, label: str | None = None) -> str:
    """The prefix or folder under which all of a template's destinations lie, with a closing slash.

    It depends on the label only where the bucket's name does.
    """
    return _fixed_part(_name_bucket(template, label)) or "./"


def render(template: str, label: str | None, day: date) -> str:
    """The prefix or folder for one document, with a closing slash."""
    values = (safe_segment(label or "unlabelled"), f"{day.year:04}", f"{day.month:02}", f"{day.day:02}")
    filling = dict(zip(PLACEHOLDERS, values, strict=True))
    return PLACEHOLDER.sub(lambda found: filling[found[0]], _name_bucket(template, label))


def delivered_name(key: str, document_id: str) -> str:
    """<stem>-<id><ext>, after the uploader's file."""
    name = PurePosixPath(key)
    extension = UNSAFE.sub("_", name.suffix)
    if len(extension.encode()) > EXTENSION_BYTES:
        return f"{safe_segment(name.name)}-{document_id}"
    return f"{safe_segment(name.stem)}-{document_id}{extension}"


def safe_segment(text: str) -> str:
    """Text as one step of a path or key: it cannot climb out, descend or be too long."""
    segment = UNSAFE.sub("_", text).encode()[:SEGMENT_BYTES].decode(errors="ignore")
    return segment if segment.strip(". ") else "_"


def _fixed_part(template: str) -> str:
    before = template.partition("{")[0]
    return before[: before.rfind("/") + 1]


def _name_bucket(template: str, label: str | None) -> str:
    """Bucket names allow less than keys do: `news_article` becomes `news-article`."""
    bucket = bucket_of(template)
    if "{label}" not in bucket:
        return template
    plain = unicodedata.normalize("NFKD", label or "unlabelled").casefold().encode("ascii", "ignore").decode()
    slug = "-".join(re.findall("[a-z0-9]+", plain))
    return template.replace(bucket, bucket.replace("{label}", slug), 1)
