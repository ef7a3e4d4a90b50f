"""Splits scene files into assets."""

from __future__ import annotations

import glob
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tannery import gamex
from tannery.assets import storing
from tannery.assets.binding import binding_problems, bound, is_same_rig, merged_skeleton
from tannery.assets.channels import fingerprints
from tannery.assets.engine_images import UnreadableImage, image_bytes
from tannery.assets.splitting import split_clips, split_pieces
from tannery.assets.textures import TexturePlan
from tannery.assets.validation import validate
from tannery.dcc_helpers.headless import convert_image, run_in_blender
from tannery.errors import TanneryError, as_tannery_error
from tannery.lods.levels import Refresh
from tannery.lods.naming import nested_by_name
from tannery.model import Asset, Image, Json, Material, Skeleton
from tannery.project import paths
from tannery.project.files import require_file, require_folder
from tannery.project.level_files import EXPORT_KEY
from tannery.project.notifications import notify
from tannery.project.project import Project, find_project

GLTF_FORMATS = (".glb", ".gltf")
BLENDER_FORMATS = (".blend", ".fbx", ".obj")
MAX_SCENE_BYTES = 8 << 30
_AGAIN = "Repair it in the program that made the file, and ingest that again."


@dataclass
class Ingest:
    """One run into `folder`. Its problems are notifications."""

    folder: Path
    overwrite: bool = False
    written: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    # The scenes of this run that have asked for each file, in order.
    _taken: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    _counted: set[Path] = field(default_factory=set)

    def __post_init__(self) -> None:
        require_folder(self.folder)
        self._project = find_project(self.folder) or Project(self.folder)

    def add(self, source: Path) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="tannery-", ignore_cleanup_errors=True) as scratch:
                scenes = [
                    (scene, details)
                    for scene, details in _read(source, Path(scratch))
                    if scene.pieces or scene.skeleton
                ]
                if not any(piece.mesh for scene, _ in scenes for piece in scene.pieces) and not any(
                    scene.skeleton for scene, _ in scenes
                ):
                    raise TanneryError(
                        "the file holds no mesh and no skeleton", source, fix="Check that it is complete."
                    )
                for scene, details in scenes:
                    self._add_scene(source, scene, details)
        except Exception as error:
            notify("error", as_tannery_error(error, source, "ingested"))

    def _add_scene(self, source: Path, scene: Asset, details: Json) -> None:
        skeleton_path, skeleton = None, scene.skeleton
        if skeleton:
            skeleton_path, skeleton = self._skeleton(source, skeleton, details.get("skeleton", {}))
        about = details.get("pieces", {})
        parts = [
            (asset, self._free_path(source, self._path(asset.name, _details_of(asset, about))))
            for asset in split_pieces(nested_by_name(scene))
        ]
        clips = (
            [
                (asset, self._free_path(source, storing.clip_path(skeleton_path, asset.name)))
                for asset in split_clips(scene)
            ]
            if skeleton_path
            else []
        )
        for asset, path in parts + clips:
            if asset.skeleton and skeleton:
                for problem in binding_problems(asset, skeleton):
                    notify("warning", f"{path}: {problem}.")
                asset = replace(bound(asset, skeleton), skeleton_path=skeleton_path)
            limitations = [
                what for piece in asset.levels() for what in about.get(piece.name, {}).get("limitations", [])
            ]
            self._store(
                source, path, Refresh(self._project.settings, forgiving=True).asset(asset), limitations
            )

    def _path(self, name: str, details: Json) -> Path:
        folder = paths.resolve(Path(*map(paths.file_name, details.get("folder", ()))), self.folder)
        return storing.asset_path(folder, name)

    def _free_path(self, source: Path, wanted: Path) -> Path:
        """Two names in one scene may be one and the same file name, if only on Windows."""
        path, number = wanted, 1
        while source in self._taken[paths.fold(str(path))]:
            number += 1
            path = paths.resolve(f"{gamex.asset_name(wanted)}_{number}{gamex.SUFFIX}", wanted.parent)
        self._taken[paths.fold(str(path))].append(source)
        return path

    def _first_claim(self, path: Path) -> Path:
        return self._taken[paths.fold(str(path))][0]

    def _skeleton(self, source: Path, skeleton: Skeleton, details: Json) -> tuple[Path, Skeleton]:
        """Scenes that each carry a copy of one rig come to share one file."""
        own = self._free_path(source, self._path(skeleton.name, details))
        ours = self.overwrite and self._first_claim(own) == source
        # Unrelated rigs are often all called "Armature".
        apart = f"{gamex.asset_name(source)}_{skeleton.name}"
        namesakes = (
            found
            for name in (skeleton.name, apart)
            for found in self._project.root.rglob(glob.escape(paths.file_name(name) + gamex.SUFFIX))
        )
        for path in [own, *sorted(namesakes)]:
            if (
                (stored := _skeleton_in(path))
                and is_same_rig(skeleton, stored)
                and not (ours and path == own)
            ):
                self._count_as_unchanged(path)
                return path, stored
        existing = _skeleton_in(own)
        if own.exists() and not (ours and existing and is_same_rig(skeleton, existing)):
            own = self._free_path(source, self._path(apart, details))
        elif existing:
            skeleton = merged_skeleton(existing, skeleton, {}, fingerprints(skeleton))
        if not self._store(
            source, own, Asset(skeleton.name, skeleton=skeleton), details.get("limitations", [])
        ):
            raise TanneryError(
                f"its parts are left out, since the skeleton '{skeleton.name}' could not be written", source
            )
        return own, skeleton

    def _store(self, source: Path, path: Path, asset: Asset, limitations: list[str]) -> bool:
        # Even when asked to overwrite, one scene of a run does not replace another's work.
        first = self._first_claim(path)
        try:
            written = self._write(
                path, replace(asset, name=gamex.asset_name(path)), self.overwrite and first == source
            )
        except storing.FileTaken:
            fix = (
                "Pass --overwrite to replace it, or choose another folder."
                if first == source
                else f"{first.name} uses the same name: rename one, or ingest them into separate folders."
            )
            notify(
                "error",
                TanneryError(
                    f"the file exists and differs, so '{asset.name}' of {source.name} is left out",
                    path,
                    fix=fix,
                    refusal="file_taken" if first == source else None,
                ),
            )
            return False
        except Exception as error:
            notify("error", as_tannery_error(error, path, "written"))
            return False
        self.written += written
        self._counted.update(written)
        self._count_as_unchanged(path)
        # The file is written in any case: a host is where its faults get repaired.
        for finding in validate(asset, self._project.settings):
            notify("error" if finding.severity == "error" else "warning", f"{path}: {finding}")
        if limitations:
            notify("warning", f"{path} does not keep: {'; '.join(limitations)}.")
        return True

    def _write(self, path: Path, asset: Asset, overwrite: bool) -> list[Path]:
        """An image that cannot be read costs the asset that texture, not its file."""
        while True:
            try:
                plan = TexturePlan(self._project, self.folder, convert_image)
                return storing.store(self._project, path, asset, plan, None, overwrite)[2]
            except UnreadableImage as error:
                before, asset = asset, _without_image(asset, error.image)
                if list(asset.materials()) == list(before.materials()):
                    raise
                cause = f"its texture is left out: {error.cause}"
                notify("error", TanneryError(cause, path, error.image.name, error.fix))

    def _count_as_unchanged(self, path: Path) -> None:
        if path not in self._counted:
            self._counted.add(path)
            self.unchanged.append(path)


