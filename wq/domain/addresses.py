"""Telling where a connection comes from."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Networks = Sequence[IPv4Network | IPv6Network]

LOOPBACK: Networks = (ip_network("127.0.0.0/8"), ip_network("::1"))


def networks(text: str) -> Networks:
    """From addresses or ranges with commas between. Raises ValueError."""
    return [ip_network(each.strip(), strict=False) for each in text.split(",") if each.strip()]


def origin_of(address: str) -> str:
    """What limits count by. One IPv6 subscriber has a whole /64."""
    if ":" not in address:
        return address
    parsed = _parsed(address)
    return str(ip_network((parsed, 64), strict=False) if parsed.version == 6 else parsed)


def is_within(address: str, ranges: Networks) -> bool:
    return any(_parsed(address) in network for network in ranges)


def behind_proxies(peer: str, forwarded_for: str, proxies: Networks) -> str:
    """The nearest address that is no proxy of ours. Whatever stands before it is the client's own word."""
    for claimed in reversed(forwarded_for.split(",")):
        if not is_within(peer, proxies):
            break
        try:
            peer = str(_parsed(claimed.strip()))
        except ValueError:
            break
    return peer


def _parsed(address: str) -> IPv4Address | IPv6Address:
    parsed = ip_address(address.partition("%")[0])
    return getattr(parsed, "ipv4_mapped", None) or parsed
