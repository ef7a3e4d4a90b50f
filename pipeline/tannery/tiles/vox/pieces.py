"""A scene as an asset."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array, Asset, Piece
from tannery.model.asset import UniqueNames
from tannery.project import paths
from tannery.project.files import digest
from tannery.project.tracking import Track, untracked
from tannery.tiles.art import piece_of
from tannery.tiles.meshing.limits import check_triangles
from tannery.tiles.vox.objects import Block, bounds, joined, oriented, shown_objects, without_overlaps
from tannery.tiles.vox.scene import VoxScene
from tannery.tiles.voxels import VOXEL_SIZE, Voxels

Pivot = Literal["scene", "floor", "center"]
_MAX_NAME_BYTES = 100
_MIRRORS = [np.diag(signs) for signs in ((-1, 1, 1), (1, 1, -1), (1, -1, 1))]


def scene_asset(
    scene: VoxScene,
    name: str,
    objects: Mapping[int, Block] | None = None,
    *,
    voxel_size: float = VOXEL_SIZE,
    watertight: bool = False,
    merge: bool = False,
    pivot: Pivot = "scene",
    track: Track = untracked,
) -> Asset:
    """Of `objects`, or else of what MagicaVoxel shows. Its one root is at the origin, and unturned."""
    objects = objects or without_overlaps(scene, shown_objects(scene))
    origin = _origin(list(objects.values()), pivot)
    mesher = _Mesher(scene, voxel_size, watertight)
    held = [node for node in scene.nodes if node.model is not None]
    if merge or len(held) == 1:
        whole = joined(scene, list(objects.values()))
        piece = mesher.piece(name, replace(whole, low=whole.low - origin))
        own = "" if merge else _printable(held[0].name)
        return Asset(name, (replace(piece, name=own or name),))
    names = _names(scene, name, objects)
    frames = {0: (np.eye(3, dtype=np.int64), origin)}
    pieces = [Piece(name)]
    for index in track(list(names)[1:], "Meshing objects"):
        node, own = scene.nodes[index], names[index]
        assert node.parent is not None, "only the root has none"
        axes, position = frames[index] = _unmirrored(node.axes), node.position
        piece = Piece(own)
        if block := objects.get(index):
            # Materials and textures of many assets meet in one scene and one folder.
            label = own if own.startswith(f"{name}_") else f"{name}_{own}"
            piece = mesher.piece(label, oriented(replace(block, low=block.low - position), axes.T))
        parent_axes, parent_position = frames[node.parent]
        transform = np.eye(4)
        transform[:3, :3] = parent_axes.T @ axes
        transform[:3, 3] = parent_axes.T @ (position - parent_position) * voxel_size
        pieces.append(replace(piece, name=own, parent=names[node.parent], transform=transform))
    return Asset(name, tuple(pieces))


class _Mesher:
    """Copies of a model share a material and its texture."""

    def __init__(self, scene: VoxScene, voxel_size: float, watertight: bool) -> None:
        self._scene, self._voxel_size, self._watertight = scene, voxel_size, watertight
        self._made: dict[object, Piece] = {}
        self._labels = UniqueNames()
        self._triangles = 0

    def piece(self, label: str, block: Block) -> Piece:
        cells, pivot = np.ascontiguousarray(block.cells), tuple((0.0 - block.low).tolist())
        key = (cells.shape, pivot, digest(cells.tobytes()))
        try:
            if key not in self._made:
                voxels = Voxels(cells, self._scene.palette, self._voxel_size, pivot)
                self._made[key] = piece_of(self._free(label), voxels, watertight=self._watertight)
            piece = self._made[key]
            self._triangles += piece.mesh.triangle_count if piece.mesh else 0
            check_triangles(self._triangles)
        except TanneryError as error:
            raise TanneryError(error.cause, self._scene.path, error.place, error.fix) from None
        return piece

    def _free(self, label: str) -> str:
        """It names a texture's file, so it is short, and differs from the others by more than letter case."""
        short = short_name(label)
        return short + self._labels.take(paths.fold(short)).removeprefix(paths.fold(short))


def short_name(name: str) -> str:
    """For a file, with room left for numbers and an ending."""
    return paths.file_name(name).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "_" for letter in name)


def _origin(blocks: list[Block], pivot: Pivot) -> Array:
    if pivot == "scene":
        return np.zeros(3)
    low, high = bounds([block.trimmed() for block in blocks])
    middle: Array = (low + high) / 2
    if pivot == "floor":
        middle[1] = low[1]
    return middle


def _unmirrored(axes: Array) -> Array:
    """The rotation that is left once a mirror has gone into the cells: the smallest there is."""
    if np.linalg.det(axes) > 0:
        return axes
    rotations: list[Array] = [axes @ mirror for mirror in _MIRRORS]
    return max(rotations, key=lambda rotation: int(rotation.trace()))


def _names(scene: VoxScene, name: str, objects: Mapping[int, Block]) -> dict[int, str]:
    """Of the root, the objects and the groups that hold them, in order."""
    needed = {0, *objects}
    for index, node in reversed(list(enumerate(scene.nodes))):
        if index in needed and node.parent is not None:
            needed.add(node.parent)
    # Numbers count hidden nodes too, so that hiding one renames no other.
    unique, counts, names = UniqueNames([name]), {"group": 0, "object": 0}, {0: name}
    for index, node in enumerate(scene.nodes[1:], 1):
        kind = "group" if node.model is None else "object"
        counts[kind] += 1
        own = unique.take(_printable(node.name) or f"{name}_{kind}{counts[kind]}")
        if index in needed:
            names[index] = own
    return names
