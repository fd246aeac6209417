"""Copies a mailbox's messages into the inbox, each of them once.

A message is known by its content and not by its UID or flags: a server may renumber its messages or be
restored from a backup, and a person may read them. The order of the writes is: the note that it is being
taken, the file in the inbox, the note that it is taken, its fingerprint, the flag and the move, the position.
"""

import hashlib
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from email.parser import BytesHeaderParser
from typing import Literal

from imapclient.exceptions import IMAPClientAbortError

from pipelines.domain.frozen import Frozen
from workers.chunks import chunks
from workers.config.mailboxes import PREFIX
from workers.config.settings import Settings
from workers.domain.upload import message_id, name_prefix
from workers.intake.mail_server import MailServer, Refused, connected
from workers.logs import log
from workers.state.state import State, sharded
from workers.storage.inbox import open_inbox
from workers.storage.stores import open_store

TAKING, TAKEN = b"1 taking", b"1 taken"
MARKED_AT_ONCE = 50
# A server adds and rewrites other headers when a mailbox is migrated.
_IDENTIFYING_HEADERS = ("Message-ID", "Date", "From", "To", "Subject")


class Position(Frozen):
    """Every message up to `last_uid` is taken, but for those that failed. It only saves looking."""

    format: Literal[1, 2] = 2  # under 1, no fingerprints were kept
    folder: str  # changes whenever the UIDs may mean other messages
    last_uid: int = 0
    failed_uids: tuple[int, ...] = ()


