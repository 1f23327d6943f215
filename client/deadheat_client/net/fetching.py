"""One HTTP request, which trusts the server with neither its time nor its memory."""

import http.client
import socket
import ssl
import threading
from contextlib import ExitStack, closing, suppress
from typing import TypeVar
from urllib.parse import unquote

from urllib3 import exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import make_headers

from deadheat_client.address import Address
from deadheat_client.net.dialling import open_socket, proxy_for, tls_context
from deadheat_client.routes import ApiError, Route, StrangerError, UnreachableError
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable

T = TypeVar("T")

_CUT_SHORT = ConnectionResetError, ConnectionAbortedError, BrokenPipeError, exceptions.ProtocolError


def fetch(address: Address, route: Route[T], timeout_s: float) -> T:
    """Make the request. It has `timeout_s` to connect, and as long again for all the rest."""
    overdue = threading.Event()
    try:
        with ExitStack() as stack:
            connection = stack.enter_context(closing(_connection(address, timeout_s)))
            opened = stack.enter_context(open_socket(connection.host.strip("[]"), connection.port, timeout_s))
            # urllib3 would try the host's addresses one by one, and has no other place to hand it a socket.
            connection._new_conn = opened.dup  # type: ignore[method-assign]
            # A socket's own timeout starts afresh with each byte, so a server could drip them for ever.
            deadline = threading.Timer(timeout_s, _cut, (opened, overdue))
            deadline.daemon = True
            deadline.start()
            stack.callback(deadline.cancel)
            connection.connect()
            headers = {"User-Agent": "deadheat", "Connection": "close"}
            connection.request("GET", address.path + route.target, headers=headers, preload_content=False)
            with connection.getresponse() as response:
                body = bytearray()
                while len(body) <= route.max_bytes and (piece := response.read(2**16, decode_content=False)):
                    body += piece
    except (OSError, ValueError, http.client.HTTPException, exceptions.HTTPError) as error:
        raise _explained(address, TimeoutError() if overdue.is_set() else error) from error
    if overdue.is_set():
        raise _explained(address, TimeoutError())
    header = response.headers.get
    return route.read(address, response.status, bytes(body), header("Content-Type", ""), header("Location", ""))


def _connection(address: Address, timeout_s: float) -> HTTPConnection:
    proxy = proxy_for(address)
    host, port = (proxy.host or "", proxy.port) if proxy else (address.host, address.port)
    if address.secure:
        connection: HTTPConnection = HTTPSConnection(host, port, timeout=timeout_s, ssl_context=tls_context())
    else:
        connection = HTTPConnection(host, port, timeout=timeout_s)
    if proxy:
        credentials = unquote(proxy.auth, "latin-1") if proxy.auth else None
        connection.set_tunnel(address.host, address.port, make_headers(proxy_basic_auth=credentials))
    return connection


def _cut(opened: socket.socket, overdue: threading.Event) -> None:
    overdue.set()
    with suppress(OSError):
        opened.shutdown(socket.SHUT_RDWR)


def _explained(address: Address, error: Exception) -> ApiError:
    host = address.host
    if isinstance(error, ssl.SSLCertVerificationError):
        return ApiError(
            tr(
                "the certificate of {address} is not trusted ({verify_message}); tell its owner",
                address=address,
                verify_message=error.verify_message,
            )
        )
    if isinstance(error, ssl.SSLError):
        return ApiError(
            tr("no secure connection could be made to {address}; if the server has none, use ws://", address=address)
        )
    if isinstance(error, socket.gaierror):
        return UnreachableError(tr("cannot find {host}; check the spelling and your connection", host=host))
    if isinstance(error, TimeoutError | exceptions.TimeoutError):
        return UnreachableError(
            tr("{address} did not answer in time; check the address, and any firewall on the way", address=address)
        )
    if isinstance(error, ConnectionRefusedError):
        return UnreachableError(
            tr(
                "{host} refused the connection on port {port}; check that the server is running there",
                host=host,
                port=str(address.port),
            )
        )
    if isinstance(error, (*_CUT_SHORT, exceptions.SSLError)):
        return ApiError(tr("{address} closed the connection; check the address, or try again", address=address))
    if isinstance(error, OSError):
        cause = printable((error.strerror or str(error))[:100]).lower()
        return UnreachableError(
            tr("cannot reach {address}: {cause}; check your connection", address=address, cause=cause)
        )
    return StrangerError(address)
