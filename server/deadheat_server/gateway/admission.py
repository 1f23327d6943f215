"""Who may connect: bans, limits by address, and the client behind a proxy."""

from collections import Counter
from enum import Enum, auto
from ipaddress import ip_network
from typing import NamedTuple

from deadheat_server.config.settings import Settings
from deadheat_server.core.addresses import Network, household, parse_ip, within
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.rate_limits import MESSAGE_BURST, MESSAGES_A_SECOND, AddressBuckets

BROWSER_CONNECTIONS = 6
"""How many a browser opens to one server."""
PAGES_A_SECOND = 200
PAGE_BURST = 600


class Use(Enum):
    """Each has limits of its own, so that those who look on never cost a player at their address a connection."""

    PLAYING = auto()
    WATCHING = auto()
    READING = auto()


class Permit(NamedTuple):
    address: str
    use: Use


class Admission:
    """Decides which addresses may open another WebSocket, or ask for another page."""

    def __init__(self, settings: Settings) -> None:
        self.banned: tuple[Network, ...] = ()
        self._proxies = tuple(ip_network(network, strict=False) for network in settings.trusted_proxy)
        most = settings.max_address_connections
        self.most = {Use.PLAYING: most, Use.WATCHING: most, Use.READING: BROWSER_CONNECTIONS * most}
        self._held: Counter[tuple[str, Use]] = Counter()
        refill_ms = 1000 * MESSAGE_BURST // MESSAGES_A_SECOND
        self._rates = {
            Use.PLAYING: AddressBuckets(MESSAGE_BURST, refill_ms),
            Use.WATCHING: AddressBuckets(MESSAGE_BURST, refill_ms),
            Use.READING: AddressBuckets(PAGE_BURST, 1000 * PAGE_BURST // PAGES_A_SECOND),
        }

    def is_proxy(self, address: str) -> bool:
        return within(address, self._proxies)

    def forwarded(self, peer: str, header: str) -> str:
        """The client: the last hop that is not a trusted proxy. What precedes it is the client's own word."""
        address = peer
        for hop in reversed(header.split(",")):
            if not self.is_proxy(address):
                break
            try:
                address = str(parse_ip(_without_port(hop.strip())))
            except ValueError:
                break
        return address

    def admit(self, address: str, now_ms: int, use: Use = Use.PLAYING) -> Permit:
        """Count a WebSocket or a request until `release`, or refuse it."""
        if within(address, self.banned):
            raise RefusedError("banned", "Your address is banned from this server.", closing=True)
        key = household(address)
        if not parse_ip(address).is_loopback:
            # An address that has all the game connections it may have gets no pages either.
            for counted in (use, Use.PLAYING) if use is Use.READING else (use,):
                if self._held[key, counted] >= self.most[counted]:
                    text = f"Your address already has {self.most[counted]} connections here; close some."
                    raise RefusedError("rate", text, closing=True)
            if not self._rates[use].take(address, now_ms):
                raise RefusedError("rate", "Your address is sending too many requests; wait a moment.", closing=True)
        self._held[key, use] += 1
        return Permit(address, use)

    def watch(self, permit: Permit, now_ms: int) -> Permit:
        """Exchange a player's permit for a spectator's. If that is refused, the old one still needs releasing."""
        self._rates[permit.use].give_back(permit.address)
        watching = self.admit(permit.address, now_ms, Use.WATCHING)
        self.release(permit)
        return watching

    def release(self, permit: Permit) -> None:
        key = household(permit.address), permit.use
        self._held[key] -= 1
        if not self._held[key]:
            del self._held[key]


def _without_port(hop: str) -> str:
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop
