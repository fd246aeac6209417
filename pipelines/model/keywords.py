"""The dictionary of `--text keywords`, which people can read and edit: under each class, its words."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import yaml

from pipelines.errors import UsageError
from pipelines.text.terms import WORD, TextSpec
from pipelines.vision.spec import Floats

FILE = "keywords.yaml"
# Five votes make a clear case.
VOTE = 0.2

# The class that each word votes for.
Keywords = Mapping[str, str]


def weights(words: Keywords, labels: Sequence[str], spec: TextSpec) -> Floats:
    table = np.zeros((spec.slots, len(labels)), np.float32)
    for word, label in words.items():
        table[spec.terms(word).words % spec.slots, labels.index(label)] = VOTE
    return table


def as_file(words: Keywords) -> bytes:
    by_label: dict[str, list[str]] = {}
    for word, label in sorted(words.items()):
        by_label.setdefault(label, []).append(word)
    return yaml.safe_dump(by_label, default_flow_style=None, allow_unicode=True, encoding="utf-8")


def read(file: Path, labels: Sequence[str]) -> Keywords:
    try:
        # The base loader keeps "no" and "2024" as they are typed.
        by_label = yaml.load(file.read_bytes(), yaml.BaseLoader)
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(f"{file} cannot be read: {error}") from error
    if not isinstance(by_label, dict):
        raise UsageError(f"{file} must list words under each class, as in `invoice: [remit, payable]`.")
    words: dict[str, str] = {}
    for label, listed in by_label.items():
        if label not in labels:
            raise UsageError(f"{file} names the class {label!r}, which the model lacks.")
        for word in WORD.findall(
            " ".join(map(str, listed)).casefold() if isinstance(listed, list) else str(listed).casefold()
        ):
            if words.setdefault(word, label) != label:
                raise UsageError(f"{file} lists {word!r} under both {words[word]} and {label}.")
    return words
