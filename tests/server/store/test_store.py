"""Players, matches, rankings and moderation."""

import asyncio
import sqlite3
from contextlib import closing
from random import Random
from time import time

import pytest
import redis
from msgspec.structs import replace

from deadheat_protocol.names import plain_name, tag
from deadheat_protocol.wire.api import HISTORY_POINTS, HeadToHead
from deadheat_server.records import Account, Moderation
from deadheat_server.store import StoreError, open_store
from deadheat_server.store.ratings.standings import DAY_S
from tests.rigs.records import GAME, NOON_S, all_records, player, ratings_from, record
from tests.rigs.stores import opened

ADA, BO, CY, DI = (player(name) for name in ("Ada", "Bo", "Cy", "Di"))


async def ranked_names(store, now_s=NOON_S):
    return [line.name for line in (await store.rankings(GAME, 0, 50, now_s)).players]


def series(first, second, matches, **options):
    """The first player wins two in three."""
    return [record(first, second, places=(2, 1) if n % 3 == 2 else (1, 2), **options) for n in range(matches)]


async def test_a_new_store_is_empty(store):
    assert (await store.rankings(GAME, 0, 50, NOON_S)).total == 0
    assert (await store.matches(0, 50)).total == await store.record_count() == 0
    assert await store.moderation() == Moderation()
    assert await store.player(ADA.id) is await store.standing(GAME, ADA.id, NOON_S) is None
    assert await store.stored_match("nothing") is await store.replay("nothing") is None
    assert await store.players("", 10) == await store.records(0, 10) == await store.record_results([]) == []
    assert await store.taken_names([]) == {}


async def test_signing_in_creates_a_player_only_when_asked(store):
    assert await store.sign_in(ADA, "10.0.0.1", create=False) is None
    assert await store.sign_in(ADA, "10.0.0.1", create=True) == Account({}, new=True)
    assert await store.sign_in(replace(ADA, name="Åda 🎯"), "10.0.0.2", create=False) == Account({}, new=False)
    await store.record_result(record(ADA, BO))
    known = await store.player(ADA.id)
    assert (known.name, known.address) == ("Åda 🎯", "10.0.0.2")
    assert (await store.sign_in(BO, "::1", create=False)).ratings == {GAME: pytest.approx(1337.7, abs=0.05)}


async def test_a_rated_result_moves_both_ratings_in_its_game_alone(store):
    match = record(ADA, BO)
    result = await store.record_result(match)
    assert [(p.rating_before, p.rating_after) for p in result.players] == [(1500, 1662.3), (1500, 1337.7)]
    first, second = (await store.rankings(GAME, 0, 50, NOON_S)).players
    assert (first.rank, first.id, first.rating, first.deviation, first.provisional) == (1, ADA.id, 1662.3, 290.3, True)
    assert (second.rank, second.played, second.won, second.drawn, second.lost) == (2, 1, 0, 0, 1)
    assert (await store.rankings("groove", 0, 50, NOON_S)).total == 0
    report = await store.stored_match(result.match)
    assert (report.result, report.story, report.has_replay) == (result, match.story, True)
    assert await store.replay(result.match) == match.replay


@pytest.mark.parametrize("options", [{"rated": False}, {"end": "aborted"}])
async def test_unrated_and_aborted_matches_are_kept_and_move_nothing(store, options):
    match = record(ADA, BO, **options)
    assert await store.record_result(match) == match.result
    assert (await store.matches(0, 50)).matches == (match.result,)
    assert await ranked_names(store) == []
    assert await store.rating_history(GAME, ADA.id) == ()


async def test_a_match_is_recorded_once_however_often_it_is_offered(store):
    match = record(ADA, BO)
    results = await asyncio.gather(*(store.record_result(match) for _ in range(40)))
    await store.record_result(record(BO, ADA))
    results += await store.record_results([match, match])
    assert len(set(results)) == 1
    assert await store.record_count() == (await store.standing(GAME, ADA.id, NOON_S)).played == 2


