"""What a node notes during a match, and the stored record that it makes of those notes at the end."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import Replay, write_replay
from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.match.story import Chronicle, LoggedMove
from deadheat_protocol.match.timeline import Outcome, Timeline
from deadheat_server.cluster.messages import Order
from deadheat_server.core.node.seat import MatchSeat
from deadheat_server.records import Record

VOIDS_KEPT = 1000
"""How many of a seat's void moves the replay holds. Further ones are only counted."""


class _Log:
    """A list of moves that is kept packed, in a tenth of the memory."""

    __slots__ = ("_packed", "count")

    def __init__(self) -> None:
        self.count = 0
        self._packed = bytearray()

    def add(self, move: LoggedMove) -> None:
        self.count += 1
        self._packed += codec.pack(move)

    def read(self) -> list[LoggedMove]:
        return [LoggedMove(*fields) for fields in codec.unpack_run(self._packed, self.count)]


class Recorder:
    __slots__ = ("_moves", "_void_counts", "_voids", "chronicle", "rated")

    def __init__(self, order: Order) -> None:
        self.rated = order.rated
        self.chronicle = Chronicle(order.setup.seats)
        self._moves, self._voids = _Log(), _Log()
        self._void_counts = [0] * order.setup.seats

    @property
    def size(self) -> int:
        """How many moves `close` has to go through, which is a measure of how long it takes."""
        return self._moves.count + self._voids.count

    def add(self, move: LoggedMove, *, void: bool) -> None:
        if not void:
            return self._moves.add(move)
        self._void_counts[move.seat] += 1
        return self._voids.add(move) if self._void_counts[move.seat] <= VOIDS_KEPT else None

    def close(
        self, order: Order, timeline: Timeline[Any, Any], outcome: Outcome, seats: Sequence[MatchSeat], wall_ms: int
    ) -> Record:
        """The stored record of the match. A seat's moves from after it forfeited or the match ended are dropped."""
        ends = [min(outcome.end_ms, timeline.out_ms(seat.index)) for seat in seats]
        moves = tuple(m for m in self._moves.read() if m.stamp < ends[m.seat])
        voids = tuple(m for m in self._voids.read() if m.stamp + min(0, m.late_ms) < ends[m.seat])
        made, voided = Counter(m.seat for m in moves), Counter(m.seat for m in voids)
        voided.update({seat: max(0, count - VOIDS_KEPT) for seat, count in enumerate(self._void_counts)})
        last_ms = outcome.end_ms - 1 if outcome.end == "finished" else outcome.end_ms
        left = {stop.seat for stop in timeline.stops if stop.at_ms <= last_ms}
        placings = tuple(
            Placing(
                player.id,
                player.name,
                player.bot,
                outcome.places[index],
                outcome.scores[index],
                made[index],
                voided[index],
                seats[index].lateness.rtt_ms,
                left=index in left,
                input=player.input,
                ghost=player.ghost,
                allowed_late_ms=seats[index].lateness.allowed_ms,
            )
            for index, player in enumerate(order.players)
        )
        # A forfeit is rated even before the first move, or leaving would be a free way to dodge an opponent.
        rated = self.rated and (outcome.end == "forfeit" or (outcome.end == "finished" and bool(moves)))
        setup = order.setup
        ended_at = datetime.fromtimestamp(wall_ms / 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        result = Result(
            order.match,
            order.game,
            setup.version,
            setup.seed,
            rated,
            outcome.end,
            ended_at,
            placings,
            order.markers,
            order.tournament,
            order.daily,
            options=setup.options,
            raced=order.ghost.raced if order.ghost else None,
        )
        replay = Replay(setup, result, moves, voids, timeline.stops, tuple(bytes(seat.track) for seat in seats))
        story = self.chronicle.story(outcome.end_ms, moves)
        return Record(result, story, write_replay(replay), order.listed)
