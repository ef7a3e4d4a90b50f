"""Any .gamex.glb, .glb or .gltf as an asset."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tannery.errors import TanneryError
from tannery.gamex import bind_pose, instancing, lods, spec
from tannery.gamex.clips import Target, read_clip
from tannery.gamex.document import Corrupt, Document
from tannery.gamex.hierarchy import Hierarchy
from tannery.gamex.lod_reader import with_lods
from tannery.gamex.piece_reader import PieceReader
from tannery.gamex.rig_groups import RigGroup, rig_groups
from tannery.gamex.rig_reader import read_rig
from tannery.model import Array, Asset, Clip, Json, Piece, Skeleton
from tannery.model.asset import UniqueNames
from tannery.project.files import digest, read_bytes

_KNOWN_EXTENSIONS = {
    spec.EXTENSION,
    lods.EXTENSION,
    instancing.EXTENSION,
    "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
}


@dataclass(frozen=True)
class AssetFile:
    path: Path
    asset: Asset
    digest: str
    version: int | None  # of the extension; None for plain glTF
    notes: tuple[str, ...]  # what another tool changed, and what could not be read


@dataclass(frozen=True)
class SceneFile:
    scenes: tuple[Asset, ...]  # one for each independent rig, and one for the rest if there are several
    notes: tuple[str, ...]
    errors: tuple[TanneryError, ...]  # one for each mesh or clip that is left out


def read(path: Path, folder: Path | None = None) -> AssetFile:
    """Links start from `folder`; it differs from the file's own for a backup."""
    data = read_bytes(path, spec.MAX_FILE_BYTES)
    document = Document(data, path, folder or path.parent)
    with document.at("the file's header"):
        version = _check_versions(document)
    with document.at("the node tree"):
        reader = _FileReader(document, None)
        everything = RigGroup(list(range(len(document.items("skins")))), reader.hierarchy.order)
        asset = _SceneReader(reader, everything).read(reader.animations)
    return AssetFile(path, asset, digest(data), version, tuple(document.notes))


def read_scenes(path: Path) -> SceneFile:
    """All that is sound in a file that is to be split into assets."""
    document = Document(read_bytes(path, spec.MAX_FILE_BYTES), path, path.parent)
    with document.at("the file's header"):
        _check_versions(document)
    errors: list[TanneryError] = []
    with document.at("the node tree"):
        reader = _FileReader(document, errors)
        scenes = tuple(reader.read_each_rig())
    return SceneFile(scenes, tuple(document.notes), tuple(errors))


def _check_versions(document: Document) -> int | None:
    tree, path = document.tree, document.path
    if not str(tree["asset"]["version"]).startswith("2."):
        raise TanneryError(
            f"this is glTF {tree['asset']['version']}, not glTF 2", path, fix="Export it as glTF 2.0."
        )
    for name in tree.get("extensionsRequired", []):
        if name not in _KNOWN_EXTENSIONS and not name.startswith(("KHR_materials_", "KHR_lights_")):
            raise TanneryError(
                f"the file needs the glTF extension {name}", path, fix="Export it again without that."
            )
    if unknown := [name for name in tree.get("extensionsUsed", []) if name not in _KNOWN_EXTENSIONS]:
        document.note(f"these glTF extensions are not kept: {', '.join(unknown)}")
    if any(lods.EXTENSION in material.get("extensions", {}) for material in tree.get("materials", [])):
        document.note("the LODs of materials are not kept")
    if tree.get("cameras"):
        document.note("cameras are not kept")
    source = spec.source_of(tree)
    if not source:
        if spec.is_gamex_name(path):
            document.note(
                f"another tool saved it without the {spec.EXTENSION} extension, so it is read as plain glTF"
            )
        return None
    version = source["version"]
    if type(version) is not int or version < 1:
        raise ValueError(f"{version!r} is not a version")
    if version > spec.VERSION:
        cause = f"this is Gamex version {version}, and this Tannery reads up to {spec.VERSION}"
        raise TanneryError(cause, path, spec.EXTENSION, "Update Tannery.")
    return version


