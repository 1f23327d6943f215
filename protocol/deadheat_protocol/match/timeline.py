"""Sealed states and the moves after them: the one simulation behind server, player, spectator and replay."""

from bisect import bisect_right, insort
from itertools import groupby
from operator import attrgetter
from typing import Any, Generic, Literal

from msgspec import Struct

from deadheat_protocol.rules import Action, Move, MoveName, Rules, SeatIndex, Setup, State, Step, Verdict
from deadheat_protocol.timing import NEVER

End = Literal["finished", "forfeit", "aborted"]

KEEP_MS = 2000
_ORDER = attrgetter("stamp", "seat", "number")
_STAMP = attrgetter("stamp")
_TIME = attrgetter("at_ms")


class Sealed(Struct, Generic[State], frozen=True, gc=False):
    """A game state that can no longer change: the one after every move stamped up to and including `at_ms`."""

    at_ms: int
    state: State


class Stop(Struct, frozen=True, array_like=True):
    """A seat's forfeit or, with no seat, the abort of the match. The server stamps it."""

    at_ms: int
    seat: SeatIndex | None


class Outcome(Struct, frozen=True):
    """How and when a match ended. An aborted one has no places."""

    end: End
    end_ms: int
    scores: tuple[int, ...]
    places: tuple[int | None, ...]


class _Played(Struct, Generic[State, Action], frozen=True):
    """What some moves made of a final state."""

    base: Sealed[State]
    moves: list[Move[Action]]
    step: Step[State]


