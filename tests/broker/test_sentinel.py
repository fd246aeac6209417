"""A primary, a replica and a sentinel, all behind TLS and passwords."""

import socket
from collections import Counter
from contextlib import ExitStack

from tests.support.fleet import Site, records_in
from tests.support.scans import scan
from tests.support.servers import eventually, serving
from workers.queue.connect import connect
from workers.queue.run_folder import free_port

REDIS = "requirepass hush-redis\nmasterauth hush-redis\nsave ''\nrepl-diskless-sync-delay 0\n"
SENTINEL = """requirepass hush-sentinel
sentinel monitor main 127.0.0.1 {} 1
sentinel auth-pass main hush-redis
sentinel down-after-milliseconds main 2000
sentinel failover-timeout main 5000
"""


def test_a_fleet_under_load_follows_a_failover_and_delivers_each_upload_once(tls, tiny, tmp_path):
    with ExitStack() as stack:

        def start(config, *mode):
            folder = tmp_path / str(port := free_port())
            folder.mkdir()
            (folder / "conf").write_text(f"bind 127.0.0.1\ntls-replication yes\n{config}")
            command = ["redis-server", "conf", *mode, *tls.options(port)]
            return port, stack.enter_context(serving(command, port, folder))

        def direct(port, password="hush-redis"):
            return connect(f"rediss://:{password}@127.0.0.1:{port}?ssl_ca_certs={tls.ca}")

        first, primary = start(REDIS)
        second, _ = start(f"{REDIS}replicaof 127.0.0.1 {first}\n")
        eventually(lambda: direct(second).info().get("master_link_status") == "up")
        sentinel, _ = start(SENTINEL.format(first), "--sentinel")
        eventually(lambda: direct(sentinel, "hush-sentinel").sentinel_slaves("main"))
        # A sentinel that is down must be passed over.
        down = stack.enter_context(socket.socket())
        down.bind(("127.0.0.1", 0))
        broker = (
            f"rediss+sentinel://:hush-redis@127.0.0.1:{down.getsockname()[1]},127.0.0.1:{sentinel}/main/2"
            f"?sentinel_password=hush-sentinel&ssl_ca_certs={tls.ca}"
        )
        site = Site(tmp_path / "site", model=tiny, broker=broker, fleet={"lease_seconds": 3})
        uploads = {f"{number}.png": scan("invoice", number % 3) + b"%d" % number for number in range(80)}
        for name, content in uploads.items():
            site.drop(name, content)

        with site.running("up", "--drain") as fleet:
            eventually(lambda: site.metric("scanroute_documents_total"), what=site.log)
            primary.kill()
            assert site.files("inbox"), "the failover must come while there is work"
            assert fleet.wait(120) == 0, site.log()
        assert direct(second).info()["role"] == "master"

    files = site.files("sorted") | site.files("review")
    arrived = Counter((r["source"].rpartition("/")[2], files[key]) for key, r in records_in(files).items())
    assert arrived == Counter(uploads.items()) and len(files) == 2 * len(uploads)
    assert "hush" not in site.log()
    assert "Couldn't ack" not in site.log() and "restarting" not in site.log()
