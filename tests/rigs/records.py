"""Made-up matches to put in a store, and the ratings that a store's matches should give."""

from datetime import UTC, datetime
from itertools import count

from msgspec.structs import replace

from deadheat_protocol.match.replay import Replay, write_replay
from deadheat_protocol.match.results import Placing, Player, Result
from deadheat_protocol.match.story import Form, Story
from deadheat_protocol.rules import Setup
from deadheat_protocol.wire.login import player_id
from deadheat_server.records import Record
from deadheat_server.store.ratings.glicko import Rating, after_absence, rate

GAME = "breakpoint"
NOON_S = 1_798_200_000

_numbers = count(1)


def player(name, key=None, bot=False):
    return Player(player_id((key or name).encode()), name, bot)


def record(*players, places=None, game=GAME, at_s=NOON_S, rated=True, listed=True, end="finished", match=None, **more):
    """A match that the players finished in the order given, unless `places` says otherwise. `more` is the result's."""
    places = [None] * len(players) if end == "aborted" else places or range(1, len(players) + 1)
    placings = tuple(
        Placing(p.id, p.name, p.bot, place, 1000 - 100 * (place or 0), 20, 0, 30)
        for p, place in zip(players, places, strict=True)
    )
    ended_at = datetime.fromtimestamp(at_s, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    result = Result(match or f"m{next(_numbers):07}", game, 1, 7, rated, end, ended_at, placings, **more)
    story = Story(60_000, tuple(((30_000, p.score),) for p in placings), (Form(1, 2, 250, 0),) * len(players), ())
    return Record(result, story, write_replay(Replay(Setup(1, 7, len(players)), result, ())), listed)


async def all_records(store):
    return await store.records(0, await store.record_count() + 1)


def ratings_from(results, rulings=()):
    """Each (game, player id)'s rating after these duels, worked out afresh. Checks the ratings in each on the way.

    With `rulings`, the results must be all of the store's.
    """
    ratings, played_s = {}, {}
    for number, result in enumerate([*results, None]):
        for ruling in (ruling for ruling in rulings if ruling.after_matches == number):
            for refund in ruling.refunds:
                rating = ratings[refund.game, refund.player]
                value = rating.value + (refund.points if ruling.held else -refund.points)
                ratings[refund.game, refund.player] = replace(rating, value=value)
        if result is None or not result.rated:
            continue
        at_s = datetime.fromisoformat(result.ended_at).timestamp()
        keys = [(result.game, seat.id) for seat in result.players]
        days_away = [max(0, int(at_s - played_s.get(key, at_s)) // 86_400) for key in keys]
        before = [after_absence(ratings.get(key, Rating()), days) for key, days in zip(keys, days_away, strict=True)]
        for own, other in ((0, 1), (1, 0)):
            seat, rival = result.players[own], result.players[other]
            score = 0.5 if seat.place == rival.place else float(seat.place < rival.place)
            after = ratings[keys[own]] = rate(before[own], [(before[other], score)])
            played_s[keys[own]] = max(at_s, played_s.get(keys[own], 0))
            assert (seat.rating_before, seat.rating_after) == (round(before[own].value, 1), round(after.value, 1))
    return {key: round(rating.value, 1) for key, rating in ratings.items()}
