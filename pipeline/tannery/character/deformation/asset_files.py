"""Writes an asset reshaped by maps, or with its lookup UVs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.assets.lod_files import change_meshes
from tannery.assets.textures import embedded
from tannery.character.deformation.applying import moved_asset, moved_skeleton, summed
from tannery.character.deformation.fitting import Body
from tannery.character.deformation.lookup import transferred_lookup
from tannery.character.deformation.markings import stored_lookup, with_lookup, without_markings
from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.sources import blaming, read_meshes
from tannery.character.deformation.surface import Placed
from tannery.character.subparts import placed_levels
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.gamex.links import require_not_newer
from tannery.lods.provenance import still_in_step
from tannery.model import Piece
from tannery.model.asset import UniqueNames
from tannery.project import history
from tannery.project.project import project_for
from tannery.wolfskin.sliders import DeformationMap
from tannery.wolfskin.solution import Fitting


def apply_maps(
    maps: Sequence[tuple[float, DeformationMap]],
    path: Path,
    skins: Sequence[Path],
    output: Path,
    how: Fitting = "auto",
    keep_skeleton: bool = False,
    overwrite: bool = False,
) -> float:
    """Returns how far the furthest vertex moved, in the mesh's own units."""
    if output.suffix.lower() != ".glb":
        raise TanneryError("this is not a .glb file", output, fix="End the name in .gamex.glb, or in .glb.")
    asset, bodies = read_meshes(path), [read_meshes(skin) for skin in skins]
    sources = [path, *skins, *filter(None, (own.skeleton_path for own in (asset, *bodies)))]
    if not overwrite and output.exists() and any(own.exists() and own.samefile(output) for own in sources):
        fix = "Choose another name, or pass --overwrite."
        raise TanneryError("this is one of the sources", output, fix=fix, refusal="file_taken")
    body = Body(bodies)
    fit, skeleton = body.fit(asset, how), asset.skeleton
    with blaming(skins[0]):
        offsets = summed((weight, fit.offsets(effect)) for weight, effect in maps)
    if skeleton and not keep_skeleton and how != "none":
        moves = [weight * body.joint_offsets(skeleton, effect) for weight, effect in maps]
        skeleton = moved_skeleton(skeleton, np.sum(moves, axis=0))
    moved = moved_asset(asset, offsets, skeleton)
    moved = replace(
        moved,
        name=gamex.asset_name(output),
        pieces=tuple(map(still_in_step, asset.pieces, moved.pieces)),
        # The shared skeleton would put the joints back.
        skeleton_path=asset.skeleton_path if skeleton is asset.skeleton else None,
    )
    if gamex.is_gamex_name(output):
        require_not_newer(output)
        data = gamex.encode(moved, output.parent, embed_files=False)
    else:
        data = gamex.encode(
            embedded(without_markings(moved), convert_image), output.parent, with_source=False
        )
    history.save_generated(project_for(output), {output: data}, overwrite)
    return max(float(np.linalg.norm(own, axis=1).max(initial=0)) for own in offsets.values())


def store_lookup(path: Path, skins: Sequence[Path], overwrite: bool = False) -> tuple[list[str], list[str]]:
    """In the asset's own file: the meshes that were given the set, and those that keep the one they had."""
    if any(path.exists() and skin.exists() and path.samefile(skin) for skin in skins):
        raise TanneryError("the body needs no lookup of its own", path, fix="Name a garment.")
    skin = SkinSurface([read_meshes(body) for body in skins])
    worlds = {level.name: own.world for level, own, _ in placed_levels(read_meshes(path))}
    given: list[str] = []
    kept: list[str] = []

    def marked(level: Piece) -> Piece:
        if not level.mesh or not len(level.mesh.face_sizes):
            return level
        if stored_lookup(level.mesh) is not None and not overwrite:
            kept.append(level.name)
            return level
        with blaming(skins[0]):
            uvs = transferred_lookup(skin, Placed(level.name, level.mesh, worlds[level.name]))
        given.append(level.name)
        return replace(level, mesh=with_lookup(level.mesh, uvs))

    # Other levels follow LOD 0, corrections and all.
    def change(piece: Piece, _names: UniqueNames) -> Piece:
        return still_in_step(piece, marked(piece))

    change_meshes(path, (), change)
    return given, kept
