"""Moderation from the command line."""

import asyncio
import json

import pytest

from deadheat_protocol.names import plain_name, tag
from deadheat_server.cli import main
from deadheat_server.config.settings import Settings
from deadheat_server.records import Moderation
from tests.rigs.records import GAME, NOON_S, player, record
from tests.rigs.stores import KINDS, opened, store_settings

ADA, OTHER_ADA, ZOE = player("Ada"), player("Ada", key="another"), player("Zoë", bot=True)
MIMIC = player(ZOE.id)


@pytest.fixture(params=KINDS[:1])
def settings(request, tmp_path):
    with store_settings(request.param, tmp_path) as settings:
        yield settings


@pytest.fixture
async def store(settings):
    async with opened(settings) as store:
        await store.record_results([record(ADA, OTHER_ADA), record(ZOE, MIMIC)])
        await store.sign_in(ADA, "203.0.113.7", create=False)
        yield store


@pytest.fixture
def admin(store, settings, capsys):
    async def run(*arguments, status=0):
        assert await asyncio.to_thread(main, ["admin", *arguments, "--store", settings.store]) == status
        out, err = capsys.readouterr()
        assert err.count("\n") == bool(status)
        return err if status else out

    return run


@pytest.mark.parametrize("settings", KINDS, indirect=True)
async def test_a_banned_player_is_listed_as_such_and_leaves_the_rankings_until_unbanned(admin, store):
    assert await admin("ban", ADA.id) == f"banned Ada#{tag(ADA.id)} ({ADA.id})\n"
    (listed,) = map(json.loads, (await admin("players", "--banned", "--json")).splitlines())
    assert (listed["id"], listed["address"], listed["banned"]) == (ADA.id, "203.0.113.7", True)
    assert ADA.id in await admin("bans")
    assert await store.standing(GAME, ADA.id, NOON_S) is None
    assert "unbanned" in await admin("unban", ADA.id)
    assert "was not banned" in await admin("unban", ADA.id)
    assert (await store.standing(GAME, ADA.id, NOON_S)).won == 1


async def test_players_are_searched_by_name_id_or_address_and_names_stay_text(admin, store):
    await store.sign_in(player("\x1b[2Jclear"), "", create=True)
    table = await admin("players")
    assert (len(table.splitlines()), "\x1b" in table) == (6, False)
    for search, found in (("ada", 2), (OTHER_ADA.id[:6], 1), ("203.0.113.", 1), ("nobody", 0)):
        assert len((await admin("players", search, "--json")).splitlines()) == found


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(f"ada#{tag(ADA.id)}", ADA), (f"Ada #{tag(ADA.id)}", ADA), (" ZOE\u0308 ", ZOE), (f"#{ZOE.id.upper()}", ZOE)],
)
async def test_a_player_can_be_named_as_the_screens_show_them(admin, store, typed, meant):
    await admin("ban", typed)
    assert (await store.moderation()).players == {meant.id}


async def test_a_name_that_fits_two_players_or_none_bans_nobody(admin, store):
    refusal = await admin("ban", "Ada", status=1)
    assert ADA.id in refusal
    assert OTHER_ADA.id in refusal
    for typed in ("Eve", "203.0.113.300", "", "\udcff"):
        assert "there is no player" in await admin("ban", typed, status=1)
    assert await store.moderation() == Moderation()


@pytest.mark.parametrize(
    ("typed", "network"),
    [
        (" 203.0.113.7:50211", "203.0.113.7/32"),
        ("203.0.113.7/24", "203.0.113.0/24"),
        ("::ffff:203.0.113.7", "203.0.113.7/32"),
        ("[2001:DB8:0::1]:443", "2001:db8::1/128"),
        ("fe80::1%eth0/64", "fe80::/64"),
    ],
)
async def test_an_address_is_banned_and_unbanned_in_any_spelling(admin, store, typed, network):
    await admin("ban", typed)
    assert await admin("bans") == f"{network}\n"
    await admin("unban", typed)
    assert await store.moderation() == Moderation()


async def test_unbanning_an_address_inside_a_banned_network_names_the_ban(admin):
    await admin("ban", "203.0.113.0/24")
    assert "the ban is on 203.0.113.0/24" in await admin("unban", "203.0.113.7", status=1)


async def test_a_trusted_proxy_cannot_be_banned(admin, store, monkeypatch):
    await store.note_proxies(["10.1.0.0/16"])
    monkeypatch.setenv("DEADHEAT_TRUSTED_PROXY", "192.0.2.1")
    for typed in ("10.1.2.3", "10.0.0.0/8", "::ffff:10.1.2.3", "0.0.0.0/0", "192.0.2.1"):
        assert "trusted proxy" in await admin("ban", typed, status=1)
    await admin("ban", "2001:db8::/32")
    assert (await store.moderation()).networks == {"2001:db8::/32"}


async def test_a_present_or_an_earlier_name_can_be_reset(admin, store):
    await admin("reset-name", "zoë", "Old name")
    assert plain_name(ZOE.id) in await admin("reset-name", "zoë")
    assert "already appears as" in await admin("reset-name", ZOE.id)
    assert (await store.moderation()).names == {ZOE.id: {"Zoë", "Old name"}}
    assert "Zoë" not in await admin("players")


async def test_the_store_is_found_by_flag_environment_or_file(tmp_path, monkeypatch, capsys):
    async def finds_ada(*arguments):
        return await asyncio.to_thread(main, ["admin", *arguments]) == 0 and ADA.id in capsys.readouterr().out

    folder, config = tmp_path / "data", tmp_path / "server.toml"
    config.write_text('data_dir = "data"')
    async with opened(Settings(data_dir=str(folder))) as store:
        await store.sign_in(ADA, "", create=True)
    assert not await finds_ada("players")
    assert await finds_ada("players", "--data-dir", str(folder))
    assert await finds_ada("--config", str(config), "players")
    monkeypatch.setenv("DEADHEAT_STORE", store.location)
    assert await finds_ada("players")


def test_a_mistyped_store_is_not_created_and_a_wrong_call_exits_with_2(tmp_path, capsys):
    assert main(["admin", "ban", "10.0.0.1", "--store", str(tmp_path / "typo.sqlite")]) == 1
    assert "there is no store at" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
    assert [main(["admin", *call]) for call in ([], ["kick"], ["ban"])] == [2, 2, 2]
    assert capsys.readouterr().err.count("\n") == 3
