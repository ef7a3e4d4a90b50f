"""Bounded types for what travels, and checking data against them."""

from __future__ import annotations

from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta

from tannery.errors import TanneryError

T = TypeVar("T")

MAX_VALUE_BYTES = 16 * 1024
MAX_NAME_LENGTH = 64
MAX_ROW_LENGTH = 512
LAST_MILLISECOND = 2**42

PeerId = Annotated[int, Meta(ge=1, lt=2**32)]
Key = Annotated[int, Meta(ge=0, lt=2**53)]  # of a net object; it is exact in JSON too
Count = Annotated[int, Meta(ge=0, lt=2**32)]
Seed = Count
Milliseconds = Annotated[int, Meta(ge=0, le=LAST_MILLISECOND)]
Millimetres = Annotated[int, Meta(ge=-(10**8), le=10**8)]
Milliradians = Annotated[int, Meta(ge=-6284, le=6284)]
Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Text = Annotated[str, Meta(max_length=MAX_ROW_LENGTH)]
Encoded = Annotated[bytes, Meta(max_length=MAX_VALUE_BYTES + 64)]
Row = Annotated[int, Meta(ge=-(2**53), lt=2**53)] | Text | None


class MalformedError(ValueError):
    """A peer has sent what was never declared."""


class Codec(Generic[T]):
    def __init__(self, declared: Any, what: str) -> None:
        self._decoder: msgspec.msgpack.Decoder[T] = msgspec.msgpack.Decoder(declared)
        self._what = what

    def decode(self, data: bytes) -> T:
        try:
            return self._decoder.decode(data)
        except (ValueError, msgspec.MsgspecError, RecursionError, OverflowError) as error:
            raise MalformedError(f"{self._what}: {error}") from None

    def checked(self, value: T) -> tuple[bytes, T]:
        """Encoded, and as the others will read it. What they would refuse is refused here."""
        try:
            data = msgspec.msgpack.encode(value)
            if len(data) > MAX_VALUE_BYTES:
                raise MalformedError(f"{self._what} is over {MAX_VALUE_BYTES // 1024} KB")
            return data, self.decode(data)
        except (ValueError, OverflowError) as error:
            raise TanneryError(f"the room cannot share this ({error})") from None
