"""The limits on what one connection or one address may take."""

from collections import Counter
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from deadheat_server.effects import RefusedError
from deadheat_server.settings import Settings

MESSAGES_A_SECOND = 60
MESSAGE_BURST = 120
GREETING_MS = 5000
"""Time to send a request, to log in or to claim a seat."""
MATCH_SILENCE_MS = 5000
LOBBY_SILENCE_MS = 30_000
UNSENT_BYTES = 256 * 1024
HOUR_MS = 3_600_000

Network = IPv4Network | IPv6Network


class Bucket:
    """Allows `burst` at once, refilled evenly over `refill_ms`."""

    __slots__ = ("_burst", "_each_ms", "_full_ms")

    def __init__(self, burst: int = MESSAGE_BURST, refill_ms: int = 1000 * MESSAGE_BURST // MESSAGES_A_SECOND) -> None:
        self._burst = burst
        self._each_ms = refill_ms / burst
        self._full_ms = float("-inf")

    def take(self, now_ms: int) -> bool:
        full_ms = self._full_ms if self._full_ms > now_ms else now_ms
        if full_ms - now_ms > (self._burst - 0.999) * self._each_ms:
            return False
        self._full_ms = full_ms + self._each_ms
        return True

    def give_back(self) -> None:
        self._full_ms -= self._each_ms

    def is_full(self, now_ms: int) -> bool:
        return self._full_ms <= now_ms


class AddressBuckets:
    """A bucket for each address that has lately drawn on one."""

    def __init__(self, burst: int, refill_ms: int) -> None:
        self._shape = burst, refill_ms
        self._buckets: dict[str, Bucket] = {}
        self._tidy_at = 64

    def take(self, address: str, now_ms: int) -> bool:
        if len(self._buckets) >= self._tidy_at:
            self._buckets = {key: bucket for key, bucket in self._buckets.items() if not bucket.is_full(now_ms)}
            self._tidy_at = 2 * len(self._buckets) + 64
        return self._buckets.setdefault(household(address), Bucket(*self._shape)).take(now_ms)

    def give_back(self, address: str) -> None:
        if bucket := self._buckets.get(household(address)):
            bucket.give_back()


def parse_ip(address: str) -> IPv4Address | IPv6Address:
    """The address, with IPv4 as itself even when it came through an IPv6 socket."""
    parsed = ip_address(address.partition("%")[0])
    return (parsed.ipv4_mapped or parsed) if isinstance(parsed, IPv6Address) else parsed


def household(address: str) -> str:
    """What counts as one address. One IPv6 subscriber has a whole /64."""
    return str(ip_network((address, 64), strict=False)) if ":" in address else address


def within(address: str, networks: tuple[Network, ...]) -> bool:
    if not networks:
        return False
    parsed = parse_ip(address)
    return any(parsed in network for network in networks)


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
