"""Who may connect: bans, limits by address, and the client behind a proxy."""

from collections import Counter
from enum import Enum, auto
from ipaddress import ip_network
from typing import NamedTuple

from deadheat_protocol.language import sentence
from deadheat_protocol.wire.messages import Error
from deadheat_server.config.settings import Settings
from deadheat_server.core.addresses import Network, address_group, parse_ip, within
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.rate_limits import AddressBuckets

BROWSER_CONNECTIONS = 6
"""How many connections a browser opens to one server."""
PAGES_A_SECOND = 200
PAGE_BURST = 2000
WEBSOCKETS_A_SECOND = 60
WEBSOCKET_BURST = 600
"""The bursts let a venue's whole crowd, behind one address, open the page and connect at once."""
MOST_CLAIMING = 1000


class Use(Enum):
    """What a connection is for.

    Each use has its own limits, so that spectators never crowd out players at one address.
    """

    PLAYING = auto()
    WATCHING = auto()
    READING = auto()
    CLAIMING = auto()
    """A WebSocket that is over its address's limits, and is let in only so that it can claim a seat in a match."""


class Permit(NamedTuple):
    address: str
    use: Use
    refusal: Error | None = None
    """What a connection that was let in to claim a seat is told if it does anything else."""


class Admission:
    """Decides which addresses may open another WebSocket, or ask for another page."""

    def __init__(self, settings: Settings) -> None:
        self.banned: tuple[Network, ...] = ()
        self._proxies = tuple(ip_network(network, strict=False) for network in settings.trusted_proxy)
        most = settings.max_address_connections
        self.most = {
            Use.PLAYING: most,
            Use.WATCHING: most,
            Use.READING: BROWSER_CONNECTIONS * most,
            Use.CLAIMING: MOST_CLAIMING,
        }
        self._open: Counter[tuple[str, Use]] = Counter()
        self._rates = {
            use: AddressBuckets(WEBSOCKET_BURST, 1000 * WEBSOCKET_BURST // WEBSOCKETS_A_SECOND) for use in Use
        }
        self._rates[Use.READING] = AddressBuckets(PAGE_BURST, 1000 * PAGE_BURST // PAGES_A_SECOND)

    def is_proxy(self, address: str) -> bool:
        return within(address, self._proxies)

    def forwarded(self, peer: str, header: str) -> str:
        """The client's address: the last forwarded hop that is not a trusted proxy. Earlier hops could be forged."""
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
        """Count a WebSocket or a request against its address until `release`, or refuse it."""
        if within(address, self.banned):
            raise RefusedError("banned", sentence("Your address is banned from this server."), closing=True)
        key = address_group(address)
        if not parse_ip(address).is_loopback:
            # Refuse pages too, once an address has all the game connections that it may have.
            for counted in (use, Use.PLAYING) if use is Use.READING else (use,):
                if self._open[key, counted] >= self.most[counted]:
                    text = sentence(
                        "Your address already has {counted} connections here; close some.", counted=self.most[counted]
                    )
                    raise RefusedError("rate", text, closing=True)
            if not self._rates[use].take(address, now_ms):
                raise RefusedError(
                    "rate", sentence("Your address is sending too many requests; wait a moment."), closing=True
                )
        self._open[key, use] += 1
        return Permit(address, use)

    def watch(self, permit: Permit, now_ms: int) -> Permit:
        """Count a connection as a spectator's instead of a player's. If that is refused, the old permit still needs
        releasing.
        """
        self._rates[permit.use].give_back(permit.address)
        watching = self.admit(permit.address, now_ms, Use.WATCHING)
        self.release(permit)
        return watching

    def seat(self, permit: Permit) -> None:
        """Stop counting a connection once it has claimed a seat. Each seat has one connection, so the seats bound their
        number.
        """
        self._rates[permit.use].give_back(permit.address)
        self.release(permit)

    def release(self, permit: Permit) -> None:
        key = address_group(permit.address), permit.use
        self._open[key] -= 1
        if not self._open[key]:
            del self._open[key]


def _without_port(hop: str) -> str:
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop
