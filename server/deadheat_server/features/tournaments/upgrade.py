"""Store format 2 kept only the events of a past tournament. Each is given its summary."""

import asyncio
import logging

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.formats import codec
from deadheat_server.documents import put
from deadheat_server.features.tournaments.log import PAST, SUMMARIES, restore
from deadheat_server.features.tournaments.view import view_of
from deadheat_server.runtime.upgrades import readable_events
from deadheat_server.store import Store

log = logging.getLogger(__name__)


async def upgrade(store: Store) -> None:
    codes = {stream.removeprefix(PAST) for stream in await store.streams(PAST)}
    for code in sorted(codes.difference(await store.document_names(SUMMARIES))):
        try:
            summary = await asyncio.to_thread(_summary, code, await readable_events(store, PAST + code))
        except MalformedError as error:
            log.error("tournament %s is left without a summary: %s", code, error)
        else:
            await store.change_documents([put(SUMMARIES, code, summary)])


def _summary(code: str, events: list[bytes]) -> bytes:
    return codec.pack(view_of(restore(code, events)))
