"""Where on an actor a note is pinned, so that the pin stays there through poses."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tannery.geometry.transforms import inverse, transform_points
from tannery.model import Array
from tannery.stage.actor import Actor


class Anchor(NamedTuple):
    point: Array  # in the world, when it was clicked
    actor: Actor | None
    joint: str
    position: Array  # in the space of the joint, or else of the actor


def fasten(actor: Actor | None, point: Array) -> Anchor:
    """To the joint of the nearest bone."""
    if not actor:
        return Anchor(point, None, "", point)
    joint = ""
    if (skeleton := actor.skeleton) and skeleton.joints:
        ends = transform_points(actor.placement, actor.posed().joints[:-1, :3, 3])
        # A root's bone goes from the ground to the hips, and moves no skin.
        is_bone = (skeleton.parents >= 0) & (skeleton.parents[skeleton.parents] >= 0)
        children = np.flatnonzero(is_bone)
        owners = np.r_[np.arange(len(ends)), skeleton.parents[children]]
        starts, ways = ends[owners], np.r_[ends, ends[children]] - ends[owners]
        shares = ((point - starts) * ways).sum(axis=1) / np.maximum((ways * ways).sum(axis=1), 1e-12)
        nearest = starts + ways * shares.clip(0, 1)[:, None]
        name = skeleton.joints[owners[np.linalg.norm(nearest - point, axis=1).argmin()]]
        # Places travel in millimetres, which a much enlarged joint would make coarse.
        joint = name if 0.1 < np.linalg.norm(_space(actor, name)[:3, 0]) < 10 else ""
    return Anchor(point, actor, joint, transform_points(inverse(_space(actor, joint)), point[None])[0])


def locate(actor: Actor, joint: str, position: Array) -> Array:
    if joint and not (actor.skeleton and joint in actor.skeleton.joints):
        return actor.centre
    place: Array = transform_points(_space(actor, joint), position[None])[0]
    return place


def _space(actor: Actor, joint: str) -> Array:
    if not (joint and actor.skeleton):
        return actor.placement
    space: Array = actor.placement @ actor.posed().joints[actor.skeleton.joints.index(joint)]
    return space
