"""Every instance of a level in one set of arrays, with those of the same asset next to each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tannery.character.part import Part
from tannery.character.shelf import Shelf
from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project.files import file_stamp
from tannery.project.notifications import notify
from tannery.stage.tiles.scenery.coats import Coat, coats_of, snapped
from tannery.tiles.art import asset_of
from tannery.tiles.kit import Art, Kit
from tannery.tiles.level import placing
from tannery.tiles.level.model import ArtObject, Decal, Level
from tannery.tiles.voxels import TRILE_SIDE, Voxels
from tannery.wolfskin import SolvedMesh

# In pixels towards the camera, for what lies in the same plane as something else.
_ART_LIFT, _DECAL_LIFT, _LAYER_LIFT, _GHOST_LIFT = 0.1, 0.6, 0.15, 0.4
_GHOST_COLORS = (120, 220, 255, 50), (190, 240, 255, 170)


@dataclass(frozen=True, eq=False)
class Prop:
    """An asset that is ready to draw."""

    coats: tuple[Coat, ...]
    box: Array  # (2, 3) in cells


class _Placement(NamedTuple):
    path: Path | None
    matrices: Array
    rows: Array | None = None
    thing: ArtObject | Decal | None = None
    lift: float = 0.0


class Layout:
    """Arrays have a row for each instance. It takes over what it can from the layout before it."""

    def __init__(self, level: Level, kit: Kit, before: Layout | None = None) -> None:
        self.level, self.kit = level, kit
        self._known = before._props if before and before.level.cell_size == level.cell_size else {}
        self._props: dict[Hashable, Prop] = {}
        is_same = before and before.level.decals == level.decals
        self._layers: Array = before._layers if before and is_same else placing.decal_layers(level.decals)
        by_prop: dict[Prop, list[_Placement]] = defaultdict(list)
        for prop, placement in self._placements():
            by_prop[prop].append(placement)
        self._known = {}
        self.props = list(by_prop)
        self.starts: Array = np.cumsum(
            [0, *(sum(len(one.matrices) for one in own) for own in by_prop.values())]
        )
        self.placements = placed = [one for own in by_prop.values() for one in own]
        self.placement_of = np.repeat(np.arange(len(placed)), [len(one.matrices) for one in placed])
        self.matrices = np.concatenate([np.zeros((0, 4, 4)), *(one.matrices for one in placed)])  # in metres
        # Of the level's grid, or -1.
        self.rows = np.concatenate(
            [np.zeros(0, int), *([-1] if one.rows is None else one.rows for one in placed)]
        )
        self.lifts = np.array([one.lift for one in placed])[self.placement_of]
        self.is_ghost = np.array([not one.path for one in placed], bool)[self.placement_of]
        self.places = snapped(self.matrices[:, :3, 3] / level.cell_size)

    @cached_property
    def boxes(self) -> Array:
        """(I, 2, 3) in cells."""
        own = np.array([prop.box for prop in self.props]).reshape(-1, 2, 3)
        middles, halves = (
            each.repeat(np.diff(self.starts), 0) for each in (own.mean(1), np.ptp(own, axis=1) / 2)
        )
        middles = np.einsum("nij,nj->ni", self.matrices[:, :3, :3], middles) + self.places
        halves = np.einsum("nij,nj->ni", abs(self.matrices[:, :3, :3]), halves)
        return np.stack([middles - halves, middles + halves], axis=1)

    def prop_of(self, instance: int) -> Prop:
        return self.props[int(np.searchsorted(self.starts, instance, "right")) - 1]

    def _placements(self) -> Iterator[tuple[Prop, _Placement]]:
        level, size = self.level, self.level.cell_size
        objects = iter(level.art)
        for batch in placing.batches(level, self.kit):
            thing = next(objects) if batch.rows is None else None
            placement = _Placement(batch.path, batch.matrices, batch.rows, thing, _ART_LIFT if thing else 0)
            yield self._prop(batch.art, batch.art, batch.path), placement
        stamps = {path: file_stamp(path) for path in {decal.image for decal in level.decals}}
        for decal, layer in zip(level.decals, self._layers, strict=True):
            key = decal.image, decal.double_sided, stamps[decal.image]
            prop = self._props.get(key) or self._prop(key, Art(placing.decal_asset(decal)), decal.image)
            lift = _DECAL_LIFT + _LAYER_LIFT * layer
            yield prop, _Placement(decal.image, placing.decal_matrix(decal, size)[None], None, decal, lift)
        is_invisible = np.array([not trile.asset for trile in level.kit.values()], bool)
        if len(rows := np.flatnonzero(is_invisible[level.grid.kinds])):
            placement = _Placement(None, level.grid.matrices(size)[rows], rows, None, _GHOST_LIFT)
            yield self._prop(_ghost(size), _ghost(size), Path()), placement

    def _prop(self, key: Hashable, art: Art, path: Path) -> Prop:
        if key not in self._props:
            self._props[key] = self._known.get(key) or _prop_of(art, path, self.level.cell_size)
        return self._props[key]


def _prop_of(art: Art, path: Path, cell_size: float) -> Prop:
    if any(material.shader for material in art.asset.materials()):
        try:
            art = Art(Shelf(1).coloured(Part(SolvedMesh("", path), art.asset)))
        except TanneryError as error:
            notify("warning", error)
    coats = [coat for piece, matrix in art.parts for coat in coats_of(piece, matrix, cell_size)]
    return Prop(tuple(coats), snapped(art.box / cell_size))


@cache
def _ghost(cell_size: float) -> Art:
    """A faint cube with bright edges."""
    palette = np.zeros((256, 4), np.uint8)
    palette[1:3] = _GHOST_COLORS
    is_edge = (np.indices((TRILE_SIDE,) * 3) % (TRILE_SIDE - 1) == 0).sum(0) > 1
    return Art(asset_of("Invisible", Voxels.trile((1 + is_edge).astype(np.uint8), palette, cell_size)))
