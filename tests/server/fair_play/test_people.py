"""Deletion, export, reset names and moderators who are players, on a real server and both stores."""

import asyncio
import gzip
from contextlib import AsyncExitStack
from functools import partial
from time import time
from urllib.parse import urlencode

import pytest
import urllib3
from msgspec.structs import replace

from deadheat_client.identity import Identity
from deadheat_protocol.features.fair_play import Moderator, ModeratorPass, OpenModeration, Report, owner_pass
from deadheat_protocol.features.personal_data import DeleteAccount, ExportAccount, ExportReady
from deadheat_protocol.features.tournaments import Plan
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import read_replay
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import plain_name
from deadheat_protocol.wire import messages
from deadheat_server import Server
from deadheat_server.documents import put
from deadheat_server.features.daily.board import Summary
from deadheat_server.features.daily.stored import summaries_of
from deadheat_server.features.fair_play.cases import CASES_STREAM, Reported
from deadheat_server.features.fair_play.own_data import FETCHES
from deadheat_server.features.fair_play.stored.actions import act
from deadheat_server.features.fair_play.stored.addresses import KEPT_S, expire_addresses
from deadheat_server.features.fair_play.stored.deletion import SWEEPS, SWEEPS_AFTER_S, sweep
from deadheat_server.features.tournaments.events import Created, Entered, Finished, Started
from deadheat_server.features.tournaments.log import CURRENT
from deadheat_server.records import DELETED_NAME, JournalEvent
from deadheat_server.store import KnownPlayer
from tests.rigs.processes import PATIENCE_S, SERVER, Process
from tests.rigs.records import GAME, NOON_S, all_records, player, record
from tests.rigs.sockets import dial, new_identity
from tests.rigs.stores import KINDS, opened, store_settings

pytestmark = pytest.mark.parametrize("settings", KINDS, indirect=True)

SECRET = "the owner's own long secret"
NAME, OLD_NAME, ADDRESS, DATE = "Zebedee", "Zachariah", "203.0.113.9", "2026-01-05"
ADA, BO = player("Ada"), player("Bo")


def as_player(identity):
    return Player(identity.id, identity.name, bot=False)


async def fill(store, zed):
    """Put a player in every kind of thing that the store holds, partly under an earlier name."""
    old = replace(zed, name=OLD_NAME)
    await store.record_results(
        [record(old, ADA, match="first"), record(ADA, BO), record(BO, zed, match="locked", listed=False)]
    )
    await store.record_result(record(zed, BO, match="last"))
    await store.put_players([KnownPlayer(zed.id, zed.name, False, ADDRESS, int(time()))])
    events = [
        Created(Plan("heats", (GAME,), title=f"{NAME}'s cup"), zed, "2026-01-05T12:00:00Z"),
        *(Entered(each, 1500.0) for each in (zed, ADA, BO)),
        Started(),
        Finished(),
    ]
    await store.extend_stream(CURRENT + "KRMX", [JournalEvent(str(n), codec.pack(e)) for n, e in enumerate(events)])
    await store.append(CASES_STREAM, "by", codec.pack(Reported(BO.id, NOON_S, zed, "spoiling", None)))
    board = Summary((zed.id, ADA.id), (zed.name, ADA.name), (False, False), (9, 8), ("first", "last"))
    await store.change_documents(
        [put(summaries_of(GAME), DATE, codec.pack(board)), put(zed.id, "motto", codec.pack("Catch me"))]
    )


async def request(server, target, **form):
    url, body = f"http://127.0.0.1:{server.port}{target}", urlencode(form) or None
    return await asyncio.to_thread(urllib3.request, "POST" if form else "GET", url, body=body, timeout=PATIENCE_S)


