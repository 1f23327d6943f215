"""Forgetting the addresses of players who have stayed away."""

from collections.abc import AsyncIterator
from ipaddress import ip_network

from deadheat_server.core.addresses import parse_ip
from deadheat_server.store import Store

KEPT_S = 30 * 86_400
_PLAYERS_AT_ONCE = 200


async def expire_addresses(store: Store, now_s: int) -> AsyncIterator[None]:
    """Drop each address that is too old, unless it or its player is banned. It yields after each page of players."""
    moderation, after_id = await store.moderation(), ""
    networks = [*map(ip_network, moderation.networks)]
    while players := await store.players(after_id, _PLAYERS_AT_ONCE):
        if old := [
            player
            for player in players
            if player.address
            and now_s - player.seen_s >= KEPT_S
            and player.id not in moderation.players
            and not any(parse_ip(player.address) in network for network in networks)
        ]:
            await store.drop_addresses(old)
        after_id = players[-1].id
        yield
