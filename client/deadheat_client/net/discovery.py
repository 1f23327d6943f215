"""Finding servers on the LAN. An announcement is only a hint: a server is listed while it answers."""

import os
import queue
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

import zeroconf as mdns
from msgspec import Struct

from deadheat_client.address import Address
from deadheat_client.net.api import Api, ApiError
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.names import printable
from deadheat_protocol.wire.login import SERVICE_TYPE

NOTHING_FOUND = tr_later(
    "Check that the host is running, that both computers are on the same network (guest Wi-Fi and "
    "VPNs keep them apart), and that the host's firewall allows Dead Heat. You can also type the "
    "address on the host's screen."
)

_PROBE_S = 2.0
_REFRESH_S = 2.0
_MAX_SERVERS = 64
_MAX_ADDRESSES = 16


class Found(Struct, frozen=True):
    name: str
    address: Address
    players: int
    ping_ms: int


class Browser:
    """Looks for servers in the background until it is closed. No call blocks."""

    def __init__(self) -> None:
        self.problem: str | None = None
        """Why no search is going on, if none is."""
        self._withdrawn: dict[str, threading.Event] = {}
        self._found: dict[str, Found] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        if os.environ.get("DEADHEAT_NO_DISCOVERY", "0") not in {"", "0"}:
            self.problem = tr("Discovery is switched off by DEADHEAT_NO_DISCOVERY.")
        else:
            threading.Thread(target=self._browse, name="discovery", daemon=True).start()

    def servers(self) -> list[Found]:
        """Each server once, in an order that does not change as pings do."""
        with self._lock:
            return sorted(self._found.values(), key=lambda found: (found.name.casefold(), str(found.address)))

    def close(self) -> None:
        self._closed.set()

    def _browse(self) -> None:
        try:
            with mdns.Zeroconf() as zeroconf:
                mdns.ServiceBrowser(zeroconf, SERVICE_TYPE, handlers=[self._on_change])
                self._closed.wait()
        except (OSError, RuntimeError) as error:
            self.problem = tr("This computer cannot search the network ({reason}).", reason=error)
        for withdrawn in self._withdrawn.copy().values():
            withdrawn.set()

    def _on_change(self, zeroconf: mdns.Zeroconf, name: str, state_change: mdns.ServiceStateChange, **_: str) -> None:
        with self._lock:
            if state_change is mdns.ServiceStateChange.Removed:
                self._withdrawn.pop(name, threading.Event()).set()
                self._found.pop(name, None)
            elif name not in self._withdrawn and len(self._withdrawn) < _MAX_SERVERS:
                withdrawn = self._withdrawn[name] = threading.Event()
                # A thread for each server, so that a silent one delays no other.
                threading.Thread(target=self._follow, args=(zeroconf, name, withdrawn), daemon=True).start()

    def _follow(self, zeroconf: mdns.Zeroconf, name: str, withdrawn: threading.Event) -> None:
        server_id = name.partition(".")[0]
        found = None
        while not withdrawn.is_set():
            # The address that worked is kept for as long as it does.
            found = found and first_to_answer([found.address], server_id)
            found = found or first_to_answer(_announced_addresses(zeroconf, name), server_id)
            with self._lock:
                if found and not withdrawn.is_set():
                    self._found[name] = found
                else:
                    self._found.pop(name, None)
            withdrawn.wait(_REFRESH_S)


def first_to_answer(addresses: Sequence[Address], server_id: str) -> Found | None:
    """Try all of a server's addresses at once. That of its VPN may lead nowhere from here, or to another server."""
    answers: queue.SimpleQueue[Found | None] = queue.SimpleQueue()

    def ask(address: Address) -> None:
        found, started = None, time.perf_counter()
        with suppress(ApiError):
            info = Api(address, _PROBE_S).info()
            # Connecting takes one round trip, and asking another.
            ping_ms = round((time.perf_counter() - started) * 1000 / 2)
            found = Found(printable(info.name), address, info.online, ping_ms) if info.id == server_id else None
        answers.put(found)

    for address in addresses:
        threading.Thread(target=ask, args=(address,), daemon=True).start()
    return next(filter(None, (answers.get() for _ in addresses)), None)


def _announced_addresses(zeroconf: mdns.Zeroconf, name: str) -> list[Address]:
    try:
        service = zeroconf.get_service_info(SERVICE_TYPE, name, round(_PROBE_S * 1000))
    except (mdns.Error, RuntimeError):
        return []
    if not service or not service.port:
        return []
    return [Address(host, service.port) for host in service.parsed_addresses(mdns.IPVersion.V4Only)[:_MAX_ADDRESSES]]
