"""A place in a room, kept up by a thread of its own so that a busy window never drops out."""

from __future__ import annotations

import atexit
import contextlib
import getpass
import threading
import time
import traceback
from collections.abc import Iterator
from ipaddress import IPv4Address
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.rooms.net import Session, Timing
from tannery.rooms.room import KINDS, Room
from tannery.rooms.wire.addresses import interface_address
from tannery.rooms.wire.invite import Invite
from tannery.rooms.wire.refusals import refusal
from tannery.rooms.wire.transport import CurveTransport
from tannery.wolfskin import Library

MAX_NAME = 40
JOIN_SECONDS = 20.0
_TICK_SECONDS = 0.025
_LINGER_SECONDS = 0.3
_MAX_FAULTS = 20


def host(
    library: Library | None,
    name: str,
    interface: str | None = None,
    port: int = 0,
    *,
    timing: Timing | None = None,
) -> Connection:
    invite = Invite.new()
    return Connection(
        library, name, invite, CurveTransport(invite, interface_address(interface), port), timing
    )


def join(
    library: Library | None,
    invite: str,
    name: str,
    interface: str | None = None,
    port: int = 0,
    *,
    timing: Timing | None = None,
) -> Connection:
    """Returns at once. Whether anyone answers is for `wait_until_joined` to tell."""
    read = Invite.read(invite)
    transport = CurveTransport(read, _where_to_listen(read, interface), port)
    return Connection(library, name, read, transport, timing)


def _where_to_listen(invite: Invite, interface: str | None) -> IPv4Address | None:
    named = interface_address(interface)
    if invite.is_local:
        return named if named.is_loopback else interface_address(None)
    # Other computers could not call loopback.
    return None if named.is_loopback else named


def printable(name: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(name.split())))


def default_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "Guest"


class Connection:
    """Hold `lock` for every use of `room` and `session`."""

    def __init__(
        self,
        library: Library | None,
        name: str,
        invite: Invite,
        transport: CurveTransport,
        timing: Timing | None = None,
    ) -> None:
        self.lock = threading.RLock()
        self.failure: TanneryError | None = None
        self.has_ended = False
        self._invite = invite
        self._transport = transport
        self._faults: set[str] = set()
        self._stuck_since: float | None = None
        self._is_in = self._is_taken_over = False
        self._leaving = threading.RLock()
        self._decided = threading.Event()
        self._stop = threading.Event()
        try:
            name = printable(name) or default_name()
            self.session = Session(transport, KINDS, name=name[:MAX_NAME], timing=timing)
            self.session.on_fault.append(self._report)
            self.room = Room(self.session, library)
            if invite.addresses:
                self.session.join([str(address) for address in invite.addresses])
            else:
                self.session.host()
        except BaseException:
            transport.close()
            raise
        self._thread = threading.Thread(target=self._run, name="room", daemon=True)
        atexit.register(self.leave)
        self._thread.start()

    @property
    def invite(self) -> str:
        """By way of this peer, and of others in case it has gone by the time that the invite is used."""
        with self.lock:
            named = [self._transport.address, *(card.address for card in self.session.peers.values())]
        addresses = list(filter(None, map(self._transport.reachable, named)))
        return self._invite.at(addresses or self._invite.addresses).code

    @property
    def address(self) -> str:
        """Where others reach this peer. It is empty if they cannot."""
        return self._transport.address

    @property
    def is_local(self) -> bool:
        """Whether the room is for this computer only."""
        return self._transport.is_local

    def wait_until_joined(self, timeout: float = JOIN_SECONDS) -> None:
        """Until the room's state has come. Otherwise it leaves, and raises why. Do not hold the lock."""
        deadline = time.monotonic() + timeout
        # In short waits, since Ctrl+C does not end one on Windows.
        while not self._decided.wait(0.1) and time.monotonic() < deadline:
            pass
        if self.session.is_joined and not (self.failure or self._stop.is_set()):
            return
        slow = TanneryError("the room did not answer in time", fix="Check the network, and try again.")
        failure = self.failure or (TanneryError("joining was cancelled") if self._stop.is_set() else slow)
        self.leave()
        raise failure

    def leave(self) -> None:
        """From any thread, with the lock or without, and any number of times. Last edits are delivered."""
        if threading.current_thread() is self._thread:
            self._stop.set()
            return
        # The caller says the goodbye, since it may hold the lock that the thread would need for that.
        with self._leaving:
            self._is_taken_over = True
            self._stop.set()
            self._thread.join()
            self._finish()

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *_: object) -> None:
        self.leave()

    @contextlib.contextmanager
    def _lock_within(self, seconds: float) -> Iterator[bool]:
        is_held = self.lock.acquire(timeout=seconds)
        try:
            yield is_held
        finally:
            if is_held:
                self.lock.release()

    def _run(self) -> None:
        try:
            while not (self._stop.is_set() or self.failure):
                # While a window keeps the lock, the door is still answered.
                with self._lock_within(_TICK_SECONDS) as is_held:
                    if is_held:
                        self._update()
                        self._follow_joining()
                self._transport.wait(_TICK_SECONDS)
        except Exception as error:
            self.failure = TanneryError(
                f"the room's connection broke: {_described(error)}", fix="Leave, and join again."
            )
            if self._is_in:
                notify("error", self.failure)
        finally:
            self._decided.set()
            if not self._is_taken_over:
                self._finish()

    def _update(self) -> None:
        try:
            self.session.update()
            self._stuck_since = None
        except Exception as error:
            self._report(error)
            self._stuck_since = self._stuck_since or time.monotonic()
            # It has sent nothing for so long that the others have given it up.
            if time.monotonic() - self._stuck_since > self.session.timing.timeout and not self.has_ended:
                raise

    def _follow_joining(self) -> None:
        if not self.session.is_joined:
            outcomes = {address: self._transport.outcome(address) for address in self._invite.addresses}
            self.failure = self.session.failure or refusal(outcomes)
        elif self.session.is_settled:
            self._is_in = True
            self._decided.set()

    def _finish(self) -> None:
        if self.has_ended:
            return
        self.has_ended = True
        atexit.unregister(self.leave)
        deadline = time.monotonic() + self.session.timing.farewell + _LINGER_SECONDS
        try:
            while not (self.failure or self.session.has_left) and time.monotonic() < deadline:
                with self._lock_within(_TICK_SECONDS) as is_held:
                    if is_held:
                        self.session.leave()
                        self._update()
                self._transport.wait(0 if self.session.has_left else _TICK_SECONDS)
        finally:
            self._transport.close(_LINGER_SECONDS)

    def _report(self, error: Exception) -> None:
        """Once each, since most would come again with every update."""
        if isinstance(error, TanneryError):
            text = str(error)
        else:
            text = f"The room goes on after a fault: {_described(error)}. Please report this."
        if text not in self._faults and len(self._faults) < _MAX_FAULTS:
            self._faults.add(text)
            notify("warning", text)


def _described(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    origin = f" in {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return f"{error} ({type(error).__name__}{origin})"
