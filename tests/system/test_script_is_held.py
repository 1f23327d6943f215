"""On a real public server, a script beats an honest player, and it does not stand."""

import asyncio
from itertools import repeat

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from deadheat_client.address import parse_address
from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.net.headless import connected, fly
from deadheat_client.session import Session
from deadheat_protocol.bots import make_bot
from deadheat_protocol.features.fair_play import Held
from deadheat_server import Settings
from tests.rigs.pressers import GroovePresser
from tests.rigs.processes import SERVER, ServerProcess, run, wait_until
from tests.rigs.records import all_records, ratings_from
from tests.rigs.redis import RedisServer, free_port
from tests.rigs.sockets import eventually
from tests.rigs.stores import opened

pytestmark = pytest.mark.linux

GAME = "groove"
SCRIPT, HONEST = (Identity(Ed25519PrivateKey.generate(), name, bot=False) for name in ("Script", "Honest"))


def public_server(store, folder):
    port = free_port()
    public = "--port", port, "--public-url", f"ws://127.0.0.1:{port}", "--rate-same-address"
    # Twenty seconds have just enough bursts to hold a script for one match.
    return ServerProcess(*public, "--store", store, "--data-dir", folder, "--match-seconds", 20)


def admin(store, *arguments):
    done = run(*SERVER, "admin", *arguments, "--store", store)
    assert done.returncode == 0, done.stderr
    return done.stdout


def ratings(server):
    return {line["name"]: line["rating"] for line in server.get(f"/api/rankings?game={GAME}")["players"]}


async def recomputed(location):
    """The ratings that follow from a store's results and rulings alone."""
    async with opened(Settings(store=str(location))) as store:
        worked_out = ratings_from([record.result for record in await all_records(store)], await store.rulings())
    return {identity.name: worked_out[GAME, identity.id] for identity in (SCRIPT, HONEST)}


def session_of(server, identity):
    return Session(parse_address(server.url), identity, local_ms())


async def duel(server):
    async def play(identity, bot):
        session = session_of(server, identity)
        pilot = Autopilot(session, GAME, lambda game: bot)
        async with connected(session) as connection:
            await fly(pilot, connection)
        return pilot.results[0]

    return (await asyncio.gather(play(SCRIPT, GroovePresser(repeat(1))), play(HONEST, make_bot(GAME, "medium", 1))))[0]


def killed_after_a_full_duel(tmp_path):
    """On a busy machine a stall can unrate a match or void some presses. Then start again, with an empty store."""
    for attempt in range(5):
        folder = tmp_path / f"attempt-{attempt}"
        folder.mkdir()
        with public_server(folder / "store.sqlite", folder) as server:
            result = asyncio.run(duel(server))
            server.kill()
        if result.rated and any(player.id == SCRIPT.id and player.moves >= 19 for player in result.players):
            return folder, result
    pytest.fail(f"No duel was rated with all of the script's presses. The last: {result}")


async def told(server, identity, code):
    """Log in, wait for a notice, and say whether the player is held."""
    session = session_of(server, identity)
    async with connected(session):
        await eventually(lambda: code in [notice.code for notice in session.notices])
        return session.news.latest(Held).held


def test_script_is_held_and_its_opponent_refunded_through_a_kill_and_a_backup_until_it_is_cleared(tmp_path):
    folder, result = killed_after_a_full_duel(tmp_path)
    sqlite, backup = folder / "store.sqlite", tmp_path / "backup.gz"
    won = {player.name: player.rating_after for player in result.players}
    assert won["Script"] > 1500 > won["Honest"]

    with public_server(sqlite, folder) as server:
        wait_until(lambda: server.get(f"/api/players/{SCRIPT.id}")["held"], "the hold")
        assert ratings(server) == {"Honest": 1500}
        assert asyncio.run(recomputed(sqlite))["Honest"] == 1500
        assert asyncio.run(told(server, SCRIPT, "held"))
        assert not asyncio.run(told(server, HONEST, "refunded"))
        admin(sqlite, "export", backup)

    with RedisServer(tmp_path / "redis") as redis:
        admin(redis.url, "import", backup)
        with public_server(redis.url, tmp_path / "other") as server:
            assert ratings(server) == {"Honest": 1500}
            assert f"/matches/{result.match}" in admin(redis.url, "reports")
            admin(redis.url, "clear", "Script")
            assert not asyncio.run(told(server, SCRIPT, "cleared"))
            assert not asyncio.run(told(server, HONEST, "refund_undone"))
            assert ratings(server) == won
            assert not server.get(f"/api/players/{SCRIPT.id}")["held"]
        assert asyncio.run(recomputed(redis.url)) == won
