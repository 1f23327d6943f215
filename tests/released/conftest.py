import pytest

from tests.rigs.redis import RedisServer
from tests.rigs.release import RELEASES, copy_of
from tests.rigs.stores import KINDS


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(params=KINDS)
def released_store(request, release, tmp_path):
    if request.param == "sqlite":
        yield str(copy_of("store.sqlite", tmp_path / "store.sqlite", release).resolve())
        return
    copy_of("store.rdb", tmp_path / "redis" / "dump.rdb", release)
    with RedisServer(tmp_path / "redis", options=("--appendfsync", "always")) as redis:
        # Started with its log on, Redis would pass the dump over.
        redis.command("CONFIG", "SET", "appendonly", "yes")
        yield f"{redis.url}/0"
