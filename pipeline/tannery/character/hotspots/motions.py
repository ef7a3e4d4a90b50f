"""Where and which way each slider moves the skin."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tannery.character.deformation.surface import Surface
from tannery.character.hotspots.blurring import blurred
from tannery.character.hotspots.regions import Axis, Term
from tannery.model import Array
from tannery.wolfskin.sliders import SolvedSlider

_STILL = 1e-5  # of the body's size
_OPPOSED = -0.45  # the cosine between the two halves of a pair
_BLUR = 0.11  # of the root of a footprint's area
_FAINT = 0.08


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
    """A slider that moves nothing has none."""
    moving = {name: own for name, own in offsets.items() if np.abs(own).max() > _STILL * surface.size}
    edges = np.unique(np.sort(surface.edges, axis=1) @ [len(surface.points), 1])
    ends = np.divmod(edges, len(surface.points))
    found = []
    for axis in _axes(surface, moving, sliders):
        total = np.sum([term.sign * moving[term.slider] for term in axis], axis=0)
        footprint = _footprint(surface, ends, total)
        if area := float(surface.areas @ footprint):
            found.append(Motion(axis, total, footprint, area))
    return found


def likeness(surface: Surface, first: Array, second: Array) -> float:
    """The cosine between two fields, (P,) or (P, 3)."""
    a, b = (field.reshape(len(field), -1) for field in (first, second))
    ab, aa, bb = (surface.areas @ np.einsum("pi,pi->p", *pair) for pair in ((a, b), (a, a), (b, b)))
    return float(ab / max(np.sqrt(aa * bb), 1e-30))


def _axes(surface: Surface, offsets: Mapping[str, Array], sliders: Mapping[str, SolvedSlider]) -> list[Axis]:
    away = {name: 1 if sliders[name].high > 0 else -1 for name in offsets}
    one_sided = [name for name in offsets if not sliders[name].low < 0 < sliders[name].high]
    cosines = {
        (a, b): away[a] * away[b] * likeness(surface, offsets[a], offsets[b])
        for a, b in combinations(one_sided, 2)
    }
    axes: dict[str, Axis] = {name: (Term(name),) for name in offsets}
    for a, b in sorted(cosines, key=cosines.__getitem__):
        if cosines[a, b] < _OPPOSED and len(axes.get(a, ())) == len(axes.get(b, ())) == 1:
            axes[a] = Term(a, away[a]), Term(b, -away[b])
            del axes[b]
    return list(axes.values())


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
    footprint: Array = np.clip((smooth - _FAINT) / (1 - _FAINT), 0, 1)
    return footprint


def _scaled(surface: Surface, values: Array) -> Array:
    """From 0 to 1, where 1 is a high value rather than the highest, which may be a stray vertex's."""
    if values.max() < 1e-6:
        return np.zeros_like(values)
    order = np.argsort(values)
    mass = np.cumsum((surface.areas * values)[order])
    high = values[order[np.searchsorted(mass, 0.85 * mass[-1])]]
    scaled: Array = np.minimum(values / max(high, 1e-9), 1)
    return scaled
