"""A season's table against one worked out afresh from the stored results, and the club's pages."""

import io
import json
from collections import Counter, defaultdict
from random import Random

import icalendar
import pytest
from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_server import features
from deadheat_server.config.settings import Settings
from deadheat_server.features.daily.board import Eligibility, Scores
from deadheat_server.features.daily.stored import save_summaries
from deadheat_server.features.seasons import jobs, routes, stored
from deadheat_server.features.seasons.table import Table
from deadheat_server.features.seasons.tally import Tally
from deadheat_server.features.tournaments import routes as tournament_routes
from deadheat_server.records import Moderation
from deadheat_server.store.backup import restore_backup, write_backup
from deadheat_server.web import Site
from deadheat_server.web.request import Request
from tests.rigs.records import GAME, all_records, player, record
from tests.rigs.site import Present
from tests.rigs.stores import KINDS, opened, store_settings
from tests.rigs.tournaments import Hall

MONTH, FIRST_S, DAY_S = "2026-03", 1_772_323_200, 86_400


async def play_month(store, players, skills, weights, duels, seed=1):
    """Duels and daily boards, which go by skill and some luck. `weights` is how much each player plays."""
    random = Random(seed)

    def form(who):
        return round(random.gauss(skills[players.index(who)], 150))

    for day in range(1, 32):
        at_s, date, board, records = FIRST_S + (day - 1) * DAY_S, f"{MONTH}-{day:02}", Scores(), []
        for who, weight in zip(players, weights, strict=True):
            if random.random() < weight / 10:
                records.append(record(who, places=[1], at_s=at_s, daily=date))
                result = records[-1].result
                score = form(who)
                records[-1] = replace(
                    records[-1], result=replace(result, players=(replace(result.players[0], score=score),))
                )
                board.add(who, score, result.match)
        for _ in range(duels):
            if len(pair := dict.fromkeys(random.choices(players, weights, k=2))) == 2:
                records.append(record(*sorted(pair, key=form, reverse=True), at_s=at_s))
        await store.record_results(records)
        await save_summaries(store, date, {GAME: board.summary()}, Eligibility(Moderation(), bots=True))


async def table_of(store):
    while (await stored.count_results(store))[0]:
        pass
    table = await stored.read_table(store, MONTH, CATALOG, Eligibility(await store.moderation(), bots=True))
    return {line.id: (line.rank, line.points) for line in table.lines}


