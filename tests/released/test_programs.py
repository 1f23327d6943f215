"""The release's client and server work with today's."""

import sys

import pytest

from tests.rigs.processes import ServerProcess, run, run_client, start_client, wait_until


def test_the_release_is_what_runs(release):
    code = "import deadheat_client as c, deadheat_server as s; print(c.__file__, s.__file__, sep=chr(10))"
    paths = run(sys.executable, "-c", code, env=release).stdout.splitlines()
    assert [path.startswith(str(release["PYTHONPATH"])) for path in paths] == [True, True]


@pytest.fixture(params=["today's server", "the released server"])
def server(request, release):
    with ServerProcess("--match-seconds", 4, env=None if request.param == "today's server" else release) as server:
        yield server


def bot(server, game, *more, env=None):
    return start_client("bot", server.url, "--game", game, "--json", *more, env=env)


def test_a_released_client_and_todays_duel_watch_and_read_the_rankings(server, release, tmp_path):
    with bot(server, "breakpoint", env=release) as old, bot(server, "breakpoint") as new:
        match = wait_until(lambda: server.get("/api/live")["matches"] or old.objects())[0]["match"]
        watched = [run_client("watch", server.url, match, "--json", env=env) for env in (release, None)]
        assert [old.wait(), new.wait(), *(each.returncode for each in watched)] == [0, 0, 0, 0]
        (result,), (same,) = old.objects(), new.objects()
    assert (result["end"], result["rated"]) == ("finished", True)
    assert [player["score"] for player in result["players"]] == [player["score"] for player in same["players"]]
    assert all(match in each.stdout for each in watched)
    (tmp_path / "match.dhr").write_bytes(server.fetch(f"/api/matches/{match}/replay"))
    for env in (release, None):
        assert run_client("replay", tmp_path / "match.dhr", "--verify", env=env).returncode == 0
        assert "2 of 2" in run_client("rankings", server.url, "--game", "breakpoint", env=env).stdout


@pytest.mark.parametrize("owner_is_released", [True, False])
def test_they_share_a_room(server, release, owner_is_released):
    owners, guests = (release, None) if owner_is_released else (None, release)
    with bot(server, "groove", "--room", "new", env=owners) as owner:
        code = owner.wait_for("in room").split()[-1]
        with bot(server, "groove", "--room", code, env=guests) as guest:
            assert [owner.wait(), guest.wait()] == [0, 0]
            assert owner.objects()[0]["match"] == guest.objects()[0]["match"]
