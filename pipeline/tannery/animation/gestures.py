"""A generated gesture, for people in a crowd who have no clip of their own."""

from __future__ import annotations

import numpy as np

from tannery.animation.humanoid import body_of
from tannery.animation.motion import Motion
from tannery.geometry.transforms import from_euler, quaternion_product

PHRASE_SECONDS = 2.4


def talking(stance: Motion, phase: float, amount: float = 1.0) -> Motion:
    """A pose that faces +Z, with forearms and head at work. `phase` is in phrases, which loop."""
    body, beat = body_of(stance), 2 * np.pi * phase
    lifts = 0.55 + 0.3 * np.sin(beat + 1), 1.05 + 0.25 * np.sin(2 * beat)
    turns = {arm.middle: (-lift, 0.0, 0.0) for arm, lift in zip(body.arms, lifts, strict=False)}
    if body.head is not None:
        turns[body.head] = 0.05 * np.sin(2 * beat), 0.18 * np.sin(beat), 0.0
    for joint, angles in turns.items():
        turn, world = from_euler(amount * np.array(angles), "XYZ"), stance.world
        turned = quaternion_product(turn, world.rotations[:, joint])
        stance = stance.with_world(joint, world.positions[:, joint], turned)
    return stance
