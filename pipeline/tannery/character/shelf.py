"""Parts as their files have them now, and their finished materials."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.binding import binding_problems, bound, listed, missing_joints, used_joints
from tannery.assets.clip_shares import clips_of
from tannery.assets.file_cache import missing_skeleton
from tannery.assets.textures import embedded
from tannery.assets.validation import image_fault
from tannery.character.baking import baked
from tannery.character.build_inputs import material_files
from tannery.character.compositing import layered
from tannery.character.memo import Digests, Memo
from tannery.character.overrides import overridden, usable
from tannery.character.part import Part
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.lods.status import statuses
from tannery.model import Asset, Skeleton
from tannery.project.notifications import notify
from tannery.shading.library import Shaders
from tannery.wolfskin import Solution


class Shelf:
    """Gives the same objects for as long as the files are the same, so that they can be keys."""

    def __init__(self, capacity: int) -> None:
        self.digests = Digests(64 * capacity)
        self.files: Memo[gamex.AssetFile] = Memo(capacity)
        self.colourings: Memo[Asset] = Memo(capacity)
        self._current: Memo[Asset] = Memo(capacity)
        self._bound: Memo[Asset] = Memo(capacity)

    def parts(self, solution: Solution) -> list[Part]:
        """Whole and neutral, on the skeleton of the first that has one."""
        parts = [Part(mesh, self.read(mesh.path)) for mesh in solution.meshes.values()]
        skeleton = next((part.asset.skeleton for part in parts if part.asset.skeleton), None)
        return [replace(part, asset=self.on(skeleton, part.asset, part.solved.path)) for part in parts]

    def read(self, path: Path) -> Asset:
        """Bound to its skeleton's current file, or else to its own copy."""
        file = self._file(path)
        shared = file.asset.skeleton_path
        rig = self._file(shared).asset if shared and shared.exists() else None
        return self._current.get((path, file.asset, rig), lambda: _current(file, path, rig))

    def on(self, skeleton: Skeleton | None, asset: Asset, path: Path) -> Asset:
        if not skeleton or not asset.skeleton:
            return asset
        return self._bound.get((asset, skeleton), lambda: _on(skeleton, asset, path))

    def clips(self, path: Path) -> Asset:
        whole = self.read(path)
        asset = replace(whole, pieces=()) if whole.pieces else whole
        if not clips_of(asset, None):
            fix = "Name a clip, or a folder of them."
            raise TanneryError("it holds no clip of a skeleton", path, fix=fix)
        return asset

    def coloured(self, part: Part) -> Asset:
        """With overrides applied, shaders baked, layers on top and the images inside."""
        solved, shaders = part.solved, Shaders(part.solved.path)
        asset = part.asset.with_materials(shaders.locate)
        overrides, problems = usable(solved.overrides, list(asset.materials()))
        for problem in problems:
            notify("warning", problem)
        asset = asset.with_materials(lambda material: overridden(material, overrides))
        files = [file for material in asset.materials() for file in material_files(material, shaders)]
        files += [file for layer in solved.layers for file in (layer.texture, layer.mask)]
        values = tuple((override.material, override.parameter, override.value) for override in overrides)
        key = (part.asset, values, solved.layers, self.digests.of(*dict.fromkeys(files)))
        return self.colourings.get(key, lambda: _coloured(replace(part, asset=asset)))

    def _file(self, path: Path) -> gamex.AssetFile:
        return self.files.get((path, self.digests.of(path)), lambda: gamex.read(path))


def with_materials(asset: Asset, coloured: Asset) -> Asset:
    materials = {level.name: level.materials for level in coloured.levels()}
    pieces = (
        piece.with_levels(
            lambda level: replace(level, materials=materials[level.name]) if level.mesh else level
        )
        for piece in asset.pieces
    )
    return replace(asset, pieces=tuple(pieces))


def _current(file: gamex.AssetFile, path: Path, rig: Asset | None) -> Asset:
    asset, notes = file.asset, list(file.notes)
    if rig and not rig.skeleton:
        cause = "parts are bound to this file, but it holds no skeleton"
        raise TanneryError(cause, asset.skeleton_path, fix="Restore the skeleton.")
    if rig and rig.skeleton:
        notes += binding_problems(asset, rig.skeleton)
        asset = bound(asset, rig.skeleton)
    elif asset.skeleton_path:
        notes.append(missing_skeleton(asset.skeleton_path))
    for note in notes:
        notify("warning", f"{path}: {note}.")
    # Offsets and hidden faces are kept by mesh, so instances of one mesh need an object each.
    return replace(asset, pieces=tuple(piece.with_meshes(replace) for piece in asset.pieces))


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


def _coloured(part: Part) -> Asset:
    asset, path = part.asset, part.solved.path
    for row in (row for piece in asset.pieces if piece.lods for row in statuses(piece)):
        if row.generated and row.stale:
            notify("warning", f"{path}: '{row.name}' is stale. Rebuild it with 'tannery lod'.")
    for image in (texture.image for material in asset.materials() for texture in material.textures.values()):
        if fault := image_fault(image):
            cause = f"its texture {image.path or image.name} {fault}"
            raise TanneryError(cause, path, fix="Restore it, or relink it and export.")
    return embedded(layered(baked(asset, path), part.solved.layers), convert_image)
