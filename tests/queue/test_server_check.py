import pytest

from pipelines.domain.errors import MissingDependency
from tests.support.servers import redis_server
from workers.queue.connect import check_server, check_version, connect
from workers.queue.run_folder import free_port


@pytest.mark.parametrize("program", ["redis-server", "valkey-server"])
def test_one_server_is_taken_and_a_cluster_is_refused_by_name(program, tmp_path):
    with redis_server(tmp_path, program=program) as url:
        check_server(connect(url))
    cluster = ("--cluster-enabled", "yes", "--cluster-port", str(free_port()))
    with (
        redis_server(tmp_path, *cluster, program=program) as url,
        pytest.raises(MissingDependency, match="Redis Cluster"),
    ):
        check_server(connect(url))


def test_redis_must_be_at_least_6_2():
    assert (check_version("6.2.0"), check_version("10.0.1")) == ("6.2", "10.0")
    with pytest.raises(MissingDependency, match=r"6\.0 is too old"):
        check_version("6.0.16")
