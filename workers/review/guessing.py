"""The model's guess at the class of each part that a reviewer has cut."""

from collections.abc import Sequence
from pathlib import Path

from pipelines.domain.result import DocumentResult
from pipelines.flow.pipeline import Pipeline

# The reviewer waits for these.
MOST_GUESSED = 20


def with_guesses(pipeline: Pipeline, upload: Path, parts: Sequence[DocumentResult]) -> list[DocumentResult]:
    """All of them still wait for the reviewer."""
    guessed = []
    for part in parts[:MOST_GUESSED]:
        found = pipeline.run_on_part(upload, part.record, keep_class=False)
        guess = {
            name: getattr(found.record, name) for name in ("label", "confidence", "runners_up", "explanation")
        }
        record = part.record.model_copy(update=guess)
        guessed.append(part.model_copy(update={"record": record, "simhash": found.simhash}))
    return guessed
