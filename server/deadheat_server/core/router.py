"""Every WebSocket connection of one process: its limits, and whether it talks to the lobby or the node."""

from collections.abc import Callable

from deadheat_protocol.errors import MalformedError, UnknownMessageError
from deadheat_protocol.features.accounts import KeyRetired
from deadheat_protocol.language import sentence, tr_later
from deadheat_protocol.timing import GREETING_MS, LOBBY_SILENCE_MS, MATCH_SILENCE_MS
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_protocol.wire.messages import (
    FROM_CLIENT,
    Claim,
    Error,
    FromClient,
    Hello,
    Login,
    Play,
    Pong,
    Redirect,
    Watch,
    decode,
)
from deadheat_server.core.addresses import Network, within
from deadheat_server.core.counters import Counters
from deadheat_server.core.effects import Close, ConnectionId, Effect, Fault, RefusedError, Send, SignedIn, dismiss
from deadheat_server.core.journal import Journal
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.lobby.login import RETIRED
from deadheat_server.core.node.node import Node
from deadheat_server.core.rate_limits import Bucket
from deadheat_server.core.stalls import Stalls

SWEEP_MS = 500
STANDING_BY = sentence("This lobby is standing by; another has the players.")


class _Connection:
    __slots__ = ("address", "deadline_ms", "excess", "lobby", "node", "own_address", "patience_ms", "rate")

    def __init__(self, address: str, own_address: str, deadline_ms: int) -> None:
        self.address, self.own_address = address, own_address
        self.lobby: Lobby | None = None
        self.node: Node | None = None
        """Whether the connection talks to the node or to the lobby. Its first message decides."""
        self.deadline_ms = deadline_ms
        self.patience_ms = 0
        """How long the connection may stay silent after answering a ping. It is 0 until it has logged in or joined a
        match.
        """
        self.rate = Bucket()
        self.excess = Bucket()
        """A bucket for messages that were refused as over the rate. When this runs out too, the connection is closed.
        """


