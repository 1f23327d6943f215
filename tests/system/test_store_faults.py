"""A real server and the real admin command, on a store that is full, read-only, emptied or damaged."""

import asyncio
import gzip
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError

import pytest
from msgspec.structs import replace

from deadheat_server.cli import main
from deadheat_server.config.settings import Settings
from deadheat_server.store import StoreError
from deadheat_server.store import outbox as outbox_module
from deadheat_server.store.outbox import Outbox, OutboxError, folder_for
from tests.rigs.cable import Cable
from tests.rigs.disks import SmallDisk
from tests.rigs.processes import SERVER, ServerProcess, run, wait_until
from tests.rigs.records import GAME, all_records, player, ratings_from, record
from tests.rigs.redis import RedisServer
from tests.rigs.release import STORED, copy_of
from tests.rigs.sockets import eventually
from tests.rigs.stores import KINDS, opened, store_settings

pytestmark = pytest.mark.linux

ADA, BO, CY = player("Ada"), player("Bo"), player("Cy")
CROWD = [player(f"Player {n}") for n in range(400)]
PAGE_BYTES = 4096


def admin(*arguments, **options):
    return run(*SERVER, "admin", *arguments, **options)


def answer(server, target):
    try:
        return 200, server.fetch(target).decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def wait_for_health(server, status):
    return wait_until(lambda: (said := answer(server, "/healthz"))[0] == status and said[1], f"a {status}")


async def fill(place, matches=3):
    async with opened(Settings(store=str(place))) as store:
        await store.record_results([record(ADA, BO) for _ in range(matches)])
        await store.ban_player(BO.id, banned=True)


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path / "redis") as redis:
        yield redis


async def test_a_mistyped_database_is_not_made_into_a_store_and_replaces_no_backup(redis, tmp_path):
    await fill(redis.url)
    nightly = tmp_path / "nightly.gz"
    assert admin("export", nightly, "--store", redis.url).returncode == 0
    good = nightly.read_bytes()
    for command in (("export", nightly), ("ban", "203.0.113.7")):
        done = admin(*command, "--store", f"{redis.url}/1")
        assert (done.returncode, done.stdout, "there is no store at" in done.stderr) == (1, "", True)
    assert (nightly.read_bytes(), list(redis.command("INFO", "keyspace"))) == (good, ["db0"])


async def test_a_store_with_fewer_matches_or_an_empty_file_replaces_no_backup(tmp_path, capsys):
    async def export(name):
        return await asyncio.to_thread(main, ["admin", "export", str(nightly), "--store", str(tmp_path / name)])

    nightly = tmp_path / "nightly.gz"
    await fill(tmp_path / "real.sqlite")
    await fill(tmp_path / "other.sqlite", matches=1)
    (tmp_path / "empty.sqlite").touch()
    assert await export("real.sqlite") == 0
    good = nightly.read_bytes()
    assert (await export("other.sqlite"), await export("empty.sqlite")) == (1, 1)
    refusals = capsys.readouterr().err
    assert ("holds more (players: 2, matches: 3" in refusals, "there is no store" in refusals) == (True, True)
    assert (nightly.read_bytes(), (tmp_path / "empty.sqlite").read_bytes()) == (good, b"")
    assert not list(tmp_path.glob("*.unfinished"))


async def test_a_full_redis_can_be_read_and_says_that_it_is_full(redis, tmp_path):
    await fill(redis.url)
    redis.fill()
    assert "matches: 3" in admin("export", tmp_path / "backup.gz", "--store", redis.url).stdout
    assert ADA.id in admin("players", "--store", redis.url).stdout
    assert "maxmemory" in admin("ban", "Ada", "--store", redis.url).stderr
    with ServerProcess("--store", redis.url, "--trusted-proxy", "10.0.0.1") as server:
        server.wait_for("maxmemory")
        assert "full" in wait_for_health(server, 503)
        assert [line["name"] for line in server.get(f"/api/rankings?game={GAME}")["players"]] == ["Ada"]
        assert server.get("/api/matches")["total"] == 3
        redis.free()
        wait_for_health(server, 200)


