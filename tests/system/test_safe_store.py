"""Under default settings a server loses nothing in silence. Real processes, and a real Redis."""

import asyncio
import shutil
import stat
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import redis as redis_library

from deadheat_protocol.features.social import Block, Privacy
from deadheat_protocol.wire import messages
from deadheat_server import Settings
from deadheat_server.cluster.redis_lease import LEASE_KEY
from tests.rigs.cluster import first_result, on_redis, start_bots
from tests.rigs.processes import SERVER, ServerProcess, run, wait_until
from tests.rigs.records import player, record
from tests.rigs.redis import DURABLE, RedisServer
from tests.rigs.release import copy_of
from tests.rigs.sockets import dial, new_identity
from tests.rigs.stores import KINDS, opened

ADA, BO = player("Ada"), player("Bo")
on_linux = pytest.mark.linux


def refusal(*flags, **options):
    """The one line with which a server refuses to start."""
    done = run(*SERVER, "--port", 0, *flags, **options)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr.splitlines()[-1]


def serve_once(*flags):
    """Start a server and stop it. Returns how many matches it listed."""
    with ServerProcess(*flags) as server:
        server.wait_for_health(200)
        total = server.get("/api/matches")["total"]
        server.process.terminate()
        server.wait()
    return total


def admin(*arguments):
    done = run(*SERVER, "admin", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Place:
    """A store of either kind, which can be emptied or put back as it was."""

    def __init__(self, folder, redis):
        self._folder, self._redis = folder, redis
        self.store = redis.url if redis else str(folder / "store.sqlite")
        self.flags = "--store", self.store, "--data-dir", folder / "data"

    def add_match(self):
        async def add():
            async with opened(Settings(store=self.store)) as store:
                await store.record_result(record(ADA, BO))

        asyncio.run(add())

    def empty(self):
        self._redis.command("FLUSHALL") if self._redis else Path(self.store).unlink()

    def copy(self):
        (shutil.copytree if self._redis else shutil.copy)(self._data, self._folder / "copy")

    def put_copy_back(self):
        if self._redis:
            self._redis.kill()
            shutil.rmtree(self._data)
        (self._folder / "copy").replace(self._data)
        if self._redis:
            self._redis.start()

    @property
    def _data(self):
        return self._redis.folder if self._redis else Path(self.store)


@pytest.fixture(params=KINDS)
def place(request, tmp_path):
    if request.param == "sqlite":
        yield Place(tmp_path, None)
        return
    with RedisServer(tmp_path / "redis") as redis:
        yield Place(tmp_path, redis)


@on_linux
@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ((), "appendonly yes and appendfsync always"),
        (("--appendonly", "yes"), "give it appendfsync always"),
        ((*DURABLE, "--no-appendfsync-on-rewrite", "yes"), "no-appendfsync-on-rewrite no"),
        ((*DURABLE, "--maxmemory-policy", "allkeys-lru"), "maxmemory-policy noeviction"),
        ((*DURABLE, "--rename-command", "CONFIG", ""), "will not say"),
    ],
)
def test_a_redis_that_can_lose_writes_is_refused_and_left_empty_unless_the_flag_accepts_it(options, remedy, tmp_path):
    with RedisServer(tmp_path, options) as redis:
        said = refusal("--store", redis.url)
        assert (remedy in said, "--volatile-store" in said, redis.command("DBSIZE")) == (True, True, 0)
        assert serve_once("--store", redis.url, "--volatile-store") == 0


@on_linux
async def test_a_redis_that_is_made_volatile_while_in_use_takes_no_more_writes(tmp_path):
    with RedisServer(tmp_path) as redis, ServerProcess("--store", redis.url) as server:
        redis.command("CONFIG", "SET", "appendfsync", "everysec")
        server.wait_for_health(503, "can lose acknowledged writes")
        async with dial(server) as wire:
            await wire.log_in()
            await wire.next(Privacy)
            await wire.send(Block(ADA.id))
            await asyncio.to_thread(server.wait_for, "give it appendfsync always")
            assert server.metric("journal_backlog") >= 1
            redis.command("CONFIG", "SET", "appendfsync", "always")
            assert (await wire.next(Privacy)).blocked[0].id == ADA.id


@on_linux
@pytest.mark.parametrize("last", ["result", "ban", "block"])
async def test_what_was_acknowledged_survives_the_killing_of_redis_and_the_server_straight_after(last, tmp_path):
    ann = new_identity("ann")
    async with on_redis(tmp_path) as cluster:
        server = await cluster.start("all", "--match-seconds", 3)
        async with dial(server) as wire:
            await wire.log_in(ann)
            if last == "result":
                result = await first_result(await start_bots(cluster.stack, server))
            elif last == "ban":
                await asyncio.to_thread(admin, "ban", ann.id, "--store", cluster.redis.url)
            else:
                await wire.send(Block(ADA.id))
                await wire.next(Privacy, lambda privacy: privacy.blocked)
            cluster.redis.kill()
            server.kill()
        cluster.redis.start()
        server = await cluster.start("all")
        async with dial(server) as wire:
            welcome = await wire.log_in(ann)
            if last == "result":
                wait_until(lambda: server.get("/api/matches")["total"])
                assert server.get(f"/api/matches/{result.match}")["rated"] == result.rated
            elif last == "ban":
                assert welcome.code == "banned"
            else:
                assert [each.id for each in (await wire.next(Privacy)).blocked] == [ADA.id]