async def test_two_of_a_players_matches_recorded_at_once_both_count(settings):
    matches = [record(ADA, player(f"rival {n}"), places=(1 + n % 2, 2 - n % 2)) for n in range(24)]

    async def write(share):
        async with opened(settings) as writer:
            for match in share:
                await writer.record_result(match)

    # Four writers open the new store together, and each match is offered by two of them.
    await asyncio.gather(write(matches[::2]), write(matches[1::2]), write(matches[:12]), write(matches[12:]))
    async with opened(settings) as store:
        results = [entry.result for entry in await all_records(store)]
        line = await store.standing(GAME, ADA.id, NOON_S)
    assert sorted(result.match for result in results) == [match.result.match for match in matches]
    assert (line.played, line.rating) == (24, ratings_from(results)[GAME, ADA.id])


async def test_a_call_can_be_cancelled_at_any_step_and_the_store_still_works(store):
    match = record(ADA, BO)
    for steps in range(60):
        recording = asyncio.create_task(store.record_result(match))
        for _ in range(steps):
            await asyncio.sleep(0)
        was_running = recording.cancel()
        await asyncio.wait([recording])
        assert recording.cancelled() == was_running
    await store.record_result(match)
    assert (await store.standing(GAME, ADA.id, NOON_S)).played == 1


async def test_a_batch_with_a_result_that_cannot_be_kept_records_nothing(store):
    bad = record(CY, DI)
    with pytest.raises(OverflowError):
        await store.record_results([record(ADA, BO), replace(bad, result=replace(bad.result, seed=2**70))])
    assert (await store.record_count(), await ranked_names(store), await store.player(ADA.id)) == (0, [], None)


async def test_provisional_ratings_come_after_established_ones(store):
    await store.record_results([*series(ADA, BO, 21), record(CY, DI)])
    lines = (await store.rankings(GAME, 0, 50, NOON_S)).players
    assert [(line.name, line.provisional) for line in lines] == [("Ada", 0), ("Bo", 0), ("Cy", 1), ("Di", 1)]
    assert lines[2].rating > lines[0].rating


async def test_absence_widens_the_deviation_shown_and_the_order_follows_on_the_day(store):
    await store.record_results([*series(ADA, BO, 21), record(CY, DI)])
    deviations = []
    for day in range(80):
        now_s = NOON_S + day * DAY_S
        ada = await store.standing(GAME, ADA.id, now_s)
        assert ada.provisional == (ada.deviation > 110)
        assert ada.rank == (2 if ada.provisional else 1)
        assert (await store.rankings(GAME, ada.rank - 1, 1, now_s)).players == (ada,)
        deviations.append(ada.deviation)
    assert deviations == sorted(set(deviations))
    assert deviations[0] < 110 < deviations[-1]

    await store.record_results(series(ADA, BO, 12, at_s=now_s))
    assert await ranked_names(store, now_s) == ["Ada", "Bo", "Cy", "Di"]
    assert (await store.standing(GAME, ADA.id, now_s)).rating == ratings_from(
        entry.result for entry in await all_records(store)
    )[GAME, ADA.id]


async def test_reading_the_rankings_under_a_wrong_clock_changes_nothing(store):
    await store.record_results([*series(ADA, BO, 21), record(CY, DI)])
    assert await ranked_names(store, NOON_S + 365 * DAY_S) == ["Cy", "Ada", "Bo", "Di"]
    assert (await store.standing(GAME, ADA.id, NOON_S + 365 * DAY_S)).rank == 2
    assert await ranked_names(store) == ["Ada", "Bo", "Cy", "Di"]


