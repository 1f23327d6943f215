"""What a host's name or address says about where it is."""

from ipaddress import IPv4Address, IPv6Address, ip_address

_LOCAL_DOMAINS = frozenset(["localhost", "localdomain", "local", "lan", "home", "internal", "arpa"])


def ip_of(host: str) -> IPv4Address | IPv6Address | None:
    """The host as an IP address, or None if it is a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_local(host: str) -> bool:
    """Whether a host can only mean this computer or one on its LAN."""
    if ip := ip_of(host):
        return not ip.is_global
    return "." not in host or host.rpartition(".")[2] in _LOCAL_DOMAINS
