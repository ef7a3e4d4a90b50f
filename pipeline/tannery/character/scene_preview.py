"""What a host is to show on each of a DNA's files, worked out as far as the data allows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tannery.character.subparts import placed_levels
from tannery.errors import TanneryError, as_tannery_error
from tannery.geometry.transforms import inverse
from tannery.model import Array, Asset, Mesh
from tannery.project.notifications import notify
from tannery.wolfskin import Override, Solution, SolvedMesh
from tannery.wolfskin.layers import TextureLayer

if TYPE_CHECKING:
    from tannery.character.workshop import PartPreview, Preview, Workshop


@dataclass(frozen=True, eq=False)
class ShownPart:
    path: Path
    stored: Asset | None = None  # as its file has it, with the meshes of `offsets` and `hidden`
    offsets: Mapping[Mesh, Array] = field(default_factory=dict)  # from the neutral skeleton, which hosts keep
    hidden: Mapping[Mesh, Array] = field(default_factory=dict)
    overrides: tuple[Override, ...] = ()
    layers: tuple[TextureLayer, ...] = ()


def shown_parts(workshop: Workshop, solution: Solution) -> dict[Path, ShownPart]:
    """Never raises: what cannot be worked out is a notification, and is left out."""
    uses: dict[Path, list[SolvedMesh]] = {}
    for mesh in solution.meshes.values():
        uses.setdefault(mesh.path, []).append(mesh)
    previews: dict[Path, list[tuple[PartPreview, Preview]]] = {}
    for preview in _previews(workshop, solution):
        for part in preview.parts.values():
            previews.setdefault(part.solved.path, []).append((part, preview))
    return {path: _shown_part(own, previews.get(path, [])) for path, own in uses.items()}


def _previews(workshop: Workshop, solution: Solution) -> list[Preview]:
    # The import has told of any file that cannot be read.
    meshes = {slot: mesh for slot, mesh in solution.meshes.items() if _is_readable(workshop, mesh.path)}
    told: set[str] = set()

    def attempt(meshes: dict[str, SolvedMesh], shapes: bool, hiding: bool) -> Preview | None:
        try:
            sliders = solution.sliders if shapes else {}
            return workshop.preview(replace(solution, meshes=meshes, sliders=sliders), hiding)
        except Exception as error:
            problem = as_tannery_error(error, next(iter(meshes.values())).path, "shaped and dressed")
            if problem.cause not in told:
                told.add(problem.cause)
                notify("warning", problem)
            return None

    for shapes, hiding in ((True, True), (False, True), (True, False), (False, False)) if meshes else ():
        if preview := attempt(meshes, shapes, hiding):
            return [preview]
    # Parts that fit no one skeleton still pair.
    return list(filter(None, (attempt({slot: mesh}, False, False) for slot, mesh in meshes.items())))


def _is_readable(workshop: Workshop, path: Path) -> bool:
    try:
        workshop.shelf.read(path)
    except TanneryError:
        return False
    return True


def _shown_part(uses: Sequence[SolvedMesh], previews: Sequence[tuple[PartPreview, Preview]]) -> ShownPart:
    """A mesh that fills two slots is in the scene once, and shows the faces that either shows."""
    part = ShownPart(
        uses[0].path,
        overrides=tuple(override for use in uses for override in use.overrides),
        layers=next((use.layers for use in uses if use.layers), ()),
    )
    if not previews:
        return part
    first, whole = previews[0]
    each = [preview.hidden for preview, _ in previews]
    hidden = {
        mesh: np.all([own[mesh] for own in each], axis=0)
        for mesh in first.hidden
        if all(mesh in own for own in each)
    }
    return replace(part, stored=first.asset, offsets=_with_joint_moves(first, whole), hidden=hidden)


def _with_joint_moves(part: PartPreview, preview: Preview) -> dict[Mesh, Array]:
    """A build moves an attachment by its joint. In a host the joint stays, so its vertices go that way."""
    asset, offsets = part.asset, dict(part.offsets)
    if preview.skeleton is preview.neutral or not any(piece.joint for piece in asset.pieces):
        return offsets
    moved = placed_levels(replace(asset, skeleton=preview.skeleton))
    for (level, before, _), (_, after, _) in zip(placed_levels(asset), moved, strict=True):
        move = (inverse(before.world) @ after.world)[:3, 3].astype(np.float32)
        for mesh in filter(None, (level.mesh, level.evaluated)) if before.joint else ():
            offsets[mesh] = offsets.get(mesh, np.zeros_like(mesh.positions)) + move
    return offsets
