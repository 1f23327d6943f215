"""A server's address, from whatever a person would type or paste."""

import ipaddress
import re
import unicodedata
from urllib.parse import quote

from msgspec import Struct

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable
from deadheat_protocol.wire.hosts import ip_of, is_local
from deadheat_protocol.wire.login import DEFAULT_PORT

TLS_PORT = 443
_HTTP_PORT = 80
_MAX_TYPED = 1000
_SCHEME_IS_SECURE = {"ws": False, "http": False, "wss": True, "https": True}

# People copy the whole line that a server, or its web page, shows them.
_LEAD_IN = re.compile(r"\A.*?(?:listening on|(?:deadheat|scripts/run) (?:join|watch))\s+", re.IGNORECASE)
_OPTIONS = re.compile(r"\s+--.*", re.DOTALL)
_WRAPPING = " \t\r\n\"'`<>()“”‘’«»"
_PARTS = re.compile(
    r"(?:(?P<scheme>[a-z]+):?//|//)?(?P<place>[^/?#]*)(?P<path>[^?#]*)(?P<query>[^#]*).*", re.IGNORECASE | re.DOTALL
)
# The end of a path that is one of a server's own pages. What comes before it is where a proxy has put the server.
_PAGE = re.compile(
    r"/(?:play|daily|link|tv|live|api/.*|matches/[^/]+/race/[^/]+|(?:rooms|matches|tournaments|players)(?:/[^/]+)?)/*\Z",
    re.IGNORECASE,
)
_HOST_NAME = re.compile(r"[a-z0-9_]([a-z0-9_-]*[a-z0-9_])?(\.[a-z0-9_]([a-z0-9_-]*[a-z0-9_])?)*")


class AddressError(DeadHeatError):
    """Text that does not name a server."""


class Address(Struct, frozen=True):
    """Where to dial. `host` is what a log-in signs: ASCII, lower case, without brackets or a final dot."""

    host: str
    port: int = DEFAULT_PORT
    secure: bool = False
    path: str = ""
    """Where a proxy has put the server or the match node, such as `/heat`."""

    @property
    def ws_url(self) -> str:
        return f"{'wss' if self.secure else 'ws'}://{self._place(TLS_PORT if self.secure else None)}{self.path}"

    @property
    def http_url(self) -> str:
        """The root of the server's pages and routes, without a final slash."""
        return self.origin + self.path

    @property
    def origin(self) -> str:
        return f"https://{self._place(TLS_PORT)}" if self.secure else f"http://{self._place(_HTTP_PORT)}"

    @property
    def loopback(self) -> bool:
        ip = ip_of(self.host)
        return ip.is_loopback if ip else self.host == "localhost"

    @property
    def local(self) -> bool:
        """On this computer or its LAN, where a proxy could not reach it."""
        return is_local(self.host)

    def __str__(self) -> str:
        """A short spelling that `parse_address` reads back as this address."""
        if self.secure or self.path or self.port == TLS_PORT:
            return self.ws_url
        return self._place(None if _is_public_name(self) else DEFAULT_PORT)

    def _place(self, implied_port: int | None) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == implied_port else f"{host}:{self.port}"


def parse_address(typed: str) -> Address:
    """The likeliest of the `readings`."""
    return readings(typed)[0]


def readings(typed: str) -> tuple[Address, ...]:
    """Every address that the text may mean, in the order in which to try them."""
    try:
        return _readings(_tidied(typed))
    except ValueError as error:
        shown = printable(typed.strip()[:60])
        problem = (
            tr("'{typed}' is not an address: {reason}", typed=shown, reason=error)
            if shown
            else tr("the address is empty")
        )
        raise AddressError(
            tr("{problem}; type one such as 192.168.1.20 or play.example.org", problem=problem)
        ) from None


def page_of(typed: str) -> str:
    """The page that a link names, with its query, such as `/rooms/KRMX`. It is empty for a bare address."""
    parts = _parts(_tidied(typed[:_MAX_TYPED]))
    page = None if (parts["scheme"] or "").lower().startswith("ws") else _PAGE.search(parts["path"])
    return (page[0] if page else "") + parts["query"]


def _tidied(typed: str) -> str:
    if len(typed) > _MAX_TYPED:
        raise ValueError(tr("it is too long"))
    # NFKC undoes an input method's wide digits, and chat programs slip in invisible characters.
    text = "".join(c for c in unicodedata.normalize("NFKC", typed) if unicodedata.category(c) != "Cf")
    text = _OPTIONS.sub("", _LEAD_IN.sub("", text.strip())).lstrip(_WRAPPING).rstrip(_WRAPPING + ".,;!")
    return text.replace("。", ".").replace("\\", "/")