async def public(server, zed):
    """By route, the text of every public place that shows the player."""
    both = ["/matches", "/matches/first", "/matches/locked", "/matches/last", f"/players/{zed.id}"]
    both += [f"/players/{ADA.id}", "/players?search=z", "/tournaments", "/tournaments/KRMX", f"/seasons/{DATE[:7]}"]
    targets = [*both, *(f"/api{each}" for each in both), "/", f"/api/rankings?game={GAME}"]
    targets += [f"/api/daily?game={GAME}&date={DATE}", f"/daily?game={GAME}&date={DATE}", "/api/matches/last/replay"]
    targets += ["/tournaments/KRMX/table.csv", "/calendar.ics", "/seasons", "/api/seasons", "/live"]
    targets += [f"/api/daily/winners?game={GAME}", f"/api/players/{zed.id}/trophies"]
    races = ["/matches/last/race/0", "/api/matches/last/race/0", "/api/matches/last/race/1"]
    texts = {}
    for target in targets + races:
        response = await request(server, target)
        assert response.status == 200 or (response.status == 404 and target in races), target
        texts[target] = repr(read_replay(response.data)) if target.endswith("replay") else response.data.decode()
    return texts


async def showing(server, zed, *words):
    return {target for target, text in (await public(server, zed)).items() if any(word in text for word in words)}


async def until(condition, every_s=0.1):
    async with asyncio.timeout(PATIENCE_S):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(every_s)


async def is_in_season(server, zed):
    return zed.id.encode() in (await request(server, f"/api/seasons/{DATE[:7]}")).data


async def obeyed(server):
    """Have the server read the moderation now, as it does once a second."""
    await server._jobs.obey_moderation()


async def everything_in(store):
    records = [(each.result, read_replay(each.replay)) for each in await all_records(store)]
    events = [await store.events(stream) for stream in await store.streams()]
    documents = await store.documents_of(await store.document_owners("", 1000))
    return repr((records, events, documents, await store.players("", 1000), await store.moderation()))


def has_traces(text):
    return any(word in text for word in (NAME, OLD_NAME, ADDRESS, "Catch me"))


async def is_erased(store):
    return not has_traces(await everything_in(store))


async def ratings(store, *others):
    return {line.id: line.rating for line in (await store.rankings(GAME, 0, 10, NOON_S)).players if line.id in others}


async def notice(wire, code):
    return (await wire.next(messages.Error, lambda error: error.code == code)).text


async def test_player_exports_their_data_and_then_is_deleted_everywhere_for_good(settings, store):
    identity = new_identity(NAME)
    zed = as_player(identity)
    await fill(store, zed)
    await act(store, "reset-name", zed, "a test", OLD_NAME)
    before = await ratings(store, ADA.id, BO.id)
    async with Server(settings) as server, dial(server) as wire:
        await wire.log_in(identity)
        await wire.send(ExportAccount())
        path = (await wire.next(ExportReady)).path
        answers = [await request(server, path) for _ in range(FETCHES + 1)]
        assert [each.status for each in answers] == [200] * FETCHES + [404]
        data = answers[0].json()
        assert (data["name"], data["address"], data["documents"]["motto"]) == (NAME, "127.0.0.1", "Catch me")
        assert [match["match"] for match in data["matches"]] == ["first", "locked", "last"]
        assert (data["fair_play"]["reset_names"], len(data["ratings"][GAME]["history"])) == ([OLD_NAME], 3)

        await until(partial(is_in_season, server, zed))
        await wire.send(DeleteAccount())
        assert await wire.refusal() == "account_deleted"
        assert await showing(server, zed, NAME, OLD_NAME) == set()
        assert {"/api/matches/first", "/api/tournaments/KRMX"} <= await showing(server, zed, DELETED_NAME)
        await until(partial(is_erased, store))
    async with Server(settings) as server, dial(server) as wire:
        assert (await wire.log_in(identity)).closing
        assert await showing(server, zed, NAME, OLD_NAME) == set()
    assert not has_traces(await everything_in(store))
    assert (await ratings(store, ADA.id, BO.id, zed.id), len(before)) == (before, 2)


