import json
from urllib.parse import quote

import pytest
import redis
from kombu.exceptions import OperationalError

from tests.support.fleet import Site, records_in
from tests.support.scans import scan
from tests.support.servers import redis_server
from workers.config.load import load_settings
from workers.queue.connect import connect
from workers.queue.run_folder import free_port
from workers.runtime.celery_adapter import celery_app

PASSWORD = "hush/hush@;1"


@pytest.fixture(scope="module")
def url(tls, tmp_path_factory):
    port = free_port()
    with redis_server(
        tmp_path_factory.mktemp("redis"), *tls.options(port), "--requirepass", PASSWORD, port=port
    ):
        yield f"rediss://:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/1"


def test_a_fleet_works_over_tls_with_a_private_ca_and_logs_no_password(url, tls, tiny, tmp_path):
    site = Site(tmp_path, model=tiny, broker=f"{url}?ssl_ca_certs={tls.ca}")
    site.drop("scan.png", scan())
    done = site.run("up", "--drain")
    assert [
        record["pages"] for record in records_in(site.files("sorted") | site.files("review")).values()
    ] == [1]
    assert "hush" not in done.stdout + done.stderr and "warning" not in done.stderr


@pytest.mark.parametrize("fault", ["no CA", "another CA", "another name"])
def test_neither_the_ledger_nor_celery_trusts_a_wrong_certificate(url, tls, fault, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wrong = {
        "no CA": url,
        "another CA": f"{url}?ssl_ca_certs={tls.other_ca}",
        "another name": f"{url.replace('127.0.0.1', 'localhost')}?ssl_ca_certs={tls.ca}",
    }[fault]
    with pytest.raises(redis.ConnectionError, match="CERTIFICATE_VERIFY_FAILED"):
        connect(wrong).ping()
    with (
        celery_app(wrong, load_settings()).connection_for_write() as connection,
        pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"),
    ):
        connection.ensure_connection(max_retries=0)


def test_the_doctor_says_how_to_trust_a_private_ca(url, tiny, tmp_path):
    report = (
        Site(tmp_path, model=tiny, broker=url, console={"port": 0}).run("doctor", "--json", code=1).stdout
    )
    [fault] = [found for found in json.loads(report)["checks"] if found["status"] == "failed"]
    assert "ssl_ca_certs" in fault["mend"] and "hush" not in report
