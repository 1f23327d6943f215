"""What each release stored opens whole."""

import json
import os
from contextlib import AsyncExitStack
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from deadheat_client.address import Address, parse_address
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.net.headless import connected
from deadheat_client.profile import Profile, read_replay_file
from deadheat_client.profile.progress import ProgressFolder
from deadheat_client.progress.history import History
from deadheat_client.session import Session
from deadheat_protocol import CATALOG
from deadheat_protocol.features.daily import AskDaily, Daily
from deadheat_protocol.features.fair_play import Held
from deadheat_protocol.features.social import Privacy
from deadheat_protocol.features.tournaments import TournamentReminder
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_protocol.names import plain_name
from tests.rigs.browser import Tab, launch_chromium, new_device, origin_of
from tests.rigs.processes import SERVER, ServerProcess, run, wait_until
from tests.rigs.redis import RedisServer
from tests.rigs.release import FIRST, FOLDER, SECOND, STORED, as_released, copy_of, read_json
from tests.rigs.sockets import dial, eventually, serve, set_clock
from tests.rigs.stores import KINDS

REPLAYS = sorted((STORED / "replays").iterdir())
FACTS = read_json(SECOND, "facts.json")
second_release = pytest.mark.parametrize("release", [SECOND])


@pytest.fixture(params=KINDS)
def new_store(request, tmp_path):
    if request.param == "sqlite":
        yield tmp_path / "new.sqlite"
        return
    with RedisServer(tmp_path / "redis") as redis:
        yield redis.url


def assert_whole(store, release):
    with ServerProcess("--store", store) as server:
        for target, said in read_json(release, "routes.json").items():
            assert as_released(server.get(target), said) == said, target
        for path in REPLAYS if release == FIRST else ():
            assert read_replay(server.fetch(f"/api/matches/{path.stem}/replay")) == read_replay_file(path)
        for match in FACTS["replays"] if release == SECOND else ():
            replay = read_replay(server.fetch(f"/api/matches/{match}/replay"))
            assert (replay.result.match, differences(replay.result, recompute(replay, CATALOG))) == (match, [])
    cases = run(*SERVER, "admin", "reports", "--json", "--store", store).stdout.splitlines()
    assert release == FIRST or [*map(json.loads, cases)] == FACTS["cases"]
    bans = run(*SERVER, "admin", "bans", "--store", store).stdout
    assert "Banned#" in bans
    assert "203.0.113.0/24" in bans


def test_a_released_store_gives_the_answers_that_it_gave(released_store, release):
    assert_whole(released_store, release)


def test_a_released_backup_gives_them_in_either_store(new_store, release):
    assert run(*SERVER, "admin", "import", FOLDER / release / "store.backup.gz", "--store", new_store).returncode == 0
    assert_whole(new_store, release)


def test_a_backup_of_a_store_that_has_not_been_upgraded_is_whole_too(released_store, release, tmp_path):
    backup, moved = tmp_path / "backup.gz", tmp_path / "moved.sqlite"
    assert run(*SERVER, "admin", "export", backup, "--store", released_store).returncode == 0
    assert run(*SERVER, "admin", "import", backup, "--store", moved).returncode == 0
    assert_whole(moved, release)


@second_release
async def test_players_find_their_blocks_holds_notices_room_tournament_and_tries(released_store, monkeypatch):
    set_clock(monkeypatch, FACTS["now"])
    people = {
        name: Identity(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key)), name)
        for name, key in FACTS["keys"].items()
    }
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(serve(store=released_store))
        sessions = {name: Session(parse_address(server.url), identity, local_ms()) for name, identity in people.items()}
        drivers = {name: await stack.enter_async_context(connected(session)) for name, session in sessions.items()}
        zoe, ada, bo, cy, rude, banned = sessions.values()
        drivers["Zoë"].tell(lambda: zoe.request(AskDaily()))
        await eventually(lambda: zoe.notices and zoe.news.latest(Daily) and bo.status.room and cy.news.latest(Held))
        await eventually(lambda: ada.news.latest(TournamentReminder) and rude.you and banned.failure)
        assert [each.you.id for each in (zoe, ada, bo, cy, rude)] == [each.id for each in people.values()][:5]
        privacy = zoe.news.latest(Privacy)
        assert (privacy.phrases, [each.id for each in privacy.blocked]) == (False, [people["Rude"].id])
        assert ada.news.latest(Privacy) == Privacy(challenges=False)
        # Ada had been told of her refunds, and Zoë had not.
        assert ([notice.code for notice in zoe.notices], [*ada.notices]) == (["refunded"], [])
        assert (cy.news.latest(Held), rude.you.name) == (Held(held=True), plain_name(rude.you.id))
        assert (bo.status.room.code, bo.status.room.played) == (FACTS["room"], 1)
        assert ada.news.latest(TournamentReminder).code == FACTS["tournaments"]["open"]
        assert zoe.news.latest(Daily).games[0].tries_left == 1


