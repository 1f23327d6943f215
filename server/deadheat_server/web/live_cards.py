"""The live matches on the home page. One that ends stays for a while, to show who won."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from deadheat_protocol.match.results import Result
from deadheat_protocol.wire.api import LiveMatch
from deadheat_server.clock import now_ms
from deadheat_server.store import StoreError
from deadheat_server.web.answers import RouteError
from deadheat_server.web.archive import Archive
from deadheat_server.web.directory import Directory

MOST_LIVE = 9
MOST_ENDED = 3
STAYS_MS = 20_000
_STORE_PATIENCE_S = 0.2
"""How long the live cards wait for a result from the store, so that they still work while it is away."""


class Card(Struct):
    match: LiveMatch
    seen_ms: int
    """When the match was last seen being played."""
    result: Result | None = None


class LiveBoard(Struct, frozen=True):
    playing: int
    live: list[Card]
    ended: list[Card]


class LiveCards:
    def __init__(self, archive: Archive, directory: Directory) -> None:
        self._archive, self._directory = archive, directory
        self._cards: dict[str, Card] = {}

    async def board(self) -> LiveBoard:
        matches = self._directory.live().matches
        live = [Card(match, now_ms()) for match in matches[:MOST_LIVE]]
        ended = [
            card
            for match_id, card in self._cards.items()
            if now_ms() - card.seen_ms < STAYS_MS and self._directory.live_match(match_id) is None
        ][:MOST_ENDED]
        self._cards = {card.match.match: card for card in (*live, *ended)}
        for card in ended:
            if card.result is None:
                with suppress(RouteError, StoreError, TimeoutError):
                    async with asyncio.timeout(_STORE_PATIENCE_S):
                        card.result = (await self._archive.stored_match(card.match.match)).result
        return LiveBoard(len(matches), live, ended)
