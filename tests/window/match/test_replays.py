"""The photo finish, the viewer and the list of replays."""

import pygame
import pytest
from msgspec.structs import replace

from deadheat_client.presentation.match.chart import round_above
from deadheat_client.presentation.match.contest import Contest
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.screens.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel, ReplaysModel
from deadheat_client.presentation.views.view import EFFECT_MS
from deadheat_client.profile import KEPT_REPLAYS
from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import write_replay
from deadheat_protocol.match.timeline import Stop
from deadheat_protocol.text.results import outcome
from tests.rigs.replays import TRIPS_MS, replay_of

every_game = pytest.mark.parametrize("game", CATALOG)


def recording_of(game, seats=2):
    return Recording.of(replay_of(game, seats, limit_ms=20_000))


@every_game
def test_a_call_shows_both_stamps_both_round_trips_and_the_margin(desk, game):
    recording = recording_of(game)
    screen = desk.open(PhotoFinishModel(desk.app, recording))
    calls = recording.run.story.calls
    assert len(calls) >= 2
    for call in calls:
        for click in call.inputs:
            assert desk.says(f"made at {click.stamp / 1000:.3f} s arrived after {TRIPS_MS[click.seat] // 2} ms")
            assert desk.says(f"round trip {TRIPS_MS[click.seat]} ms")
        assert desk.says(screen.contest.sentence)
        assert desk.says(f"{call.margin_ms} ms" if call.margin_ms else "DEAD HEAT")
        assert screen.frames[-1].now_ms == call.inputs[-1].stamp
        desk.press("RIGHT")
    assert screen.chosen == 0
    desk.click("call", across=1.5 / len(calls))
    assert screen.chosen == 1


@every_game
def test_the_lanes_of_a_call_differ_by_its_margin(game):
    recording = recording_of(game, 8)
    contests = [Contest.of(call, recording) for call in recording.run.story.calls]
    assert len(contests) == 5
    for contest in contests:
        winner, other = contest.lanes
        assert abs(other.timing_ms) - abs(winner.timing_ms) == contest.call.margin_ms
        assert contest.call.is_race == (game != "pendulum")


@every_game
def test_one_key_plays_a_call_at_a_tenth_of_the_speed_and_returns_to_the_still(desk, game):
    desk.stop_clock()
    screen = desk.open(PhotoFinishModel(desk.app, recording_of(game)))
    still_ms = screen.frames[0].now_ms
    desk.press("RETURN")
    first_ms = screen.frames[0].now_ms
    desk.run(1000, frame_ms=500)
    assert screen.frames[0].now_ms == first_ms + 100 < still_ms
    desk.run(8000, frame_ms=800)
    assert (screen.playhead_ms, screen.frames[0].now_ms) == (None, still_ms)


def test_a_match_with_no_close_call_says_so(desk):
    desk.open(PhotoFinishModel(desk.app, Recording.of(replace(replay_of("breakpoint", limit_ms=20_000), moves=()))))
    desk.press("SPACE")
    assert desk.says("No close calls")


@pytest.mark.parametrize(("score", "top"), [(0, 40), (40, 40), (41, 60), (7100, 8000), (145_000, 160_000)])
def test_the_chart_reaches_just_above_the_best_score(score, top):
    assert round_above(score) == top


def test_the_viewer_pauses_seeks_and_runs_from_a_tenth_to_four_times_the_speed(desk):
    desk.stop_clock()
    recording = recording_of("groove")
    viewer = desk.open(ViewerModel(desk.app, recording))

    def advance_in_a_second():
        before_ms = viewer.frame.now_ms
        desk.run(1000, frame_ms=500)
        return viewer.frame.now_ms - before_ms

    assert advance_in_a_second() == 1000
    assert desk.sound.rhythm
    desk.click("speed", across=0.95)
    assert advance_in_a_second() == 4000
    assert desk.sound.rhythm is None
    for _ in range(8):
        desk.press("MINUS")
    assert advance_in_a_second() == 100
    desk.press("SPACE")
    assert advance_in_a_second() == 0
    desk.click("seek")
    assert viewer.frame.now_ms == pytest.approx(viewer.replay.last_ms / 2, rel=0.12)
    assert all(viewer.frame.pointers)
    desk.press("END")
    assert viewer.frame.scores == recording.run.outcome.scores
    desk.press("HOME")
    desk.press("PERIOD")
    desk.press("RIGHT")
    assert viewer.frame.now_ms == 10 + 200


