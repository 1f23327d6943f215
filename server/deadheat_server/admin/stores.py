"""Opening the store for a person at a terminal, who would rather wait than be refused."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deadheat_server.config.settings import Settings
from deadheat_server.store import Access, Store, open_store

_PATIENCE_S = 30


@asynccontextmanager
async def opened_store(settings: Settings, access: Access) -> AsyncIterator[Store]:
    """Open the store. Only an import may create one: a mistyped path must not give a store in which bans do nothing."""
    store = await open_store(settings, access=access, patience_s=_PATIENCE_S)
    try:
        yield store
    finally:
        await store.close()
