import importlib.util
import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat_client import clock as local_clock
from deadheat_client.session.match_clock import MatchClock
from deadheat_protocol.games.pendulum import Tap
from deadheat_protocol.wire.messages import Snapshot
from tests.rigs.town import Town


def running_clock():
    """Local time 0 is match time 1000, known from a round trip of 40 ms."""
    clock = MatchClock()
    clock.sample(980, 40, 0)
    assert clock.time(0) == 1000
    return clock


def test_slower_round_trips_do_not_move_the_clock():
    clock = running_clock()
    clock.sample(1280, 300, 500)
    assert clock.time(5000) == 6000


def test_small_correction_is_slewed():
    clock = running_clock()
    clock.sample(1005, 10, 0)
    assert [clock.time(ms) - ms for ms in (0, 250, 500, 5000)] == [1000, 1005, 1010, 1010]


@pytest.mark.parametrize("error_ms", [15, 300])
def test_clock_never_runs_backwards(error_ms):
    clock = running_clock()
    clock.sample(995 - error_ms, 10, 0)
    times = [clock.time(ms) for ms in range(2000)]
    assert all(before <= after for before, after in pairwise(times))
    assert times[-1] == 2999 - error_ms


def test_first_message_after_a_sleep_sets_the_clock():
    clock = running_clock()
    clock.hear(9080, 100)
    assert clock.time(100) == 9100


def test_a_ping_handled_between_a_press_and_its_handling_does_not_move_the_stamp():
    town = Town()
    ann, _ = town.duel(game="pendulum")
    town.at(ann, 2155)
    pressed_ms, shown_ms = ann.local_ms, ann.match.time(ann.local_ms)
    town.run(7)
    ann.tell(lambda: ann.match.receive(Snapshot(2100, 1500, [None] * 7, True, (None, None)), ann.local_ms))
    ann.tell(lambda: ann.match.press(Tap(), pressed_ms))
    assert [move.stamp for move in ann.match.timeline.moves_after(0)] == [shown_ms]


NEWS = st.tuples(
    st.sampled_from(["sample", "hear", "draw"]), st.integers(1, 400), st.integers(-500, 500), st.integers(0, 600)
)


@given(st.lists(NEWS, max_size=30))
def test_nothing_that_happens_later_changes_what_the_clock_read(news):
    clock, now_ms, readings = running_clock(), 0, {}
    for kind, gap_ms, error_ms, rtt_ms in news:
        for ms in (now_ms + 0.5, now_ms + gap_ms - 0.25):
            readings[ms] = clock.time(ms)
        now_ms += gap_ms
        if kind == "sample":
            clock.sample(1000 + now_ms + error_ms - rtt_ms, rtt_ms, now_ms - rtt_ms / 2, now_ms)
        elif kind == "hear":
            clock.hear(1000 + now_ms + error_ms, now_ms)
        else:
            clock.time(now_ms + 100)
    assert {ms: clock.time(ms) for ms in readings} == readings
    assert [*readings.values()] == sorted(readings.values())


def test_changing_the_wall_clock_does_not_move_the_local_one(monkeypatch):
    before_ms = local_clock.local_ms()
    monkeypatch.setattr(time, "time", lambda: 0.0)
    monkeypatch.setattr(time, "time_ns", lambda: 0)
    reloaded = importlib.util.module_from_spec(local_clock.__spec__)
    local_clock.__spec__.loader.exec_module(reloaded)
    assert 0 <= reloaded.local_ms() - before_ms < 3_600_000
