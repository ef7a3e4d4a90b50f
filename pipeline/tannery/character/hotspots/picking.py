"""What a drag would do at a place on a character."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from tannery.character.deformation.skin import SkinSurface
from tannery.character.hotspots.blurring import blurred
from tannery.character.hotspots.charts import Chart, Pictures
from tannery.character.hotspots.regions import LEVELS, Axis, Cursor, Level, Region, Wedge
from tannery.geometry.transforms import transform_points
from tannery.model import Array, Mesh

_SIZE = 0.6  # of the root of a region's area
_SOFTNESS = 0.1
_FACING_AWAY = -0.35
# Places in a triangle, one near each corner, that stand for its area.
_SAMPLES = np.eye(3) * 0.55 + 0.15


@dataclass(frozen=True)
class Control:
    region: Region
    wedge: Wedge
    x: Axis  # only the sliders that this character has
    y: Axis
    size: float  # metres of drag for a slider's whole effect
    side: int  # 1 if X rises to the right of the screen, or else -1
    _highlight: Callable[[], dict[Mesh, Array]] = field(default=dict, repr=False, compare=False)

    @property
    def cursor(self) -> Cursor:
        return self.wedge.shown_cursor

    @property
    def highlight(self) -> dict[Mesh, Array]:
        """(V,) from 0 to 1 for each mesh that it shows on, clothes too. The same object each time."""
        return self._highlight()


@dataclass(frozen=True, eq=False)
class Layout:
    """The hotspots of a body, whatever it wears."""

    skin: SkinSurface
    regions: Sequence[Region]
    chart: Chart
    highlights: Mapping[Path, Pictures] = field(default_factory=dict)
    file: Path | None = None  # None if they are derived
    _sampled: dict[Level, Array] = field(default_factory=dict)

    def sampled(self, level: Level) -> Array:
        """(3 T,) the ids near each triangle's corners."""
        if level not in self._sampled:
            self._sampled[level] = self.chart.ids(level, *self._samples)
        return self._sampled[level]

    def share(self, region: Region) -> Array:
        """(P,) how much of the skin around each point is in the region."""
        return self._around_points(self.sampled(region.level) == region.id)

    def size(self, region: Region) -> float:
        surface = self.skin.surface
        measured = _SIZE * math.sqrt(surface.areas @ self.share(region))
        return region.size or float(np.clip(measured, 0.012 * surface.size, 0.15 * surface.size))

    def glow(self, region: Region, picture: Path | None) -> Array:
        """(P,) the highlight."""
        surface = self.skin.surface
        if picture and picture in self.highlights:
            values = self.highlights[picture].at(*self._samples).max(axis=1) / 255
            return self._around_points(values)
        share = self.share(region)
        soft = blurred(surface, share, _SOFTNESS * min(math.sqrt(surface.areas @ share), surface.size / 5))
        ramp = np.clip((soft / max(soft.max(), 1e-9) - 0.1) / 0.85, 0, 1)
        glow: Array = ramp * ramp * (3 - 2 * ramp)
        return glow

    @cached_property
    def _samples(self) -> tuple[Array, Array]:
        count = len(self.skin.surface.triangles)
        return np.repeat(np.arange(count), 3), np.tile(_SAMPLES, (count, 1))

    def _around_points(self, samples: Array) -> Array:
        points, count = self.skin.surface.triangles.ravel(), len(self.skin.surface.points)
        means: Array = np.bincount(points, samples, count) / np.bincount(points, minlength=count).clip(1)
        return means


class Hotspots:
    """Of one character. `worn` places each whole, neutral mesh; without a layout nothing can be dragged."""

    def __init__(self, layout: Layout | None, worn: Mapping[Mesh, Array], sliders: Collection[str]) -> None:
        self.layout, self._worn, self._sliders = layout, worn, sliders
        self.regions: Sequence[Region] = layout.regions if layout else ()
        self._by_id = {(region.level, region.id): region for region in self.regions}
        self._sizes: dict[Region, float] = {}
        self._highlights: dict[tuple[Region, Path | None], dict[Mesh, Array]] = {}

    def at(
        self, slot: str, mesh: Mesh, face: int, weights: Sequence[float] | Array, level: Level, angle: float
    ) -> Control | None:
        """`weights` are of the face's corners. `angle` is the camera's, in degrees from the front to +X.

        The mesh is one of `Live.meshes`. Any other, such as a build's, is taken where it is.
        """
        start, size = int(mesh.face_sizes[:face].sum()), int(mesh.face_sizes[face])
        corners = mesh.positions[mesh.corner_vertices[start : start + size]]
        point = np.asarray(weights, float) @ corners if len(weights) == size else corners.mean(axis=0)
        return self.near(transform_points(self._worn.get(mesh, np.eye(4)), point[None])[0], level, angle)

    def near(self, point: Sequence[float] | Array, level: Level, angle: float) -> Control | None:
        """At the neutral skin nearest to a point. Where a level has nothing, the next coarser one serves."""
        if not (layout := self.layout):
            return None
        surface = layout.skin.surface
        place = surface.nearest(np.array([point], float))
        corners = surface.triangles[place.triangles[0]]
        for tried in LEVELS[LEVELS.index(level) :: -1]:
            number = int(layout.chart.ids(tried, place.triangles, place.weights)[0])
            region = self._by_id.get((tried, number))
            if not region or not (wedge := region.wedge_at(angle)):
                continue
            x, y = (tuple(t for t in axis if t.slider in self._sliders) for axis in (wedge.x, wedge.y))
            if x or y:
                if region not in self._sizes:
                    self._sizes[region] = layout.size(region)
                on_skin, normal = (
                    place.weights[0] @ own[corners] for own in (surface.points, surface.normals)
                )
                side, highlight = (
                    _side(wedge, on_skin, normal, angle),
                    partial(self._highlight, region, wedge),
                )
                return Control(region, wedge, x, y, self._sizes[region], side, highlight)
        return None

    def preload(self) -> None:
        """Works out every region's size and highlight now, so that no first hover has to."""
        for region in self.regions:
            assert self.layout
            self._sizes[region] = self.layout.size(region)
            for wedge in region.wedges:
                self._highlight(region, wedge)

    def _highlight(self, region: Region, wedge: Wedge) -> dict[Mesh, Array]:
        assert self.layout
        if (key := (region, wedge.highlight)) not in self._highlights:
            glow = self.layout.glow(*key).astype(np.float32)
            found = {mesh: glow[points].mean(axis=1) for mesh, points in self._beneath.items()}
            self._highlights[key] = {mesh: own for mesh, own in found.items() if own.any()}
        return self._highlights[key]

    @cached_property
    def _beneath(self) -> dict[Mesh, Array]:
        """(V, n) the skin's points that each vertex takes its highlight from."""
        assert self.layout
        skin = self.layout.skin
        own = {placed.mesh: points[:, None] for placed, points in skin.points.items()}
        tree, counts = KDTree(skin.surface.points), [1, 2, 3]
        return own | {
            mesh: tree.query(np.nan_to_num(transform_points(world, mesh.positions)), counts)[1]
            for mesh, world in self._worn.items()
            if mesh not in own
        }


def _side(wedge: Wedge, point: Array, normal: Array, angle: float) -> int:
    way = np.array([0, 0, 1] if wedge.is_profile else [1 if point[0] >= 0 else -1, 0, 0])
    if wedge.round and normal @ way < _FACING_AWAY:
        way = -way
    turn = math.radians(angle)
    return 1 if way @ [math.cos(turn), 0, -math.sin(turn)] >= 0 else -1
