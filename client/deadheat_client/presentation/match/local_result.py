"""The end of a game that was played on this computer."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from deadheat_protocol import Verdict
from deadheat_protocol.match.replay import LONGEST_MATCH_MS, Replay, write_replay
from deadheat_protocol.match.results import Placing, Player, Result
from deadheat_protocol.match.story import Chronicle, LoggedMove
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.wire.messages import Ended


def ended_here(
    match_id: str,
    timeline: Timeline[Any, Any],
    players: Sequence[Player],
    moves: Sequence[LoggedMove],
    verdicts: Sequence[Verdict],
    tracks: Sequence[bytes] = (),
) -> Ended:
    """What a server would have sent: the result, each seat's form, and a replay that verifies."""
    outcome, setup = timeline.outcome(), timeline.setup
    assert outcome is not None
    counted = tuple(move for move in moves if move.stamp < outcome.end_ms)
    made = [sum(move.seat == seat for move in counted) for seat in range(len(players))]
    left = {stop.seat for stop in timeline.stops if stop.at_ms <= outcome.end_ms}
    placings = tuple(
        Placing(
            p.id,
            p.name,
            p.bot,
            outcome.places[seat],
            outcome.scores[seat],
            made[seat],
            0,
            0,
            left=seat in left,
            input=p.input,
        )
        for seat, p in enumerate(players)
    )
    ended_at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    result = Result(
        match_id,
        timeline.rules.id,
        setup.version,
        setup.seed,
        False,
        outcome.end,
        ended_at,
        placings,
        options=setup.options,
    )
    chronicle = Chronicle(len(players))
    chronicle.add(verdicts)
    # An endless game can outlast what a replay may hold.
    fits = outcome.end_ms < LONGEST_MATCH_MS - 1000
    replay = write_replay(Replay(setup, result, counted, (), timeline.stops, tuple(tracks))) if fits else b""
    return Ended(result, chronicle.story(outcome.end_ms, counted).forms, replay)
