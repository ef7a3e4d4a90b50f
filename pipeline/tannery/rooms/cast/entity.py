"""A character that is replicated by itself, and the way to one that may not be discovered yet."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tannery.rooms.behaviour import Intentions
from tannery.rooms.behaviour.messages import Handle
from tannery.rooms.cast.pool import Body, Request
from tannery.rooms.net import NetObject, Session


class Source(NamedTuple):
    path: str  # relative to the project, with forward slashes
    seed: int | None = None  # with which a list spawns it


class Place(NamedTuple):
    x: float = 0.0
    z: float = 0.0
    heading: float = 0.0


class Entity:
    def __init__(self, session: Session, obj: NetObject, source: Source, intentions: Intentions) -> None:
        self._session = session
        self.obj, self.key, self.source, self.intentions = obj, obj.key, source, intentions
        self.body: Body | None = None
        self.entrance: Request | None = None  # its request for a body, while it is in this peer's bubble

    @property
    def is_discovered(self) -> bool:
        return self.body is not None

    @property
    def place(self) -> Place:
        now = self._session.now
        return Place(*self.intentions.position(now), self.intentions.heading(now))

    @property
    def handle(self) -> Handle:
        return self.intentions.handle


@dataclass(frozen=True)
class Bearing:
    """What this peer knows through a handle. It stays up to date, so it can be kept."""

    handle: Handle
    _find: Callable[[int], Entity | None]
    _is_gone: Callable[[int], bool]

    @property
    def is_valid(self) -> bool:
        """Whether the entity still exists for its master. A handle can arrive before any news of it."""
        return not self._is_gone(self.handle.key)

    @property
    def entity(self) -> Entity | None:
        """Once it is discovered here."""
        found = self._find(self.handle.key)
        return found if found and found.is_discovered else None

    @property
    def position(self) -> tuple[float, float] | None:
        """Outside the bubble it can be a few seconds old."""
        place = self._place()
        return (place.x, place.z) if place else None

    @property
    def sight(self) -> tuple[float, float] | None:
        """The way it faces, as a unit vector on the ground."""
        place = self._place()
        return (math.sin(place.heading), math.cos(place.heading)) if place else None

    def _place(self) -> Place | None:
        handle = self.handle
        if found := self._find(handle.key):
            return found.place
        return Place(handle.x / 1000, handle.z / 1000, handle.heading / 1000) if self.is_valid else None
