"""Who may connect: bans, limits by address, and the client behind a proxy."""

from collections import Counter
from ipaddress import ip_network

from deadheat_server.config.settings import Settings
from deadheat_server.core.addresses import Network, household, parse_ip, within
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.rate_limits import MESSAGE_BURST, MESSAGES_A_SECOND, AddressBuckets


class Admission:
    """Decides which addresses may hold another connection, WebSocket or HTTP."""

    def __init__(self, settings: Settings) -> None:
        self.banned: tuple[Network, ...] = ()
        self._proxies = tuple(ip_network(network, strict=False) for network in settings.trusted_proxy)
        self._most = settings.max_address_connections
        self._held: Counter[str] = Counter()
        self._requests = AddressBuckets(MESSAGE_BURST, 1000 * MESSAGE_BURST // MESSAGES_A_SECOND)

    def is_proxy(self, address: str) -> bool:
        return within(address, self._proxies)

    def forwarded(self, proxy: str, header: str) -> str:
        """The client behind a trusted proxy: the last hop that is not one. What precedes it is the client's word."""
        address = proxy
        for hop in reversed(header.split(",")):
            try:
                address = str(parse_ip(_without_port(hop.strip())))
            except ValueError:
                break
            if not self.is_proxy(address):
                break
        return address

    def admit(self, address: str, now_ms: int) -> None:
        """Count a connection until `release`, or refuse it."""
        if within(address, self.banned):
            raise RefusedError("banned", "Your address is banned from this server.")
        key = household(address)
        if not parse_ip(address).is_loopback:
            if self._held[key] >= self._most:
                raise RefusedError("rate", f"Your address already has {self._most} connections here; close some.")
            if not self._requests.take(address, now_ms):
                raise RefusedError("rate", "Your address is sending too many requests; wait a moment.")
        self._held[key] += 1

    def release(self, address: str) -> None:
        key = household(address)
        self._held[key] -= 1
        if not self._held[key]:
            del self._held[key]


def _without_port(hop: str) -> str:
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop
