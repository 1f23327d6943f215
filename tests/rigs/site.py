"""An evening's matches between bots, to be seen through the routes."""

import json
from functools import cache
from time import time

from msgspec import to_builtins
from msgspec.structs import replace

from deadheat_protocol import CATALOG, Setup, between
from deadheat_protocol.bots import make_bot
from deadheat_protocol.match.replay import Replay, recompute, rerun, write_replay
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.wire import api
from deadheat_server import features
from deadheat_server.config.settings import Settings
from deadheat_server.features.rooms.routes import add_routes
from deadheat_server.features.tv import routes as tv
from deadheat_server.records import Record
from deadheat_server.web import Site
from deadheat_server.web.request import Request
from tests.rigs.bouts import play
from tests.rigs.records import GAME, player, record
from tests.rigs.town import Town

HOSTILE = "<script>x()</script>"
MALLORY, ADA, OTHER_ADA = player(HOSTILE), player("Ada"), player("Ada", key="another Ada")
CROWD = (
    MALLORY,
    ADA,
    OTHER_ADA,
    player("W" * 20),
    player("山田太郎の反射神経はとても速いですよ本当"),
    player("ليلى 🎯"),
    player("\"'><img src=x>{{7}}"),
    player("Metronome", bot=True),
)


@cache
def played(game, *players, limit_ms=0):
    """The record of a match that bots played under these names, each seat further from the server than the last."""
    setup = Setup(1, 11, len(players), limit_ms)
    bout = play(CATALOG[game], setup, [make_bot(game, "hard", seed) for seed in range(len(players))])
    trips_ms = [20 + 230 * (seat % 2) + 7 * seat for seat in range(len(players))]
    moves = tuple(
        LoggedMove(m.stamp, m.seat, m.number, to_builtins(m.action), trips_ms[m.seat] // 2, trips_ms[m.seat])
        for m in bout.moves
    )
    outline = record(*players, game=game, at_s=int(time()), rated=len(players) == 2).result
    placings = tuple(replace(p, rtt_ms=trip_ms) for p, trip_ms in zip(outline.players, trips_ms, strict=True))
    replay = Replay(setup, replace(outline, players=placings), moves)
    replay = replace(replay, result=recompute(replay, CATALOG))
    return Record(replay.result, rerun(replay, CATALOG).story, write_replay(replay), listed=True)


def season(matches):
    """Duels among the crowd over the last few days, and then some newcomers' first matches."""
    records = []
    for n in range(matches):
        first = between(5, 0, n, 0, len(CROWD) - 1)
        second = (first + between(5, 1, n, 1, len(CROWD) - 1)) % len(CROWD)
        pair = CROWD[min(first, second)], CROWD[max(first, second)]
        records.append(record(*pair, places=(1, 2) if n % 4 else (2, 1), at_s=int(time()) - 1800 * (matches - n)))
    return records + [record(player(f"Guest {n}"), player(f"Visitor {n}"), at_s=int(time()) - 90) for n in range(8)]


LIVE = api.LiveMatch("live1", GAME, (api.LivePlayer(MALLORY.id, HOSTILE, 40), api.LivePlayer(ADA.id, "Ada", 0)), 3)


class Present:
    """Stands in for the lobby."""

    matches = (LIVE,)

    def live(self):
        return api.Live(self.matches)

    def live_match(self, match_id):
        return next((match for match in self.matches if match.match == match_id), None)

    def info(self):
        return api.ServerInfo("id", HOSTILE, 1, tuple(CATALOG), 2, (), (), False)


class Visitor:
    def __init__(self, store, **settings):
        self.store, self.present = store, Present()
        self._site = Site(store, self.present, CATALOG, Settings(**settings), features.FOLDERS)

    def open_room(self):
        """Give the site the routes of a simulated lobby that has one room, and return the room's code."""
        town = Town()
        (owner,) = town.room(1)
        add_routes(self._site, town.host.lobby)
        tv.add_routes(self._site, town.host.lobby)
        return owner.status.room.code

    async def get(self, target, address="127.0.0.1"):
        return await self._site.answer(Request(target, {"host": "example.test:7457"}, address))

    async def json(self, target):
        page = await self.get(target)
        assert (page.status, page.content_type) == (200, "application/json")
        return json.loads(page.body)

    async def refusal(self, target, **options):
        page = await self.get(target, **options)
        return page.status, json.loads(page.body)["code"]

    async def html(self, target, status=200):
        page = await self.get(target)
        assert (page.status, page.content_type) == (status, "text/html; charset=utf-8")
        return page.body.decode()
