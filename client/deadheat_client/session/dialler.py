"""A connection that dials again when it drops or falls silent, and the commands that carry that out.

A "line" is one WebSocket connection, known by its number.
"""

from itertools import count

from msgspec import Struct

from deadheat_client.address import Address
from deadheat_protocol.wire.messages import FromClient

DIAL_MS = 8000
"""How long one attempt may take."""


class Dial(Struct):
    """Open a WebSocket, and answer with `opened` or `closed`."""

    line: int
    address: Address


class Transmit(Struct):
    line: int
    message: FromClient


class HangUp(Struct):
    """Close a line, after what was sent on it, and report nothing more of it."""

    line: int


Command = Dial | Transmit | HangUp


class CommandQueue:
    """Numbers a session's lines, and gathers its commands."""

    def __init__(self) -> None:
        self.waiting: list[Command] = []
        self.numbers = count(1)


class Dialler:
    def __init__(self, commands: CommandQueue, address: Address, *, silence_ms: int, retry_ms: int) -> None:
        self.address = address
        self.line: int | None = None
        """The number of the connection that is open, if one is."""
        self.opened_ms = 0.0
        self.dial_ms = 0.0
        """How long the last connection that opened took to do so."""
        self._commands = commands
        self._silence_ms, self._retry_ms = silence_ms, retry_ms
        self._attempts: dict[int, float] = {}
        self._dialled_ms = float("-inf")
        self._heard_ms = 0.0

    def owns(self, line: int) -> bool:
        return line == self.line or line in self._attempts

    def poll(self, now_ms: float) -> None:
        """Dial if no connection is open. Earlier attempts stay alive, since on a slow link one of them may still open
        first.
        """
        if self.line is not None:
            if now_ms - self._heard_ms <= self._silence_ms:
                return
            self.hang_up()
        for line in [line for line, dialled_ms in self._attempts.items() if now_ms - dialled_ms > DIAL_MS]:
            self._drop(line)
        if now_ms - self._dialled_ms >= self._retry_ms:
            line = next(self._commands.numbers)
            self._attempts[line] = self._dialled_ms = now_ms
            self._commands.waiting.append(Dial(line, self.address))

    def opened(self, line: int, now_ms: float) -> None:
        self.dial_ms = now_ms - self._attempts.pop(line)
        self.hang_up()
        self.line, self.opened_ms, self._heard_ms = line, now_ms, now_ms

    def heard(self, now_ms: float) -> None:
        self._heard_ms = now_ms

    def closed(self, line: int) -> None:
        self._attempts.pop(line, None)
        if line == self.line:
            self.line = None

    def send(self, message: FromClient) -> None:
        if self.line is not None:
            self._commands.waiting.append(Transmit(self.line, message))

    def move(self, address: Address) -> None:
        """Dial another address, at the next poll."""
        self.hang_up()
        self.address, self._dialled_ms = address, float("-inf")

    def hang_up(self) -> None:
        for line in [*self._attempts, *([] if self.line is None else [self.line])]:
            self._drop(line)

    def _drop(self, line: int) -> None:
        self.closed(line)
        self._commands.waiting.append(HangUp(line))
