"""The moderator's page, on a real server: who can reach it, and its buttons in a real browser."""

import asyncio
from itertools import repeat
from urllib.parse import urlencode

import pytest
import urllib3
from msgspec.structs import replace

from deadheat_protocol import codec
from deadheat_server import Server
from deadheat_server.core.fair_play.cases import CASES_STREAM, Reported
from deadheat_server.web.moderator_routes import GUESSES
from tests.rigs.pressers import SUSPECT, record_of, replays_by
from tests.rigs.records import GAME, NOON_S, record
from tests.rigs.site import ADA, MALLORY
from tests.rigs.stores import opened

SECRET = "correct horse battery stäple"


async def fill(settings):
    async with opened(settings) as store:
        await store.record_results([*map(record_of, replays_by(GAME, repeat(1), 2, players=(SUSPECT, ADA)))])
        met = await store.record_result(record(MALLORY, ADA))
        for target, complaint, match in ((MALLORY, "name", met.match), (SUSPECT, "cheating", "breakpoint1")):
            await store.append(CASES_STREAM, complaint, codec.pack(Reported(target.id, NOON_S, ADA, complaint, match)))


async def ask(server, method, headers=None, **fields):
    url, body = f"http://127.0.0.1:{server.port}/moderate", urlencode(fields) or None
    response = await asyncio.to_thread(urllib3.request, method, url, body=body, headers=headers, retries=False)
    return response.status, response.data.decode()


@pytest.fixture
async def server(settings):
    await fill(settings)
    async with Server(replace(settings, moderator_secret=SECRET)) as server:
        yield server


async def test_without_a_secret_there_is_no_page(settings):
    async with Server(settings) as server:
        assert [(await ask(server, "GET"))[0], (await ask(server, "POST", secret=""))[0]] == [404, 404]


async def test_nobody_without_the_secret_sees_or_does_anything(server, store):
    ban = {"action": "ban", "player": ADA.id}
    answers = [await ask(server, "GET")]
    answers += [await ask(server, "POST", **ban, **given) for given in ({}, {"secret": SECRET[:-1]})]
    answers += [
        await ask(server, "POST", {"Origin": origin}, **ban, secret=SECRET) for origin in ("http://other.test", "null")
    ]
    assert [status for status, _ in answers] == [200, 403, 403, 403, 403]
    assert not any(SUSPECT.id in text or MALLORY.id in text or SECRET in text for _, text in answers)
    assert not (await store.moderation()).players
    assert (await ask(server, "POST", **ban, secret=f"{SECRET} "))[0] == 200
    assert (await store.moderation()).players == {ADA.id}


async def test_guessing_is_cut_short_and_the_right_secret_costs_no_guess(server):
    assert {(await ask(server, "POST", secret=SECRET))[0] for _ in range(GUESSES + 1)} == {200}
    assert {(await ask(server, "POST", secret=n))[0] for n in range(GUESSES)} == {403}
    assert (await ask(server, "POST", secret=SECRET))[0] == 429


@pytest.mark.parametrize(
    ("action", "player", "status"), [("kick", ADA.id, 400), ("ban", "nobody", 404), ("ban", "\0", 404)]
)
async def test_action_that_makes_no_sense_is_refused(server, action, player, status):
    assert (await ask(server, "POST", secret=SECRET, action=action, player=player))[0] == status
