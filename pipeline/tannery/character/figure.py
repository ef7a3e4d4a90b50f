"""What a character's sliders do to its meshes, its skeleton and its clips.

Joints move but never turn or scale: that share of a bone pose goes into the vertices. A clip's rotations
replace the rest values, and would otherwise undo it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tannery.character.deformation.applying import moved_skeleton
from tannery.character.following import Deformation, Follower
from tannery.character.memo import Digests
from tannery.character.posing import Poser, bound_joints, posed
from tannery.character.stance import Stance, refitted
from tannery.character.subparts import PlacedMesh
from tannery.errors import TanneryError, suggest
from tannery.geometry.transforms import inverse
from tannery.model import Array, Asset, Mesh, Skeleton
from tannery.project.notifications import notify
from tannery.wolfskin import Solution
from tannery.wolfskin.sliders import BlendShape, BonePose, DeformationMap, Effect


@dataclass(frozen=True, eq=False)
class Setting:
    """Where a set of slider values leads."""

    weights: dict[Deformation, float]  # none of them 0
    matrices: Array | None  # (J, 4, 4) in the world, if there are bone poses
    joint_offsets: Array  # (J, 3) in the world, by everything together


class Figure:
    """For the files as they were when it was made."""

    def __init__(
        self,
        solution: Solution,
        skeleton: Skeleton | None,
        joint_offsets: Callable[[Deformation, Hashable], Array],
        stance: Callable[[], Stance | None],
        digests: Digests,
    ) -> None:
        self.sliders, self.skeleton = solution.sliders, skeleton
        self._solution, self._joint_offsets, self.stance = solution, joint_offsets, stance
        effects = [modifier.effect for slider in self.sliders.values() for modifier in slider.modifiers]
        self.consumed = frozenset(effect.name for effect in effects if isinstance(effect, BlendShape))
        self._versions: dict[Effect, Hashable] = {
            effect: digests.of(effect.path, effect.robe)
            for effect in effects
            if isinstance(effect, DeformationMap)
        }

    @cached_property
    def poser(self) -> Poser:
        assert self.skeleton
        return Poser(self.skeleton)

    def weights(self, values: Mapping[str, float]) -> dict[Effect, float]:
        """Of the effects that are at work. A slider that `values` leaves out has the DNA's value."""
        for name in values.keys() - self.sliders.keys():
            fix = suggest(name, self.sliders) if self.sliders else "Add a <SliderSlot> to the config."
            raise self.error(f"there is no slider '{name}'", fix)
        weights: dict[Effect, float] = {}
        for name, slider in self.sliders.items():
            for modifier in slider.modifiers:
                if weight := modifier.weight(values.get(name, slider.value)):
                    weights[modifier.effect] = weights.get(modifier.effect, 0.0) + weight
        return weights

    def setting(self, weights: Mapping[Effect, float]) -> Setting:
        poses = {effect: weight for effect, weight in weights.items() if isinstance(effect, BonePose)}
        others = {effect: weight for effect, weight in weights.items() if not isinstance(effect, BonePose)}
        if not (skeleton := self.skeleton):
            if poses:
                cause = f"a slider poses the joint '{next(iter(poses)).joint}', but no part has a skeleton"
                raise self.error(cause, "Skin the parts, or remove the <BonePose>.")
            return Setting(others, None, np.zeros((0, 3)))
        matrices, offsets = (
            self._posed(skeleton, poses) if poses else (None, np.zeros((len(skeleton.joints), 3)))
        )
        for effect, weight in others.items():
            offsets += (
                weight
                * self._joint_offsets(effect, self._versions.get(effect))
                @ skeleton.transform[:3, :3].T
            )
        return Setting(others, matrices, offsets)

    def shaped_skeleton(self, setting: Setting) -> Skeleton | None:
        if not self.skeleton or not setting.joint_offsets.any():
            return self.skeleton
        return moved_skeleton(
            self.skeleton, setting.joint_offsets @ inverse(self.skeleton.transform)[:3, :3].T
        )

    def offsets(self, follower: Follower, setting: Setting, joints_move: bool = True) -> dict[Mesh, Array]:
        """(V, 3) in each mesh's own space. Joints that move carry attachments part of the way."""
        result = {}
        terms = [
            (weight, self.effect_offsets(follower, effect)) for effect, weight in setting.weights.items()
        ]
        for placed in follower.placed:
            mesh = placed.mesh
            total = result[mesh] = np.zeros((mesh.vertex_count, 3), np.float32)
            for weight, offsets in terms:
                if mesh in offsets:
                    total += np.float32(weight) * offsets[mesh]
            if (matrices := self._matrices(placed, setting)) is not None:
                total += follower.posed_offsets(placed, matrices)
            if placed.joint and not mesh.skin:
                total += self.shift(follower, placed, setting, joints_move)
        return result

    def shift(
        self, follower: Follower, placed: PlacedMesh, setting: Setting, joints_move: bool = True
    ) -> Array:
        """(3,) the share of `offsets` that all of an attachment's vertices have."""
        if not (self.skeleton and placed.joint) or placed.mesh.skin:
            return np.zeros(3)
        joint = self.skeleton.joints.index(placed.joint)
        # One that ignores the skin must not be left behind by its joint.
        own = self._deformed_joint(joint, setting) if follower.how == "none" else 0
        shift: Array = inverse(placed.world)[:3, :3] @ (own - setting.joint_offsets[joint] * joints_move)
        return shift

    def own_shapes(self, placed: PlacedMesh, setting: Setting) -> Mesh:
        """The mesh with just the shapes that no slider uses. A larger head has a larger smile."""
        shapes = {name: shape for name, shape in placed.mesh.shapes.items() if name not in self.consumed}
        mesh = replace(placed.mesh, shapes=shapes)
        matrices = self._matrices(placed, setting) if shapes else None
        return (
            mesh
            if matrices is None
            else replace(mesh, shapes=posed(replace(placed, mesh=mesh), matrices).shapes)
        )

    def share(self, follower: Follower, setting: Setting) -> Hashable:
        """Equal for settings that give this part the same shape."""
        weights = tuple(
            (effect, self._versions.get(effect), weight)
            for effect, weight in setting.weights.items()
            if self.effect_offsets(follower, effect)
        )
        matrices = (self._matrices(placed, setting) for placed in follower.placed)
        joints = [placed.joint for placed in follower.placed if placed.joint] if self.skeleton else []
        carried = (
            setting.joint_offsets[[self.skeleton.joints.index(j) for j in joints]] if self.skeleton else None
        )
        arrays = tuple(None if array is None else array.tobytes() for array in (*matrices, carried))
        return follower, weights, arrays, self.consumed

    def on(self, shaped: Skeleton | None, asset: Asset) -> Asset:
        """With its clips made to fit."""
        if not (self.skeleton and shaped and asset.skeleton) or shaped is self.skeleton:
            return replace(asset, skeleton=asset.skeleton and shaped)
        clips = tuple(refitted(clip, self.skeleton, shaped, self.stance()) for clip in asset.clips)
        return replace(asset, skeleton=shaped, clips=clips)

    def warn_of_missing_shapes(self, assets: Sequence[Asset], morphs: Sequence[str] = ()) -> None:
        meshes = [level.final_mesh for asset in assets for level in asset.levels() if level.final_mesh]
        known = dict.fromkeys(name for mesh in meshes for name in mesh.shapes)
        for name, slider in self.sliders.items():
            for modifier in slider.modifiers:
                effect, is_used = modifier.effect, name in morphs or modifier.weight(slider.value)
                if is_used and isinstance(effect, BlendShape) and effect.name not in known:
                    cause = f"no part has the blend shape '{effect.name}' of the slider '{name}'"
                    fix = suggest(effect.name, known) if known else "Add it to the skin, and export that."
                    notify("warning", self.error(cause, fix))

    def error(self, cause: str, fix: str) -> TanneryError:
        return TanneryError(cause, self._solution.trace.config.path, fix=fix)

    def version(self, effect: Deformation) -> Hashable:
        """It changes with the effect's files."""
        return self._versions.get(effect)

    def effect_offsets(self, follower: Follower, effect: Deformation) -> dict[Mesh, Array]:
        return follower.offsets(effect, self._versions.get(effect))

    def _deformed_joint(self, joint: int, setting: Setting) -> Array:
        """Its offset by shapes and maps alone."""
        offset: Array = self.setting(dict[Effect, float](setting.weights.items())).joint_offsets[joint]
        return offset

    def _matrices(self, placed: PlacedMesh, setting: Setting) -> Array | None:
        """One for each of `placed.joints`; None if no bone pose reaches the mesh."""
        if setting.matrices is None or not self.skeleton or not placed.joints:
            return None
        matrices: Array = np.r_[setting.matrices, np.eye(4)[None]][bound_joints(placed, self.skeleton)]
        used = np.flatnonzero(np.bincount(placed.mesh.skin.groups)) if placed.mesh.skin else [0]
        return None if (matrices[used] == np.eye(4)).all() else matrices

    def _posed(self, skeleton: Skeleton, poses: Mapping[BonePose, float]) -> tuple[Array, Array]:
        """The matrices and the joints' offsets, with the feet back on the ground."""
        for pose in poses:
            if skeleton.current_name(pose.joint) not in skeleton.joints:
                cause = f"a slider poses the joint '{pose.joint}', which the skeleton '{skeleton.name}' lacks"
                raise self.error(cause, suggest(pose.joint, skeleton.joints))
        matrices, rest = self.poser.matrices(poses), self.poser.positions
        offsets = np.einsum("jab,jb->ja", matrices[:, :3, :3], rest) + matrices[:, :3, 3] - rest
        if stance := self.stance():
            unplaced = {pose: weight for pose, weight in poses.items() if pose not in self._placed_by_hand}
            lift = stance.lift(matrices if unplaced == poses else self.poser.matrices(unplaced))
            matrices[:, 1, 3] += lift
            offsets[:, 1] += lift
            offsets[stance.grounded(rest[:, 1]), 1] -= lift
        return matrices, offsets

    @cached_property
    def _placed_by_hand(self) -> set[Effect]:
        """Those of sliders that move the hips themselves, and so say how high the character stands."""
        skeleton, stance = self.skeleton, self.stance()
        assert skeleton and stance
        trunk = {skeleton.joints[joint] for joint in stance.trunk}
        found: set[Effect] = set()
        for slider in self.sliders.values():
            poses = [one.effect for one in slider.modifiers if isinstance(one.effect, BonePose)]
            if any(any(pose.move) and skeleton.current_name(pose.joint) in trunk for pose in poses):
                found.update(poses)
        return found
