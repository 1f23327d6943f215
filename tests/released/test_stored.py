"""What the release stored opens whole."""

import json
import os
from hashlib import sha256

import pytest

from deadheat_client.address import Address
from deadheat_client.profile import Profile, read_replay_file
from deadheat_protocol import CATALOG
from deadheat_protocol.replay import differences, read_replay, recompute
from tests.rigs.processes import SERVER, ServerProcess, run, wait_until
from tests.rigs.redis import RedisServer
from tests.rigs.release import ROUTES, STORED, as_released, copy_of
from tests.rigs.stores import KINDS

REPLAYS = sorted((STORED / "replays").iterdir())


@pytest.fixture(params=KINDS)
def new_store(request, tmp_path):
    if request.param == "sqlite":
        yield tmp_path / "new.sqlite"
        return
    with RedisServer(tmp_path / "redis") as redis:
        yield redis.url


def assert_whole(store):
    with ServerProcess("--store", store) as server:
        for target, said in ROUTES.items():
            assert as_released(server.get(target), said) == said, target
        for path in REPLAYS:
            assert read_replay(server.fetch(f"/api/matches/{path.stem}/replay")) == read_replay_file(path)
    bans = run(*SERVER, "admin", "bans", "--store", store).stdout
    assert "Banned#" in bans
    assert "203.0.113.0/24" in bans


def test_a_released_store_gives_the_answers_that_it_gave(released_store):
    assert_whole(released_store)


def test_a_released_backup_gives_them_in_either_store(new_store):
    assert run(*SERVER, "admin", "import", STORED / "store.backup.gz", "--store", new_store).returncode == 0
    assert_whole(new_store)


def test_a_result_that_the_release_left_in_its_outbox_is_recorded_and_rated(released_store, tmp_path):
    outbox = copy_of("outbox", tmp_path / "outbox" / sha256(os.fsencode(released_store)).hexdigest()[:12])
    shown = json.loads((STORED / "waiting.json").read_bytes())
    with ServerProcess("--store", released_store, "--data-dir", tmp_path) as server:
        wait_until(lambda: not [*outbox.glob("*.result")], "the outbox to empty")
        stored = server.get(f"/api/matches/{shown['match']}")
    assert [(p["id"], p["score"]) for p in stored["players"]] == [(p["id"], p["score"]) for p in shown["players"]]
    before = {line["id"]: line["rating"] for line in ROUTES["/api/rankings?game=breakpoint"]["players"]}
    assert {player["id"]: player["rating_before"] for player in stored["players"]} == before


def test_a_released_profile_keeps_its_key_settings_bests_servers_and_replays(tmp_path):
    profile = Profile(copy_of("profile", tmp_path / "profile"))
    chosen = profile.preferences
    assert profile.identity().id == "2k5aeduq6yvhecdm"
    assert (chosen.name, chosen.volume, chosen.audio_offset_ms, chosen.frame_cap) == ("Zoë", 40, -35, 144)
    assert (chosen.bindings, chosen.reduced_flashing) == ({"groove.0": 30}, True)
    assert [profile.best(game) for game in ("breakpoint", "pendulum", "groove")] == [4210, 7315, 18800]
    assert profile.recent_servers == ("play.example.org",)
    assert profile.was_secure(Address("play.example.org", 443, secure=True))
    assert [path.name for path in profile.replays()] == ["match-rhabhhzxuq.dhr"]
    assert not profile.notices


@pytest.mark.parametrize("path", REPLAYS, ids=lambda path: path.stem)
def test_a_released_replay_verifies(path):
    replay = read_replay_file(path)
    assert differences(replay.result, recompute(replay, CATALOG)) == []
