"""Where players, results, moderation and the journal are kept: a SQLite file, or Redis."""

from pathlib import Path

from deadheat_protocol.migrations import NewerFormatError
from deadheat_server.config.loading import data_folder
from deadheat_server.config.settings import Settings
from deadheat_server.store.errors import StoreError
from deadheat_server.store.interface import Access, KnownPlayer, Store, StoredMatch
from deadheat_server.store.sqlite.store import SqliteStore

__all__ = ["Access", "KnownPlayer", "Store", "StoreError", "StoredMatch", "open_store", "sqlite_path"]

DEFAULT_FILE = "deadheat.sqlite"
PATIENCE_S = 2.0


async def open_store(settings: Settings, *, access: Access = "create", patience_s: float = PATIENCE_S) -> Store:
    """The store that the settings name. A call that outlasts `patience_s` raises `StoreError`."""
    try:
        if path := sqlite_path(settings):
            return await SqliteStore.open(path, access, settings.keep_replays, patience_s)
        # Importing redis takes longer than the rest of a server's start.
        from deadheat_server.store.redis.store import RedisStore  # noqa: PLC0415

        return await RedisStore.open(settings.store or "", access, settings.keep_replays, patience_s)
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
