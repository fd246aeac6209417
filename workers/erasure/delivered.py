"""Erases an upload's files in the destinations, and looks that they are gone."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from workers.config.settings import Settings
from workers.describe import describe
from workers.domain.decision import Decision
from workers.state.leftovers import leftovers_of
from workers.state.lookup import ID
from workers.state.pauses import retired_destinations
from workers.state.state import State
from workers.storage.store import Store
from workers.storage.stores import open_store


@dataclass
class Remains:
    kept: list[str] = field(default_factory=list)  # delivered files that were not to be erased
    failed: dict[str, str] = field(default_factory=dict)  # each address that may still hold a copy, and why
    folders: list[tuple[str, str]] = field(default_factory=list)  # where a later erasure must look


def erase_deliveries(
    settings: Settings, state: State, decisions: Sequence[Decision], *, delivered: bool
) -> Remains:
    """Without `delivered`, only the copies in review and `rejected` are erased."""
    upload_id, remains, retired = decisions[0].upload.id, Remains(), retired_destinations(state.store)
    earlier = leftovers_of(state, upload_id)
    # With no keys, the folder is searched.
    keys: dict[tuple[str, str], list[str]] = {folder: [] for folder in (earlier.folders if earlier else ())}
    for decision in decisions:
        for delivery in decision.deliveries:
            if delivery.is_mail:  # nothing can erase a message that was sent
                if (mailbox := delivery.root + delivery.recipient) not in remains.kept:
                    remains.kept.append(mailbox)
                continue
            matched = decision.record(delivery.record_id).matched
            for file in delivery.files:
                # A folder that is named after one of the document's fields is not noted.
                folder = "" if matched and matched.path_values else "".join(file.key.rpartition("/")[:2])
                keys.setdefault((delivery.root, folder), []).append(file.key)
    for (root, folder), known in keys.items():
        wanted = delivered or root in (settings.review, settings.rejected)
        try:
            store = open_store(root, settings)
            left = _left_in(
                store, list(dict.fromkeys(known or search_folder(store, folder, {upload_id}))), erase=wanted
            )
        except Exception as error:
            why = (
                f"{root} is retired and out of reach. Bring it back"
                if retired.covering(root)
                else describe(error)
            )
            unseen = [root + key for key in dict.fromkeys(known)] or [root + folder]
            if wanted:
                remains.failed |= dict.fromkeys(unseen, why)
            else:
                remains.kept += unseen
            remains.folders.append((root, folder))
            continue
        if wanted:
            remains.failed |= dict.fromkeys(
                left, "A file is still there after it was deleted. Check the rights"
            )
        else:
            remains.kept += left
        if left or not wanted:  # old versions may lie there even if no file does
            remains.folders.append((root, folder))
    return remains


def _left_in(store: Store, keys: list[str], *, erase: bool) -> list[str]:
    for key in keys if erase else ():
        store.erase(key)
    return [f"{store.location}{key}" for key in keys if store.exists(key)]


def search_folder(store: Store, folder: str, upload_ids: Collection[str]) -> Iterator[str]:
    """The keys of these uploads' files. In a bucket, also those of which only an old version is left."""
    if store.location.bucket is None:
        keys = (entry.key for entry in store.entries(folder))
    else:
        from workers.storage.s3 import S3Store

        assert isinstance(store, S3Store)
        keys = (item["Key"] for item in store.listing("list_object_versions", "Versions", folder))
    # A delivered file that is uploaded again has the old id in its name, and then its own.
    return (key for key in keys if (ids := ID.findall(key.rpartition("/")[2])) and ids[-1] in upload_ids)