def _parts(text: str) -> re.Match[str]:
    parts = _PARTS.fullmatch(text)
    assert parts is not None
    return parts


def _readings(text: str) -> tuple[Address, ...]:
    parts = _parts(text)
    scheme = (parts["scheme"] or "").lower()
    if scheme and scheme not in _SCHEME_IS_SECURE:
        raise ValueError(
            tr("a URL starts with ws://, wss://, http:// or https://, not {scheme}://", scheme=scheme[:20])
        )
    host, port = _host_and_port(parts["place"].strip())
    path = quote(parts["path"].rstrip("/"), safe="/%", errors="replace")
    # A web URL's path usually ends in a page, but a server may itself be at `/play`, and the page may be unknown.
    paths = [path] if scheme.startswith("ws") else [_PAGE.sub("", path).rstrip("/"), path, ""]
    ways = _ways(scheme, host, port, has_path=bool(path))
    return tuple(Address(host, port, secure, each) for port, secure in ways for each in dict.fromkeys(paths))


def _ways(scheme: str, host: str, port: int | None, *, has_path: bool) -> list[tuple[int, bool]]:
    """The ports to try, each with whether it speaks TLS."""
    # A path means a link from a browser or a server behind a proxy, and both mean the web's own port.
    plain_ports = [port] if port else [_HTTP_PORT, DEFAULT_PORT] if has_path else [DEFAULT_PORT, _HTTP_PORT]
    plain, tls = [(each, False) for each in plain_ports], (port or TLS_PORT, True)
    if scheme and _SCHEME_IS_SECURE[scheme]:
        return [tls] if port else [tls, (DEFAULT_PORT, True)]
    if scheme:
        return plain
    if port == TLS_PORT:
        return [tls]
    plain = plain if has_path else plain[:1]
    if not _is_public_name(Address(host)):
        return plain
    return [*plain, tls] if port else [tls, *plain]


def _host_and_port(place: str) -> tuple[str, int | None]:
    if "@" in place:
        raise ValueError(tr("a server takes no user name or password"))
    if bracketed := re.fullmatch(r"\[([^\]]*)\]\s*(?::\s*(.*))?", place):
        return _ipv6(bracketed[1].replace("%25", "%")), _port(bracketed[2])
    if place.count(":") > 1:
        return _ipv6(place), None
    spaced = re.fullmatch(r"([^\s:]+)\s+([0-9]+)", place)
    host, port = spaced.groups() if spaced else place.partition(":")[::2]
    return _host(host.strip()), _port(port.strip())


def _port(text: str | None) -> int | None:
    if not text:
        return None
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise ValueError(tr("a port is a number from 1 to 65535"))
    return int(text)


def _ipv6(text: str) -> str:
    digits, _, zone = text.strip().partition("%")
    ip = ip_of(digits)
    if not isinstance(ip, ipaddress.IPv6Address) or not re.fullmatch(r"[\w.-]*", zone, re.ASCII):
        raise ValueError(tr("it is not host:port, nor an IPv6 address such as [fd00::1]:7457"))
    if ip.is_unspecified:
        return "::1"
    return str(ip.ipv4_mapped or ip) + (f"%{zone}" if zone else "")


def _host(text: str) -> str:
    host = text.removesuffix(".").lower()
    if not host:
        raise ValueError(tr("the host is missing"))
    # Many keypads type a comma, and routers pad with zeros, which the system would read as octal.
    if re.fullmatch(r"[\d.,]+", host):
        numbers = re.split(r"[.,]", host)
        if len(numbers) != 4 or not all(number and int(number) <= 255 for number in numbers):
            raise ValueError(tr("an IPv4 address is four numbers from 0 to 255, and a port follows a colon"))
        ip = ".".join(str(int(number)) for number in numbers)
        # A server says that it listens on 0.0.0.0, which Windows cannot dial.
        return "127.0.0.1" if ip == "0.0.0.0" else ip
    try:
        host = host.encode("idna").decode()
    except UnicodeError:
        host = ""
    if len(host) > 253 or not _HOST_NAME.fullmatch(host):
        raise ValueError(tr("a host name is made of letters, digits, hyphens and single dots"))
    return host


def _is_public_name(address: Address) -> bool:
    return not address.local and ip_of(address.host) is None
