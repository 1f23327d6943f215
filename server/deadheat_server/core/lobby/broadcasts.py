"""What every connection to the lobby is sent, spread out so that a large crowd costs no more a second."""

from collections import Counter
from collections.abc import Mapping

from deadheat_protocol.timing import LOBBY_PING_MS
from deadheat_protocol.wire.messages import Crowd, Ping
from deadheat_server.core.effects import ConnectionId, Effect, Send
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placements

ROUND_MS = 100
CROWD_MS = 1000
CROWD_STEP = 250
"""For each this many connections, the interval between announcements of who is online grows by `CROWD_MS`."""


class Broadcasts:
    def __init__(self, connected: Mapping[ConnectionId, Guest], placements: Placements) -> None:
        self.crowd = Crowd(0, {})
        """The message that last announced how many players are online and waiting."""
        self.waiting: Counter[str] = Counter()
        """By game, how many players are waiting for an opponent. The queue keeps this up to date."""
        self._connected, self._placements = connected, placements
        self._ping_groups: list[dict[ConnectionId, None]] = [{} for _ in range(LOBBY_PING_MS // ROUND_MS)]
        self._crowd_round = 0

    def add(self, connection: ConnectionId) -> None:
        self._group(connection)[connection] = None

    def remove(self, connection: ConnectionId) -> None:
        del self._group(connection)[connection]

    def do_round(self, number: int) -> list[Effect]:
        effects: list[Effect] = [Send([*group], Ping(0))] if (group := self._group(number)) else []
        if (number - self._crowd_round) * ROUND_MS >= CROWD_MS * (1 + len(self._connected) // CROWD_STEP):
            self._crowd_round = number
            crowd = Crowd(len(self._connected), dict(+self.waiting))
            if crowd != self.crowd:
                self.crowd, playing = crowd, self._placements.by_player
                effects.append(
                    Send([c for c, guest in self._connected.items() if guest.player.id not in playing], crowd)
                )
        return effects

    def _group(self, number: int) -> dict[ConnectionId, None]:
        return self._ping_groups[number % len(self._ping_groups)]
