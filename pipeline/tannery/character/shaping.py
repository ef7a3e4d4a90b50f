"""A part with its sliders baked in, or kept as morph targets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tannery.character.deformation.applying import moved_mesh
from tannery.character.figure import Figure, Setting
from tannery.character.following import Follower
from tannery.model import Asset, Piece, Shape
from tannery.project.notifications import notify


@dataclass(frozen=True, eq=False)
class Target:
    """One side of a slider, with the other sliders as the DNA has them."""

    name: str
    weight: float
    start: Setting  # the slider at 0
    end: Setting


def targets_of(figure: Figure, morphs: Sequence[str]) -> list[Target]:
    """Engines take weights from 0 to 1, so a slider with two sides needs two."""
    targets: list[Target] = []
    for name in dict.fromkeys(morphs):
        start = figure.setting(figure.weights({name: 0.0}))
        slider = figure.sliders[name]
        if slider.low < 0 < slider.high:
            ends = {f"{name}_min": slider.low, f"{name}_max": slider.high}
        else:
            ends = {name: max(slider.low, slider.high, key=abs)}
        for title, end in ends.items():
            if any(target.name == title for target in targets):
                raise figure.error(f"two sliders would both be the morph target '{title}'", "Rename one.")
            weight = slider.value / end if slider.value * end > 0 else 0.0
            targets.append(Target(title, weight, start, figure.setting(figure.weights({name: end}))))
    return targets


def shaped(figure: Figure, follower: Follower, setting: Setting, targets: Sequence[Target]) -> Asset:
    """Without cages, and without consumed shapes and their keys.

    At their default weights, the targets give just what baking would.
    """
    offsets = figure.offsets(follower, setting)
    meshes = {placed.mesh: figure.own_shapes(placed, setting) for placed in follower.placed}
    for target in targets:
        if any(target.name in mesh.shapes for mesh in meshes.values()):
            cause = f"the morph target '{target.name}' replaces that shape of '{follower.asset.name}'"
            notify("warning", figure.error(cause, "To keep both, rename the slider."))
        # No morph target can move a joint.
        start, end = (figure.offsets(follower, at, joints_move=False) for at in (target.start, target.end))
        for source, mesh in meshes.items():
            shape = Shape(end[source] - start[source], target.weight)
            offsets[source] -= target.weight * shape.deltas
            others = {name: own for name, own in mesh.shapes.items() if name != target.name}
            meshes[source] = replace(mesh, shapes=others | {target.name: shape})

    def level(piece: Piece) -> Piece:
        if not (source := piece.final_mesh):
            return piece
        mesh = meshes[source]
        return replace(piece, mesh=moved_mesh(mesh, offsets[source]), evaluated=None)

    pieces = tuple(piece.with_levels(level) for piece in follower.asset.pieces)
    gone = figure.consumed | {target.name for target in targets}
    clips = (
        replace(clip, tracks=tuple(t for t in clip.tracks if t.path != "shape" or t.shape not in gone))
        for clip in follower.asset.clips
    )
    return replace(follower.asset, pieces=pieces, clips=tuple(clips))
