"""The nodes that imports of one level have left in a scene, and bringing them up to date."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery.assets.placed_keys import key_for, level_of
from tannery.assets.scene import Scene
from tannery.dcc_helpers import Node
from tannery.dcc_helpers.placing import Helper, Placement
from tannery.errors import TanneryError
from tannery.model import Mesh, Piece
from tannery.model.fingerprint import fingerprint
from tannery.project import paths
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.project.project import find_project
from tannery.tiles.placements import Picture

Plane = tuple[Piece, str | None]  # for decals, and the digest of its picture


class PlacedNodes:
    def __init__(self, scene: Scene, path: Path) -> None:
        self._scene, self._path, project = scene, path, find_project(path)
        # The same for a teammate, who may open this scene.
        self._level = (paths.relative(path, project.root) if project else path.as_posix()).casefold()

    def _nodes(self) -> dict[Node, str]:
        """With their keys."""
        nodes = self._scene.nodes.items()
        return {node: info.placed for node, info in nodes if info.placed and level_of(info) == self._level}

    def show_planes(self, planes: Mapping[Picture, Plane]) -> dict[Picture, Node]:
        scene, shown, keys = self._scene, {}, {}
        present = {scene.nodes[node].name: node for node in self._nodes() if node in scene.shown_only}
        for picture, (piece, digest) in planes.items():
            node, key = present.get(piece.name), key_for(self._level, piece.name, digest)
            if node is None or scene.nodes[node].placed != key:
                node = scene.host.write_piece(node, self._with_edits(node, piece, picture[0]), None, None)
                keys[node] = key
            shown[picture] = node
        if keys:
            scene.mark_as_placed(keys)
        return shown

    def _with_edits(self, node: Node | None, plane: Piece, image: Path) -> Piece:
        """A plane is written again only to show its picture's new pixels."""
        if node is None:
            return plane
        own = self._scene.host.read_piece(node, None)
        textures = (each for material in own.materials if material for each in material.textures.values())
        return own if any(each.image.path == image for each in textures) else replace(plane, mesh=own.mesh)

    def show(self, placements: list[Placement], planes: Collection[Node]) -> None:
        scene = self._scene
        wanted = {key_for(self._level, each.name, _content(each)): each for each in placements}
        self._relink(set(map(_source, placements)) - {None})
        missing, stale = dict(wanted), []
        for node, key in self._nodes().items():
            if key in wanted and (
                self._adrift_with(node) or _source(wanted[key]) == scene.nodes[node].source
            ):
                missing.pop(key, None)
            elif node not in planes and node not in scene.adrift:
                stale.append(node)
        # Deleting a plane would delete the artist's copies of its decals.
        gone = set(stale)
        used = {info.source for node, info in scene.nodes.items() if node not in gone}
        stale = [node for node in stale if node not in used]
        adrift = [node for node in self._nodes() if node not in gone and self._adrift_with(node)]
        if stale:
            scene.host.delete(stale)
        if missing:
            scene.host.place([replace(each, key=key) for key, each in missing.items()])
        if adrift:
            cause = f"{counted(len(adrift), 'placement')} kept a mesh that is not the asset's, such as "
            cause += f"'{scene.nodes[adrift[0]].name}'"
            fix = "To show the asset there, delete them and import the level again."
            notify("warning", TanneryError(cause, self._path, fix=fix))

    def _adrift_with(self, node: Node) -> Node | None:
        """The placed node whose mesh it shows, be that itself."""
        holder = self._scene.nodes[node].source or node
        return holder if holder in self._scene.adrift else None

    def _relink(self, sources: Iterable[Node]) -> None:
        """Nodes that have lost their source follow a new one that looks the same. Others hold edits."""
        scene = self._scene
        if not (holders := set(map(self._adrift_with, self._nodes())) - {None}):
            return
        by_look, users = {self._look(source): source for source in sources}, defaultdict(list)
        for node in scene.nodes:
            users[self._adrift_with(node)].append(node)
        for holder in holders:
            if (source := by_look.get(self._look(holder))) is not None:
                scene.host.relink(users[holder], source)
        scene.refresh()

    def _look(self, node: Node) -> str:
        piece = self._scene.host.read_piece(node, None)
        return fingerprint([piece.materials, *map(_shared_part, filter(None, (piece.mesh, piece.evaluated)))])


def _shared_part(mesh: Mesh) -> object:
    """Maya and 3ds Max keep the rest in notes on the source, which its instances lack."""
    return replace(mesh, uv_sets={}, flat_faces=None, properties={}), list(mesh.uv_sets.values())


def _source(placement: Placement) -> Node | None:
    return None if isinstance(placement.source, Helper) else placement.source


def _content(placement: Placement) -> object:
    return placement.folder, (np.round(placement.transform, 6) + 0.0).tolist(), placement.properties
