"""A trained model, and how it predicts a page's class."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from pipelines.analysis.titles import CLEAR, Title
from pipelines.classifier import reasons
from pipelines.classifier.combiner import features_of, probabilities
from pipelines.classifier.described import Described, overruled
from pipelines.classifier.heads import HintHead, ImageHead, TextHead, simhash
from pipelines.classifier.keywords import Keywords
from pipelines.classifier.page_lines import KnownText, OwnText, layout_at, stage_reached, text_at
from pipelines.classifier.profiles import ClassKinds, Profile
from pipelines.classifier.scores import (
    IMAGE,
    LAST_STAGE,
    NONE,
    SCANNED,
    SOURCES,
    STAGES,
    TEXT,
    TEXT_ALONE,
    OutOfFold,
)
from pipelines.classifier.terms import WORD, TextSpec, hashed
from pipelines.classifier.thresholds import Answers, Calibration, Outlook, Thresholds
from pipelines.domain.arrays import Floats
from pipelines.domain.options import ClassDescriptions, Options
from pipelines.domain.prediction import REGIONS, Prediction
from pipelines.domain.record import Guess, PageExplanation
from pipelines.vision.spec import VisionSpec

GUESSES = 4
# Among the telling words, a hint's weight counts so many times as much as a learnt one.
HINT_WORTH = 15


@dataclass(frozen=True, eq=False)
class Model:
    trained_labels: tuple[str, ...]  # in the order of the heads' columns
    examples: tuple[int, ...]  # how many of each class it has learnt from
    profiles: tuple[Profile, ...]
    vision: VisionSpec
    text: TextSpec
    image_head: ImageHead
    text_head: TextHead
    hint_head: HintHead
    hint_names: tuple[str, ...]  # the kind or class of each of its columns
    weights: Floats  # the combiner's
    known: OutOfFold
    unknown: OutOfFold  # scored by heads that had not seen the page's class
    keywords: Keywords = frozenset()  # only under `--text keywords`
    descriptions: ClassDescriptions = field(default_factory=dict)  # from the config, and never saved
    version: str = "unsaved"
    folder: Path | None = None
    _found: dict[object, Thresholds] = field(default_factory=dict, init=False, repr=False)

    @property
    def labels(self) -> tuple[str, ...]:
        """Every class that it can answer with."""
        return tuple(dict.fromkeys([*self.trained_labels, *self.descriptions]))

    @property
    def reads_text(self) -> bool:
        return self.text.name != "none"

    @cached_property
    def kinds(self) -> ClassKinds:
        return ClassKinds(self.trained_labels, self.profiles, self.hint_names)

    def predict(
        self,
        features: Floats | None,
        text: KnownText,
        options: Options,
        page: int = 1,
        page_count: int | None = None,
    ) -> Prediction:
        """Without the backbone's `features`, it is sure only where a PDF's own text is enough."""
        own_text = isinstance(text, OwnText)
        stages, thresholds = self._stages(options, own_text), self.thresholds(options, own_text)
        stage = min(stage_reached(text), stages[-1])
        words, layout = text_at(text, stage), layout_at(text, stage)
        title, terms = self._described.titles.find(layout), self.text.terms(words, page_count)
        scores = np.zeros((len(SOURCES), len(self.trained_labels) + 1), np.float32)
        if stage:
            scores = self.kinds.scores(layout, title, self.hint_head.scores(terms))
            scores[TEXT, :NONE] = self.text_head.scores(terms)
        by_image = np.zeros_like(scores)
        scores[SCANNED] = by_image[SCANNED] = not own_text
        likely = self.probabilities(scores, stage)
        answer, by_text = Answers.of(likely[None], scores[None]), self._guesses(likely)[0]
        # Without a title that names the class, the image may yet disagree.
        is_titled = self._class_named(title, by_text.label) == by_text.label
        bar, image = TEXT_ALONE, None
        sure = bar in stages and is_titled and bool(answer.routed(thresholds[bar])[0] != NONE)
        if features is not None and not sure:
            scores[IMAGE, :NONE] = by_image[IMAGE, :NONE] = self.image_head.scores(features)
            bar, image = stage, self._guesses(self.probabilities(by_image, 0))[0]
            likely = self.probabilities(scores, stage)
            answer = Answers.of(likely[None], scores[None])
            sure = bar in stages and bool(answer.routed(thresholds[bar])[0] != NONE)
        guesses = self._guesses(likely)
        best = guesses[0]
        # An early stage's threshold only says when to stop reading, so a doubt names the last stage's.
        needed = float(thresholds[bar if sure else stages[-1]][answer.label[0]])
        seen = PageExplanation(
            page=page,
            image=None if self.vision.name == "none" else image,
            text=by_text if words else None,
            read="nothing" if not stage else "own text" if own_text else "part",
            words=self._telling_words(words, self.trained_labels.index(by_text.label)),
            threshold=round(min(needed, 1), 4),
            title=self._class_named(title, best.label),
        )
        seen = seen.replace(evidence=reasons.evidence_for(best.label, seen))
        target = _target(best.label, options)
        if obstacle := reasons.disagreement(best, seen):
            sure = False
        elif not sure:
            obstacle = reasons.obstacle(
                best, seen, bool(answer.contradicted[0]), likely[NONE], needed, target
            )
        prediction = Prediction(
            guesses=guesses,
            sure=sure,
            vetoed=obstacle is not None,
            reason=reasons.sure(best, seen)
            if sure
            else obstacle or reasons.doubtful(guesses, needed, target),
            explanation=seen,
            wants=None if sure or stage == stages[-1] else REGIONS[stage],
            simhash=simhash(*self.text_head.row(terms))
            if features is None or TEXT_ALONE in stages
            else self.image_head.simhash(features),
        )
        if not (stage and self.descriptions):
            return prediction
        taken = any(label not in self.descriptions for label in self._trained_named(title))
        matches = self._described.matches(title, layout, title_is_taken=taken)
        if not matches or (sure and best.label == matches[0].label):
            return prediction
        return overruled(prediction, matches, _target(matches[0].label, options), last=stage == stages[-1])

    def probabilities(self, scores: Floats, stage: int) -> Floats:
        """Of each class and then of none, from one page's scores."""
        return probabilities(self.weights[stage], features_of(scores[None], self.kinds.groups)).ravel()

    def thresholds(self, options: Options, own_text: bool = False) -> Thresholds:
        stages = self._stages(options, own_text)
        targets = tuple(_target(label, options) for label in self.trained_labels)
        key = stages, targets, own_text
        if key not in self._found:
            may_stop = self.kinds.may_stop.copy()
            if self.descriptions:
                # A title is among the headings, but words may be anywhere.
                may_stop[: 1 if all(own.titles for own in self.descriptions.values()) else None] = False
            self._found[key] = self._calibration.thresholds(
                stages, np.array(targets), may_stop, own_text=own_text
            )
        return self._found[key]

    def outlook(self, options: Options) -> Outlook:
        return self._calibration.outlook(self.thresholds(options), self.thresholds(options, own_text=True))

    def warnings(self, options: Options) -> list[str]:
        """The settings that this model cannot meet, to be said at start-up."""
        shut, for_own_text = self.outlook(options).never_routed, self.thresholds(options, own_text=True)
        only_scans = all(for_own_text[max(for_own_text)][number] <= 1 for number in shut)
        found = reasons.targets_missed([self.trained_labels[n] for n in shut], options, only_scans=only_scans)
        if self.descriptions and self._stages(options) == (0,):
            found.append(
                "`classes` are recognised by their text, but this model or `text_check: never` runs no OCR."
            )
        return found

    @cached_property
    def _described(self) -> Described:
        return Described(self.descriptions)

    @cached_property
    def _calibration(self) -> Calibration:
        return Calibration(self.weights, self.kinds.groups, self.known, self.unknown)

    def _stages(self, options: Options, own_text: bool = False) -> tuple[int, ...]:
        """Those at which a page may be decided."""
        if not self.reads_text or (options.text_check == "never" and not own_text):
            return (0,)
        if own_text:
            return TEXT_ALONE, LAST_STAGE
        return (LAST_STAGE,) if options.text_check == "always" else tuple(STAGES)

    def _trained_named(self, title: Title) -> list[str]:
        return [self.trained_labels[number] for number in np.flatnonzero(self.kinds.named_by(title.kinds))]

    def _class_named(self, title: Title, likeliest: str) -> str | None:
        if title.strength < CLEAR:
            return None
        named = [*(label for label in self.descriptions if label in title.kinds), *self._trained_named(title)]
        return likeliest if likeliest in named else named[0] if named else min(title.kinds)

    def _guesses(self, likely: Floats) -> tuple[Guess, ...]:
        likeliest = np.argsort(-likely[:NONE], kind="stable")[:GUESSES]
        return tuple(
            Guess(label=self.trained_labels[n], confidence=round(float(likely[n]), 4)) for n in likeliest
        )

    def _telling_words(self, text: str, label: int) -> tuple[str, ...]:
        words = [word for word in dict.fromkeys(WORD.findall(self.text.plain(text))) if len(word) > 2]
        hashes = hashed(words)
        slots = hashes % len(self.text_head.idf)
        support = self.text_head.idf[slots] * self.text_head.weights[slots, label]
        rows, found = self.hint_head.find(hashes)
        support[found] += HINT_WORTH * self.hint_head.weights[rows] @ self.kinds.hint_columns[:, label]
        return tuple(words[n] for n in np.argsort(-support)[:5] if support[n] > 0)


def _target(label: str, options: Options) -> float:
    return options.class_precision.get(label, options.target_precision)
