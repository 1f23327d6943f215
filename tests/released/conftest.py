import pytest

from tests.rigs.redis import RedisServer
from tests.rigs.release import copy_of
from tests.rigs.stores import KINDS


@pytest.fixture(params=KINDS)
def released_store(request, tmp_path):
    if request.param == "sqlite":
        yield str(copy_of("store.sqlite", tmp_path / "store.sqlite").resolve())
        return
    copy_of("store.rdb", tmp_path / "redis" / "dump.rdb")
    with RedisServer(tmp_path / "redis", options=()) as redis:
        yield f"{redis.url}/0"
