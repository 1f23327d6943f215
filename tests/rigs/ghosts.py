"""Stored matches whose seats can be raced."""

from functools import cache
from itertools import count

from msgspec import to_builtins
from msgspec.structs import replace

from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.bots import make_bot
from deadheat_protocol.match.replay import Replay, read_replay, recompute, rerun, write_replay
from deadheat_protocol.match.story import LoggedMove
from deadheat_server.records import Record
from tests.rigs.bouts import play
from tests.rigs.records import record
from tests.rigs.replays import Tracked

_numbers = count(1)


@cache
def _bots_play(game, setup):
    bots = [Tracked(make_bot(game, "hard", seat)) for seat in range(setup.seats)]
    bout = play(CATALOG[game], setup, bots)
    moves = tuple(LoggedMove(m.stamp, m.seat, m.number, to_builtins(m.action), 10, 20) for m in bout.moves)
    return moves, tuple(bytes(bot.track) for bot in bots)


def played_record(*players, game="pendulum", seed=11, version=None, ratings=(), listed=True, left=False, limit_ms=8000):
    """The record of a match that bots played under these names. With `left`, seat 0 is marked as having left."""
    setup = Setup(version or CATALOG[game].version, seed, len(players), limit_ms)
    moves, tracks = _bots_play(game, setup)
    outline = record(*players, game=game, rated=False, match=f"ghost{next(_numbers)}").result
    placings = [*outline.players]
    placings[0] = replace(placings[0], left=left)
    for seat, rating in enumerate(ratings):
        placings[seat] = replace(placings[seat], rating_after=rating)
    replay = Replay(setup, replace(outline, players=tuple(placings)), moves, pointers=tracks)
    replay = replace(replay, result=recompute(replay, CATALOG))
    return Record(replay.result, rerun(replay, CATALOG).story, write_replay(replay), listed)


def stored_duel(town, *players, **options):
    """Put a `played_record` in a town's store, and return its replay."""
    town.host.records.append(made := played_record(*players, **options))
    return read_replay(made.replay)
