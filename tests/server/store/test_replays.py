"""Which replays a store keeps."""

from msgspec.structs import replace

from tests.rigs.records import player, record
from tests.rigs.stores import opened

ADA, BO = player("Ada"), player("Bo")


async def has_replays(store, records):
    return [await store.replay(each.result.match) is not None for each in records]


async def test_daily_tries_and_tournaments_never_push_out_the_replays_of_duels(settings):
    duels = [record(ADA, BO) for _ in range(3)]
    tries = [record(ADA, daily="2026-12-25") for _ in range(4)]
    ties = [record(ADA, BO, tournament="KRMX") for _ in range(3)]
    async with opened(replace(settings, keep_replays=2)) as store:
        await store.record_results([*duels, *tries, *ties])
        assert await has_replays(store, duels) == [False, True, True]
        assert await has_replays(store, tries) == [False, False, True, True]
        assert await has_replays(store, ties) == [True] * 3


async def test_a_replay_that_is_kept_outlasts_the_limit_even_if_it_was_kept_before_it_was_recorded(settings):
    early, late, other, *rest = (record(ADA, BO) for _ in range(6))
    async with opened(replace(settings, keep_replays=2)) as store:
        await store.keep_replays([early.result.match])
        await store.record_results([early, late])
        await store.keep_replays([late.result.match])
        await store.record_results([other, *rest])
        assert await has_replays(store, [early, late, other]) == [True, True, False]
