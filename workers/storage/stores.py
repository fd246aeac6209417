from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from pipelines.routing.templates import S3, root_of
from workers.config.settings import Access, Settings
from workers.domain.location import Location
from workers.storage.folder import FolderStore
from workers.storage.places import FolderGuard, StateGuard
from workers.storage.store import Store, StoredObject


def open_store(location: str, settings: Settings) -> Store:
    """The store at a location, with the role and key that the config gives it.

    Every use of a folder that is not the one that it was raises `PlaceMissing`.
    """
    store = unguarded_store(location, settings)
    if store.location.bucket:
        return store
    guard = state_guard(settings) if location == settings.state else folder_guard(location, settings)
    return FolderStore(store.location, guard.verify)


def unguarded_store(location: str, settings: Settings) -> Store:
    return _open(location, settings.access_to(location))


def state_guard(settings: Settings) -> StateGuard:
    return _state_guard(settings.state, settings.access_to(settings.state), settings.inbox, settings.folder)


def folder_guard(location: str, settings: Settings) -> FolderGuard:
    role = "inbox" if location == settings.inbox else "destination"
    state = (settings.state, settings.access_to(settings.state), settings.inbox, settings.folder)
    return _folder_guard(role, location, *state)


def establish(location: str, settings: Settings) -> None:
    """Creates a folder at its first use, and from then on knows it. Raises PlaceMissing or InboxTaken."""
    if location == settings.state:
        state_guard(settings).establish()
    elif is_folder(location):
        is_inbox = location == settings.inbox
        if is_inbox:
            state_guard(settings).check_inbox()
        folder_guard(location, settings).establish()
        if is_inbox:
            state_guard(settings).take_inbox()


def is_folder(location: str) -> bool:
    return not location.startswith(S3)


def destination_folders(settings: Settings) -> list[str]:
    """The fixed root of each destination that is a folder."""
    templates = (to for route in settings.routes for to in route.stores.values() if is_folder(to))
    roots = (str(settings.location_of(root_of(template))) for template in templates)
    return list(filter(is_folder, dict.fromkeys((settings.review, settings.rejected, *roots))))


def records_in_review(settings: Settings) -> Iterator[StoredObject]:
    return (entry for entry in open_store(settings.review, settings).entries() if entry.key.endswith(".json"))


@lru_cache(maxsize=1024)
def _open(text: str, access: Access) -> Store:
    location = Location.parse(text)
    if location.bucket is None:
        return FolderStore(location)
    from workers.storage.s3 import S3Store

    return S3Store(location, access.role_arn, access.kms_key)


@lru_cache(maxsize=64)
def _state_guard(state: str, access: Access, inbox: str, folder: Path) -> StateGuard:
    return StateGuard(_open(state, access), inbox, folder.absolute())


@lru_cache(maxsize=1024)
def _folder_guard(
    role: str, location: str, state: str, access: Access, inbox: str, folder: Path
) -> FolderGuard:
    store = _open(state, access)
    if is_folder(state):
        store = FolderStore(store.location, _state_guard(state, access, inbox, folder).verify)
    return FolderGuard(role, location, store)