class Router:
    """Routes each connection's messages. After a `Close`, the gateway delivers no more from it, and calls `closed`."""

    def __init__(self, node: Node | None, stalls: Stalls, counters: Counters, *, has_lobby: bool) -> None:
        self.node, self.counters = node, counters
        self.lobby: Lobby | None = None
        self.journal = Journal()
        self._has_lobby = has_lobby
        self.connections: dict[ConnectionId, _Connection] = {}
        self._stalls = stalls
        self._swept_ms = stalls.tick_ms

    @property
    def standing_by(self) -> bool:
        return self._has_lobby and self.lobby is None

    def open_lobby(self, lobby: Lobby, journal: Journal) -> None:
        self.lobby, self.journal = lobby, journal

    def close_lobby(self, why: str = STANDING_BY) -> list[Effect]:
        """Drop the lobby and its players. Clients that are told of a shutdown dial again."""
        self.lobby, self.journal = None, Journal()
        self.counters.queued = self.counters.rooms = 0
        connections = [connection for connection, state in self.connections.items() if state.lobby]
        for connection in connections:
            self.connections[connection].lobby = None
        return dismiss(connections, "shutdown", why)

    def opened(self, connection: ConnectionId, address: str, own_address: str, now_ms: int) -> None:
        """Note a connection from `address`, which reached this server at `own_address`."""
        self.connections[connection] = _Connection(address, own_address, self._stalls.awake_ms(now_ms) + GREETING_MS)

    def received(self, connection: ConnectionId, data: bytes | None, now_ms: int) -> list[Effect]:
        """Handle one WebSocket frame.

        With no data it is not a whole message, and only counts towards the rate limit.
        """
        state = self.connections[connection]
        over_rate = not state.rate.take(now_ms)
        if over_rate and not state.excess.take(now_ms):
            return dismiss([connection], "flood", sentence("Too many messages."))
        if data is None:
            return []
        try:
            message = decode(data, FROM_CLIENT)
            if type(message) is Pong and state.patience_ms:
                state.deadline_ms = self._stalls.awake_ms(now_ms) + state.patience_ms
            if over_rate and type(message) is not Play:
                raise RefusedError("rate", sentence("Too many messages; that one was ignored."))
            if state.node is not None:
                return state.node.receive(connection, message, now_ms, over_rate=over_rate)
            if state.lobby is not None:
                effects = state.lobby.receive(connection, message, now_ms)
                if type(message) is Login:
                    # Allow the connection more time, since its log-in is signed and may now have to wait for the store.
                    self._trust(state, LOBBY_SILENCE_MS, now_ms)
                return effects
            return self._greet(connection, state, message, now_ms)
        except Exception as error:
            return _answer(connection, error, known=bool(state.patience_ms))

    def signed_in(self, connection: ConnectionId, found: SignedIn, now_ms: int) -> list[Effect]:
        return self._answer_log_in(connection, lambda lobby: lobby.signed_in(connection, found, now_ms), now_ms)

    def sign_in_failed(self, connection: ConnectionId, now_ms: int) -> list[Effect]:
        return self._answer_log_in(connection, lambda lobby: lobby.sign_in_failed(connection, now_ms), now_ms)

    def closed(self, connection: ConnectionId, now_ms: int) -> None:
        state = self.connections.pop(connection, None)
        if state and (part := state.node or state.lobby):
            part.closed(connection, now_ms)

    def tick(self, now_ms: int) -> list[Effect]:
        self._stalls.note_tick(now_ms)
        effects: list[Effect] = []
        while self.journal.answers:
            try:
                self.journal.answers.popleft()(now_ms)
            except Exception as error:
                effects.append(Fault("an answer from the journal", error))
        for part in (self.node, self.lobby):
            if part:
                effects += _guarded(part.tick, now_ms)
        if now_ms - self._swept_ms >= SWEEP_MS:
            self._swept_ms = now_ms
            awake_ms = self._stalls.awake_ms(now_ms)
            if silent := [connection for connection, state in self.connections.items() if state.deadline_ms < awake_ms]:
                effects += dismiss(silent, "timeout", sentence("The server heard nothing from you in time."))
        return effects

    def expel(self, banned: tuple[Network, ...]) -> list[Effect]:
        connections = [connection for connection, state in self.connections.items() if within(state.address, banned)]
        return dismiss(connections, "banned", sentence("Your address is banned from this server."))

    def _answer_log_in(
        self, connection: ConnectionId, answer: Callable[[Lobby], list[Effect]], now_ms: int
    ) -> list[Effect]:
        state = self.connections.get(connection)
        if state is None or state.lobby is None:
            return []
        try:
            effects = answer(state.lobby)
        except RefusedError as error:
            return _answer(connection, error, known=False)
        if connection in state.lobby.connected:
            self._trust(state, LOBBY_SILENCE_MS, now_ms)
        return effects

    def _trust(self, state: _Connection, patience_ms: int, now_ms: int) -> None:
        state.patience_ms = patience_ms
        state.deadline_ms = self._stalls.awake_ms(now_ms) + patience_ms

    def _greet(self, connection: ConnectionId, state: _Connection, message: FromClient, now_ms: int) -> list[Effect]:
        if not isinstance(message, Hello | Claim | Watch):
            raise RefusedError("unexpected", sentence("A connection opens with hello, claim or watch."), closing=True)
        if message.protocol != PROTOCOL_VERSION:
            if message.protocol < PROTOCOL_VERSION:
                message_key = tr_later("The server speaks protocol {ours} and your client {yours}; update your client.")
            else:
                message_key = tr_later("The server speaks protocol {ours} and your client {yours}; update the server.")
            text = sentence(message_key, ours=PROTOCOL_VERSION, yours=message.protocol)
            raise RefusedError("version", text, closing=True)
        lobby, node = self.lobby, self.node
        if isinstance(message, Hello):
            if self.standing_by:
                raise RefusedError("shutdown", STANDING_BY, closing=True)
            if lobby is None:
                raise RefusedError(
                    "not_a_lobby", sentence("This is a match node; join the lobby's address."), closing=True
                )
            state.lobby = lobby
            return [Send((connection,), lobby.logins.greet(connection, state.address, state.own_address))]
        placement = lobby.placements.by_match.get(message.match) if lobby else None
        if placement and placement.address and isinstance(message, Watch):
            return [Send((connection,), Redirect(placement.address)), Close(connection)]
        if node is None:
            raise RefusedError("no_such_match", sentence("That match is over, or never began."), closing=True)
        state.node = node
        self._trust(state, MATCH_SILENCE_MS, now_ms)
        if isinstance(message, Claim):
            return node.claim(connection, message, now_ms)
        return node.watch(connection, message.match, now_ms)


def _guarded(tick: Callable[[int], list[Effect]], now_ms: int) -> list[Effect]:
    try:
        return tick(now_ms)
    except Exception as error:
        return [Fault("the tick", error)]


def _answer(connection: ConnectionId, error: Exception, *, known: bool) -> list[Effect]:
    """The reply to a client whose message raised this error. At worst it closes that one connection."""
    if isinstance(error, RefusedError):
        told = [Send((connection,), KeyRetired())] if error.message.code == RETIRED[0] else []
        return [*told, Send((connection,), error.message), *([Close(connection)] if error.message.closing else [])]
    if isinstance(error, UnknownMessageError) and known:
        return [
            Send(
                (connection,),
                Error.of("unknown_message", sentence("The server is older than your client: {reason}.", reason=error)),
            )
        ]
    if isinstance(error, MalformedError):
        return dismiss(
            [connection], "malformed", sentence("The server could not read a message: {reason}.", reason=error)
        )
    return [
        Fault(f"connection {connection}", error),
        *dismiss([connection], "fault", sentence("The server failed on that message.")),
    ]
