"""Bringing what the release stored up to date: when it happens, and that nothing can go wrong on the way."""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
import redis

from deadheat_client.presentation import profile
from deadheat_client.profile import Profile
from deadheat_protocol.formats.migrations import MigrationsInMemory, NewerFormatError
from deadheat_server.cli import main
from deadheat_server.config.settings import Settings
from deadheat_server.store.ratings.glicko import Rating
from deadheat_server.store.ratings.standings import PROVISIONAL_STEP, RatingRecord
from tests.rigs.processes import SERVER, Process, run
from tests.rigs.records import GAME, NOON_S
from tests.rigs.release import FIRST, STORED, as_released, copy_of, read_json
from tests.rigs.stores import opened

RANKINGS = read_json(FIRST, "routes.json")["/api/rankings?game=breakpoint"]
first_release = pytest.mark.parametrize("release", [FIRST])

DIE_WHILE_MIGRATING = """
import os, sys
from deadheat_server.cli import main
from deadheat_server.store import search
from deadheat_server.store.redis import opening
opening._PLAYERS_AT_ONCE, lives = 1, iter(["first player"])
search.folded = lambda name, folded=search.folded: folded(name) if next(lives, None) else os._exit(9)
main(["admin", "unban", "192.0.2.1", "--store", sys.argv[1]])
"""


def all_that_is_in(store):
    if store.startswith("redis://"):
        with redis.Redis.from_url(store) as client:
            return client.info()["rdb_changes_since_last_save"], sorted(client.keys())
    return {path.name: path.read_bytes() for path in Path(store).parent.iterdir() if path.is_file()}


async def assert_migrated(place):
    async with opened(Settings(store=place), access="write") as store:
        rankings = msgspec.to_builtins(await store.rankings(GAME, 0, 50, NOON_S))
        assert as_released(json.loads(json.dumps(rankings)), RANKINGS) == RANKINGS
        for known in await store.players("", 99):
            found = [each.id for each in await store.search_players(known.id, 9)]
            assert found == ([] if known.id in (await store.moderation()).players else [known.id])
        await store.append("room/KRMX", "made", b"1")
        assert [event.data for event in await store.events("room/KRMX")] == [b"1"]


def test_steps_run_in_order_from_the_version_found():
    migrations = MigrationsInMemory(lambda text: text + "2", lambda text: text + "3")
    assert [migrations.apply("", version, "it") for version in (1, 2, 3)] == ["23", "3", ""]
    with pytest.raises(NewerFormatError, match="it has the newer format version 4; update"):
        migrations.apply("", 4, "it")


def test_commands_that_only_read_leave_a_released_store_as_it_was(released_store, release, tmp_path_factory, capsys):
    before, backup = all_that_is_in(released_store), tmp_path_factory.mktemp("backups") / "backup.gz"
    for command in (["players"], ["bans"], ["audit"], ["reports"], ["export", str(backup)]):
        assert main(["admin", *command, "--store", released_store]) == 0
    said = capsys.readouterr().out
    assert (
        "203.0.113.0/24" in said,
        ("matches: 7, replays: 7" if release == FIRST else "matches: 20, replays: 20") in said,
    ) == (True, True)
    assert all_that_is_in(released_store) == before


@first_release
async def test_a_migration_that_is_killed_halfway_is_finished_at_the_next_opening(released_store):
    assert (await asyncio.to_thread(run, sys.executable, "-c", DIE_WHILE_MIGRATING, released_store)).returncode == 9
    async with opened(Settings(store=released_store), access="read") as store:
        assert await store.record_count() == 7
    await assert_migrated(released_store)


@first_release
async def test_processes_that_open_a_released_store_at_once_all_succeed(released_store):
    async def ban(number):
        async with opened(Settings(store=released_store), access="write") as store:
            await store.ban_network(f"192.0.2.{number}/32", banned=True)

    # Each opening has connections, and for SQLite threads, of its own.
    with Process(*SERVER, "admin", "ban", "192.0.2.9", "--store", released_store) as other:
        await asyncio.gather(*map(ban, range(4)))
        assert await asyncio.to_thread(other.wait) == 0
    await assert_migrated(released_store)


@pytest.mark.parametrize("released_store", ["sqlite"], indirect=True)
@first_release
async def test_an_order_that_the_first_release_spoilt_under_a_wrong_clock_is_mended(released_store):
    """Reading the rankings a year ahead made it move an established rating among the provisional ones for good."""
    best, other = (line["id"] for line in RANKINGS["players"])
    established = RatingRecord(Rating(1900, 60), played_s=NOON_S, won=30)
    with closing(sqlite3.connect(released_store)) as db, db:
        spoilt = msgspec.msgpack.encode(established), established.sort_key + PROVISIONAL_STEP + 10**6, other, GAME
        db.execute(
            "UPDATE standings SET standing = ?, sort_key = ?, lapses_s = NULL WHERE player = ? AND game = ?", spoilt
        )
    async with opened(Settings(store=released_store)) as store:
        assert [line.id for line in (await store.rankings(GAME, 0, 50, NOON_S)).players] == [other, best]


def test_a_profile_is_migrated_in_memory_and_written_at_its_next_change(tmp_path, monkeypatch):
    def doubled(fields):
        return fields | {"bests": {game: 2 * best for game, best in fields["bests"].items()}}

    monkeypatch.setattr(profile, "MIGRATIONS", MigrationsInMemory(doubled))
    folder = copy_of("profile", tmp_path / "profile")
    assert Profile(folder).best("breakpoint") == 2 * 4210
    assert (folder / "profile.json").read_bytes() == (STORED / "profile" / "profile.json").read_bytes()
    Profile(folder).update(volume=5)
    assert json.loads((folder / "profile.json").read_bytes())["version"] == 2
    assert Profile(folder).best("breakpoint") == 2 * 4210
