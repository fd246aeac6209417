"""What `adopt` and `retire` do."""

from pathlib import Path

from pipelines.domain.errors import UsageError
from workers.config.settings import Settings
from workers.setup.locations import known_labels
from workers.state.pauses import retired_destinations
from workers.state.restores import RESTORE, last_restore
from workers.state.state import State
from workers.storage.places import PlaceMissing, forget_places
from workers.storage.stores import destination_folders, folder_guard, is_folder, open_store, state_guard


def adopt_place(settings: Settings, place: str) -> list[str]:
    """Accepts each missing folder at or below `place`, a restored `state`, or a retired destination."""
    state, adopted = open_store(settings.state, settings), []
    if is_folder(place) and settings.state.startswith(place) and _is_missing(settings.state, settings):
        state_guard(settings).adopt()
        adopted.append(settings.state)
        for folder in filter(is_folder, (settings.inbox, *destination_folders(settings))):
            if Path(folder).is_dir() and not _is_missing(folder, settings):  # a new `state` knows none yet
                folder_guard(folder, settings).establish()
    if place == settings.state and (restore := last_restore(State(state))) and restore.is_caught_up:
        state.delete(RESTORE)
        adopted.append(place)
    retired = retired_destinations(state)
    if place in retired.locations():
        retired.remove(place)
        adopted.append(place)
    folders = filter(is_folder, dict.fromkeys((settings.inbox, *destination_folders(settings), place)))
    for folder in folders:
        if folder.startswith(place) and folder != settings.state and _is_missing(folder, settings):
            folder_guard(folder, settings).adopt()
            adopted.append(folder)
    if is_folder(place) and (place == settings.inbox or settings.inbox in adopted):
        state_guard(settings).establish()
        state_guard(settings).take_inbox()
        adopted.append(settings.inbox)
    if not adopted:
        raise UsageError(f"Nothing at {place} is missing or retired, so there is nothing to adopt.")
    return list(dict.fromkeys(adopted))


def retire_destination(settings: Settings, place: str) -> None:
    in_use = (settings.inbox, settings.state, *settings.destination_roots(known_labels(settings)))
    if named := next((root for root in in_use if root.startswith(place) or place.startswith(root)), None):
        raise UsageError(f"The config still uses {named}. Change it and restart the fleet first.")
    state = open_store(settings.state, settings)
    retired_destinations(state).add(place)
    forget_places(state, place)


def _is_missing(folder: str, settings: Settings) -> bool:
    guard = state_guard(settings) if folder == settings.state else folder_guard(folder, settings)
    try:
        guard.verify()
    except PlaceMissing:
        if folder != settings.state:
            open_store(settings.state, settings).check()  # it may be `state` that is missing
        return True
    return False
