"""Parts that move without changing shape."""

from __future__ import annotations

import numpy as np

from tannery.character.deformation.surface import Surface, islands
from tannery.model import Array

_LARGEST_TRINKET = 0.04  # of the body's size
_MOST_TRINKETS = 0.1  # of a mesh's area; hair and scale armour are all small pieces, and have to bend


def trinkets(garment: Surface, body_size: float) -> Array:
    """(P,) flags for buttons, buckles and the like: small loose pieces of a larger mesh."""
    labels = islands(len(garment.points), garment.edges)
    low, high = np.full((2, labels.max() + 1, 3), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(low, labels, garment.points)
    np.maximum.at(high, labels, garment.points)
    small: Array = (np.linalg.norm(high - low, axis=1) < _LARGEST_TRINKET * body_size)[labels]
    return (
        small if garment.areas[small].sum() < _MOST_TRINKETS * garment.areas.sum() else np.zeros_like(small)
    )


def rigid_offsets(points: Array, offsets: Array, labels: Array, weights: Array) -> Array:
    """(N, 3) the turn and move of each part that is nearest to `offsets`. `labels` (N,) count from 0."""

    def means(values: Array) -> Array:
        columns = values.reshape(len(values), -1).T
        sums = np.stack([np.bincount(labels, column * weights) for column in columns], axis=1)
        return (sums / np.bincount(labels, weights)[:, None]).reshape(-1, *values.shape[1:])

    moves = means(offsets)[labels]
    before = points - means(points)[labels]
    spread = means((before + offsets - moves)[:, :, None] * before[:, None, :])
    # A part as thin as a needle must not spin about itself.
    spread += np.eye(3) * (1e-3 * np.abs(spread).max(axis=(1, 2), keepdims=True) + 1e-30)
    left, _, right = np.linalg.svd(spread)
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    result: Array = np.einsum("nij,nj->ni", (left @ right - np.eye(3))[labels], before) + moves
    result[(np.bincount(labels, offsets.any(axis=1)) == 0)[labels]] = 0
    return result
