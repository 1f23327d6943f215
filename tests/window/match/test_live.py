"""The match screen on a real server: playing, watching and TV mode."""

import os
from contextlib import closing

import pytest
from msgspec.structs import replace

from deadheat_client.address import parse_address
from deadheat_client.clock import local_ms
from deadheat_client.net.thread import NetworkThread
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import Source
from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.watching.demo import DemoModel
from deadheat_client.presentation.screens.watching.live import LiveModel
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.profile import Profile
from deadheat_protocol import CATALOG
from deadheat_protocol.games.pendulum import Tap
from deadheat_protocol.wire import messages
from tests.rigs.processes import ServerProcess, children_of, is_alive, start_client, wait_until
from tests.rigs.replays import replay_of
from tests.rigs.trees import words_in


def bot(server, name, *arguments):
    return start_client("bot", server.url, "--game", "pendulum", "--name", name, *arguments)


def ask(online, request):
    with online.session() as session:
        session.request(request)


def status(online):
    with online.session() as session:
        return session.status


def seated(desk, address, *players):
    """Take the players through the queue, and open the first one's match."""
    for online in players:
        ask(online, messages.Queue(("pendulum",)))
    for online in players:
        desk.wait(lambda online=online: status(online).offer, "an offer")
        ask(online, messages.Accept())
    desk.wait(lambda: status(players[0]).seat, "a seat")
    return desk.open(VersusModel(desk.app, players[0], address))


def test_enter_asks_for_a_rematch_which_plays_on_the_same_screen_and_leaving_ends_the_series(desk, tmp_path):
    with ServerProcess() as server:
        address = parse_address(server.url)
        you, rival = (
            NetworkThread(address, desk.profile.identity()),
            NetworkThread(address, Profile(tmp_path).identity()),
        )

        def win_by_forfeit(screen):
            desk.wait(lambda: screen.frame and screen.frame.now_ms > 0, "play to begin")
            with rival.session() as session:
                session.match.leave()
            desk.wait_text("YOU WIN")

        with closing(you), closing(rival):
            screen = seated(desk, address, you, rival)
            win_by_forfeit(screen)
            desk.wait_text("Series 1–0")
            ask(rival, messages.Rematch())
            desk.wait_text("They want a rematch")
            desk.press("SPACE")
            assert screen.report
            desk.press("RETURN")
            win_by_forfeit(screen)
            desk.wait_text("Series 2–0")
            assert len(desk.profile.replays()) == 2
            desk.press("ESCAPE")
            wait_until(lambda: status(rival) == messages.Status(), "the series to end")


def test_a_player_is_told_of_a_void_move_a_spectator_and_an_absent_rival_and_is_asked_before_forfeiting(desk):
    with ServerProcess() as server, bot(server, "Rival") as rival:
        address = parse_address(server.url)
        with (
            closing(NetworkThread(address, desk.profile.identity())) as online,
            closing(NetworkThread(address, None)) as watcher,
        ):
            screen = seated(desk, address, online)
            desk.wait(lambda: screen.frame and screen.frame.now_ms > 0, "play to begin")
            assert "go" in desk.sound.heard
            desk.wait(
                lambda: desk.says(f"you · {screen.frame.connection.rtt_of(screen.frame.seat)} ms"), "a round trip"
            )
            with watcher.session() as session:
                session.watch(screen.match.id, local_ms())
            with online.session():
                screen.match.play(Tap(), screen.match.time(local_ms()) + 20_000)
            desk.wait_text("A move did not count")
            desk.wait(lambda: "1" in words_in(desk.app.screens[screen].footer), "the count of spectators")
            rival.kill()
            desk.wait_text("away · ")

            desk.press("ESCAPE")
            desk.press("RETURN")
            assert screen.in_play
            desk.press("ESCAPE")
            desk.click("Forfeit")
            desk.wait_text("YOU LOSE")
            assert desk.sound.heard[-1] == "lose"
            assert desk.says("1 of your moves did not count")
            desk.wait_text("All time: won 0, drew 0, lost 1")
            assert Profile().load_replay(screen.match.id) == server.fetch(f"/api/matches/{screen.match.id}/replay")
            desk.click("Leave")
            assert desk.app.models == []


def test_a_match_picked_from_the_live_list_is_watched_to_the_servers_result_and_later_has_a_replay(desk):
    with ServerProcess("--match-seconds", 2) as server:
        address = parse_address(server.url)
        desk.open(LiveModel(desk.app, address))
        desk.wait_text("Nobody is playing")
        with bot(server, "Near"), bot(server, "Far"):
            desk.wait_text("Far")
            desk.click(server.get("/api/live")["matches"][0]["match"])
            screen = desk.top
            desk.wait(lambda: screen.report, "the result")
        [stored] = server.get("/api/matches")["matches"]
        assert screen.report.result.match == stored["match"]
        desk.click("Replay")
        assert isinstance(desk.top, ViewerModel)
    with ServerProcess() as server:
        desk.open(SpectateModel(desk.app, parse_address(server.url), stored["match"]))
        desk.click("Open the replay")
        desk.wait(lambda: isinstance(desk.top, ViewerModel), "the viewer")


def test_tv_mode_starts_muted_shows_how_to_join_and_outlives_a_restart_of_the_server(desk):
    with ServerProcess() as server:
        screen = desk.open(SpectateModel(desk.app, parse_address(server.url), tv=True))
        desk.wait_text("No rankings yet")
        assert desk.says(f"127.0.0.1:{server.port}")
        assert not desk.says("deadheat join")
        assert desk.sound.muted
        with bot(server, "Near"), bot(server, "Far"):
            desk.wait(lambda: screen.frame, "a match")
            server.kill()
    first = screen.match.id
    with ServerProcess("--port", server.port) as server, bot(server, "Near"), bot(server, "Far"):
        desk.wait(lambda: screen.frame and screen.match.id != first, "a match on the new server")
    desk.press("ESCAPE")
    assert not desk.sound.muted


@pytest.mark.linux
def test_the_demo_shows_its_two_bots_and_leaves_no_process_behind(desk):
    others = set(children_of(os.getpid()))
    desk.open(DemoModel(desk.app, "groove"))
    desk.wait(lambda: desk.says("Near") and desk.says("Far"), "the two bots")
    started = set(children_of(os.getpid())) - others
    assert len(started) == 3
    desk.press("ESCAPE")
    assert desk.app.models == []
    wait_until(lambda: not any(map(is_alive, started)), "the demo's processes to end")


@pytest.mark.parametrize("game", CATALOG)
def test_a_state_that_no_match_could_reach_ends_in_a_message(desk, game):
    frame = Recording.of(replay_of(game, limit_ms=20_000)).frame(5000)
    state = frame.step.state
    hollow = replace(state, **{name: () for name in state.__struct_fields__ if isinstance(getattr(state, name), tuple)})

    class Impossible(Source):
        trusted = False

        def frame(self, now):
            return replace(frame, seat=1, step=replace(frame.step, state=hollow))

    screen = MatchModel(desk.app)
    screen.show(Impossible())
    desk.open(screen)
    desk.wait_text("cannot reach")
    assert screen not in desk.app.models
