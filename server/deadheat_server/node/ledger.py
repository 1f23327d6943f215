"""What a match writes down as it goes, and the record made of that at the end."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from deadheat_protocol import codec
from deadheat_protocol.replay import LoggedMove, Replay, inputs_of, write_replay
from deadheat_protocol.results import Placing, Result
from deadheat_protocol.story import Chronicle
from deadheat_protocol.timeline import Outcome, Timeline
from deadheat_server.node.seat import Seat
from deadheat_server.nodes import Order
from deadheat_server.records import Record


class Ledger:
    """Moves are held packed, which takes a fifth of the memory."""

    __slots__ = ("_moves", "_order", "_voids", "chronicle", "rated")

    def __init__(self, order: Order) -> None:
        self.rated = order.rated
        self.chronicle = Chronicle(order.setup.seats)
        self._order = order
        self._moves: list[bytes] = []
        self._voids: list[bytes] = []

    def add(self, move: LoggedMove, *, void: bool) -> None:
        (self._voids if void else self._moves).append(codec.pack(move))

    def close(self, timeline: Timeline[Any, Any], outcome: Outcome, seats: Sequence[Seat], ended_at: str) -> Record:
        """The record of the match. Moves from after a seat's end are dropped uncounted."""
        order = self._order
        ends = [min(outcome.end_ms, timeline.out_ms(seat.index)) for seat in seats]
        moves = tuple(m for m in _unpacked(self._moves) if m.stamp < ends[m.seat])
        voids = tuple(m for m in _unpacked(self._voids) if m.stamp + min(0, m.late_ms) < ends[m.seat])
        made, voided = Counter(m.seat for m in moves), Counter(m.seat for m in voids)
        placings = tuple(
            Placing(p.id, p.name, p.bot, outcome.places[i], outcome.scores[i], made[i], voided[i], seats[i].lag.rtt_ms)
            for i, p in enumerate(order.players)
        )
        rated = self.rated and outcome.end != "aborted"
        setup = order.setup
        result = Result(order.match, order.game, setup.version, setup.seed, rated, outcome.end, ended_at, placings)
        replay = Replay(setup, result, moves, voids, timeline.stops, tuple(bytes(seat.track) for seat in seats))
        story = self.chronicle.story(outcome.end_ms, inputs_of(moves))
        return Record(result, story, write_replay(replay), order.listed)


def _unpacked(entries: list[bytes]) -> list[LoggedMove]:
    return [LoggedMove(*codec.unpack(entry)) for entry in entries]
