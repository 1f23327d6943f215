"""The opening HTTP request of a connection, and the responses to it."""

from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.datastructures import Headers
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from deadheat_protocol.messages import MAX_CLIENT_BYTES
from deadheat_server.core.addresses import parse_ip
from deadheat_server.web.answers import Page, problem


class BadRequestError(Exception):
    def __init__(self, status: int, code: str, text: str) -> None:
        super().__init__(text)
        self.page = problem(status, code, text)


def head_length(received: bytes) -> int | None:
    """How many of these bytes are the request, or None while it is incomplete."""
    end = received.find(b"\r\n\r\n", 0, MAX_CLIENT_BYTES)
    if not received[:1].isupper() or (end < 0 and b"\n\n" in received):
        raise BadRequestError(400, "bad_request", "This port speaks HTTP and WebSocket, without TLS.")
    if end < 0 and len(received) >= MAX_CLIENT_BYTES:
        raise BadRequestError(431, "too_large", f"A request may be at most {MAX_CLIENT_BYTES} bytes.")
    return end + 4 if end >= 0 else None


def read_request(protocol: ServerProtocol, head: bytes) -> Request:
    protocol.receive_data(head)
    events = protocol.events_received()
    if not events or not isinstance(events[0], Request):
        raise BadRequestError(400, "bad_request", "That is not an HTTP request without a body.")
    if events[0].method not in {"GET", "HEAD"}:
        raise BadRequestError(405, "bad_method", "Only GET and HEAD are served.")
    return events[0]


def header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


def check_origin(request: Request, public_url: str | None) -> None:
    """Any web page may dial a LAN address, so a browser is let in only from this server's own origin."""
    origin = header(request, "Origin")
    if not origin:
        return
    with suppress(ValueError):
        page = urlsplit(origin)
        if page.hostname and page.netloc.lower() == header(request, "Host").lower():
            # A stranger can point a name of their own at this server, so of names only ours will do.
            if page.hostname not in {"localhost", urlsplit(public_url or "").hostname}:
                parse_ip(page.hostname)
            return
    raise BadRequestError(403, "bad_origin", "Web pages from elsewhere may not connect to this server.")


def serialize(page: Page, *, with_body: bool = True) -> bytes:
    headers = Headers(
        [("Content-Type", page.content_type), ("Content-Length", str(len(page.body))), ("Connection", "close")]
    )
    headers.update(page.headers)
    return Response(page.status, HTTPStatus(page.status).phrase, headers, page.body if with_body else b"").serialize()
