"""The sending side. Each request has a connection of its own, so either side may restart between two."""

from __future__ import annotations

import contextlib
import math
import socket
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError
from tannery.link import directory, protocol
from tannery.link.directory import Entry
from tannery.link.protocol import Message, Refused
from tannery.link.requests import OpenRequest, is_same_project
from tannery.project.notifications import Level, Notification

# The system itself takes a call on loopback, however busy the program is. Windows is slow only to refuse.
_SECONDS_TO_CONNECT = 0.5
SECONDS_TO_GREET = 2.0
_LEVELS: dict[str, Level] = {"info": "info", "error": "error"}


@dataclass(frozen=True)
class Peer:
    entry: Entry
    project: str  # empty if it has none open, or did not say

    def has_open(self, root: Path) -> bool:
        return is_same_project(self.project, root)


@dataclass(frozen=True)
class Answer:
    opened: list[str]  # from the project's folder
    messages: list[Notification]


class _Gone(Exception):
    """Nothing is at the entry's port, or another program is."""


def find(role: str) -> list[Peer]:
    """Those that answer, the newest first. Entries of programs that have gone are removed."""
    entries = [entry for entry in directory.entries() if entry.role == role]
    with ThreadPoolExecutor(8) as pool:
        return list(filter(None, pool.map(_greet, entries)))


def open_files(
    peer: Peer, root: Path, files: Iterable[Path], gives_up: Callable[[], object] = bool
) -> Answer:
    """It waits for as long as the other side's main thread is busy, unless it `gives_up`."""
    title, request = peer.entry.title, OpenRequest.of_files(root, files)
    try:
        reply = _exchange(peer.entry, request.to_message(), math.inf, gives_up)
        messages = [
            Notification(
                _LEVELS.get(protocol.field(each, "level", str), "warning"), protocol.field(each, "text", str)
            )
            for each in protocol.list_field(reply, "messages", dict)
        ]
        return Answer(protocol.list_field(reply, "opened", str), messages)
    except _Gone as error:
        raise TanneryError(f"{title} is no longer running", fix="Start it, and try again.") from error
    except OSError as error:
        raise TanneryError(f"{title} did not answer ({error})", fix="Look at it, and try again.") from error
    except Refused as error:
        raise Refused(error.reason, f"{title} opened nothing: {error.cause}", error.fix) from error


def _greet(entry: Entry) -> Peer | None:
    try:
        return Peer(
            entry, protocol.field(_exchange(entry, {"type": "hello"}, SECONDS_TO_GREET), "project", str)
        )
    except _Gone:
        directory.forget(entry)
    except Refused as error:
        # It is listed, so that whoever chooses it is told why it cannot be used.
        if error.reason == "version":
            return Peer(entry, "")
        if error.reason == "signature":
            directory.forget(entry)
    except OSError:
        pass
    return None


def _exchange(
    entry: Entry, message: Message, seconds: float, gives_up: Callable[[], object] = bool
) -> Message:
    with contextlib.closing(socket.socket()) as connection:
        connection.settimeout(_SECONDS_TO_CONNECT)
        try:
            connection.connect((protocol.ADDRESS, entry.port))
        except OSError as error:
            raise _Gone from error
        greeting = protocol.read_line(connection, seconds, gives_up).split()
        if len(greeting) < 3 or greeting[0] != protocol.GREETING:
            raise _Gone
        protocol.require_version(entry.version)
        line = protocol.seal(entry.secret, greeting[2], message)
        connection.settimeout(SECONDS_TO_GREET)
        connection.sendall(line)
        answer = protocol.read_line(connection, seconds, gives_up)
    reply = protocol.unseal(entry.secret, protocol.signature_of(line), answer)
    if not protocol.field(reply, "ok", bool):
        raise Refused(protocol.field(reply, "error", str), protocol.field(reply, "text", str))
    return reply
