"""Stores that cannot be opened, go away and come back."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from deadheat_server.config.settings import Settings
from deadheat_server.store import StoreError, open_store
from deadheat_server.store.redis.client import RedisClient
from tests.rigs.records import GAME, NOON_S, player, record
from tests.rigs.redis import RedisServer
from tests.rigs.stores import opened

ADA, BO = player("Ada"), player("Bo")


async def eventually(call):
    """An impatient store may give up on a busy machine, and is then asked again."""
    async with asyncio.timeout(60):
        while True:
            try:
                return await call()
            except StoreError:
                await asyncio.sleep(0.05)


async def impatient(place):
    return await eventually(lambda: open_store(Settings(store=place), patience_s=0.2))


@pytest.mark.linux
async def test_redis_that_is_down_at_the_start_gives_one_line_without_the_password(tmp_path):
    with RedisServer(tmp_path) as redis:
        redis.stop()
        with pytest.raises(StoreError, match=f"127.0.0.1:{redis.port}.*check that it is running") as refusal:
            await open_store(Settings(store=f"redis://:hunter2@127.0.0.1:{redis.port}"))
    assert "hunter2" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.linux
async def test_a_password_is_used_and_a_wrong_one_is_named_as_the_cause(tmp_path):
    with RedisServer(tmp_path, ("--requirepass", "a/b@c")) as redis:
        async with opened(Settings(store=f"redis://:a%2Fb%40c@127.0.0.1:{redis.port}/3")) as store:
            assert store.location == f"{redis.url}/3"
        for url in (redis.url, f"redis://:wrong@127.0.0.1:{redis.port}"):
            with pytest.raises(StoreError, match="check the URL's password"):
                await open_store(Settings(store=url), patience_s=60)


@pytest.mark.parametrize(
    "url",
    [
        "redis://",
        "redis://:hunter2/x@127.0.0.1",
        "redis://127.0.0.1:hunter2",
        "redis://127.0.0.1:1#hunter2@127.0.0.1",
        "redis://:hunter2@127.0.0.1/rankings",
        "redis://:hunter2@127.0.0.1?colour=red",
    ],
)
def test_a_url_that_cannot_be_read_is_not_quoted(url):
    with pytest.raises(StoreError, match="URL cannot be read") as refusal:
        RedisClient(url, 1)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.linux
async def test_a_store_works_again_after_redis_is_killed_or_frozen(tmp_path):
    first, second = record(ADA, BO), record(ADA, BO)
    with RedisServer(tmp_path) as redis:
        store = await impatient(redis.url)
        redis.kill()
        with pytest.raises(StoreError):
            await store.record_result(first)
        redis.start()
        await eventually(lambda: store.record_result(first))
        with redis.frozen():
            calls = [store.record_result(second), *(store.moderation() for _ in range(50))]
            failures = await asyncio.gather(*calls, return_exceptions=True)
        assert {type(failure) for failure in failures} == {StoreError}
        await eventually(lambda: store.record_result(second))
        assert (await eventually(lambda: store.standing(GAME, ADA.id, NOON_S))).played == 2
        await store.close()


async def test_a_locked_file_refuses_writes_without_holding_up_the_loop_or_reads(tmp_path):
    path, match = str(tmp_path / "store.sqlite"), record(ADA, BO)
    store = await impatient(path)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        recording, turns = asyncio.create_task(store.record_result(match)), 0
        while not recording.done():
            turns += 1
            await asyncio.sleep(0)
        assert isinstance(recording.exception(), StoreError)
        assert turns > 10
        assert await eventually(store.record_count) == 0
    await eventually(lambda: store.record_result(match))
    assert await eventually(store.record_count) == 1
    await store.close()


async def test_files_that_are_not_a_store_are_refused_and_left_as_they_were(tmp_path):
    (tmp_path / "notes.txt").write_text("shopping list\n" * 100)
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    causes = {"notes.txt": "not a database", "other.db": "another program's", "": "cannot use", "notes.txt/x": "cannot"}
    for name, cause in causes.items():
        with pytest.raises(StoreError, match=cause):
            await open_store(Settings(store=str(tmp_path / name)))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.linux
async def test_a_lobby_that_has_lost_its_lease_can_neither_write_the_journal_nor_discount_a_match(tmp_path):
    with RedisServer(tmp_path) as redis:
        async with opened(Settings(store=redis.url)) as store:
            store.require_lease("lease", "ours")
            redis.command("SET", "lease", "ours")
            await store.append("room", "1", b"")
            redis.command("SET", "lease", "theirs")
            for call in (store.append("room", "2", b""), store.replace_stream("room", []), store.discount("m1")):
                with pytest.raises(StoreError, match="no longer holds the lease"):
                    await call
            assert (await store.record_result(record(ADA, BO, match="m1"))).rated
            assert len(await store.events("room")) == 1
