"""An asset's triangles, by piece and material, as `trile.wgsl` reads them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tannery.errors import TanneryError
from tannery.geometry.normals import corner_normals
from tannery.geometry.topology import corner_faces, face_starts
from tannery.geometry.transforms import normalized, transform_points
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Image, Material, Mesh, Piece, Texture
from tannery.project.notifications import notify
from tannery.stage.scene.paint import Picture
from tannery.tiles.level.placing import WHOLE_CELL
from tannery.tiles.voxels import SIDES

NO_SIDE = 6
_CORNER = np.dtype([("position", "3f4"), ("normal", "3f4"), ("uv", "2f4"), ("color", "4f2"), ("out", "4i1")])
TRIANGLE = np.dtype(
    [
        ("corners", _CORNER, 3),
        ("uv_box", "4f4"),
        ("emission", "3f2"),
        ("cutoff", "f2"),
        ("side", "u4"),  # of the cell, if it lies on one and faces out
        ("texels", "3u4"),  # in the sorted call: where its picture starts, the width and the height
    ]
)
_MOST_TRIANGLES = 500_000  # in a buffer that every GPU can bind
_STEPS = 1 << 16  # to a cell. On these, neighbours' corners are equal to the last bit, whatever its size.
_PLAIN = Material("", {"DiffuseColor1": (0.6, 0.6, 0.6), "VertexColor": True, "DoubleSided": True})
_WHITE, _MISSING = np.full((1, 1, 4), 255, np.uint8), np.array([[[255, 0, 255, 255]]], np.uint8)


@dataclass(frozen=True, eq=False)
class Coat:
    piece: str
    matrix: Array  # (4, 4) of the piece within its asset, in metres
    triangles: Array  # (T,) of TRIANGLE, within the asset and in cells
    pixels: Array  # (H, W, 4) bytes
    wrap: tuple[str, str]
    is_crisp: bool
    alpha_mode: str

    @cached_property
    def points(self) -> Array:
        """(T, 3, 3)"""
        return np.array(self.triangles["corners"]["position"], np.float64)


def snapped(cells: Array) -> Array:
    steps: Array = np.round(cells * _STEPS) / _STEPS
    return steps


def coats_of(piece: Piece, matrix: Array, cell_size: float) -> Iterator[Coat]:
    mesh = piece.final_mesh
    if not mesh or not len(mesh.face_sizes):
        return
    points = snapped(transform_points(matrix, mesh.positions.astype(np.float64)) / cell_size)
    corners, faces = triangulate(mesh), corner_faces(mesh.face_sizes - 2)
    if np.linalg.det(matrix) < 0:
        corners = corners[:, ::-1]
    table = _shape(mesh, points, corners, faces)
    table["corners"]["normal"] = normalized(corner_normals(mesh) @ np.linalg.pinv(matrix[:3, :3]))[corners]
    slots = np.zeros(len(faces), int) if mesh.face_materials is None else mesh.face_materials[faces]
    for slot in np.unique(slots):
        material = dict(enumerate(piece.materials)).get(slot) or _PLAIN
        textures = material.textures if mesh.uv_sets else {}
        base = textures.get("DiffuseTexture") or textures.get("OpacityTexture")
        own = _painted(table[slots == slot], mesh, corners[slots == slot], material, base)
        pixels, wrap = _pixels(textures), base.wrap if base else ("clamp", "clamp")
        is_crisp, mode = not base or base.nearest, material.value("AlphaMode")
        for first in range(0, len(own), _MOST_TRIANGLES):
            yield Coat(piece.name, matrix, own[first : first + _MOST_TRIANGLES], pixels, wrap, is_crisp, mode)


def _shape(mesh: Mesh, points: Array, corners: Array, faces: Array) -> Array:
    table, at = np.zeros(len(corners), TRIANGLE), points[mesh.corner_vertices]
    table["corners"]["position"] = own = at[corners]
    areas = np.cross(own[:, 1] - own[:, 0], own[:, 2] - own[:, 0]) / 2
    starts = face_starts(mesh.face_sizes)
    low, high = np.minimum.reduceat(at, starts)[faces], np.maximum.reduceat(at, starts)[faces]
    sizes, area = np.sort(high - low), np.bincount(faces, np.linalg.norm(areas, axis=1))[faces]
    is_rectangle = (sizes[:, 0] == 0) & np.isclose(sizes[:, 1] * sizes[:, 2], area)
    outward = (own == high[:, None]).astype(np.int8) - (own == low[:, None])
    table["corners"]["out"][..., :3] = outward * is_rectangle[:, None, None] * 127
    sides = (areas @ SIDES.T).argmax(1)
    depths = own[np.arange(len(own)), :, sides // 2] - WHOLE_CELL[1 - sides % 2, sides // 2][:, None]
    is_on_side = (depths == 0).all(1) & ((low >= WHOLE_CELL[0]) & (high <= WHOLE_CELL[1])).all(1)
    table["side"] = np.where(is_on_side, sides, NO_SIDE)
    return table


def _painted(table: Array, mesh: Mesh, corners: Array, material: Material, base: Texture | None) -> Array:
    value = material.value
    colors = np.array([*value("DiffuseColor1")[:3], value("Opacity")])
    if value("VertexColor") and (own := next(iter(mesh.color_sets.values()), None)):
        colors = colors * own.values[mesh.corner_vertices[corners] if own.domain == "vertex" else corners]
    table["corners"]["color"] = colors
    if "EmissiveTexture" not in material.textures:
        table["emission"] = np.multiply(value("EmissiveColor")[:3], value("EmissiveStrength")).clip(0, 100)
    table["cutoff"] = value("AlphaCutoff")
    if base:
        cos, sin = np.cos(base.rotation), np.sin(base.rotation)
        uvs = mesh.uv_sets.get(base.uv_set, next(iter(mesh.uv_sets.values())))[corners]
        table["corners"]["uv"] = uvs = uvs * base.scale @ [[cos, -sin], [sin, cos]] + base.offset
        table["uv_box"] = np.c_[uvs.min(1), uvs.max(1)]
    if not value("DoubleSided"):
        return table
    backs = table.copy()
    backs["corners"] = table["corners"][:, ::-1]
    backs["corners"]["normal"] *= -1
    backs["side"] = NO_SIDE
    return np.concatenate([table, backs])


def _pixels(textures: dict[str, Texture]) -> Array:
    """The colour and the opacity in one picture."""
    color, opacity = textures.get("DiffuseTexture"), textures.get("OpacityTexture")
    pixels: Array = _decoded(color.image, True) if color else _WHITE
    mask, channel = _WHITE, 0
    if opacity:
        mask = pixels if color and color.image == opacity.image else _decoded(opacity.image, False)
        channel = "rgba".index(opacity.channel[0])
    size = np.maximum(pixels.shape[:2], mask.shape[:2])
    merged = _stretched(pixels, size)
    merged[..., 3] = _stretched(mask[..., channel], size)
    return merged


def _stretched(pixels: Array, size: Array) -> Array:
    rows, columns = (np.arange(new) * old // new for old, new in zip(pixels.shape, size, strict=False))
    stretched: Array = pixels.take(rows, 0).take(columns, 1)
    return stretched


def _decoded(image: Image, is_color: bool) -> Array:
    try:
        return Picture(image, is_color).pixels
    except TanneryError as error:
        notify("warning", error)
        return _MISSING
