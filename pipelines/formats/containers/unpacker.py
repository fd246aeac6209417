"""Takes the documents out of a container, and out of the containers within it. Runs in the sandbox.

A mail's body is a document without its attachments, or a payslip would travel with the letter that it came
with.
"""

import itertools
import mimetypes
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from pipelines.domain.accounts import accounts_in
from pipelines.domain.errors import Unreadable, blaming_the_file
from pipelines.domain.options import Limits
from pipelines.domain.record import MAIL_BODY_SUFFIX, Mail
from pipelines.formats import media_types, reasons
from pipelines.formats.containers import portfolio, zip_file
from pipelines.formats.containers.attachments import left_out
from pipelines.formats.containers.cover_note import is_cover_note
from pipelines.formats.containers.mail import read_mail, unwrapped
from pipelines.formats.containers.message import Attachment, Message, one_line
from pipelines.formats.containers.mime import messages_in_mbox
from pipelines.formats.containers.unpack import Contents, Member, may_be_container
from pipelines.formats.einvoice_batches import invoices_in
from pipelines.formats.signed import without_signature
from pipelines.system.files import is_clutter

_NAME_BYTES = 150
_MOST_FOLDERS = 8
_MOST_NAMED = 5
_MOST_LISTED = 50  # accounts and left-out files, which each record repeats
# Generous for one entry's line in a ZIP's directory, which holds its path.
_DIRECTORY_BYTES_AN_ENTRY = 1000


class Unpacker:
    """The limits hold for the outermost container and all within it together."""

    def __init__(self, folder: Path, limits: Limits, clutter: Sequence[str]) -> None:
        self._limits, self._clutter = limits, clutter
        self._paths = (folder / str(number) for number in itertools.count(1))
        self._entries = self._bytes = 0

    def contents_of(self, path: Path, name: str, depth: int) -> Contents:
        if not may_be_container(path):
            return Contents()
        kind = media_types.media_type(path)
        try:
            with blaming_the_file(reasons.DAMAGED_CONTAINER):
                if kind == media_types.PDF:
                    contents = self._of_portfolio(path, name, depth)
                elif kind == media_types.ZIP:
                    contents = self._of_zip(path, depth)
                elif kind == media_types.SIGNED:
                    with without_signature(path) as inner:
                        if media_types.media_type(inner) != media_types.XML:
                            return self.contents_of(inner, name, depth)
                        contents = self._of_batch(inner, path, name, depth)
                elif kind == media_types.XML:
                    contents = self._of_batch(path, path, name, depth)
                elif messages := messages_in_mbox(path):
                    contents = self._of_mbox(messages, name, depth)
                else:
                    contents = self._of_mail(read_mail(path, self._limits), name, depth)
        except Unreadable as error:
            return Contents(refusal=str(error))
        return self._flattened(contents, depth)

    def _flattened(self, contents: Contents, depth: int) -> Contents:
        """Replaces each member that is a container by its own members."""
        members = []
        for member in _uniquely_named(contents.members):
            inner = self.contents_of(member.path, member.name, depth + 1)
            around = _within(contents.mail, member.mail)
            for found in inner.members:
                name = f"{member.name}/{found.name}"
                members.append(replace(found, name=name, mail=_within(around, found.mail)))
            if inner.refusal or not inner.members:
                is_body = member.name.endswith(MAIL_BODY_SUFFIX) and around
                mail = around if is_body else _within(around, inner.mail)
                members.append(replace(member, mail=mail, refusal=inner.refusal))
        return replace(contents, members=members)

    def _admit(self, entries: int, size: int, depth: int) -> None:
        limits = self._limits
        if depth > limits.container_depth:
            raise Unreadable(reasons.TOO_DEEP.format(limit=limits.container_depth))
        if self._entries + entries > limits.container_entries:
            raise Unreadable(reasons.TOO_MANY_ENTRIES.format(limit=limits.container_entries))
        if self._bytes + size > limits.container_megabytes * 1e6:
            raise Unreadable(reasons.UNPACKS_TOO_LARGE.format(limit=limits.container_megabytes))
        self._entries, self._bytes = self._entries + entries, self._bytes + size

    def _member(self, name: str, content: bytes, depth: int) -> Member:
        self._admit(1, len(content), depth)
        path = next(self._paths)
        path.write_bytes(content)
        return Member(name, path)

    def _of_zip(self, path: Path, depth: int) -> Contents:
        most = self._limits.container_entries
        if media_types.zip_directory_size(path) > most * _DIRECTORY_BYTES_AN_ENTRY:
            raise Unreadable(reasons.TOO_MANY_ENTRIES.format(limit=most))
        contents, failed = Contents(), []
        with zip_file.open_zip(path) as archive:
            entries = [e for e in archive.infolist() if not is_clutter(zip_file.entry_name(e), self._clutter)]
            if not entries:
                raise Unreadable(reasons.EMPTY_CONTAINER)
            self._admit(len(entries), sum(entry.file_size for entry in entries), depth)
            for entry in entries:
                target = next(self._paths)
                try:
                    if entry.file_size > self._limits.megabytes * 1e6:
                        raise Unreadable(reasons.ENTRY_TOO_LARGE.format(limit=self._limits.megabytes))
                    zip_file.extract(archive, entry, target)
                except Unreadable as error:
                    contents.refusal = contents.refusal or str(error)
                    failed.append(_shortened(one_line(zip_file.entry_name(entry))))
                else:
                    contents.members.append(Member(zip_file.entry_name(entry), target))
        if contents.members and contents.refusal:
            counts = {"read": len(contents.members), "files": len(entries)}
            names = ", ".join(failed[:_MOST_NAMED]) + (" and others" if len(failed) > _MOST_NAMED else "")
            contents.refusal = reasons.READ_IN_PART.format(**counts, names=names, why=contents.refusal)
        return contents

    def _of_portfolio(self, path: Path, name: str, depth: int) -> Contents:
        with portfolio.opened_pdf(path) as pdf:
            if pdf is None or not portfolio.is_portfolio(pdf):
                return Contents()
            contents = Contents()
            for key, file in pdf.attachments.items():
                try:
                    with blaming_the_file(reasons.DAMAGED_CONTAINER):
                        content = file.get_file().read_bytes()
                except Unreadable as error:
                    contents.refusal = str(error)
                else:
                    contents.members.append(self._member(_file_name(file.filename or key), content, depth))
            if pages := portfolio.own_pages(pdf):
                contents.members.append(self._member(f"{_stem(name)} (cover).pdf", pages, depth))
            return contents

    def _of_batch(self, xml: Path, original: Path, name: str, depth: int) -> Contents:
        invoices = enumerate(invoices_in(xml.read_bytes(), original.read_bytes()), 1)
        stem = _stem(name).removesuffix(".xml")
        return Contents([self._member(f"{stem} ({number}).xml", one, depth) for number, one in invoices])

    def _of_mbox(self, messages: list[bytes], name: str, depth: int) -> Contents:
        names = (f"{_stem(name)} ({number}).eml" for number in itertools.count(1))
        return Contents([self._member(next(names), message, depth) for message in messages])

    def _of_mail(self, message: Message, name: str, depth: int, *, has_own_bytes: bool = True) -> Contents:
        """No members for a mail that is only its body, where the file itself can be delivered."""
        text, html = message.text, "".join(body.content for body in message.bodies if body.is_html)
        judged = [(file, left_out(file, html)) for file in message.attachments]
        if not text and all(why for _, why in judged):  # then any picture is what the sender meant to send
            judged = [(file, why if why and why.kind != "picture" else None) for file, why in judged]
        mail = message.mail().replace(accounts=accounts_in(f"{message.subject}\n{text}")[:_MOST_LISTED])
        files = [file for file, why in judged if not why]
        if not files and has_own_bytes:
            return Contents(mail=mail)
        members = [member for file in files for member in self._of_attachment(file, depth)]
        # Where no attachment can be read, even "see attached" tells a clerk whom to ask.
        all_unknown = all(media_types.media_type(member.path) == media_types.UNKNOWN for member in members)
        has_own_picture = "data:image/" in html
        mail = mail.replace(left_out=tuple(why for _, why in judged if why)[:_MOST_LISTED])
        if not members or has_own_picture or (text and (all_unknown or not is_cover_note(text))):
            pictures = [file for file, why in judged if why and why.kind == "picture" and file.content_id]
            members.append(self._member(_stem(name) + MAIL_BODY_SUFFIX, message.body_as_eml(pictures), depth))
        elif text:
            mail = mail.replace(note="\n".join(map(one_line, text.splitlines())))
        return Contents(members, mail, reasons.MAIL_CUT_SHORT if message.cut_short else None)

    def _of_attachment(self, attachment: Attachment, depth: int) -> list[Member]:
        if isinstance(attachment.content, bytes):
            member = self._member(_file_name(attachment.name) or "attachment", attachment.content, depth)
            if not PurePosixPath(member.name).suffix[1:].isalnum():
                extension = mimetypes.guess_extension(media_types.media_type(member.path)) or ""
                member = replace(member, name=member.name + extension)
            return [member]
        self._admit(0, 0, depth + 1)
        forwarded = unwrapped(attachment.content, self._limits)
        inner = self._of_mail(forwarded, "forwarded.eml", depth + 1, has_own_bytes=False)
        return [
            replace(member, name=f"forwarded/{member.name}", mail=_within(inner.mail, member.mail))
            for member in inner.members
        ]


