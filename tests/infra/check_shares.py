"""The inbox, `state` and a destination on a Samba share and an NFS export, used as the roles use them.

It needs root, a kernel that mounts both, and Debian's samba, cifs-utils, nfs-ganesha-vfs and nfs-common.
It is run by name: pytest tests/infra/check_shares.py
"""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
import yaml

from tests.support.servers import eventually, serving
from workers.config.load import load_settings
from workers.domain.upload import Upload
from workers.queue.run_folder import free_port
from workers.storage.inbox import open_inbox
from workers.storage.places import PlaceMissing
from workers.storage.stores import establish, folder_guard, open_store

SAMBA = """[global]
interfaces = 127.0.0.1
bind interfaces only = yes
smb ports = {port}
map to guest = bad user
guest account = root
{folders}
[scans]
path = {folder}/export
guest ok = yes
read only = no
"""
SAMBA_FOLDERS = ("private dir", "ncalrpc dir", *(f"{x} directory" for x in ("lock", "state", "cache", "pid")))
GANESHA = """
NFS_CORE_PARAM {{ Bind_addr = 127.0.0.1; NFS_Port = {port}; Protocols = 4; Enable_RQUOTA = false; }}
NFSV4 {{ Lease_Lifetime = 10; Grace_Period = 10; RecoveryRoot = "{folder}"; }}
EXPORT {{
    Export_Id = 1; Path = "{folder}/export"; Pseudo = /scans; Access_Type = RW; Squash = None; SecType = sys;
    FSAL {{ Name = VFS; }}
}}
"""
# The server's config and command, and how it is mounted. No two mounts share a cache.
SHARES = {
    "cifs": (SAMBA, "smbd --foreground --debug-stdout -s config", "//127.0.0.1/scans", "guest,nosharesock"),
    "nfs4": (GANESHA, "ganesha.nfsd -F -L STDOUT -p id -f config", "127.0.0.1:/scans", "nosharecache"),
}


