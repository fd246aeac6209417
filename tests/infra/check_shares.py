"""A fleet whose inbox, `state` and destinations are on a Samba share or an NFS export.

It needs root, a kernel that mounts both, and Debian's samba, cifs-utils, nfs-ganesha-vfs and nfs-common.
It is run by name, or by scripts/test-shares.sh. Only that also tests the kernel's server (nfs-kernel-server),
since a machine has just one.
"""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from tests.faults import mail
from tests.faults.processes import kill
from tests.faults.rig import Rig
from tests.support.servers import eventually, serving
from workers.domain.roles import FLEET
from workers.queue.run_folder import free_port
from workers.storage.stores import open_store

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
NFSD = """
exportfs -i -o rw,fsid=0,no_root_squash,no_subtree_check 127.0.0.1:{folder}/export
rpc.mountd --foreground --no-nfs-version 3 &
rpc.nfsd --host 127.0.0.1 --port {port} --no-nfs-version 3 --lease-time 10 --grace-time 10
wait
"""
# The server's config and command, and how it is mounted. No two mounts share a cache.
SHARES = {
    "samba": (
        SAMBA,
        "smbd --foreground --debug-stdout -s config",
        "-t cifs //127.0.0.1/scans -o guest,nosharesock",
    ),
    # From NFS 4.1 on, Ganesha 4.3 can leave a client's `open` waiting for ever.
    "ganesha": (
        GANESHA,
        "ganesha.nfsd -F -L STDOUT -p id -f config",
        "-t nfs4 127.0.0.1:/scans -o nosharecache,vers=4.0",
    ),
    "nfsd": (NFSD, "sh config", "-t nfs4 127.0.0.1:/ -o nosharecache"),
}


class Share(ExitStack):
    """The fleet has it at `ours`, and the scanner and the clerk at `theirs`."""

    def __init__(self, kind, folder):
        super().__init__()
        self.kind, self.folder, self.port = kind, folder, free_port()
        self.ours, self.theirs, self._server = folder / "ours", folder / "theirs", ExitStack()
        config, self._command, self._source = SHARES[kind]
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
        self._server.callback(lambda: list(map(kill, psutil.Process(server.pid).children(recursive=True))))
        if self.kind == "nfsd":
            self._server.callback(subprocess.run, ["rpc.nfsd", "0"], check=True)

    def _mount(self, point):
        subprocess.run(["mount", *f"{self._source},port={self.port}".split(), point], check=True)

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


class RigOnShare(Rig):
    def __init__(self, share, *arguments, **config):
        self.share = share
        super().__init__(*arguments, **config)

    def _folders(self):
        (self.share.ours / "inbox").mkdir()
        return [f"{self.share.ours}/{name}/" for name in ("inbox", "state", "out")]

    def scan(self, *uploads, pause=0):
        for item in uploads:
            self.sent.append(item)
            (path := self.share.theirs / "inbox" / item.key).parent.mkdir(exist_ok=True)
            with path.open("wb", buffering=0) as file:
                file.write(item.body[:2000])
                os.fsync(file)
                time.sleep(pause)
                file.write(item.body[2000:])
        return uploads

    def wait(self, condition):
        """Asks seldom: in a guest with one slow processor, asking takes the fleet's time."""
        return eventually(lambda: condition() or time.sleep(2), 600, self.describe)

    def settle(self):
        self.wait(lambda: self.is_quiet() and not self.audit().problems)

    def misses_a_place(self):
        return "is missing, or is not the folder" in self.site.get("/health")[1]


@pytest.fixture(scope="module", params=SHARES)
def rig(request, tiny, tmp_path_factory):
    if os.geteuid() or not shutil.which(SHARES[request.param][1].split()[0]):
        pytest.skip("needs root and the server")
    if request.param == "nfsd" and not os.environ.get("IN_GUEST"):
        pytest.skip("it would stop this machine's own NFS server")
    intake = {"settle_seconds": 2, "unfinished_seconds": 60, "sweep_seconds": 3}
    config = {"intake": intake, "fleet": {"lease_seconds": 60, "max_back_off_seconds": 5}}
    with (
        Share(request.param, tmp_path_factory.mktemp("share")) as share,
        RigOnShare(share, tmp_path_factory.mktemp("rig"), tiny, **config) as rig,
    ):
        rig.wait(lambda: all(map(rig.monitor.present, FLEET)))
        yield rig


def pages(name, count):
    return [mail.page(f"any/{name} {number}.jpg", number) for number in range(count)]


def test_every_kind_of_upload_is_delivered_once(rig):
    rig.scan(*pages("März", 1), mail.container("box.zip"), mail.no_document("no.pdf"))
    rig.settle()


def test_a_correction_moves_a_document(rig):
    (item,) = rig.scan(mail.page("corrected.jpg"))
    rig.settle()
    rig.wait(lambda: rig.act(rig.decision(item), "label", label="form"))
    rig.settle()


def test_a_decision_is_written_once(rig):
    state = open_store(rig.settings.state, rig.settings)
    with ThreadPoolExecutor(4) as pool:
        won = list(pool.map(lambda number: state.create("race", b"%d" % number), range(4)))
    assert won.count(True) == 1
    assert (rig.share.theirs / "state/race").read_bytes() == b"%d" % won.index(True)


def test_a_slow_writer_s_file_is_delivered_whole(rig):
    rig.scan(*pages("slow", 1), pause=8)
    rig.settle()


def test_a_name_is_used_again(rig):
    for _ in range(2):
        rig.scan(*pages("scan", 1))
        rig.settle()


def test_nothing_is_lost_when_the_server_dies_under_load(rig):
    rig.sent += (uploads := pages("dropped", 24))
    paths = [rig.share.theirs / "inbox" / item.key for item in uploads]
    for path, item in zip(paths, uploads, strict=True):
        path.with_suffix(".part").write_bytes(item.body)
    for path in paths:  # all at once, or the fleet keeps up with the writer
        path.with_suffix(".part").rename(path)
    eventually(lambda: rig.monitor.backlog().total > 8 and any(map(rig.is_delivered, uploads)), 600)
    with rig.share.down():
        assert rig.monitor.backlog().total, "the fault came too late"
        time.sleep(15)
    rig.settle()


def test_nothing_is_written_under_the_mount_point_while_the_share_is_away(rig):
    with rig.share.unmounted():
        rig.scan(*pages("away", 3))
        rig.wait(rig.misses_a_place)
    rig.settle()


@pytest.mark.parametrize("chosen", ["[!.]*", "*"], ids=["what is shown", "hidden entries too"])
def test_mail_goes_on_after_a_clerk_has_emptied_a_destination(rig, chosen):
    def deliver(item):
        rig.wait(lambda: rig.is_delivered(item))
        path = folder / Path(rig.decision(item).records[0].destinations[0]).name
        assert eventually(lambda: path.exists() and path.read_bytes()) == item.body

    folder = rig.share.theirs / "out/sorted/any"
    deliver(*rig.scan(*pages(f"before {len(chosen)}", 1)))
    for path in folder.glob(chosen):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    uploads = rig.scan(*pages(f"after {len(chosen)}", 1))
    if chosen == "*" and rig.share.kind == "ganesha":  # this server has no extended attributes for the label
        rig.wait(rig.misses_a_place)
        rig.site.run("adopt", f"{rig.out}sorted/any")
    deliver(*uploads)
