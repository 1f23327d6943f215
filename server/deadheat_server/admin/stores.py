"""Opening the store for a person at a terminal, who would rather wait than be refused."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from deadheat_server.config.settings import Settings
from deadheat_server.store import Store, StoreError, open_store, sqlite_path

_PATIENCE_S = 30


@asynccontextmanager
async def any_store(settings: Settings) -> AsyncIterator[Store]:
    store = await open_store(settings, patience_s=_PATIENCE_S)
    try:
        yield store
    finally:
        await store.close()


def existing_store(settings: Settings) -> AbstractAsyncContextManager[Store]:
    """A mistyped path must not become a new store, in which a ban would do nothing and a backup be empty."""
    path = sqlite_path(settings)
    if path and not path.exists():
        raise StoreError(f"there is no store at {path}; give the server's --store, --data-dir or --config")
    return any_store(settings)
