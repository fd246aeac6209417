"""A lesson is a note that a person has decided on an upload. Studying turns it into examples."""

from workers.state.decision import Decision
from workers.state.state import State

LESSONS, EXAMPLES = "lessons/", "examples/"


def add_lesson(state: State, decision: Decision) -> None:
    state.store.put(f"{LESSONS}{decision.upload.id}.{decision.number}", b"1")


def lessons(state: State) -> list[str]:
    return [entry.key for entry in state.store.entries(LESSONS)]
