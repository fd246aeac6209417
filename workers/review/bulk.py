"""Which documents must not be accepted from a glance at their first page."""

from pipelines.domain.record import Outcome, Record
from workers.domain.decision import Decision

# The document looks like its label, but says that it is something else.
LOOK_ALIKES = ("self_billing", "contradicted")


def may_be_a_stack(decision: Decision, record: Record) -> bool:
    if record.outcome is not Outcome.REVIEW:
        return False
    is_held = record.own_pages > 1 and record.id in decision.held
    return bool(record.doubtful_seams) or is_held or is_unchecked(record)


def is_unchecked(record: Record) -> bool:
    """Several pages, from the first release, which did not look at them all and wrote no `config`."""
    return record.own_pages > 1 and record.config is None


def needs_care(decision: Decision, record: Record) -> bool:
    """Whether it waits for another cause than low confidence, which a thumbnail would not show."""
    needed = record.explanation[0].threshold if record.explanation else None
    confident = (record.confidence or 0) >= (needed or 1)
    is_look_alike = any(reason.code in LOOK_ALIKES for reason in record.reasons)
    return record.outcome is Outcome.REVIEW and (confident or is_look_alike or record.id in decision.held)
