"""The host's scene, seen as assets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tannery import gamex
from tannery.assets.file_cache import FileCache
from tannery.assets.lod_notes import LodNote, named_levels, noted_levels
from tannery.assets.placed_keys import level_of
from tannery.assets.records import Record
from tannery.dcc_helpers import Host, Node
from tannery.dcc_helpers.interface import depth
from tannery.lods.naming import stem_and_level
from tannery.model import Json
from tannery.project.project import Project, project_for
from tannery.project.settings import Settings


@dataclass(frozen=True)
class SceneAsset:
    """The nodes of one file, or of a file to be. A skeleton is an asset with no pieces."""

    name: str
    path: Path | None
    pieces: tuple[Node, ...]  # parents first, and LODs last
    skeleton: Node | None

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.pieces or (self.skeleton,)


class Scene:
    def __init__(self, host: Host, project: Project | None, *, placed: bool = True) -> None:
        """Without `placed`, it is quicker beside a level, but may lack that level's nodes."""
        self._placed = placed
        self.host = host
        self.project = project
        self.files = FileCache()
        self.refresh()

    def refresh(self) -> None:
        self.nodes = self.host.nodes(placed=self._placed)
        self._metadata = self.host.metadata()
        self.shown_only = {node: data["placed"] for node, data in self._metadata.items() if "placed" in data}
        # Placed nodes whose mesh is no asset's: they were made unique, or their source was deleted.
        self.adrift = {node for node, info in self.nodes.items() if info.placed and info.kind == "mesh"}
        for node in (node for node in self.adrift if level_of(self.nodes[node])):
            self.nodes[node] = replace(self.nodes[node], kind="other")
        for node, key in self.shown_only.items():
            self.nodes[node] = replace(self.nodes[node], kind="other", placed=key)
        records = {
            node: Record.from_json(data["asset"], self.project)
            for node, data in self._metadata.items()
            if data.get("asset")
        }
        self.lod_notes = {
            node: LodNote.from_json(data["lod"]) for node, data in self._metadata.items() if data.get("lod")
        }
        noted = noted_levels(self.lod_notes)
        # Levels whose LOD 0 was deleted, and the files that they were in. They are part of no asset.
        self.orphans = {
            node: records.pop(node).path if node in records else None
            for node, note in self.lod_notes.items()
            if note.level and node not in noted
        }
        # Copies from other scenes can meet in one. The one with the file's name wins; the others are new.
        owners: dict[tuple[Path, str | None], Node] = {}
        for node, record in records.items():
            name = record.piece or gamex.asset_name(record.path)
            if (record.path, record.piece) not in owners or self.nodes[node].name == name:
                owners[record.path, record.piece] = node
        self.records = {node: records[node] for node in owners.values()}
        self._children: dict[Node, list[Node]] = defaultdict(list)
        for node, info in self.nodes.items():
            self._children[info.parent].append(node)
        named = named_levels(self.nodes, noted, set(self._children))
        # The base and the number of each level. A mesh with a file of its own is no other's level.
        self.levels = noted | {
            node: (base, level)
            for node, (base, level) in named.items()
            if self.path_of(node) in (None, self.path_of(base))
        }

    def former_root(self, node: Node) -> Path | None:
        """The project's folder when the node's record was stored, if that was another."""
        stored = self._metadata[node]["asset"]
        if not stored["path_in_project"] or Path(stored["path"]) == self.records[node].path:
            return None
        return Path(stored["path"][: -len(stored["path_in_project"])])

    def remember(self, records: Mapping[Node, Record]) -> None:
        self._store("asset", {node: record.to_json(self.project) for node, record in records.items()})
        self.records |= records

    def mark_as_placed(self, keys: Mapping[Node, str]) -> None:
        """For meshes that are only shown, such as a decal's plane: as placements, they are never assets."""
        self._store("placed", keys)
        self.refresh()

    def note_lods(self, notes: Mapping[Node, LodNote | None]) -> None:
        if notes:
            self._store("lod", {node: note.to_json() if note else None for node, note in notes.items()})
            self.refresh()

    def _store(self, key: str, values: Mapping[Node, Json | str | None]) -> None:
        changes = {node: self._metadata.get(node, {}) | {key: value} for node, value in values.items()}
        for node in changes.keys() & self.orphans.keys() if key == "lod" else ():
            changes[node].pop("asset", None)
        self.host.set_metadata(changes)
        self._metadata = self._metadata | changes

    def levels_of(self, base: Node) -> list[Node]:
        """From LOD 1 on."""
        found = [node for node, (owner, _) in self.levels.items() if owner == base]
        return sorted(found, key=lambda node: (self.levels[node][1], self.nodes[node].name))

    def base_of(self, node: Node) -> Node:
        """The node itself, unless it is a level of another."""
        return self.levels[node][0] if node in self.levels else node

    def path_of(self, node: Node) -> Path | None:
        """The file that exporting the node writes, if it has one yet."""
        record = self.records.get(node)
        return record.path if record and not record.plain else None

    def settings_for(self, asset: SceneAsset) -> Settings:
        project = project_for(asset.path) if asset.path else self.project
        return project.settings if project else Settings()

    def parent_in(self, asset: SceneAsset, node: Node) -> Node | None:
        info = self.nodes[node]
        is_piece = info.parent in asset.pieces and info.parent not in self.levels
        return info.parent if is_piece and not info.skinned else None

    def has_children(self, node: Node) -> bool:
        return bool(self._children[node])

    def skeleton_at(self, path: Path) -> Node | None:
        return next(
            (node for node, record in self.records.items() if record.path == path and record.piece is None),
            None,
        )

    def asset_at(self, path: Path) -> SceneAsset | None:
        """What came from that file, be it plain glTF."""
        pieces = [
            node for node, record in self.records.items() if record.path == path and record.piece is not None
        ]
        if not pieces:
            skeleton = self.skeleton_at(path)
            return None if skeleton is None else SceneAsset(gamex.asset_name(path), path, (), skeleton)
        return self._asset(
            gamex.asset_name(path), path, pieces if self.records[pieces[0]].plain else self._with_new(pieces)
        )

    def recorded_assets(self) -> list[SceneAsset]:
        paths = dict.fromkeys(record.path for record in self.records.values())
        return [asset for path in paths if (asset := self.asset_at(path))]

    def assets_of(self, nodes: Iterable[Node]) -> list[SceneAsset]:
        """The assets that exporting these nodes concerns, skeletons first. A chosen group is one asset."""
        chosen = [
            self.base_of(node) for node in nodes if node in self.nodes and self.nodes[node].kind != "other"
        ]
        groups = {node for node in chosen if self.nodes[node].kind == "group"}
        found: dict[Node | Path, SceneAsset | None] = {}
        for node in chosen:
            root = self._root(node, groups)
            path, info = self.path_of(root), self.nodes[root]
            if (path or root) in found:
                continue
            if path:
                found[path] = self.asset_at(path)
            elif info.kind == "skeleton":
                found[root] = SceneAsset(info.name, None, (), root)
            else:
                pieces = self._with_new([root])
                has_mesh = any(self.nodes[piece].kind == "mesh" for piece in pieces)
                name = stem_and_level(info.name)[0] if self.levels_of(root) else info.name
                found[root] = self._asset(name, None, pieces) if has_mesh else None
        return sorted(filter(None, found.values()), key=lambda asset: bool(asset.pieces))

    def _root(self, node: Node, groups: set[Node]) -> Node:
        """A new piece belongs to the group above it, if that is an asset or has been chosen to be one."""
        root = current = node
        while not self.path_of(current) and self._is_loose_piece(current):
            current = self.nodes[current].parent
            if current not in self.nodes:
                break
            if self.nodes[current].kind == "group" and (current in groups or self.path_of(current)):
                root = current
        return root

    def _is_loose_piece(self, node: Node) -> bool:
        info = self.nodes[node]
        is_level = node in self.levels or node in self.orphans
        return info.kind in ("mesh", "group") and not (info.skinned or is_level or self.path_of(node))

    def _with_new(self, pieces: list[Node]) -> list[Node]:
        """And whatever hangs below a group among them and belongs to no other asset, and all LODs."""
        members = list(pieces)
        waiting = [node for node in pieces if self.nodes[node].kind == "group"]
        while waiting:
            children = [child for child in self._children[waiting.pop()] if self._is_loose_piece(child)]
            members += children
            waiting += children
        members += [node for node, (base, _) in self.levels.items() if base in members]
        return list(dict.fromkeys(members))

    def _asset(self, name: str, path: Path | None, pieces: list[Node]) -> SceneAsset:
        ordered = sorted(
            pieces, key=lambda node: (node in self.levels, depth(self.nodes, node), self.nodes[node].name)
        )
        skeleton = next((self.nodes[node].skeleton for node in ordered if self.nodes[node].skeleton), None)
        return SceneAsset(name, path, tuple(ordered), skeleton)
