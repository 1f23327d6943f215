"""Whether a Redis is configured so that it cannot lose a write that it has acknowledged."""

from redis.exceptions import ResponseError

from deadheat_server.store.errors import StoreError
from deadheat_server.store.redis.client import RedisClient

_NEEDED = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}


async def why_volatile(client: RedisClient) -> str | None:
    """The cause and the remedy, if Redis can lose writes or will not say."""
    redis = f"Redis at {client.location}"
    try:
        replies = await client.read([("CONFIG GET", name) for name in _NEEDED])
    except StoreError as error:
        if not isinstance(error.__cause__, ResponseError):
            raise
        return (
            f"{redis} will not say whether it can lose acknowledged writes; allow CONFIG GET, or see that it has "
            "appendonly yes and appendfsync always and add --volatile-store"
        )
    found = {name: value for reply in replies for name, value in reply.items()}
    if lacking := [f"{name} {value}" for name, value in _NEEDED.items() if found.get(name) != value]:
        return (
            f"{redis} can lose acknowledged results and bans; give it {' and '.join(lacking)} in its configuration, "
            "or accept the risk with --volatile-store"
        )
    return None
