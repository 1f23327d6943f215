"""Effects: the I/O that the core asks for, such as sending a message. The gateway and the runtime carry them out."""

from collections.abc import Sequence

from msgspec import Struct

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.match.results import Player
from deadheat_protocol.wire.messages import Error, FromServer
from deadheat_server.records import Account, Record

ConnectionId = int
"""The number of one connection. A later connection has a higher number."""


class Send(Struct, gc=False):
    """One message, encoded once, for any number of connections."""

    connections: Sequence[ConnectionId]
    message: FromServer
    unhurried: ConnectionId | None = None
    """One of the connections, whose copy of the message may wait for its next message, to save a packet."""


class Close(Struct):
    connection: ConnectionId


class SignIn(Struct):
    """Look a player up in the store. The answer is `Router.signed_in` or `Router.sign_in_failed`."""

    connection: ConnectionId
    player: Player
    """The player as the log-in gives them. The id is that of their key, which may lead to another."""
    address: str
    create: bool
    keep_name: bool = False
    successor: str | None = None
    """The id of the new player that the key is to become if it is retired."""


class SignedIn(Struct):
    """The answer to `SignIn`."""

    player: Player
    account: Account | None
    """None if the key is retired, or its player is banned, or is new and may not be created."""
    retired: bool = False


class Keep(Struct):
    """Save a result to the outbox and the store. The runtime answers by calling `Node.kept`."""

    record: Record


class Fault(Struct):
    """A bug that was confined to one match or one connection, for the log."""

    where: str
    error: Exception


Effect = Send | Close | SignIn | Keep | Fault


class RefusedError(DeadHeatError):
    """A request that cannot be granted. The client is told, and is disconnected if `closing`."""

    def __init__(self, code: str, text: str, *, closing: bool = False) -> None:
        super().__init__(text)
        self.message = Error.of(code, text, closing=closing)


def dismiss(connections: Sequence[ConnectionId], code: str, text: str) -> list[Effect]:
    """The effects that close these connections and tell their clients why."""
    return [Send(connections, Error.of(code, text, closing=True)), *map(Close, connections)]
