"""Naming a player to the admin command, when others have names like theirs."""

import pytest

from deadheat_protocol.names import tag
from deadheat_server.features.fair_play.commands import players as moderation
from tests.rigs.records import player
from tests.rigs.stores import KINDS, opened, store_settings

MIRA, JOINED, CYRILLIC = player("Mira"), player("Mira\u200d"), player("Mir\u0430")
MIMIC = player(f"Mira #{tag(MIRA.id)}")


@pytest.fixture
async def store(tmp_path):
    with store_settings(KINDS[0], tmp_path) as settings:
        async with opened(settings) as store:
            for known in (MIRA, JOINED, CYRILLIC, MIMIC):
                await store.sign_in(known, "", create=True)
            yield store


@pytest.mark.parametrize(("typed", "meant"), [("Mira", (MIRA, JOINED, CYRILLIC)), (MIMIC.name, (MIRA, MIMIC))])
async def test_a_name_that_looks_like_several_players_bans_nobody(store, typed, meant):
    with pytest.raises(moderation.ModerationError, match=f"{len(meant)} players go by") as refusal:
        await moderation.ban(store, typed, ())
    assert all(known.id in str(refusal.value) for known in meant)
    assert not (await store.moderation()).players


async def test_a_look_alike_is_banned_by_the_name_as_it_reads_and_their_tag(store):
    await moderation.ban(store, f"Mira #{tag(CYRILLIC.id)}", ())
    assert (await store.moderation()).players == {CYRILLIC.id}


async def test_a_search_finds_look_alikes_and_tags_them(store, capsys):
    await moderation.list_players(store, "Mira", banned=False, as_json=False)
    table = capsys.readouterr().out
    assert all(f"{known.name} #{tag(known.id)}\n" in table for known in (MIRA, JOINED, CYRILLIC, MIMIC))