async def test_deletion_cut_short_at_any_step_leaks_into_no_backup_and_is_finished_later(store, admin, tmp_path):
    zed = player(NAME)
    await fill(store, zed)
    await admin("ban", zed.id)
    before = await ratings(store, ADA.id, BO.id)
    await act(store, "forget", zed, "a test")
    await admin("export", backup := tmp_path / "backup.gz")
    assert not has_traces(gzip.decompress(backup.read_bytes()).decode())

    steps = 0
    while has_traces(await everything_in(store)):
        steps += 1
        work = sweep(store, int(time()))
        for _ in range(steps):
            await anext(work, None)
        await work.aclose()
        assert steps < 50
    async for _ in sweep(store, int(time()) + max(SWEEPS_AFTER_S)):
        pass
    assert (steps > 3, await store.document_names(SWEEPS)) == (True, [])

    (folder := tmp_path / "restored").mkdir()
    with store_settings("sqlite" if store.location.startswith("redis") else "redis", folder) as other:
        await admin("import", backup, store=other.store)
        async with opened(other) as restored:
            moderation = await restored.moderation()
            assert (moderation.is_deleted(zed.id), moderation.players) == (True, {zed.id})
            assert not has_traces(await everything_in(restored))
            await restored.ban_player(zed.id, banned=False)
            assert await ratings(restored, ADA.id, BO.id, zed.id) == before


async def test_server_finishes_a_deletion_whose_command_was_killed(settings, store):
    zed = player(NAME)
    await fill(store, zed)
    await store.record_results([record(zed, ADA) for _ in range(150)])
    with Process(*SERVER, "admin", "forget", zed.id, "--store", settings.store) as command:
        await until(lambda: store.taken_names([zed.id]), every_s=0.002)
        command.kill()
    async with Server(settings) as server:
        await until(partial(is_in_season, server, ADA))
        assert await showing(server, zed, NAME, OLD_NAME) == set()
        await until(partial(is_erased, store))


async def test_owner_forgets_a_player_whose_match_and_log_in_end_afterwards(store, admin):
    zed = player(NAME)
    await fill(store, zed)
    assert f"deleted {zed.id}" in await admin("forget", NAME)
    assert not has_traces(await everything_in(store))
    assert zed.id not in await admin("players")
    assert "is deleted" in await admin("reset-name", zed.id, status=1)
    await store.record_result(record(zed, ADA))
    await store.put_players([KnownPlayer(zed.id, zed.name, False, ADDRESS, int(time()))])
    async for _ in sweep(store, int(time()) + SWEEPS_AFTER_S[1]):
        pass
    assert not has_traces(await everything_in(store))
    assert await store.standing(GAME, zed.id, NOON_S) is None


async def test_each_action_reaches_every_place_that_shows_the_player_and_can_be_undone(settings, store, admin):
    identity = new_identity(NAME)
    zed = as_player(identity)
    await fill(store, zed)
    ranked = {f"/api/rankings?game={GAME}", f"/api/daily?game={GAME}&date={DATE}", f"/daily?game={GAME}&date={DATE}"}
    ranked |= {f"/seasons/{DATE[:7]}", f"/api/seasons/{DATE[:7]}"}
    ranked |= {"/seasons", "/api/seasons", f"/api/daily/winners?game={GAME}"}
    async with Server(settings) as server, AsyncExitStack() as stack:
        wire = await stack.enter_async_context(dial(server))
        await wire.log_in(identity)
        await until(partial(is_in_season, server, zed))
        everywhere = await showing(server, zed, NAME)
        assert ranked | {"/api/tournaments/KRMX", "/api/matches/last/replay", "/api/players?search=z"} <= everywhere

        async def after(*command):
            await admin(*command)
            await obeyed(server)
            return await showing(server, zed, NAME)

        assert await after("reset-name", zed.id) == set()
        assert NAME in await notice(wire, "name_reset")
        async with dial(server) as again:
            assert (await again.log_in(Identity(identity.key, NAME.lower(), False))).you.name == plain_name(zed.id)
        assert await after("restore-name", NAME) == everywhere
        wire = await stack.enter_async_context(dial(server))
        await wire.log_in(identity)
        assert NAME in await notice(wire, "name_restored")
        assert await after("hold", zed.id) == everywhere - ranked
        assert await after("clear", zed.id) == everywhere
        assert not await after("ban", zed.id) & {*ranked, "/players?search=z"}
        assert await wire.refusal() == "banned"
        assert "Banned from this server" in (await public(server, zed))[f"/players/{zed.id}"]
        assert await after("unban", zed.id) == everywhere


