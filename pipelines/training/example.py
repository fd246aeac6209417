"""All that training needs of a labelled document, so that the document itself can go."""

from typing import Literal

import numpy as np
from pydantic import ConfigDict

from pipelines.model.judgement import Judgement
from pipelines.model.model import Model
from pipelines.options import Options
from pipelines.record import Fact
from pipelines.text.reading import Reading
from pipelines.vision.spec import Floats

# The label of a page that belongs to none of the classes.
NO_CLASS = ""


class SeenPage(Fact):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    packed_features: bytes
    text: tuple[Reading, ...] | str

    @classmethod
    def of(cls, features: Floats, text: tuple[Reading, ...] | str) -> "SeenPage":
        return cls(packed_features=features.astype("<f2").tobytes(), text=text)

    @property
    def features(self) -> Floats:
        return np.frombuffer(self.packed_features, "<f2").astype(np.float32)


class Example(Fact):
    version: Literal[1] = 1
    label: str
    name: str = ""
    pages: tuple[SeenPage, ...]  # the first page that is not blank, and a few later ones
    # False for what is easier than real, unseen mail: generated pages, and those that tuned the backbone.
    fair_trial: bool = True


def judge_example(model: Model, example: Example, options: Options) -> Judgement:
    """Plays the cascade on what was read of the first page."""
    features, text = example.pages[0].features, example.pages[0].text
    if isinstance(text, str):
        return model.judge(features, text, options)
    for stage in range(len(text) + 1):
        if not (judgement := model.judge(features, text[:stage], options)).wants:
            break
    return judgement
