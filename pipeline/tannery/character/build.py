"""Joins a solved DNA's parts into one engine-ready file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.binding import binding_problems, bound, listed, missing_joints, used_joints
from tannery.assets.clip_shares import clips_of, for_piece, joined_clips
from tannery.assets.file_cache import FileCache
from tannery.assets.textures import embedded
from tannery.assets.validation import image_fault
from tannery.character.baking import baked
from tannery.character.conversion import converted
from tannery.character.overrides import overridden, usable
from tannery.character.trimming import paired
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.lods.status import statuses
from tannery.model import Asset, Clip, Piece, Skeleton
from tannery.model.asset import UniqueNames
from tannery.project import history
from tannery.project.notifications import notify
from tannery.project.project import Project
from tannery.shading.library import Shaders
from tannery.wolfskin import Solution, SolvedMesh


def assemble(dna: Path, solution: Solution, clip_files: Sequence[Path] = ()) -> Asset:
    """Every part on one skeleton, with its overrides applied, its images inside and no lost subpart."""
    if not solution.meshes:
        raise TanneryError("it shows no mesh", dna, fix="See why with 'tannery solve --explain'.")
    files = FileCache()
    parts = [(mesh.path, _part(files, mesh)) for mesh in solution.meshes.values()]
    parts += [(path, _clips_in(files, path)) for path in clip_files]
    skeleton = next((part.skeleton for _, part in parts if part.skeleton), None)
    pieces: dict[str, Piece] = {}
    # Engines find nodes by name, so a mesh does not take a joint's.
    unique = UniqueNames((*skeleton.joints, skeleton.name) if skeleton else ())
    clips: list[Clip] = []
    clip_homes: dict[str, Path] = {}
    for path, part in parts:
        part = _on(skeleton, part, path) if skeleton and part.skeleton else part
        names: dict[str | None, str] = {}
        for piece in part.pieces:
            renamed = piece.with_levels(lambda level: replace(level, name=unique.take(level.name)))
            names[piece.name] = renamed.name
            pieces[renamed.name] = replace(renamed, parent=names.get(piece.parent))
            clips += [for_piece(clip, names[piece.name]) for clip in clips_of(part, piece.name)]
        for clip in clips_of(part, None):
            if clip.name not in clip_homes:
                clips.append(clip)
            if (home := clip_homes.setdefault(clip.name, path)) != path:
                notify("warning", f"{path}: its clip '{clip.name}' is left out, since {home} has one too.")
    name = re.sub(r"(\.item)?\.wsk$", "", dna.name, flags=re.IGNORECASE)
    return embedded(Asset(name, tuple(pieces.values()), skeleton, clips=joined_clips(clips)), convert_image)


def _clips_in(files: FileCache, path: Path) -> Asset:
    asset = replace(_read(files, path), pieces=())
    if not clips_of(asset, None):
        raise TanneryError("it holds no clip of a skeleton", path, fix="Name a clip, or a folder of them.")
    return asset


def _read(files: FileCache, path: Path) -> Asset:
    file = files.read_bound(path)
    for note in file.notes:
        notify("warning", f"{path}: {note}.")
    return file.asset


def _part(files: FileCache, mesh: SolvedMesh) -> Asset:
    asset = _read(files, mesh.path)
    asset = asset.with_materials(Shaders(mesh.path).locate)
    for row in (row for piece in asset.pieces if piece.lods for row in statuses(piece)):
        if row.generated and row.stale:
            notify("warning", f"{mesh.path}: '{row.name}' is stale. Rebuild it with 'tannery lod'.")
    overrides, problems = usable(mesh.overrides, list(asset.materials()))
    for problem in problems:
        notify("warning", problem)
    asset = asset.with_materials(lambda material: overridden(material, overrides))
    for image in (texture.image for material in asset.materials() for texture in material.textures.values()):
        if fault := image_fault(image):
            raise TanneryError(
                f"its texture {image.path or image.name} {fault}",
                mesh.path,
                fix="Restore it, or relink it and export.",
            )
    return baked(paired(asset, mesh), mesh.path)


def _on(skeleton: Skeleton, part: Asset, path: Path) -> Asset:
    missing = missing_joints(part, skeleton)
    if missing_joints(replace(part, clips=()), skeleton):
        cause = f"it needs {listed(missing)}, which the skeleton '{skeleton.name}' lacks"
        raise TanneryError(cause, path, fix="Bind it to that skeleton's joints and export it.")
    if not part.pieces and len(missing) > len(used_joints(part)) / 2:
        cause = f"it animates another rig: the skeleton '{skeleton.name}' lacks {listed(missing)}"
        raise TanneryError(cause, path, fix="Use a clip of that skeleton.")
    for problem in binding_problems(part, skeleton):
        notify("warning", f"{path}: {problem}.")
    return bound(part, skeleton)


def write_character(project: Project, character: Asset, output: Path, overwrite: bool = False) -> list[Path]:
    """The files written: for USD, textures too."""
    ending = output.suffix.lower()
    if gamex.is_gamex_name(output):
        raise TanneryError("a build is not a source asset", output, fix="Name it without '.gamex'.")
    if ending == ".glb":
        files = {output: gamex.encode(character, output.parent, with_source=False)}
    else:
        notify("info", f"Converting to {ending} in Blender...")
        files = converted(character, output)
    history.save_generated(project, files, overwrite)
    return list(files)
