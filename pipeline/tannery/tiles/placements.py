"""A level as a host's instances and helpers. Their keys are left to the import."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from tannery.dcc_helpers import Node
from tannery.dcc_helpers.placing import Folder, Helper, Placement
from tannery.model import Array, Json
from tannery.tiles.kit import Kit
from tannery.tiles.level.model import Level
from tannery.tiles.level.placing import batches, lifted_decal_matrices
from tannery.tiles.views import TURNS, VIEW_NAMES

Picture = tuple[Path, bool]  # a decal's image, and whether it shows on both sides


def placements_of(
    level: Level,
    kit: Kit,
    name: str,
    meshes: Mapping[Path, Mapping[str, Node]],
    planes: Mapping[Picture, Node],
) -> Iterator[Placement]:
    """`meshes` has the nodes of each asset's pieces. All folders are below one of the level's `name`."""
    yield from _instances(level, kit, name, meshes)
    for decal, matrix in zip(level.decals, lifted_decal_matrices(level), strict=True):
        yield Placement(decal.name, planes[decal.image, decal.double_sided], matrix, (name, "Decals"), "")
    yield from _helpers(level, name)


def _instances(
    level: Level, kit: Kit, top: str, meshes: Mapping[Path, Mapping[str, Node]]
) -> Iterator[Placement]:
    for batch in batches(level, kit):
        properties: Json = {} if batch.rows is None else {"collision": level.kit[batch.name].collision}
        names = [batch.name] if batch.rows is None else _trile_names(batch.name, level.grid.cells[batch.rows])
        has_parts = len(batch.art.parts) > 1
        folder = (
            (top, "Art", *[f"{batch.name} pieces"] * has_parts)
            if batch.rows is None
            else _trile_folder(top, batch.name)
        )
        for piece, within in batch.art.parts:
            # An asset that is kept for its edits may lack a piece.
            if (source := meshes[batch.path].get(piece.name)) is not None:
                for name, matrix in zip(names, batch.matrices @ within, strict=True):
                    yield Placement(
                        name + f" {piece.name}" * has_parts, source, matrix, folder, "", properties
                    )


def _helpers(level: Level, top: str) -> Iterator[Placement]:
    grid, size = level.grid, level.cell_size
    for kind, (name, trile) in enumerate(level.kit.items()):
        if not trile.asset:
            rows, folder = grid.kinds == kind, _trile_folder(top, name)
            middles = grid.cells[rows] + grid.offsets[rows] + (0, 0.5, 0)
            for own, middle in zip(_trile_names(name, grid.cells[rows]), middles * size, strict=True):
                yield Placement(
                    own, Helper.BOX, _box(middle, size), folder, "", {"collision": trile.collision}
                )
    for volume in level.volumes:
        low, high = np.multiply((volume.low, volume.high), size)
        matrix = _box((low + high) / 2, high - low)
        yield Placement(volume.name, Helper.BOX, matrix, (top, "Volumes"), "", {"enabled": volume.enabled})
    start = level.start
    matrix = _box(np.multiply(start.position, size), 1.0)
    matrix[:3, :3] = TURNS[start.view % 4]
    properties = {"view": VIEW_NAMES[start.view % 4], "hour": float(start.hour)}
    yield Placement("Start", Helper.AXES, matrix, (top,), "", properties)


def _trile_folder(top: str, name: str) -> Folder:
    """Not the bare name, by which scripts in Maya and 3ds Max find the asset."""
    return top, "Triles", f"{name} triles"


def _trile_names(name: str, cells: Array) -> list[str]:
    return [f"{name} x{x} y{y} z{z}" for x, y, z in cells.tolist()]


def _box(middle: Array | tuple[float, ...], size: Array | float) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3] *= size
    matrix[:3, 3] = middle
    return matrix
