"""One moment of a match, whatever it comes from."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import EFFECT_MS, AnyView, Scene, Share
from deadheat_protocol import SETTLE_MS, Step, Verdict
from deadheat_protocol.match.pointers import position_at
from deadheat_protocol.match.results import Player
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.rules import AnyRules
from deadheat_protocol.text.people import seat_names


class Conditions(Struct, frozen=True):
    """What a live match knows beyond its moves."""

    rtt_ms: Sequence[int | None] = ()
    away_ms: Sequence[int | None] = ()
    """For each seat, the time left until a disconnected player forfeits."""
    spectators: int = 0
    rated: bool = False
    reconnecting: bool = False
    void: str | None = None
    """Why a move was void, for a few seconds after it was."""

    def rtt_of(self, seat: int) -> int | None:
        return self.rtt_ms[seat] if seat < len(self.rtt_ms) else None

    def away_of(self, seat: int) -> int | None:
        return self.away_ms[seat] if seat < len(self.away_ms) else None


class Frame(Struct, frozen=True):
    view: AnyView
    rules: AnyRules
    title: str
    players: tuple[Player, ...]
    seat: int | None
    now_ms: int
    step: Step[Any]
    settled: Step[Any] | None
    scores: Sequence[int]
    forfeited: frozenset[int]
    ends_ms: int | None
    over: bool
    pointers: Sequence[Share | None]
    running: bool
    """Whether match time is passing as fast as real time."""
    wait_ms: int
    """How long until play begins or resumes."""
    connection: Conditions | None
    markers: tuple[int, ...] = ()
    remembered: Sequence[Verdict] = ()
    ratings: tuple[int, ...] = ()
    """Each seat's rating, in a rated match."""

    @property
    def count(self) -> int:
        """The number that the countdown shows, or 0."""
        return -(-self.wait_ms // 1000)

    def ahead(self, lead_ms: int) -> "Frame":
        """The picture of a moment still to come. It has no further verdicts, since a press may yet forestall them."""
        if not lead_ms:
            return self
        now_ms, state = self.now_ms + lead_ms, self.step.state
        state = self.rules.advance(state, now_ms).state if now_ms > 0 else state
        return replace(self, now_ms=now_ms, step=Step(state, self.step.verdicts))

    def scene(self, hover: Share | None, key_labels: Mapping[str, str], reduced_flashing: bool) -> Scene[Any]:
        return Scene(
            self.step.state,
            self.step.verdicts,
            self.now_ms,
            self.seat,
            seat_names(self.players),
            self.settled,
            self.pointers,
            hover,
            key_labels,
            reduced_flashing,
            remembered=self.remembered,
        )


def frame_at(
    timeline: Timeline[Any, Any],
    now_ms: int,
    players: tuple[Player, ...],
    seat: int | None = None,
    *,
    tracks: Sequence[bytes | bytearray] = (),
    running: bool = True,
    connection: Conditions | None = None,
) -> Frame:
    """The match at `now_ms`, through the eyes of a seat or of a spectator."""
    rules, view = timeline.rules, VIEWS[timeline.rules.id]
    step = step_at(timeline, now_ms, EFFECT_MS)
    standings = rules.standings(step.state)
    scores, settled = standings.scores, None
    if view.shows_settled and seat is not None and len(players) > 1:
        settled = step_at(timeline, now_ms - SETTLE_MS, EFFECT_MS - SETTLE_MS)
        # The scoreboard agrees with the opponents' boards.
        earlier = rules.standings(settled.state).scores
        scores = (*earlier[:seat], scores[seat], *earlier[seat + 1 :])
    return Frame(
        view,
        rules,
        rules.title,
        players,
        seat,
        now_ms,
        step,
        settled,
        scores,
        frozenset(stop.seat for stop in timeline.stops if stop.seat is not None and stop.at_ms <= now_ms),
        view.ends_ms(step.state),
        standings.ended_ms is not None or now_ms >= timeline.cut_ms,
        [position_at(track, now_ms) for track in tracks[: len(players)]],
        running,
        max(0, -now_ms) if running else 0,
        connection,
    )


def step_at(timeline: Timeline[Any, Any], now_ms: int, recent_ms: int) -> Step[Any]:
    """The state with its recent verdicts. Those between two seals are final, so they are worked out only once."""
    step, since_ms = timeline.at(now_ms), now_ms - recent_ms
    verdicts, to_ms = step.verdicts, timeline.sealed_before(now_ms).at_ms
    while to_ms > since_ms and (from_ms := timeline.sealed_before(to_ms - 1).at_ms) < to_ms:
        verdicts, to_ms = _verdicts_between(timeline, from_ms, to_ms) + verdicts, from_ms
    return Step(step.state, tuple(verdict for verdict in verdicts if verdict.at_ms > since_ms))


@lru_cache(maxsize=64)
def _verdicts_between(timeline: Timeline[Any, Any], from_ms: int, to_ms: int) -> tuple[Verdict, ...]:
    return timeline.at(to_ms, since_ms=from_ms).verdicts
