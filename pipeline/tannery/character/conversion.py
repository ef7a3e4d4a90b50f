"""A built character as FBX or USD, through headless Blender."""

from __future__ import annotations

import io
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.assets.engine_images import open_image
from tannery.character.lods import at_level, with_named_levels
from tannery.character.merging.surfaces import MAPS, texture_of
from tannery.character.pixels import Sampler
from tannery.dcc_helpers.headless import convert_image, run_in_blender
from tannery.geometry.color import to_linear, to_srgb
from tannery.geometry.editing import transformed
from tannery.geometry.skinning import world_matrices
from tannery.geometry.topology import face_normals, face_starts
from tannery.geometry.transforms import inverse
from tannery.model import Asset, Image, Material, Piece, Weights
from tannery.project.files import write_atomically
from tannery.project.notifications import notify

HOST_FORMATS = (".fbx", ".usd", ".usda", ".usdc", ".usdz")


def converted(character: Asset, output: Path) -> dict[Path, bytes]:
    """The files to write, `output` last. USD keeps its textures in a folder beside it."""
    if output.suffix.lower() == ".fbx":
        character = with_named_levels(character)
    elif any(piece.lods for piece in character.pieces):
        notify(
            "warning", f"{output} has LOD 0 only. Build each other level into a file of its own with --lod."
        )
        character = at_level(character, 0)
    # Without the cage and its stack: the other formats get what engines get.
    pieces = (
        replace(piece, mesh=piece.final_mesh, evaluated=None, host_data={}) for piece in character.pieces
    )
    character = replace(character, pieces=tuple(pieces)).with_materials(_with_tint_in_texture)
    if output.suffix.lower() != ".fbx":
        character = _with_attachments_skinned(character)
    else:
        character = replace(character, pieces=tuple(map(_with_mean_surfaces, character.pieces)))
    with tempfile.TemporaryDirectory(prefix="tannery-", ignore_cleanup_errors=True) as scratch:
        source, folder = Path(scratch, "character" + gamex.SUFFIX), Path(scratch, "out")
        write_atomically(source, gamex.encode(character, source.parent))
        run_in_blender("convert_asset", output, source=source, target=folder / output.name)
        made = sorted(
            (path for path in folder.rglob("*") if path.is_file()), key=lambda path: path.parent == folder
        )
        return {output.parent / path.relative_to(folder): path.read_bytes() for path in made}


def _with_tint_in_texture(material: Material) -> Material:
    """Blender's exporters take a colour or a texture, and drop one that is the product of both."""
    texture, tint = material.textures.get("DiffuseTexture"), material.value("DiffuseColor1")
    values = material.values | {"VertexColor": False}
    if not texture or tint == (1, 1, 1):
        return replace(material, values=values)
    levels = to_srgb(np.outer(tint, to_linear(np.arange(256) / 255))).clip(0, 1) * 255
    stream = io.BytesIO()
    open_image(texture.image, True, convert_image).point(
        [*levels.round().astype(int).flat, *range(256)]
    ).save(stream, "PNG")
    image = Image(f"{Path(texture.image.name).stem}.png", None, stream.getvalue())
    shared = {
        name: replace(found, image=image)
        for name, found in material.textures.items()
        if name in ("DiffuseTexture", "OpacityTexture")
    }
    return replace(
        material, values=values | {"DiffuseColor1": (1.0, 1.0, 1.0)}, textures=material.textures | shared
    )


def _with_mean_surfaces(piece: Piece) -> Piece:
    """FBX drops roughness and metal maps. Their factors alone would make a whole atlas rough metal."""
    mesh, materials = piece.mesh, list(piece.materials)
    for slot, material in enumerate(materials):
        texture = material and texture_of(material, "surface")
        if not material or not texture or not mesh or not mesh.uv_sets or not len(mesh.face_sizes):
            continue
        areas = np.linalg.norm(face_normals(mesh), axis=1)
        areas *= (0 if mesh.face_materials is None else mesh.face_materials) == slot
        uvs = mesh.uv_sets.get(texture.uv_set, next(iter(mesh.uv_sets.values())))
        middles = np.add.reduceat(uvs, face_starts(mesh.face_sizes)) / mesh.face_sizes[:, None]
        texels = Sampler(texture, False, (0, 0)).at(*np.nan_to_num(middles).T)
        _, rough, metal, _ = np.average(texels, axis=0, weights=np.nan_to_num(areas) + 1e-20).tolist()
        means = {
            "Roughness": material.value("Roughness") * rough,
            "Metallic": material.value("Metallic") * metal,
        }
        textures = {name: found for name, found in material.textures.items() if name not in MAPS["surface"]}
        materials[slot] = replace(material, values=material.values | means, textures=textures)
    return replace(piece, materials=tuple(materials))


def _with_attachments_skinned(character: Asset) -> Asset:
    """USD's joints are not nodes, so nothing can hang from one."""
    if not character.skeleton:
        return character
    world, into_skeleton = world_matrices(character), inverse(character.skeleton.transform)
    joints: dict[str | None, str | None] = {}
    pieces = []
    for piece in character.pieces:
        joint = joints[piece.name] = piece.joint or joints.get(piece.parent)
        if joint is None:
            pieces.append(piece)
        elif mesh := piece.mesh:
            count = mesh.vertex_count
            skin = Weights.of([joint], np.arange(count), np.zeros(count, int), np.ones(count))
            mesh = replace(transformed(mesh, into_skeleton @ world[piece.name]), skin=skin)
            pieces.append(Piece(piece.name, mesh, piece.materials, properties=piece.properties))
    return replace(character, pieces=tuple(pieces))