def _within(outer: Mail | None, inner: Mail | None) -> Mail | None:
    """The innermost mail that has a sender, with all that the outer one says about it."""
    if not (outer and inner):
        return outer or inner
    first, other = (inner, outer) if inner.sender else (outer, inner)
    said = " ".join(filter(None, (other.sender_name, other.sender, other.subject)))
    return first.replace(
        forwarded_as=(*filter(None, [said]), *inner.forwarded_as),
        note="\n\n".join(filter(None, (outer.note, inner.note))) or None,
        accounts=tuple(dict.fromkeys(outer.accounts + inner.accounts)),
        left_out=outer.left_out + inner.left_out,
    )


def _stem(name: str) -> str:
    return PurePosixPath(name).stem


def _file_name(text: str) -> str:
    """Some mail programs send the whole path that the file had on the sender's disk."""
    return re.split(r"[/\\]", text)[-1].strip()


def _uniquely_named(members: list[Member]) -> Iterator[Member]:
    """Names are the sender's text: they cannot climb out, be too long, or stand for two members."""
    taken: set[str] = set()
    repeats: dict[str, Iterator[int]] = {}
    for member in members:
        steps = [_shortened(step) for step in map(one_line, member.name.split("/")) if step.strip(". ")]
        name = wanted = PurePosixPath(*steps[-_MOST_FOLDERS - 1 :] or ["attachment"])
        while str(name) in taken:
            number = next(repeats.setdefault(str(wanted), itertools.count(2)))
            name = wanted.with_name(f"{wanted.stem} ({number}){wanted.suffix}")
        taken.add(str(name))
        yield replace(member, name=str(name))


def _shortened(step: str) -> str:
    suffix = PurePosixPath(step).suffix
    suffix = suffix if len(suffix) <= 8 else ""
    return step.removesuffix(suffix).encode()[:_NAME_BYTES].decode(errors="ignore") + suffix
