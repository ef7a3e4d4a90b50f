"""Chooses, for each view of a region, the sliders whose motion best follows the mouse."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from tannery.character.deformation.surface import Surface
from tannery.character.hotspots.motions import Motion
from tannery.character.hotspots.regions import Wedge
from tannery.model import Array

_FRONT, _PROFILE, _BACK = (0.0, 50.0), (50.0, 130.0), (130.0, 180.0)
_FOLLOWS = 0.3  # the least share of a motion that has to be along an axis
_ROUNDER = 1.6  # by this much a swelling has to beat a shift
_REPEATED = 0.1  # the worth in profile of the slider that the front has
_EDGE_ON = 0.25


@dataclass(frozen=True)
class _Match:
    motion: Motion
    along: float  # from -1 to 1
    worth: float
    round: bool = False


def wedges_for(
    surface: Surface, territory: Array, worths: Mapping[Motion, float], own: Collection[Motion]
) -> tuple[Wedge, ...]:
    """`territory` is (P,) flags. Of the motions in `worths`, those that the region was made for are `own`."""
    rows = np.flatnonzero(territory)
    normals, areas = surface.normals[rows], surface.areas[rows]
    outward = np.outer(np.sign(surface.points[rows, 0].round(5)), [1, 0, 0])
    forward, up = (np.broadcast_to(way, outward.shape) for way in ([0, 0, 1], [0, 1, 0]))
    wedges: list[Wedge] = []
    in_front = None
    for span, toward, across in (
        (_FRONT, forward, outward),
        (_PROFILE, outward, forward),
        (_BACK, -forward, outward),
    ):
        seen = areas * np.clip(np.einsum("pi,pi->p", normals, toward) + _EDGE_ON, 0.02, 1)
        facing = np.where(np.einsum("pi,pi->p", normals, across) < -0.1, -1, 1)
        xs, ys = [], []
        for motion, worth in worths.items():
            offsets = motion.offsets[rows]
            total = max(seen @ np.linalg.norm(offsets, axis=1), 1e-30)
            sideways = np.einsum("pi,pi->p", offsets, across)
            shift, swell = seen @ sideways / total, seen @ (sideways * facing) / total
            is_round = bool(abs(swell) > _ROUNDER * abs(shift))
            repeated = _REPEATED if span is _PROFILE and motion is in_front else 1
            xs.append(_Match(motion, swell if is_round else shift, worth * repeated, is_round))
            ys.append(_Match(motion, seen @ np.einsum("pi,pi->p", offsets, up) / total, worth))
        x, y = _best_pair(xs, ys)
        if not any(match and match.motion in own for match in (x, y)) and not (span is _PROFILE and x):
            # It moves towards the camera, as a belly does from the front. Then outward means fuller.
            lead = max(own, key=worths.__getitem__)
            x = _Match(lead, areas @ np.einsum("pi,pi->p", lead.offsets[rows], normals), 0)
        if span is _FRONT and x:
            in_front = x.motion
        is_round = bool(x and x.round)
        x_axis, y_axis = (match.motion.terms(match.along) if match else () for match in (x, y))
        wedges.append(Wedge(*span, x_axis, y_axis, is_round, "scale" if is_round and not y else None))
    return tuple(wedges)


def _best_pair(xs: list[_Match], ys: list[_Match]) -> tuple[_Match | None, _Match | None]:
    def best(matches: list[_Match]) -> list[_Match | None]:
        following = (match for match in matches if abs(match.along) >= _FOLLOWS)
        return [*sorted(following, key=_score, reverse=True)[:2], None]

    pairs = [(x, y) for x in best(xs) for y in best(ys) if not (x and y and x.motion is y.motion)]
    return max(pairs, key=lambda pair: _score(pair[0]) + _score(pair[1]))


def _score(match: _Match | None) -> float:
    return abs(match.along) * match.worth if match else 0.0
