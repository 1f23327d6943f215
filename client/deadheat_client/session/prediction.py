"""The client's timeline: the moves that the server has confirmed, plus the player's own that it has not
yet answered.
"""

from typing import Any

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.formats import codec
from deadheat_protocol.match.timeline import Sealed, Timeline
from deadheat_protocol.rules import AnyRules, Move
from deadheat_protocol.wire.messages import Begin, Moved, Snapshot

MOST_MOVES = 10_000
_TRIAL_MS = 90_000


class Prediction:
    def __init__(self, rules: AnyRules, begin: Begin) -> None:
        start = Sealed(begin.sealed_ms, codec.convert(begin.state, rules.state_type))
        self.timeline: Timeline[Any, Any] = Timeline(rules, begin.setup, start=start)
        self.pending: dict[int, Move[Any]] = {}
        """The player's unanswered moves, by number."""
        self._seat = begin.seat
        self._fields = begin.state
        self._try(start.state, begin.sealed_ms)
        for moved in begin.moves:
            self.accept(moved)
        for stop in begin.stops:
            self.timeline.stop(stop)

    def predict(self, move: Move[Any]) -> None:
        self.pending[move.number] = move
        self.timeline.add(move)

    def accept(self, moved: Moved) -> None:
        timeline = self.timeline
        if moved.seat >= timeline.setup.seats or timeline.move_count > MOST_MOVES:
            raise MalformedError("a move that cannot be part of this match")
        if moved.seat == self._seat:
            self.withdraw(moved.number)
        action = codec.convert(moved.action, timeline.rules.action_type)
        timeline.add(Move(moved.stamp, moved.seat, moved.number, action))

    def withdraw(self, number: int) -> bool:
        """Take back a predicted move, and say whether it was still standing."""
        move = self.pending.pop(number, None)
        if move:
            self.timeline.remove(move.name)
        return move is not None

    def overdue(self, sealed_ms: int) -> list[int]:
        """The unanswered moves that are older than the server's last snapshot. Answers come before snapshots, so these
        are void.
        """
        return [number for number, move in self.pending.items() if move.stamp <= sealed_ms]

    def reconcile(self, snapshot: Snapshot) -> bool:
        """Compare our state with the server's snapshot, and say whether they agree. If they do not, the snapshot
        replaces ours.
        """
        timeline = self.timeline
        if len(snapshot.state) != len(self._fields):
            raise MalformedError("a snapshot that is not of this game")
        self._fields = [old if new is None else new for old, new in zip(self._fields, snapshot.state, strict=True)]
        state = codec.convert(self._fields, timeline.rules.state_type)
        timeline.seal(snapshot.sealed_ms)
        if timeline.sealed.state == state:
            return True
        self._try(state, snapshot.sealed_ms)
        timeline.overrule(state)
        return False

    def _try(self, state: object, at_ms: int) -> None:
        """Run a state from the server for a while, so that nonsense fails here and not in the middle of a frame."""
        rules = self.timeline.rules
        rules.world(rules.advance(state, at_ms + _TRIAL_MS).state)
        if len(rules.standings(state).scores) != self.timeline.setup.seats:
            raise MalformedError("a state that does not have the match's seats")
