"""The daily challenge on real servers and both stores: restarts, crashes, backups, routes and commands."""

import asyncio
import json
from contextlib import asynccontextmanager
from functools import partial
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from deadheat_client.address import parse_address
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.net.headless import connected, play_as_bot
from deadheat_client.session import Session
from deadheat_protocol import CATALOG
from deadheat_protocol.features.daily import AskDaily, Daily, StartTry
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import differences, read_replay, recompute
from deadheat_server import Server
from deadheat_server.core.stalls import Stalls
from deadheat_server.features.daily.day import Began, Day, Opened, Scored
from deadheat_server.features.daily.stored import summaries_of
from deadheat_server.records import JournalEvent
from tests.rigs import sockets
from tests.rigs.processes import SERVER, ServerProcess, run, run_client
from tests.rigs.records import player, record
from tests.rigs.sockets import eventually
from tests.rigs.stores import KINDS, opened, store_settings

GAME = "breakpoint"
FIRST_DAY, SECOND_DAY = "2031-03-09", "2031-03-10"


@pytest.fixture(params=KINDS)
def settings(request, tmp_path):
    with store_settings(request.param, tmp_path) as settings:
        yield replace(settings, match_seconds=3)


@pytest.fixture(autouse=True)
def never_overloaded(monkeypatch):
    """A server in the test's own process is held up by the test, and would then refuse tries."""
    monkeypatch.setattr(Stalls, "overloaded", False)


@pytest.fixture
def set_clock(monkeypatch):
    return partial(sockets.set_clock, monkeypatch)


def someone(name):
    return Identity(Ed25519PrivateKey.generate(), name)


class Visitor:
    def __init__(self, session, driver):
        self.session, self._driver = session, driver

    def ask(self, message):
        self._driver.tell(lambda: self.session.request(message))

    async def daily(self):
        self.session.news.forget(Daily)
        self.ask(AskDaily())
        await eventually(lambda: self.session.news.latest(Daily))
        return self.session.news.latest(Daily)

    async def begin_try(self):
        self._driver.tell(self.session.dismiss_match)
        self.ask(StartTry(GAME))
        await eventually(lambda: self.session.match and self.session.match.begin)

    async def leave(self):
        match = self.session.match
        self._driver.tell(match.leave)
        await eventually(lambda: match.ended and not self.session.status.seat)
        return match.ended.result

    async def leave_try(self):
        await self.begin_try()
        return await self.leave()


@asynccontextmanager
async def visiting(server, identity):
    session = Session(parse_address(server.url), identity, local_ms())
    async with connected(session) as driver:
        yield Visitor(session, driver)


async def fetch(server, target):
    """The status and the body."""

    def blocking():
        try:
            with urlopen(f"http://127.0.0.1:{server.port}{target}", timeout=60) as response:
                return response.status, response.read()
        except HTTPError as error:
            with error:
                return error.code, error.read()

    return await asyncio.to_thread(blocking)


async def get(server, target):
    return json.loads((await fetch(server, target))[1])