def _details_of(asset: Asset, about: Json) -> Json:
    names = [asset.name, *(piece.name for piece in asset.pieces if piece.lods)]
    return next((about[name] for name in names if name in about), {})


def _without_image(asset: Asset, image: Image) -> Asset:
    """By content, since the image may have been given a new place."""
    data = image_bytes(image)

    def material(source: Material) -> Material:
        kept = {
            name: texture
            for name, texture in source.textures.items()
            if not texture.image.exists or image_bytes(texture.image) != data
        }
        return replace(source, textures=kept)

    return asset.with_materials(material)


def _skeleton_in(path: Path) -> Skeleton | None:
    try:
        asset = gamex.read(path).asset if path.is_file() else None
    except TanneryError:
        return None
    return asset.skeleton if asset and asset.kind == "skeleton" else None


def _read(source: Path, scratch: Path) -> Iterator[tuple[Asset, Json]]:
    """A scene for each skeleton and one for the rest, with their folders and limitations."""
    ending = source.suffix.lower()
    if ending in GLTF_FORMATS:
        file = gamex.read_scenes(source)
        tops = [piece for scene in file.scenes for piece in scene.pieces if not piece.parent]
        if len(tops) == 1 and EXPORT_KEY in tops[0].properties:
            cause = "this is an exported level, and each of its triles would become an asset"
            raise TanneryError(cause, source, fix="Use its .level.toml file, which names its assets.")
        for note in file.notes:
            notify("warning", f"{source}: {note}.")
        for error in file.errors:
            notify("error", TanneryError(f"{error.cause}, so this is left out", source, error.place, _AGAIN))
        yield from ((scene, {}) for scene in file.scenes)
        return
    require_file(source, MAX_SCENE_BYTES)
    if ending not in BLENDER_FORMATS:
        formats = ", ".join((*BLENDER_FORMATS, *GLTF_FORMATS))
        raise TanneryError(
            "this kind of file cannot be ingested", source, fix=f"Save it as one of {formats}."
        )
    dump = run_in_blender("dump_scene", source, source=source, folder=scratch)
    for what in dump["skipped"]:
        notify("warning", f"{source}: {what}, and is left out.")
    for details in dump["files"]:
        for name, cause in details["failures"]:
            notify("error", TanneryError(f"{cause}, so this is left out", source, f"node '{name}'", _AGAIN))
        yield gamex.read(Path(details["path"])).asset, details
