"""The window's connection to a server. It has a thread of its own, so it stays up while the window is dragged."""

import asyncio
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from deadheat_client.address import Address
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.net.driver import Driver
from deadheat_client.net.link import Link
from deadheat_client.session import Session

SWITCH_S = 0.001


class NetworkThread:
    def __init__(self, address: Address, identity: Identity | None, link: Link | None = None) -> None:
        # By default a busy window could keep this thread from a move or a ping for 5 ms.
        sys.setswitchinterval(SWITCH_S)
        self._session = Session(address, identity, local_ms())
        self._lock = threading.RLock()
        # Avoid Windows' default loop, which would take over the signals of the thread that made it.
        self._loop = asyncio.SelectorEventLoop()
        self._driver = Driver(self._session, link, self._lock)
        # The thread is not a daemon, so that a forfeit or a goodbye is still sent when the program ends.
        threading.Thread(target=self._run, name="network").start()

    @contextmanager
    def session(self) -> Iterator[Session]:
        """The session, locked. What is asked of it is sent on leaving the block."""
        with self._lock:
            yield self._session
            if self._session.has_commands:
                with suppress(RuntimeError):  # The loop has ended with the session.
                    self._loop.call_soon_threadsafe(self._driver.flush)

    def close(self) -> None:
        """Leave the queue and the room, and end the thread. A seat is not forfeited."""
        with self.session() as session:
            session.close()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        running = asyncio.create_task(self._driver.run())
        while not running.done():
            await asyncio.wait([running], timeout=0.25)
            if not threading.main_thread().is_alive():
                self.close()
        await running
