"""Notes that a person has decided on an upload. The example builder turns each into examples."""

import hashlib

from workers.domain.decision import Decision
from workers.state.senders import note_act
from workers.state.state import State

FEEDBACK, EXAMPLES = "lessons/", "examples/"
# Each class that a person has given, so that a route may name it before any model has learnt it.
GIVEN_LABELS = "models/given/"


def add_feedback(state: State, decision: Decision) -> None:
    state.store.put(f"{FEEDBACK}{decision.upload.id}.{decision.number}", b"1")
    note_act(state, decision.upload.id, decision.number)
    for label in {record.label for record in decision.records if record.decided_by and record.label}:
        key = GIVEN_LABELS + hashlib.sha256(label.encode()).hexdigest()[:16]
        state.store.create(key, label.encode())


def pending_feedback(state: State) -> list[str]:
    return [entry.key for entry in state.entries(FEEDBACK)]
