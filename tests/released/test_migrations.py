"""Bringing what the release stored up to date: when it happens, and that nothing can go wrong on the way."""

import asyncio
import json
import os
import sys
from hashlib import sha256
from pathlib import Path

import msgspec
import pytest
import redis

from deadheat_client.presentation import profile
from deadheat_client.profile import Profile
from deadheat_protocol.migrations import MigrationsInMemory, NewerFormatError
from deadheat_server.cli import main
from deadheat_server.config.settings import Settings
from deadheat_server.store.ratings.standings import DAY_S
from tests.rigs.processes import SERVER, Process, ServerProcess, run, wait_until
from tests.rigs.records import GAME, NOON_S, player, record
from tests.rigs.release import ROUTES, STORED, as_released, copy_of
from tests.rigs.stores import KINDS, opened, store_settings

RANKINGS = ROUTES["/api/rankings?game=breakpoint"]

DIE_WHILE_MIGRATING = """
import os, sys
from deadheat_server.cli import main
from deadheat_server.store import search
from deadheat_server.store.redis import opening
opening._PLAYERS_AT_ONCE, lives = 1, iter(["first player"])
search.folded = lambda name, folded=search.folded: folded(name) if next(lives, None) else os._exit(9)
main(["admin", "unban", "192.0.2.1", "--store", sys.argv[1]])
"""

READ_A_YEAR_AHEAD = """
import asyncio, sys, msgspec
from deadheat_server.records import Record
from deadheat_server.settings import Settings
from deadheat_server.store import open_store
async def main():
    store = await open_store(Settings(store=sys.argv[1]), patience_s=60)
    await store.record_results(msgspec.json.decode(open(sys.argv[2]).read(), type=list[Record]))
    await store.rankings("breakpoint", 0, 50, int(sys.argv[3]))
    print(*(line.name for line in (await store.rankings("breakpoint", 0, 50, 0)).players))
    await store.close()
asyncio.run(main())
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
        assert await store.append("room/KRMX", "made", b"1") == b"1"


def test_steps_run_in_order_from_the_version_found():
    migrations = MigrationsInMemory(lambda text: text + "2", lambda text: text + "3")
    assert [migrations.apply("", version, "it") for version in (1, 2, 3)] == ["23", "3", ""]
    with pytest.raises(NewerFormatError, match="it has the newer format version 4; update"):
        migrations.apply("", 4, "it")


def test_commands_that_only_read_leave_a_released_store_as_it_was(released_store, tmp_path_factory, capsys):
    before, backup = all_that_is_in(released_store), tmp_path_factory.mktemp("backups") / "backup.gz"
    for command in (["players"], ["bans"], ["audit"], ["reports"], ["export", str(backup)]):
        assert main(["admin", *command, "--store", released_store]) == 0
    said = capsys.readouterr().out
    assert ("203.0.113.0/24" in said, "matches: 7, replays: 7" in said) == (True, True)
    assert all_that_is_in(released_store) == before


async def test_a_migration_that_is_killed_halfway_is_finished_at_the_next_opening(released_store):
    assert (await asyncio.to_thread(run, sys.executable, "-c", DIE_WHILE_MIGRATING, released_store)).returncode == 9
    async with opened(Settings(store=released_store), access="read") as store:
        assert await store.record_count() == 7
    await assert_migrated(released_store)


async def test_processes_that_open_a_released_store_at_once_all_succeed(released_store):
    async def ban(number):
        async with opened(Settings(store=released_store), access="write") as store:
            await store.ban_network(f"192.0.2.{number}/32", banned=True)

    # Each opening has connections, and for SQLite threads, of its own.
    with Process(*SERVER, "admin", "ban", "192.0.2.9", "--store", released_store) as other:
        await asyncio.gather(*map(ban, range(4)))
        assert await asyncio.to_thread(other.wait) == 0
    await assert_migrated(released_store)


@pytest.mark.linux
@pytest.mark.parametrize("released_store", ["redis"], indirect=True)
async def test_the_release_starts_and_records_on_a_migrated_redis_and_keeps_a_held_player_off_its_rankings(
    released_store, release, tmp_path
):
    held, other = (line["id"] for line in RANKINGS["players"])
    outbox = copy_of("outbox", tmp_path / "outbox" / sha256(os.fsencode(released_store)).hexdigest()[:12])
    async with opened(Settings(store=released_store)) as store:
        await store.hold(held, NOON_S)
        with ServerProcess("--store", released_store, "--data-dir", tmp_path, env=release) as server:
            wait_until(lambda: not [*outbox.glob("*.result")], "the outbox to empty")
            assert [line["id"] for line in server.get(f"/api/rankings?game={GAME}")["players"]] == [other]
        await store.check()
        assert (await store.record_count(), await store.standing(GAME, held, NOON_S)) == (8, None)


@pytest.mark.parametrize("kind", KINDS)
async def test_an_order_that_the_release_spoilt_under_a_wrong_clock_is_mended(kind, release, tmp_path):
    ada, bo, cy, di = map(player, ("Ada", "Bo", "Cy", "Di"))
    records = [*(record(ada, bo, places=(2, 1) if n % 3 == 2 else (1, 2)) for n in range(21)), record(cy, di)]
    (tmp_path / "records.json").write_bytes(msgspec.json.encode(records))
    with store_settings(kind, tmp_path) as settings:
        arguments = settings.store, tmp_path / "records.json", NOON_S + 365 * DAY_S
        assert run(sys.executable, "-c", READ_A_YEAR_AHEAD, *arguments, env=release).stdout == "Cy Ada Bo Di\n"
        async with opened(settings) as store:
            lines = (await store.rankings(GAME, 0, 50, NOON_S)).players
    assert [line.name for line in lines] == ["Ada", "Bo", "Cy", "Di"]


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
