"""The link's messages: lines of signed JSON. docs/link.md is their specification."""

from __future__ import annotations

import hmac
import json
import socket
import time
from collections.abc import Callable
from typing import Any, Literal

from tannery.errors import TanneryError

VERSION = 1
ADDRESS = "127.0.0.1"
GREETING = b"tannery-link"
MAX_LINE_BYTES = 1 << 18
MAX_FILES = 1000
_SECONDS_BETWEEN_LOOKS = 0.1

Message = dict[str, Any]
Reason = Literal["signature", "too_large", "version", "malformed", "project", "path", "busy", "failed"]


class Refused(TanneryError):
    """`reason` is for programs, and the rest for people."""

    def __init__(self, reason: Reason, cause: str, fix: str | None = None) -> None:
        super().__init__(cause, fix=fix)
        self.reason = reason


def signature(secret: str, previous: bytes, body: bytes) -> bytes:
    """It covers the challenge or the signature before it, so that a line is good for one exchange only."""
    return hmac.new(secret.encode(), previous + body, "sha256").hexdigest().encode()


def seal(secret: str, previous: bytes, message: Message) -> bytes:
    body = json.dumps({"version": VERSION, **message}, separators=(",", ":")).encode()
    line = b"%s %s\n" % (signature(secret, previous, body), body)
    if len(line) > MAX_LINE_BYTES:
        raise _too_large()
    return line


def signature_of(line: bytes) -> bytes:
    return line.partition(b" ")[0]


def unseal(secret: str, previous: bytes, line: bytes) -> Message:
    """Nothing is parsed before its signature is known to be right."""
    signed, _, body = line.rstrip(b"\r\n").partition(b" ")
    if not hmac.compare_digest(signed, signature(secret, previous, body)):
        raise Refused("signature", "the message is not signed with the link's secret")
    try:
        message = json.loads(body.decode())
    except (ValueError, RecursionError) as error:
        raise Refused("malformed", f"the message is not JSON in UTF-8 ({error})") from error
    if not isinstance(message, dict):
        raise Refused("malformed", "the message is not a JSON object")
    require_version(field(message, "version", int))
    return message


def require_version(version: int) -> None:
    if version != VERSION:
        cause = f"one side speaks version {version} of the link, and the other version {VERSION}"
        raise Refused("version", cause, "Use the same Tannery on both sides.")


def field(message: Message, name: str, kind: type) -> Any:
    if type(value := message.get(name)) is not kind:
        wanted = {int: "a whole number", str: "a string", list: "an array", bool: "true or false"}[kind]
        raise Refused("malformed", f"'{name}' has to be {wanted}")
    return value


def list_field(message: Message, name: str, kind: type) -> list[Any]:
    values: list[Any] = field(message, name, list)
    if any(type(value) is not kind for value in values):
        raise Refused("malformed", f"'{name}' has to hold only {'strings' if kind is str else 'objects'}")
    return values


def read_line(connection: socket.socket, seconds: float, gives_up: Callable[[], object] = bool) -> bytes:
    """Raises OSError if the other side leaves or is too slow. Each side says one line, and then waits."""
    line, deadline = bytearray(), time.monotonic() + seconds
    connection.settimeout(_SECONDS_BETWEEN_LOOKS)
    while b"\n" not in line:
        if len(line) >= MAX_LINE_BYTES:
            raise _too_large()
        try:
            if not (received := connection.recv(MAX_LINE_BYTES - len(line))):
                raise ConnectionError("the connection was closed")
            line += received
        except TimeoutError:
            pass
        if b"\n" not in line and (time.monotonic() > deadline or gives_up()):
            raise TimeoutError("there was no answer in time")
    return bytes(line.partition(b"\n")[0])


def _too_large() -> Refused:
    return Refused("too_large", f"the message is over {MAX_LINE_BYTES:,} bytes", "Send fewer files at once.")
