"""Which web pages are this server's own. Any page may dial a LAN address, so the others are kept out."""

from urllib.parse import urlsplit

from deadheat_protocol.wire.hosts import ip_of, is_local
from deadheat_server.web.request import Request

_Origin = tuple[str, int]
"""A web origin's host and port."""


def from_own_page(request: Request, public_url: str | None, lobby_url: str | None) -> bool:
    """Whether a request comes from this server's own page, or from no page. A node's own pages are those at
    `lobby_url`.
    """
    if not request.header("origin"):
        return True
    page = _origin(request.header("origin"))
    if page is None:
        return False
    if page in (_origin(public_url or ""), _origin(lobby_url or "")):
        return True
    host, port = page
    # Refuse a page under an unknown public name. A stranger can point their own name at this server, but not an IP
    # address or a name that only a LAN knows.
    if not (ip_of(host) or is_local(host)):
        return False
    # X-Forwarded-Host is believed from any peer, since a web page cannot set it on a WebSocket or a form.
    scheme = request.header("origin").partition(":")[0]
    if page in [_origin(f"{scheme}://{request.header(name)}") for name in ("host", "x-forwarded-host")]:
        return True
    # A lobby without a public URL may be reached by any of its computer's names, so its pages may have any of them.
    lobby = _origin(lobby_url or "")
    return lobby is not None and lobby[1] == port and is_local(lobby[0]) and is_local(host)


def _origin(url: str) -> _Origin | None:
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme in ("https", "wss") else 80)
    except ValueError:
        return None
    return (parts.hostname.removesuffix("."), port) if parts.hostname else None
