"""Why a document has its outcome: a code with parameters, and the sentence that people are shown for it.

Records keep their codes, so a code is never renamed or removed. Its sentence may change.
No parameter quotes the document, beyond the last four digits of a bank account.
"""

import re
from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, model_validator

from pipelines.domain.frozen import Frozen

_TRY_AGAIN = "`scanroute replay` tries it again."
SENTENCES = {
    # The class
    "sure": "By {evidence}, this is {likelihood} likely to be {label}.",
    "sure_parent": "It may be {label}, and is {likelihood} likely to be some kind of {parent}.",
    "einvoice": "This is an e-invoice, and its XML says that it is {label}.",
    "unsure": "This may be {label} ({likelihood}) or {second} ({second_likelihood}); "
    "routing needs {needed} for {label} to reach {target} precision.",
    "other_title": "This is like {label}, but its title makes it {title}.",
    "contradicted": "This is like {label}, but its total or its wording says that it is none.",
    "image_and_text_disagree": "Image and text disagree: it looks like {image}, but reads like {text}.",
    "too_few_examples": "This may be {label}, but the model has learnt from too few examples "
    "to route it with {target} precision.",
    "unfamiliar": "This is not much like any class that the model knows; the nearest is {label}.",
    # The file and its pages
    "unreadable": "{why}",
    "needs_a_look": "{why}",
    "xml_disagrees": "{why}",
    "blank": "Every page is blank.",
    "only_separators": "There is nothing here but separator sheets.",
    "several_documents": "This looks like several documents in one file: "
    "another seems to start on page {page}.",
    "signed": "It was not cut, since that would break its signature.",
    "doubtful_seam": "It is not clear whether a new document starts on page {page} of the file.",
    "cover_mail": "This is the text of an e-mail, and may only repeat a document that was attached to it.",
    "sidecar_of_stack": "This sidecar describes the stack {scan}, which was split into several documents.",
    "sidecar_alone": "This file is not a document, and no scan of the same name came with it.",
    # The sender
    "known_sender": "It has the sender and layout of {earlier}, which was confirmed as {label}.",
    "unlisted_account": "{where} asks for payment to {asked}, which is not the supplier's: "
    "the list has {listed}.",
    "self_billing": "This is self-billing: a customer has written it for what you supplied. "
    "It is no supplier's {label}.",
    # Routes
    "same_invoice": "It has the same issuer and number as {first}.",
    "same_number": "It has the same issuer and number as {first}, but not the same date and total.",
    "marked_personal": "It is marked personal, so a member of a closed queue must say where it goes.",
    "no_route": "No route takes this document.",
    "route_in_doubt": "The rule '{rule}' depends on {doubts}.",
    "always": "The rule '{rule}' applies whatever the confidence.",
    "route_changed": "Its route has changed since it was first delivered.",
    "destination_retired": "Its destination was retired before it could be delivered.",
    # Failures
    "mail_refused": "It could not be mailed to {to}: {why}.",
    "stage_failed": "The {stage} stage failed on this file {times} times ({error}). " + _TRY_AGAIN,
    "worker_died": "Its worker died or hung {times} times while working on this file alone. " + _TRY_AGAIN,
    "files_not_made": "The files that its route asks for could not be made.",
    # After `state` was restored from a backup
    "left_review_before_restore": "It was decided or erased after the backup that `state` was restored from, "
    "or its copy was taken out of review. Check that before you route it.",
    "taken_before_restore": "These pages were delivered and taken before `state` was restored from a backup.",
    "not_found_after_restore": "`state` was restored from a backup while these pages were being delivered. "
    "Check whether they have arrived.",
    "taken_in_after_restore": "The original was lost with `state`, so these pages go on as upload {upload}.",
    # Reviewers' acts
    "classed_by_person": "A person decided that this is {label}.",
    "routed_by_person": "A person chose the route '{rule}'.",
    "rejected_by_person": "A person rejected it{why}",
    "handed_over": "{person} has handed it over to this queue.",
    "cut_by_person": "A person has cut this upload, and this part needs a class.",
    "values_settled": "Its values are settled. Confirm its class to route it.",
    "leaves_guarded_route": "{person} has made a change that takes it away from the rule '{rule}'. "
    "A second person must decide it.",
    "passes_changed_account": "{person} would send it along the rule '{rule}' with a changed bank account. "
    "A second person must decide it.",
    "mended": "Two cuts of this upload had crossed, so these pages were cut out again and need a class.",
    # A sentence that was stored before reasons had codes
    "other": "{why}",
}
_CLASS_PARAMETERS = ("label", "second", "title", "image", "text")
_CODES_OF_OLD_SENTENCES = {
    "same_invoice": re.compile(r"It has the same issuer and number as (?P<first>\S+)\."),
    "sidecar_of_stack": re.compile(r"This sidecar describes batch (?P<scan>\w+), .*"),
}


class Reason(Frozen):
    code: str
    parameters: dict[str, str] = Field(default_factory=dict)

    @classmethod
    def of(cls, code: str, /, **parameters: object) -> Self:
        """Raises KeyError if the code has no sentence, or the sentence lacks a parameter."""
        SENTENCES[code].format(**parameters)
        return cls(code=code, parameters={name: str(value) for name, value in parameters.items()})

    def with_classes_renamed(self, new_names: Mapping[str, str]) -> Self:
        classes = {name: value for name, value in self.parameters.items() if name in _CLASS_PARAMETERS}
        renamed = {name: new_names.get(value, value) for name, value in classes.items()}
        return self.replace(parameters=self.parameters | renamed)

    def __str__(self) -> str:
        # A worker of a later release may have written a code that this one lacks.
        return SENTENCES.get(self.code, f"{self.code}.").format(**self.parameters)

    @model_validator(mode="before")
    @classmethod
    def _from_old_sentence(cls, stored: Any) -> Any:
        """For jobs that were under way during an upgrade."""
        return {"code": "other", "parameters": {"why": stored}} if isinstance(stored, str) else stored


def from_old_sentences(stored: Any) -> Any:
    """Migrates the `reason` of a record that has no codes. It recovers the codes that programs act on."""
    if not isinstance(stored, str):
        return stored
    for code, pattern in _CODES_OF_OLD_SENTENCES.items():
        if found := pattern.search(stored):
            before, after = stored[: found.start()], stored[found.end() :]
            reason = Reason.of(code, **found.groupdict())
            return (*from_old_sentences(before), reason, *from_old_sentences(after))
    return (Reason.of("other", why=stored.strip()),) if stored.strip() else ()
