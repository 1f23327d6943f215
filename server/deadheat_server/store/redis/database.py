"""The Redis database that holds a store: each use of it first makes sure that the store is still there."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypeVar

from deadheat_server.store.errors import StoreError, lost_store
from deadheat_server.store.identity import Identity
from deadheat_server.store.redis import layout
from deadheat_server.store.redis.client import Command, RedisClient, Watch

T = TypeVar("T")


class Database:
    def __init__(self, client: RedisClient, *, read_only: bool) -> None:
        self.location = client.location
        self.lease: tuple[str, bytes] | None = None
        """The key and value without which a leased update is refused."""
        self._client, self._read_only = client, read_only
        self._identity = Identity(client.location)

    async def close(self) -> None:
        await self._client.close()

    async def get(self, *command: object) -> Any:
        return (await self.read([command]))[0]

    async def fields(self, prefix: str, ids: Iterable[bytes], *fields: str | bytes) -> list[Any]:
        """The same fields of many hashes."""
        return await self.read([("HMGET", prefix + id_.decode(), *fields) for id_ in ids])

    async def read(self, commands: Sequence[Command]) -> list[Any]:
        # The marks are read last, so that no reply from an emptied database is taken for the truth.
        marks = "MGET", layout.FORMAT, layout.IDENTITY, layout.RESTORED
        *replies, (format_version, found_id, restored) = await self._client.read([*commands, marks])
        if not self._read_only:
            self._identity.confirm(found_id, restored=bool(restored))
        elif format_version is None:
            raise lost_store(self.location)
        return replies

    async def write(self, commands: Sequence[Command]) -> None:
        """All or none."""
        self._refuse_if_read_only()
        await self.read([])
        await self._client.batch(commands)

    async def update(
        self, decide: Callable[[Watch], Awaitable[tuple[T, Sequence[Command]]]], *, leased: bool = False
    ) -> T:
        """As `RedisClient.update`."""
        self._refuse_if_read_only()
        lease = self.lease if leased else None

        async def decide_if_allowed(watch: Watch) -> tuple[T, Sequence[Command]]:
            await watch(layout.IDENTITY, *lease[:1] if lease else ())
            found = await self.read([("GET", lease[0])] if lease else [])
            if lease and found != [lease[1]]:
                raise StoreError(f"this lobby no longer holds the lease in Redis at {self.location}; another may")
            return await decide(watch)

        return await self._client.update(decide_if_allowed)

    def _refuse_if_read_only(self) -> None:
        if self._read_only:
            raise StoreError(f"the store at {self.location} was opened only for reading", "read_only")
