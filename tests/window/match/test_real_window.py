"""Each game played to its end with real input, in the real window."""

import re

import pytest

from deadheat_client.profile import Profile, read_replay_file
from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import differences, recompute
from tests.rigs.processes import ServerProcess, start_client, wait_until
from tests.rigs.window import Window

pytestmark = pytest.mark.linux

SIZE = 800, 450


def play_to_the_end(window, key):
    """A click and a key, then whatever comes. Returns the match's id."""
    wait_until(lambda: window.ask("seen.scene and seen.scene.now_ms > 250"), "play to begin")
    window.click_at(400, 250)
    window.press(key)
    return wait_until(lambda: window.ask("app.top.report and app.top.report.result.match"), "the end")


def check_replay(match, game):
    """The profile has it, it verifies, and the server heard both presses."""
    profile = Profile()
    replay = read_replay_file(profile.replay_path(match))
    assert replay.result.game == game
    assert differences(replay.result, recompute(replay, CATALOG)) == []
    seat = [player.id for player in replay.result.players].index(profile.identity().id)
    assert sum(move.seat == seat for move in (*replay.moves, *replay.voids)) == 2


@pytest.mark.parametrize(("game", "key", "audio"), [("breakpoint", "z", "dummy"), ("groove", "q", "no such driver")])
def test_a_match_against_a_bot_is_played_to_its_end_and_kept(game, key, audio):
    with Window(size=SIZE, env={"DEADHEAT_MATCH_SECONDS": 3, "SDL_AUDIODRIVER": audio}) as window:
        window.click("Play a bot")
        window.click(game)
        match = play_to_the_end(window, key)
        assert window.ask("app.sound.available") == (audio == "dummy")
        window.click("Replay")
        window.wait_screen("ViewerScreen")
    check_replay(match, game)


def test_tv_mode_follows_a_room_beside_a_player_on_the_same_profile():
    with (
        ServerProcess("--match-seconds", 3) as server,
        start_client("bot", server.url, "--game", "pendulum", "--room", "new", "--matches", 0, "--name", "Bo") as bot,
    ):
        code = bot.wait_for("oom ").split()[-1]
        with (
            Window("watch", server.url, "--room", code, "--tv", size=SIZE) as tv,
            Window("join", server.url, "--room", code, "--name", "Ada", size=SIZE) as player,
        ):
            assert code in tv.wait_text("Ada")["texts"]
            player.click("ready")
            match = play_to_the_end(player, "space")
            tv.wait(
                lambda look: re.search(
                    r"Ada \d–\d Bo|Bo \d–\d Ada", re.sub("[\u2068\u2069]", "", " ".join(look["texts"]))
                ),
                "the series",
            )
            assert wait_until(lambda: tv.ask("app.top.report and app.top.report.result.match"), "the result") == match
            assert (tv.ask("app.sound.muted"), player.ask("app.sound.muted")) == (True, False)
            assert player.look()["screens"][-1] == "GhostVersusScreen"
    check_replay(match, "pendulum")