async def test_address_expires_unless_it_or_its_player_is_banned(store):
    ages = {"away": KEPT_S, "recent": KEPT_S - 60, "banned": KEPT_S, "network": KEPT_S}
    people = [KnownPlayer(name, name, False, f"192.0.2.{n}", NOON_S - ages[name]) for n, name in enumerate(ages)]
    await store.put_players(people)
    await store.ban_player("banned", banned=True)
    await store.ban_network("192.0.2.3/32", banned=True)
    async for _ in expire_addresses(store, NOON_S):
        pass
    await store.drop_addresses([replace(people[1], seen_s=0)])
    assert [(await store.player(name)).address for name in ages] == ["", "192.0.2.1", "192.0.2.2", "192.0.2.3"]


async def test_appointed_player_moderates_under_their_name_until_the_appointment_ends(settings, store, admin):
    mod, rude = new_identity("Maud"), new_identity("Rude")
    async with Server(replace(settings, moderator_secret=SECRET)) as server, AsyncExitStack() as stack:
        wire, rudes = [await stack.enter_async_context(dial(server)) for _ in range(2)]
        await wire.log_in(mod)
        await rudes.log_in(rude)
        await wire.send(OpenModeration())
        await notice(wire, "not_moderator")
        assert "now a moderator" in await admin("moderator", "Maud")
        await obeyed(server)
        assert await wire.next(Moderator) == Moderator(appointed=True)
        await wire.send(OpenModeration())
        code = (await wire.next(ModeratorPass)).code
        session = (await request(server, "/moderate", secret=code)).headers["Moderator-Session"]
        assert (await request(server, "/moderate", secret=code)).status == 403

        async def page(**form):
            return (await request(server, "/moderate", secret=session, **form)).data.decode()

        for complaint in ("name", "spoiling"):
            await wire.send(Report(rude.id, complaint))
            await notice(wire, "reported")
        await store.put_players([replace(await store.player(rude.id), name="Polite")])
        assert "which was then Rude" in await page()
        held = await page(action="hold", player=rude.id)
        assert (f"by Maud#{mod.id[:4]}" in held, "spoiling matches" in held) == (True, True)
        assert "after a report of spoiling" in await notice(rudes, "held")
        assert "which was then Rude" in await page(action="clear", player=rude.id)
        assert "which was then Rude" in await page(action="ban", player=rude.id)
        assert rude.id in (await page(search="polite")).partition('id="others"')[2].partition('id="log"')[0]

        refused = [(each, rude.id) for each in ("forget", "appoint", "recover")] + [("clear", mod.id)]
        answers = [await request(server, "/moderate", secret=session, action=a, player=p) for a, p in refused]
        assert [each.status for each in answers] == [400, 400, 400, 409]

        await admin("moderator", mod.id, "--remove")
        assert (await request(server, "/moderate", secret=session)).status == 403
        owners = owner_pass(SECRET, "1")
        given = SECRET, owners, owners, owner_pass("another secret", "2")
        assert [(await request(server, "/moderate", secret=each)).status for each in given] == [200, 200, 403, 403]