class MailboxPoller:
    """One poll. `lock` keeps two intake processes from putting a message in the inbox at the same time."""

    def __init__(
        self, name: str, settings: Settings, state: State, lock: Callable[[], AbstractContextManager[object]]
    ) -> None:
        self._name, self._mailbox = name, settings.mailboxes[name]
        self._settings, self._state, self._lock = settings, state, lock
        self._area = f"{PREFIX}{name}/"
        self._saved: Position | None = None
        self._in_inbox: set[str] | None = None
        self._failures: list[Refused] = []
        self._moves = bool(self._mailbox.move_to)

    def poll(self, should_stop: Callable[[], bool] = lambda: False) -> list[str]:
        """Takes every new message, and gives the server's alerts. One that fails holds up no other."""
        with connected(self._name, self._mailbox, self._state.store) as server:
            position = self._read_position(server)
            failed, uids = position.failed_uids, server.uids()
            new, last_uid = self._new_uids(server, position, uids)
            # With `move_to`, the older ones are still here since a move failed or the server was restored.
            unmoved = sorted({last_uid, *uids} - {0, *failed}) if self._moves else []
            self._save(position := position.replace(format=2, last_uid=last_uid))
            for some in chunks(unmoved, MARKED_AT_ONCE):
                if self._moves and not should_stop():
                    position = self._take_all(server, some, position, should_stop)
            # Those that failed come last, since one may end the connection each time.
            for some in (*chunks(new, MARKED_AT_ONCE), *chunks(failed, MARKED_AT_ONCE)):
                position = self._take_all(server, some, position, should_stop)
            if self._failures:
                raise self._failures[0]
            return server.alerts

    def _new_uids(self, server: MailServer, position: Position, uids: Iterable[int]) -> tuple[list[int], int]:
        """Those after the newest message that we know, and that message's UID.

        A server that was restored gives old UIDs to new messages, so `last_uid` alone is not believed.
        """
        new: set[int] = set()
        for uid in uids:
            if uid in position.failed_uids:
                continue
            if uid <= position.last_uid:
                with suppress(Refused):
                    if (seen := self._fingerprint_key(server, uid)) and position.format == 1:
                        self._state.store.put(seen, b"1")
                    if seen and self._state.store.exists(seen):
                        return sorted(new), uid
            new.add(uid)
        return sorted(new), 0

    def _take_all(
        self, server: MailServer, uids: Iterable[int], position: Position, should_stop: Callable[[], bool]
    ) -> Position:
        failed, last_uid, taken = dict.fromkeys(position.failed_uids), position.last_uid, []
        for uid in uids:
            if should_stop():
                break
            failed.pop(uid, None)
            last_uid = max(last_uid, uid)
            try:
                self._take(server, uid)
                taken.append(uid)
            except Refused as refusal:
                self._failures.append(refusal)
                failed[uid] = None
            except (IMAPClientAbortError, TimeoutError) as error:
                with suppress(OSError, IMAPClientAbortError):
                    self._put_away(server, taken)
                self._save(position.replace(last_uid=last_uid, failed_uids=(*failed, uid)))
                raise Refused(f"message {uid} stays on the server: {error}") from None
        self._put_away(server, taken)
        self._save(position := position.replace(last_uid=last_uid, failed_uids=(*failed,)))
        return position

    def _take(self, server: MailServer, uid: int) -> None:
        seen = self._fingerprint_key(server, uid)
        if seen and not self._state.store.exists(seen) and (content := server.download(uid)):
            with self._lock():
                self._put_in_inbox(content)
            self._state.store.put(seen, b"1")

    def _put_away(self, server: MailServer, uids: list[int]) -> None:
        try:
            server.mark_read(uids)
            if uids and self._moves:
                server.move(uids)
        except Refused as refusal:
            self._failures.append(refusal)
            self._moves = False

    def _put_in_inbox(self, content: bytes) -> None:
        identity, notes = identity_of(content), self._state.store
        key, note = f"{self._area}{identity}-{len(content)}.eml", sharded(self._area, identity)
        is_new = notes.create(note, TAKING)
        if not is_new and notes.read(note) == TAKEN:
            return
        # The inbox is listed first, since an upload leaves it only once it is decided.
        if self._in_inbox is None or not is_new:
            self._in_inbox = self._list_inbox()
        if identity not in self._in_inbox and not self._is_decided(key):
            open_store(self._settings.inbox, self._settings).create(key, content)
            log.info("message taken", mailbox=self._name, key=key)
        notes.put(note, TAKEN)

    def _list_inbox(self) -> set[str]:
        """The identities of its messages. A crash or a restore of `state` can leave them with no note."""
        keys = (item.key for item in open_inbox(self._settings.inbox, self._settings).peek())
        return {key.removeprefix(self._area)[:32] for key in keys if key.startswith(self._area)}

    def _is_decided(self, key: str) -> bool:
        """After a crash, or once a restored `state` has caught up."""
        state, unsized = self._state, re.sub(r"-\d+\.eml$", ".eml", key)  # as release 0.2.0 named it
        if state.decision(message_id(key), 1):
            return True
        found = (state.decision(one, number) for one, number, _ in state.decided(name_prefix(unsized)))
        return any(decision and decision.upload.key == unsized for decision in found)

    def _fingerprint_key(self, server: MailServer, uid: int) -> str | None:
        fingerprint = server.fingerprint(uid)
        return fingerprint and sharded(f"{self._area}seen/", fingerprint)

    def _read_position(self, server: MailServer) -> Position:
        folder = f"{self._mailbox.url} {server.uid_validity} {self._mailbox.since}"
        self._saved = Position.from_bytes(self._state.store.read(f"{self._area}position.json"))
        return self._saved if self._saved and self._saved.folder == folder else Position(folder=folder)

    def _save(self, position: Position) -> None:
        if position != self._saved:
            self._state.store.put(f"{self._area}position.json", position.to_bytes())
            self._saved = position


def identity_of(content: bytes) -> str:
    """The Message-ID alone is not enough: some scanners send the same one every time, and some send none."""
    head, *body = re.split(rb"\r?\n\r?\n", content, maxsplit=1)
    headers = BytesHeaderParser().parsebytes(head)
    values = [str(headers.get(name, "")).split() for name in _IDENTIFYING_HEADERS]
    return hashlib.sha256(ascii(values).encode() + b"".join(body)).hexdigest()[:32]
