"""Which IP addresses count as one, and which networks hold them."""

from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Network = IPv4Network | IPv6Network


def parse_ip(address: str) -> IPv4Address | IPv6Address:
    """An IP address from its text. An IPv4 address is returned as IPv4 even if it came through an IPv6 socket."""
    parsed = ip_address(address.partition("%")[0])
    return (parsed.ipv4_mapped or parsed) if isinstance(parsed, IPv6Address) else parsed


def address_group(address: str) -> str:
    """The key under which limits count an IP address. One IPv6 subscriber has a whole /64, so that is one key."""
    return str(ip_network((address, 64), strict=False)) if ":" in address else address


def within(address: str, networks: tuple[Network, ...]) -> bool:
    if not networks:
        return False
    parsed = parse_ip(address)
    return any(parsed in network for network in networks)