async def test_after_a_failover_results_go_to_the_new_primary_though_the_old_one_keeps_its_connections(redis, tmp_path):
    redis.command("CONFIG", "SET", "repl-diskless-sync-delay", 0)
    with RedisServer(tmp_path / "replica") as replica, await asyncio.to_thread(Cable, redis.port) as name:
        async with opened(Settings(store=f"redis://{name.address}")) as store, Outbox(tmp_path, store) as outbox:
            await asyncio.gather(outbox.keep(record(ADA, BO)), *(store.moderation() for _ in range(30)))
            await eventually(lambda: not outbox.size)
            replica.command("REPLICAOF", "127.0.0.1", redis.port)
            await eventually(lambda: replica.command("INFO")["master_link_status"] == "up")
            replica.command("REPLICAOF", "NO", "ONE")
            redis.command("REPLICAOF", "127.0.0.1", replica.port)
            with pytest.raises(StoreError, match="read-only replica") as refusal:
                await store.check()
            assert refusal.value.kind == "read_only"
            await asyncio.gather(*(store.moderation() for _ in range(30)))
            name.lead_to(replica.port)
            await outbox.keep(record(ADA, BO))
            await eventually(lambda: not outbox.size)
        assert replica.command("LLEN", "deadheat:recorded") == 2


def empty(settings):
    if settings.store.startswith("redis://"):
        subprocess.run(["redis-cli", "-u", settings.store, "FLUSHALL"], check=True, capture_output=True)
    else:
        Path(settings.store).unlink()


@pytest.mark.parametrize("kind", KINDS)
async def test_a_server_whose_store_is_emptied_says_so_and_goes_on_once_a_backup_is_imported(kind, tmp_path):
    with store_settings(kind, tmp_path) as settings:
        await fill(settings.store)
        assert admin("export", tmp_path / "backup.gz", "--store", settings.store).returncode == 0
        with ServerProcess("--store", settings.store) as server:
            wait_for_health(server, 200)
            empty(settings)
            server.wait_for("has been emptied or deleted; import a backup")
            assert (answer(server, "/healthz")[0], answer(server, "/api/matches")[0]) == (503, 503)
            assert admin("import", tmp_path / "backup.gz", "--store", settings.store).returncode == 0
            # The store can be healthy a moment before the lobby closes, to begin again from it.
            server.wait_for("the lobby begins again from the store")
            wait_for_health(server, 200)
            assert server.get("/api/matches")["total"] == 3


@pytest.mark.parametrize("kind", KINDS)
async def test_an_emptied_store_lifts_no_ban_and_takes_no_result_until_it_is_restored(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(outbox_module, "RATINGS_WAIT_S", 0.05)
    with store_settings(kind, tmp_path) as settings:
        await fill(settings.store)
        async with opened(settings) as store, Outbox(tmp_path / "outbox", store) as outbox:
            empty(settings)
            await outbox.keep(record(ADA, CY))
            # Not even the empty store that another process makes in its place.
            async with opened(settings) as other:
                for call in (store.check(), store.moderation(), store.record_result(record(ADA, CY))):
                    with pytest.raises(StoreError, match=r"emptied|is not the one"):
                        await call
                assert (other.is_new, await other.record_count()) == (True, 0)
                assert len([*outbox.folder.glob("*.result")]) == 1
                await other.mark_restored()
                await eventually(lambda: not outbox.size)
                assert await other.record_count() == 1


@pytest.fixture
async def crowded(tmp_path):
    path = tmp_path / "store.sqlite"
    async with opened(Settings(store=str(path))) as store:
        await store.record_results([record(*CROWD[n : n + 2]) for n in range(0, 100, 2)])
        for person in CROWD[100:]:
            await store.sign_in(person, "203.0.113.7", create=True)
    return path


def zero_a_page(path, table, which):
    with closing(sqlite3.connect(path)) as db:
        leaves = db.execute(
            "SELECT pageno, ncell FROM dbstat WHERE name = ? AND pagetype = 'leaf'", (table,)
        ).fetchall()
    number, rows = leaves[which]
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE_BYTES)
        file.write(bytes(PAGE_BYTES))
    return rows