class _FileReader:
    """What all of a file's scenes share. Given `errors`, it collects corrupt parts instead of raising."""

    def __init__(self, document: Document, errors: list[TanneryError] | None) -> None:
        self.document = document
        self._errors = errors
        instancing.expand(document)
        self.hierarchy = Hierarchy(document)
        self.source = spec.source_of(document.tree)
        self.as_written = bool(self.source) and self.source.get("crc") == self._checksum()
        self.skeleton_source = dict(self.source.get("skeleton", {}))
        if self.source and not self.as_written:
            document.note(
                "another tool changed its nodes, joints or material assignment; its values are used"
            )
            self.skeleton_source.pop("transform", None)
        self.animated = {
            channel["target"].get("node")
            for animation in document.items("animations")
            for channel in animation["channels"]
            if channel["target"]["path"] != "weights"
        }
        clip_names = UniqueNames()
        self.animations = {
            clip_names.take(str(item.get("name") or f"Clip_{number}")): item
            for number, item in enumerate(document.items("animations"), 1)
        }
        self.pieces = PieceReader(document, self.as_written)

    @contextmanager
    def part(self, place: str) -> Iterator[None]:
        try:
            with self.document.at(place):
                yield
        except Corrupt as error:
            if self._errors is None:
                raise
            self._errors.append(error)

    def read_each_rig(self) -> Iterator[Asset]:
        groups = rig_groups(self.document, self.hierarchy, self.animated)
        if len(groups) == 1:
            yield _SceneReader(self, groups[0]).read(self.animations)
            return
        # It describes the one skeleton that the file had before another tool added to it.
        self.skeleton_source = {}
        channels: dict[int, list[tuple[str, Json]]] = defaultdict(list)
        for name, item in self.animations.items():
            for channel in item["channels"]:
                channels[channel["target"].get("node")].append((name, channel))
        names = UniqueNames()
        for group in groups:
            shares: dict[str, Json] = {}
            for name, channel in (entry for node in group.nodes for entry in channels[node]):
                share = shares.setdefault(
                    name, {"samplers": self.animations[name]["samplers"], "channels": []}
                )
                share["channels"].append(channel)
            scene = _SceneReader(self, group).read(shares)
            skeleton = scene.skeleton and replace(scene.skeleton, name=names.take(scene.skeleton.name))
            yield replace(scene, skeleton=skeleton)

    def _checksum(self) -> int:
        skins = (skin for skin in self.document.items("skins") if "inverseBindMatrices" in skin)
        binds = [self.document.accessor(skin["inverseBindMatrices"]) for skin in skins]
        return spec.scene_checksum(self.document.tree, binds)


