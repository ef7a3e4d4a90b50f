"""The morph targets of one surface. Characters share them, and have only their own weights."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from tannery.model import Array
from tannery.stage.scene.surface import Surface

_LARGEST = float(np.finfo(np.float16).max)


@dataclass(frozen=True)
class Target:
    start: int  # in the table
    first: int  # of the surface's rows
    count: int


class Morphs:
    """A target is worked out when a character first needs it, and keeps its place from then on."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.table: Array = np.zeros((1, 6), np.float16)  # changes of position and of normal
        self._targets: dict[Hashable, Target | None] = {}
        self._lock = threading.Lock()

    def on(self, surface: Surface, nearest: Array | None) -> tuple[Morphs, dict[Target, Target]]:
        """For another surface, and what each target is there. `nearest` has a row of ours for each of its."""
        other = Morphs(surface)
        with self._lock:
            other.table, targets = self.table, dict(self._targets)
        moved = {target: target for target in targets.values() if target}
        if nearest is not None:
            picks, end = [np.zeros(1, np.intp)], 1
            for target in list(moved):
                inside = (nearest >= target.first) & (nearest < target.first + target.count)
                first, stop = int(inside.argmax()), len(inside) - int(inside[::-1].argmax())
                # The table's first row is all zeros.
                picks.append(np.where(inside, nearest - target.first + target.start, 0)[first:stop])
                moved[target], end = Target(end, first, stop - first), end + stop - first
            other.table = np.take(other.table, np.concatenate(picks), axis=0)
        other._targets = {key: target and moved[target] for key, target in targets.items()}
        return other, moved

    def targets(self, wanted: Mapping[Hashable, Callable[[], Array | None]]) -> list[Target | None]:
        """Each function gives offsets (V, 3). One that moves nothing has no target."""
        if not wanted.keys() <= self._targets.keys():
            with self._lock:
                self._add(wanted)
        return [self._targets[key] for key in wanted]

    def _add(self, wanted: Mapping[Hashable, Callable[[], Array | None]]) -> None:
        turner, tables, end = None, [self.table], len(self.table)
        new: dict[Hashable, Target | None] = {}
        for key, make in wanted.items():
            if key in self._targets:
                continue
            new[key], offsets = None, make()
            if offsets is None or not (deltas := offsets[self.surface.vertices].astype(np.float32)).any():
                continue
            turner = turner or self.surface.turner()
            change = np.c_[deltas, turner.turn(deltas, deltas.any(axis=1))]
            change = change.clip(-_LARGEST, _LARGEST).astype(np.float16)
            if len(rows := np.flatnonzero(change.any(axis=1))):
                tables.append(change[rows[0] : rows[-1] + 1])
                new[key] = Target(end, int(rows[0]), len(tables[-1]))
                end += len(tables[-1])
        if len(tables) > 1:
            self.table = np.ascontiguousarray(np.concatenate(tables))
        self._targets |= new

    def offsets(self, weighted: list[tuple[Target, float]], rows: Array) -> Array:
        """(len(rows), 3) as the GPU sums them."""
        total = np.zeros((len(rows), 3), np.float32)
        for target, weight in weighted:
            inside = slice(*np.searchsorted(rows, [target.first, target.first + target.count]))
            deltas = np.take(self.table, rows[inside] - target.first + target.start, axis=0)
            total[inside] += deltas[:, :3].astype(np.float32) * np.float32(weight)
        return total
