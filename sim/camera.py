"""Compares every frame that a client drew with the match as the server finally had it."""

from collections.abc import Iterator
from operator import ne
from typing import Any

from msgspec import Struct

from deadheat_protocol.match.timeline import Sealed, Timeline
from deadheat_protocol.rules import Move
from deadheat_protocol.timing import SETTLE_MS
from sim.computer import Computer

RECOVERY_MS = 3000
"""An outage lasts until the client has had time to dial again."""


class _Shot(Struct):
    """Frames drawn from one unchanged timeline."""

    times: list[int]
    sealed: Sealed[Any]
    moves: list[Move[Any]]


class Camera:
    def __init__(self, computer: Computer) -> None:
        self.blind_until_ms = 0.0
        """Frames up to this time are inside an outage of the server's."""
        self._computer = computer
        self._frame_ms = 1000 / computer.hardware.frame_rate
        self._frame = int(computer.world.now_ms / self._frame_ms)
        self._shots: list[_Shot] = []
        computer.before_change = self._shoot

    def count(self, truth: Timeline[Any, Any], end_ms: int) -> tuple[int, int]:
        """How many frames of the match were drawn outside outages, and how many of them showed another world."""
        drawn = wrong = 0
        for shot in self._shots:
            times = [ms for ms in shot.times if 0 < ms < end_ms]
            drawn += len(times)
            true_moves = truth.moves_after(shot.sealed.at_ms)
            # The same state and the same moves give the same frame, and sealed states are checked as desyncs.
            known = {(move.stamp, move.name) for move in shot.moves}
            true = {(move.stamp, move.name) for move in true_moves[: len(known) + 1]}
            agreed_ms = min(known ^ true, default=(end_ms,))[0]
            if doubtful := [ms for ms in times if ms >= agreed_ms]:
                seen = _worlds(truth, shot.sealed, shot.moves, doubtful)
                wrong += sum(map(ne, seen, _worlds(truth, truth.sealed_before(doubtful[0]), true_moves, doubtful)))
        return drawn, wrong

    def _shoot(self) -> None:
        computer, match = self._computer, self._computer.session.match
        now_ms = computer.world.now_ms
        first, self._frame = self._frame + 1, int(now_ms / self._frame_ms)
        if first > self._frame or match is None or match.begin is None or match.timeline is None or match.over:
            return
        outage_ms = max(computer.down_until_ms, self.blind_until_ms)
        if match.phase != "live" or (outage_ms and now_ms < outage_ms + RECOVERY_MS):
            return
        lead_ms = match.time(computer.local_ms) - now_ms - (SETTLE_MS if match.begin.seat is None else 0)
        times = [int(frame * self._frame_ms + lead_ms) for frame in range(first, self._frame + 1)]
        sealed = match.timeline.sealed_before(times[0])
        self._shots.append(_Shot(times, sealed, match.timeline.moves_after(sealed.at_ms)))


def _worlds(match: Timeline[Any, Any], sealed: Sealed[Any], moves: list[Move[Any]], times: list[int]) -> Iterator[Any]:
    """What is drawn at each of these times, from this sealed state and these moves."""
    timeline = Timeline(match.rules, match.setup, start=sealed, keep_ms=0)
    for move in moves:
        if move.stamp > times[-1]:
            break
        timeline.add(move)
    for ms in times:
        timeline.seal(ms)
        yield match.rules.world(timeline.sealed.state)
