"""A model on disk: its card as JSON, and its arrays as safetensors."""

import hashlib
import json
import shutil
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationError
from safetensors import numpy as safetensors

from pipelines.classifier import keywords
from pipelines.classifier.combiner import fit_weights
from pipelines.classifier.heads import HintHead, ImageHead, KeywordHead, TextHead
from pipelines.classifier.model import Model
from pipelines.classifier.old_formats import Arrays, from_format_1, from_format_2
from pipelines.classifier.profiles import ClassKinds, Profile
from pipelines.classifier.scores import OutOfFold
from pipelines.classifier.terms import TextSpec
from pipelines.domain.errors import UsageError
from pipelines.domain.frozen import Frozen
from pipelines.domain.options import Options
from pipelines.vision.spec import VisionSpec

STARTER = Path(__file__).with_name("starter")
# The versions of the starters of earlier releases. A site's learnt models may be stored under them.
EARLIER_STARTERS = ("0ef6b0670435", "a22984dd425e")
CARD_FILE, HEAD_FILE = "model.json", "head.safetensors"
# These are kept apart, so that no file of the starter is too large for a repository.
CENTROIDS_FILE, SCORES_FILE = "centroids.safetensors", "scores.safetensors"
PARTS: dict[str, Any] = {
    **{"image_head": ImageHead, "text_head": TextHead, "hint_head": HintHead},
    **{"known": OutOfFold, "unknown": OutOfFold},
}
# These are large, and a byte for each value is enough.
COARSE = ("text_head.weights", "text_head.centroids", "hint_head.weights", "known.scores", "unknown.scores")


class Card(Frozen):
    format: Literal[1, 2, 3] = 3
    head_sha256: str  # of the files of arrays, one after the other
    examples: dict[str, int]  # by label, in the order of the heads' columns
    vision: VisionSpec
    text: TextSpec
    profiles: dict[str, Profile] = Field(default_factory=dict)
    hints: tuple[str, ...] = ()


def configured_model(options: Options, folder: Path | None = None) -> Model:
    """The config's model, or the one in `folder`, with the classes that the config describes."""
    return replace(load_model(folder or options.model), descriptions=options.classes)


def load_model(path: Path | None) -> Model:
    """The starter model, unless a folder is named."""
    folder = path or STARTER
    try:
        written = (folder / CARD_FILE).read_bytes()
        card = Card.model_validate_json(written)
        names = (HEAD_FILE,) if card.format == 1 else (HEAD_FILE, CENTROIDS_FILE, SCORES_FILE)
        contents = [(folder / name).read_bytes() for name in names]
    except OSError as error:
        raise UsageError(f"{folder} is not a model folder: {error.strerror}: {error.filename}") from error
    except ValidationError as error:
        raise UsageError(f"{folder / CARD_FILE} is damaged, or from a newer version of scanroute.") from error
    if hashlib.sha256(b"".join(contents)).hexdigest() != card.head_sha256:
        raise UsageError(f"In {folder}, {' or '.join(names)} is damaged, or belongs to another model.")
    arrays = _unpacked(
        {name: array for content in contents for name, array in safetensors.load(content).items()}
    )
    if card.format == 1:
        arrays = from_format_1(arrays)
        card = card.model_copy(update={"text": replace(card.text, version=1), "hints": tuple(card.examples)})
    if card.format < 3:
        arrays = from_format_2(arrays)
    parts = {part: kind(*(arrays[f"{part}.{f.name}"] for f in fields(kind))) for part, kind in PARTS.items()}
    profiles = tuple(card.profiles.get(label, Profile()) for label in card.examples)
    if card.format < 3:
        groups = ClassKinds(tuple(card.examples), profiles, card.hints).groups
        arrays["weights"] = fit_weights(parts["known"], parts["unknown"], groups)
    tuned = card.vision.tuned and (folder / card.vision.tuned.name).absolute()
    if tuned and not tuned.is_file():
        raise UsageError(f"{folder} lacks its fine-tuned backbone, {tuned.name}.")
    compact = json.dumps(json.loads(written), separators=(",", ":"), ensure_ascii=False)
    model = Model(
        trained_labels=tuple(card.examples),
        examples=tuple(card.examples.values()),
        profiles=profiles,
        hint_names=card.hints,
        vision=replace(card.vision, tuned=tuned),
        text=card.text,
        version=hashlib.sha256(compact.encode()).hexdigest()[:12],
        folder=folder,
        weights=arrays["weights"],
        **parts,
    )
    return _with_dictionary(model, folder) if card.text.name == "keywords" else model


def _with_dictionary(model: Model, folder: Path) -> Model:
    """The dictionary may have been edited, so it overrules the stored weights and changes the version."""
    words = keywords.read(folder / keywords.FILE, model.trained_labels)
    head, votes = model.text_head, keywords.weights(words, model.trained_labels, model.text)
    added = votes.any(axis=1) & (head.idf == 0)
    head = KeywordHead(np.where(added, head.idf.max(initial=1), head.idf), votes, head.centroids)
    version = hashlib.sha256(f"{model.version} {sorted(words)}".encode()).hexdigest()[:12]
    return replace(model, text_head=head, keywords=words, version=version)


def save_model(model: Model, folder: Path) -> Model:
    """Returns the model as it will load, with its version."""
    by_file: dict[str, Arrays] = {HEAD_FILE: {"weights": model.weights}, CENTROIDS_FILE: {}, SCORES_FILE: {}}
    for part, kind in PARTS.items():
        for name, array in vars(getattr(model, part)).items():
            file = SCORES_FILE if kind is OutOfFold else CENTROIDS_FILE if name == "centroids" else HEAD_FILE
            by_file[file] |= _pack(f"{part}.{name}", array)
    files, tuned = {name: safetensors.save(arrays) for name, arrays in by_file.items()}, model.vision.tuned
    card = Card(
        head_sha256=hashlib.sha256(b"".join(files.values())).hexdigest(),
        examples=dict(zip(model.trained_labels, model.examples, strict=True)),
        vision=replace(model.vision, tuned=tuned and Path(tuned.name)),
        text=model.text,
        profiles=dict(zip(model.trained_labels, model.profiles, strict=True)),
        hints=model.hint_names,
    )
    folder.mkdir(parents=True, exist_ok=True)
    if tuned and not (folder / tuned.name).exists():
        shutil.copyfile(tuned, folder / tuned.name)
    files[CARD_FILE] = f"{card.model_dump_json(indent=2)}\n".encode()
    if model.text.name == "keywords":
        files[keywords.FILE] = keywords.as_file(model.keywords)
    # All are written before any is replaced, so that a full disk leaves the old model whole.
    for name, content in files.items():
        (folder / f"{name}.new").write_bytes(content)
    for name in files:
        (folder / f"{name}.new").replace(folder / name)
    return load_model(folder)


def _pack(name: str, array: NDArray[Any]) -> Arrays:
    if name.endswith(COARSE):
        step = np.abs(array).max(axis=0, initial=1e-9).astype(np.float32) / 127
        return {
            name: np.rint(array / step).astype(np.int8, order="C"),
            f"{name}.step": np.ascontiguousarray(step),
        }
    return {name: array.astype(np.float16 if array.dtype.kind == "f" else array.dtype, order="C")}


def _unpacked(stored: Arrays) -> Arrays:
    arrays = {name: a.astype(np.float32) if a.dtype.kind == "f" else a for name, a in stored.items()}
    return {name: a * arrays[f"{name}.step"] if f"{name}.step" in arrays else a for name, a in arrays.items()}