@every_game
@pytest.mark.parametrize("size", [(800, 450), (900, 1100), (3840, 2160)])
def test_long_and_foreign_names_fit_with_eight_seats_at_any_size(desk, game, size):
    recording = recording_of(game, 8)
    viewer = desk.open(ViewerModel(desk.app, recording))
    desk.press("SPACE")
    desk.click("seek", across=0.7)
    shown = desk.look(size)
    scoreboard = [
        place for _, place in shown if place.width and place.centery < 68 * min(size[0] / 1280, size[1] / 720)
    ]
    assert len(scoreboard) == 1 + 2 * len(viewer.frame.players)
    assert all(len(place.inflate(0, -place.height / 2).collidelistall(scoreboard)) == 1 for place in scoreboard)
    assert all(pygame.Rect((0, 0), size).contains(place) for _, place in shown)
    desk.click("Photo finish")
    places = dict(desk.look(size))
    for lane in desk.top.contests[0].lanes:
        assert not places[lane.name].collideobjects([place for text, place in places.items() if text.endswith(" ms")])


@every_game
@pytest.mark.parametrize(
    "oddity",
    [
        {"pointers": (b"\x01",) * 40},
        {"pointers": (b"\xff" * 9000, b"")},
        {"stops": (Stop(-5, None),)},
        {"stops": (Stop(-(2**40), 1),)},
        {"stops": (Stop(0, 0), Stop(0, 1))},
        {"late_ms": 2**62, "rtt_ms": -(2**62)},
        {"late_ms": -(2**62)},
    ],
)
def test_a_replay_with_odd_values_is_still_shown(desk, game, oddity):
    replay = replay_of(game, limit_ms=20_000)
    if "late_ms" in oddity:
        oddity = {"moves": tuple(replace(move, **oddity) for move in replay.moves)}
    replay = replace(replay, result=replace(replay.result, ended_at="0000-99-99T99:99:99Z"), **oddity)
    desk.open(ViewerModel(desk.app, Recording.of(replay)))
    desk.click("seek")
    desk.open(PhotoFinishModel(desk.app, desk.top.recording))
    desk.press("SPACE")
    assert desk.says("0000-99-99")


def test_the_scoreboard_that_is_kept_between_frames_is_the_one_that_would_be_drawn(desk):
    desk.stop_clock()
    desk.open(ViewerModel(desk.app, recording_of("groove", 8)))
    for _ in range(10):
        desk.run(900, frame_ms=300)
        kept = pygame.image.tobytes(desk.app.display.surface, "RGB")
        desk.look()
        assert hash(pygame.image.tobytes(desk.app.display.surface, "RGB")) == hash(kept)


@every_game
def test_a_frame_has_the_state_and_the_recent_verdicts_of_the_timeline(game):
    recording = recording_of(game, 8)
    for at_ms in range(-500, 21_000, 250 + 83):
        assert recording.frame(at_ms).step == recording.run.timeline.at(at_ms, since_ms=at_ms - EFFECT_MS)


def test_the_list_states_its_limit_and_says_what_to_do_when_empty(desk):
    desk.open(ReplaysModel(desk.app))
    assert desk.says(f"newest {KEPT_REPLAYS} matches")
    assert desk.says("Every game that you play")


def test_a_listed_replay_opens_and_a_damaged_one_says_what_is_wrong(desk):
    replay = replay_of("pendulum", limit_ms=20_000)
    desk.profile.save_replay("whole", write_replay(replay))
    desk.profile.save_replay("cut", write_replay(replay)[:-40])
    listing = desk.open(ReplaysModel(desk.app))
    desk.wait_text("match-cut.dhr cannot be read")
    assert desk.says(outcome(replay.result))
    desk.click("match-cut.dhr")
    desk.wait_text("cut short")
    desk.settle()
    desk.press("ESCAPE")
    desk.click("match-whole.dhr")
    desk.wait(lambda: isinstance(desk.top, ViewerModel), "the viewer")
    desk.press("ESCAPE")
    assert desk.top is listing


def test_a_match_that_is_nowhere_to_be_had_says_where_to_look(desk):
    desk.open(OpenReplayModel(desk.app, match="gone"))
    desk.wait_text("no replay of match gone")
