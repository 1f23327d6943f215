"""Store format 2 kept each player's privacy choices as a stream of the journal. They become documents."""

from deadheat_server.documents import put
from deadheat_server.features.social.privacy import PRIVACY
from deadheat_server.runtime.upgrades import readable_events
from deadheat_server.store import Store

_PREFIX = "privacy/"
_AT_ONCE = 200


async def upgrade(store: Store) -> None:
    streams = await store.streams(_PREFIX)
    for start in range(0, len(streams), _AT_ONCE):
        read = {stream: await readable_events(store, stream) for stream in streams[start : start + _AT_ONCE]}
        choices = {stream: events[-1] for stream, events in read.items() if events}
        await store.change_documents(
            [put(name.removeprefix(_PREFIX), PRIVACY.name, data) for name, data in choices.items()]
        )
        await store.drop_streams([*choices])
