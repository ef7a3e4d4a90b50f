"""How far the skin that stays under cloth sinks, so that it does not come through."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tannery.character.covering.cover import Cover
from tannery.character.covering.probes import Probes
from tannery.model import Array

_CLEARANCE, _CLEARANCE_AT_HEM = 0.008, 0.001
_LEEWAY = 0.012  # more clearance where a dent is hardly seen, for other bodies and poses
_SLACK_IN_SIGHT = 0.003
_SLOPE, _DEEPEST_DENT = 0.4, 0.022
_GENTLE_SLOPE, _HOLLOW = 0.15, 0.008  # of the inner thighs under a skirt, which goes on below its hem
_ROUNDS = 5
# No dent keeps a cape out of the body, and one under it would show as it swings.
_CLOSE, _HANGING = 0.025, 0.045


def tuck_depths(probes: Probes, covers: Sequence[Cover], covered: Array, out_of_sight: Array) -> Array:
    """(P,) little at a hem, where a dent would show, and more within. `out_of_sight` (P,) is from 0 to 1."""
    scale, dents, hollows = probes.scale, np.zeros(len(probes)), np.zeros(len(probes))
    inward = probes.distances_to(~covered, covered, _DEEPEST_DENT / _SLOPE * scale)
    allowed = (_CLEARANCE_AT_HEM * scale + _SLOPE * inward) * covered
    for cover in covers:
        near = cover.probes
        room = (_CLEARANCE * scale + (_LEEWAY * scale + cover.drifts) * out_of_sight[near]) * cover.within
        closeness = ((_HANGING - cover.linings / scale) / (_HANGING - _CLOSE)).clip(0, 1)
        most = np.maximum(-cover.linings, 0) + allowed[near] * closeness
        dents[near] = np.fmax(dents[near], np.minimum(room - cover.linings, most))
        hollows[near[cover.swept]] = _HOLLOW * scale
    anywhere = np.full(len(probes), np.inf)
    depths: Array = np.maximum(
        _spread(probes, dents * covered, _SLOPE, allowed), _spread(probes, hollows, _GENTLE_SLOPE, anywhere)
    )
    return depths


def tuck_slack(probes: Probes, out_of_sight: Array) -> Array:
    """(P,) how much deeper than its own tuck a vertex may go, for the sake of a large face's middle."""
    slack: Array = (_SLACK_IN_SIGHT + _LEEWAY * out_of_sight) * probes.scale
    return slack


def _spread(probes: Probes, depths: Array, slope: float, allowed: Array) -> Array:
    """Neighbours go along, which evens out a dent and takes in creases that face no cloth."""
    near, far = np.concatenate([probes.links, probes.links[:, ::-1]]).T
    falls, depths = np.tile(slope * probes.link_lengths, 2), depths.copy()
    for _ in range(_ROUNDS):
        wanted = np.minimum(depths[far] - falls, allowed[near])
        deeper = wanted > depths[near]
        np.maximum.at(depths, near[deeper], wanted[deeper])
    return depths
