"""Whether a receipt can still be believed: the destination must be there, and be the one that it was."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from workers.config.settings import Settings
from workers.domain.decision import Decision, Delivery
from workers.state.pauses import retired_destinations
from workers.state.state import State
from workers.storage.places import PlaceMissing
from workers.storage.stores import folder_guard, is_folder, unguarded_store

ALWAYS, NEVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class DestinationCheck:
    """A consumer may take delivered files away, so a file is looked for only where its folder is in doubt."""

    def __init__(self, settings: Settings, state: State) -> None:
        self._settings = settings
        self._retired = retired_destinations(state.store)
        self._same_since = cache(self._find_same_since)

    def doubt_about(self, decision: Decision) -> str | None:
        """None if each of its documents has a copy that can be believed."""
        believed: set[str] = set()
        doubts: dict[str, str] = {}
        for delivery in decision.deliveries:
            if doubt := self._doubt(decision, delivery):
                doubts[delivery.record_id] = doubt
            else:
                believed.add(delivery.record_id)
        return next((doubt for record_id, doubt in doubts.items() if record_id not in believed), None)

    def _doubt(self, decision: Decision, delivery: Delivery) -> str | None:
        if delivery.is_mail:
            return None
        root = delivery.root
        if self._retired.covering(root):
            return f"delivered to {root}, which has been retired"
        if (since := self._same_since(root)) is None:
            return f"delivered to {root}, which is missing now"
        if since is ALWAYS or (decision.record(delivery.record_id).decided_at or ALWAYS) > since:
            return None
        store = unguarded_store(root, self._settings)
        if all(store.exists(file.key) for file in delivery.files):
            return None
        return f"delivered to {root}, which may have been replaced since, and does not have it"

    def _find_same_since(self, root: str) -> datetime | None:
        if not is_folder(root):
            return ALWAYS
        guard = folder_guard(root, self._settings)
        try:
            guard.verify()
        except PlaceMissing:
            return None
        if note := guard.note():
            return note.replaced_at or ALWAYS
        # It was last used before folders had labels.
        return ALWAYS if Path(root).is_dir() and any(Path(root).iterdir()) else NEVER
