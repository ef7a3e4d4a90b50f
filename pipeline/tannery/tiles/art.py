"""Voxels as an ordinary piece, and back."""

from __future__ import annotations

import io
import math
import zlib
from typing import TYPE_CHECKING

import numpy as np

from tannery.assets.engine_images import open_image
from tannery.errors import TanneryError
from tannery.gamex import image_format
from tannery.model import Array, Asset, Image, Material, Mesh, Piece, Texture
from tannery.model.fingerprint import fingerprint
from tannery.tiles.meshing import record
from tannery.tiles.meshing.surface import Surface, surface_of
from tannery.tiles.voxels import Voxels

if TYPE_CHECKING:
    import PIL.Image

_STRIP_ROWS = 256


def piece_of(name: str, voxels: Voxels, *, watertight: bool = False) -> Piece:
    """It has no mesh if every cell is empty."""
    try:
        _check(voxels)
        surface = surface_of(voxels, watertight)
    except TanneryError as error:
        raise TanneryError(error.cause, place=f"object '{name}'", fix=error.fix) from None
    kept = {"version": record.VERSION, "watertight": watertight, **record.packed(voxels)}
    if not surface:
        return Piece(name, host_data={record.KEY: kept})
    picture = _picture(surface, voxels.palette)
    kept |= {"mesh": _mesh_print(surface.mesh), "pixels": _pixel_print(picture)}
    stream = io.BytesIO()
    picture.save(stream, "PNG", compress_level=1)
    image = Image(f"{name}.png", data=stream.getvalue())
    materials = tuple(_material(name, image, see_through) for see_through in surface.see_through)
    return Piece(name, surface.mesh, materials, host_data={record.KEY: kept})


def asset_of(name: str, voxels: Voxels, *, watertight: bool = False) -> Asset:
    return Asset(name, (piece_of(name, voxels, watertight=watertight),))


def voxels_of(piece: Piece) -> Voxels | None:
    """None if it was not made of voxels, or if meshing them again would lose work done on its mesh."""
    kept, mesh = record.record_of(piece), piece.mesh
    if not kept or piece.evaluated or (mesh and _has_additions(mesh)):
        return None
    return record.unpacked(piece) if kept.get("mesh") == (mesh and _mesh_print(mesh)) else None


def is_watertight(piece: Piece) -> bool:
    """Whether it was made so."""
    return record.record_of(piece).get("watertight") is True


def is_repainted(piece: Piece) -> bool:
    """Whether its colours come from anything but the picture that was made for it.

    A picture that is lost, or was saved again with the same pixels, is no repainting.
    """
    made = record.record_of(piece).get("pixels")
    materials = [slot for slot in piece.materials if slot]
    images = {texture.image for material in materials for texture in material.textures.values()}
    is_replaced = any("DiffuseTexture" not in material.textures for material in materials)
    return is_replaced or not all(_has_pixels(image, made) for image in images if image.exists)


def is_made_for(piece: Piece, image: Image) -> bool:
    return _has_pixels(image, record.record_of(piece).get("pixels"))


def _check(voxels: Voxels) -> None:
    cells, palette = voxels.cells, voxels.palette
    if cells.ndim != 3 or palette.shape != (256, 4) or not cells.dtype == palette.dtype == np.uint8:
        raise TanneryError("its cells are not (X, Y, Z) bytes with a palette of (256, 4) bytes")
    if not 1e-9 <= voxels.size <= 1e9 or not math.isfinite(sum(voxels.pivot)):
        cause = f"a voxel cannot be {voxels.size:g} m wide with the pivot at {voxels.pivot}"
        raise TanneryError(cause, fix="Give its size in metres, such as 0.1.")


def _picture(surface: Surface, palette: Array) -> PIL.Image.Image:
    """In full colour, since paint programs can do little with a palette."""
    import PIL.Image

    mode = "RGBA" if any(surface.see_through) else "RGB"
    picture = PIL.Image.fromarray(surface.texels)
    picture.putpalette(palette[:, : len(mode)].tobytes(), mode)
    return picture.convert(mode)


def _material(name: str, image: Image, see_through: bool) -> Material:
    def texture(channel: str) -> Texture:
        return Texture(image, channel, wrap=("clamp", "clamp"), nearest=True)

    if not see_through:
        return Material(name, {"Roughness": 1.0}, {"DiffuseTexture": texture("rgb")})
    textures = {"DiffuseTexture": texture("rgb"), "OpacityTexture": texture("a")}
    return Material(f"{name}_Glass", {"Roughness": 0.2, "AlphaMode": "BLEND"}, textures)


def _mesh_print(mesh: Mesh) -> str:
    numbers = [np.asarray(values, np.float32) for values in (mesh.positions, *mesh.uv_sets.values())]
    indices = (mesh.face_sizes, mesh.corner_vertices, mesh.face_materials)
    return fingerprint(numbers + [np.asarray(values, np.int32) for values in indices if values is not None])


def _has_additions(mesh: Mesh) -> bool:
    is_smoothed = mesh.flat_faces is None or not mesh.flat_faces.all()
    layers = (mesh.skin, mesh.groups, mesh.shapes, mesh.color_sets, mesh.attributes)
    marks = (mesh.seams, mesh.loose_edges, mesh.edge_creases, mesh.vertex_creases)
    return is_smoothed or mesh.custom_normals or any(layers) or any(mark is not None for mark in marks)


def _pixel_print(picture: PIL.Image.Image) -> str:
    width, height = picture.size
    checksum = 0
    for top in range(0, height, _STRIP_ROWS):
        strip = picture.crop((0, top, width, min(top + _STRIP_ROWS, height)))
        checksum = zlib.crc32(strip.convert("RGBA").tobytes(), checksum)
    return f"{width}x{height} {checksum:08x}"


def _has_pixels(image: Image, wanted: object) -> bool:
    def refuse(_image: Image, _is_color: bool) -> bytes:
        raise TanneryError("it is not the PNG that was made")

    try:
        return image_format(image) == ".png" and _pixel_print(open_image(image, True, refuse)) == wanted
    except TanneryError:
        return False