def test_an_emptied_store_is_refused_until_an_import_which_puts_every_data_folder_right(place, tmp_path):
    other_folder = "--store", place.store, "--data-dir", tmp_path / "other"
    place.add_match()
    assert (serve_once(*place.flags), serve_once(*other_folder)) == (1, 1)
    admin("export", tmp_path / "backup.gz", *place.flags)
    place.empty()
    for _ in range(2):
        said = refusal(*place.flags)
        assert ("emptied or deleted" in said, "admin import" in said, "--new-store" in said) == (True, True, True)
    admin("import", tmp_path / "backup.gz", *place.flags)
    assert (serve_once(*place.flags), serve_once(*other_folder)) == (1, 1)


def test_only_the_flag_begins_an_empty_store_and_it_is_needed_only_once(place, tmp_path):
    serve_once(*place.flags)
    place.empty()
    assert "--new-store" in refusal(*place.flags, env={"DEADHEAT_NEW_STORE": "true"})
    (tmp_path / "server.toml").write_text("new_store = true")
    in_a_file = run(*SERVER, *place.flags, "--config", tmp_path / "server.toml")
    assert (in_a_file.returncode, "as a flag, once" in in_a_file.stderr) == (2, True)
    assert (serve_once(*place.flags, "--new-store"), serve_once(*place.flags)) == (0, 0)


def test_an_older_copy_of_the_store_is_refused_but_admin_works_and_can_put_it_right(place, tmp_path):
    place.add_match()
    serve_once(*place.flags)
    place.copy()
    place.add_match()
    assert serve_once(*place.flags) == 2
    place.put_copy_back()
    assert "has gone backwards" in refusal(*place.flags)
    admin("export", tmp_path / "older.gz", *place.flags)
    admin("import", tmp_path / "older.gz", *place.flags)
    assert serve_once(*place.flags) == 1


@on_linux
@pytest.mark.parametrize("place", ["redis"], indirect=True)
def test_a_store_that_goes_backwards_under_a_running_server_is_503_and_logged(place):
    with ServerProcess(*place.flags) as server:
        place.copy()
        place.add_match()
        assert server.get("/api/matches")["total"] == 1
        place.put_copy_back()
        server.wait_for_health(503, "gone backwards")
        assert "lacks its last 1 acknowledged" in server.wait_for("has gone backwards")


def test_another_store_is_refused_even_if_a_backup_was_imported_into_it_long_ago(tmp_path):
    admin("import", copy_of("store.backup.gz", tmp_path / "backup.gz"), "--store", tmp_path / "other.sqlite")
    serve_once("--data-dir", tmp_path)
    assert "not the one that this data folder serves" in refusal(
        "--data-dir", tmp_path, "--store", tmp_path / "other.sqlite"
    )


async def test_a_running_lobby_begins_again_from_a_backup_that_is_imported_under_it(place, tmp_path):
    with await asyncio.to_thread(ServerProcess, *place.flags) as server:
        async with dial(server) as wire:
            await wire.log_in()
            await asyncio.to_thread(admin, "export", tmp_path / "backup.gz", *place.flags)
            await wire.send(messages.CreateRoom("groove"))
            code = (await wire.next(messages.Status, lambda status: status.room)).room.code
            place.empty()
            await asyncio.to_thread(admin, "import", tmp_path / "backup.gz", *place.flags)
            assert await wire.refusal() == "shutdown"
        await asyncio.to_thread(server.wait_for_health, 200)
        with pytest.raises(OSError, match="404"):
            server.get(f"/api/rooms/{code}")


def test_a_second_server_on_one_file_exits_and_names_the_first_until_that_is_killed(tmp_path):
    path = tmp_path / "store.sqlite"
    with ServerProcess("--store", path) as first:
        said = refusal("--store", tmp_path / "." / "store.sqlite", "--data-dir", tmp_path / "other")
        assert (f"process {first.process.pid}" in said, first.url in said) == (True, True)
    assert serve_once("--store", path) == 0


@on_linux
@pytest.mark.parametrize("released", [False, True])
def test_only_its_owner_can_read_a_sqlite_store(released, tmp_path):
    path = tmp_path / "store.sqlite"
    if released:
        copy_of("store.sqlite", path).chmod(0o644)
    with ServerProcess("--store", path):
        assert [stat.S_IMODE(Path(f"{path}{end}").stat().st_mode) for end in ("", "-wal", "-shm")] == [0o600] * 3


@contextmanager
def older_lobby(client):
    client.set(LEASE_KEY, "0123456789ab", px=60_000)
    yield
    client.pexpire(LEASE_KEY, 1000)


@contextmanager
def older_node(client):
    with closing(client.pubsub()) as subscription:
        subscription.subscribe("deadheat:0:2:node:0123456789ab")
        yield


@on_linux
@pytest.mark.parametrize("older", [older_lobby, older_node])
def test_a_process_does_not_start_beside_a_live_one_of_another_cluster_version(older, tmp_path):
    with RedisServer(tmp_path) as redis, redis_library.Redis.from_url(redis.url) as client:
        with older(client):
            assert "stop all its lobbies and nodes" in refusal("--store", redis.url, "--role", "match")
            assert not client.exists("deadheat:format")
        assert serve_once("--store", redis.url) == 0
