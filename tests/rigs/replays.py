"""Replays of matches between bots, made without a server."""

from functools import cache

import msgspec
from msgspec.structs import replace

from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.bots import make_bot
from deadheat_protocol.match.pointers import SAMPLE_MS, pack_sample
from deadheat_protocol.match.replay import Replay, recompute
from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.match.story import LoggedMove
from tests.rigs.bouts import play

NAMES = ("Ada", "W" * 20, "東京の稲妻ランナー選手権大会二十文字です", "نور", "Zoë 🎯", "Ada", "Ольга", "<b>x</b>")
TRIPS_MS = (12, 250, 40, 80, 150, 20, 300, 60)


class Tracked:
    """A bot that notes its pointer as it goes."""

    def __init__(self, bot):
        self.bot, self.track = bot, bytearray()

    def think(self, world, at_ms):
        while (sample_ms := len(self.track) // 2 * SAMPLE_MS) <= at_ms:
            self.track += pack_sample(self.bot.pointer(sample_ms))
        return self.bot.think(world, at_ms)


@cache
def replay_of(game, seats=2, *, seed=7, limit_ms=0, skill="hard", match="m1"):
    rules = CATALOG[game]
    setup = Setup(rules.version, seed, seats, limit_ms)
    bots = [Tracked(make_bot(game, skill, seed + seat)) for seat in range(seats)]
    moves = tuple(
        LoggedMove(m.stamp, m.seat, m.number, msgspec.to_builtins(m.action), TRIPS_MS[m.seat] // 2, TRIPS_MS[m.seat])
        for m in play(rules, setup, bots).moves
    )
    players = tuple(Placing(f"{seat}abc", NAMES[seat], False, None, 0, 0, 0, TRIPS_MS[seat]) for seat in range(seats))
    result = Result(match, game, rules.version, seed, False, "finished", "2026-03-01T18:04:11Z", players)
    draft = Replay(setup, result, moves, pointers=tuple(bytes(bot.track) for bot in bots))
    return replace(draft, result=recompute(draft, CATALOG))
