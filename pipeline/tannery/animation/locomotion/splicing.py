"""Joins motions of one skeleton. On the ground, a point is z + ix, so that times e^(ia) turns it left."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tannery.animation.humanoid import Humanoid, ancestors
from tannery.animation.ik import Target, plant_feet
from tannery.animation.motion import Motion
from tannery.animation.rotations import eased
from tannery.geometry.transforms import slerp
from tannery.model import Array

FADE = 4  # frames to either side of a join


def on_ground(positions: Array) -> Array:
    points: Array = positions[..., 2] + 1j * positions[..., 0]
    return points


def in_space(points: Array | complex) -> Array:
    flat: Array = np.asarray(points)
    return np.stack([flat.imag, 0 * flat.real, flat.real], axis=-1)


def chained(motions: Sequence[Motion]) -> Motion:
    return replace(
        motions[0],
        translations=np.concatenate([motion.translations for motion in motions]),
        rotations=np.concatenate([motion.rotations for motion in motions]),
    )


def on_hips(motion: Motion, body: Humanoid) -> Motion:
    """The same to look at, with the joints above the hips at rest."""
    skeleton, world, above = motion.skeleton, motion.world, ancestors(motion.skeleton, body.hips)[1:]
    translations, rotations = motion.translations.copy(), motion.rotations.copy()
    translations[:, above], rotations[:, above] = skeleton.translations[above], skeleton.rotations[above]
    rested = replace(motion, translations=translations, rotations=rotations, scales=None)
    return rested.with_world(body.hips, world.positions[:, body.hips], world.rotations[:, body.hips])


def cross_faded(old: Motion, new: Motion, body: Humanoid, shares: Array) -> Motion:
    """By `shares` (F,). Feet are blended in the world, so one that both have on one spot stays there."""
    share = shares[:, None]
    blend = replace(
        old,
        translations=old.translations + (new.translations - old.translations) * share[..., None],
        rotations=slerp(old.rotations, new.rotations, share[..., None]),
    )
    feet = [
        Target(
            old.world.positions[:, leg.end] * (1 - share) + new.world.positions[:, leg.end] * share,
            slerp(old.world.rotations[:, leg.end], new.world.rotations[:, leg.end], share),
        )
        for leg in body.legs
    ]
    return plant_feet(blend, body, feet, np.flatnonzero((shares == 0) | (shares == 1)).tolist())


def fade_shares() -> Array:
    return eased(np.linspace(0, 1, 2 * FADE + 1))