@pytest.mark.parametrize(("release", "old_id"), [(FIRST, "2k5aeduq6yvhecdm"), (SECOND, "67qlx4zxbgmeyy5j")])
async def test_a_released_key_logs_in_with_its_old_id(released_store, release, old_id, tmp_path):
    profile = Profile(copy_of("profile", tmp_path / "profile", release))
    async with serve(store=released_store) as server, dial(server) as wire:
        assert (await wire.log_in(profile.identity())).you.id == old_id


@second_release
def test_a_hold_that_the_release_made_can_be_cleared(released_store):
    assert "2 refunds taken back" in run(*SERVER, "admin", "clear", "Cy", "--store", released_store).stdout


def test_a_result_that_the_release_left_in_its_outbox_is_recorded_and_rated(released_store, release, tmp_path):
    outbox = copy_of("outbox", tmp_path / "outbox" / sha256(os.fsencode(released_store)).hexdigest()[:12], release)
    shown = read_json(release, "waiting.json")
    with ServerProcess("--store", released_store, "--data-dir", tmp_path) as server:
        wait_until(lambda: not [*outbox.glob("*.result")], "the outbox to empty")
        stored = server.get(f"/api/matches/{shown['match']}")
    assert [(p["id"], p["score"]) for p in stored["players"]] == [(p["id"], p["score"]) for p in shown["players"]]
    lines = read_json(release, "routes.json")["/api/rankings?game=breakpoint"]["players"]
    before = {line["id"]: line["rating"] for line in lines}
    assert [player["rating_before"] for player in stored["players"]] == [
        before[each["id"]] for each in shown["players"]
    ]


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


def test_a_released_profile_keeps_its_progress(tmp_path):
    profile = Profile(copy_of("profile", tmp_path / "profile", SECOND))
    history = History(ProgressFolder(profile.folder / "progress"), profile.notices)
    assert (profile.player_id, profile.preferences.name, profile.best("breakpoint-timed")) == (
        "67qlx4zxbgmeyy5j",
        "Mira",
        300,
    )
    assert [(played.mode, played.score) for played in history.everything()] == [("timed", 130), ("timed", 300)]
    assert (history.notes("breakpoint", "timed").best_score, len(profile.replays()), profile.notices) == (300, 2, [])


@pytest.mark.linux
def test_a_released_browsers_storage_and_its_saved_key_lead_to_its_player(tmp_path):
    stored, player_id = read_json(SECOND, "local-storage.json"), "em4kwbd3bq6gouxp"
    assert Profile(copy_of("saved-key.pem", tmp_path / "profile" / "key.pem", SECOND).parent).player_id == player_id
    with ServerProcess() as server, launch_chromium() as chromium:
        tab = Tab(new_device(chromium), origin_of(server))
        tab.page.add_init_script(f"Object.assign(localStorage, {json.dumps(stored)})")
        tab.open()
        (player,) = wait_until(lambda: server.get("/api/server")["players"])
        assert (player["id"], player["name"], tab.ask("top.profile.preferences.volume")) == (player_id, "Phone", 30)
        ((match, outcome),) = tab.ask("[(each.match, each.outcome) for each in top.platform.history.everything()]")
        assert (outcome, tab.ask("len(top.profile.load_replay(match)) > 0", match=match)) == ("lost", True)
        assert (tab.ask("top.profile.notices"), tab.faults) == ([], [])


@pytest.mark.parametrize("path", REPLAYS, ids=lambda path: path.stem)
def test_a_released_replay_verifies(path):
    replay = read_replay_file(path)
    assert differences(replay.result, recompute(replay, CATALOG)) == []
