"""Store format 2 kept in one stream which holds and refunds each player had been told of. That moves to documents."""

from deadheat_protocol.formats import codec
from deadheat_server.documents import put
from deadheat_server.features.fair_play.notices import NOTICES, Notices
from deadheat_server.runtime.upgrades import readable_events
from deadheat_server.store import Store

_STREAM = "fair-play/told"
_AT_ONCE = 200


async def upgrade(store: Store) -> None:
    told = dict(map(codec.unpack, await readable_events(store, _STREAM)))
    changes = [put(player_id, NOTICES.name, codec.pack(Notices(ruling))) for player_id, ruling in told.items()]
    for start in range(0, len(changes), _AT_ONCE):
        await store.change_documents(changes[start : start + _AT_ONCE])
    if told:
        await store.drop_streams([_STREAM])