async def salvaged(path, capsys):
    """What the export said, and the players and records of a store into which its backup was imported."""
    backup, new = path.with_name("backup.gz"), path.with_name("new.sqlite")
    assert await asyncio.to_thread(main, ["admin", "export", str(backup), "--store", str(path)]) == 1
    said = capsys.readouterr().err
    assert await asyncio.to_thread(main, ["admin", "import", str(backup), "--store", str(new)]) == 0
    async with opened(Settings(store=str(new))) as store:
        records = await all_records(store)
        ratings_from(entry.result for entry in records)
        return said, await store.players("", 999), records


@pytest.mark.parametrize("which", [0, 2, -1])
async def test_export_saves_every_match_but_those_on_a_zeroed_page(crowded, which, capsys):
    lost = zero_a_page(crowded, "matches", which)
    said, players, records = await salvaged(crowded, capsys)
    assert (f"could not be read (matches: {lost})" in said, len(players), len(records)) == (True, 400, 50 - lost)


async def test_export_saves_the_matches_whose_replays_are_on_a_zeroed_page(crowded, capsys):
    lost = zero_a_page(crowded, "replays", 1)
    said, _, records = await salvaged(crowded, capsys)
    assert (f"(replays: {lost})" in said, len(records), sum(not each.replay for each in records)) == (True, 50, lost)


@pytest.mark.parametrize("which", [0, 2, -1])
async def test_export_saves_the_players_on_either_side_of_a_zeroed_page(crowded, which, capsys):
    lost = zero_a_page(crowded, "players", which)
    said, players, records = await salvaged(crowded, capsys)
    assert ("runs of players: 1" in said, len(records), len(players) >= 400 - lost - 1) == (True, 50, True)


@pytest.mark.parametrize(
    ("was", "becomes", "lost"),
    [
        (b"\xa5match", b"\xc1match", "matches: 1"),
        (b"\xb42026-12-25", b"\xb42026-13-25", "matches: 1"),
        (b"DEADHEAT\0\1x", b"DEADHEAT\0\1y", "replays: 1"),
        (b"Player 399203", b"Player \xff99203", "runs of players: 1"),
    ],
)
async def test_export_gets_past_a_changed_byte(crowded, was, becomes, lost, capsys):
    with closing(sqlite3.connect(crowded)) as db:
        db.execute("VACUUM")
    crowded.write_bytes(becomes.join(crowded.read_bytes().rsplit(was, 1)))
    said, players, records = await salvaged(crowded, capsys)
    assert (f"({lost})" in said, len(players) >= 399, len(records) >= 49) == (True, True, True)


async def test_a_store_too_damaged_to_take_a_result_fails_its_check(crowded):
    zero_a_page(crowded, "matches", -1)
    async with opened(Settings(store=str(crowded))) as store:
        for call in (store.record_result(record(ADA, BO)), store.check()):
            with pytest.raises(StoreError, match="is damaged"):
                await call


async def test_a_server_logs_damage_and_what_is_salvaged_does_not_replace_a_whole_backup(crowded, tmp_path):
    nightly = tmp_path / "nightly.gz"
    assert admin("export", nightly, "--store", crowded).returncode == 0
    good = nightly.read_bytes()
    zero_a_page(crowded, "matches", 2)
    zero_a_page(crowded, "players", 2)
    with ServerProcess("--store", crowded) as server:
        assert answer(server, "/api/matches")[0] == 503
        assert "admin export` saves what is left" in server.wait_for("is damaged")
        done = admin("export", nightly, "--store", crowded)
    assert (done.returncode, "nightly.gz.salvaged" in done.stderr, nightly.read_bytes()) == (1, True, good)
    assert "the backup is whole" in admin("verify", tmp_path / "nightly.gz.salvaged").stdout


