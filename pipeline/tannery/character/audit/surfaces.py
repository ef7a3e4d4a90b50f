"""A built part as the audit needs it: triangles at rest, their joints, and where they are see-through."""

from __future__ import annotations

import io
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image as Pillow

from tannery.geometry.skinning import strongest, world_matrices
from tannery.geometry.topology import corner_faces, edge_keys
from tannery.geometry.transforms import normalized, transform_points
from tannery.geometry.triangulation import triangulate
from tannery.model import Array, Asset, Material, Mesh, Piece, Skeleton, Texture
from tannery.model.fingerprint import fingerprint

_INFLUENCES = 8
_MASK_SIZE = 512


@dataclass(frozen=True, eq=False)
class Surface:
    """LOD 0 of a part. Colours are no part of it, so parts that differ only in those have the same `key`."""

    points: Array  # (V, 3) in the world
    triangles: Array  # (T, 3)
    joints: Array  # (V, n) strongest first; -1 stands for the skeleton as a whole
    weights: Array  # (V, n) adding up to 1
    uvs: Array  # (T, 3, 2) into the triangle's mask
    mask_of: Array  # (T,) -1 where the triangle is solid
    masks: tuple[Array, ...]  # (H, W) true where solid
    skeleton: Skeleton | None

    @cached_property
    def key(self) -> str:
        """Equal for surfaces that pose alike. A joint that moves none of this one does not count."""
        rig = None
        if skeleton := self.skeleton:
            used = np.isin(np.arange(len(skeleton.joints)), self.joints[self.weights > 0])
            for joint in reversed(range(len(used))):
                if used[joint] and skeleton.parents[joint] >= 0:
                    used[skeleton.parents[joint]] = True
            rest = (skeleton.translations, skeleton.rotations, skeleton.scales)
            rig = skeleton.joints, skeleton.transform, [values[used] for values in rest]
        return fingerprint((replace(self, skeleton=None), rig))

    @cached_property
    def centres(self) -> Array:
        """(T, 3)"""
        centres: Array = self.points[self.triangles].mean(axis=1)
        return centres

    @cached_property
    def at_edge(self) -> Array:
        """(T,) the triangles that touch an open edge. A seam between vertices in one place is none."""
        _, welded = np.unique(self.points, axis=0, return_inverse=True)
        corners = welded.ravel()[self.triangles]
        edges = np.sort(np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2), axis=1)
        _, firsts, counts = np.unique(edge_keys(edges), return_index=True, return_counts=True)
        return np.asarray(np.isin(corners, edges[firsts[counts == 1]]).any(axis=1))

    def posed(self, matrices: Array) -> tuple[Array, Array]:
        """Points (V, 3) and the triangles' normals (T, 3), for `poses.skin_matrices`."""
        blends = np.einsum("vn,vnij->vij", self.weights, matrices[:, :3].astype(np.float32)[self.joints])
        points = np.einsum("vij,vj->vi", blends[..., :3], self.points) + blends[..., 3]
        first, second, third = points[self.triangles.T]
        return points, normalized(np.cross(second - first, third - first))

    def is_solid(self, triangles: Array, weights: Array) -> Array:
        solid = np.ones(len(triangles), bool)
        for index, mask in enumerate(self.masks):
            own, limits = self.mask_of[triangles] == index, np.array(mask.shape[::-1])
            places = np.einsum("nk,nkd->nd", weights[own], self.uvs[triangles[own]]) % 1
            columns, rows = np.minimum(places * limits, limits - 1).astype(int).T
            solid[own] = mask[rows, columns]
        return solid


