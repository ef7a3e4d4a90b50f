"""This computer's interfaces, and the addresses that peers give. Names are never looked up."""

from __future__ import annotations

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address

import psutil

from tannery.errors import TanneryError

LOOPBACK = "127.0.0.1"
_LITERAL = re.compile(r"([0-9.]{7,15}):([1-9][0-9]{0,4})")


@dataclass(frozen=True)
class Address:
    ip: IPv4Address
    port: int

    def __str__(self) -> str:
        return f"{self.ip}:{self.port}"


@dataclass(frozen=True)
class Interface:
    name: str
    address: str

    @property
    def is_loopback(self) -> bool:
        return IPv4Address(self.address).is_loopback

    def __str__(self) -> str:
        return f"{self.name} ({self.address})"


def parse_address(text: str) -> Address | None:
    """None unless it is one computer's IPv4 address and a port."""
    match = _LITERAL.fullmatch(text)
    if not match or int(match[2]) > 65535:
        return None
    try:
        ip = IPv4Address(match[1])
    except ValueError:
        return None
    return Address(ip, int(match[2])) if _can_be_a_peer(ip) else None


def _can_be_a_peer(ip: IPv4Address) -> bool:
    # Link-local ones belong to cloud services, and to adapters that found no network.
    return not (ip.packed[0] == 0 or ip.is_multicast or ip.is_reserved or ip.is_link_local)


def interfaces() -> list[Interface]:
    """Those that are up, loopback first."""
    states = psutil.net_if_stats()
    found = [
        Interface(name, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        if name not in states or states[name].isup
        for entry in entries
        if entry.family == socket.AF_INET and _can_be_a_peer(IPv4Address(entry.address))
    ]
    return sorted(found, key=lambda interface: not interface.is_loopback)


def interface_address(typed: str | None) -> IPv4Address:
    """By name or by address. Loopback if none is named."""
    wanted = (typed or "").strip().casefold()
    if wanted in ("", "localhost", "loopback", LOOPBACK):
        return IPv4Address(LOOPBACK)
    known = interfaces()
    for interface in known:
        if wanted in (interface.name.casefold(), interface.address):
            return IPv4Address(interface.address)
    fix = f"Name one of these, or its address: {', '.join(map(str, known))}."
    if wanted in ("0.0.0.0", "*", "all", "any"):
        raise TanneryError("a room listens on one interface, whose address goes into the invite", fix=fix)
    raise TanneryError(f"this computer has no connected IPv4 interface '{typed}'", fix=fix)
