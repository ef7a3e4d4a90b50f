"""What every kind of asset shares in one export: its place, validation, writing and recovery."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from tannery import gamex
from tannery.assets import capture, storing
from tannery.assets.records import Record
from tannery.assets.scene import Scene, SceneAsset
from tannery.assets.textures import TexturePlan, texture_digests
from tannery.assets.validation import validate
from tannery.errors import TanneryError, as_tannery_error
from tannery.model import Asset, Image
from tannery.project import paths
from tannery.project.notifications import notify
from tannery.project.project import Project, find_project

# Where recovery files go for an asset that has no place yet.
_NOWHERE = Path(tempfile.gettempdir()).resolve() / "tannery-unplaced"
_CONFLICT_FIX = (
    "Keep both with save_as(), take the file's by importing with discard_edits=True, "
    "or replace it with overwrite=True."
)


@dataclass
class ExportRun:
    scene: Scene
    folder: Path | None = None  # for new assets
    overwrite: bool = False
    accept_losses: bool = False  # as `overwrite` does, but a file that changed on disk stays
    written: list[Path] = field(default_factory=list)
    refused: list[Path] = field(default_factory=list)
    image_files: dict[Image, Path] = field(default_factory=dict)  # of the asset that was stored last

    def target(self, asset: SceneAsset) -> Path:
        if asset.path:
            return asset.path
        skeleton_path = self.scene.path_of(asset.skeleton)
        project = self.scene.project or (skeleton_path and find_project(skeleton_path))
        folder = self.folder or (project.resolve(project.settings.asset_folder) if project else _NOWHERE)
        return storing.asset_path(folder, asset.name)

    def project_of(self, path: Path) -> Project:
        project = self.scene.project
        return project if project and project.contains(path) else find_project(path) or Project(path.parent)

    def attempt(self, path: Path, export: Callable[[], None], unsaved: Callable[[], Asset]) -> bool:
        try:
            export()
        except Exception as error:
            problem = as_tannery_error(error, path, "exported")
            fix = _CONFLICT_FIX if isinstance(error, storing.FileTaken) else problem.fix
            fix = " ".join(filter(None, [fix, self._recover(path, unsaved)]))
            notify(
                "error",
                TanneryError(problem.cause, problem.file, problem.place, fix, refusal=problem.refusal),
            )
            self.refused.append(path)
            return False
        return True

    def _recover(self, path: Path, unsaved: Callable[[], Asset]) -> str:
        try:
            try:
                project = self.project_of(path)
            except TanneryError:
                project = Project(path.parent)
            return f"Your work is saved in {storing.store_recovery(project, path, unsaved())}."
        except Exception as error:
            return f"No recovery file could be written either ({error}), so save the scene."

    def unsaved(self, asset: SceneAsset) -> Asset:
        """All that the scene has of the asset, on the scene's own skeleton."""
        scene = self.scene
        skeleton = None if asset.skeleton is None else capture.capture_skeleton(scene, asset.skeleton)[0]
        skeleton = skeleton if skeleton and skeleton.joints else None
        if not asset.pieces:
            return Asset(asset.name, skeleton=skeleton)
        result = capture.capture_pieces(scene, asset, capture.read_pieces(scene, asset), skeleton).asset
        return replace(result, skeleton_path=scene.path_of(asset.skeleton))

    def store(self, path: Path, asset: Asset, record: Record | None, kept_back: list[str]) -> Record:
        """Validates and writes. Takes a node's last record, and returns what the asset's new ones share."""
        if path.parent == _NOWHERE:
            raise TanneryError(
                f"'{asset.name}' is new and has no folder", fix="Open a project, or name a folder."
            )
        project = self.project_of(path)
        findings = validate(asset, project.settings)
        if errors := [str(finding) for finding in findings if finding.severity == "error"]:
            fix = "tannery.validate_selected() finds these, and can repair some."
            raise TanneryError(f"it is not exported: {'; '.join(errors)}", path, fix=fix)
        last = record if record and not record.plain else Record(path, None, {})
        seen = self._seen_textures(last)
        own = [paths.resolve(name, last.path.parent) for name in last.own_textures if last.path == path]
        plan = TexturePlan(project, path.parent, self.scene.host.convert_image, seen, own)
        expected = last.digest if last.path == path else None
        asset, digest, written = storing.store(
            project, path, replace(asset, name=gamex.asset_name(path)), plan, expected, self.overwrite
        )
        self.written += written
        self.image_files = plan.image_files()
        for file in written:
            notify("info", f"Exported {file}")
        for finding in findings if written else ():
            notify("warning", f"{path}: {finding}")
        if kept_back:
            notify("warning", f"{path} does not keep: {'; '.join(kept_back)}.")
        own_textures = sorted({paths.relative(file, path.parent) for file in (*own, *plan.saved_pixels)})
        return Record(
            path,
            digest,
            {},
            textures=texture_digests(asset, path.parent),
            own_textures=own_textures,
            from_dna=last.from_dna,
        )

    def _seen_textures(self, record: Record) -> dict[Path, set[str]]:
        """Every state of its textures that this scene knows: another asset may have saved a shared one."""
        seen: dict[Path, set[str]] = {
            paths.resolve(name, record.path.parent): set() for name in record.textures
        }
        for other in (record, *self.scene.records.values()) if seen else ():
            for name, digest in other.textures.items():
                seen.get(Path(os.path.normpath(other.path.parent / name)), set()).add(digest)
        return seen

    def require_only_writer(self, asset: SceneAsset, path: Path) -> None:
        holder = self.scene.asset_at(path)
        if holder and not set(holder.nodes) & set(asset.nodes):
            cause = f"the file belongs to '{self.scene.nodes[holder.nodes[0]].name}' in this scene"
            raise TanneryError(cause, path, fix="Give the new asset another name or folder.")
