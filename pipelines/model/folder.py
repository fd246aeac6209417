"""A model on disk: its card as JSON, and its arrays as safetensors."""

import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path

from safetensors import numpy as safetensors

from pipelines.errors import UsageError
from pipelines.model.heads import ImageHead, TextHead
from pipelines.model.model import Model
from pipelines.text.terms import TextSpec
from pipelines.vision.spec import VisionSpec

STARTER = Path(__file__).with_name("starter")


def load_model(path: Path | None) -> Model:
    folder = path or STARTER
    try:
        card = json.loads((folder / "model.json").read_text())
        arrays = {k: v.astype("f") for k, v in safetensors.load_file(folder / "head.safetensors").items()}
    except OSError as error:
        raise UsageError(f"{folder} is not a model folder.") from error
    return Model(
        tuple(card["labels"]),
        VisionSpec(**card["vision"]),
        TextSpec(**card["text"]),
        ImageHead(arrays["centre"], arrays["scale"], arrays["image"]),
        TextHead(arrays["rarity"], arrays["text"]),
        arrays["sharpness"],
        arrays["held_out"],
        card["version"],
        folder,
    )


def save_model(model: Model, folder: Path) -> Model:
    image, text = model.image_head, model.text_head
    arrays = {
        "centre": image.centre,
        "scale": image.scale,
        "image": image.weights,
        "rarity": text.rarity,
        "text": text.weights,
        "sharpness": model.sharpness,
        "held_out": model.held_out,
    }
    data = safetensors.save({name: array.astype("e", order="C") for name, array in arrays.items()})
    version = hashlib.sha256(data).hexdigest()[:12]
    card = {
        "version": version,
        "labels": model.labels,
        "vision": asdict(model.vision),
        "text": asdict(model.text),
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "head.safetensors").write_bytes(data)
    (folder / "model.json").write_text(json.dumps(card, indent=2))
    return replace(model, version=version, folder=folder)
