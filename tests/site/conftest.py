import pytest

from tests.support.services import Redis, running, running_postgresql


@pytest.fixture(scope="package")
def postgresql():
    with running_postgresql() as server:
        yield server


@pytest.fixture(scope="package")
def redis():
    with running(Redis()) as server:
        yield server