@pytest.mark.parametrize("trouble", [SmallDisk.fill, SmallDisk.make_read_only])
@pytest.mark.parametrize("stopped_by", ["close", "kill"])
async def test_a_store_on_a_full_or_read_only_disk_can_be_exported(trouble, stopped_by, tmp_path):
    with SmallDisk(tmp_path / "disk") as disk:
        path = disk.folder / "store.sqlite"
        if stopped_by == "close":
            await fill(path)
        else:
            with ServerProcess("--store", path):
                await fill(path)
        trouble(disk)
        assert "matches: 3" in admin("export", tmp_path / "backup.gz", "--store", path).stdout


async def test_a_result_that_neither_disk_nor_store_takes_frees_its_players_and_is_never_rated(tmp_path, monkeypatch):
    monkeypatch.setattr(outbox_module, "GIVE_UP_S", 0.1)
    match = record(ADA, BO, tournament="CUP")
    match = replace(match, replay=match.replay + bytes(100_000))
    with SmallDisk(tmp_path / "disk") as disk:
        async with opened(Settings(data_dir=str(disk.folder))) as store, Outbox(disk.folder, store) as outbox:
            disk.fill()
            with pytest.raises(OutboxError, match="is full; free some space"):
                await outbox.check()
            with pytest.raises(StoreError, match="is full; free some space"):
                await store.check()
            with pytest.raises(OutboxError, match="neither written"):
                await outbox.keep(match)
            disk.free()
            await eventually(lambda: not outbox.size)
            await asyncio.gather(outbox.check(), store.check())
            (stored,) = await all_records(store)
            assert (stored.result.rated, stored.result.tournament, [*outbox.folder.iterdir()]) == (False, None, [])


def test_a_full_temporary_folder_is_no_matter_to_a_file_and_is_named_for_a_pipe(tmp_path):
    backup, unpacked = STORED / "store.backup.gz", gzip.decompress((STORED / "store.backup.gz").read_bytes())
    with SmallDisk(tmp_path / "disk", megabytes=1) as disk:
        # With no room at all, Python would choose another temporary folder.
        (disk.folder / "most").write_bytes(bytes(2**20 - 2 * PAGE_BYTES))
        environment = {"TMPDIR": disk.folder}
        assert admin("import", backup, "--store", tmp_path / "new.sqlite", env=environment).returncode == 0
        piped = ["env", f"TMPDIR={disk.folder}", *SERVER, "admin", "import", "-", "--store", tmp_path / "other.sqlite"]
        done = subprocess.run(piped, input=unpacked, capture_output=True, check=False)
    assert (done.returncode, b"temporary folder (No space left on device)" in done.stderr) == (1, True)


async def test_results_that_were_set_aside_are_counted_and_can_be_retried(tmp_path):
    path = copy_of("store.sqlite", tmp_path / "deadheat.sqlite")
    async with opened(Settings(store=str(path)), access="read") as store:
        (waiting,) = copy_of("outbox", folder_for(store, tmp_path / "outbox")).iterdir()
    waiting.rename(waiting.with_suffix(".aside"))
    (damaged := waiting.with_name("0-damaged.aside")).write_bytes(b"DHOUTBOX")
    with ServerProcess("--data-dir", tmp_path) as server:
        assert b"\ndeadheat_outbox_set_aside 2" in server.fetch("/metrics")
        listed = server.get("/api/matches")["total"]
        done = admin("retry", "--data-dir", tmp_path)
        assert (done.returncode, "recorded match" in done.stdout, "is damaged" in done.stdout) == (1, True, True)
        assert (server.get("/api/matches")["total"], [*waiting.parent.iterdir()]) == (listed + 1, [damaged])


def test_too_many_replays_to_keep_are_refused_at_the_start():
    done = run(*SERVER, "--port", "0", "--keep-replays", "9" * 20)
    assert (done.returncode, "--keep-replays cannot be" in done.stderr) == (2, True)
