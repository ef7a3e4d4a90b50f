"""What the people do in the rooms benchmark, and the plain replication that it is set beside."""

from __future__ import annotations

import math
import random
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tannery.project.project import Project
from tannery.rooms.behaviour import Walker
from tannery.rooms.cast import Entity
from tannery.rooms.net import Kind, Session
from tannery.rooms.room import Room
from tannery.wolfskin import Library

PEERS, CHARACTERS, DRIVEN = 4, 500, 60
DNA, LIST = "dna/Ada.item.wsk", "crowds/Villagers.list.wsk"
_CALM_ORDERS, _PEAK_ORDERS = 15.0, 2.0  # mean seconds between two orders to one character
_WINDOW_TICK = 0.05  # how often a window reports its camera and slider
_FILES = {
    "Human.config.wsk": """<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
        <SliderSlot slot="Weight" min="-1" max="1"><BlendShape name="Heavy"/></SliderSlot>
        </FolderSlot></Slots></WolfskinConfig>""",
    DNA: '<WolfskinItem version="1" config="Human.config.wsk" slot="Human"/>',
    LIST: '<WolfskinList version="1" config="Human.config.wsk"/>',
}


def make_project(root: Path) -> Library:
    for name, text in _FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return Library(Project(root.resolve()))


class Review:
    """The first `drivers` peers each release a share of the 60 from the crowd, and give them their orders.

    With a `side`, the crowd is spread over a square of that many metres, with a camera in each quarter.
    """

    def __init__(
        self,
        rooms: Sequence[Room],
        library: Library,
        seed: int,
        drivers: int = PEERS,
        side: float | None = None,
    ) -> None:
        self.rooms, self._library, self._drivers, self._side = rooms, library, drivers, side
        self._random = random.Random(seed)
        self._spots = [((side or 0) * x / 4, (side or 0) * z / 4) for x in (-1, 1) for z in (-1, 1)]
        self._orbits = [0.0] * PEERS
        self._driven: list[Entity] = []
        self._walker: Walker | None = None
        self._last = self._next_steer = -math.inf

    def set_up(self) -> Iterator[None]:
        """The network has to run between its steps."""
        size = (self._side, self._side) if self._side else None
        crowd = self.rooms[0].stations.add(LIST, 1, CHARACTERS, size=size)
        for number in range(PEERS):
            self._orbit(number)
        while not all(room.stations.crowds for room in self.rooms):
            yield
        requests = []
        for turn, member in enumerate(self._random.sample(range(CHARACTERS), DRIVEN)):
            x, z = crowd.poses(0).positions[member]
            owner = 2 * (x > 0) + (z > 0) if self._side else turn % self._drivers
            stations = self.rooms[owner].stations
            requests.append(stations.release(stations.crowds[crowd.key], member))
        while any(request.is_pending for request in requests):
            yield
        self._driven = [request.entity for request in requests if request.entity]
        assert len(self._driven) == DRIVEN

    def calm(self, now: float) -> None:
        """Now and then an order. People take turns to move their cameras, for 3 s in every 10."""
        if elapsed := self._tick(now):
            self._order(elapsed / _CALM_ORDERS)
            if now % 10 < 3:
                self._orbit(int(now / 10) % PEERS)

    def peak(self, now: float) -> None:
        """Every camera moves and orders rain, while the first peer both walks someone and drags a slider."""
        if not (elapsed := self._tick(now)):
            return
        self._order(elapsed / _PEAK_ORDERS)
        for number in range(PEERS):
            self._orbit(number)
        dnas = self.rooms[0].dnas
        if not self._walker:
            own = next(e for e in self._driven if self.rooms[0].cast.entities[e.key] is e)
            self._walker = own.intentions.walk()
            dnas.grab(DNA)
        if now >= self._next_steer:
            self._next_steer = now + self._random.uniform(0.3, 1.2)
            self._walker.steer(self._random.uniform(-math.pi, math.pi), run=self._random.random() < 0.5)
        if dnas.holder(DNA) == self.rooms[0].session.me:
            dnas.edit(DNA, {"Weight": math.sin(now)})

    def rest(self) -> None:
        if self._walker:
            self._walker.stop()

    def check(self) -> None:
        """That the traffic did its work: once all is quiet, every peer has everyone in the same place."""
        first = self.rooms[0]
        assert self._walker and self._walker.changes and first.dnas.edits(DNA)
        for room in self.rooms:
            assert room.dnas.edits(DNA) == first.dnas.edits(DNA)
            assert len(room.cast.entities) == DRIVEN and not room.session.refused
            assert all(room.cast.entities[entity.key].place == entity.place for entity in self._driven)
            assert sum(crowd.present.sum() for crowd in room.stations.crowds.values()) == CHARACTERS - DRIVEN

    def places(self, number: int, everyone: bool) -> list[tuple[float, ...]]:
        """Of the characters that are that peer's to send."""
        room = self.rooms[number]
        places: list[tuple[float, ...]] = [e.place for e in room.cast.entities.values() if e.obj.is_master]
        for crowd in room.stations.crowds.values() if everyone else ():
            poses = room.stations.poses(crowd)
            places += np.column_stack([poses.positions, poses.headings])[poses.present][
                number::PEERS
            ].tolist()
        return places

    def _tick(self, now: float) -> float:
        elapsed = min(now - self._last, 1.0)
        if elapsed < _WINDOW_TICK:
            return 0.0
        self._last = now
        return elapsed

    def _orbit(self, number: int) -> None:
        self._orbits[number] += 0.04
        (x, z), angle = self._spots[number], self._orbits[number] + number
        eye = x + 12 * math.sin(angle), 5.0, z + 12 * math.cos(angle)
        self.rooms[number].people.set_camera(eye, (x + math.sin(angle / 3), 1.0, z + math.cos(angle / 3)))

    def _order(self, chance: float) -> None:
        dice = self._random
        for entity in self._driven:
            if dice.random() >= chance:
                continue
            intentions, (x, z, _), roll = entity.intentions, entity.place, dice.random()
            if roll < 0.7:
                intentions.go(x + dice.uniform(-10, 10), z + dice.uniform(-10, 10))
            elif roll < 0.85:
                intentions.play("Wave_Greeting", loop=False, seconds=3)
            elif roll < 0.95:
                intentions.look_at(dice.choice(self._driven).key)
            else:
                intentions.hold("props/Lantern.gamex.glb", "hand_r")


class Plain:
    """Places and headings that changed, ten times a second over the same session, in 8 bytes each.

    It carries nothing else: no clips, cameras or sliders.
    """

    KIND = Kind("places", personal=True)
    _MOVED = KIND.memento("moved", bytes, b"")

    def __init__(self, sessions: Sequence[Session], review: Review, everyone: bool) -> None:
        self._objects = [session.create(self.KIND) for session in sessions]
        self._review, self._everyone = review, everyone
        self._sent: list[set[bytes]] = [set() for _ in sessions]
        self._tenth = -1

    def act(self, now: float) -> None:
        if (tenth := int(now * 10 + 1e-6)) == self._tenth:
            return
        self._tenth = tenth
        for number, obj in enumerate(self._objects):
            packed = {
                struct.pack("Hhhh", index, round(x * 100), round(z * 100), round(heading * 1000))
                for index, (x, z, heading) in enumerate(self._review.places(number, self._everyone))
            }
            if moved := packed - self._sent[number]:
                obj.set(self._MOVED, b"".join(sorted(moved)))
            self._sent[number] = packed
