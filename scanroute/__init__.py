"""Classify documents in this process, or send them to a fleet. docs/python.md has examples.

These names are the whole public API. `pipelines` and `workers` may change in any release.
"""

from pipelines.domain.errors import MissingDependency, ScanrouteError, UsageError
from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Outcome, Record
from scanroute.client import Client
from workers.runtime.classifier import Classifier, Include, PathLike, Source

__all__ = [
    "Classifier",
    "Client",
    "FieldValue",
    "MissingDependency",
    "Outcome",
    "Record",
    "ScanrouteError",
    "UsageError",
    "classify",
]


def classify(
    source: Source, *, include: Include = (), config: PathLike | None = None, model: PathLike | None = None
) -> list[Record]:
    """One record for each document in a file, a folder or a file's bytes. Nothing is stored or moved.

    `include` adds "text", "fields" or "items" to the records. `config` is a scanroute.yaml, by default the
    one that the commands would read, and `model` a folder that `scanroute train` wrote.

    A file that cannot be read gives a rejected record. A wrong path, config or model raises UsageError.
    Each call loads the models anew; a `Classifier` keeps them.
    """
    with Classifier(config, model, include=include) as classifier:
        return classifier.classify(source)
