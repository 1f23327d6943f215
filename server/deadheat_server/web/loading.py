"""How a route waits for the lobby to load a feature, so that it never answers from a state that is still empty."""

import asyncio
from typing import TypeVar

from deadheat_protocol.language import sentence
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.web.answers import RouteError

F = TypeVar("F", bound=Feature)

PATIENCE_MS = 3000
_POLL_S = 0.05


async def loaded(lobby: Lobby, kind: type[F]) -> F:
    feature, deadline_ms = lobby.feature(kind), now_ms() + PATIENCE_MS
    while feature not in lobby.features:
        if now_ms() > deadline_ms:
            raise RouteError(
                503, "store_away", sentence("the server is still reading that from its store; try again soon")
            )
        await asyncio.sleep(_POLL_S)
    return feature
