"""What there is to tell of a match beyond its result: scores over time, form and the closest calls."""

from array import array
from bisect import insort
from collections.abc import Iterable
from math import isqrt
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.rules import Attempts, MoveName, SeatIndex, Stamp, Verdict

CLOSEST_CALLS = 5

_MISSED = -1


class LoggedMove(Struct, frozen=True, array_like=True, gc=False):
    """A move as the server received it. It arrived `late_ms` after its stamp."""

    stamp: Stamp
    seat: SeatIndex
    number: int
    action: Any
    late_ms: int
    rtt_ms: int


class Input(Struct, frozen=True, omit_defaults=True):
    """One move in a close call: when it was made, and when the server heard of it."""

    seat: int
    number: int
    stamp: int
    arrival_ms: int
    rtt_ms: int
    timing_ms: int | None = None
    """The move's reaction time or signed timing error, if it has one and an older server did not make the story."""
    points: int = 0
    """What the move scored at once. It is 0 in an older server's story."""
    missed: bool = False


class Call(Struct, frozen=True, omit_defaults=True):
    """A close call: a contest between two moves, the winner's first. A margin of 0 is a dead heat."""

    at_ms: int
    margin_ms: int
    inputs: tuple[Input, ...]
    stage: int = 0
    """The stage of a call that was about precision, from 1. Otherwise 0."""

    @property
    def moment_ms(self) -> int:
        """When the winning move was made. A call about precision is decided later, at `at_ms`."""
        return self.inputs[0].stamp

    @property
    def is_race(self) -> bool:
        """Whether the close call was about being first.

        Moves that are judged by their precision may be seconds apart.
        """
        return self.at_ms == self.inputs[-1].stamp == self.inputs[0].stamp + self.margin_ms


class Form(Struct, frozen=True):
    """A seat's accuracy, and the mean and standard deviation of its timing."""

    hits: int
    attempts: int
    mean_ms: int | None
    spread_ms: int | None

    @property
    def hit_percent(self) -> int | None:
        return round(100 * self.hits / self.attempts) if self.attempts else None


class Story(Struct, frozen=True):
    """A match's story: for each seat its scores over time and its form, and then the close calls, closest first."""

    length_ms: int
    series: tuple[tuple[tuple[int, int], ...], ...]
    forms: tuple[Form, ...]
    calls: tuple[Call, ...]
    attempts: tuple[Attempts, ...] = ()
    """Each seat's attempts, or nothing if an older server made the story."""


class _SeatNotes:
    __slots__ = ("hits", "missed_at", "outcomes", "scores", "timed_at", "times", "timings", "tries")

    def __init__(self) -> None:
        self.hits = self.tries = 0
        self.times, self.scores, self.timings = array("i"), array("i"), array("i")
        self.timed_at, self.missed_at = array("i"), array("i")
        self.outcomes = array("i")
        """The seat's attempts in order: for each timed hit its index in `timings`, and for each miss `_MISSED`."""

    def input_of(self, move: LoggedMove) -> Input:
        stamp, points = move.stamp, 0
        timing_ms = self.timings[self.timed_at.index(stamp)] if stamp in self.timed_at else None
        if stamp in self.times:
            index = self.times.index(stamp)
            points = self.scores[index] - (self.scores[index - 1] if index else 0)
        arrival_ms = stamp + move.late_ms
        return Input(move.seat, move.number, stamp, arrival_ms, move.rtt_ms, timing_ms, points, stamp in self.missed_at)

    def attempts(self) -> Attempts:
        """The seat's attempts. Of several hits on one burst of tiles, only the first is timed as a reaction."""
        attempts: list[int | None] = []
        answered = set()
        for index in self.outcomes:
            if index == _MISSED:
                attempts.append(None)
            elif (moment_ms := self.timed_at[index] - self.timings[index]) not in answered:
                answered.add(moment_ms)
                attempts.append(self.timings[index])
        return tuple(attempts)

    def form(self) -> Form:
        count, total = len(self.timings), sum(self.timings)
        if not count:
            return Form(self.hits, self.tries, None, None)
        scatter = count * sum(timing * timing for timing in self.timings) - total * total
        return Form(self.hits, self.tries, round(total / count), round(isqrt(scatter) / count))


class Chronicle:
    """Gathers a story from final verdicts, in order of time, without keeping them."""

    __slots__ = ("_closest", "_seats", "_stages_ms")

    def __init__(self, seats: int) -> None:
        self._seats = [_SeatNotes() for _ in range(seats)]
        self._closest: list[tuple[int, int, tuple[MoveName, ...]]] = []
        self._stages_ms: dict[int, int] = {1: 0}
        """When each stage began, from the verdicts of the kind `stage`."""

    def add(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            notes = self._seats[verdict.seat]
            if verdict.points:
                notes.times.append(verdict.at_ms)
                notes.scores.append(verdict.points + (notes.scores[-1] if notes.scores else 0))
            if verdict.hit is not None:
                notes.tries += 1
                notes.hits += verdict.hit
                if not verdict.hit:
                    notes.outcomes.append(_MISSED)
                    notes.missed_at.append(verdict.at_ms)
                elif verdict.timing_ms is not None:
                    notes.outcomes.append(len(notes.timings))
            if verdict.timing_ms is not None:
                notes.timings.append(verdict.timing_ms)
                notes.timed_at.append(verdict.at_ms)
            if verdict.kind == "stage" and verdict.detail:
                self._stages_ms[verdict.detail[0]] = verdict.at_ms
            if verdict.margin_ms is not None:
                self._note_call((verdict.margin_ms, verdict.at_ms, verdict.moves))

    def attempts(self) -> tuple[Attempts, ...]:
        return tuple(notes.attempts() for notes in self._seats)

    def story(self, length_ms: int, moves: Iterable[LoggedMove]) -> Story:
        """The match's story so far. Close calls whose moves are not among `moves` are left out."""
        called = {name for _, _, names in self._closest for name in names}
        inputs = {(m.seat, m.number): self._seats[m.seat].input_of(m) for m in moves if (m.seat, m.number) in called}
        return Story(
            length_ms,
            tuple(tuple(zip(notes.times, notes.scores, strict=True)) for notes in self._seats),
            tuple(notes.form() for notes in self._seats),
            tuple(
                self._with_stage(Call(at_ms, margin_ms, tuple(inputs[name] for name in names)))
                for margin_ms, at_ms, names in self._closest
                if names and all(name in inputs for name in names)
            ),
            self.attempts(),
        )

    def _with_stage(self, call: Call) -> Call:
        if call.is_race:
            return call
        return replace(call, stage=max(stage for stage, at_ms in self._stages_ms.items() if at_ms <= call.moment_ms))

    def _note_call(self, call: tuple[int, int, tuple[MoveName, ...]]) -> None:
        closest = self._closest
        if len(closest) == CLOSEST_CALLS and call > closest[-1]:
            return
        # Both moves of a contest may have a verdict on it, so skip a close call that is already listed.
        if all({*call[2]} != {*known[2]} for known in closest):
            insort(closest, call)
            del closest[CLOSEST_CALLS:]
