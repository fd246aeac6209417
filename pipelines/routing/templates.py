"""Destination templates, such as s3://finance/{recipient}/{yyyy}/{mm}/ or sorted/{label}."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from pathlib import PurePosixPath

from pipelines.domain.fields import BUILT_IN_PLACEHOLDERS, Fields

S3 = "s3://"
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
DATE_PARTS = ("yyyy", "mm", "dd")
# Capitals and underscores are refused for new buckets on AWS, but old buckets and other stores have them.
BUCKET = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{1,61}[A-Za-z0-9]")
UNSAFE = re.compile(r"[/\\\x00-\x1f\x7f\ud800-\udfff]")
# File systems allow 255 bytes a name, and a stem is followed by an id and up to two extensions.
SEGMENT_BYTES = 150
EXTENSION_BYTES = 16
STEP_BYTES = 250
VALUE_BYTES = 80
# What Windows and its shares refuse in a folder's name, and what hides a folder.
UNSAFE_IN_VALUE = re.compile(r'[<>:"|?*]|^\.|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))')
NO_VALUE = "none"


def check_template(template: str) -> str:
    """The template, ending in a slash. A ValueError says what is wrong with it."""
    template = template.strip()
    if not template or re.search(r"[\x00-\x1f]", template):
        raise ValueError("a destination is s3://bucket/prefix/ or a folder")
    for placeholder in PLACEHOLDER.findall(template):
        if not re.fullmatch(r"\w+(\.[\w-]+)?", placeholder):
            raise ValueError(
                f"{{{placeholder}}} is not known; use {{label}}, {{yyyy}}, {{mm}}, {{dd}} or a field"
            )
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
        raise ValueError("a bucket's name may hold {label}, but no date or field: put that in the prefix")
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


def render(template: str, label: str | None, day: date, values: Mapping[str, str] | None = None) -> str:
    """The prefix or folder for one document, with a closing slash. `values` are from `path_value`."""
    own = (safe_segment(label or "unlabelled"), f"{day.year:04}", f"{day.month:02}", f"{day.day:02}")
    filling = {**(values or {}), **dict(zip(BUILT_IN_PLACEHOLDERS, own, strict=True))}
    filled = PLACEHOLDER.sub(lambda found: filling.get(found[1], found[0]), _name_bucket(template, label))
    return "/".join(cut_to_bytes(step, STEP_BYTES) if values else step for step in filled.split("/"))


def field_placeholders(template: str) -> list[str]:
    return [name for name in PLACEHOLDER.findall(template) if name not in BUILT_IN_PLACEHOLDERS]


def path_value(placeholder: str, fields: Fields) -> str:
    """A field, a part of a date or a column of the field's list, as one harmless step of a path."""
    name, _, part = placeholder.partition(".")
    field = fields[name]
    if field.entry:
        return safe_segment(field.entry.get(part or "name", "").rstrip(". ") or NO_VALUE)
    value = field.value.split("-")[DATE_PARTS.index(part)] if part and field.value else field.value
    visible = "".join(character if character.isprintable() else " " for character in value)
    step = cut_to_bytes(UNSAFE_IN_VALUE.sub("_", unicodedata.normalize("NFC", visible).strip()), VALUE_BYTES)
    return safe_segment(step.rstrip(". ") or NO_VALUE)


def delivered_name(key: str, document_id: str) -> str:
    """<stem>-<id><ext>, after the uploader's file."""
    name = PurePosixPath(key)
    extension = UNSAFE.sub("_", name.suffix)
    if len(extension.encode()) > EXTENSION_BYTES:
        return f"{safe_segment(name.name)}-{document_id}"
    return f"{safe_segment(name.stem)}-{document_id}{extension}"


def safe_segment(text: str) -> str:
    """Text as one step of a path or key: it cannot climb out, descend or be too long."""
    segment = cut_to_bytes(UNSAFE.sub("_", text), SEGMENT_BYTES)
    return segment if segment.strip(". ") else "_"


def cut_to_bytes(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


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
