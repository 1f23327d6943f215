"""Holds, their refunds, and clearings."""

from deadheat_server.records import Moderation, Refund
from tests.rigs.records import GAME, NOON_S, player, record

ADA, BO, CY = map(player, ("Ada", "Bo", "Cy"))


async def ratings(store, game=GAME):
    return {line.name: line.rating for line in (await store.rankings(game, 0, 50, NOON_S)).players}


async def test_a_hold_takes_a_player_off_the_rankings_and_gives_back_what_each_opponent_lost_once(store):
    await store.record_results([*(record(ADA, BO) for _ in range(3)), record(CY, ADA), record(ADA, BO, game="groove")])
    before = await ratings(store)
    ruling = await store.hold(ADA.id, NOON_S, "too quick")
    assert await store.hold(ADA.id, NOON_S) is None
    assert await ratings(store) == {"Cy": before["Cy"], "Bo": 1500}
    assert await ratings(store, "groove") == {"Bo": 1500}
    assert ruling.refunds == (Refund(BO.id, GAME, round(1500 - before["Bo"], 1)), Refund(BO.id, "groove", 162.3))
    assert (await store.rulings(), ruling.after_matches, ruling.reason) == ([ruling], 5, "too quick")
    assert (await store.is_held(ADA.id), (await store.moderation()).held) == (True, {ADA.id})

    cleared = await store.clear(ADA.id, NOON_S)
    assert await store.clear(ADA.id, NOON_S) is None
    assert (await ratings(store), await store.rulings(1)) == (before, [cleared])
    assert (await store.is_held(ADA.id), await store.moderation()) == (False, Moderation())


async def test_trading_matches_with_a_key_that_is_then_held_gains_nothing(store):
    await store.record_results([record(*pair) for _ in range(5) for pair in ((BO, ADA), (ADA, BO))])
    await store.hold(ADA.id, NOON_S)
    assert await ratings(store) == {"Bo": 1500}


async def test_a_match_that_was_running_when_its_player_was_held_is_unrated(store):
    await store.record_result(record(ADA, BO))
    await store.hold(ADA.id, NOON_S)
    assert not (await store.record_result(record(ADA, BO))).rated
    assert await ratings(store) == {"Bo": 1500}


async def test_a_ban_and_a_hold_each_keep_a_player_off_the_rankings(store):
    await store.record_result(record(ADA, BO))
    await store.hold(ADA.id, NOON_S)
    await store.ban_player(ADA.id, banned=True)
    await store.ban_player(ADA.id, banned=False)
    assert [*await ratings(store)] == ["Bo"]
    await store.ban_player(ADA.id, banned=True)
    await store.clear(ADA.id, NOON_S)
    assert [*await ratings(store)] == ["Bo"]
    await store.ban_player(ADA.id, banned=False)
    assert [*await ratings(store)] == ["Ada", "Bo"]


async def test_a_hold_on_evidence_from_before_a_clearing_does_not_undo_it(store):
    await store.record_result(record(ADA, BO))
    assert await store.hold(ADA.id, NOON_S, unless_cleared_since=1)
    await store.clear(ADA.id, NOON_S)
    assert await store.hold(ADA.id, NOON_S, unless_cleared_since=1) is None
    await store.record_result(record(ADA, BO))
    assert await store.hold(ADA.id, NOON_S, unless_cleared_since=2)
