import os

import pytest
from hypothesis import settings

from tests.support.servers import AWS_ENVIRONMENT, redis_server, s3_server

# No test may find a developer's own credentials or settings.
for name in [name for name in os.environ if name.startswith(("AWS_", "SCANROUTE_"))]:
    if name not in ("SCANROUTE_CACHE", "SCANROUTE_TEST_DATA"):
        del os.environ[name]
os.environ.update(AWS_ENVIRONMENT)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def moto(tmp_path_factory):
    with s3_server("moto", tmp_path_factory.mktemp("moto")) as server:
        yield server


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """One Redis serves every test, since each fleet has keys of its own."""
    with redis_server(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a real model that costs about a millisecond a page."""
    from tests.support.models import tiny_model

    return tiny_model(tmp_path_factory.mktemp("tiny"))
