import pytest

from tests.support.servers import s3_server
from workers.config.load import load_settings
from workers.storage import aws


@pytest.fixture(scope="module", params=["moto", "minio", "seaweedfs"])
def server(request, tmp_path_factory):
    with (
        s3_server(request.param, tmp_path_factory.mktemp(request.param)) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("AWS_ENDPOINT_URL", server.endpoint)
        aws._s3_client.cache_clear()
        yield server
    aws._s3_client.cache_clear()


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return load_settings(intake={"settle_seconds": 0, "unfinished_seconds": 0})
