"""Work that many visitors may ask for at once, and that is then done only once."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedWork(Generic[T]):
    """Shares work between requests. Those for one key share a run while it lasts, and its result for
    `reuse_ms(result)`.
    """

    def __init__(self, reuse_ms: Callable[[T], int] = lambda _: 0) -> None:
        self._reuse_ms = reuse_ms
        self._runs: dict[Hashable, asyncio.Task[T]] = {}

    async def get(self, key: Hashable, work: Callable[[], Coroutine[None, None, T]]) -> T:
        if (run := self._runs.get(key)) is None:
            run = self._runs[key] = asyncio.create_task(work())
            run.add_done_callback(partial(self._ended, key))
        # One visitor's leaving must not cancel the work for the others.
        return await asyncio.shield(run)

    def _ended(self, key: Hashable, run: asyncio.Task[T]) -> None:
        if not run.cancelled() and not run.exception() and (reuse_ms := self._reuse_ms(run.result())):
            asyncio.get_running_loop().call_later(reuse_ms / 1000, self._runs.pop, key)
        else:
            del self._runs[key]
