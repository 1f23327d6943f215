"""Background tasks that end together."""

import asyncio
import logging
from collections.abc import Coroutine

log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work, name=getattr(work, "__qualname__", None))
        self._running.add(task)
        task.add_done_callback(self._ended)

    async def stop(self) -> None:
        # Cancel the tasks until they have all ended, since the Redis client can swallow a cancellation.
        while running := [task for task in self._running if task.cancel()]:
            await asyncio.wait(running, timeout=0.5)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("the background job %s failed", task.get_name(), exc_info=error)
