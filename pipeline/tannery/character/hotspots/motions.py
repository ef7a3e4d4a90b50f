"""Where and which way each slider moves the skin."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from tannery.character.deformation.surface import Surface
from tannery.character.hotspots.blurring import blurred
from tannery.character.hotspots.regions import Axis, Term
from tannery.model import Array
from tannery.wolfskin.sliders import SolvedSlider

SMALL = 0.012  # of the skin's area: a feature, rather than a part of the body
_STILL = 1e-5  # of the body's size
_MIRRORED = -0.75  # a cosine that makes a pair, whatever the areas
_OPPOSED = 0.2
_BLUR = 0.11  # of the root of a footprint's area
_FAINT = 0.15


@dataclass(frozen=True, eq=False)
class Motion:
    """Of one slider, or of an opposed pair of one-sided ones."""

    axis: Axis
    offsets: Array  # (P, 3) from its low end to its high one
    footprint: Array  # (P,) from 0 to 1: where it changes the form
    area: float  # of the footprint

    def terms(self, sign: float) -> Axis:
        return tuple(Term(term.slider, term.sign if sign >= 0 else -term.sign) for term in self.axis)


def motions(
    surface: Surface, offsets: Mapping[str, Array], sliders: Mapping[str, SolvedSlider]
) -> list[Motion]:
    """`offsets` (P, 3) are from each slider's low end to its high one. One that moves nothing is left out."""
    edges = np.unique(np.sort(surface.edges, axis=1) @ [len(surface.points), 1])
    ends = np.divmod(edges, len(surface.points))
    found = {}
    for name, own in offsets.items():
        if np.abs(own).max() > _STILL * surface.size:
            footprint = _footprint(surface, ends, own)
            if area := float(surface.areas @ footprint):
                found[name] = Motion((Term(name),), own, footprint, area)
    away = {n: 1 if sliders[n].high > 0 else -1 for n in found if not sliders[n].low < 0 < sliders[n].high}
    for a, b in _pairs(surface, found, away):
        first, second = found[a], found.pop(b)
        footprint = np.maximum(first.footprint, second.footprint)
        total = away[a] * first.offsets - away[b] * second.offsets
        axis = Term(a, away[a]), Term(b, -away[b])
        found[a] = Motion(axis, total, footprint, float(surface.areas @ footprint))
    return list(found.values())


def likeness(surface: Surface, first: Array, second: Array) -> float:
    """The cosine between two fields, (P,) or (P, 3)."""
    a, b = (field.reshape(len(field), -1) for field in (first, second))
    ab, aa, bb = (surface.areas @ np.einsum("pi,pi->p", *pair) for pair in ((a, b), (a, a), (b, b)))
    return float(ab / max(np.sqrt(aa * bb), 1e-30))


def _pairs(surface: Surface, found: Mapping[str, Motion], away: Mapping[str, int]) -> list[tuple[str, str]]:
    """Of one-sided sliders that undo each other. `away` is the sign of each one's values."""
    opposition = {}
    for a, b in combinations(away, 2):
        cosine = away[a] * away[b] * likeness(surface, found[a].offsets, found[b].offsets)
        # A thin body has narrow hips too, but is not the opposite of wide ones.
        smaller, larger = sorted([found[a].area, found[b].area])
        opposition[a, b] = -cosine * (1 if cosine < _MIRRORED else (smaller / larger) ** 2)
    pairs: list[tuple[str, str]] = []
    for pair in sorted(opposition, key=lambda pair: -opposition[pair]):
        if opposition[pair] > _OPPOSED and not any(set(pair) & set(other) for other in pairs):
            pairs.append(pair)
    return pairs


def _footprint(surface: Surface, edges: tuple[Array, Array], offsets: Array) -> Array:
    """Skin that both moves and stretches: wider shoulders carry the hands along, but do not shape them."""
    (a, b), count = edges, len(offsets)
    ends = np.r_[a, b]
    changes, lengths = (
        np.bincount(ends, np.tile(np.linalg.norm(field[a] - field[b], axis=1), 2), count)
        for field in (offsets, surface.points)
    )
    moves = _scaled(surface, np.linalg.norm(offsets, axis=1))
    stretch = _scaled(surface, changes / np.maximum(lengths, 1e-12))
    rough = np.sqrt(moves * stretch) if stretch.any() else moves
    radius = _BLUR * np.sqrt(surface.areas @ rough)
    # The tip of a bump moves most and stretches least, so the stretch is spread over it first.
    around = _scaled(surface, blurred(surface, stretch, radius)) if stretch.any() else 1.0
    smooth = _scaled(surface, blurred(surface, moves**0.7 * around, radius))
    if surface.areas @ smooth < SMALL * surface.areas.sum():
        smooth = _bridged(surface, smooth, 2.5 * radius)
    # A wider skirt closes the holes.
    smooth = np.maximum(smooth, 0.75 * _scaled(surface, blurred(surface, smooth, 1.7 * radius)))
    smooth = blurred(surface, smooth, 0.9 * radius)
    smooth /= max(smooth.max(), 1e-30)
    footprint: Array = np.clip((smooth - _FAINT) / (1 - _FAINT), 0, 1)
    return footprint


def _bridged(surface: Surface, values: Array, reach: float) -> Array:
    """Fills in the middle line, which a wider mouth leaves in place, where both sides have a value."""
    if not (own := values > 0).any():
        return values
    middle, tree = np.abs(surface.points[:, 0]) < reach, KDTree(surface.points[own])
    beside, sides = surface.points[middle], []
    for x in (-reach, reach):
        beside[:, 0] = x
        sides.append(np.r_[values[own], 0][tree.query(beside, distance_upper_bound=reach)[1]])
    bridged = values.copy()
    bridged[middle] = np.maximum(values[middle], 0.8 * np.minimum(*sides))
    return bridged


def _scaled(surface: Surface, values: Array) -> Array:
    """From 0 to 1, where 1 is a high value rather than the highest, which may be a stray vertex's."""
    if values.max() < 1e-6:
        return np.zeros_like(values)
    order = np.argsort(values)
    mass = np.cumsum((surface.areas * values)[order])
    high = values[order[np.searchsorted(mass, 0.85 * mass[-1])]]
    scaled: Array = np.minimum(values / max(high, 1e-9), 1)
    return scaled
