"""The seat of a race in which the node plays a ghost's recorded moves."""

from typing import Any

from deadheat_protocol.formats import codec
from deadheat_protocol.match.pointers import SAMPLE_MS
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.rules import Move, action_type_of
from deadheat_protocol.wire.messages import Moved, Pointer
from deadheat_server.cluster.messages import GhostPlay
from deadheat_server.core.node.recorder import Recorder
from deadheat_server.core.node.seat import MatchSeat

AHEAD_MS = 500
"""A ghost's moves are sent this long before their stamps, so that a client shows each at its own time."""
_MOST_TRACK_BYTES = 256


class GhostSeat:
    def __init__(self, ghost: GhostPlay, seat: MatchSeat, timeline: Timeline[Any, Any], recorder: Recorder) -> None:
        self._ghost, self._seat, self._timeline, self._recorder = ghost, seat, timeline, recorder
        self._action_type = action_type_of(timeline.rules, timeline.setup.version)
        seat.house = True

    def play(self, ms: int) -> list[Moved]:
        """Make the moves that are due by match time `ms`. Call this before making that time final."""
        moves, seat, made = self._ghost.moves, self._seat, []
        while seat.last_number < len(moves) and moves[seat.last_number][0] <= ms + AHEAD_MS:
            stamp, recorded = moves[seat.last_number]
            action = codec.convert(recorded, self._action_type)
            seat.last_number += 1
            self._timeline.add(Move(stamp, seat.index, seat.last_number, action))
            self._recorder.add(LoggedMove(stamp, seat.index, seat.last_number, action, 0, 0), void=False)
            made.append(Moved(stamp, seat.index, seat.last_number, action))
        return made

    def point(self, ms: int) -> list[Pointer]:
        """Extend the ghost's pointer track up to match time `ms`."""
        seat, known = self._seat, len(self._seat.track)
        samples = self._ghost.track[known : min(known + _MOST_TRACK_BYTES, 2 * max(0, ms // SAMPLE_MS))]
        seat.track += samples
        return [Pointer(seat.index, known // 2, samples)] if samples else []
