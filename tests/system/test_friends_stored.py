"""Friends on real servers and both stores: a request across restarts, and the Friends view of the boards."""

from time import time

import pytest
from msgspec.structs import replace

from deadheat_protocol.features.friends import AddFriend, Circle
from deadheat_protocol.features.social import Inbox, Privacy, SetPrivacy
from deadheat_protocol.formats import codec
from deadheat_server import Server
from deadheat_server.core.stalls import Stalls
from deadheat_server.documents import put
from deadheat_server.features.daily.board import Summary
from deadheat_server.features.daily.stored import summaries_of
from tests.rigs.records import GAME, player, record
from tests.rigs.sockets import eventually
from tests.rigs.stores import KINDS, opened, store_settings
from tests.system.test_daily_stored import fetch, get, someone, visiting


@pytest.fixture(params=KINDS)
def settings(request, tmp_path, monkeypatch):
    monkeypatch.setattr(Stalls, "overloaded", False)
    with store_settings(request.param, tmp_path) as settings:
        yield replace(settings, match_seconds=3)


async def hears(visitor, kind, holds):
    await eventually(lambda: (message := visitor.session.news.latest(kind)) and holds(message))


async def test_a_request_and_the_choice_to_hide_outlast_restarts(settings):
    ann, bob = someone("ann"), someone("bob")
    async with Server(settings) as server, visiting(server, bob) as visitor:
        visitor.ask(SetPrivacy(listed=False))
        await hears(visitor, Privacy, lambda privacy: privacy.listed is False)
        async with visiting(server, ann) as asker:
            asker.ask(AddFriend(bob.id))
            await hears(visitor, Inbox, lambda inbox: inbox.items)
            assert [each["name"] for each in (await get(server, "/api/server"))["players"]] == ["ann"]
    async with Server(settings) as server, visiting(server, bob) as visitor:
        await hears(visitor, Inbox, lambda inbox: [item.sender.name for item in inbox.items] == ["ann"])
        assert (await get(server, "/api/server"))["players"] == []
        visitor.ask(AddFriend(ann.id))
        await hears(visitor, Inbox, lambda inbox: not inbox.items)
    async with Server(settings) as server, visiting(server, ann) as visitor:
        await hears(visitor, Circle, lambda circle: circle == Circle((bob.id,)))


async def test_boards_narrow_to_some_players_and_keep_their_ranks(settings):
    ann, bob, cy = people = [player(name) for name in ("ann", "bob", "cy")]
    day = Summary(*zip(*((p.id, p.name, False, 90 - n, f"m{n}") for n, p in enumerate(people)), strict=True))
    async with opened(settings) as store:
        await store.record_results([record(*pair, at_s=int(time())) for pair in ((ann, bob), (bob, cy), (ann, cy))])
        await store.change_documents([put(summaries_of(GAME), "2020-01-01", codec.pack(day))])
    async with Server(settings) as server:
        among = f"game={GAME}&players={cy.id},{ann.id},nobody"
        for target in (f"/api/rankings/among?{among}", f"/api/daily?date=2020-01-01&{among}"):
            board = await get(server, target)
            assert [(line["rank"], line["name"]) for line in board["players"]] == [(1, "ann"), (3, "cy")]
            assert (await fetch(server, f"{target},no%20id"))[0] == 400
        dee, eve = someone("dee"), someone("eve")
        for identity in (dee, eve):
            async with visiting(server, identity) as visitor:
                await visitor.leave_try()
        today = await get(server, f"/api/daily?game={GAME}&players={eve.id}")
        assert (today["total"], [line["name"] for line in today["players"]]) == (1, ["eve"])