class _SceneReader:
    def __init__(self, file: _FileReader, group: RigGroup) -> None:
        self.file = file
        self.document, self.hierarchy, self.as_written = file.document, file.hierarchy, file.as_written
        self.nodes = group.nodes
        self.rig = read_rig(self.document, self.hierarchy, group.skins, file.animated, file.skeleton_source)
        self.joints = self.rig.joints if self.rig else {}

    def read(self, animations: dict[str, Json]) -> Asset:
        pieces = self._read_pieces()
        clips = self._read_clips(pieces, animations)
        skeleton = self.rig.skeleton if self.rig else None
        if skeleton and not self.as_written:
            saved, skeleton = skeleton, self._fit_to_rest(skeleton, pieces)
            clips = [bind_pose.holding_saved_pose(clip, saved, skeleton) for clip in clips]
        pieces = with_lods(self.document, self.hierarchy, pieces, self.as_written, self.file.pieces.altered)
        uri = self.file.skeleton_source.get("uri")
        skeleton_path = self.document.linked_path(uri) if uri and skeleton else None
        return Asset(
            spec.asset_name(self.document.path), tuple(pieces.values()), skeleton, skeleton_path, tuple(clips)
        )

    def _read_pieces(self) -> dict[int, Piece]:
        document, hierarchy = self.document, self.hierarchy
        pieces: dict[int, Piece] = {}
        names = UniqueNames()
        for index in self._piece_nodes():
            node, above = document.item("nodes", index), hierarchy.parents.get(index, -1)
            name = names.take(self._name(node))
            # What is left of a corrupt mesh still places its children.
            piece = Piece(name, transform=hierarchy.local[index])
            with self.file.part(f"node '{name}'"):
                piece = self.file.pieces.read(node, name, hierarchy.local[index], self._skin_joints(node))
            if piece.is_skinned:
                piece = piece if self.as_written else replace(piece, transform=np.eye(4))
            elif index in self.joints:
                piece = replace(piece, joint=self.joints[index], transform=np.eye(4))
            elif above in self.joints:
                piece = replace(piece, joint=self.joints[above])
            elif above in pieces and (self.as_written or not pieces[above].is_skinned):
                piece = replace(piece, parent=pieces[above].name)
            elif not self.as_written:
                piece = replace(piece, transform=hierarchy.world[index])
            pieces[index] = piece
        return pieces

    def _piece_nodes(self) -> list[int]:
        """Ours, or else the nodes that have a mesh or a rigid mesh below them."""
        hierarchy = self.hierarchy
        nodes = {index: self.document.item("nodes", index) for index in self.nodes}
        ours = {index for index, node in nodes.items() if spec.EXTENSION in node.get("extensions", {})}
        holders: set[int | None] = set()
        for index, node in reversed(nodes.items()):
            if index not in self.joints and (index in holders or ("mesh" in node and "skin" not in node)):
                holders.add(hierarchy.parents.get(index))
        groups = holders - self.joints.keys()
        return [index for index, node in nodes.items() if "mesh" in node or index in ours or index in groups]

    def _name(self, node: Json) -> str:
        mesh = self.document.item("meshes", node["mesh"]) if "mesh" in node else {"name": "Group"}
        return str(node.get("name") or mesh.get("name") or spec.asset_name(self.document.path))

    def _skin_joints(self, node: Json) -> list[str]:
        nodes = self.document.item("skins", node["skin"])["joints"] if "skin" in node else []
        return [self.joints[joint] for joint in nodes]

    def _read_clips(self, pieces: dict[int, Piece], animations: dict[str, Json]) -> list[Clip]:
        targets = {index: [Target("joint", name)] for index, name in self.joints.items()}
        if self.rig and self.rig.root is not None:
            targets[self.rig.root] = [Target("skeleton", "")]
        # A LOD's channels are copies of LOD 0's.
        levels = {level for ids in self.hierarchy.lods.values() for level in ids}
        for index, piece in ((index, piece) for index, piece in pieces.items() if index not in levels):
            shapes = tuple(piece.final_mesh.shapes) if piece.final_mesh else ()
            moves = index not in self.joints and not piece.is_skinned
            targets.setdefault(index, []).append(Target("piece", piece.name, shapes, moves))
        clips = []
        for name, item in animations.items():
            with self.file.part(f"animation '{name}'"):
                clips.append(read_clip(self.document, item, name, targets))
        return [clip for clip in clips if clip.tracks]

    def _fit_to_rest(self, skeleton: Skeleton, pieces: dict[int, Piece]) -> Skeleton:
        bindings = {
            index: bind_pose.Binding(
                piece.final_mesh, self._inverse_binds(index), self.hierarchy.world[index]
            )
            for index, piece in pieces.items()
            if piece.final_mesh and piece.final_mesh.skin and "skin" in self.document.item("nodes", index)
        }
        skeleton = bind_pose.in_bind_pose(skeleton, list(bindings.values()))
        for index, binding in bindings.items():
            mesh, unbent = bind_pose.fitted(binding, skeleton)
            if mesh is not binding.mesh:
                pieces[index] = replace(pieces[index], mesh=mesh, evaluated=None, host_data={})
            if not unbent:
                self.document.note(
                    f"'{pieces[index].name}' was bound in a pose of its own, and is bent to the others'"
                )
        return skeleton

    def _inverse_binds(self, index: int) -> dict[str, Array]:
        node = self.document.item("nodes", index)
        skin, joints = self.document.item("skins", node["skin"]), self._skin_joints(node)
        if "inverseBindMatrices" not in skin:
            return dict.fromkeys(joints, np.eye(4))
        columns = self.document.floats(skin["inverseBindMatrices"], 16)[: len(joints)].astype(np.float64)
        if len(columns) < len(joints) or not np.isfinite(columns).all():
            raise ValueError("a skin lacks a finite inverse bind matrix for each joint")
        return dict(zip(joints, columns.reshape(-1, 4, 4).transpose(0, 2, 1), strict=True))
