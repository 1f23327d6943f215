"""Every WebSocket connection of one process: its limits, and whether it talks to the lobby or the node."""

from collections.abc import Callable
from enum import Enum, auto

from deadheat_protocol.errors import MalformedError, UnknownMessageError
from deadheat_protocol.login import PROTOCOL_VERSION
from deadheat_protocol.messages import FROM_CLIENT, Claim, Error, FromClient, Hello, Play, Pong, Redirect, Watch, decode
from deadheat_server.effects import Close, Effect, Fault, Peer, RefusedError, Send, dismiss
from deadheat_server.limits import GREETING_MS, LOBBY_SILENCE_MS, MATCH_SILENCE_MS, Bucket, Network, within
from deadheat_server.lobby.lobby import Lobby
from deadheat_server.node.node import Node
from deadheat_server.pulse import Pulse
from deadheat_server.records import Account

SWEEP_MS = 500


class Desk(Enum):
    NONE = auto()
    LOBBY = auto()
    NODE = auto()


class Line:
    __slots__ = ("address", "deadline_ms", "desk", "excess", "patience_ms", "rate")

    def __init__(self, address: str, deadline_ms: int) -> None:
        self.address = address
        self.desk = Desk.NONE
        self.deadline_ms = deadline_ms
        self.patience_ms = 0
        """How long each answered ping buys. Nothing, until it has logged in or joined a match."""
        self.rate = Bucket()
        self.excess = Bucket()
        """Messages beyond the rate are refused. Beyond the same rate again, they are a flood."""


class Switchboard:
    """Whoever carries out a `Close` delivers nothing more from that peer, and calls `closed`."""

    def __init__(self, lobby: Lobby | None, node: Node | None, pulse: Pulse) -> None:
        self.lobby, self.node = lobby, node
        self.lines: dict[Peer, Line] = {}
        self._pulse = pulse
        self._stalled_ms = 0
        """Taken off the time by which deadlines are kept, since the server's stalls are nobody's silence."""
        self._swept_ms = pulse.tick_ms

    def opened(self, peer: Peer, address: str, now_ms: int) -> None:
        self.lines[peer] = Line(address, self._awake_ms(now_ms) + GREETING_MS)

    def received(self, peer: Peer, data: bytes | None, now_ms: int) -> list[Effect]:
        """Handle one frame. With no data it is not a whole message, and only counts towards the rate."""
        line = self.lines[peer]
        over_rate = not line.rate.take(now_ms)
        if over_rate and not line.excess.take(now_ms):
            return dismiss([peer], "flood", "Too many messages.")
        if data is None:
            return []
        try:
            message = decode(data, FROM_CLIENT)
            if type(message) is Pong and line.patience_ms:
                line.deadline_ms = now_ms - self._stalled_ms + line.patience_ms
            if over_rate and type(message) is not Play:
                raise RefusedError("rate", "Too many messages; that one was ignored.")
            if line.desk is Desk.NODE and self.node:
                return self.node.receive(peer, message, now_ms, over_rate=over_rate)
            if line.desk is Desk.LOBBY and self.lobby:
                return self.lobby.receive(peer, message, now_ms)
            return self._greet(peer, line, message, now_ms)
        except Exception as error:
            return _answer(peer, error, known=bool(line.patience_ms))

    def signed_in(self, peer: Peer, account: Account | None, now_ms: int) -> list[Effect]:
        if self.lobby is None or peer not in self.lines:
            return []
        self._trust(self.lines[peer], LOBBY_SILENCE_MS, now_ms)
        try:
            return self.lobby.signed_in(peer, account)
        except RefusedError as error:
            return _answer(peer, error, known=False)

    def closed(self, peer: Peer, now_ms: int) -> None:
        line = self.lines.pop(peer, None)
        if line and line.desk is Desk.NODE and self.node:
            self.node.closed(peer, now_ms)
        elif line and line.desk is Desk.LOBBY and self.lobby:
            self.lobby.closed(peer, now_ms)

    def tick(self, now_ms: int) -> list[Effect]:
        self._pulse.beat(now_ms)
        self._stalled_ms += self._pulse.late_ms
        effects: list[Effect] = []
        for part in (self.node, self.lobby):
            if part:
                effects += _guarded(part.tick, now_ms)
        if now_ms - self._swept_ms >= SWEEP_MS:
            self._swept_ms = now_ms
            awake_ms = self._awake_ms(now_ms)
            if silent := [peer for peer, line in self.lines.items() if line.deadline_ms < awake_ms]:
                effects += dismiss(silent, "timeout", "The server heard nothing from you in time.")
        return effects

    def expel(self, banned: tuple[Network, ...]) -> list[Effect]:
        peers = [peer for peer, line in self.lines.items() if within(line.address, banned)]
        return dismiss(peers, "banned", "Your address is banned from this server.")

    def _awake_ms(self, now_ms: int) -> int:
        return now_ms - self._stalled_ms

    def _trust(self, line: Line, patience_ms: int, now_ms: int) -> None:
        line.patience_ms = patience_ms
        line.deadline_ms = self._awake_ms(now_ms) + patience_ms

    def _greet(self, peer: Peer, line: Line, message: FromClient, now_ms: int) -> list[Effect]:
        if not isinstance(message, Hello | Claim | Watch):
            raise RefusedError("unexpected", "A connection opens with hello, claim or watch.", closing=True)
        if message.protocol != PROTOCOL_VERSION:
            older = "your client" if message.protocol < PROTOCOL_VERSION else "the server"
            text = f"The server speaks protocol {PROTOCOL_VERSION} and your client {message.protocol}; update {older}."
            raise RefusedError("version", text, closing=True)
        lobby, node = self.lobby, self.node
        if isinstance(message, Hello):
            if lobby is None:
                raise RefusedError("not_a_lobby", "This is a match node; join the lobby's address.", closing=True)
            line.desk = Desk.LOBBY
            return [Send((peer,), lobby.entrance.challenge(peer, line.address))]
        booking = lobby.bookings.by_match.get(message.match) if lobby else None
        if booking and booking.address and isinstance(message, Watch):
            return [Send((peer,), Redirect(booking.address)), Close(peer)]
        if node is None:
            raise RefusedError("no_such_match", "That match is over, or never began.", closing=True)
        line.desk = Desk.NODE
        self._trust(line, MATCH_SILENCE_MS, now_ms)
        if isinstance(message, Claim):
            return node.claim(peer, message, now_ms)
        return node.watch(peer, message.match, now_ms)


def _guarded(tick: Callable[[int], list[Effect]], now_ms: int) -> list[Effect]:
    try:
        return tick(now_ms)
    except Exception as error:
        return [Fault("the tick", error)]


def _answer(peer: Peer, error: Exception, *, known: bool) -> list[Effect]:
    """What a peer hears of an error that its message caused. Whatever it was, it ends no more than that connection."""
    if isinstance(error, RefusedError):
        return [Send((peer,), error.message), *([Close(peer)] if error.message.closing else [])]
    if isinstance(error, UnknownMessageError) and known:
        return [Send((peer,), Error("unknown_message", f"The server is older than your client: {error}."))]
    if isinstance(error, MalformedError):
        return dismiss([peer], "malformed", f"The server could not read a message: {error}.")
    return [Fault(f"connection {peer}", error), *dismiss([peer], "fault", "The server failed on that message.")]
