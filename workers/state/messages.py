"""Notes on the messages that were taken from a mailbox, each under a hash of its content."""

from pathlib import PurePosixPath

from workers.config.mailboxes import PREFIX, mailbox_of
from workers.domain.upload import Upload, is_whole_message
from workers.state.state import State, sharded

TAKING, TAKEN = b"1 taking", b"1 taken"


def note_key(mailbox: str, identity: str) -> str:
    return sharded(f"{PREFIX}{mailbox}/", identity)


def note_taken(state: State, upload: Upload) -> None:
    """For an upload in the inbox, which may be a message that a restored `state` has forgotten."""
    if (mailbox := mailbox_of(upload.key)) and is_whole_message(upload.key, upload.size):
        state.store.create(note_key(mailbox, PurePosixPath(upload.key).name.partition("-")[0]), TAKEN)
