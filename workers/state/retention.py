from datetime import UTC, datetime, timedelta

from workers.logs import log
from workers.state.state import ORIGINALS, STEMS, State, upload_id_in


def expire_originals(state: State, days: float) -> None:
    """Deletes the old originals that no delivery and no review is waiting for."""
    cutoff = datetime.now(UTC) - timedelta(days=days)
    for entry in state.entries(ORIGINALS):
        if entry.modified < cutoff and not _is_needed(state, upload_id_in(entry)):
            state.store.erase(entry.key)
            log.info("original expired", id=upload_id_in(entry))
    for entry in state.entries(STEMS):
        if entry.modified < cutoff:
            state.store.erase(entry.key)


def _is_needed(state: State, upload_id: str) -> bool:
    if any(state.pending_ids(upload_id)):
        return True
    decision = state.latest(upload_id)
    if decision is None:
        return False
    if decision.travels_with:
        return _is_needed(state, decision.travels_with)
    # What lay between the documents in a photo was delivered nowhere.
    return decision.is_cut_from_photo or decision.needs_review or not state.is_delivered(decision)
