"""What a ray meets first in a level."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tannery.model import Array
from tannery.stage.tiles.scenery.coats import Coat
from tannery.stage.tiles.scenery.layout import Layout
from tannery.tiles.level.model import Cell, Decal

_SLACK = 1e-7  # so that a ray cannot slip between two triangles
_LIFT = 1e-3  # cells: of things in one plane, the one that is drawn on top is met first


@dataclass(frozen=True, eq=False)
class Pick:
    """It has one of a trile's cell, an art object's name and a decal's name."""

    cell: Cell | None
    art: str | None
    decal: str | None
    path: Path | None  # its asset or picture; None for an invisible trile
    piece: str
    matrix: Array  # (4, 4) from that piece to the world
    point: Array  # (3,) in metres
    normal: Array  # (3,) of the face, towards the ray's start


def first_pick(layout: Layout, origin: Array, direction: Array, with_ghosts: bool) -> Pick | None:
    start, way = origin / layout.level.cell_size, direction / np.linalg.norm(direction)
    margins = np.array([[-_SLACK], [_SLACK]])
    ends = (layout.boxes + (margins - start)) / np.where(way == 0, 1e-30, way)
    entries = np.minimum(ends[:, 0], ends[:, 1]).max(1).clip(0)
    met = np.flatnonzero(entries <= np.maximum(ends[:, 0], ends[:, 1]).min(1))
    met = met if with_ghosts else met[~layout.is_ghost[met]]
    best, found = np.inf, None
    for instance in met[np.argsort((entries - _LIFT * layout.lifts)[met], kind="stable")]:
        lift = _LIFT * layout.lifts[instance]
        if entries[instance] - lift > best:
            break
        undo = np.linalg.pinv(layout.matrices[instance, :3, :3])
        near = start + way * entries[instance]  # from close by, sums are more exact
        for coat in layout.prop_of(instance).coats:
            crossing = _crossing(coat, undo @ (near - layout.places[instance]), undo @ way)
            if crossing and (distance := entries[instance] + crossing[0]) - lift < best:
                best = distance - lift
                point = (start + way * distance) * layout.level.cell_size
                found = _pick(layout, instance, coat, point, crossing[1] @ undo)
    return found


def _crossing(coat: Coat, start: Array, way: Array) -> tuple[float, Array] | None:
    """How far along the ray the first face is, and its normal."""
    corners = coat.points - start
    shares = np.cross(corners[:, [2, 0, 1]], corners[:, [1, 2, 0]]) @ way
    totals = shares.sum(1)
    rows = np.flatnonzero((totals > 1e-12) & (shares >= -_SLACK * totals[:, None]).all(1))
    shares = shares[rows] / totals[rows, None]
    distances = np.einsum("nc,nci,i->n", shares, corners[rows], way) / (way @ way)
    distances[(distances < -_SLACK) | _is_cut_out(coat, rows, shares)] = np.inf
    if not np.isfinite(distances).any():
        return None
    a, b, c = coat.points[rows[distances.argmin()]]
    return float(distances.min()), np.cross(b - a, c - a)


def _is_cut_out(coat: Coat, rows: Array, shares: Array) -> Array:
    if coat.alpha_mode != "MASK":
        return np.zeros(len(rows), bool)
    triangles, size = coat.triangles[rows], np.array(coat.pixels.shape[1::-1])
    uvs = np.einsum("nc,nci->ni", shares, triangles["corners"]["uv"])
    for column, wrap in zip(uvs.T, coat.wrap, strict=True):
        if wrap != "clamp":
            column[:] = column % 1 if wrap == "repeat" else 1 - abs(1 - column % 2)
    x, y = (uvs * size).astype(int).clip(0, size - 1).T
    alphas = coat.pixels[y, x, 3] / 255 * (shares * triangles["corners"]["color"][..., 3]).sum(1)
    flags: Array = alphas < triangles["cutoff"]
    return flags


def _pick(layout: Layout, instance: int, coat: Coat, point: Array, normal: Array) -> Pick:
    placement = layout.placements[layout.placement_of[instance]]
    matrix, normal = layout.matrices[instance] @ coat.matrix, normal / np.linalg.norm(normal) + 0.0
    if thing := placement.thing:
        art, decal = (None, thing.name) if isinstance(thing, Decal) else (thing.name, None)
        return Pick(None, art, decal, placement.path, coat.piece, matrix, point, normal)
    x, y, z = layout.level.grid.cells[layout.rows[instance]].tolist()
    return Pick((x, y, z), None, None, placement.path, coat.piece, matrix, point, normal)
