"""A costume at one set of slider values: weights of shared targets, and matrices. It holds no vertices."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from tannery.character.figure import Figure, Setting
from tannery.character.following import Deformation
from tannery.character.posing import bound_joints
from tannery.geometry.skinning import rest_matrices
from tannery.geometry.transforms import inverse
from tannery.model import Array
from tannery.stage.scene.costume import Costume, Level
from tannery.stage.scene.morphs import Target


@dataclass(frozen=True, eq=False)
class LevelForm:
    """A vertex p goes to `blend(bends) @ bind @ (p + blend shapes) + bind @ (effects + tucks)`."""

    bind: Array  # (4, 4)
    bends: Array | None  # (J + 1, 4, 4) the bone poses; one matrix for a rigid mesh
    effects: list[tuple[Target, float]]


class Form:
    def __init__(self, costume: Costume, values: Mapping[str, float]) -> None:
        figure = costume.figure
        setting = figure.setting(figure.weights(values)) if figure else None
        self.skeleton = figure.shaped_skeleton(setting) if figure and setting else costume.skeleton
        self.unbind: Array = np.zeros((0, 4, 4))  # (J + 1, 4, 4), ending in the skeleton as a whole
        if skeleton := self.skeleton:
            self.unbind = inverse(skeleton.transform @ np.r_[rest_matrices(skeleton), np.eye(4)[None]])
        bends = None if not setting or setting.matrices is None else np.r_[setting.matrices, np.eye(4)[None]]
        self.levels: dict[Level, LevelForm] = {}
        for level in (level for node in costume.nodes for level in node.levels):
            effects = _effects(level, figure, setting) if figure and setting else []
            if level.mesh.skin and skeleton:
                self.levels[level] = LevelForm(level.rest, bends, effects)
            else:
                bend = _rigid_bend(level, figure, setting, bends) if figure and setting else None
                self.levels[level] = LevelForm(np.eye(4), bend, effects)


def _effects(level: Level, figure: Figure, setting: Setting) -> list[tuple[Target, float]]:
    def offsets(effect: Deformation) -> Array | None:
        assert level.follower
        return figure.effect_offsets(level.follower, effect).get(level.mesh)

    targets = level.morphs.targets(
        {(one, figure.version(one)): partial(offsets, one) for one in setting.weights}
    )
    return [
        (target, weight) for target, weight in zip(targets, setting.weights.values(), strict=True) if target
    ]


def _rigid_bend(level: Level, figure: Figure, setting: Setting, bends: Array | None) -> Array | None:
    assert level.follower
    placed = next(placed for placed in level.follower.placed if placed.mesh is level.mesh)
    if not figure.skeleton or not placed.joint:
        return None
    bend = np.eye(4)[None]
    if bends is not None:
        bend = inverse(placed.world) @ bends[bound_joints(placed, figure.skeleton)] @ placed.world
    bend[:, :3, 3] += figure.shift(level.follower, placed, setting)
    return bend
