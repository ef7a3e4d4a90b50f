"""A crowd's stations and members, from its seed alone, and where they are at a point of their routine."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from tannery.model import Array
from tannery.wolfskin.dice import Dice

WALKING_SPEED = 1.2  # metres a second
CELL = 7.0  # metres of ground that a station likes to have each way
SEEDS = 1 << 31

_SPACING = 0.8  # between people in a queue
_LANE = 0.9  # how far to the side the one who was served walks back
_SMALLEST_SCALE = 0.6
_TURN = 0.35  # seconds that a turn on the spot takes


class Routine(IntEnum):
    TALKING = 0  # a ring, who speak in turns
    QUEUE = 1  # the first is served and walks to the back
    LOOP = 2  # walkers on a circle
    WATCHING = 3  # a short row, who look about


class Activity(IntEnum):
    STANDING = 0
    TALKING = 1
    WALKING = 2


_ODDS = (4, 2, 3, 1)
# At most 8, since a state has a byte for its seats.
_SIZES = {Routine.TALKING: (4, 7), Routine.QUEUE: (5, 7), Routine.LOOP: (5, 8), Routine.WATCHING: (2, 4)}


@dataclass(frozen=True)
class Station:
    routine: Routine
    first: int  # its first member; the others follow
    size: int
    x: float
    z: float
    heading: float
    seconds: float  # of one round of its routine


class Layout:
    """Stations have a cell each of a grid over the area, which is centred on x and z. Lengths are metres."""

    def __init__(self, seed: int, count: int, x: float, z: float, width: float, depth: float) -> None:
        dice = Dice("crowd", seed)
        groups = _groups(dice, count)
        columns = min(len(groups), max(1, round(math.sqrt(len(groups) * width / depth))))
        rows = -(-len(groups) // columns)
        across, along = width / columns, depth / rows
        self._scale = min(1.0, max(_SMALLEST_SCALE, min(across, along) / CELL))
        cells = list(range(columns * rows))
        self.stations: list[Station] = []
        first = 0
        for routine, size in groups:
            row, column = divmod(cells.pop(dice.below(len(cells))), columns)
            shift_x, shift_z = (
                max(0.0, side - CELL + 1) * (dice.below(1001) / 1000 - 0.5) for side in (across, along)
            )
            centre_x = x + (column + 0.5) * across - width / 2 + shift_x
            centre_z = z + (row + 0.5) * along - depth / 2 + shift_z
            heading, seconds = dice.below(6283) / 1000, self._round(routine, size, dice)
            self.stations.append(Station(routine, first, size, centre_x, centre_z, heading, seconds))
            first += size
        self.seeds = [Dice("member", seed, member).below(SEEDS) for member in range(count)]
        self.station_of: Array = np.repeat(np.arange(len(groups)), [size for _, size in groups])
        table = np.array(
            [(s.routine, s.first, s.size, s.x, s.z, s.heading, s.seconds) for s in self.stations]
        )
        self._routine, firsts, self._size, self._x, self._z, self._heading, self._seconds = table[
            self.station_of
        ].T
        self.seat_of: Array = np.arange(count) - firsts.astype(int)

    def _round(self, routine: Routine, size: int, dice: Dice) -> float:
        if routine is Routine.QUEUE:
            return ((size - 1) * _SPACING * self._scale + 2 * _LANE) / WALKING_SPEED + _TURN
        if routine is Routine.LOOP:
            return (2 + dice.below(4)) * math.tau * self._loop_radius / WALKING_SPEED
        return 8.0 + dice.below(13)

    @property
    def _loop_radius(self) -> float:
        return 2.6 * self._scale

    def act(self, rounds: Array, seconds: Array, running: Array) -> tuple[Array, Array, Array]:
        """Positions (members, 2), headings and activities.

        Each station has finished `rounds`, is `seconds` into the next, and is `running` or paused.
        """
        turn, time = rounds[self.station_of], np.clip(seconds[self.station_of], 0, self._seconds)
        found = np.zeros((4, len(turn)))
        for routine, move in enumerate((self._talk, self._queue, self._loop, self._watch)):
            who = self._routine == routine
            found[:, who] = move(self.seat_of[who], self._size[who], turn[who], time[who], self._seconds[who])
        side, ahead, facing, activity = found
        sine, cosine = np.sin(self._heading), np.cos(self._heading)
        places = np.stack([self._x + side * cosine + ahead * sine, self._z + ahead * cosine - side * sine], 1)
        busy = running[self.station_of] & (time > 0) & (time < self._seconds)
        headings = (self._heading + facing + math.pi) % math.tau - math.pi
        return places, headings, np.where(busy, activity, Activity.STANDING).astype(np.int8)

    # Each routine gives side, ahead, facing and activity. A round ends where the next starts.

    def _talk(self, seat: Array, size: Array, turn: Array, time: Array, whole: Array) -> list[Array]:
        angle, radius = math.tau * seat / size, 0.45 + 0.11 * size
        speaks = np.where(turn % size == seat, Activity.TALKING, Activity.STANDING)
        return [radius * np.sin(angle), radius * np.cos(angle), angle + math.pi, speaks]

    def _queue(self, seat: Array, size: Array, turn: Array, time: Array, whole: Array) -> list[Array]:
        spacing, place = _SPACING * self._scale, (seat - turn) % size
        length, walked, served = (size - 1) * spacing, time * WALKING_SPEED, place == 0
        stepped = np.clip(walked - _LANE, 0, spacing)
        side = np.clip(np.minimum(walked, length + 2 * _LANE - walked), 0, _LANE)
        back = np.where(served, np.clip(walked - _LANE, 0, length), place * spacing - stepped)
        corners = (0.0, _LANE, _LANE + length, 2 * _LANE + length)
        facing = sum(np.clip((walked - at) / (_TURN * WALKING_SPEED), 0, 1) for at in corners) * math.pi / 2
        walks = np.where(served, walked < corners[-1], (stepped > 0) & (stepped < spacing))
        return [side * served, length / 2 - back, facing * served, walks * Activity.WALKING]

    def _loop(self, seat: Array, size: Array, turn: Array, time: Array, whole: Array) -> list[Array]:
        radius = self._loop_radius
        angle = math.tau * seat / size + time * WALKING_SPEED / radius
        walks = np.full(len(seat), Activity.WALKING)
        return [radius * np.sin(angle), radius * np.cos(angle), angle + math.pi / 2, walks]

    def _watch(self, seat: Array, size: Array, turn: Array, time: Array, whole: Array) -> list[Array]:
        facing = 0.4 * np.sin(math.tau * time / whole) * np.where((seat + turn) % 2, 1, -1)
        return [(seat - (size - 1) / 2) * 0.9, np.zeros(len(seat)), facing, np.zeros(len(seat))]


def _groups(dice: Dice, count: int) -> list[tuple[Routine, int]]:
    groups = []
    while count:
        routine = Routine(dice.pick(_ODDS))
        least, most = _SIZES[routine]
        size = min(count, least + dice.below(most - least + 1))
        groups.append((routine if size >= least else Routine.WATCHING, size))
        count -= size
    return groups


def roomy_side(count: int) -> float:
    """Of a square that holds a crowd without its stations touching."""
    return CELL * math.ceil(math.sqrt(count / 5))
