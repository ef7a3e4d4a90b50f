"""Small pictures of meshes and of material values, drawn with no host."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image as Pillow

from tannery import gamex
from tannery.character.compositing import layered
from tannery.character.overrides import overridden, usable
from tannery.character.subparts import hidden_faces
from tannery.errors import TanneryError
from tannery.geometry.color import to_linear, to_srgb
from tannery.geometry.editing import transformed
from tannery.geometry.normals import corner_normals
from tannery.geometry.raster import rasterise
from tannery.geometry.skinning import world_matrices
from tannery.geometry.topology import corner_faces
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Asset, Image, Material, Mesh
from tannery.project.notifications import collected
from tannery.shading.library import Shaders
from tannery.wolfskin import Color, SolvedMesh

_TEXTURE_SIZE = 256
_MARGIN = 0.06
# From the front, a little to one side and above.
_VIEW = np.array([[0.921, 0.0, -0.389], [-0.054, 0.990, -0.129], [0.386, 0.140, 0.912]], np.float32)
_LIGHT = np.array([-0.41, 0.55, 0.73], np.float32)


@dataclass(frozen=True, eq=False)
class Surface:
    """The triangles that have one material."""

    points: Array  # (T, 3, 3)
    normals: Array  # (T, 3, 3)
    uvs: Array  # (T, 3, 2)
    texels: Array  # (H, W, 4) linear, with the material's colour in them


@dataclass(frozen=True, eq=False)
class View:
    turn: float = 0.0  # degrees about the upright
    share: float = 1.0  # of the height, from the top, that has to show
    frame: Array | None = None  # (2, 3) the ends of a box: the picture is at least as high as that


def draw_meshes(meshes: Sequence[SolvedMesh], size: int) -> Pillow.Image | None:
    """As modelled, with their overrides and layers, and without the faces that lose in pairing."""
    surfaces = [surface for mesh in meshes for surface in _stored_surfaces(mesh)]
    return draw_surfaces(surfaces, size, View()) if surfaces else None


def draw_surfaces(surfaces: Sequence[Surface], size: int, view: View) -> Pillow.Image:
    sine, cosine = np.sin(np.radians(view.turn)), np.cos(np.radians(view.turn))
    turned = _VIEW @ np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]], np.float32)
    to_picture = turned.T * np.array([1, -1, 1], np.float32)
    placed = np.concatenate([surface.points for surface in surfaces]).reshape(-1, 3)
    points = (placed @ to_picture).reshape(-1, 3, 3)
    normals = np.concatenate([surface.normals for surface in surfaces]).reshape(-1, 3) @ turned.T
    normals = normals.reshape(-1, 3, 3)
    uvs = np.nan_to_num(np.concatenate([surface.uvs for surface in surfaces]), posinf=0, neginf=0)
    owners = np.repeat(np.arange(len(surfaces)), [len(surface.points) for surface in surfaces])

    def colors(triangles: Array, weights: Array) -> Array:
        found, places = (
            np.zeros((len(triangles), 4), np.float32),
            np.einsum("nk,nkd->nd", weights, uvs[triangles]) % 1,
        )
        for index, surface in enumerate(surfaces):
            own, limits = owners[triangles] == index, np.array(surface.texels.shape[1::-1])
            columns, rows = np.minimum(places[own] * limits, limits - 1).astype(int).T
            found[own] = surface.texels[rows, columns]
        return found

    side = 2 * size  # for smooth edges
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    if view.share < 1:
        heights = placed[:, 1]
        head = points.reshape(-1, 3)[heights >= heights.max() - view.share * np.ptp(heights)]
        low, high = head.min(axis=0), head.max(axis=0)
    elif view.frame is not None:
        axis = np.tile(view.frame.mean(axis=0), (2, 1))
        axis[:, 1] = view.frame[:, 1]
        ends = axis @ to_picture
        low, high = np.minimum(low, ends.min(axis=0)), np.maximum(high, ends.max(axis=0))
    scale = side * (1 - 2 * _MARGIN) / max(*(high - low)[:2], 1e-9)
    has_holes = any(surface.texels[..., 3].min() < 0.5 for surface in surfaces)
    is_solid = (lambda triangles, weights: colors(triangles, weights)[:, 3] >= 0.5) if has_holes else None
    seen, weights = rasterise((points - (low + high) / 2) * scale + side / 2, side, is_solid)
    covered = np.flatnonzero(seen >= 0)
    seen, weights = seen.ravel()[covered], weights.reshape(-1, 3)[covered]
    facing = np.nan_to_num(np.einsum("nk,nkd->nd", weights, normals[seen]))
    facing *= np.where(facing[:, 2:] < -0.2, -1, 1)
    light = 0.22 + 0.62 * np.maximum(facing @ _LIGHT, 0) + 0.2 * np.abs(facing[:, 2])
    pixels = np.zeros((side * side, 4), np.uint8)
    pixels[covered, :3] = to_srgb(colors(seen, weights)[:, :3] * light[:, None]).clip(0, 1) * 255
    pixels[covered, 3] = 255
    return Pillow.fromarray(pixels.reshape(side, side, 4)).reduce(2)


def draw_swatches(values: Sequence[Color | Image], size: int) -> Pillow.Image | None:
    """The first texture; or else the colours side by side, the first one widest."""
    margin = round(size * 2 * _MARGIN)
    picture, inner = Pillow.new("RGBA", (size, size)), size - 2 * margin
    textures = (_opened(value) for value in values if isinstance(value, Image))
    if texture := next(filter(None, textures), None):
        picture.paste(texture.resize((inner, inner)), (margin, margin))
        return picture
    colors = [value.to_hex() for value in values if isinstance(value, Color)]
    for index, color in enumerate(colors):
        left = round(inner * (index + 1) / (len(colors) + 1)) if index else 0
        picture.paste(color, (margin + left, margin, margin + inner, margin + inner))
    return picture if colors else None


def _stored_surfaces(solved: SolvedMesh) -> Iterator[Surface]:
    asset = gamex.read(solved.path).asset.with_materials(Shaders(solved.path).locate)
    fitting, _ = usable(solved.overrides, list(asset.materials()))
    asset = asset.with_materials(lambda material: overridden(material, fitting))
    # Checking tells what is wrong with a layer.
    with suppress(TanneryError), collected():
        asset = layered(asset, solved.layers)
    return surfaces_of(asset, hidden_faces(asset, [lost.faces for lost in solved.hidden]), texels_of)


def surfaces_of(
    asset: Asset, hidden: Mapping[Mesh, Array], texels: Callable[[Material], Array]
) -> Iterator[Surface]:
    worlds = world_matrices(asset)
    for piece in asset.pieces:
        if not (stored := piece.final_mesh) or not len(stored.face_sizes):
            continue
        shaped = sum((shape.weight * shape.deltas for shape in stored.shapes.values()), stored.positions)
        mesh = transformed(replace(stored, positions=shaped, shapes={}), worlds[piece.name])
        corners, normals = triangulate(mesh), corner_normals(mesh)
        faces = corner_faces(mesh.face_sizes - 2)
        slots = np.zeros_like(faces) if mesh.face_materials is None else mesh.face_materials[faces]
        shows = ~hidden[stored][faces] if stored in hidden else np.ones(len(faces), bool)
        uvs = next(iter(mesh.uv_sets.values()), np.zeros((len(normals), 2), np.float32))
        for slot in np.unique(slots[shows]):
            material = piece.materials[slot] if slot < len(piece.materials) else None
            own = corners[shows & (slots == slot)]
            points = mesh.positions[mesh.corner_vertices[own]]
            yield Surface(points, normals[own], uvs[own], texels(material or Material("")))


def texels_of(material: Material, size: int = _TEXTURE_SIZE) -> Array:
    texels: Array = np.ones((1, 1, 4), np.float32)
    if (texture := material.textures.get("DiffuseTexture")) and (image := _opened(texture.image, size)):
        texels = np.asarray(image, np.float32) / 255
        texels[..., :3] = to_linear(texels[..., :3])
    texels[..., :3] *= np.resize(material.value("DiffuseColor1"), 3)
    if material.value("AlphaMode") == "OPAQUE":
        texels[..., 3] = 1
    return texels


def _opened(image: Image, size: int = _TEXTURE_SIZE) -> Pillow.Image | None:
    """None for one that only a host can read."""
    try:
        with Pillow.open(io.BytesIO(image.data) if image.data else image.path or "") as opened:
            opened.thumbnail((size, size))
            return opened.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError):
        return None
