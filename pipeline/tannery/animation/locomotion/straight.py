"""Lays steps end to end."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tannery.animation.locomotion.gait import Gait, Mark, Step
from tannery.animation.locomotion.splicing import FADE, chained, cross_faded, in_space
from tannery.animation.motion import Motion
from tannery.animation.rotations import eased
from tannery.model import Array


def straight(gait: Gait, steps: Sequence[Step], lead: int) -> Motion:
    """The steps end to end, from the origin. Where two takes meet, both have the same foot on one spot."""
    body, spot = gait.body, 0j
    stretches: list[tuple[Mark, Mark]] = []
    for step in steps:
        goes_on = stretches and stretches[-1][1] is step.start
        stretches.append((stretches.pop()[0] if goes_on else step.start, step.end))
    count = lead + sum(step.frames for step in steps) + 1
    # Every frame is a blend of two layers, on which the stretches lie by turns.
    layers: tuple[list[Motion], list[Motion]] = ([], [])
    joins = lead + np.cumsum([end.frame - start.frame for start, end in stretches])
    edges = np.r_[0, 0, joins[:-1], count, count]
    middles = (edges[1:] + edges[:-1]) // 2
    for index, (start, end) in enumerate(stretches):
        first, last = middles[index] * (index > 1), middles[index + 2] if index < len(joins) - 2 else count
        own = np.arange(first, last) - joins[index] + end.frame
        piece = start.take.frames(np.clip(own, 0, start.take.frame_count - 1))
        layers[index % 2].append(_shifted(gait, piece, spot - start.spot))
        spot += end.spot - start.spot
    if len(stretches) == 1:
        return layers[0][0]
    shares = np.zeros(count)
    for index, (join, room) in enumerate(zip(joins, _fade_room(edges[1:-1]), strict=False)):
        shares += (-1) ** index * eased((np.arange(count) - join + room) / (2 * room))
    return cross_faded(chained(layers[0]), chained(layers[1]), body, shares)


def _fade_room(edges: Array) -> list[int]:
    """The frames to either side of each inner edge that its fade may take."""
    return [min(FADE, before // 2, after // 2) for before, after in itertools.pairwise(np.diff(edges))]


def _shifted(gait: Gait, motion: Motion, by: complex) -> Motion:
    """With no forward kinematics, since what the hips hang from is at rest."""
    translations = motion.translations.copy()
    translations[:, gait.body.hips] += gait.to_hips @ in_space(by)
    return replace(motion, translations=translations)
