"""Chooses, for each view of a region, the sliders whose motion best follows the mouse."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from tannery.character.deformation.surface import Surface
from tannery.character.hotspots.motions import Motion
from tannery.character.hotspots.regions import Wedge
from tannery.model import Array

_FRONT, _PROFILE, _BACK = (0.0, 50.0), (50.0, 130.0), (130.0, 180.0)
_FOLLOWS = 0.35  # the least share of a motion that has to be along an axis
_RISES = 0.5
_LEANS = 0.1
_ROUNDER = 1.6  # by this much a swelling has to beat a shift
_EDGE_ON = 0.25


@dataclass(frozen=True)
class _Match:
    motion: Motion
    along: float  # from -1 to 1
    round: bool = False


class _Patch:
    """How motions look on one piece of skin."""

    def __init__(self, surface: Surface, territory: Array) -> None:
        self._rows = np.flatnonzero(territory)
        self._normals, self._areas = surface.normals[self._rows], surface.areas[self._rows]
        outward = np.outer(np.sign(surface.points[self._rows, 0].round(5)), [1, 0, 0])
        forward, self._up = (np.broadcast_to(way, outward.shape) for way in ([0, 0, 1], [0, 1, 0]))
        # Towards the camera, and the way that X rises.
        self._ways = {_FRONT: (forward, outward), _PROFILE: (outward, forward), _BACK: (-forward, outward)}

    def across(self, motion: Motion, span: tuple[float, float]) -> _Match:
        way = self._ways[span][1]
        facing = np.where(_dots(self._normals, way) < -0.1, -1, 1)[:, None]
        shift, swell = self._along(motion, span, way), self._along(motion, span, way * facing)
        return _Match(motion, swell, True) if abs(swell) > _ROUNDER * abs(shift) else _Match(motion, shift)

    def upward(self, motion: Motion, span: tuple[float, float]) -> _Match:
        return _Match(motion, self._along(motion, span, self._up))

    def fuller(self, motion: Motion, span: tuple[float, float]) -> _Match:
        """For what follows no axis, such as a belly from the front. What does not swell just rises."""
        swell = self._along(motion, span, self._normals)
        return _Match(motion, swell if abs(swell) > _FOLLOWS else _LEANS)

    def _along(self, motion: Motion, span: tuple[float, float], way: Array) -> float:
        seen = self._areas * np.clip(_dots(self._normals, self._ways[span][0]) + _EDGE_ON, 0.02, 1)
        offsets = motion.offsets[self._rows]
        return float(seen @ _dots(offsets, way) / max(seen @ np.linalg.norm(offsets, axis=1), 1e-30))


def wedges_for(
    surface: Surface,
    territory: Array,
    own: Mapping[Motion, float],
    guests: Mapping[Motion, float],
    kin: Mapping[Motion, float],
) -> tuple[Wedge, ...]:
    """`territory` is (P,) flags. `own` are the motions that the region was made for, each with its worth.

    Other regions' `guests` only stand in on X, where the region's own cannot follow the mouse. Its `kin`,
    which shape the same feature, do so more readily.
    """
    patch = _Patch(surface, territory)
    xs: dict[tuple[float, float], _Match | None] = {}
    ys: dict[tuple[float, float], _Match | None] = {}
    in_front = None
    for span in (_FRONT, _PROFILE, _BACK):
        others = [motion for motion in own if span != _PROFILE or motion is not in_front]
        across, upward = [patch.across(m, span) for m in others], [patch.upward(m, span) for m in own]
        x, y = _best_pair(across, [match for match in upward if abs(match.along) >= _RISES], own)
        if not x and y and span != _PROFILE:
            x = _best([patch.across(motion, span) for motion in kin], kin)
        if span == _FRONT and x:
            in_front = x.motion
        if not x and span == _PROFILE:
            x = _profile_stand_in(patch, across, y, in_front, own, guests, kin)
        idle = [motion for motion in others if not (y and motion is y.motion)]
        if not x and (idle or not y):
            fuller = [patch.fuller(motion, span) for motion in idle or own]
            x = _best(fuller, own, 0)
        xs[span], ys[span] = x, None if x and y and x.motion is y.motion else y
    placed = [match.motion for match in (*xs.values(), *ys.values()) if match]
    if left_over := [motion for motion in own if motion not in placed]:
        ys = {span: y or patch.fuller(left_over[0], span) for span, y in ys.items()}
    return tuple(_wedge(span, xs[span], ys[span]) for span in xs)


def _profile_stand_in(
    patch: _Patch,
    across: list[_Match],
    y: _Match | None,
    in_front: Motion | None,
    own: Mapping[Motion, float],
    guests: Mapping[Motion, float],
    kin: Mapping[Motion, float],
) -> _Match | None:
    """Turning the character should offer something new, even if that follows the mouse only a little."""
    if not in_front:
        return None
    return (
        _best([match for match in across if not (y and match.motion is y.motion)], own, _LEANS)
        or _best([patch.across(guest, _PROFILE) for guest in guests], guests)
        or _best([patch.fuller(motion, _PROFILE) for motion in kin if motion is not in_front], kin, 0)
        or _best([patch.across(in_front, _PROFILE)], {in_front: 1}, 2 * _LEANS)
        or (y and patch.fuller(y.motion, _PROFILE))
    )


def _wedge(span: tuple[float, float], x: _Match | None, y: _Match | None) -> Wedge:
    is_round = bool(x and x.round)
    x_axis, y_axis = (match.motion.terms(match.along) if match else () for match in (x, y))
    return Wedge(*span, x_axis, y_axis, is_round, "scale" if is_round and not y else None)


def _best(
    matches: Iterable[_Match], worths: Mapping[Motion, float], least: float = _FOLLOWS
) -> _Match | None:
    following = (match for match in matches if abs(match.along) >= least)
    return max(following, key=lambda match: abs(match.along) * worths[match.motion], default=None)


def _best_pair(
    xs: list[_Match], ys: list[_Match], worths: Mapping[Motion, float]
) -> tuple[_Match | None, _Match | None]:
    def besides(taken: _Match | None, matches: list[_Match]) -> _Match | None:
        return _best((match for match in matches if not taken or match.motion is not taken.motion), worths)

    x, y = _best(xs, worths), _best(ys, worths)
    pairs = (x, besides(x, ys)), (besides(y, xs), y)
    return max(pairs, key=lambda pair: sum(abs(one.along) * worths[one.motion] for one in pair if one))


def _dots(first: Array, second: Array) -> Array:
    dots: Array = np.einsum("pi,pi->p", first, second)
    return dots
