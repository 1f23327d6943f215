"""All that the store holds of one player, as JSON."""

import asyncio
from time import time

from msgspec import json

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.errors import MalformedError
from deadheat_protocol.formats import codec
from deadheat_server import features
from deadheat_server.documents import Document
from deadheat_server.features.fair_play.stored.listing import utc_text
from deadheat_server.records import result_shown
from deadheat_server.store import KnownPlayer, Store
from deadheat_server.store.erasure import Eraser, records_of

_SECRET = "secret"
"""How the names of the documents that are left out of an export begin."""


async def export_of(store: Store, catalog: Catalog, player: KnownPlayer) -> bytes:
    now_s, moderation = int(time()), await store.moderation()
    ratings = {
        game: {"standing": await store.standing(game, player.id, now_s), "history": history}
        for game in catalog
        if (history := await store.rating_history(game, player.id))
    }
    matches = [
        result_shown(record.result, moderation.names)
        async for record in records_of(store, player.id, replays=False)
        if record
    ]
    documents = [each for each in await store.documents_of([player.id]) if not each.name.startswith(_SECRET)]
    added = {name: await export(store, player.id) for name, export in features.functions("personal", "export").items()}

    def encoded() -> bytes:
        eraser = Eraser([*filter(moderation.is_deleted, moderation.names)])
        whole = {
            "format": "deadheat-player",
            "exported_at": utc_text(now_s),
            "id": player.id,
            "name": player.name,
            "bot": player.bot,
            "address": player.address,
            "seen_at": utc_text(player.seen_s),
            "ratings": ratings,
            "matches": matches,
            "documents": {each.name: _value(each) for each in eraser.documents(documents)},
        }
        return json.format(json.encode(whole | added))

    return await asyncio.to_thread(encoded)


def _value(document: Document) -> object:
    try:
        return codec.unpack(document.data)
    except MalformedError:
        return document.data
