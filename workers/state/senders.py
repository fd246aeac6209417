"""Where `state` keeps what reviewers have confirmed about senders."""

import uuid

from workers.state.state import State, sharded

# A note for each upload that has a new act to learn from.
TO_LEARN = "senders/to-learn/"
# An upload's confirmed documents, under the number of the decision that they come from.
CONFIRMED = "senders/confirmed/"
# It has new content after each change, so that workers need not list the rest to see none.
CHANGED = "senders/changed"


def note_act(state: State, upload_id: str, number: int) -> None:
    state.store.put(f"{TO_LEARN}{upload_id}.{number}", b"1")


def confirmed_keys(state: State, upload_id: str) -> list[str]:
    return [entry.key for entry in state.entries(sharded(CONFIRMED, f"{upload_id}."))]


def replace_confirmed(state: State, upload_id: str, number: int, content: bytes) -> None:
    """With no content, the upload teaches nothing any more."""
    key, earlier = sharded(CONFIRMED, f"{upload_id}.{number}"), confirmed_keys(state, upload_id)
    if content:
        state.store.put(key, content)
    for other in earlier:
        if other != key or not content:
            state.store.erase(other)
    note_change(state)


def erase_confirmed(state: State, upload_id: str) -> None:
    state.store.erase_under(TO_LEARN + upload_id)
    state.store.erase_under(sharded(CONFIRMED, upload_id))
    if state.store.exists(CHANGED):
        note_change(state)


def note_change(state: State) -> None:
    state.store.put(CHANGED, uuid.uuid4().hex.encode())
