"""All of a character's pieces as one mesh for each level of detail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tannery.character.merging.atlas import Patch, build_atlas
from tannery.character.merging.joints import with_carriers
from tannery.character.merging.surfaces import Surface, surface_of
from tannery.geometry.editing import transformed
from tannery.geometry.normals import corner_normals
from tannery.geometry.skinning import rest_matrices, world_matrices
from tannery.geometry.transforms import inverse, is_identity
from tannery.lods.naming import level_name
from tannery.model import Array, Asset, Clip, ColorSet, Lod, LodInfo, Mesh, Piece, Shape, Track, Weights
from tannery.model.asset import UniqueNames
from tannery.model.fingerprint import fingerprint
from tannery.project.notifications import notify

# Each LOD's atlas is half as wide as the one before, down to this.
_SMALLEST_ATLAS = 256


@dataclass(frozen=True, eq=False)
class _Member:
    """One piece at one level, in the merged mesh's space."""

    name: str
    mesh: Mesh
    surfaces: tuple[Surface, ...]  # by slot
    carrier: str | None


def merged(character: Asset, atlas_size: int, influences: int) -> Asset:
    """Empty pieces with no children stay, since engines attach things to them."""
    shown = [piece for piece in character.pieces if piece.final_mesh and len(piece.final_mesh.face_sizes)]
    if not shown:
        return character
    world = world_matrices(character)
    character, carriers = with_carriers(character)
    skeleton = character.skeleton
    into = inverse(skeleton.transform) if skeleton else np.eye(4)
    joints = skeleton.joints if skeleton else ()
    unique = UniqueNames((*joints, skeleton.name) if skeleton else ())
    markers = [replace(each, name=unique.take(each.name)) for each in _markers(character, world, carriers)]
    keyed = {track.target for clip in character.clips for track in clip.tracks if track.path == "shape"}
    levels: list[Piece] = []
    size = atlas_size
    for level in range(1 + max(len(piece.lods) for piece in shown)):
        members = [
            member
            for piece in shown
            if (member := _member(piece, level, into @ world[piece.name], carriers.get(piece.name)))
        ]
        if not members:
            break
        name = unique.take(level_name(character.name, level) if level else character.name)
        title = level_name(character.name, level) if level else character.name
        mesh = _joined(members, keyed, joints, influences)
        patches = list(_patches(members))
        atlas = build_atlas(title, patches, len(mesh.corner_vertices), size, atlas_size)
        slots = [
            _per_face(each, [atlas.slots.get(surface, 0) for surface in each.surfaces]) for each in members
        ]
        mesh = replace(
            mesh,
            uv_sets=atlas.uv_sets,
            color_sets=_colors(members),
            face_materials=np.concatenate(slots) if len(atlas.materials) > 1 else None,
        )
        piece = Piece(name, mesh, atlas.materials)
        if mesh.color_sets:
            piece = piece.with_materials(
                lambda each: replace(each, values=each.values | {"VertexColor": True})
            )
        levels.append(piece)
        size = min(max(atlas.size // 2, _SMALLEST_ATLAS), atlas_size)
    lods = tuple(Lod(piece, _lod_info(shown, level)) for level, piece in enumerate(levels[1:], 1))
    clips = (_clip_of(levels[0].name, clip) for clip in character.clips)
    return replace(
        character,
        pieces=(replace(levels[0], lods=lods), *markers),
        clips=tuple(clip for clip in clips if clip.tracks),
    )


def _markers(character: Asset, world: dict[str, Array], carriers: dict[str, str]) -> Iterator[Piece]:
    skeleton, parents = character.skeleton, {piece.parent for piece in character.pieces}
    for piece in character.pieces:
        joint, place = carriers.get(piece.name), world[piece.name]
        if piece.mesh or piece.name in parents or joint == piece.name:
            continue
        if joint and skeleton:
            place = (
                inverse(skeleton.transform @ rest_matrices(skeleton)[skeleton.joints.index(joint)]) @ place
            )
        yield Piece(piece.name, transform=place, joint=joint, properties=piece.properties)


def _member(piece: Piece, level: int, matrix: Array, carrier: str | None) -> _Member | None:
    chosen = piece
    if level and piece.lods:
        chosen = piece.lods[min(level, len(piece.lods)) - 1].piece
        matrix = matrix @ chosen.transform
    if not (mesh := chosen.final_mesh) or not len(mesh.face_sizes):
        return None
    mesh = replace(mesh, normals=corner_normals(mesh), skin=None if carrier else mesh.skin)
    count = 1 if mesh.face_materials is None else int(mesh.face_materials.max()) + 1
    materials = (*chosen.materials, *[None] * count)[:count]
    surfaces = tuple(surface_of(material, list(mesh.uv_sets)) for material in materials)
    return _Member(piece.name, mesh if is_identity(matrix) else transformed(mesh, matrix), surfaces, carrier)


def _per_face(member: _Member, by_slot: Sequence[int]) -> Array:
    mesh, table = member.mesh, np.array(by_slot, np.int32)
    return table.repeat(len(mesh.face_sizes)) if mesh.face_materials is None else table[mesh.face_materials]


def _patches(members: Sequence[_Member]) -> Iterator[Patch]:
    start = 0
    for member in members:
        mesh, end = member.mesh, start + len(member.mesh.corner_vertices)
        if mesh.face_materials is None or len(member.surfaces) == 1:
            yield Patch(member.surfaces[0], mesh, slice(None), slice(None), slice(start, end))
        else:
            for slot in np.flatnonzero(np.bincount(mesh.face_materials)):
                faces = mesh.face_materials == slot
                corners = np.repeat(faces, mesh.face_sizes)
                yield Patch(member.surfaces[slot], mesh, faces, corners, start + np.flatnonzero(corners))
        start = end


def _joined(members: Sequence[_Member], keyed: set[str], joints: tuple[str, ...], influences: int) -> Mesh:
    meshes = [member.mesh for member in members]
    starts = np.cumsum([0, *(mesh.vertex_count for mesh in meshes)]).tolist()
    positions = np.concatenate([mesh.positions for mesh in meshes])
    shapes: dict[str, Shape] = {}
    # A shape rests at the weight that it has on the piece whose keys it takes.
    leaders = sorted(members, key=lambda member: member.name not in keyed)
    for member, start in zip(members, starts, strict=False):
        rows = slice(start, start + member.mesh.vertex_count)
        for name, shape in member.mesh.shapes.items():
            if name not in shapes:
                leader = next(each.mesh.shapes[name] for each in leaders if name in each.mesh.shapes)
                shapes[name] = replace(leader, deltas=np.zeros_like(positions))
            shapes[name].deltas[rows] = shape.deltas
            if shape.weight != shapes[name].weight:
                positions[rows] += shape.deltas * (shape.weight - shapes[name].weight)
    return Mesh(
        positions,
        np.concatenate([mesh.face_sizes for mesh in meshes]),
        np.concatenate([mesh.corner_vertices + start for mesh, start in zip(meshes, starts, strict=False)]),
        np.concatenate([corner_normals(mesh) for mesh in meshes]),
        custom_normals=True,
        skin=_skin(members, starts, joints, influences) if joints else None,
        shapes=shapes,
    )


def _skin(members: Sequence[_Member], starts: Sequence[int], joints: tuple[str, ...], limit: int) -> Weights:
    tables = []
    for member, start in zip(members, starts, strict=False):
        bare = np.ones(member.mesh.vertex_count, bool)
        if skin := member.mesh.skin and member.mesh.skin.relabelled(joints):
            usable = (skin.values > 0) & np.isfinite(skin.values)
            tables.append((skin.vertices[usable] + start, skin.groups[usable], skin.values[usable]))
            bare[skin.vertices[usable]] = False
        # Unweighted vertices follow the first joint, as they do in an unmerged file.
        rows, joint = np.flatnonzero(bare), joints.index(member.carrier) if member.carrier else 0
        tables.append((rows + start, np.full(len(rows), joint), np.ones(len(rows), np.float32)))
    whole = Weights.of(joints, *(np.concatenate(column) for column in zip(*tables, strict=True)))
    return _capped(whole, limit)


def _capped(skin: Weights, limit: int) -> Weights:
    """Each vertex's largest weights, adding up to 1."""
    crowded = np.flatnonzero(np.bincount(skin.vertices)[skin.vertices] > limit)
    order = crowded[np.lexsort((-skin.values[crowded], skin.vertices[crowded]))]
    owners = skin.vertices[order]
    kept = np.ones(len(skin.values), bool)
    kept[order[np.arange(len(order)) - np.searchsorted(owners, owners) >= limit]] = False
    vertices, values = skin.vertices[kept], skin.values[kept]
    shares = values / np.bincount(vertices, values)[vertices]
    return Weights(skin.names, vertices, skin.groups[kept], shares.astype(np.float32))


def _colors(members: Sequence[_Member]) -> dict[str, ColorSet]:
    """Engines know colour sets by number, so they join by number. White changes nothing."""
    result: dict[str, ColorSet] = {}
    owned = [list(member.mesh.color_sets.values()) for member in members]
    for number in range(max(map(len, owned))):
        blocks = []
        for member, own in zip(members, owned, strict=True):
            mesh = member.mesh
            values = np.ones((len(mesh.corner_vertices), 4), np.float32)
            if number < len(own):
                colors = own[number]
                values[:] = (
                    colors.values[mesh.corner_vertices] if colors.domain == "vertex" else colors.values
                )
                # An opaque face may now share a material with cut-outs, where its alpha would count.
                opaque = _per_face(member, [each.is_opaque and not number for each in member.surfaces])
                values[np.repeat(opaque, mesh.face_sizes) > 0, 3] = 1
            blocks.append(values)
        result[f"Color{number + 1}" if number else "Color"] = ColorSet(np.concatenate(blocks))
    return result


def _lod_info(pieces: Sequence[Piece], level: int) -> LodInfo:
    """No part gives way to a coarser one sooner than it would alone."""
    infos = [lod.info for piece in pieces for lod in piece.lods[:level]]
    distances = [info.distance for info in infos if info.distance]
    return LodInfo(distance=max(distances, default=None))


def _clip_of(piece: str, clip: Clip) -> Clip:
    """With the shape keys of every piece on `piece`."""
    shapes: dict[str, Track] = {}
    for track in (track for track in clip.tracks if track.path == "shape"):
        first = shapes.setdefault(track.shape, track)
        if first is not track and fingerprint(replace(track, target=first.target)) != fingerprint(first):
            cause = f"The clip '{clip.name}' keys '{track.shape}' differently on '{track.target}'"
            notify("warning", f"{cause} and '{first.target}'. Merged, both follow '{first.target}'.")
    tracks = [track for track in clip.tracks if track.kind != "piece"]
    return Clip(clip.name, (*tracks, *(replace(track, target=piece) for track in shapes.values())))
