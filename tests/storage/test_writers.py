import sys
from types import SimpleNamespace

import psutil
import pytest

from workers.storage.folder_inbox import is_being_written


@pytest.mark.skipif(sys.platform != "linux", reason="needs leases")
def test_a_share_that_is_mounted_later_is_not_taken_for_the_local_disk(tmp_path, monkeypatch):
    mounts = [SimpleNamespace(mountpoint="/", fstype="ext4")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda **_: mounts)
    with (path := tmp_path / "scan.pdf").open("wb"):
        assert is_being_written(path)
        mounts.append(SimpleNamespace(mountpoint=str(tmp_path), fstype="nfs4"))
        assert is_being_written(path) is None
