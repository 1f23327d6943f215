"""The audit of a running server, on real stores."""

from itertools import count, cycle

import pytest
from msgspec.structs import replace

from deadheat_protocol.catalog import CATALOG
from deadheat_server.config.settings import Settings
from deadheat_server.features.fair_play.stored.actions import act
from deadheat_server.features.fair_play.stored.auditor import Auditor
from deadheat_server.features.fair_play.stored.listing import case_events, listed_cases
from tests.rigs.pressers import SUSPECT, normal, record_of, replays_by
from tests.rigs.records import NOON_S, player
from tests.rigs.stores import KINDS, opened

HONEST = player("Honest")
on_both_stores = pytest.mark.parametrize("settings", KINDS, indirect=True)


def scripted(matches, first_seed=0, players=(SUSPECT, HONEST), **changes):
    """Matches of Pendulum Hit, of which it takes two to hold the script."""
    timings = cycle([-2, -1, 0, 1, 2, -2, -1, 0, 1, 2])
    return [record_of(r, **changes) for r in replays_by("pendulum", timings, matches, first_seed, players=players)]


async def audit_all(store, holding=True):
    """With a new auditor each time, as after a restart."""
    while await Auditor(store, CATALOG, holding=holding).audit_some():
        pass


async def rating(store, who):
    line = await store.standing("pendulum", who.id, NOON_S)
    return line and line.rating


async def verdicts(store):
    return [{point.kind for point in case.points} for case in await listed_cases(store, await case_events(store))]


@on_both_stores
async def test_evidence_outlasts_restarts_and_bad_matches_and_a_clearing_undoes_the_hold_for_good(store):
    first, second, *later = scripted(4)
    await store.record_result(first)
    await audit_all(store)
    assert (await verdicts(store), await store.is_held(SUSPECT.id)) == ([{"review"}], False)

    badly = replays_by("pendulum", normal(0, 80), 3, 10, players=(SUSPECT, HONEST))
    await store.record_results([*map(record_of, badly), second])
    before = await rating(store, SUSPECT), await rating(store, HONEST)
    await audit_all(store)
    assert (await verdicts(store), await rating(store, SUSPECT), await rating(store, HONEST)) == (
        [{"held"}],
        None,
        1500,
    )

    await act(store, "clear", SUSPECT, "a test")
    assert (await rating(store, SUSPECT), await rating(store, HONEST)) == before
    await store.record_result(later[0])
    await audit_all(store)
    assert not await store.is_held(SUSPECT.id)
    await store.record_result(later[1])
    await audit_all(store)
    assert await store.is_held(SUSPECT.id)


class KilledError(Exception):
    pass


class Doomed:
    """A store whose process dies just after one of its calls."""

    def __init__(self, store, calls):
        self._store, self._calls = store, calls

    def __getattr__(self, name):
        async def call(*arguments, **options):
            answer = await getattr(self._store, name)(*arguments, **options)
            self._calls -= 1
            if not self._calls:
                raise KilledError
            return answer

        return call


@on_both_stores
async def test_crash_after_any_call_to_the_store_still_gives_one_hold_one_refund_and_one_case(store):
    for calls in count(1):
        script, honest = player(f"Script {calls}"), player(f"Honest {calls}")
        await store.record_results(scripted(2, 2 * calls, (script, honest)))
        try:
            await audit_all(Doomed(store, calls))
            break
        except KilledError:
            await audit_all(store)
        (ruling,) = await store.rulings(calls - 1)
        assert (ruling.player, len(ruling.refunds), await rating(store, honest)) == (script.id, 1, 1500)
        events = [event for event in await case_events(store) if event.player == script.id]
        assert [getattr(event, "verdict", None) or event.action for event in events] == ["review", "held", "hold"]
    assert calls > 10


async def test_clearing_covers_matches_that_the_audit_had_not_yet_reached(store):
    await store.record_results(scripted(2))
    await act(store, "clear", SUSPECT, "a test")
    await audit_all(store)
    assert (await verdicts(store), await store.rulings()) == ([], [])


async def test_without_a_public_url_the_verdict_is_only_shown(store):
    await store.record_results(scripted(2))
    await audit_all(store, holding=False)
    assert (await verdicts(store), await store.rulings()) == ([{"held"}], [])


@pytest.mark.parametrize(
    ("players", "stake", "held"),
    [
        ((SUSPECT,), {"daily": "2026-12-25"}, True),
        ((SUSPECT, HONEST), {"tournament": "KRMX"}, True),
        ((SUSPECT, HONEST), {}, False),
    ],
)
async def test_daily_tries_and_tournaments_are_audited_and_friendly_matches_are_not(store, players, stake, held):
    await store.record_results(scripted(2, players=players, rated=False, **stake))
    await audit_all(store)
    assert await store.is_held(SUSPECT.id) == held


async def test_matches_of_store_format_1_are_audited_from_their_replays_past_a_damaged_one(store, caplog):
    damaged, *rest = (replace(record, story=replace(record.story, attempts=())) for record in scripted(3))
    await store.record_results([replace(damaged, replay=b"DEADHEAT\0\1junk"), *rest])
    await audit_all(store)
    assert await store.is_held(SUSPECT.id)
    assert f"match {damaged.result.match} could not be audited" in caplog.text


async def test_evidence_keeps_its_replays_and_travels_in_a_backup(store, admin, tmp_path):
    first, second = scripted(2)
    await store.record_result(first)
    await audit_all(store)
    await admin("export", tmp_path / "backup.gz")
    restored = Settings(store=str(tmp_path / "restored.sqlite"), keep_replays=1)
    await admin("import", tmp_path / "backup.gz", store=restored.store)
    async with opened(restored) as other:
        await other.record_result(second)
        assert await other.replay(first.result.match) == first.replay
        await audit_all(other)
        assert await other.is_held(SUSPECT.id)
