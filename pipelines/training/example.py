"""All that training needs of a labelled document, so that the document itself can go."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import ConfigDict, Field

from pipelines.classifier.model import Model
from pipelines.classifier.page_lines import OwnText
from pipelines.domain.arrays import Floats
from pipelines.domain.frozen import Frozen
from pipelines.domain.options import Options
from pipelines.domain.prediction import Prediction
from pipelines.ocr.regions import Reading

# The label of a page that belongs to none of the classes.
NO_CLASS = ""
SeenText = tuple[Reading, ...] | OwnText


class SeenPage(Frozen):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    packed_features: bytes  # empty for a generated page that is text alone
    text: SeenText
    page_count: int | None = None  # of its document, unless that is only a part of a file

    @classmethod
    def of(cls, features: Floats, text: SeenText, page_count: int | None = None) -> "SeenPage":
        return cls(packed_features=features.astype("<f2").tobytes(), text=text, page_count=page_count)

    @property
    def features(self) -> Floats:
        return np.frombuffer(self.packed_features, "<f2").astype(np.float32)


class Example(Frozen):
    version: Literal[1, 2] = 2
    label: str
    name: str = ""
    pages: tuple[SeenPage, ...]  # the first page that is not blank, and a few later ones
    # Whether its out-of-fold score may set thresholds. Generated pages and those that tuned the backbone
    # are easier than real mail, so they only train. The alias is its key in `state`.
    for_calibration: bool = Field(True, alias="fair_trial")
    family: str = ""  # its sender or template, where that is known


def predict_example(model: Model, example: Example, options: Options) -> Prediction:
    """Plays the cascade on what was read of the first page."""
    page = example.pages[0]
    predict = partial(model.predict, page.features, options=options, page_count=page.page_count)
    if isinstance(page.text, OwnText):
        return predict(page.text)
    for stage in range(len(page.text) + 1):
        if not (prediction := predict(page.text[:stage])).wants:
            break
    return prediction
