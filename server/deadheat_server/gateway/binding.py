"""The listening socket."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from deadheat_protocol.errors import DeadHeatError
from deadheat_server.gateway.websocket_connection import UNSENT_BYTES

BACKLOG = 1024
ACCEPTS_BY_HAND = sys.platform == "win32"
"""Windows' loop stops listening for good when one client resets before it is accepted (CPython issue 93821)."""
_RETRY_S = 0.005
_TAKEN = errno.EADDRINUSE, 10048, 10013
"""The error numbers of a port that is taken. The last two are Windows' own: in use, and exclusive or reserved."""


class PortTakenError(DeadHeatError):
    pass


async def accept_on(listener: socket.socket, connection: Callable[[], asyncio.Protocol]) -> Callable[[], object]:
    """Start accepting connections, and return a function that stops it."""
    loop = asyncio.get_running_loop()
    if not ACCEPTS_BY_HAND:
        return (await loop.create_server(connection, sock=listener, backlog=BACKLOG)).close

    async def accept() -> None:
        while True:
            try:
                accepted, _ = await loop.sock_accept(listener)
                await loop.connect_accepted_socket(connection, accepted)
            except OSError:
                await asyncio.sleep(_RETRY_S)

    listener.setblocking(False)
    accepting = asyncio.create_task(accept())
    accepting.add_done_callback(lambda _: listener.close())
    return accepting.cancel


def bind(host: str, port: int) -> socket.socket:
    try:
        # Prefer IPv4, so that a host name such as localhost gives one socket, and the one that most clients try.
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda a: a[0])
        if host == "0.0.0.0" and port:
            # Check that the port is free on loopback, since Windows and macOS would let us bind all interfaces even if
            # it is not.
            socket.create_server(("127.0.0.1", port)).close()
        listener = socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) in _TAKEN:
            raise PortTakenError(f"port {port} is taken; stop what uses it, or choose another with --port") from None
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise DeadHeatError(f"cannot listen on {host}:{port} ({cause}); check --host and --port") from None
    # Keep the send buffer small, or the system would hide megabytes that wait for a peer that has stopped reading.
    with suppress(OSError):
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, UNSENT_BYTES // 4)
    return listener


def open_file_limit() -> int:
    if sys.platform == "win32":
        return sys.maxsize
    import resource  # noqa: PLC0415

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit
