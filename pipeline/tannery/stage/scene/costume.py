"""What one actor wears: shared surfaces, and the little that is its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tannery.character.figure import Figure
from tannery.character.following import Follower
from tannery.character.live import LivePart
from tannery.character.part import Part
from tannery.geometry.skinning import world_matrices
from tannery.geometry.transforms import transform_points
from tannery.model import Array, Material, Mesh, Piece, Skeleton
from tannery.stage.scene.layering import can_blend, with_layers
from tannery.stage.scene.morphs import Morphs
from tannery.stage.scene.paint import Paint, paint_of
from tannery.stage.scene.stock import Stock
from tannery.stage.scene.surface import Surface
from tannery.wolfskin import Solution
from tannery.wolfskin.layers import TextureLayer

_NOTHING = np.zeros(0, np.uint32)
# For a level that names no distance: this many times its piece's size, or a metre, for each level.
_SIZES_PER_LEVEL = 10.0


@dataclass(frozen=True, eq=False)
class Level:
    """One level of detail of a piece."""

    slot: str
    follower: Follower | None
    morphs: Morphs
    paints: dict[int, Paint]  # by material slot
    distance: float  # from which it shows
    own: Array  # (4, 4) relative to LOD 0
    rest: Array  # (4, 4) in the neutral character
    hidden: Array  # one bit for each triangle; empty if all show
    tucks: Array  # four words for each tucked row: the row and its offset

    @property
    def surface(self) -> Surface:
        return self.morphs.surface

    @property
    def mesh(self) -> Mesh:
        return self.morphs.surface.mesh

    def shown(self) -> Array:
        """(T,) for each triangle."""
        count = len(self.surface.triangles)
        shown: Array = np.unpackbits(self.hidden.view(np.uint8), count=count, bitorder="little") == 0
        return shown if len(self.hidden) else np.ones(count, bool)


@dataclass(frozen=True, eq=False)
class Node:
    part: int
    piece: Piece
    parent: int | None  # an earlier node
    levels: tuple[Level, ...]  # none for a group


@dataclass(frozen=True, eq=False)
class Costume:
    source: Path
    name: str
    parts: list[Part]  # whole and neutral
    nodes: list[Node]
    skeleton: Skeleton | None  # neutral
    solution: Solution | None
    figure: Figure | None
    textures: dict[Path, str | None]  # each image file's digest

    @cached_property
    def rest_box(self) -> Array:
        """(2, 3) neutral."""
        levels = [node.levels[0] for node in self.nodes if node.levels]
        points = np.concatenate(
            [transform_points(one.rest, one.surface.positions[one.surface.outline]) for one in levels]
        )
        return np.array([points.min(axis=0), points.max(axis=0)])


def nodes_of(
    stock: Stock, parts: Sequence[Part], skeleton: Skeleton | None, fitted: Sequence[LivePart | None]
) -> list[Node]:
    nodes: list[Node] = []
    for number, (part, fit) in enumerate(zip(parts, fitted, strict=True)):
        layers = part.solved.layers if can_blend(part) else ()
        bare = replace(part, solved=replace(part.solved, layers=())) if layers else part
        coloured = {level.name: level for level in stock.workshop.shelf.coloured(bare).levels()}
        world, places = world_matrices(part.asset), dict[str | None, int]()
        for piece in part.asset.pieces:
            levels: list[Level] = []
            owns = [np.eye(4), *(lod.piece.transform for lod in piece.lods)]
            for index, (level, own) in enumerate(zip(piece.levels(), owns, strict=True)):
                if not (mesh := level.final_mesh) or not len(mesh.face_sizes):
                    break
                morphs = stock.morphs(
                    mesh, skeleton.joints if skeleton else (), fit.follower if fit else None
                )
                surface, materials = morphs.surface, dict(enumerate(coloured[level.name].materials))
                if next(iter(mesh.color_sets), None) in part.solved.marking_colors:
                    materials = {slot: _unmarked(material) for slot, material in materials.items()}
                rest = world[piece.name] @ own
                levels.append(
                    Level(
                        part.solved.slot,
                        fit.follower if fit else None,
                        morphs,
                        {slot: _paint(stock, materials.get(slot), surface, layers) for slot in surface.runs},
                        _distance(piece, index, surface, rest),
                        own,
                        rest,
                        stock.words(_bits(fit.hidden.get(mesh) if fit else None, surface)),
                        stock.words(_tucks(fit.tucks.get(mesh) if fit else None, surface)),
                    )
                )
            nodes.append(Node(number, piece, places.get(piece.parent), tuple(levels)))
            places[piece.name] = len(nodes) - 1
    return nodes


def textures_of(stock: Stock, parts: Sequence[Part]) -> dict[Path, str | None]:
    named: list[object] = []
    for part in parts:
        named += [one.image.path for material in part.asset.materials() for one in material.textures.values()]
        named += [override.value for override in part.solved.overrides]
        named += [file for layer in part.solved.layers for file in (layer.texture, layer.mask)]
    files = list(dict.fromkeys(file for file in named if isinstance(file, Path)))
    return dict(zip(files, stock.workshop.shelf.digests.of(*files), strict=True))


def _paint(
    stock: Stock, material: Material | None, surface: Surface, layers: Sequence[TextureLayer]
) -> Paint:
    own = [layer for layer in layers if material and layer.material == material.name]
    return with_layers(paint_of(material, surface, stock.picture), own, stock.layer_picture)


def _unmarked(material: Material | None) -> Material:
    """For a mesh whose colours name its subparts."""
    material = material or Material("")
    return replace(material, values=material.values | {"VertexColor": False})


def _distance(piece: Piece, index: int, surface: Surface, rest: Array) -> float:
    if not index:
        return 0.0
    if (distance := piece.lods[index - 1].info.distance) is not None:
        return distance
    size = float(np.linalg.norm(rest[:3, :3] @ np.ptp(surface.positions, axis=0)))
    return index * _SIZES_PER_LEVEL * max(size, 1.0)


def _bits(faces: Array | None, surface: Surface) -> Array:
    if faces is None:
        return _NOTHING
    return np.packbits(np.pad(faces[surface.faces], (0, -len(surface.faces) % 32)), bitorder="little")


def _tucks(offsets: Array | None, surface: Surface) -> Array:
    if offsets is None:
        return _NOTHING
    offsets = offsets[surface.vertices].astype(np.float32)
    rows = np.flatnonzero(offsets.any(axis=1))
    words: Array = np.c_[rows.astype(np.uint32), offsets[rows].view(np.uint32)]
    return words
