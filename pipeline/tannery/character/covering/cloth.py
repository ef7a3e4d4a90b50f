"""The triangles of a garment that skin cannot be seen through."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tannery.character.covering.levels import levels_at
from tannery.character.overrides import overridden, usable
from tannery.character.part import Part
from tannery.character.subparts import hidden_faces
from tannery.model import Array, Asset, Material
from tannery.shading.binding import bound, shader_of
from tannery.shading.library import Shaders
from tannery.wolfskin import Faces


@dataclass(frozen=True)
class Garment:
    """All that decides what a part covers. Another colour leaves it the same."""

    asset: Asset
    lost: tuple[Faces, ...]
    sheer: frozenset[str]  # materials

    @staticmethod
    def of(part: Part) -> Garment:
        shaders = Shaders(part.solved.path)
        materials = [own if own.shader_file else shaders.locate(own) for own in part.asset.materials()]
        overrides, _ = usable(part.solved.overrides, materials)
        sheer = frozenset(own.name for own in materials if not _is_opaque(overridden(own, overrides)))
        return Garment(part.asset, tuple(lost.faces for lost in part.solved.hidden), sheer)

    def cloth(self, lod: int, joints: dict[str, int]) -> tuple[Array, Array, Array]:
        """(T, 3) vertices, and their positions in the world (V, 3) and weights (V, J + 1)."""
        lost = hidden_faces(self.asset, self.lost)
        triangles, points = [np.zeros((0, 3), np.intp)], [np.zeros((0, 3))]
        weights = [np.zeros((0, len(joints) + 1), np.float32)]
        for level in levels_at(self.asset, lod):
            mesh = level.placed.mesh
            slots = np.zeros_like(mesh.face_sizes) if mesh.face_materials is None else mesh.face_materials
            sheer = [slot for slot, name in enumerate(level.placed.materials) if name in self.sheer]
            solid = ~(np.isin(slots, sheer) | lost.get(mesh, False))
            triangles.append(sum(map(len, points)) + level.triangles[solid[level.faces]])
            points.append(level.points)
            weights.append(level.weights(joints))
        return np.concatenate(triangles), np.concatenate(points), np.concatenate(weights)


def _is_opaque(material: Material) -> bool:
    if material.shader:
        opacity = bound(shader_of(material), material).outputs["opacity"][0]
        is_full = isinstance(opacity, int | float) and opacity >= 1
    elif material.value("AlphaMode") == "OPAQUE":
        return True
    else:
        has_alpha = "OpacityTexture" in material.textures or "DiffuseTexture" in material.textures
        is_full = material.value("Opacity") >= 1 and not has_alpha
    return is_full and (material.value("AlphaMode") == "OPAQUE" or not material.value("VertexColor"))
