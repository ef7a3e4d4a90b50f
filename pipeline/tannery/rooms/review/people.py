"""Who is in the room: a name and a colour of their own, a camera, and what they point at."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from tannery.project.paths import fold
from tannery.rooms.net import Kind, NetObject, Session
from tannery.rooms.net.values import Milliseconds, Name
from tannery.rooms.review.units import Point, Spot, one_line, to_point, to_spot

# More than a room has people, since both sides of a partition may let others in.
COLOURS = (
    *("#f2994a", "#56b4e9", "#4cc38a", "#e87fc0", "#f0d43a", "#a08cf5", "#f0625d", "#3fd4d0"),
    *("#b5d651", "#c9a27e", "#7f9cc4", "#d0d0d0"),
)
CAMERA_SECONDS = 0.2  # between two reports of a moving camera or pointer
POINTING_SECONDS = 4.0


class Badge(Struct, array_like=True, frozen=True):
    name: Name
    arrived: Milliseconds
    colour: Annotated[int, Meta(ge=0, lt=len(COLOURS))]


class View(Struct, array_like=True, frozen=True):
    eye: Spot
    target: Spot


class Pointing(Struct, array_like=True, frozen=True):
    at: Spot
    until: Milliseconds


PERSON = Kind("person", personal=True)
BADGE = PERSON.memento("badge", Badge | None, None)
VIEW = PERSON.memento("view", View | None, None)
POINTING = PERSON.memento("pointing", Pointing | None, None)


class Camera(NamedTuple):
    eye: Point
    target: Point


@dataclass(frozen=True)
class Person:
    id: int
    name: str  # "Ana (2)" for the second Ana
    colour: str
    is_me: bool
    camera: Camera | None = None
    pointer: Point | None = None


class People:
    """Iterates in the order of arrival."""

    def __init__(self, session: Session) -> None:
        self.revision = 0
        self._session = session
        self._people: dict[int, Person] | None = None
        self._last_names: dict[int, str] = {}
        self._view: View | None = None
        self._pointing: Pointing | None = None
        self._next_report = 0.0
        self._pointers_end = float("inf")
        self._own = session.create(PERSON)
        self._own.set(BADGE, Badge(session.name, 0, 0))
        self._checked = -1  # the revision at which our colour was last seen to be our own
        session.watch(PERSON, on_discovered=self._stir, on_changed=self._stir, on_removed=self._stir)
        session.on_update.append(self._update)
        self._update()

    def __iter__(self) -> Iterator[Person]:
        return iter(list(self._everyone().values()))

    def __len__(self) -> int:
        return len(self._everyone())

    @property
    def me(self) -> Person:
        return self._everyone()[self._session.me]

    @property
    def others(self) -> list[Person]:
        return [person for person in self if not person.is_me]

    def get(self, peer: int | None) -> Person | None:
        return None if peer is None else self._everyone().get(peer)

    def name_of(self, peer: int | None) -> str:
        """Also of someone who has gone."""
        self._everyone()
        return self._last_names.get(peer or 0, "Someone")

    def cameras(self) -> dict[int, Camera]:
        return {person.id: person.camera for person in self if person.camera}

    def set_camera(self, eye: Iterable[float], target: Iterable[float]) -> None:
        """Call it as often as you like: it travels when it has changed, a few times a second at most."""
        if (view := View(to_spot(eye), to_spot(target))) != self._view:
            self._view = view
            self._stir()

    def point(self, at: Iterable[float] | None, seconds: float = POINTING_SECONDS) -> None:
        """Says "look here", for a while. None stops it."""
        until = round((self._session.now + seconds) * 1000)
        self._pointing = None if at is None else Pointing(to_spot(at), until)
        self._stir()

    def _stir(self, *_: object) -> None:
        self._people = None
        self.revision += 1

    def _badges(self) -> list[tuple[Badge, NetObject]]:
        worn = {
            obj.master: (badge, obj) for obj in self._session.objects(PERSON) if (badge := obj.get(BADGE))
        }
        return sorted(worn.values(), key=lambda each: (each[0].arrived or float("inf"), each[1].master))

    def _everyone(self) -> dict[int, Person]:
        if self._people is None:
            self._people, self._pointers_end, taken = {}, float("inf"), set[str]()
            for badge, obj in self._badges():
                is_me = obj is self._own
                view, pointing = (self._view, self._pointing) if is_me else (obj.get(VIEW), obj.get(POINTING))
                pointer = None
                if pointing and pointing.until / 1000 > self._session.now:
                    pointer = to_point(pointing.at)
                    self._pointers_end = min(self._pointers_end, pointing.until / 1000)
                name = self._last_names[obj.master] = _free_name(badge.name, taken)
                camera = Camera(to_point(view.eye), to_point(view.target)) if view else None
                self._people[obj.master] = Person(
                    obj.master, name, COLOURS[badge.colour], is_me, camera, pointer
                )
        return self._people

    def _update(self) -> None:
        now, own = self._session.now, self._own
        if now >= self._pointers_end:
            self._pointers_end = float("inf")
            self._stir()
        if self._session.is_joined:
            self._keep_distinct()
        if now >= self._next_report and (self._view, self._pointing) != (own.get(VIEW), own.get(POINTING)):
            self._next_report = now + CAMERA_SECONDS
            if self._view:
                own.set(VIEW, self._view)
            if self._pointing != own.get(POINTING):
                own.set(POINTING, self._pointing)

    def _keep_distinct(self) -> None:
        """Whoever came later gives way, so that nobody's colour changes because another comes or goes."""
        if self._checked == self.revision:
            return
        mine, badges = self._own.get(BADGE), self._badges()
        earlier = itertools.takewhile(lambda each: each[1] is not self._own, badges)
        if not mine.arrived or any(badge.colour == mine.colour for badge, _ in earlier):
            taken = {badge.colour for badge, obj in badges if obj is not self._own and badge.arrived}
            colour = next((index for index in range(len(COLOURS)) if index not in taken), mine.colour)
            arrived = mine.arrived or max(1, round(self._session.now * 1000))
            self._own.set(BADGE, Badge(mine.name, arrived, colour))
        self._checked = self.revision


def _free_name(wanted: str, taken: set[str]) -> str:
    name = one_line(wanted) or "Guest"
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    free = next(each for each in itertools.chain([name], numbered) if fold(each) not in taken)
    taken.add(fold(free))
    return free
