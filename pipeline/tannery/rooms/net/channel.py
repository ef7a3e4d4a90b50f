"""Reliable messages to one peer, over packets that may be lost, doubled or out of order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from tannery.rooms.net.packets import Frame

_WINDOW_BYTES = 256 * 1024
_WINDOW_FRAMES = 2048


@dataclass
class Parcel:
    frame: Frame
    label: str  # its type in the bandwidth figures
    sent_at: float = 0.0


class Channel:
    def __init__(self) -> None:
        self.posted = 0  # the last frame's number
        self.acknowledged = 0
        self.received = 0
        self.owes_ack_since: float | None = None
        self.waits_since: float | None = None  # for any acknowledgement
        self.is_urgent = False
        self._unsent: deque[Parcel] = deque()
        self._flying: deque[Parcel] = deque()
        self._flying_bytes = 0
        self._early: dict[int, bytes | None] = {}  # None once delivered
        self._early_bytes = 0

    @property
    def is_drained(self) -> bool:
        return self.acknowledged == self.posted

    def post(self, message: bytes, label: str, is_ordered: bool, is_urgent: bool) -> None:
        self.posted += 1
        self._unsent.append(Parcel(Frame(self.posted, is_ordered, message), label))
        self.is_urgent |= is_urgent

    def take(self, now: float, patience: float) -> list[Parcel]:
        """What is to be sent now: those that have waited too long for an acknowledgement, and new ones."""
        parcels = [parcel for parcel in self._flying if now - parcel.sent_at > patience]
        while self._unsent and self._flying_bytes < _WINDOW_BYTES and len(self._flying) < _WINDOW_FRAMES:
            parcels.append(parcel := self._unsent.popleft())
            self._flying.append(parcel)
            self._flying_bytes += len(parcel.frame.message)
        for parcel in parcels:
            parcel.sent_at = now
        if parcels and self.waits_since is None:
            self.waits_since = now
        self.is_urgent = False
        return parcels

    def hear_ack(self, number: int, now: float) -> None:
        while self._flying and self._flying[0].frame.number <= number:
            frame = self._flying.popleft().frame
            self._flying_bytes -= len(frame.message)
            self.acknowledged = frame.number
            self.waits_since = now if self._flying else None

    def hear(self, frame: Frame, now: float, deliver: Callable[[bytes, bool], bool]) -> None:
        """`deliver` is told if a message is ahead of its turn, and may then put it off with False."""
        if self.owes_ack_since is None:
            self.owes_ack_since = now
        ahead = frame.number - self.received
        if ahead < 1 or frame.number in self._early:
            return
        if ahead > 1:
            if ahead <= _WINDOW_FRAMES and self._early_bytes < 2 * _WINDOW_BYTES:
                waits = frame.is_ordered or not deliver(frame.message, True)
                self._early[frame.number] = frame.message if waits else None
                self._early_bytes += len(frame.message) * waits
            return
        self.received += 1
        deliver(frame.message, False)
        while self.received + 1 in self._early:
            self.received += 1
            if (message := self._early.pop(self.received)) is not None:
                self._early_bytes -= len(message)
                deliver(message, False)
