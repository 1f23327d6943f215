import asyncio
import os
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from deadheat_server.config.settings import Settings
from deadheat_server.store import outbox as outbox_module
from deadheat_server.store.outbox import Outbox, OutboxError
from tests.rigs.records import all_records, player, record
from tests.rigs.redis import RedisServer
from tests.rigs.stores import KINDS, opened

ADA, BO = player("Ada"), player("Bo")


class SqliteFile:
    """It is taken away by hiding a table, which fails at once where a lock would have to time out."""

    def __init__(self, path):
        self.url = str(path)

    def stop(self):
        self._rename("matches", "hidden")

    kill = stop

    def start(self):
        self._rename("hidden", "matches")

    def _rename(self, old, new):
        with closing(sqlite3.connect(self.url, timeout=60)) as db:
            db.execute(f"ALTER TABLE {old} RENAME TO {new}")


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(outbox_module, "RATINGS_WAIT_S", 0.05)
    monkeypatch.setattr(outbox_module, "RETRY_S", 0.02)
    monkeypatch.setattr(outbox_module, "LAST_TRY_S", 60)
    monkeypatch.setattr(outbox_module, "GIVE_UP_S", 60)


@pytest.fixture(params=KINDS)
def host(request, tmp_path):
    """What holds the store, and can take it away."""
    if request.param == "sqlite":
        yield SqliteFile(tmp_path / "store.sqlite")
    else:
        with RedisServer(tmp_path / "redis") as redis:
            yield redis


@pytest.fixture
async def store(host):
    async with opened(Settings(store=host.url)) as store:
        yield store


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "outbox"


def files(folder):
    return sorted(folder.glob("*/*"))


async def recorded_ids(store):
    return [entry.result.match for entry in await all_records(store)]


async def emptied(outbox):
    async with asyncio.timeout(60):
        while outbox.size:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def leave_behind(folder, store, host, matches):
    """The files of a server that stopped while its store was away."""
    host.stop()
    async with Outbox(folder, store) as outbox:
        await asyncio.gather(*map(outbox.keep, matches))
    host.start()
    return files(folder)


async def test_a_result_comes_back_with_its_ratings_and_leaves_no_file(folder, store, monkeypatch):
    monkeypatch.setattr(outbox_module, "RATINGS_WAIT_S", 60)
    async with Outbox(folder, store) as outbox:
        result = await outbox.keep(record(ADA, BO))
        assert (result.players[0].rating_after, outbox.size) == (1662.3, 0)
    assert files(folder) == []


async def test_results_wait_while_the_store_is_away_and_are_then_recorded_in_order(folder, store, host):
    matches = [record(ADA, BO, match=name) for name in ("zz", "aa", "mm")]
    async with Outbox(folder, store) as outbox:
        host.kill()
        assert await asyncio.gather(*map(outbox.keep, matches)) == [match.result for match in matches]
        assert outbox.size == len(files(folder)) == 3
        host.start()
        await emptied(outbox)
    assert (await recorded_ids(store), files(folder)) == (["zz", "aa", "mm"], [])


async def test_left_over_results_are_recorded_once_and_in_order_by_two_processes_on_one_folder(folder, store, host):
    matches = [record(ADA, BO, match=f"m{99 - n}") for n in range(12)]
    await leave_behind(folder, store, host, matches)
    await store.record_result(matches[0])
    async with opened(Settings(store=host.url)) as other, Outbox(folder, store), Outbox(folder, other):
        pass
    assert (await recorded_ids(store), files(folder)) == ([match.result.match for match in matches], [])


async def test_a_server_with_another_store_leaves_the_results_alone(folder, store, host, tmp_path, caplog):
    left = await leave_behind(folder, store, host, [record(ADA, BO)])
    async with opened(Settings(store=str(tmp_path / "other.sqlite"))) as other:
        async with Outbox(folder, other):
            pass
        assert (await other.record_count(), files(folder)) == (0, left)
    assert "wait for another store" in caplog.text


async def test_damaged_files_are_set_aside_and_hold_up_nothing(folder, store, host, caplog):
    matches = [record(ADA, BO) for _ in range(5)]
    empty, cut, flipped, newer, _ = await leave_behind(folder, store, host, matches)
    damage = {empty: b"", cut: cut.read_bytes()[:-9], flipped: flipped.read_bytes().replace(b"Ada", b"Eve")}
    for path, data in {**damage, newer: b"DHOUTBOX\x00\x63 of the future"}.items():
        path.write_bytes(data)
    async with Outbox(folder, store):
        pass
    assert await recorded_ids(store) == [matches[-1].result.match]
    assert {path: path.with_suffix(".aside").read_bytes() for path in damage} == damage
    assert newer.exists()
    assert (caplog.text.count("is damaged"), caplog.text.count("newer format version 99")) == (3, 1)


async def test_a_result_that_the_store_can_never_take_holds_up_nothing(folder, store):
    good, bad = record(ADA, BO), record(ADA, BO)
    async with Outbox(folder, store) as outbox:
        await outbox.keep(replace(bad, result=replace(bad.result, ended_at="2026-13-45T00:00:00Z")))
        await outbox.keep(good)
    assert await recorded_ids(store) == [good.result.match]
    assert [path.suffix for path in files(folder)] == [".aside"]


async def test_only_long_abandoned_unfinished_files_are_removed(folder, store):
    outbox = Outbox(folder, store)
    outbox.folder.mkdir(parents=True)
    old, being_written = outbox.folder / "1-a.unfinished", outbox.folder / "2-b.unfinished"
    old.touch()
    being_written.touch()
    os.utime(old, (0, 0))
    async with outbox:
        assert files(folder) == [being_written]


async def test_a_result_that_cannot_be_written_is_held_back_until_it_is_recorded(folder, store, host):
    async with Outbox(folder, store) as outbox:
        outbox.folder.rmdir()
        outbox.folder.touch()
        host.kill()
        keeping = asyncio.create_task(outbox.keep(record(ADA, BO)))
        _, waiting = await asyncio.wait([keeping], timeout=0.3)
        assert waiting
        host.start()
        assert (await keeping).players[0].rating_after == 1662.3


async def test_a_folder_that_cannot_be_made_is_named_at_the_start(folder, store):
    folder.touch()
    with pytest.raises(OutboxError, match="give another --data-dir"):
        await Outbox(folder, store).__aenter__()
