"""Learns the weights of the title finder. A mention counts as right if it names its document's kind."""

import json
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from pipelines.analysis.catalogue import catalogue
from pipelines.analysis.titles import WEIGHTS_FILE, TitleFinder
from pipelines.classifier.page_lines import layout_at
from pipelines.classifier.scores import LAST_STAGE
from pipelines.domain.arrays import Floats
from pipelines.training.example import Example

# The means of a Gaussian prior. They decide where real documents are too few, as for reminders.
PRIOR = {
    **{"mention": -0.5, "size": 3, "large": 1, "down": -2, "lower_half": -1, "capitals": 0.5, "length": 1},
    **{"alone": 1.5, "any_word_before": -0.5, "words_before": -1.5, "words_after": -1, "subject": 1.5},
    **{"referred_to": -2, "possessive": -1, "field": -1, "sentence": -2, "in_table": -1, "label": 0},
    **{"invoice": 0.5, "invoice_label": 0, "citing": 2.5, "citing_label": -1, "trade": 0.5, "cited": 0},
    **{"cited_label": -1, "misread": -0.5, "cited_in_line": -2, "qualified": -2, "repeated": -2},
}
PRECISION = 5


def fit_titles(examples: Sequence[Example]) -> dict[str, float]:
    finder, sizes = TitleFinder({}, PRIOR), Counter(example.family for example in examples)
    rows, right, owners = [], [], []
    for number, example in enumerate(examples):
        kind = catalogue()[example.label]
        mentions = list(finder.mentions(layout_at(example.pages[0].text, LAST_STAGE)))
        fits = [
            not mention.kinds.isdisjoint((kind.name, *kind.includes, *kind.also_titled))
            for mention in mentions
        ]
        # A page's first row stands for "no title".
        rows += [[0.0] * len(PRIOR), *([mention.cues[cue] for cue in PRIOR] for mention in mentions)]
        right += [not any(fits), *fits]
        owners += [number] * (len(mentions) + 1)
    cues, prior = np.array(rows, float), np.array([*PRIOR.values()])
    importance = np.array([sizes[example.family] ** -0.5 for example in examples])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        odds, offset = np.exp(cues @ weights), weights - prior
        every, fitting = np.bincount(owners, odds), np.bincount(owners, odds * right)
        slope = importance[owners] * odds * (1 / every[owners] - right / fitting[owners])
        loss = importance @ np.log(every / fitting) + PRECISION * offset @ offset / 2
        return loss, slope @ cues + PRECISION * offset

    return dict(zip(PRIOR, minimize(loss_and_gradient, prior, jac=True).x.round(2).tolist(), strict=True))


def save_titles(weights: dict[str, float]) -> None:
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")