async def afresh(store):
    """The table by the rules in docs/club.md, with none of the server's code."""
    moderation, ratings = await store.moderation(), {}
    boards, beaten, dailies = defaultdict(dict), defaultdict(set), defaultdict(list)
    for result in (each.result for each in await all_records(store) if each.result.ended_at.startswith(MONTH)):
        first = result.players[0]
        if not result.daily:
            ratings |= {each.id: each.rating_after for each in result.players if result.rated}
        if moderation.is_barred(first.id):
            continue
        if result.daily:
            boards[result.daily][first.id] = first.score
        elif result.rated:
            beaten[first.id].add(result.players[1].id)
    for scores in boards.values():
        for who, score in scores.items():
            above = sum(other > score for other in scores.values())
            dailies[who].append((50, 42, 36, 30, 25, 20, 16, 13, 10, 7, 4)[min(above, 10)])
    points = Counter({who: min(5, len(own)) * sum(own) // len(own) for who, own in dailies.items()})
    for who, opponents in beaten.items():
        points[who] += min(10, len(opponents)) * min(50, max(2, (ratings[who] - 1200) // 20))
    return {who: (1 + sum(other > own for other in points.values()), own) for who, own in points.items()}


@pytest.mark.parametrize("kind", KINDS)
async def test_the_table_follows_from_the_results_through_moderation_and_a_backup(kind, tmp_path):
    players = [player(f"p{number}") for number in range(14)]
    club = players, range(1400, 1680, 20), [5] * 14, 4
    backup = io.BytesIO()
    with store_settings(kind, tmp_path) as settings:
        async with opened(settings) as store:
            await play_month(store, *club)
            await store.record_results([record(*players[:2], at_s=FIRST_S - 1)])
            tables = [await table_of(store)]
            assert tables[0] == await afresh(store)
            for change in (
                lambda: store.hold(players[-1].id, FIRST_S),
                lambda: store.record_results([record(players[-1], players[0], at_s=FIRST_S)]),
                lambda: store.clear(players[-1].id, FIRST_S),
                lambda: store.ban_player(players[-2].id, banned=True),
                lambda: store.forget_player(players[-3].id),
            ):
                await change()
                tables.append(await table_of(store))
                assert tables[-1] == await afresh(store)
            assert ([len(table) for table in tables], tables[3]) == ([14, 13, 13, 14, 13, 12], tables[0])
            contents, _ = await write_backup(store, backup)
    backup.seek(0)
    async with opened(Settings(store=str(tmp_path / "new.sqlite"), data_dir=str(tmp_path))) as store:
        await restore_backup(store, backup, contents)
        assert await table_of(store) == tables[-1]
        await store.change_documents([stored.CURSOR.change(stored.COUNTED, lambda _: stored.Cursor(5, "other"))])
        assert await table_of(store) == tables[-1]
        assert {tables[-1][each.id][0] for each in await stored.champions(store, MONTH)} == {1}


async def test_in_a_club_of_eighty_the_best_finish_above_a_weaker_player_who_plays_ten_times_as_much(tmp_path):
    players, grinder = [player(f"p{number}") for number in range(80)], 55
    weights = [30 if number == grinder else 3 for number in range(80)]
    with store_settings("sqlite", tmp_path) as settings:
        async with opened(settings) as store:
            await play_month(store, players, range(1100, 1900, 10), weights, duels=35)
            table = await table_of(store)
    assert max(table[best.id][0] for best in players[-5:]) < table[players[grinder].id][0]
    assert table[players[grinder].id][0] == pytest.approx(80 - grinder, abs=7)


def test_playing_a_weaker_game_as_well_costs_no_points():
    def win(loser, game, rating):
        result = record(ann, loser, game=game).result
        tally.add_result(replace(result, players=tuple(replace(p, rating_after=rating) for p in result.players)))

    def board(*order):
        scores = Scores()
        for score, who in enumerate(reversed(order)):
            scores.add(who, score, "m")
        return scores.summary()

    (ann, bob, cy), tally = map(player, ("ann", "bob", "cy")), Tally()
    for each in [(bob, GAME, 2000), (bob, GAME, 1800), (bob, "groove", 1400), (cy, "groove", 1400)]:
        win(*each)
    boards = {GAME: [board(ann, bob)] * 5, "groove": [board(bob, ann)] * 9}
    line = Table(tally, boards, Eligibility(Moderation(), bots=True)).by_player[ann.id]
    assert (line.daily, line.wins) == (5 * 50, 30 + 10)


async def test_an_official_tournament_is_in_the_calendar_and_then_in_the_season_and_on_its_winners_profile(tmp_path):
    hall = Hall()
    owner = hall.visitor("owner")
    hall.host.lobby.moderate(Moderation(moderators=frozenset([owner.identity.id])), 0)
    when = {"starts_at": "2000-01-01T00:00:20Z", "repeat": "weekly"}
    hall.create("knockout", organiser=owner, title="<b>Cup</b>; one", first_to=1, **when)
    hall.organise("add_bots", "hard", 2)
    cup, lobby = hall.code, hall.host.lobby
    hall.create(listed=False, title="Secret", starts_at=when["starts_at"]).code = cup
    with store_settings("sqlite", tmp_path) as settings:
        async with opened(settings) as store:
            site = Site(store, Present(), CATALOG, settings, features.FOLDERS)
            for each in (routes, tournament_routes):
                each.add_routes(site, lobby)

            async def get(target, status=200):
                page = await site.answer(Request(target, {"host": "club.test"}, "127.0.0.1"))
                assert page.status == status
                return page.body.decode()

            before = icalendar.Calendar.from_ical(await get("/calendar.ics")).events
            assert [(each["summary"], each.start.day) for each in before][:2] == [
                ("<b>Cup</b>; one", 1),
                ("<b>Cup</b>; one", 8),
            ]
            home = await get("/")
            assert ("&lt;b&gt;Cup" in home, "Secret" in home, len(before)) == (True, False, 9)
            winner = hall.finish().standings[0]
            after = icalendar.Calendar.from_ical(await get("/calendar.ics")).events
            assert ({each.uid for each in before} < {each.uid for each in after}, len(after)) == (True, 10)
            await store.record_results(hall.host.records)
            (job,) = jobs.jobs(store, lobby, None)
            while await job.step() < jobs.POLL_S:
                pass
            season = json.loads(await get("/api/seasons/2000-01?limit=1"))
            assert (season["total"], [(p["rank"], p["name"], p["points"]) for p in season["players"]]) == (
                2,
                [(1, winner.name, 100)],
            )
            assert winner.name in await get("/seasons")
            assert "&lt;b&gt;Cup" in await get(f"/players/{winner.id}")
            page = await get(f"/tournaments/{cup}")
            assert ("The next one" in page, page.count(f'href="/players/{winner.id}"')) == (True, 3)
            assert "Nobody earned" in await get("/seasons/1999-12")
            await get("/api/seasons/2000-13", 404)
