"""A trained model, and how it judges a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipelines.model.heads import ImageHead, TextHead
from pipelines.model.judgement import Judgement
from pipelines.options import Options
from pipelines.record import Guess, PageExplanation
from pipelines.text.reading import REGIONS, Reading, text_of
from pipelines.text.terms import TextSpec
from pipelines.vision.spec import Floats, VisionSpec


@dataclass(frozen=True)
class Model:
    labels: tuple[str, ...]
    vision: VisionSpec
    text: TextSpec
    image_head: ImageHead
    text_head: TextHead
    sharpness: Floats  # for each stage, the weights of the image's and the text's scores
    held_out: Floats  # for each example and stage: its confidence, and whether it was right
    version: str = ""
    folder: Path | None = None

    @property
    def reads_text(self) -> bool:
        return self.text.name != "none"

    def judge(
        self, features: Floats, text: Sequence[Reading] | str, options: Options, page: int = 1
    ) -> Judgement:
        own = isinstance(text, str)
        stage = len(REGIONS) if isinstance(text, str) or (text and text[-1].last) else len(text)
        words = text if isinstance(text, str) else text_of(text)
        logits = self.sharpness[stage] @ [self.image_head.scores(features), self.text_head.scores(words)]
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        guesses = [Guess(label=self.labels[i], confidence=chances[i]) for i in np.argsort(-chances)[:4]]
        confidence, right = self.held_out[np.argsort(-self.held_out[:, stage, 0]), stage].T
        enough = np.cumsum(right) / np.arange(2, len(right) + 2) >= options.target_precision
        bar = max(float(confidence[enough].min(initial=1)), 0.7)
        sure = guesses[0].confidence >= bar
        more = self.reads_text and stage < len(REGIONS) and options.text_check != "never"
        return Judgement(
            guesses=tuple(guesses),
            sure=sure,
            reason=f"It is {guesses[0].confidence:.0%} likely to be {guesses[0].label}; {bar:.0%} is needed.",
            explanation=PageExplanation(
                page=page, threshold=bar, read="own text" if own else "part" if text else "nothing"
            ),
            wants=REGIONS[stage] if more and (not sure or options.text_check == "always") else None,
        )
