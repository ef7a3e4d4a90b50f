"""One crowd as this peer knows it: its stations' states, and where they put each member."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tannery.model import Array
from tannery.rooms.cast.entity import Source
from tannery.rooms.cast.layout import Layout
from tannery.rooms.cast.messages import Phase, Plan, State


class Poses(NamedTuple):
    """Arrays with a row for each member."""

    positions: Array  # (members, 2): x and z
    headings: Array  # radians; 0 faces +z
    activities: Array  # values of `Activity`; walkers go at `WALKING_SPEED`
    present: Array  # false for those who were released: they are entities now, or gone


class Crowd:
    def __init__(self, key: int, plan: Plan) -> None:
        self.key, self.plan, self.path, self.count = key, plan, plan.path, plan.count
        area = (length / 1000 for length in (plan.x, plan.z, plan.width, plan.depth))
        self.layout = Layout(plan.seed, plan.count, *area)
        self.seeds = self.layout.seeds  # with which the list spawns each member
        self.keys: dict[int, int] = {}  # the member for each key that a released one gets
        self.states = [State()] * len(self.layout.stations)
        self.present: Array = np.ones(plan.count, bool)
        self._clocks: Array = np.zeros((4, len(self.states)))

    def source(self, member: int) -> Source:
        return Source(self.path, self.seeds[member])

    def client(self, member: int) -> str:
        """The id with which every peer spawns a released member."""
        return f"{self.key:x}/{member}"

    def poses(self, now: float) -> Poses:
        """`now` is network time."""
        phase, since, rounds, done = self._clocks
        # A station that has been told to stop still runs until then.
        ending = (phase == Phase.ABORTED) & (now < since)
        running = ending | ((phase == Phase.STARTED) & (now >= since))
        return Poses(*self.layout.act(rounds, done + running * (now - since), running), self.present.copy())

    def learn(self, index: int, state: State) -> bool:
        """Whether it was news. The later state wins, but nobody who was released ever comes back."""
        known, seats = self.states[index], (1 << self.layout.stations[index].size) - 1
        merged = merge(known, replace(state, released=state.released & seats, lost=state.lost & seats))
        self.states[index] = merged
        self._clocks[:, index] = merged.phase, merged.since / 1000, merged.rounds, merged.done / 1000
        return merged != known

    def members(self, index: int, seats: int) -> list[int]:
        """Those of a station whose bits are set."""
        station = self.layout.stations[index]
        return [station.first + seat for seat in range(station.size) if seats >> seat & 1]

    def tally(self, index: int) -> tuple[int, int, int]:
        """How many of a station's members are spawned in it, were released from it, and were lost since."""
        state = self.states[index]
        released = state.released.bit_count()
        return self.layout.stations[index].size - released, released, state.lost.bit_count()


def merge(one: State, other: State) -> State:
    return replace(max(one, other), released=one.released | other.released, lost=one.lost | other.lost)
