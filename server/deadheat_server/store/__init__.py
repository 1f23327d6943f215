"""Where players, results, moderation and the journal are kept: a SQLite file, or Redis."""

from pathlib import Path

from deadheat_protocol.formats.migrations import NewerFormatError
from deadheat_server.config.loading import data_folder
from deadheat_server.config.settings import Settings
from deadheat_server.store.errors import NoStoreError, StoreError, lost_store
from deadheat_server.store.identity import KnownStore
from deadheat_server.store.interface import Access, KnownPlayer, Store, StoredMatch
from deadheat_server.store.sqlite.store import SqliteStore

__all__ = ["Access", "KnownPlayer", "Store", "StoreError", "StoredMatch", "open_store", "sqlite_path"]

DEFAULT_FILE = "deadheat.sqlite"
PATIENCE_S = 2.0


async def open_store(
    settings: Settings,
    *,
    access: Access = "create",
    patience_s: float = PATIENCE_S,
    known: KnownStore | None = None,
    durable: bool = False,
) -> Store:
    """The store that the settings name. A call that waits longer than `patience_s` raises `StoreError`.

    With `known`, only that store or one imported in its place is opened, and none is made. With `durable`, a Redis
    that could lose acknowledged writes is refused.
    """
    access = "write" if known else access
    try:
        if path := sqlite_path(settings):
            return await SqliteStore.open(path, access, settings.keep_replays, patience_s, known)
        # Import redis only when it is used, since that takes longer than the rest of a server's start.
        from deadheat_server.store.redis.store import RedisStore  # noqa: PLC0415

        url = settings.store or ""
        return await RedisStore.open(url, access, settings.keep_replays, patience_s, known, durable=durable)
    except NoStoreError as error:
        if known:
            raise lost_store(error.location) from error
        raise
    except NewerFormatError as error:
        raise StoreError(str(error)) from error


def sqlite_path(settings: Settings) -> Path | None:
    """The store's file, or None if the store is Redis."""
    typed = (settings.store or "").strip()
    if not typed:
        return data_folder(settings) / DEFAULT_FILE
    scheme, is_url, _ = typed.partition("://")
    if not is_url:
        return Path(typed).expanduser()
    if scheme.lower() not in {"redis", "rediss"}:
        raise StoreError(f"a store cannot be a {scheme}:// URL; give a redis:// or rediss:// URL, or a file's path")
    return None
