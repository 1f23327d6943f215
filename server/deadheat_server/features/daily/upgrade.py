"""Store format 2 kept only the events of each day's daily challenges. This upgrade adds their summaries."""

import asyncio
import logging

from deadheat_protocol.errors import MalformedError
from deadheat_server.features.daily.board import Eligibility
from deadheat_server.features.daily.day import STREAM_PREFIX, Day
from deadheat_server.features.daily.stored import save_summaries
from deadheat_server.runtime.upgrades import readable_events
from deadheat_server.store import Store

log = logging.getLogger(__name__)


async def upgrade(store: Store) -> None:
    moderation = await store.moderation()
    for stream in await store.streams(STREAM_PREFIX):
        date = stream.removeprefix(STREAM_PREFIX)
        try:
            summaries = (await asyncio.to_thread(Day, date, await readable_events(store, stream))).summaries()
        except MalformedError as error:
            log.error("the daily challenge of %s is left without a summary: %s", date, error)
            continue
        # The store does not say whether its server lets bots win, so the winners' replays are kept for both cases.
        for bots in (True, False):
            await save_summaries(store, date, summaries, Eligibility(moderation, bots))