class Timeline(Generic[State, Action]):
    """A match as a function of time, whatever the order in which its moves became known."""

    __slots__ = ("_keep_ms", "_moves", "_named", "_remembered", "_sealed", "cut_ms", "rules", "setup", "stops")

    def __init__(
        self,
        rules: Rules[State, Action, Any],
        setup: Setup,
        *,
        start: Sealed[State] | None = None,
        keep_ms: int = KEEP_MS,
    ) -> None:
        """`keep_ms` is how far before the newest final state the match's past can still be visited."""
        self.rules = rules
        self.setup = setup
        self.stops: tuple[Stop, ...] = ()
        self.cut_ms = NEVER
        """When an abort, or the forfeit of all but one seat, ends the match."""
        self._keep_ms = keep_ms
        self._sealed = [start or Sealed(0, rules.start(setup))]
        self._moves: list[Move[Action]] = []
        self._named: dict[MoveName, Move[Action]] = {}
        self._remembered: tuple[_Played[State, Action], ...] = ()
        """The last three runs of moves that `at` played. Frame after frame asks for the same ones."""

    @property
    def sealed(self) -> Sealed[State]:
        return self._sealed[-1]

    @property
    def move_count(self) -> int:
        """How many moves the timeline holds."""
        return len(self._moves)

    def add(self, move: Move[Action]) -> None:
        """Add a move to the timeline.

        One that is already here, or is stamped in time that is final, changes nothing.
        """
        name = move.seat, move.number
        if move.stamp > self._sealed[-1].at_ms and name not in self._named:
            self._named[name] = move
            insort(self._moves, move, key=_ORDER)

    def remove(self, name: MoveName) -> None:
        """Take back a void move, as if it had never been made."""
        if move := self._named.pop(name, None):
            self._moves.remove(move)

    def stop(self, stop: Stop) -> None:
        """Add a forfeit or an abort. A seat's first forfeit is the one that counts."""
        if any(known.seat == stop.seat for known in self.stops):
            return
        self.stops = tuple(sorted((*self.stops, stop), key=_TIME))
        for count, known in enumerate(self.stops, 1):
            if known.seat is None or count >= self.setup.seats - 1:
                self.cut_ms = known.at_ms
                return

    def out_ms(self, seat: int) -> int:
        """The time from which this seat's moves no longer count."""
        return min([self.cut_ms, *(stop.at_ms for stop in self.stops if stop.seat == seat)])

    def sealed_before(self, ms: int) -> Sealed[State]:
        """The newest final state that is not after `ms`, or else the oldest one kept."""
        return self._sealed[max(0, bisect_right(self._sealed, ms, key=_TIME) - 1)]

    def moves_after(self, ms: int) -> list[Move[Action]]:
        return self._moves[bisect_right(self._moves, ms, key=_STAMP) :]

    def at(self, ms: int, *, since_ms: int | None = None) -> Step[State]:
        """The game's state at `ms`, with the verdicts since the last final state, or since `since_ms` if
        that is kept.
        """
        if since_ms is None:
            return self._run(self.sealed_before(ms), ms, remember=True)
        base = self.sealed_before(ms)
        past = self._run(self.sealed_before(since_ms), base.at_ms).verdicts
        step = self._run(base, ms)
        return Step(step.state, tuple(v for v in (*past, *step.verdicts) if v.at_ms > since_ms))

    def seal(self, ms: int) -> tuple[Verdict, ...]:
        """Make everything up to `ms` final, and return the verdicts that became so."""
        sealed = self._sealed
        if ms <= sealed[-1].at_ms:
            return ()
        step = self._run(sealed[-1], ms)
        sealed.append(Sealed(ms, step.state))
        while len(sealed) > 1 and sealed[1].at_ms <= ms - self._keep_ms:
            del sealed[0]
        moves, oldest_ms = self._moves, sealed[0].at_ms
        while moves and moves[0].stamp <= oldest_ms:
            del self._named[moves.pop(0).name]
        return step.verdicts

    def overrule(self, state: State) -> None:
        """Replace the newest final state with the one that the server sent."""
        self._sealed[-1] = Sealed(self._sealed[-1].at_ms, state)

    def outcome(self) -> Outcome | None:
        """How the match ended, once its final state says that it has."""
        sealed = self._sealed[-1]
        standings = self.rules.standings(sealed.state)
        scores = standings.scores
        if standings.ended_ms is not None:
            gone = [stop for stop in self.stops if stop.at_ms < standings.ended_ms]
            return Outcome("finished", standings.ended_ms, scores, _places(scores, gone))
        if self.cut_ms > sealed.at_ms:
            return None
        gone = [stop for stop in self.stops if stop.at_ms <= self.cut_ms]
        if any(stop.seat is None for stop in gone):
            return Outcome("aborted", self.cut_ms, scores, (None,) * len(scores))
        return Outcome("forfeit", self.cut_ms, scores, _places(scores, gone))

    def _run(self, base: Sealed[State], ms: int, *, remember: bool = False) -> Step[State]:
        rules, state = self.rules, base.state
        ms = ms if ms < self.cut_ms else self.cut_ms
        if ms <= base.at_ms:
            return Step(state)
        if not self._moves:
            return rules.advance(state, ms)
        first = bisect_right(self._moves, base.at_ms, key=_STAMP)
        due = self._moves[first : bisect_right(self._moves, ms, first, key=_STAMP)]
        if not due:
            return rules.advance(state, ms)
        if self.stops:
            due = [move for move in due if move.stamp < self.out_ms(move.seat)]
        played = self._recall(base, due) if remember else self._play(state, due)
        step = rules.advance(played.state, ms)
        return Step(step.state, (*played.verdicts, *step.verdicts))

    def _recall(self, base: Sealed[State], due: list[Move[Action]]) -> Step[State]:
        for played in self._remembered:
            if played.base is base and played.moves == due:
                return played.step
        step = self._play(base.state, due)
        self._remembered = _Played(base, due, step), *self._remembered[:2]
        return step

    def _play(self, state: State, due: list[Move[Action]]) -> Step[State]:
        rules = self.rules
        verdicts: list[Verdict] = []
        for stamp, moves in groupby(due, _STAMP):
            step = rules.advance(state, stamp)
            state = step.state
            verdicts += step.verdicts
            if rules.standings(state).ended_ms is not None:
                break
            step = rules.apply(state, list(moves))
            state = step.state
            verdicts += step.verdicts
        return Step(state, tuple(verdicts))


def _places(scores: tuple[int, ...], forfeits: list[Stop]) -> tuple[int, ...]:
    """The seats' places, where equals share one: 1, 1, 3. Whoever stayed longer is ahead of whoever left."""
    left = {stop.seat: (stop.at_ms, 0) for stop in forfeits}
    merits = [left.get(seat, (NEVER, score)) for seat, score in enumerate(scores)]
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)