async def test_the_order_is_the_same_whatever_the_clock_said_at_the_last_upkeep(store):
    random, crowd, today_s = Random(5), [player(f"p{n}") for n in range(24)], int(time())
    for days_ago in (150, 100, 60, 20, 0):
        at_s, active = today_s - days_ago * DAY_S, random.sample(crowd, 8)
        await store.record_results([record(*random.sample(active, 2), at_s=at_s) for _ in range(90)])
    moments = [today_s + days * DAY_S for days in (-200, -30, 0, 40, 400)]
    before = [await store.rankings(GAME, 0, 50, now_s) for now_s in moments]
    assert len({tuple(line.id for line in whole.players) for whole in before}) > 3
    await store.check()
    for now_s, whole in zip(moments, before, strict=True):
        order = [(line.provisional, -line.rating) for line in whole.players]
        assert order == sorted(order)
        for offset, line in enumerate(whole.players):
            assert (await store.rankings(GAME, offset, 2, now_s)).players == whole.players[offset : offset + 2]
            assert await store.standing(GAME, line.id, now_s) == line


async def test_pages_of_rankings_join_up_and_agree_with_each_players_rank(store):
    await store.record_results([record(player(f"w{n}"), player(f"l{n}")) for n in range(6)])
    pages = [await store.rankings(GAME, offset, 5, NOON_S) for offset in (0, 5, 10, 15)]
    lines = [line for page in pages for line in page.players]
    assert {page.total for page in pages} == {12}
    assert [line.rank for line in lines] == list(range(1, 13))
    assert lines == sorted(lines, key=lambda line: (-line.rating, line.id))
    assert lines == [await store.standing(GAME, line.id, NOON_S) for line in lines]


