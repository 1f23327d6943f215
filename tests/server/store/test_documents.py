"""Documents, on both stores."""

import asyncio
from time import time

from deadheat_server.documents import Document, DocumentKind, put
from tests.rigs.records import player
from tests.rigs.stores import opened

ADA = player("Ada")
FRIENDS = DocumentKind("friends", frozenset[str], frozenset())


async def test_a_players_documents_come_with_their_log_in(store):
    await store.change_documents([put(ADA.id, "a", b"1"), put(ADA.id, "b", b""), put("other", "a", b"2")])
    assert (await store.sign_in(ADA, "", create=True)).documents == {"a": b"1", "b": b""}
    assert await store.documents(ADA.id, ["b", "absent"]) == {"b": b""}
    assert await store.document_names(ADA.id) == ["a", "b"]


async def test_changes_that_two_processes_make_at_once_are_all_kept(settings):
    async def befriend(side):
        async with opened(settings) as store:
            for n in range(15):
                await store.change_documents([FRIENDS.change(ADA.id, lambda known, n=n: known | {f"{side}{n}"})])

    await asyncio.gather(befriend("a"), befriend("b"))
    async with opened(settings) as store:
        assert len(FRIENDS.read(await store.document(ADA.id, FRIENDS.name))) == 30


async def test_a_document_that_is_back_at_its_default_or_has_expired_is_deleted(store):
    soon_s, later_s = int(time()) - 1, int(time()) + 3600
    await store.change_documents([FRIENDS.change("a", lambda _: frozenset("x")), put("b", "gone", b"", soon_s)])
    await store.change_documents([put("c", "renewed", b"1", soon_s), put("d", "lasting", b"", later_s)])
    await store.change_documents([FRIENDS.change("a", lambda _: frozenset()), put("c", "renewed", b"2")])
    await store.check()
    owners = await store.document_owners("", 9)
    assert await store.documents_of(owners) == [Document("c", "renewed", b"2"), Document("d", "lasting", b"", later_s)]
    assert (owners, await store.document_owners("c", 9)) == (["c", "d"], ["d"])
