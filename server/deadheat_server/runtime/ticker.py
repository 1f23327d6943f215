"""The loop that ticks the core."""

import asyncio
from collections.abc import Callable
from time import perf_counter


class Ticker:
    """Calls the tick at a fixed rate. Ticks that were missed during a stall are skipped, not made up."""

    def __init__(self, tick: Callable[[float], None], hz: int) -> None:
        """Call `tick` now and at each tick from now on, passing how many milliseconds late it is."""
        self._tick, self._hz = tick, hz
        self._next: asyncio.Handle
        self._run(perf_counter())

    def stop(self) -> None:
        self._next.cancel()

    def _run(self, due_s: float) -> None:
        late_s = max(0.0, perf_counter() - due_s)
        try:
            self._tick(late_s * 1000)
        finally:
            due_s += (1 + int(late_s * self._hz)) / self._hz
            # Always sleep a little, so that waiting input is read between two ticks.
            wait_s = max(0.001, due_s - perf_counter())
            self._next = asyncio.get_running_loop().call_later(wait_s, self._run, due_s)
