"""The promise, in the simulator. `python -m sim` runs any number of trials."""

import sys

import pytest
from msgspec.structs import replace

from deadheat_client.net.link import Link
from deadheat_client.session import MatchSession
from deadheat_client.session.match_clock import MatchClock
from deadheat_protocol.catalog import CATALOG
from deadheat_server.core.node.lateness import Lateness
from deadheat_server.core.node.match import Match
from sim.computer import Hardware
from sim.trial import Plan, on_a_perfect_link, play, some_plan, violations

FAR = (Hardware(Link.of(300)), Hardware())


@pytest.mark.parametrize("seed", range(40))
def test_promise_holds_on_any_links_clocks_and_mishaps(seed):
    assert violations(some_plan(seed, 15)) == [], f"python -m sim --trials 1 --seed {seed} --seconds 15"


@pytest.mark.parametrize("game", CATALOG)
def test_same_clicks_same_result_at_300_ms(game):
    plan = Plan(game, 5, FAR)
    found = play(plan)
    assert found.scores == on_a_perfect_link(plan).scores
    assert min(found.scores) > 0
    assert (found.voids, found.desyncs, found.wrong_frames) == ((0, 0), 0, 0)
    assert max(player.rtt_ms for player in found.result.players) in range(299, 303)


def test_one_seed_repeats_a_run():
    assert play(some_plan(3, 10)) == play(some_plan(3, 10))


def test_simulator_notices_when_honest_moves_are_void(monkeypatch):
    monkeypatch.setattr(Lateness, "judge", lambda _, stamp, arrival_ms, __: "late" if arrival_ms - stamp > 60 else None)
    assert any("were void" in broken for broken in violations(Plan("groove", 5, FAR, seconds=15)))


def test_simulator_notices_when_moves_change_the_world_too_soon(monkeypatch):
    # Only in version 1 do a seat's hits speed up the dot that both play against.
    monkeypatch.setattr(type(CATALOG["breakpoint"]), "version", 1)
    monkeypatch.setattr(sys.modules[type(CATALOG["breakpoint"]).__module__], "SETTLE_MS", 0)
    assert any("frames showed a world" in broken for broken in violations(Plan("breakpoint", 5, FAR)))


@pytest.mark.parametrize("game", CATALOG)
def test_simulator_notices_when_moves_are_ordered_by_arrival(game, monkeypatch):
    honest = Match.play

    def by_arrival(match, seat, play, now_ms, **options):
        return honest(match, seat, replace(play, stamp=now_ms - match.origin_ms), now_ms, **options)

    monkeypatch.setattr(Match, "play", by_arrival)
    assert any("on a perfect link" in broken for broken in violations(Plan(game, 5, FAR, seconds=20)))


def test_simulator_notices_when_a_press_is_stamped_a_little_late(monkeypatch):
    monkeypatch.setattr(MatchSession, "press", lambda match, action, ms: match.play(action, match.time(ms) + 3))
    assert any("on a perfect link" in broken for broken in violations(Plan("pendulum", 5, FAR, seconds=20)))


def test_simulator_notices_a_clock_that_keeps_a_high_water_mark(monkeypatch):
    pure = MatchClock.time

    def never_earlier(clock, local_ms):
        clock.latest_ms = max(getattr(clock, "latest_ms", local_ms), local_ms)
        return pure(clock, clock.latest_ms)

    monkeypatch.setattr(MatchClock, "time", never_earlier)
    slow = Hardware(frame_rate=30), Hardware(frame_rate=30)
    assert any("on a perfect link" in broken for broken in violations(Plan("pendulum", 5, slow, seconds=20)))
