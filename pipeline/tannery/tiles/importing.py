"""A level in a host's scene: each asset once, and an instance or a helper for all that the level places."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.assets.import_run import HasEdits, WouldLose, notify_kept
from tannery.assets.importer import Importer
from tannery.assets.scene import Scene
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.placing import Helper, Placement
from tannery.errors import TanneryError, as_tannery_error
from tannery.model import Piece
from tannery.model.asset import UniqueNames
from tannery.project import paths
from tannery.project.files import file_digest
from tannery.project.notifications import notify
from tannery.project.project import find_project
from tannery.project.source_control import warn_of_holders
from tannery.project.tracking import untracked
from tannery.tiles.kit import Art, Kit
from tannery.tiles.level import level_name
from tannery.tiles.level.checking import read_sound_kit
from tannery.tiles.level.model import Level
from tannery.tiles.level.placing import decal_asset
from tannery.tiles.level.reading import read_level_file
from tannery.tiles.placements import Picture, placements_of

# Apart from any level's folder, since levels share assets, and moving an asset is an edit of it.
KIT_FOLDER = ("Tile Kit",)
# With more, a host is too slow to work in.
MOST_PLACEMENTS = 50_000
_Plane = tuple[Piece, str | None]  # for decals, and the digest of its picture


def import_level(scene: Scene, path: Path) -> list[Path]:
    """Returns its assets. It changes all or nothing."""
    file = read_level_file(path)
    level, kit = file.level, read_sound_kit(file, untracked)
    _require_few_enough(level, kit, path)
    planes, own = _planes(level), _Placed(scene, path)
    try:
        with scene.host.transaction(f"Import {level_name(path)}"):
            known = set(scene.nodes)
            _import_assets(Scene(scene.host, scene.project, placed=False), kit)
            scene.refresh()
            shown = own.show_planes(planes)
            # A skeleton may be a character's too.
            if new := [
                node for node, info in scene.nodes.items() if node not in known and info.kind != "skeleton"
            ]:
                scene.host.put_away(new, KIT_FOLDER)
                for node in new:
                    scene.host.set_visible(node, False)
            meshes = _meshes(scene, kit)
            own.show(list(placements_of(level, kit, level_name(path), meshes, shown)), set(shown.values()))
    finally:
        scene.refresh()
    warn_of_holders(list(kit))
    return list(kit)


def _require_few_enough(level: Level, kit: Kit, path: Path) -> None:
    assets = [level.kit[placed.trile].asset for placed in level.triles.values()]
    assets += [art.asset for art in level.art]
    count = sum(len(kit[asset].parts) if asset else 1 for asset in assets) + len(level.decals)
    if count > MOST_PLACEMENTS:
        cause = f"it would be {count:,} objects in the scene, and the limit is {MOST_PLACEMENTS:,}"
        raise TanneryError(cause, path, fix="Split the level, or edit it in the Stage.")


def _planes(level: Level) -> dict[Picture, _Plane]:
    planes, names = {}, UniqueNames()
    for picture, decal in {(decal.image, decal.double_sided): decal for decal in level.decals}.items():
        name = names.take(f"{decal.image.stem} plane" + " on both sides" * decal.double_sided)
        planes[picture] = replace(decal_asset(decal).pieces[0], name=name), file_digest(decal.image)
    return planes


def _import_assets(scene: Scene, kit: Kit) -> None:
    """Unlike `import_files`, it passes over what is up to date, and a failure stops it."""
    digests: dict[Path, set[str | None]] = {}
    for record in scene.records.values():
        # A DNA's part is imported again, so that the next DNA leaves it.
        digests.setdefault(record.path, set()).add(None if record.from_dna else record.digest)
    for path in (path for path, art in kit.items() if digests.get(path) != {art.digest}):
        try:
            Importer(scene).import_file(gamex.read(path))
        except HasEdits:
            notify_kept(path)
        except WouldLose as error:
            notify("warning", error)
        except Exception as error:
            raise as_tannery_error(error, path, "imported") from error


def _meshes(scene: Scene, kit: Kit) -> dict[Path, dict[str, Node]]:
    """Of each asset, by the names of its file's pieces."""
    found: dict[Path, dict[str, Node]] = {path: {} for path in kit}
    for node, record in scene.records.items():
        is_mesh = scene.nodes[node].kind == "mesh" and node not in scene.levels
        if is_mesh and record.piece and record.path in found:
            found[record.path][record.piece] = node
    return {path: _paired(kit[path], nodes) for path, nodes in found.items()}


def _paired(art: Art, nodes: dict[str, Node]) -> dict[str, Node]:
    """A mesh that is alone in its file is the same mesh under any name, as it may be if it was kept."""
    is_alone = len(art.parts) == len(nodes) == 1
    return {art.parts[0][0].name: next(iter(nodes.values()))} if is_alone else nodes


class _Placed:
    """What earlier imports of one level left in the scene.

    A node's key has its level, its name and a digest of all else that the level says of it. So a node stays
    as the artist left it until the level changes it, and a renamed or copied one is the artist's for good.
    """

    def __init__(self, scene: Scene, path: Path) -> None:
        self._scene, project = scene, find_project(path)
        # The same for a teammate, who may open this scene.
        self._level = (paths.relative(path, project.root) if project else path.as_posix()).casefold()

    def _key(self, name: str, content: object) -> str:
        return json.dumps([self._level, name, hashlib.sha256(repr(content).encode()).hexdigest()[:16]])

    def _nodes(self) -> Iterator[tuple[str, Node]]:
        for node, info in self._scene.nodes.items():
            if info.placed and info.placed.startswith(json.dumps([self._level, info.name])[:-1]):
                yield info.placed, node

    def show_planes(self, planes: Mapping[Picture, _Plane]) -> dict[Picture, Node]:
        scene, shown, keys = self._scene, {}, {}
        present = {scene.nodes[node].name: node for _, node in self._nodes() if node in scene.shown_only}
        for picture, (piece, digest) in planes.items():
            node, key = present.get(piece.name), self._key(piece.name, digest)
            if node is None or scene.nodes[node].placed != key:
                node = scene.host.write_piece(node, piece, None, None)
                keys[node] = key
            shown[picture] = node
        if keys:
            scene.mark_as_placed(keys)
        return shown

    def show(self, placements: list[Placement], planes: set[Node]) -> None:
        scene = self._scene
        wanted = {self._key(each.name, _content(each)): each for each in placements}
        missing, stale = dict(wanted), []
        for key, node in self._nodes():
            if key in wanted and _source(wanted[key]) == scene.nodes[node].source:
                missing.pop(key, None)
            elif node not in planes:
                stale.append(node)
        if stale:
            scene.host.delete(stale)
        if missing:
            scene.host.place([replace(each, key=key) for key, each in missing.items()])


def _source(placement: Placement) -> Node | None:
    return None if isinstance(placement.source, Helper) else placement.source


def _content(placement: Placement) -> object:
    return placement.folder, (np.round(placement.transform, 6) + 0.0).tolist(), placement.properties
