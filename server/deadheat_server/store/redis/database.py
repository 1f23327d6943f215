"""The Redis database that holds a store: each use of it first makes sure that the store is still there."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypeVar

from deadheat_server.store.errors import StoreError, lost_store
from deadheat_server.store.identity import Identity, KnownStore, Marks
from deadheat_server.store.redis import layout
from deadheat_server.store.redis.client import Command, RedisClient, Watch
from deadheat_server.store.redis.durability import why_volatile

T = TypeVar("T")

_COUNT_WRITE = "INCR", layout.WRITES


class Database:
    def __init__(self, client: RedisClient, *, read_only: bool, durable: bool, known: KnownStore | None) -> None:
        self.location = client.location
        self.lease: tuple[str, bytes] | None = None
        """The lobby's lease, as a key and value. An update that needs the lease is refused unless Redis still has
        these.
        """
        self.identity = Identity(client.location, known)
        self._client, self._read_only, self._durable = client, read_only, durable
        self._why_volatile: str | None = None

    async def close(self) -> None:
        await self._client.close()

    async def get(self, *command: object) -> Any:
        return (await self.read([command]))[0]

    async def fields(self, prefix: str, ids: Iterable[bytes], *fields: str | bytes) -> list[Any]:
        """Read the same fields from many Redis hashes."""
        return await self.read([("HMGET", prefix + id_.decode(), *fields) for id_ in ids])

    async def read(self, commands: Sequence[Command]) -> list[Any]:
        # Read the store's id last, so that no reply from a flushed database is taken for the truth.
        marks = "MGET", layout.FORMAT, layout.IDENTITY, layout.RESTORED, layout.WRITES
        before = self.identity.known
        *replies, (format_version, found_id, restored_ms, writes) = await self._client.read([*commands, marks])
        if not self._read_only:
            found = Marks(found_id.decode(), int(restored_ms or 0), int(writes or 0)) if found_id else None
            self.identity.confirm(found, before)
        elif format_version is None:
            raise lost_store(self.location)
        return replies

    async def write(self, commands: Sequence[Command]) -> None:
        """Run Redis commands in one transaction, which adds to the store's count of writes."""
        self._refuse_unless_writable()
        await self.read([])
        self.identity.note_writes((await self._client.batch([*commands, _COUNT_WRITE]))[-1])

    async def upkeep(self, commands: Sequence[Command]) -> None:
        """Check that Redis is still durable, and run commands that are not counted, since their loss costs nothing."""
        await self.read([])
        if self._durable:
            self._why_volatile = await why_volatile(self._client)
        self._refuse_unless_writable()
        await self._client.batch(commands)

    async def update(
        self, decide: Callable[[Watch], Awaitable[tuple[T, Sequence[Command]]]], *, leased: bool = False
    ) -> T:
        """Run what `decide` returns in one counted transaction, as `RedisClient.update` does."""
        self._refuse_unless_writable()
        lease = self.lease if leased else None

        async def decide_if_allowed(watch: Watch) -> tuple[T, Sequence[Command]]:
            await watch(layout.IDENTITY, *lease[:1] if lease else ())
            found = await self.read([("GET", lease[0])] if lease else [])
            if lease and found != [lease[1]]:
                raise StoreError(f"this lobby no longer holds the lease in Redis at {self.location}; another may")
            answer, commands = await decide(watch)
            return answer, [*commands, _COUNT_WRITE] if commands else []

        answer, replies = await self._client.update(decide_if_allowed)
        if replies:
            self.identity.note_writes(replies[-1])
        return answer

    def _refuse_unless_writable(self) -> None:
        if self._why_volatile:
            raise StoreError(self._why_volatile, "unsafe")
        if self._read_only:
            raise StoreError(f"the store at {self.location} was opened only for reading", "read_only")
