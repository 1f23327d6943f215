"""What a connection does whichever protocol it speaks: keeping to a time limit, and ending without a reset."""

import asyncio

from deadheat_protocol.wire.messages import MAX_CLIENT_BYTES

LINGER_S = 2


class TcpConnection(asyncio.Protocol):
    __slots__ = ("_timer", "finished", "transport")

    transport: asyncio.Transport

    def __init__(self) -> None:
        self.finished = False
        self._timer: asyncio.TimerHandle | None = None

    def connection_lost(self, exc: Exception | None) -> None:
        self.limit_time(None)
        # Detach from the transport. On Windows it would keep this object and a 64 KB buffer alive until a garbage
        # collection.
        self.transport.set_protocol(asyncio.Protocol())

    def finish(self, last_words: bytes) -> None:
        """Stop writing, but let the peer close first. Closing on unread input would reset the answer that it has yet to
        read.
        """
        self.finished = True
        if not self.transport.is_closing():
            self.transport.write(last_words)
            self.limit_time(LINGER_S)
            try:
                self.transport.write_eof()
            except OSError:
                self.transport.abort()

    def discard(self, data: bytes) -> None:
        """Throw away input that comes after `finish`. A peer that floods is no longer read at all."""
        if len(data) > MAX_CLIENT_BYTES:
            self.transport.pause_reading()

    def limit_time(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self.transport.abort)
