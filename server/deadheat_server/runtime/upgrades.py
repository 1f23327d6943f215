"""Running each feature's upgrade of what an older store format held, once for each store."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from deadheat_server.documents import UPGRADES, put
from deadheat_server.store import Store, StoreError

log = logging.getLogger(__name__)

Upgrade = Callable[[Store], Awaitable[None]]
"""A feature's upgrade of older stored data. It may be cut off at any point, so it must be safe to run again."""


async def run_upgrades(store: Store, upgrades: Mapping[str, Upgrade]) -> None:
    done = await store.document_names(UPGRADES)
    for feature, upgrade in upgrades.items():
        if feature not in done:
            await upgrade(store)
            # Open a store even if it takes no writes. Its upgrades had nothing to do, and will run again at the next
            # start.
            with suppress(StoreError):
                await store.change_documents([put(UPGRADES, feature, b"3")])


async def readable_events(store: Store, stream: str) -> list[bytes]:
    """A stream's events. A damaged stream is logged and gives none, so that it cannot hold up an upgrade for ever."""
    try:
        return [event.data for event in await store.events(stream)]
    except StoreError as error:
        if error.kind != "damaged":
            raise
        log.error("the stream %s cannot be read, and is left as it is: %s", stream, error)
        return []
