"""Deleting a player.

One transaction marks them as deleted, which hides them everywhere, and notes when the store is to be swept of their
names. Any process can carry a sweep out or repeat it, so a crash loses nothing.
"""

from collections.abc import AsyncIterator
from functools import partial

from deadheat_protocol.formats import codec
from deadheat_server import features
from deadheat_server.documents import DocumentChange, put
from deadheat_server.records import LogLine
from deadheat_server.store import Store
from deadheat_server.store.erasure import erase

SWEEPS = "fair-play/sweeps"
"""The owner of the documents that list, under a deleted player's id, the Unix times of the sweeps yet to be made."""
SWEEPS_AFTER_S = 0, 2 * 3600, 4 * 86_400
"""The later sweeps catch what was only in memory at the time, such as a match in play or the day's daily board."""


async def delete(store: Store, player_id: str, at_s: int, log: LogLine) -> None:
    due = codec.pack([at_s + delay_s for delay_s in SWEEPS_AFTER_S])
    await store.forget_player(player_id, [put(SWEEPS, player_id, due)], log)


async def sweep(store: Store, now_s: int) -> AsyncIterator[None]:
    """Make the sweeps that are due, yielding after each short piece of work."""
    for document in await store.documents_of([SWEEPS]):
        if min(codec.unpack(document.data)) <= now_s:
            # A log-in that was under way at the deletion may have stored the name and address again.
            await store.forget_player(document.name)
            for forget in features.functions("personal", "forget").values():
                await forget(store, document.name)
                yield
            async for _ in erase(store, document.name):
                yield
            await store.change_documents([DocumentChange(SWEEPS, document.name, partial(_later_than, now_s))])


def _later_than(now_s: int, data: bytes | None) -> bytes | None:
    later = [due_s for due_s in codec.unpack(data) if due_s > now_s] if data else []
    return codec.pack(later) if later else None