class Share(ExitStack):
    """The fleet has it at `ours`, and the scanner and the clerk at `theirs`."""

    def __init__(self, kind, folder):
        super().__init__()
        self.kind, self.folder, self.port = kind, folder, free_port()
        self.ours, self.theirs, self._server = folder / "ours", folder / "theirs", ExitStack()
        config, self._command, self._source, self._options = SHARES[kind]
        folders = "\n".join(f"{name} = {folder}/{name[:3]}" for name in SAMBA_FOLDERS)
        (folder / "config").write_text(config.format(port=self.port, folder=folder, folders=folders))
        for name in ("export", "ours", "theirs", *(name[:3] for name in SAMBA_FOLDERS)):
            (folder / name).mkdir()

    def __enter__(self):
        self.enter_context(self._server)
        self._start()
        for point in (self.ours, self.theirs):
            self._mount(point)
            self.callback(subprocess.run, ["umount", "--lazy", point], check=True)
        return self

    def _start(self):
        server = self._server.enter_context(serving(self._command.split(), self.port, self.folder))

        @self._server.callback
        def end_connections():
            for child in psutil.Process(server.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()

    def _mount(self, point):
        options = f"port={self.port},{self._options}"
        subprocess.run(["mount", "-t", self.kind, "-o", options, self._source, point], check=True)

    @contextmanager
    def down(self):
        self._server.close()
        try:
            yield
        finally:
            self._start()

    @contextmanager
    def unmounted(self):
        subprocess.run(["umount", "--lazy", self.ours], check=True)
        yield
        assert not list(self.ours.iterdir())
        self._mount(self.ours)


class Mailroom:
    def __init__(self, share):
        self.share, self.taken = share, share.theirs / "review"
        places = {name: str(share.ours / name) for name in ("inbox", "state", "review")}
        config = share.folder / "scanroute.yaml"
        config.write_text(yaml.safe_dump(places | {"intake": {"settle_seconds": 1}}))
        self.settings = settings = load_settings(config)
        for place in (settings.state, settings.inbox, settings.review):
            establish(place, settings)
        self.inbox = open_inbox(settings.inbox, settings)
        self.state, self.out = (open_store(place, settings) for place in (settings.state, settings.review))

    def scan(self, name, pause=0):
        body = b"%PDF-1.4\n" + os.urandom(50_000).hex().encode() + b"\n%%EOF\n"
        with (self.share.theirs / "inbox" / name).open("wb", buffering=0) as file:
            file.write(body[:2000])
            os.fsync(file)
            time.sleep(pause)
            file.write(body[2000:])
        return body

    def deliver(self):
        """One round, in the fleet's order. After an error the fleet too tries again."""
        copy = self.share.folder / "copy"
        with suppress(OSError, PlaceMissing):
            for upload in self.inbox.uploads():
                if isinstance(upload, Upload) and self.inbox.fetch(upload, copy):
                    self.state.create(f"decisions/{upload.id}", b"decided")
                    self.out.put(f"{upload.id}.pdf", copy)
                    self.inbox.remove(upload)

    def expect(self, *bodies):
        """Delivers until exactly these have arrived and the inbox is empty. A clerk then takes them."""

        def arrived():
            self.deliver()
            files = list(self.taken.glob("[!.]*"))
            return len(files) >= len(bodies) and not list(self.inbox.peek()) and files

        files = eventually(arrived, what=lambda: list(self.inbox.peek()))
        assert sorted(file.read_bytes() for file in files) == sorted(bodies)
        for file in files:
            file.unlink()


@pytest.fixture(scope="module", params=SHARES)
def room(request, tmp_path_factory):
    if os.geteuid() or not shutil.which(SHARES[request.param][1].split()[0]):
        pytest.skip("needs root and the server")
    with Share(request.param, tmp_path_factory.mktemp("share")) as share:
        yield Mailroom(share)


def test_a_name_is_used_again_after_a_clerk_has_taken_every_file(room):
    for _ in range(2):
        room.expect(room.scan("März 1.pdf"))


def test_a_decision_is_written_once_and_a_record_can_be_replaced(room):
    with ThreadPoolExecutor(4) as pool:
        won = list(pool.map(lambda number: room.state.create("race", b"%d" % number), range(4)))
    assert won.count(True) == 1 and room.state.read("race") == b"%d" % won.index(True)
    room.state.put("race", b"replaced")
    assert (room.share.theirs / "state/race").read_bytes() == b"replaced"


def test_a_slow_writer_s_file_is_delivered_whole(room):
    with ThreadPoolExecutor(1) as pool:
        scanning = pool.submit(room.scan, "slow.pdf", pause=8)
        eventually(lambda: room.deliver() or scanning.done())
    room.expect(scanning.result())


def test_nothing_is_lost_or_doubled_when_the_server_dies(room):
    bodies = [room.scan(f"{number}.pdf") for number in range(20)]
    with ThreadPoolExecutor(1) as pool:
        delivering = pool.submit(room.expect, *bodies)
        eventually(lambda: list((room.share.folder / "export/review").glob("*.pdf")))
        with room.share.down():
            assert not delivering.done()
            time.sleep(5)
    delivering.result()


def test_nothing_is_written_under_the_mount_point_while_the_share_is_away(room):
    with room.share.unmounted():
        body = room.scan("away.pdf")
        for store in (room.state, room.out):
            with pytest.raises(PlaceMissing):
                store.put("a", b"1")
        room.deliver()
    room.expect(body)


def test_a_destination_that_lost_its_hidden_entries_works_or_waits_to_be_adopted(room):
    for hidden in room.taken.iterdir():
        shutil.rmtree(hidden) if hidden.is_dir() else hidden.unlink()
    if room.share.kind == "nfs4":  # this server has no extended attributes for the label
        with pytest.raises(PlaceMissing):
            eventually(room.out.check)  # until the client's cache has expired
        folder_guard(room.settings.review, room.settings).adopt()
    room.expect(room.scan("later.pdf"))
