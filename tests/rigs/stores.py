"""Real stores of either kind."""

from contextlib import asynccontextmanager, contextmanager

import pytest

from deadheat_server.config.settings import Settings
from deadheat_server.store import open_store
from tests.rigs.redis import RedisServer

KINDS = ["sqlite", pytest.param("redis", marks=pytest.mark.linux)]


@contextmanager
def store_settings(kind, folder):
    """Settings that name a new store, "sqlite" or "redis", with all its files in `folder`."""
    if kind == "sqlite":
        yield Settings(store=str(folder / "store.sqlite"), data_dir=str(folder), port=0)
    else:
        with RedisServer(folder / "redis") as redis:
            yield Settings(store=redis.url, data_dir=str(folder), port=0)


@asynccontextmanager
async def opened(settings, patience_s=60, access="create"):
    """The open store. It is patient by default, since a busy machine is not a store that is away."""
    store = await open_store(settings, access=access, patience_s=patience_s)
    try:
        yield store
    finally:
        await store.close()
