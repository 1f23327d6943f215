"""Talking to Redis: connections that never retry behind the caller's back, batches and transactions."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, OutOfMemoryError, ReadOnlyError, RedisError, ResponseError, WatchError

from deadheat_protocol.names import printable
from deadheat_server.store.errors import StoreError, damaged_store

T = TypeVar("T")
Command = tuple[Any, ...]
Watch = Callable[..., Awaitable[object]]
"""A function that has Redis watch the named keys for the current transaction."""

_DEFAULT_PORT = 6379
_CONNECTIONS = 32
_URL_FORM = "write it as redis://[:PASSWORD@]HOST[:PORT][/DATABASE], with any / ? # or @ in the password %-encoded"


def connect(url: str, timeout_s: float = 10.0) -> Redis:
    """A Redis client whose replies are bytes, in RESP2. A blocking read must be shorter than `timeout_s`."""
    scheme, _, rest = url.strip().partition("://")
    try:
        pool = BlockingConnectionPool.from_url(
            f"{scheme.lower()}://{rest}",
            max_connections=_CONNECTIONS,
            timeout=timeout_s,
            socket_timeout=timeout_s,
            socket_connect_timeout=timeout_s,
            socket_keepalive=True,
            # Never retry a Redis command, since one that is sent again after a lost reply runs twice.
            retry=Retry(NoBackoff(), 0),
            protocol=2,
        )
        pool.make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, RedisError):
        # The error leaves out the library's message, because that may quote the URL's password.
        raise StoreError(f"the store's URL cannot be read; {_URL_FORM}") from None
    return Redis.from_pool(pool)


def location_of(url: str) -> str:
    """A Redis URL in one spelling, without its password."""
    try:
        parts = urlsplit(url.strip())
        host, port, database = parts.hostname or "", parts.port or _DEFAULT_PORT, int(parts.path.strip("/") or 0)
    except ValueError:
        host = ""
    if not host or "@" in parts.query + parts.fragment:
        raise StoreError(f"the store's URL cannot be read; {_URL_FORM}")
    return printable(f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}/{database}")


class RedisClient:
    """Runs commands, and turns every failure and every long wait into a `StoreError`."""

    def __init__(self, url: str, patience_s: float) -> None:
        self.location = location_of(url)
        self._redis: Any = connect(url, patience_s)
        self._patience_s = patience_s
        # Updates take turns. Each holds one connection while it reads on another, so many at once could empty the pool.
        self._updating = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def call(self, *command: object) -> Any:
        async with self._guard():
            return await self._redis.execute_command(*command)

    async def batch(self, commands: Sequence[Command]) -> list[Any]:
        """Run commands in one Redis transaction, and return their replies."""
        async with self._guard(), self._redis.pipeline() as pipeline:
            return await _execute(pipeline, commands)

    async def read(self, commands: Sequence[Command]) -> list[Any]:
        """Send reading commands together, and return their replies. It is no transaction, since a full Redis refuses
        those.
        """
        async with self._guard(), self._redis.pipeline(transaction=False) as pipeline:
            return await _execute(pipeline, commands)

    async def update(self, decide: Callable[[Watch], Awaitable[tuple[T, Sequence[Command]]]]) -> tuple[T, list[Any]]:
        """Run the Redis commands that `decide` returns as a transaction, and give its answer with their replies.

        If a key that `decide` watched has changed meanwhile, nothing is run, and it decides again.
        """
        async with self._guard(), self._updating:
            while True:
                try:
                    async with self._redis.pipeline() as pipeline:
                        answer, commands = await decide(pipeline.watch)
                        if not commands:
                            return answer, []
                        pipeline.multi()
                        return answer, await _execute(pipeline, commands)
                except WatchError:
                    continue

    async def close(self) -> None:
        await self._redis.aclose()

    @asynccontextmanager
    async def _guard(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._patience_s):
                with _cancellation_heard():
                    yield
        except ReadOnlyError as error:
            # Drop the open connections. After a failover, Redis's name leads to the new primary, but they lead to the
            # old one.
            await self._redis.connection_pool.disconnect(inuse_connections=False)
            text = f"Redis at {self.location} is a read-only replica; point the store's address at the primary"
            raise StoreError(text, "read_only") from error
        except (RedisError, OSError) as error:
            raise self._explained(error) from error

    def _explained(self, error: RedisError | OSError) -> StoreError:
        redis, cause = f"Redis at {self.location}", printable(str(error).rstrip(".")[-200:])
        if isinstance(error, AuthenticationError):
            return StoreError(f"{redis} refused the log-in; check the URL's password")
        if isinstance(error, OutOfMemoryError):
            return StoreError(f"{redis} is full: it has reached its maxmemory; raise that", "full")
        if "MISCONF" in str(error):
            return StoreError(f"{redis} cannot save to its disk; see its log, and free some space there", "full")
        if "WRONGTYPE" in str(error):
            return damaged_store(self.location, "a key holds the wrong kind of value")
        if isinstance(error, ResponseError):
            return StoreError(f"{redis} refused a command ({cause}); check the URL, and Redis's configuration")
        return StoreError(f"cannot use {redis} ({cause or 'it does not answer'}); check that it is running")


@contextmanager
def _cancellation_heard() -> Iterator[None]:
    """Raise a cancellation that the Redis library swallowed. On Python 3.11 it loses one that comes as it finishes
    sending.
    """
    task = asyncio.current_task()
    assert task is not None
    requests = task.cancelling()
    try:
        yield
    finally:
        if task.cancelling() > requests:
            raise asyncio.CancelledError


async def _execute(pipeline: Any, commands: Sequence[Command]) -> list[Any]:
    for command in commands:
        pipeline.execute_command(*command)
    replies: list[Any] = await pipeline.execute()
    return replies
