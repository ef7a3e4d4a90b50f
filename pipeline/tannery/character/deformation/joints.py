"""Joints follow the skin around them."""

from __future__ import annotations

import numpy as np

from tannery.character.deformation.skin import SkinSurface
from tannery.geometry.skinning import rest_matrices
from tannery.model import Array, Skeleton

_NEIGHBOURS = 32


def joint_carrier(skin: SkinSurface, skeleton: Skeleton) -> Array:
    """(J, P) takes offsets of the skin to the joints."""
    points, areas = skin.surface.points, skin.surface.areas
    weights = np.zeros((len(skeleton.joints), len(points)), np.float32)
    for placed, own in skin.points.items():
        if placed.mesh.skin:
            table = placed.mesh.skin.relabelled(skeleton.joints, skeleton.renames)
            weights[table.groups, own[table.vertices]] = table.values.clip(0)
    carrier = np.zeros_like(weights)
    places = (skeleton.transform @ rest_matrices(skeleton))[:, :3, 3]
    for joint, parent in enumerate(skeleton.parents.tolist()):
        if weights[joint].any():
            # The ring that it shares with its parent, or else the near end of its own skin.
            shares = weights[joint] * (weights[parent] * (parent >= 0) + 1e-3)
            near = np.flatnonzero(shares)
        elif parent < 0 and weights.any():
            continue  # a root on the floor, which the game moves
        else:
            shares = np.ones(len(points))
            near = np.argsort(np.linalg.norm(points - places[joint], axis=1))[:_NEIGHBOURS]
        carrier[joint, near] = _reaching(places[joint], points[near], shares[near] * (areas[near] + 1e-12))
    return carrier


def _reaching(place: Array, points: Array, shares: Array) -> Array:
    """Weights of the points that add up to `place`, so that a body scaled as a whole scales its skeleton."""
    squares = ((points - place) ** 2).sum(axis=1)
    shares = shares / (squares + 0.01 * squares.mean() + 1e-12)
    shares /= shares.sum()
    centre = shares @ points
    arms = points - centre
    spread = (arms.T * shares) @ arms
    # Damped, for a flat ring and for a joint far from its skin.
    damping = 0.01 * (np.trace(spread) + ((place - centre) ** 2).sum()) + 1e-12
    weights: Array = shares * (1 + arms @ np.linalg.solve(spread + damping * np.eye(3), place - centre))
    return weights
