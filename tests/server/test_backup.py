"""Export and import."""

import asyncio
import gzip
import io
import subprocess
import sys
from functools import partial
from itertools import count

import pytest
from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_server.cli import main
from deadheat_server.config.settings import Settings
from deadheat_server.documents import put
from deadheat_server.records import JournalEvent
from deadheat_server.store.backup import BackupError, check_backup, restore_backup, write_backup
from deadheat_server.store.ratings.standings import DAY_S
from tests.rigs.processes import SERVER
from tests.rigs.records import NOON_S, all_records, player, ratings_from, record
from tests.rigs.redis import RedisServer
from tests.rigs.stores import KINDS, opened, store_settings

PLAYERS = [player(name) for name in ("Ada", "Bo", "Cy 🎯", "دانا", "Eve")]


def matches():
    games = list(CATALOG)
    for n in count():
        pair = PLAYERS[n % 5], PLAYERS[(n + 1 + n % 4) % 5]
        odd = {3: {"rated": False, "listed": False}, 5: {"rated": False, "end": "aborted"}, 7: {"places": (1, 1)}}
        yield record(*pair, game=games[n % len(games)], at_s=NOON_S + n * DAY_S // 3, **odd.get(n % 11, {}))


async def fill(settings):
    async with opened(replace(settings, keep_replays=70)) as store:
        await store.sign_in(player("Never played"), "203.0.113.7", create=True)
        played = [match for match, _ in zip(matches(), range(120), strict=False)]
        await store.discount(played[1].result.match)
        await store.discount("stillrunning")
        await store.keep_replays([played[4].result.match])
        await store.change_documents([put(PLAYERS[0].id, "privacy", b"\xff"), put("daily/x", "soon", b"", 2**32)])
        played[110] = record(*PLAYERS[:3], rated=False, tournament="CUP")
        played[111] = record(PLAYERS[0], daily="2026-12-25")
        # Each ruling changes the ratings of the matches after it.
        rulings = [(store.hold, PLAYERS[2]), (store.clear, PLAYERS[2]), (store.hold, PLAYERS[3])]
        for n, (rule, held) in enumerate(rulings):
            await store.record_results(played[30 * n : 30 * n + 30])
            assert (await rule(held.id, NOON_S, "a reason")).refunds
        await store.record_results(played[90:])
        await store.replace_stream("tournament/CUP", [JournalEvent(str(n), bytes([n % 256])) for n in range(503)])
        await store.append("daily/2026-12-25", "seed", b"\xff")
        await store.ban_player(PLAYERS[1].id, banned=True)
        await store.ban_network("198.51.100.0/24", banned=True)
        await store.take_name(PLAYERS[4].id, "Eve")


async def everything(settings):
    """All that the routes and the admin command can see."""
    async with opened(settings) as store:
        seen = [await store.players("", 99), await store.moderation(), await all_records(store)]
        seen += [await store.matches(0, 200, each) for each in (None, *(p.id for p in PLAYERS))]
        seen += [await store.rulings(), await store.discounted(), await store.search_players("a", 9)]
        seen += [(stream, await store.events(stream)) for stream in await store.streams()]
        seen += [await store.kept_replays(), await store.documents_of(await store.document_owners("", 99))]
        for game in CATALOG:
            seen.append(await store.rankings(game, 0, 50, NOON_S + 60 * DAY_S))
            seen += [await store.rating_history(game, p.id) for p in PLAYERS]
            seen += [await store.head_to_head(game, PLAYERS[0].id, p.id) for p in PLAYERS]
        return seen


async def admin(action, file, settings):
    return await asyncio.to_thread(main, ["admin", action, str(file), "--store", settings.store])


@pytest.fixture
async def source(tmp_path):
    settings = Settings(store=str(tmp_path / "source.sqlite"))
    await fill(settings)
    return settings


@pytest.fixture
async def backup(source, tmp_path):
    assert await admin("export", tmp_path / "backup.gz", source) == 0
    return tmp_path / "backup.gz"


@pytest.fixture
def target(tmp_path):
    return Settings(store=str(tmp_path / "target.sqlite"))


@pytest.mark.linux
@pytest.mark.parametrize(("first", "second"), [("sqlite", "redis"), ("redis", "sqlite")])
async def test_export_and_import_give_the_same_rankings_history_and_replays(
    first, second, tmp_path, capsys, monkeypatch
):
    monkeypatch.setenv("DEADHEAT_KEEP_REPLAYS", "5")
    with store_settings(first, tmp_path) as old, store_settings(second, tmp_path) as new:
        await fill(old)
        assert await admin("export", tmp_path / "backup", old) == await admin("import", tmp_path / "backup", new) == 0
        assert capsys.readouterr().out.count("(players: 6, matches: 120, replays: 73)") == 2
        assert await everything(new) == await everything(old)


@pytest.mark.parametrize("kind", KINDS)
async def test_a_backup_taken_while_matches_are_recorded_is_a_consistent_whole(kind, tmp_path, target):
    async def record_on(store):
        for n, match in enumerate(matches()):
            await store.record_results([match, record(player(f"new {n}"), PLAYERS[0])])

    file = io.BytesIO()
    with store_settings(kind, tmp_path) as settings:
        await fill(settings)
        async with opened(settings) as server, opened(settings) as reader:
            recording = asyncio.create_task(record_on(server))
            await reader.sign_in(PLAYERS[0], "", create=False)
            await write_backup(reader, file)
            recording.cancel()
            await asyncio.wait([recording])
            await server.record_result(next(matches()))
            original = await all_records(server)
    async with opened(target) as store:
        await restore_backup(store, file, check_backup(file))
        copied = [entry.result for entry in await all_records(store)]
        assert 120 <= len(copied) < len(original)
        assert copied == [entry.result for entry in original[: len(copied)]]
        line = await store.standing("breakpoint", PLAYERS[0].id, NOON_S)
        assert line.rating == ratings_from(copied, await store.rulings())["breakpoint", PLAYERS[0].id]


async def test_a_damaged_backup_is_refused_with_its_cause_and_no_store_is_made(backup, target, tmp_path, capsys):
    packed = backup.read_bytes()
    text = gzip.decompress(packed)
    lines = text.splitlines(keepends=True)
    causes = [
        (b"", "is empty"),
        (b"name,rating\n", "not a Dead Heat backup"),
        (packed[: len(packed) // 2], "cut short"),
        (packed[:-3], "cut short"),
        (packed[:900] + bytes(20) + packed[920:], "damaged"),
        (b"".join(lines[:-1]), "cut short"),
        (b"".join(lines[:2] + lines[3:]), "does not match its digest"),
        (text.replace(b'"score":900', b'"score":999', 1), "does not match its digest"),
        (text + lines[2], "does not match its digest"),
        (text.replace(b'"version":3', b'"version":99', 1), "newer format version 99"),
        (text.decode().encode("utf-16"), "UTF-16"),
    ]
    for data, cause in causes:
        backup.write_bytes(data)
        assert await admin("import", backup, target) == 1
        assert cause in capsys.readouterr().err
    assert await admin("import", tmp_path / "missing", target) == 1
    assert not list(tmp_path.glob("target*"))


async def test_a_backup_that_was_unpacked_and_saved_on_windows_imports_the_same(backup, source, target):
    backup.write_bytes(b"\xef\xbb\xbf" + gzip.decompress(backup.read_bytes()).replace(b"\n", b"\r\n") + b"\r\n")
    assert await admin("import", backup, target) == 0
    assert await everything(target) == await everything(source)


async def test_a_store_with_other_matches_is_left_as_it_was(backup, target, capsys):
    async with opened(target) as store:
        await store.record_result(record(*PLAYERS[:2]))
    before = await everything(target)
    assert await admin("import", backup, target) == 1
    assert "import into a new store" in capsys.readouterr().err
    assert await everything(target) == before


@pytest.mark.linux
async def test_an_import_cut_off_by_the_store_is_finished_by_running_it_again(backup, source, tmp_path):
    file = io.BytesIO(backup.read_bytes())
    with RedisServer(tmp_path / "redis") as redis:
        target = Settings(store=redis.url)
        async with opened(target) as store:
            record_results = store.record_results

            async def record_and_die(records):
                await record_results(records)
                redis.kill()

            store.record_results = record_and_die
            with pytest.raises(BackupError, match="run the same import again"):
                await restore_backup(store, file, check_backup(file))
        redis.start()
        assert await admin("import", backup, target) == 0
        assert await everything(target) == await everything(source)


async def test_export_replaces_an_older_backup_but_no_other_file(backup, source, tmp_path, capsys):
    before = await everything(source)
    assert await admin("export", backup, source) == 0
    for path in (source.store, tmp_path, tmp_path / "missing" / "backup"):
        assert await admin("export", path, source) == 1
    assert capsys.readouterr().err.count("\n") == 3
    assert await everything(source) == before
    assert sys.platform == "win32" or backup.stat().st_mode & 0o077 == 0


async def test_a_backup_goes_through_a_pipe(source, target):
    def through_pipe():
        export = [*SERVER, "admin", "export", "-", "--store", source.store]
        data = subprocess.run(export, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run([*SERVER, "admin", "import", "-", "--store", target.store], input=data, check=True)

    await asyncio.to_thread(through_pipe)
    assert await everything(target) == await everything(source)


async def test_verify_says_what_a_backup_holds_or_that_it_is_damaged(backup, capsys):
    capsys.readouterr()
    assert await asyncio.to_thread(main, ["admin", "verify", str(backup)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "the backup is whole (players: 6, matches: 120, replays: 73)",
        "last match: 2027-02-03T04:00:00Z",
        "bans: 2, holds and clearings: 3",
        "streams in the journal: daily: 1, tournament: 1",
    ]
    backup.write_bytes(backup.read_bytes()[:-20])
    assert await asyncio.to_thread(main, ["admin", "verify", str(backup)]) == 1
    assert "cut short" in capsys.readouterr().err


async def test_an_import_that_is_run_again_after_any_step_makes_each_ruling_once(backup, source, target):
    class CutOffError(Exception):
        pass

    async def cut_off(record_results, records):
        before = await store.record_count()
        await record_results(records)
        if await store.record_count() > before:
            raise CutOffError

    file, cuts = io.BytesIO(backup.read_bytes()), 0
    async with opened(target) as store:
        store.record_results = partial(cut_off, store.record_results)
        while True:
            try:
                await restore_backup(store, file, check_backup(file))
                break
            except CutOffError:
                cuts += 1
    assert (cuts, await everything(target)) == (4, await everything(source))
