"""Where an actor looks."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tannery.animation.looking import looking_at
from tannery.geometry.transforms import compose, inverse
from tannery.model import Skeleton
from tannery.stage.scene.playback import Pose


@dataclass(frozen=True)
class Gaze:
    neck: tuple[str, ...]  # joints, ending in the head
    point: tuple[float, ...]  # in the actor's own space
    weight: float = 1.0

    def on(self, skeleton: Skeleton, pose: Pose) -> Pose:
        if not (neck := [skeleton.joints.index(name) for name in self.neck if name in skeleton.joints]):
            return pose
        local, point = pose.joints, np.array([*self.point, 1])
        if local is None:
            local = compose(skeleton.translations, skeleton.rotations, skeleton.scales)
        if pose.root is not None:
            point = skeleton.transform @ inverse(pose.root) @ point
        return replace(pose, joints=looking_at(skeleton, local, neck, point[:3], self.weight))