async def test_seeds_tries_and_boards_outlast_restarts_midnight_and_a_backup(settings, set_clock, tmp_path):
    ann, bob, cy = someone("ann"), someone("<b>bob"), someone("cy")
    set_clock(f"{FIRST_DAY}T12:00:00Z")
    async with Server(settings) as server, visiting(server, ann) as visitor:
        results = []
        await play_as_bot(
            parse_address(server.url), bob, GAME, skill="hard", seed=1, daily=True, on_result=results.append
        )
        (bobs,) = results
        assert (await visitor.leave_try()).seed == bobs.seed

    async with Server(settings) as server:
        closed = [f"/api/matches/{bobs.match}", f"/api/matches/{bobs.match}/replay", f"/matches/{bobs.match}"]
        async with visiting(server, ann) as visitor:
            assert (await visitor.leave_try()).seed == bobs.seed
            key = (await visitor.daily()).key
            for target in (*closed, *(f"{target}?key={key}" for target in closed)):
                status, body = await fetch(server, target)
                assert (status, str(bobs.seed).encode() in body) == (403, False)
        async with visiting(server, ann) as one, visiting(server, ann) as other:
            for visitor in (one, other):
                visitor.ask(StartTry(GAME))
            await eventually(lambda: one.session.failure or other.session.failure)
            last = other if one.session.failure else one
            await eventually(lambda: last.session.match and last.session.match.over and not last.session.status.seat)
            last.ask(StartTry(GAME))
            await eventually(lambda: "no_tries_left" in [notice.code for notice in last.session.notices])
        replay = read_replay((await fetch(server, f"{closed[1]}?key={key}"))[1])
        assert differences(bobs, recompute(replay, CATALOG)) == []
        assert (await get(server, f"/api/daily/pace/{bobs.match}"))["series"][-1][1] == bobs.players[0].score

        async with visiting(server, cy) as visitor:
            await visitor.begin_try()
            assert (await get(server, "/api/live"))["matches"] == []
            set_clock(f"{SECOND_DAY}T00:00:01Z")
            assert (await visitor.leave()).daily == FIRST_DAY
            assert (await visitor.leave_try()).seed != bobs.seed
        assert [(await fetch(server, target))[0] for target in closed] == [200] * 3
        assert (await get(server, "/api/matches"))["total"] == 0
        assert (await get(server, f"/api/rankings?game={GAME}"))["total"] == 0
        assert [line["name"] for line in (await get(server, f"/api/daily?game={GAME}"))["players"]] == ["cy"]
        board = await get(server, f"/api/daily?game={GAME}&date={FIRST_DAY}")

    line = {"rank": 1, "id": bob.id, "name": "<b>bob", "bot": False, "score": bobs.players[0].score}
    assert board | {"players": board["players"][:1]} == {
        "game": GAME,
        "date": FIRST_DAY,
        "total": 3,
        "players": [line | {"match": bobs.match}],
    }
    backup, restored = tmp_path / "backup.gz", replace(settings, store=str(tmp_path / "restored.sqlite"))
    for action, store in (("export", settings.store), ("import", restored.store)):
        assert (await asyncio.to_thread(run, *SERVER, "admin", action, backup, "--store", store)).returncode == 0
    set_clock("2031-04-01T00:00:00Z")
    async with Server(restored) as server:
        assert await get(server, f"/api/daily?game={GAME}&date={FIRST_DAY}") == board
        days = (await get(server, f"/api/daily/winners?game={GAME}"))["days"]
        assert [(day["date"], day["players"][0]["id"]) for day in days] == [(SECOND_DAY, cy.id), (FIRST_DAY, bob.id)]
        status, page = await fetch(server, f"/daily?game={GAME}&date={FIRST_DAY}&offset=900")
        assert (status, b"&lt;b&gt;bob" in page, f"/matches/{bobs.match}".encode() in page) == (200, True, True)


async def play_day(server, set_clock, date, *scorers):
    set_clock(f"{date}T12:00:00Z")
    for identity, skill in scorers:
        await play_as_bot(parse_address(server.url), identity, GAME, skill=skill, seed=1, daily=True)
        # A player has the result a moment before the lobby does.
        async with asyncio.timeout(60):
            while identity.id not in str(await get(server, f"/api/daily?game={GAME}")):  # noqa: ASYNC110
                await asyncio.sleep(0.05)


async def winners(server, query=f"game={GAME}"):
    page = await get(server, f"/api/daily/winners?{query}")
    return page["total"], [(day["date"], day["total"], day["players"][0]["name"]) for day in page["days"]]


