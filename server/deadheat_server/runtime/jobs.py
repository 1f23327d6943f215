"""Features' background jobs, and noticing one that is stuck."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic

from msgspec import Struct

from deadheat_server.store import StoreError

log = logging.getLogger(__name__)

STUCK_S = 15
"""A job that has finished no step for this long, beyond the pause that it asked for, is stuck."""
_RETRY_S = 1


class Job(Struct, frozen=True):
    name: str
    step: Callable[[], Awaitable[float]]
    """Does a short piece of the job's work, and returns how many seconds to pause. A step that raises is run again."""


class Jobs:
    def __init__(self) -> None:
        self._due_s: dict[str, float] = {}
        self._errors: dict[str, Exception] = {}

    def stuck(self) -> dict[str, str]:
        """By name, the jobs that are stuck, each with the cause as far as it is known."""
        late = (name for name, due_s in self._due_s.items() if monotonic() - due_s > STUCK_S)
        return {name: str(self._errors.get(name, "its step has not ended")) for name in late}

    async def run(self, job: Job) -> None:
        self._due_s[job.name] = monotonic()
        while True:
            try:
                pause_s = await job.step()
            except Exception as error:
                # The health check reports a store that is away. Anything else is a bug, which is logged once.
                if not isinstance(error, StoreError) and repr(error) != repr(self._errors.get(job.name)):
                    log.exception("%s failed, and will be tried again", job.name)
                self._errors[job.name], pause_s = error, _RETRY_S
            else:
                self._errors.pop(job.name, None)
                self._due_s[job.name] = monotonic() + pause_s
            await asyncio.sleep(pause_s)
