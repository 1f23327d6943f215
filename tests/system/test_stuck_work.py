"""Work on the store that fails or takes long: it is reported, agrees with its answer, and holds nothing else up."""

import asyncio
import sqlite3
import time
from contextlib import closing
from urllib.parse import urlencode

import pytest
from msgspec.structs import replace

from deadheat_protocol.features.fair_play import Report
from deadheat_protocol.wire import messages
from deadheat_server import Server
from deadheat_server.features.fair_play.cases import Acted
from deadheat_server.features.fair_play.stored.actions import act
from deadheat_server.features.fair_play.stored.auditor import Auditor
from deadheat_server.features.fair_play.stored.listing import case_events
from deadheat_server.runtime import jobs, journal_jobs
from deadheat_server.store.sqlite import recording
from tests.rigs.records import GAME, NOON_S, all_records, player, ratings_from, record
from tests.rigs.sockets import PATIENCE_S, dial, get, http
from tests.rigs.stores import KINDS, opened, store_settings

ADA, BO = player("Ada"), player("Bo")
SECRET = "a moderator's secret"
on_both_stores = pytest.mark.parametrize("settings", KINDS, indirect=True)


@pytest.fixture(params=KINDS[:1])
def settings(request, tmp_path):
    with store_settings(request.param, tmp_path) as settings:
        yield settings


async def comes_true(ask):
    async with asyncio.timeout(PATIENCE_S):
        while not await ask():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def health_says(server, status, text=""):
    async def said():
        found, body = await get(server, "/healthz")
        return found == status and text in str(body)

    await comes_true(said)


@pytest.mark.parametrize("trouble", ["damage", "a bug"])
async def test_a_stream_that_cannot_be_read_shows_in_health_while_the_rest_goes_on(trouble, settings, monkeypatch):
    def change(statement):
        with closing(sqlite3.connect(settings.store)) as db, db:
            db.execute(statement)

    async def events(self, stream, offset=0):
        if stream == "room/KRMX":
            raise KeyError(stream)
        return await read_events(self, stream, offset)

    async with opened(settings) as store:
        await store.append("room/KRMX", "key", b"")
    kind, read_events = type(store), type(store).events
    monkeypatch.setattr(journal_jobs, "SET_ASIDE_RETRY_S", 0.1)
    if trouble == "damage":
        change("UPDATE journal SET key = CAST(x'ff' AS TEXT)")
    else:
        monkeypatch.setattr(kind, "events", events)
    async with Server(settings) as server, dial(server) as wire:
        await health_says(server, 503, "cannot be read or written")
        await wire.log_in()
        await wire.send(Report(ADA.id, "name"))
        assert (await wire.next(messages.Error)).code == "reported"
        assert (await get(server, "/api/tournaments"))[0] == 200
        change("UPDATE journal SET key = 'key' WHERE stream = 'room/KRMX'")
        monkeypatch.setattr(kind, "events", read_events)
        await health_says(server, 200)


async def test_a_job_that_is_stuck_shows_in_health_and_in_the_log(settings, monkeypatch, caplog):
    async def fail(_):
        raise RuntimeError("no way on")

    monkeypatch.setattr(jobs, "STUCK_S", 2)
    with monkeypatch.context() as patch:
        patch.setattr(Auditor, "audit_some", fail)
        async with Server(settings) as server:
            await health_says(server, 503, "stuck: the audit")
            patch.undo()
            await health_says(server, 200)
    assert caplog.text.count("the audit failed") == 1


@on_both_stores
async def test_a_hold_of_a_player_with_many_opponents_refunds_each_while_they_play_on(settings):
    rivals = [player(f"Rival {n}") for n in range(120)]
    async with opened(settings) as store, opened(settings) as other:
        await store.record_results([record(ADA, rival) for rival in rivals * 2])

        async def play_on():
            for rival in rivals[:40]:
                await other.record_result(record(rival, BO))

        ruling, _ = await asyncio.gather(store.hold(ADA.id, NOON_S), play_on())
        expected = ratings_from([each.result for each in await all_records(store)], [ruling])
        lines = (await store.rankings(GAME, 0, 200, NOON_S)).players
        assert (len(ruling.refunds), await store.rulings()) == (120, [ruling])
    del expected[GAME, ADA.id]
    assert {(GAME, line.id): line.rating for line in lines} == expected
    assert [(line.provisional, -line.rating) for line in lines] == sorted(
        (each.provisional, -each.rating) for each in lines
    )


async def test_a_hold_that_outlasts_the_stores_patience_is_answered_as_done_and_logged(settings, monkeypatch):
    rule = recording.rule
    monkeypatch.setattr(recording, "rule", lambda *arguments: time.sleep(2.5) or rule(*arguments))
    async with opened(settings) as store:
        await store.record_result(record(ADA, BO))
        async with Server(replace(settings, moderator_secret=SECRET)) as server:
            body = urlencode({"secret": SECRET, "action": "hold", "player": ADA.id})
            head = f"POST /moderate HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n"
            status, page = await http(server, (head + body).encode())
        assert (status, b"1 refund given" in page, await store.is_held(ADA.id)) == (200, True, True)
        assert [event.action for event in await case_events(store)] == ["hold"]


@on_both_stores
@pytest.mark.parametrize("action", ["hold", "clear", "ban", "unban", "reset-name"])
async def test_an_action_and_its_line_in_the_log_are_one_write(action, settings):
    async with opened(settings) as store:
        await store.record_result(record(ADA, BO))
        await store.rulings()
        before = store.identity.known.writes
        outcome = await act(store, action, ADA, "a test")
        (line,) = await case_events(store)
        # A clearing first sets the evidence aside.
        assert store.identity.known.writes - before == (2 if action == "clear" else 1)
        assert line == Acted(ADA.id, line.at_s, action, "a test", outcome, name="Ada" if action == "reset-name" else "")


@on_both_stores
async def test_the_replay_of_a_reported_match_is_kept(settings):
    reported = record(ADA, BO)
    async with opened(replace(settings, keep_replays=1)) as store, Server(settings) as server, dial(server) as wire:
        await store.record_result(reported)
        await wire.log_in()
        await wire.send(Report(ADA.id, "cheating", reported.result.match))
        await comes_true(store.kept_replays)
        await store.record_results([record(ADA, BO), record(ADA, BO)])
        assert await store.replay(reported.result.match) == reported.replay