async def until_summarised(store, date):
    async with asyncio.timeout(60):
        while not await store.document(summaries_of(GAME), date):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_a_days_winner_is_right_after_the_clock_steps_a_day_forward_and_back(settings, set_clock):
    async with opened(settings) as store:
        async with Server(settings) as server:
            set_clock(f"{FIRST_DAY}T12:00:00Z")
            async with visiting(server, someone("early")) as visitor:
                await visitor.leave_try()
            set_clock(f"{SECOND_DAY}T12:00:00Z")
            await until_summarised(store, FIRST_DAY)
            assert await winners(server) == (1, [(FIRST_DAY, 1, "early")])
            await play_day(server, set_clock, FIRST_DAY, (someone("better"), "hard"))
            assert await winners(server) == (0, [])
            set_clock(f"{SECOND_DAY}T00:00:01Z")
            assert await winners(server) == (1, [(FIRST_DAY, 2, "better")])
        set_clock("2031-04-01T00:00:00Z")
        async with Server(settings) as server:
            assert await winners(server) == (1, [(FIRST_DAY, 2, "better")])


async def test_winners_are_paged_by_that_games_days_and_follow_holds_with_no_day_read_again(settings, monkeypatch):
    ann, bob = player("ann"), player("bob")
    async with opened(settings) as store:
        await store.record_result(record(ann, bob))
        for number in range(1, 21):
            game = "groove" if number <= 3 else GAME
            events = [Opened(b"secret"), Began("a", game, ann), Scored("a", 9), Began("b", game, bob), Scored("b", 5)]
            packed = [JournalEvent(str(n), codec.pack(event)) for n, event in enumerate(events)]
            await store.replace_stream(f"daily/2020-01-{number:02}", packed)
        async with Server(settings) as server:
            assert await winners(server, "game=groove&limit=2") == (
                3,
                [("2020-01-03", 2, "ann"), ("2020-01-02", 2, "ann")],
            )
            monkeypatch.setattr(Day, "apply", None)
            await store.hold(ann.id, 0)
            await eventually(lambda: server._lobby.lobby.moderation.held)
            assert await winners(server, "game=groove&offset=2") == (3, [("2020-01-01", 1, "bob")])
            board = await get(server, "/api/daily?game=groove&date=2020-01-01")
            assert [(line["rank"], line["name"]) for line in board["players"]] == [(1, "bob")]


async def test_the_days_winner_keeps_their_replay_however_many_tries_follow(settings, set_clock):
    async with Server(replace(settings, keep_replays=1)) as server:
        await play_day(server, set_clock, FIRST_DAY, (someone("winner"), "hard"))
        async with visiting(server, someone("other")) as visitor:
            others = [await visitor.leave_try() for _ in range(3)]
        set_clock(f"{SECOND_DAY}T12:00:00Z")
        (day,) = (await get(server, f"/api/daily/winners?game={GAME}"))["days"]
        matches = day["players"][0]["match"], others[0].match
        assert [(await fetch(server, f"/api/matches/{match}/replay"))[0] for match in matches] == [200, 404]


async def test_try_is_given_back_after_the_server_is_killed(settings):
    ann, arguments = someone("ann"), ("--store", settings.store, "--data-dir", settings.data_dir)
    with await asyncio.to_thread(ServerProcess, *arguments) as server:
        async with visiting(server, ann) as visitor:
            await visitor.leave_try()
            await visitor.begin_try()
            assert (await visitor.daily()).games[0].tries_left == 1
            server.kill()
    with await asyncio.to_thread(ServerProcess, *arguments) as server:
        async with visiting(server, ann) as visitor:
            await visitor.daily()
            await eventually(lambda: visitor.session.news.latest(Daily).games[0].tries_left == 2)


def test_bot_prints_its_try_and_routes_name_what_is_wrong_with_a_request():
    with ServerProcess("--match-seconds", "2") as server:
        played = run_client("bot", server.url, "--game", GAME, "--daily", "--json")
        result = json.loads(played.stdout)
        (line,) = server.get(f"/api/daily?game={GAME}&date={result['daily']}")["players"]
        assert (played.returncode, line["match"], line["bot"]) == (0, result["match"], True)
        assert server.get("/api/daily?game=groove&date=1999-12-31")["players"] == []
        for query, word in [("", "game="), ("game=chess", "chess"), ("game=groove&date=2026-02-30", "2026-02-30")]:
            with pytest.raises(HTTPError) as refusal:
                server.get(f"/api/daily?{query}")
            with refusal.value as answer:
                assert (answer.code, word in json.load(answer)["error"]) == (400, True)
