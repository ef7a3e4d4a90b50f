"""Has the scene show files that source control has just replaced. Unexported edits are kept."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery.assets import capture
from tannery.assets.importer import Importer
from tannery.assets.linked_files import shader_files
from tannery.assets.records import Record
from tannery.assets.scene import Scene, SceneAsset
from tannery.dcc_helpers import Node
from tannery.errors import TanneryError
from tannery.model import Material, Mesh, Piece
from tannery.project import paths
from tannery.project.files import file_digest
from tannery.project.notifications import notify


class _Reimporter(Importer):
    def may_replace(self, existing: SceneAsset, template: Record) -> bool:
        """Even if the asset's own file is as it was."""
        return super().may_replace(existing, template) or not capture.is_modified(self.scene, existing)


@contextmanager
def following_files(scene: Scene) -> Iterator[None]:
    """Afterwards the scene shows those of its assets and textures that were replaced meanwhile."""
    before = shown_digests(scene)
    try:
        yield
    finally:
        if replaced := replaced_since(before):
            show_files(scene, replaced)


def shown_digests(scene: Scene) -> dict[Path, str | None]:
    """Of the files of the scene's assets and textures."""
    used = {path for record in _records(scene) for path in (record.path, *_textures(record).values())}
    return {path: file_digest(path) for path in used}


def replaced_since(digests: dict[Path, str | None]) -> list[Path]:
    return [path for path, digest in digests.items() if file_digest(path) != digest]


def show_files(scene: Scene, files: Collection[Path]) -> None:
    present = {path for path in files if path.is_file()}
    meshes = [node for node, info in scene.nodes.items() if info.kind == "mesh" and node in scene.records]
    materials = {node: list(filter(None, scene.host.read_materials(node))) for node in meshes}
    handled = _reload_textures(scene, materials, present)
    # The host has its own copy of a shader, and of a packed image.
    users = {
        record.path
        for node in meshes
        for record in [scene.records[node]]
        if (present - handled) & {*_textures(record).values(), *shader_files(materials[node], record.path)}
    }
    records = _records(scene)
    for from_dna in (False, True):
        shown = {record.path for record in records if record.from_dna == from_dna and not record.plain}
        for importer, stale in ((Importer, present), (_Reimporter, users - present)):
            if stale & shown:
                importer(scene, from_dna=from_dna).import_files(sorted(stale & shown))


def _reload_textures(scene: Scene, materials: dict[Node, list[Material]], files: set[Path]) -> set[Path]:
    """Leaves the meshes alone, so it serves those with edits too. Returns the files that it dealt with."""
    uses = [
        (node, material, texture.image.path, texture.image.data is not None)
        for node, own in materials.items()
        for material in own
        for texture in material.textures.values()
        if texture.image.path and texture.image.path in files
    ]
    painted = {path for _, _, path, is_painted in uses if is_painted}
    for path in sorted(painted):
        cause = "the scene has unexported painting on it, so it does not show the new file"
        notify("warning", TanneryError(cause, path, fix="An export saves yours under another name."))
    uses = [use for use in uses if use[2] not in painted]
    if uses:
        with scene.host.transaction("Reload Textures"):
            _load(scene, [(material, scene.records[node].path) for node, material, *_ in uses])
            records: dict[Node, Record] = {}
            for node, _, path, _ in uses:
                record = records.get(node, scene.records[node])
                names = [name for name, file in _textures(record).items() if file == path]
                digests = dict.fromkeys(names, file_digest(path) or "")
                records[node] = replace(record, textures=record.textures | digests)
            scene.remember(records)
    return painted | {path for _, _, path, _ in uses}


def _load(scene: Scene, materials: list[tuple[Material, Path]]) -> None:
    """A host reads a material's files again whenever it is given it, so a passing triangle gets them all."""
    from tannery.shading.library import Shaders

    located: list[Material] = []
    for material, asset in materials:
        if material not in located:
            located.append(Shaders(asset).locate(material))
    triangle = Mesh(np.eye(3, dtype=np.float32), np.array([3], np.int32), np.arange(3, dtype=np.int32))
    piece = Piece("Reload", triangle, tuple(located))
    scene.host.delete([scene.host.write_piece(None, piece, None, None)])
    scene.refresh()


def _records(scene: Scene) -> list[Record]:
    return [held for record in scene.records.values() for held in (record, *record.clips.values())]


def _textures(record: Record) -> dict[str, Path]:
    return {name: paths.resolve(name, record.path.parent) for name in record.textures}
