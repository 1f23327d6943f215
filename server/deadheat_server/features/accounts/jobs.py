"""Taking the name and address off a player whom their only device has left for another."""

from functools import partial

from msgspec.structs import replace

from deadheat_protocol.names import plain_name
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.accounts.feature import Accounts
from deadheat_server.runtime.jobs import Job
from deadheat_server.store import Store

_POLL_S = 0.5


def jobs(store: Store, lobby: Lobby, services: Services) -> list[Job]:
    return [Job("unnaming abandoned players", partial(_unname, store, lobby))]


async def _unname(store: Store, lobby: Lobby) -> float:
    """A new device logs in before it uses a code. The player that this makes would show in searches as a namesake,
    and would keep the name and address of a person who later has themselves deleted.
    """
    abandoned = lobby.feature(Accounts).abandoned
    if player_id := next(iter(abandoned), None):
        if (player := await store.player(player_id)) and not lobby.moderation.is_barred(player_id):
            await store.put_players([replace(player, name=plain_name(player_id), address="")])
        del abandoned[player_id]
    return 0 if abandoned else _POLL_S
