"""A made-up year of a busy server, or a share of one, as a SQLite store for other benchmarks."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from time import time

from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_protocol.features.social import Privacy
from deadheat_protocol.features.tournaments import Plan
from deadheat_protocol.formats import codec
from deadheat_protocol.names import CODE_LETTERS
from deadheat_server import Settings
from deadheat_server.documents import put
from deadheat_server.features.daily import day
from deadheat_server.features.social.privacy import PRIVACY
from deadheat_server.features.tournaments import events
from deadheat_server.features.tournaments.feature import RECENT
from deadheat_server.features.tournaments.log import CURRENT, PAST
from deadheat_server.features.tournaments.record import TournamentRecord
from deadheat_server.records import JournalEvent
from deadheat_server.store import KnownPlayer
from tests.rigs.processes import ServerProcess
from tests.rigs.records import player, record
from tests.rigs.stores import opened

PLAYERS, RESULTS, DAYS, DAILY_PLAYERS, TOURNAMENTS, HEAVY_MATCHES = 20_000, 200_000, 365, 500, 500, 10_000
ENTRANTS = 16
HEAVY = player("Heavy")
"""The player of `HEAVY_MATCHES`, who wins most of them, against opponents from the whole server."""
DAY_S = 86_400
_AT_ONCE = 1000


def person(number):
    return player(f"Guest {number}")


def code_of(number):
    """Tournament 0 is the oldest."""
    return "".join(CODE_LETTERS[number // len(CODE_LETTERS) ** place % len(CODE_LETTERS)] for place in range(4))


def date_of(days_ago):
    return datetime.fromtimestamp(time() - days_ago * DAY_S, UTC).date().isoformat()


async def make_year(path: Path, share: float) -> None:
    """Fill the store, and then run a server on it until that has summarised what is finished, as it would have."""
    random, people = Random(1), [person(number) for number in range(round(share * PLAYERS))]
    async with opened(Settings(store=str(path))) as store:
        await store.put_players([KnownPlayer(p.id, p.name, False, "203.0.113.7", int(time())) for p in people])
        await store.change_documents([put(p.id, PRIVACY.name, codec.pack(Privacy(phrases=False))) for p in people[::2]])
        await _add_results(store, random, people, share)
        for days_ago in range(round(share * DAYS)):
            await _put(store, day.STREAM_PREFIX + date_of(days_ago), _day(random, people))
        count = round(share * TOURNAMENTS)
        for number in range(count):
            prefix = PAST if number < count - RECENT else CURRENT
            await _put(store, prefix + code_of(number), _tournament(random, people, code_of(number)))
    with ServerProcess("--store", path, "--data-dir", path.with_suffix(".data")) as server:
        await asyncio.to_thread(server.wait_for_health, 200)


async def _add_results(store, random, people, share):
    count, games = round(share * RESULTS), [*CATALOG]
    began_s, length_s = int(time() - share * DAYS * DAY_S), int(share * DAYS * DAY_S)
    for start in range(0, count, _AT_ONCE):
        records = []
        for number in range(start, min(count, start + _AT_ONCE)):
            pair = random.sample(people, 2)
            if number % (RESULTS // HEAVY_MATCHES) == 0:
                pair[random.random() < 0.2] = HEAVY
            made = record(
                *pair, game=games[number % len(games)], at_s=began_s + length_s * number // count, match=f"y{number}"
            )
            records.append(replace(made, story=replace(made.story, attempts=((250, None),) * 2)))
        await store.record_results(records)
    # The audit has been through them all.
    await store.replace_stream("fair-play/audited", [JournalEvent("next", codec.pack(count))])


async def _put(store, stream, stream_events):
    await store.replace_stream(stream, [JournalEvent(str(n), codec.pack(each)) for n, each in enumerate(stream_events)])


def _day(random, people):
    yield day.Opened(random.randbytes(day.SECRET_BYTES))
    for who in random.sample(people, DAILY_PLAYERS):
        match = random.randbytes(5).hex()
        yield day.Began(match, "breakpoint", who)
        yield day.Scored(match, random.randrange(10_000))


def _tournament(random, people, code):
    history = [events.Created(Plan("knockout", ("breakpoint",), first_to=1), people[0], f"{date_of(1)}T12:00:00Z")]
    state = TournamentRecord(code, history[0])

    def add(event):
        state.apply(event)
        history.append(event)

    for who in random.sample(people, ENTRANTS):
        add(events.Entered(who, 1500))
    add(events.Started())
    while state.round < state.rounds:
        add(events.RoundBegan(()))
        for index, fixture in state.undecided().items():
            add(events.Ordered(match := random.randbytes(5).hex(), index))
            add(events.Played(match, tuple(fixture.players), (1, 2), (900, 800)))
    add(events.Finished())
    return history
