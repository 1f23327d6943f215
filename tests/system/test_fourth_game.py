"""A game that the server has never heard of plays over real sockets, once both sides are handed its rules."""

import asyncio

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from deadheat_client.address import parse_address
from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.net.api import Api
from deadheat_client.net.headless import connected, fly
from deadheat_client.session import Session
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_server import Server, Settings
from tests.rigs.snap import Snap, SnapBot

CATALOG = {"snap": Snap()}


async def play_snap(address, name, reaction_ms):
    session = Session(address, Identity(Ed25519PrivateKey.generate(), name, bot=True), local_ms(), CATALOG)
    pilot = Autopilot(session, "snap", lambda game: SnapBot(reaction_ms))
    async with connected(session) as connection:
        await fly(pilot, connection)
    return pilot.results[0]


async def test_fourth_game_is_queued_played_stored_and_replayed_by_an_unchanged_server(tmp_path):
    async with (
        asyncio.timeout(60),
        Server(Settings(port=0, data_dir=str(tmp_path), match_seconds=3), CATALOG) as server,
    ):
        address = parse_address(server.url)
        result, same = await asyncio.gather(play_snap(address, "Quick", 200), play_snap(address, "Slow", 300))
        rankings = await asyncio.to_thread(Api(address).rankings, "snap")
        replay = read_replay(await asyncio.to_thread(Api(address).replay, result.match))
    assert result == same
    assert {player.name: (player.place, player.score) for player in result.players} == {
        "Quick": (1, 3 * 800),
        "Slow": (2, 3 * 700),
    }
    assert [player.name for player in rankings.players] == ["Quick", "Slow"]
    assert differences(result, recompute(replay, CATALOG)) == []
