"""An asset as a build has it: without the faces that it loses."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tannery.character.deformation.markings import without_markings
from tannery.character.subparts import PlacedMesh, lost_faces, placed_levels
from tannery.geometry.clipping import clipped
from tannery.geometry.closest import closest_points
from tannery.geometry.editing import only_faces
from tannery.geometry.normals import corner_normals
from tannery.geometry.topology import corner_edges, corner_faces
from tannery.geometry.transforms import transform_points
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Asset, Mesh, Piece, Shape
from tannery.wolfskin import Faces, SolvedMesh

_SLACK = 0.001  # of a mesh's size: a level may reach this far past LOD 0
_HALVINGS = 6
# A shape, since every cut keeps those in step. No host allows this name.
_OFFSETS = "\0offsets"


def either(first: Mapping[Mesh, Array], second: Mapping[Mesh, Array]) -> dict[Mesh, Array]:
    """The faces that either one flags."""
    return {**first, **second} | {mesh: first[mesh] | second[mesh] for mesh in first if mesh in second}


def paired(asset: Asset, solved: SolvedMesh, covered: Mapping[Mesh, Array] | None = None) -> Asset:
    """`covered` flags more faces to drop: skin under clothes."""
    hidden = lost_faces(asset, solved)
    if hidden or covered:
        left = without_faces(asset, either(hidden, covered or {}))
        asset = _ending_alike(left, asset, hidden, [s.faces for s in solved.hidden]) if hidden else left
    # Engines multiply a mesh's colour by its first colour set.
    return _without_color_sets(asset, solved.marking_colors) if solved.marking_colors else asset


def trimmed(
    neutral: Asset,
    shaped: Asset,
    solved: SolvedMesh,
    covered: Mapping[Mesh, Array],
    tucks: Mapping[Mesh, Array],
) -> Asset:
    """`shaped` without the faces that `neutral` loses, so that no slider moves a subpart's border.

    `tucks` (V, 3) are added to the positions, and leave the shading as it is.
    """
    riding = {}
    for before, after in zip(neutral.levels(), shaped.levels(), strict=True):
        if (source := before.final_mesh) and (mesh := after.final_mesh):
            offsets = Shape(mesh.positions - source.positions + tucks.get(source, np.float32(0)))
            normals = corner_normals(mesh) if offsets.deltas.any() else mesh.normals
            riding[source] = replace(
                mesh, positions=source.positions, normals=normals, shapes=mesh.shapes | {_OFFSETS: offsets}
            )

    def landed(level: Piece) -> Piece:
        if not (mesh := level.final_mesh):
            return level
        shapes = dict(mesh.shapes)
        positions = (mesh.positions + shapes.pop(_OFFSETS).deltas).astype(np.float32)
        return replace(level, mesh=replace(mesh, positions=positions, shapes=shapes), evaluated=None)

    pieces = tuple(piece.with_meshes(lambda mesh: riding.get(mesh, mesh)) for piece in neutral.pieces)
    flags = {riding[mesh]: faces for mesh, faces in covered.items() if mesh in riding}
    left = paired(replace(shaped, pieces=pieces), solved, flags)
    return without_markings(replace(left, pieces=tuple(piece.with_levels(landed) for piece in left.pieces)))


def without_faces(asset: Asset, hidden: dict[Mesh, Array]) -> Asset:
    """For engines: the cages go. So does a level with no face left, and a piece that nothing else needs."""

    def remainder(level: Piece) -> Piece:
        mesh = level.final_mesh
        if mesh is None or mesh not in hidden or not hidden[mesh].any():
            return level
        if hidden[mesh].all():
            return replace(level, mesh=None, evaluated=None, materials=(), lods=())
        return replace(level, mesh=only_faces(mesh, ~hidden[mesh]), evaluated=None)

    pieces: list[Piece] = []
    emptied = set()
    for piece in reversed(asset.pieces):
        left = piece.with_levels(remainder)
        left = replace(left, lods=tuple(lod for lod in left.lods if lod.piece.mesh and left.mesh))
        if piece.mesh and not left.mesh:
            emptied.add(piece.name)
        if piece.name not in emptied or any(other.parent == piece.name for other in pieces):
            pieces.append(left)
    clips = (
        replace(clip, tracks=tuple(t for t in clip.tracks if t.path != "shape" or t.target not in emptied))
        for clip in asset.clips
    )
    return replace(asset, pieces=tuple(reversed(pieces)), clips=tuple(clips))


def _ending_alike(left: Asset, whole: Asset, hidden: dict[Mesh, Array], lost: Sequence[Faces]) -> Asset:
    """Cuts each LOD where LOD 0 ends. Its long faces would otherwise reach far into what covers them."""
    cut = {}
    for level, placed, first in placed_levels(left):
        if placed is first:
            model = (whole.piece(level.name) or level).final_mesh
        elif model and level.final_mesh and hidden[model].any():
            corners = triangulate(model)
            triangles = transform_points(first.world, model.positions)[model.corner_vertices[corners]]
            is_lost = hidden[model][corner_faces(model.face_sizes)[corners[:, 0]]]
            placed = replace(placed, mesh=level.final_mesh)
            if mesh := _cut_back(placed, lost, triangles[~is_lost], triangles[is_lost]):
                cut[level.name] = replace(level, mesh=mesh, evaluated=None)
    pieces = (piece.with_levels(lambda level: cut.get(level.name, level)) for piece in left.pieces)
    return replace(left, pieces=tuple(pieces))


def _cut_back(level: PlacedMesh, lost: Sequence[Faces], kept: Array, dropped: Array) -> Mesh | None:
    """`kept` and `dropped` (T, 3, 3) are LOD 0's triangles, in the world. None if there is no cut."""
    mesh, slack = level.mesh, _SLACK * np.ptp(np.r_[kept, dropped], axis=(0, 1)).max()

    def is_past(points: Array) -> Array:
        points = transform_points(level.world, points)
        past: Array = (
            closest_points(points, kept).distances > closest_points(points, dropped).distances + slack
        )
        return past

    def reach(inner: Array, outer: Array) -> Array:
        share = np.full(len(inner), 0.5)
        for step in 0.25 / 2 ** np.arange(_HALVINGS):
            share += np.where(is_past(inner + (outer - inner) * share[:, None]), -step, step)
        return share

    # Only what its own marks give up, since a lost strap may lie right on top of cloth that stays.
    stays = ~np.any([level.corners(faces) for faces in lost], axis=0)
    gone = np.bincount(mesh.corner_vertices[stays], minlength=mesh.vertex_count) == 0
    if gone.any():
        gone[gone] = is_past(mesh.positions[gone])
    ends = gone[corner_edges(mesh)]
    return clipped(mesh, gone, reach) if (ends[:, 0] != ends[:, 1]).any() else None


def _without_color_sets(asset: Asset, names: Collection[str]) -> Asset:
    def stripped(mesh: Mesh) -> Mesh:
        return replace(
            mesh, color_sets={key: own for key, own in mesh.color_sets.items() if key not in names}
        )

    return replace(asset, pieces=tuple(piece.with_meshes(stripped) for piece in asset.pieces))
