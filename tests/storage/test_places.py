"""A folder is told from a bare mount point, with extended attributes and without."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.fleet import unmounted
from workers.config.load import load_settings
from workers.storage import stores
from workers.storage.inbox import open_inbox
from workers.storage.places import InboxTaken, PlaceMissing
from workers.storage.stores import establish, open_store


def restart():
    stores._state_guard.cache_clear()
    stores._folder_guard.cache_clear()


@pytest.fixture(params=["attributes", "hidden entries"])
def settings(request, tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError("not supported")

    if request.param == "hidden entries":
        monkeypatch.setattr(os, "setxattr", unsupported, raising=False)
    monkeypatch.chdir(tmp_path)
    settings = load_settings()
    for place in (settings.state, settings.inbox, settings.review):
        establish(place, settings)
    return settings


@pytest.mark.parametrize("name", ["state", "inbox", "review"])
def test_nothing_is_read_from_or_written_to_a_bare_mount_point(settings, name):
    place = getattr(settings, name)
    open_store(place, settings).put("a/b", b"1")
    with unmounted(place) as strays:
        restart()
        store = open_store(place, settings)
        for use in (
            store.read,
            store.exists,
            store.delete,
            store.erase_under,
            lambda key: store.put(key, b"2"),
        ):
            with pytest.raises(PlaceMissing, match="scanroute adopt"):
                use("a/b")
        with pytest.raises(PlaceMissing):
            establish(place, settings)
    assert (store.read("a/b"), strays) == (b"1", [])


def test_a_whole_share_with_every_folder_on_it_is_missed(settings, tmp_path):
    with unmounted(tmp_path / "scanroute-data"):
        restart()
        with pytest.raises(PlaceMissing, match="The state folder"):
            establish(settings.state, settings)


def test_another_machine_learns_from_the_inbox_that_state_is_missing(settings, tmp_path):
    elsewhere = settings.model_copy(update={"folder": tmp_path / "elsewhere"})
    with unmounted(settings.state), pytest.raises(PlaceMissing):
        open_store(settings.state, elsewhere).read("decisions/a")


def test_a_consumer_may_take_every_file_and_a_label_is_no_upload(settings):
    store = open_store(settings.review, settings)
    store.put("scan.pdf", b"1")
    for path in filter(Path.is_file, Path(settings.review).iterdir()):
        path.unlink()
    store.put("next.pdf", b"2")
    assert [entry.key for entry in store.entries()] == ["next.pdf"]
    assert list(open_inbox(settings.inbox, settings).peek()) == []


def test_a_share_that_drops_empty_attributes_can_be_emptied(tmp_path, monkeypatch):
    def as_smb_does(path, name, value, real=os.setxattr):
        return real(path, name, value) if value else None

    monkeypatch.setattr(os, "setxattr", as_smb_does)
    monkeypatch.chdir(tmp_path)
    settings = load_settings()
    for place in (settings.state, settings.review):
        establish(place, settings)
    assert list(Path(settings.review).iterdir()) == []


def test_a_hidden_label_is_no_longer_needed_once_the_folder_keeps_attributes(settings, monkeypatch, tmp_path):
    monkeypatch.undo()
    restart()
    establish(settings.review, settings)
    for entry in Path(settings.review).iterdir():
        entry.rmdir()
    open_store(settings.review, settings).put("scan.pdf", b"1")


def test_a_new_destination_is_not_made_under_the_mount_point_of_a_missing_one(settings, tmp_path):
    establish(f"{tmp_path}/share/old/", settings)
    with unmounted(tmp_path / "share"), pytest.raises(PlaceMissing):
        establish(f"{tmp_path}/share/new/", settings)
    shutil.rmtree(tmp_path / "share/old")
    (tmp_path / "share/other").mkdir()
    establish(f"{tmp_path}/share/new/", settings)


def test_a_state_that_was_moved_keeps_its_inbox_and_another_does_not_get_it(settings, tmp_path):
    with pytest.raises(InboxTaken):
        establish(settings.inbox, load_settings(state="other"))
    Path(settings.state).rename(tmp_path / "moved")
    establish(settings.inbox, load_settings(state="moved"))
