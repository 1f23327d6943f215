"""Announcing this server on the LAN, by mDNS."""

import asyncio
import ipaddress
import logging
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import ifaddr

from deadheat_protocol.wire.login import DEFAULT_PORT, SERVICE_TYPE

_RECHECK_S = 5
_VIRTUAL_ADAPTER = re.compile(
    r"\A(br-|bridge|docker|lx[cd]|ppp|tap|tun|utun|virbr|vbox|wg|zt)|hyper-v|tailscale|virtual|vmnet|vpn|wireguard",
    re.IGNORECASE,
)
_LIKELIEST_FIRST = tuple(map(ipaddress.ip_network, ["192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "0.0.0.0/0"]))

log = logging.getLogger(__name__)


def lan_addresses(port: int) -> tuple[str, ...]:
    """What a player on the LAN can type to join, best first."""
    return tuple(host if port == DEFAULT_PORT else f"{host}:{port}" for host in _hosts())


@asynccontextmanager
async def announced(name: str, server_id: str, port: int) -> AsyncIterator[None]:
    """Announce the server in the background. If that fails, it can still be joined by address."""
    if os.environ.get("DEADHEAT_NO_DISCOVERY", "0") not in {"", "0"}:
        yield
        return
    task = asyncio.create_task(_keep_announcing(name, server_id, port))
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def _keep_announcing(name: str, server_id: str, port: int) -> None:
    # Import zeroconf only here, to spare its time and memory on servers that never announce themselves.
    from zeroconf import Error, ServiceInfo  # noqa: PLC0415
    from zeroconf.asyncio import AsyncZeroconf  # noqa: PLC0415

    while True:
        hosts = await asyncio.to_thread(_hosts)

        # The mDNS service is named by the server's id, so that two servers' names never clash.
        service = ServiceInfo(
            SERVICE_TYPE,
            f"{server_id}.{SERVICE_TYPE}",
            port,
            properties={"name": name},
            server=f"deadheat-{server_id}.local.",
            parsed_addresses=hosts or ["127.0.0.1"],
        )
        try:
            async with AsyncZeroconf() as zeroconf:
                await zeroconf.async_register_service(service, cooperating_responders=True)
                await _adapters_change(hosts)
        except (OSError, RuntimeError, Error) as error:
            log.warning("cannot announce the server (%s); players can still join by its address", error)
            await _adapters_change(hosts)


async def _adapters_change(hosts: list[str]) -> None:
    """Return when the host plugs in a cable, joins another Wi-Fi or starts a VPN."""
    while await asyncio.to_thread(_hosts) == hosts:  # noqa: ASYNC110
        await asyncio.sleep(_RECHECK_S)


def _hosts() -> list[str]:
    ranked = []
    for adapter in ifaddr.get_adapters():
        for ip in (ipaddress.IPv4Address(entry.ip) for entry in adapter.ips if entry.is_IPv4):
            likelihood = next(rank for rank, network in enumerate(_LIKELIEST_FIRST) if ip in network)
            if not ip.is_loopback:
                ranked.append((bool(_VIRTUAL_ADAPTER.search(adapter.nice_name)), ip.is_link_local, likelihood, ip))
    return list(dict.fromkeys(str(ip) for *_, ip in sorted(ranked)))
