"""The client's commands as real processes, against a real server process."""

import json
import os
import signal
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from deadheat_client.identity import Identity
from deadheat_client.profile import Profile
from deadheat_protocol.match.replay import read_replay, write_replay
from tests.rigs.processes import (
    ServerProcess,
    children_of,
    is_alive,
    refusing_port,
    run_client,
    start_client,
    wait_until,
)


def only_object(finished):
    assert finished.returncode == 0, finished.stderr
    (line,) = finished.stdout.splitlines()
    return json.loads(line)


def bot(server, *options):
    return start_client("bot", server.url, "--game", "breakpoint", "--json", *options)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A server on which two bots have played one match, with a watcher who was there before them."""
    folder = tmp_path_factory.mktemp("played")
    with (
        ServerProcess("--match-seconds", "3", "--data-dir", folder) as server,
        start_client("watch", server.url, "--json") as watcher,
    ):
        watcher.wait_for("waiting for a match")
        with (
            bot(server, "--name", "山田", "--profile", folder / "profile", "--skill", "hard") as left,
            bot(server, "--lag", "120", "--jitter", "2") as right,
        ):
            assert [process.wait() for process in (left, right, watcher)] == [0, 0, 0]
            printed = [process.objects() for process in (left, right, watcher)]
        result = printed[0][0]
        replay = folder / "match.dhr"
        replay.write_bytes(server.fetch(f"/api/matches/{result['match']}/replay"))
        yield SimpleNamespace(server=server, printed=printed, result=result, replay=replay, folder=folder)


# One worker plays the match that these share.
@pytest.mark.xdist_group("played")
class TestAfterAMatch:
    def test_both_bots_and_the_watcher_print_the_stored_result(self, played):
        stored = played.server.get(f"/api/matches/{played.result['match']}")
        assert played.printed == [[stored]] * 3
        assert (stored["end"], stored["rated"]) == ("finished", True)

    def test_lag_lengthens_the_round_trip(self, played):
        # On Windows a timer can be 16 ms early, each way.
        assert {player["name"]: player["rtt_ms"] for player in played.result["players"]}["Medium Bot"] >= 80

    def test_a_named_bot_has_its_kept_identity_and_not_the_players(self, played):
        profile = Profile(played.folder / "profile")
        ids = {player["name"]: player["id"] for player in played.result["players"]}
        assert ids["山田"] == Identity(profile.bot_key("山田"), "山田").id != profile.identity().id

    def test_watching_a_match_that_is_over_prints_its_result(self, played):
        assert only_object(run_client("watch", played.server.url, played.result["match"], "--json")) == played.result

    @pytest.mark.parametrize("what", [["nosuchid"], ["--room", "KRMX"]])
    def test_watching_what_is_not_there_fails_with_one_line(self, played, what):
        finished = run_client("watch", played.server.url, *what, "--json")
        assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (1, "", 1)

    def test_rankings_are_as_the_route_gives_them(self, played):
        printed = only_object(run_client("rankings", played.server.url, "--game", "breakpoint", "--json"))
        assert printed == played.server.get("/api/rankings?game=breakpoint")
        assert printed["total"] == 2

    def test_rankings_print_on_a_terminal_that_knows_only_ascii(self, played):
        finished = run_client("rankings", played.server.url, "--game", "breakpoint", env={"PYTHONIOENCODING": "ascii"})
        assert (finished.returncode, finished.stderr) == (0, "")
        assert "?? (bot)" in finished.stdout

    def test_a_closed_pipe_ends_a_command_quietly(self, played):
        reading, writing = os.pipe()
        os.close(reading)
        finished = run_client("rankings", played.server.url, "--game", "breakpoint", stdout=writing)
        os.close(writing)
        assert (finished.returncode, finished.stderr) == (1, "")

    def test_the_replay_verifies_and_gives_the_live_result(self, played):
        unrated = [player | {"rating_before": None, "rating_after": None} for player in played.result["players"]]
        verified = only_object(run_client("replay", played.replay, "--verify", "--json"))
        assert verified == played.result | {"players": unrated}

    def test_a_replay_with_a_changed_score_fails_and_prints_the_true_one(self, played, tmp_path):
        replay = read_replay(played.replay.read_bytes())
        first, second = replay.result.players
        forged = replace(replay.result, players=(replace(first, score=first.score + 1), second))
        (tmp_path / "forged.dhr").write_bytes(write_replay(replace(replay, result=forged)))
        finished = run_client("replay", tmp_path / "forged.dhr", "--verify", "--json")
        assert finished.returncode == 1
        assert f"score is recorded as {first.score + 1} but works out as {first.score}\n" in finished.stderr
        assert json.loads(finished.stdout)["players"][0]["score"] == first.score


@pytest.mark.linux
def test_endless_bots_play_on_in_a_new_room_which_can_be_watched_until_ctrl_c():
    with ServerProcess("--match-seconds", "1") as server, bot(server, "--room", "new", "--matches", "0") as owner:
        code = owner.wait_for("in room")[-4:]
        with bot(server, "--room", code.lower(), "--matches", "0"):
            watched = only_object(run_client("watch", server.url, "--room", code, "--json"))
            wait_until(lambda: len(owner.objects()) >= 2 and watched in owner.objects(), "a second match")
            owner.signal(signal.SIGINT)
            assert owner.wait() == 1
        assert owner.stderr == f"in room {code}\ndeadheat: interrupted\n"
        assert len({player["id"] for player in watched["players"]}) == 2


@pytest.mark.parametrize("command", [["bot", "--game", "groove"], ["rankings", "--game", "groove"], ["watch"]])
def test_a_refused_connection_is_one_line(command):
    with refusing_port() as port:
        finished = run_client(*command, f"127.0.0.1:{port}", "--json")
    assert (finished.returncode, finished.stdout) == (1, "")
    assert finished.stderr == (
        f"deadheat: 127.0.0.1 refused the connection on port {port}; check that the server is running there\n"
    )


def test_the_demo_plays_a_rated_match_over_a_slow_link_and_keeps_nothing(home, tmp_path):
    # The user's own store is for the server that they run by hand.
    env = {"TMPDIR": tmp_path, "DEADHEAT_STORE": tmp_path / "mine.db"}
    result = only_object(run_client("demo", "--game", "pendulum", "--match-seconds", "2", "--json", env=env))
    assert (result["game"], result["end"]) == ("pendulum", "finished")
    assert {player["name"]: player["rtt_ms"] for player in result["players"]}["Far"] >= 210
    assert [*home.iterdir(), *tmp_path.iterdir()] == []


@pytest.mark.linux
def test_the_demo_is_text_where_there_is_no_display():
    no_display = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"])
    finished = run_client("demo", "--match-seconds", "3", env=no_display)
    result, *_, rankings = finished.stdout.split("\n\n")
    assert (finished.returncode, result.count("(bot)")) == (0, 2)
    assert rankings.startswith("Breakpoint rankings: 2 of 2")


@pytest.mark.linux
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_no_child_and_no_file_outlives_the_client(tmp_path, ending):
    with start_client("demo", "--match-seconds", "600", "--json", env={"TMPDIR": tmp_path}) as client:
        client.wait_for("playing")
        children = children_of(client.process.pid)
        assert len(children) == 3
        client.signal(signal.Signals[ending])
        wait_until(lambda: not any(map(is_alive, children)), "the children to end", timeout_s=30)
        assert "Traceback" not in client.stderr
    assert list(tmp_path.iterdir()) == []
