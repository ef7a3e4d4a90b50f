"""The faces that subparts name, on every level of detail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np

from tannery.errors import TanneryError, suggest
from tannery.geometry.editing import transformed
from tannery.geometry.skinning import strongest, world_matrices
from tannery.geometry.topology import corner_faces, face_starts
from tannery.geometry.transfer import carried_faces
from tannery.model import Array, Asset, Mesh, Piece, Skeleton
from tannery.project.notifications import notify
from tannery.wolfskin import SolvedMesh
from tannery.wolfskin.regions import PAINTS, Faces

# Where a height is that of an edge loop, rounding must not decide on which side the loop is.
_HEIGHT_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class PlacedMesh:
    """One mesh of an asset, with what it takes to find faces on it."""

    mesh: Mesh
    materials: tuple[str | None, ...]
    world: Array
    joint: str | None  # the one that a rigid mesh hangs from
    renames: dict[str, str]

    def lacks(self, faces: Faces) -> bool:
        return bool(
            (faces.material and faces.material not in self.materials)
            or (faces.group and not (self.mesh.groups and faces.group in self.mesh.groups.names))
            or (faces.color_set and faces.color_set not in self.mesh.color_sets)
            or (faces.joints and not self.joints)
        )

    @property
    def joints(self) -> Sequence[str]:
        return self.mesh.skin.names if self.mesh.skin else [self.joint] if self.joint else []

    def corners(self, faces: Faces) -> Array:
        """(C,) those that meet every condition."""
        mesh = self.mesh
        if self.lacks(faces):
            return np.zeros(len(mesh.corner_vertices), bool)
        found: Array = self._vertices(faces)[mesh.corner_vertices]
        if faces.material:
            slots = np.zeros_like(mesh.face_sizes) if mesh.face_materials is None else mesh.face_materials
            named = [slot for slot, name in enumerate(self.materials) if name == faces.material]
            found &= np.isin(slots, named)[corner_faces(mesh.face_sizes)]
        if faces.color_set:
            colors = mesh.color_sets[faces.color_set]
            painted = ((colors.values[:, :3] >= 0.5) == PAINTS[faces.color]).all(axis=1)
            found &= painted[mesh.corner_vertices] if colors.domain == "vertex" else painted
        return found

    def _vertices(self, faces: Faces) -> Array:
        mesh = self.mesh
        heights = mesh.positions @ self.world[1, :3] + self.world[1, 3]
        found = np.ones(mesh.vertex_count, bool)
        if faces.above is not None:
            found &= heights >= faces.above - _HEIGHT_TOLERANCE
        if faces.below is not None:
            found &= heights <= faces.below + _HEIGHT_TOLERANCE
        if faces.group and (groups := mesh.groups):
            members = (groups.groups == groups.names.index(faces.group)) & (groups.values >= 0.5)
            found &= np.bincount(groups.vertices[members], minlength=mesh.vertex_count) > 0
        if faces.joints:
            named = np.array([_is_among(joint, faces.joints, self.renames) for joint in self.joints])
            if mesh.skin:
                # By the strongest joint, so that a vertex between two regions is in one of them.
                joints, weights = strongest(mesh.skin, mesh.vertex_count, 1)
                named = named[joints[:, 0]] & (weights[:, 0] > 0)
            found &= named
        return found

    def hidden(self, lost: Sequence[Faces], model: PlacedMesh) -> Array:
        """(F,) a mesh without one of `model`'s marks, as a hand-made LOD may be, follows its surface."""
        if not len(self.mesh.face_sizes):
            return np.zeros(0, bool)
        if len(model.mesh.face_sizes) and any(self.lacks(faces) and not model.lacks(faces) for faces in lost):
            source, target = (transformed(placed.mesh, placed.world) for placed in (model, self))
            return carried_faces(model.hidden(lost, model), source, target)
        corners = np.any([self.corners(faces) for faces in lost], axis=0)
        # A face across the border stays, so that no gap opens there.
        hidden: Array = np.logical_and.reduceat(corners, face_starts(self.mesh.face_sizes))
        return hidden


