"""Gives a document the class that was confirmed for its sender's documents with the same title."""

from itertools import takewhile

from pipelines.domain.options import Options
from pipelines.domain.prediction import Prediction
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess, Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.senders.confirmed import title_of
from pipelines.senders.identity import SAME_LAYOUT, Sender, newest_most_similar
from pipelines.senders.memory import SenderMemory

# The chance that the class is wrong after one confirmation. It falls with their number.
CLASS_ERROR = 0.03


def may_change_class(memory: SenderMemory, text: str, prediction: Prediction) -> bool:
    """From the little that was read to classify a page: whether reading all of it is worth while."""
    return any(
        not prediction.sure or document.label != prediction.label == document.guess
        for document, _ in memory.resembling(text)
        if document.label
    )


def with_confirmed_class(result: DocumentResult, sender: Sender, options: Options) -> Record:
    record, is_sure = result.record, result.record.outcome is Outcome.ROUTED
    # A sender's credit notes may differ from its invoices in the title alone.
    labelled, title = (one for one in sender.alike if one.document.label), title_of(record)
    titled = [one for one in labelled if title in (one.document.title, one.document.label)]
    latest = [one.document for one in newest_most_similar(titled)]
    # Another sender's documents can only bear out the model's guess.
    if not latest or not (sender.is_known or all(one.label == record.label for one in latest)):
        return record
    label = latest[0].label or ""
    agreeing = list(takewhile(lambda one: one.label == label, latest))
    # After a correction, the model's own guess was confirmed: the sender sends both kinds.
    if latest[0].guess == label and len(agreeing) < min(len(latest), 2):
        return record
    is_as_before = record.label in (label, *(one.guess for one in agreeing))
    has_layout = (record.confidence or 0) < 0.5 and max(one.shared for one in titled) >= SAME_LAYOUT
    confidence = round(1 - CLASS_ERROR / len(agreeing), 4)
    is_enough = confidence >= options.class_precision.get(label, options.target_precision)
    if (is_sure and record.label == label) or not (is_enough and (is_as_before or has_layout)):
        return record
    guesses = (Guess(label=record.label or label, confidence=record.confidence or 0), *record.runners_up)
    others = [guess for guess in guesses if guess.label != label][: len(record.runners_up) or 1]
    changes: dict[str, object] = {"label": label, "confidence": confidence, "runners_up": tuple(others)}
    if not result.held:
        reason = Reason.of("known_sender", earlier=agreeing[0].id, label=label)
        changes |= {"outcome": Outcome.ROUTED, "reasons": (reason,)}
    return record.model_copy(update=changes)
