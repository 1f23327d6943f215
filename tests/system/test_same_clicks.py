"""The promise, over real sockets."""

import asyncio

import pytest

from deadheat_client.address import Address
from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.clock import local_ms
from deadheat_client.net.headless import connected, fly
from deadheat_client.net.link import Link
from deadheat_client.session import Session
from deadheat_protocol.bots import make_bot
from deadheat_protocol.catalog import CATALOG
from tests.rigs.processes import ServerProcess
from tests.rigs.sockets import new_identity


async def play(server, game, name, seed, link):
    session = Session(Address("127.0.0.1", server.port), new_identity(name, bot=True), local_ms())
    pilot, matches = Autopilot(session, game, lambda game: make_bot(game, "hard", seed)), set()
    async with connected(session, link) as connection, asyncio.timeout(90):
        await fly(pilot, connection, lambda: matches.add(session.match))
    (match,) = matches - {None}
    assert (match.desyncs, match.voids) == (0, 0)
    return next(player for player in pilot.results[0].players if player.name == name)


@pytest.mark.parametrize("game", CATALOG)
async def test_seeded_bots_score_the_same_with_no_delay_and_at_300_ms(game):
    flags = "--seed", "5", "--match-seconds", "8", "--temporary"
    with ServerProcess(*flags) as near, ServerProcess(*flags) as far:
        left, right, far_left, far_right = await asyncio.gather(
            play(near, game, "left", 1, None),
            play(near, game, "right", 2, None),
            play(far, game, "left", 1, Link.of(300)),
            play(far, game, "right", 2, None),
        )
    assert left.score + right.score > 0
    assert far_left.rtt_ms >= 300
    for one, other in ((left, far_left), (right, far_right)):
        assert (one.score, one.moves, one.place, 0) == (other.score, other.moves, other.place, other.voided)