def _is_among(joint: str, patterns: Sequence[str], renames: dict[str, str]) -> bool:
    names = [joint, *(former for former, present in renames.items() if present == joint)]
    return any(name == pattern or fnmatchcase(name, pattern) for name in names for pattern in patterns)


def placed_levels(asset: Asset) -> Iterator[tuple[Piece, PlacedMesh, PlacedMesh]]:
    """Each level that has a mesh, with its own cage and with that of its LOD 0."""
    worlds, renames = world_matrices(asset), asset.skeleton.renames if asset.skeleton else {}
    joints: dict[str | None, str | None] = {}
    for piece in asset.pieces:
        joint = joints[piece.name] = piece.joint or joints.get(piece.parent)
        if not piece.mesh:
            continue
        first = PlacedMesh(piece.mesh, piece.slot_names, worlds[piece.name], joint, renames)
        yield piece, first, first
        for level in (lod.piece for lod in piece.lods):
            if level.mesh:
                world = first.world @ level.transform
                yield level, PlacedMesh(level.mesh, level.slot_names, world, joint, renames), first


def hidden_faces(asset: Asset, lost: Sequence[Faces]) -> dict[Mesh, Array]:
    """(F,) for each mesh of the asset: cages, what modifiers make of them, and LODs."""
    hidden = {}
    for level, cage, first in placed_levels(asset) if lost else ():
        hidden[cage.mesh] = cage.hidden(lost, first)
        if level.evaluated:
            hidden[level.evaluated] = replace(cage, mesh=level.evaluated).hidden(lost, first)
    return hidden


def lost_faces(asset: Asset, solved: SolvedMesh) -> dict[Mesh, Array]:
    """As `hidden_faces`, with a warning for each lost subpart that names none."""
    for lost in solved.hidden:
        if problem := faces_problem(asset, lost.faces):
            cause = f"nothing is hidden in the region '{lost.region}': {problem[0]}"
            notify("warning", TanneryError(cause, solved.path, fix=problem[1]))
    return hidden_faces(asset, [lost.faces for lost in solved.hidden])


def faces_problem(asset: Asset, faces: Faces) -> tuple[str, str] | None:
    """The cause and the fix, if the asset has no such faces."""
    hidden = hidden_faces(asset, [faces])
    if any(hidden[piece.final_mesh].any() for piece in asset.pieces if piece.final_mesh):
        return None
    meshes = [cage for _, cage, first in placed_levels(asset) if cage is first]
    groups = [name for placed in meshes if placed.mesh.groups for name in placed.mesh.groups.names]
    for what, wanted, names in (
        ("material", faces.material, [name for placed in meshes for name in placed.materials if name]),
        ("vertex group", faces.group, groups),
        ("colour set", faces.color_set, [name for placed in meshes for name in placed.mesh.color_sets]),
    ):
        if wanted and wanted not in names:
            fix = suggest(wanted, dict.fromkeys(names)) if names else "Add it, and export the mesh."
            return f"the mesh has no {what} '{wanted}'", fix
    if faces.joints and not any(placed.corners(Faces(joints=faces.joints)).any() for placed in meshes):
        joints = dict.fromkeys(joint for placed in meshes for joint in placed.joints)
        fix = suggest(faces.joints[0], joints) if joints else "Name its faces in another way."
        return f"no vertex follows {' or '.join(faces.joints)} more than any other joint", fix
    return f"no whole face has {faces}", "Widen the subpart, or remove it."


def unknown_joints(skeleton: Skeleton, faces: Faces) -> Iterator[tuple[str, str]]:
    """The cause and the fix for each slip among several names, which leaves a part of the subpart showing."""
    for pattern in faces.joints:
        if not any(_is_among(joint, [pattern], skeleton.renames) for joint in skeleton.joints):
            yield f"the skeleton has no joint '{pattern}'", suggest(pattern, skeleton.joints)
