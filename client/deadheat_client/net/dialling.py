"""How a server is reached, alike for HTTP and WebSockets: which proxy, which of its addresses, which certificates."""

import os
import queue
import socket
import ssl
import sys
import threading
import urllib.request
from functools import cache

import truststore
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from deadheat_client.address import Address
from deadheat_client.routes import ApiError
from deadheat_protocol.language import tr

HEAD_START_S = 0.25
"""How long one of a host's addresses is tried alone before the next is tried too (RFC 8305)."""


def proxy_for(address: Address) -> Url | None:
    """The user's HTTP proxy, through which a tunnel is opened. One for SOCKS or for other uses is ignored."""
    if address.local or urllib.request.proxy_bypass(f"{address.host}:{address.port}"):
        return None
    proxies = urllib.request.getproxies()
    text = proxies.get("https") or (None if address.secure else proxies.get("http"))
    if not text:
        return None
    try:
        proxy = parse_url(text if "://" in text else f"http://{text}")
    except LocationParseError:
        proxy = Url()
    if proxy.scheme != "http" or not proxy.host:
        raise ApiError(tr("the proxy is not an http:// URL; correct it, or add {host} to NO_PROXY", host=address.host))
    # A user name alone means an empty password.
    auth = f"{proxy.auth}:" if proxy.auth and ":" not in proxy.auth else proxy.auth
    return Url("http", auth, proxy.host, proxy.port or 80)


def tls_context() -> ssl.SSLContext:
    """A TLS context that trusts the system's certificates, or else those in `SSL_CERT_FILE`."""
    file = ssl.get_default_verify_paths().cafile
    # On Linux that file is the system's store, and truststore would spend 50 ms reading it for every connection.
    return _context(file if sys.platform == "linux" or "SSL_CERT_FILE" in os.environ else None)


@cache
def _context(file: str | None) -> ssl.SSLContext:
    return ssl.create_default_context() if file else truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def open_socket(host: str, port: int, timeout_s: float) -> socket.socket:
    """A connection to whichever of the host's addresses answers first. asyncio does the same for WebSockets."""
    waiting = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    outcomes: queue.SimpleQueue[socket.socket | OSError] = queue.SimpleQueue()
    first = threading.Lock()

    def attempt(ip: str) -> None:
        try:
            opened = socket.create_connection((ip, port), timeout_s)
        except OSError as error:
            outcomes.put(error)
            return
        if first.acquire(blocking=False):
            outcomes.put(opened)
        else:
            opened.close()

    failures: list[OSError] = []
    count = len(waiting)
    while len(failures) < count:
        if waiting:
            ip, _ = socket.getnameinfo(waiting.pop(0)[4], socket.NI_NUMERICHOST | socket.NI_NUMERICSERV)
            threading.Thread(target=attempt, args=(ip,), daemon=True).start()
        try:
            outcome = outcomes.get(timeout=HEAD_START_S if waiting else None)
        except queue.Empty:
            continue
        if isinstance(outcome, socket.socket):
            return outcome
        failures.append(outcome)
    # A refusal shows that the host is there, which tells more than an address that this network cannot reach.
    raise max(failures, key=lambda error: isinstance(error, ConnectionRefusedError))
