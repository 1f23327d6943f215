"""Seasons in the store: a tally for each month, and how far the results have been counted into them."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from time import time

import msgspec
from msgspec import Struct

from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.features.seasons import SeasonLine
from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.names import plain_name
from deadheat_server.documents import DocumentChange, DocumentKind, put
from deadheat_server.features.daily.board import Eligibility
from deadheat_server.features.daily.stored import read_summary, summaries_of
from deadheat_server.features.seasons.table import Line, Table, month_of
from deadheat_server.features.seasons.tally import Tally, held_at
from deadheat_server.records import Moderation, as_shown
from deadheat_server.store import Store

TALLIES = "seasons/tallies"
"""The owner of the tallies, each of which is named by its month."""
COUNTED = "seasons/counted"
"""The owner of the cursor, and of an empty mark for each tournament that has been counted, named by its code."""
BATCH = 200
SETTLING_MS = 600_000
"""How long after a month's end its champions are named, so that its last daily boards and results are in."""
MOST_CHAMPIONS = 10


class Cursor(Struct, frozen=True):
    """How many stored matches have been counted, and the id of the last, which shows whether they are the same ones."""

    count: int = 0
    match: str = ""


CURSOR = DocumentKind("cursor", Cursor, Cursor())


async def count_results(store: Store) -> tuple[bool, list[str]]:
    """Count the next batch of results. Returns whether more may wait, and the months whose tallies got some."""
    cursor = CURSOR.read(await store.document(COUNTED, CURSOR.name))
    results = [each.result for each in await store.records(max(0, cursor.count - 1), BATCH, replays=False)]
    if cursor.count and (not results or results.pop(0).match != cursor.match):
        await store.change_documents([put(COUNTED, CURSOR.name, None)])
        return True, []
    if not results:
        return False, []
    by_month: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.rated:
            by_month[result.ended_at[:7]].append(result)
    moved = Cursor(cursor.count + len(results), results[-1].match)
    changes = [_change(month, partial(_add_results, each)) for month, each in by_month.items()]
    await store.change_documents([*changes, CURSOR.change(COUNTED, lambda _: moved)])
    return len(results) >= BATCH - 1, [*by_month]


async def count_tournament(store: Store, tournament: Tournament) -> str:
    """Count a tournament that is over, and return its month."""
    month, changes = held_at(tournament)[:7], [put(COUNTED, tournament.tournament, b"\xc0")]
    if tournament.listed and tournament.state == "finished":
        changes.append(_change(month, lambda tally: tally.add_tournament(tournament)))
    await store.change_documents(changes)
    return month


async def months(store: Store, games: Iterable[str]) -> list[str]:
    """The months in which anything was played for a season, the newest first."""
    found = set(await store.document_names(TALLIES))
    for game in games:
        found.update(day[:7] for day in await store.document_names(summaries_of(game)))
    return sorted(found, reverse=True)


async def read_table(store: Store, month: str, games: Iterable[str], eligibility: Eligibility) -> Table:
    tally, days = await store.document(TALLIES, month), [f"{month}-{day:02}" for day in range(1, 32)]
    boards = {game: map(read_summary, (await store.documents(summaries_of(game), days)).values()) for game in games}
    return await asyncio.to_thread(lambda: Table(_read_tally(tally), boards, eligibility))


async def named(store: Store, lines: Sequence[Line], moderation: Moderation) -> tuple[SeasonLine, ...]:
    """Lines of a table with their players' present names."""
    shown = []
    for line in lines:
        known = await store.player(line.id) or Player(line.id, plain_name(line.id), bot=False)
        player = as_shown(known, moderation.names)
        shown.append(SeasonLine(line.rank, player.id, player.name, player.bot, *line[2:]))
    return tuple(shown)


async def champions(store: Store, month: str, *, bots: bool = False) -> list[Player]:
    """The players who share the top of a month's table. There are none until the month is over."""
    if month >= month_of(int(time() * 1000) - SETTLING_MS):
        return []
    moderation = await store.moderation()
    table = await read_table(store, month, CATALOG, Eligibility(moderation, bots))
    top = [line for line in table.lines[:MOST_CHAMPIONS] if line.rank == 1]
    return [Player(line.id, line.name, line.bot) for line in await named(store, top, moderation)]


def _read_tally(data: bytes | None) -> Tally:
    return DocumentKind("", Tally, Tally()).read(data)


def _add_results(results: Iterable[Result], tally: Tally) -> None:
    for result in results:
        tally.add_result(result)


def _change(month: str, add: Callable[[Tally], None]) -> DocumentChange:
    def edit(data: bytes | None) -> bytes:
        add(tally := _read_tally(data))
        return msgspec.msgpack.encode(tally, order="deterministic")

    return DocumentChange(TALLIES, month, edit)
