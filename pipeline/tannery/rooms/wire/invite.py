"""The invite: a room's secret and where some of its peers are, as one word that survives chat.

Its bytes are a version, then what that version holds, then the CRC-32 of both. Every later version has to
keep that frame, so that this one can tell a newer invite from a mistyped one.
"""

from __future__ import annotations

import base64
import re
import secrets
import struct
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from ipaddress import IPv4Address

from tannery.errors import TanneryError
from tannery.rooms.wire.addresses import Address, parse_address

VERSION = 1
SECRET_BYTES = 16
MAX_ADDRESSES = 4
_MAX_TYPED = 2000
_ADDRESS = struct.Struct(">4sH")
_CHECKSUM_BYTES = 4
# Crockford's base 32, which has no letters that look like digits.
_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_STANDARD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_LOOK_ALIKES = str.maketrans("oil", "011")
_LABEL = re.compile(r".*(?:invite\W*:|room\s+join\s)", re.DOTALL)
_COPY_AGAIN = "Copy all of it again, from someone who is in the room."


@dataclass(frozen=True)
class Invite:
    secret: bytes = field(repr=False)
    addresses: tuple[Address, ...]

    @classmethod
    def new(cls) -> Invite:
        """For a room that has no address yet."""
        return cls(secrets.token_bytes(SECRET_BYTES), ())

    @classmethod
    def read(cls, typed: str) -> Invite:
        """Errors never repeat the text: with one letter wrong it is still as good as the secret."""
        content = _checked_bytes(typed)
        if content[0] > VERSION:
            raise TanneryError("this invite is from a newer Tannery", fix="Update Tannery to join that room.")
        secret, places = content[1 : 1 + SECRET_BYTES], content[1 + SECRET_BYTES :]
        count, rest = divmod(len(places), _ADDRESS.size)
        if content[0] == VERSION and not rest and 1 <= count <= MAX_ADDRESSES:
            named = (f"{IPv4Address(ip)}:{port}" for ip, port in _ADDRESS.iter_unpack(places))
            addresses = tuple(filter(None, map(parse_address, named)))
            if len(addresses) == count and len({each.ip.is_loopback for each in addresses}) == 1:
                return cls(secret, addresses)
        raise TanneryError("this is not an invite that Tannery made", fix=_COPY_AGAIN)

    @property
    def is_local(self) -> bool:
        """Whether the room is for this computer only."""
        return all(address.ip.is_loopback for address in self.addresses)

    @property
    def code(self) -> str:
        places = b"".join(_ADDRESS.pack(each.ip.packed, each.port) for each in self.addresses)
        return spell(bytes([VERSION]) + self.secret + places)

    def at(self, addresses: Iterable[Address]) -> Invite:
        """To the same room, by way of the first few of these."""
        return Invite(self.secret, tuple(dict.fromkeys(addresses))[:MAX_ADDRESSES])


def spell(content: bytes) -> str:
    checked = content + zlib.crc32(content).to_bytes(_CHECKSUM_BYTES, "little")
    return base64.b32encode(checked).decode().rstrip("=").translate(str.maketrans(_STANDARD, _DIGITS))


def _checked_bytes(typed: str) -> bytes:
    if len(typed) > _MAX_TYPED:
        raise TanneryError("this is too long to be an invite", fix="Paste only the invite itself.")
    text = unicodedata.normalize("NFKC", typed).casefold()
    if label := _LABEL.match(text):
        text = text[label.end() :]
    code = "".join(filter(str.isalnum, text)).translate(_LOOK_ALIKES)
    if not code:
        raise TanneryError("the invite is empty", fix="Ask someone who is in the room for one.")
    try:
        standard = code.translate(str.maketrans(_DIGITS, _STANDARD))
        content = base64.b32decode(standard + "=" * (-len(code) % 8))[:-_CHECKSUM_BYTES]
    except ValueError:
        content = b""
    if not content or spell(content) != code:
        raise TanneryError("the invite is mistyped or cut short", fix=_COPY_AGAIN)
    return content