async def test_every_page_and_rank_stays_right_through_matches_bans_and_absence(store):
    random, crowd = Random(3), [player(f"p{n}") for n in range(30)]
    for day in range(0, 120, 20):
        now_s = NOON_S + day * DAY_S
        await store.record_results([record(*random.sample(crowd[day // 5 :], 2), at_s=now_s) for _ in range(200)])
        await store.ban_player(random.choice(crowd[::8]).id, banned=day % 60 != 40)
        whole = await store.rankings(GAME, 0, 50, now_s)
        assert whole.total == len(whole.players) == len(crowd) - len((await store.moderation()).players)
        order = [(line.provisional, -line.rating) for line in whole.players]
        assert order == sorted(order)
        for offset, line in enumerate(whole.players):
            assert (await store.rankings(GAME, offset, 3, now_s)).players == whole.players[offset : offset + 3]
            assert await store.standing(GAME, line.id, now_s) == line
    assert {line.provisional for line in whole.players} == {False, True}


async def test_matches_are_listed_newest_first_without_those_of_locked_rooms(store):
    secret = record(ADA, BO, rated=False, listed=False)
    first, _, second, third = await store.record_results([record(ADA, BO), secret, record(CY, DI), record(CY, ADA)])
    pages = [await store.matches(offset, 2) for offset in (0, 2, 3, 4)]
    assert [(page.total, page.matches) for page in pages] == [(3, (third, second)), (3, (first,)), (3, ()), (3, ())]
    assert (await store.matches(0, 50, ADA.id)).matches == (third, first)
    assert (await store.matches(1, 1, ADA.id)).matches == (first,)
    assert (await store.stored_match(secret.result.match)).result == secret.result
    assert await store.records(1, 1) == [secret]


async def test_history_holds_the_newest_ratings_oldest_first(store):
    results = await store.record_results(series(ADA, BO, HISTORY_POINTS + 2))
    await store.record_result(record(ADA, BO, game="groove"))
    history = await store.rating_history(GAME, BO.id)
    assert [(p.match, p.rating) for p in history] == [(r.match, r.players[1].rating_after) for r in results[2:]]


async def test_the_record_against_a_rival_counts_listed_matches_of_the_game(store):
    counted = [record(ADA, BO), record(CY, ADA, BO, rated=False), record(BO, ADA, places=(1, 1))]
    others = [record(BO, ADA, game="groove"), record(BO, ADA, end="aborted"), record(BO, ADA, listed=False)]
    await store.record_results(counted + others)
    assert await store.head_to_head(GAME, ADA.id, BO.id) == HeadToHead(BO.id, 2, 1, 0)
    assert await store.head_to_head(GAME, BO.id, ADA.id) == HeadToHead(ADA.id, 0, 1, 2)
    assert await store.head_to_head(GAME, ADA.id, ADA.id) == HeadToHead(ADA.id, 0, 0, 0)


async def test_only_the_newest_replays_are_kept(settings):
    matches = series(ADA, BO, 5)
    async with opened(replace(settings, keep_replays=2)) as store:
        for match in matches:
            await store.record_result(match)
        assert [await store.replay(m.result.match) for m in matches] == [None] * 3 + [m.replay for m in matches[3:]]
        assert [(await store.stored_match(m.result.match)).has_replay for m in matches] == [False] * 3 + [True] * 2


async def test_a_banned_player_leaves_the_rankings_even_if_a_match_was_running(store):
    await store.record_results(series(ADA, BO, 21))
    await store.ban_player(ADA.id, banned=True)
    assert await ranked_names(store) == ["Bo"]
    result = await store.record_result(record(ADA, BO))
    assert await ranked_names(store, NOON_S + 1000 * DAY_S) == ["Bo"]
    assert await store.standing(GAME, ADA.id, NOON_S) is None
    assert (await store.moderation()).players == {ADA.id}

    await store.ban_player(ADA.id, banned=False)
    assert (await store.standing(GAME, ADA.id, NOON_S)).rating == result.players[0].rating_after
    assert await store.moderation() == Moderation()


async def test_network_bans_taken_names_and_proxies_are_kept(store):
    await store.record_result(record(ADA, BO))
    for network, banned in (("10.0.0.0/8", True), ("2001:db8::/64", True), ("10.0.0.0/8", False)):
        await store.ban_network(network, banned=banned)
    await store.take_name(ADA.id, "Ada")
    await store.take_name(ADA.id, "'; --")
    await store.take_name(BO.id, "An old name")
    await store.note_proxies(["172.16.0.0/24"])
    await store.note_proxies([])
    names = {ADA.id: {"Ada", "'; --"}, BO.id: {"An old name"}}
    assert await store.moderation() == Moderation(frozenset(), {"2001:db8::/64"}, names)
    assert await store.taken_names([BO.id, CY.id]) == {BO.id: {"An old name"}}
    assert await ranked_names(store) == [plain_name(ADA.id), "Bo"]
    assert await store.proxies() == {"172.16.0.0/24"}


async def test_players_are_paged_by_id(store):
    await store.record_result(record(ADA, BO, CY, DI, rated=False))
    first = await store.players("", 3)
    both = first + await store.players(first[-1].id, 3)
    assert [known.id for known in both] == sorted(p.id for p in (ADA, BO, CY, DI))


async def test_a_store_of_a_newer_format_is_refused(settings):
    async with opened(settings):
        pass
    if settings.store.startswith("redis://"):
        with redis.Redis.from_url(settings.store) as client:
            client.set("deadheat:format", 99)
    else:
        with closing(sqlite3.connect(settings.store)) as db:
            db.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer format version 99; update"):
        await open_store(settings, patience_s=30)


async def test_players_are_found_by_any_part_of_a_name_or_by_id_best_first(store):
    names = ["Ann", "Annika", "Joanna", "Zoë 100%", "ＡＮＮ", "a_b", "Bo"]
    people = {name: player(name) for name in names}
    await store.record_results([record(person, BO, rated=False) for person in people.values() if person != BO])

    async def found(text, limit=10):
        return [each.name for each in await store.search_players(text, limit)]

    assert sorted((await found(" ann"))[:2]) == ["Ann", "ＡＮＮ"]
    assert (await found("ann"))[2:] == ["Annika", "Joanna"]
    assert await found("ann", 3) == (await found("ann"))[:3]
    assert await found("ZOE") == await found("%") == ["Zoë 100%"]
    assert await found("_") == ["a_b"]
    assert await found(BO.id) == await found(f"#{tag(BO.id)}") == await found(f"bo #{tag(BO.id)}") == ["Bo"]
    for nothing in ("", " ", BO.id[3:9], "*", ".*", "\x00", "\udcff", "x" * 5000):
        assert await found(nothing) == []


async def test_a_search_knows_present_names_only_and_no_banned_player(store):
    await store.record_result(record(ADA, BO, CY, rated=False))
    await store.sign_in(replace(ADA, name="Grace"), "", create=False)
    await store.ban_player(BO.id, banned=True)
    await store.take_name(CY.id, "Cy")
    await store.sign_in(CY, "", create=False)
    assert [await store.search_players(text, 5) for text in ("Ada", "Bo", "Cy")] == [[], [], []]
    assert await store.search_players("race", 5) == [replace(ADA, name="Grace")]


async def test_renaming_a_player_leaves_those_with_neighbouring_ids_to_be_found(store):
    neighbours = [replace(ADA, id=f"aa{n}", name=f"Kim {n}") for n in range(3)]
    for each in (*neighbours, replace(neighbours[1], name="Lee"), replace(neighbours[0], name="Lee")):
        await store.sign_in(each, "", create=True)
    assert [each.id for text in ("kim", "lee") for each in await store.search_players(text, 5)] == ["aa2", "aa0", "aa1"]


async def test_an_exact_name_is_found_among_more_partial_ones_than_are_asked_for(store):
    await store.record_results([record(player(f"Joanna {n}"), player(f"Anna {n}")) for n in range(30)])
    await store.sign_in(player("Anna"), "", create=True)
    assert [each.name.split()[0] for each in await store.search_players("anna", 3)] == ["Anna"] * 3
    assert (await store.search_players("anna", 1))[0].name == "Anna"


async def test_a_tournaments_replays_never_expire(settings):
    first, second = (record(ADA, BO, rated=False, listed=False, tournament="CUP") for _ in range(2))
    others = [record(ADA, BO, rated=False, tournament="OTHER"), *series(ADA, BO, 3)]
    async with opened(replace(settings, keep_replays=2)) as store:
        await store.record_results([first, second, *others])
        assert await store.replay(first.result.match) == first.replay
        assert [bool(entry.replay) for entry in await all_records(store)] == [True] * 3 + [False, True, True]


async def test_a_daily_try_is_kept_with_its_replay_but_neither_listed_nor_rated(store):
    attempt = record(ADA, daily="2026-12-25")
    result = await store.record_result(attempt)
    assert (await store.stored_match(result.match)).result.daily == "2026-12-25"
    assert await store.replay(result.match) == attempt.replay
    assert (result.rated, (await store.matches(0, 5)).total, (await store.matches(0, 5, ADA.id)).total) == (False, 0, 0)
    assert await ranked_names(store) == []


async def test_a_match_declared_not_to_count_is_never_rated_unless_it_was_already_recorded(store):
    early, late = record(ADA, BO), record(CY, DI, tournament="CUP")
    rated = await store.record_result(early)
    assert await store.discount(early.result.match) == rated
    assert await store.discount(late.result.match) is None
    assert await store.record_result(late) == replace(late.result, rated=False, tournament=None)
    assert await store.discount(late.result.match) is None
    assert await ranked_names(store) == ["Ada", "Bo"]


async def test_of_recording_and_discounting_at_once_exactly_one_wins(settings):
    async with opened(settings) as node, opened(settings) as lobby:
        for match in series(ADA, BO, 15):
            stored, answer = await asyncio.gather(node.record_result(match), lobby.discount(match.result.match))
            assert answer == (stored if stored.rated else None)