def surface_of(asset: Asset) -> Surface | None:
    """None if it has no face."""
    worlds, skeleton = world_matrices(asset), asset.skeleton
    hangs_from: dict[str | None, str | None] = {}
    masks: list[Array] = []
    rows, start = [], 0
    for piece in asset.pieces:
        joint = hangs_from[piece.name] = piece.joint or hangs_from.get(piece.parent)
        if not (mesh := piece.final_mesh) or not len(mesh.face_sizes):
            continue
        world, corners = worlds[piece.name], triangulate(mesh)
        corners = corners[:, ::-1] if np.linalg.det(world) < 0 else corners
        shapes = (shape.weight * shape.deltas for shape in mesh.shapes.values() if shape.weight)
        points = transform_points(world, sum(shapes, mesh.positions)).astype(np.float32)
        triangles, binding = mesh.corner_vertices[corners] + start, _binding(mesh, joint, skeleton)
        rows.append((points, triangles, *binding, *_cut_outs(piece, mesh, corners, masks)))
        start += len(points)
    if not rows:
        return None
    points, triangles, joints, weights, uvs, mask_of = map(np.concatenate, zip(*rows, strict=True))
    used = int((weights > 0).sum(axis=1).max())
    return Surface(points, triangles, joints[:, :used], weights[:, :used], uvs, mask_of, (*masks,), skeleton)


def _binding(mesh: Mesh, joint: str | None, skeleton: Skeleton | None) -> tuple[Array, Array]:
    places = {name: index for index, name in enumerate(skeleton.joints if skeleton else ())}
    joints = np.full((mesh.vertex_count, _INFLUENCES), places.get(joint or "", -1), np.int16)
    weights = np.zeros(joints.shape, np.float32)
    if mesh.skin:
        groups, values = strongest(mesh.skin, mesh.vertex_count, _INFLUENCES)
        lookup = np.array([places.get(name, -1) for name in mesh.skin.names] or [-1])
        joints[:, : groups.shape[1]] = np.where(values > 0, lookup[groups], -1)
        weights[:, : groups.shape[1]] = values
    weights[weights[:, 0] <= 0, 0] = 1
    return joints, weights / weights.sum(axis=1, keepdims=True)


def _cut_outs(piece: Piece, mesh: Mesh, corners: Array, masks: list[Array]) -> tuple[Array, Array]:
    """A surface's `uvs` and `mask_of`. Adds to `masks`."""
    uvs, mask_of = np.zeros((len(corners), 3, 2), np.float32), np.full(len(corners), -1, np.int16)
    faces = corner_faces(mesh.face_sizes - 2)
    slots = np.zeros_like(faces) if mesh.face_materials is None else mesh.face_materials[faces]
    for slot, material in enumerate(piece.materials):
        if not material or material.value("AlphaMode") == "OPAQUE":
            continue
        texture = material.textures.get("OpacityTexture") or material.textures.get("DiffuseTexture")
        if (mask := _mask(material, texture)).all():
            continue
        own = slots == slot
        mask_of[own] = len(masks)
        masks.append(mask)
        if texture and mesh.uv_sets:
            named = mesh.uv_sets.get(texture.uv_set, next(iter(mesh.uv_sets.values())))
            cosine, sine = np.cos(texture.rotation), np.sin(texture.rotation)
            turned = (named[corners[own]] * texture.scale) @ np.array([[cosine, -sine], [sine, cosine]])
            uvs[own] = np.nan_to_num(turned + texture.offset, posinf=0, neginf=0)
    return uvs, mask_of


def _mask(material: Material, texture: Texture | None) -> Array:
    alpha: Array = np.ones((1, 1), np.float32)
    if texture:
        image = texture.engine_image or texture.image
        channel = "A" if texture.engine_image or texture.channel == "rgb" else texture.channel.upper()
        try:
            with Pillow.open(io.BytesIO(image.data) if image.data else image.path or "") as opened:
                band = opened.convert("RGBA").getchannel(channel)
            band.thumbnail((_MASK_SIZE, _MASK_SIZE))
            alpha = np.asarray(band, np.float32) / 255
        except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError):
            pass  # only a host can read it, so it counts as solid
    cutoff = material.value("AlphaCutoff") if material.value("AlphaMode") == "MASK" else 0.5
    solid: Array = alpha * material.value("Opacity") >= cutoff
    return solid
