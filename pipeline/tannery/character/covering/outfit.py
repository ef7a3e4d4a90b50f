"""What garments that are worn together do to each point of the skin."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tannery.character.covering.cover import AXES, Cover, outlooks
from tannery.character.covering.probes import Probes, patches
from tannery.character.covering.tucking import tuck_depths, tuck_slack
from tannery.model import Array

_MARGIN = 0.03  # of skin that stays beyond what can be seen
_OVERLAP = 0.02  # and within the edge of a garment, in case it parts from the next one
# Loose cloth swings, and lets a grazing look far in.
_SNUG, _MARGIN_PER_GAP, _WIDEST_MARGIN = 0.012, 5, 0.15
_SPECK = 3e-5  # square metres
_GLIMPSE = 0.25
_ENCLOSED = 0.6  # the share of a patch's border that is under cloth, if the patch pokes through


def dressed(probes: Probes, covers: Sequence[Cover], masked: Array) -> tuple[Array, Array, Array]:
    """(P,) each: whether a probe can go, how far it has to sink if it stays, and how much further it may.

    `masked` (P,) are those that painted masks have dealt with.
    """
    blocked = np.zeros((len(probes), len(AXES) // 8), np.uint8)
    under, sunk = masked.copy(), np.zeros(len(probes), bool)
    gaps = np.full(len(probes), np.inf)
    for cover in covers:
        gaps[cover.probes] = np.minimum(gaps[cover.probes], cover.gaps)
        blocked[cover.probes] |= cover.blocked
        under[cover.probes] |= cover.heights > 0
        sunk[cover.probes] |= cover.heights <= 0
    poking = _poking(probes, sunk & ~under, under)
    in_view = (outlooks(probes.normals) & ~np.unpackbits(blocked, axis=1).view(bool)).mean(axis=1)
    in_view[poking | masked] = 0
    seen = _noticed(probes, in_view, ~(under | poking))
    covered = under | ~seen
    overlap, widest = _OVERLAP * probes.scale, _WIDEST_MARGIN * probes.scale
    margins = np.clip(_MARGIN_PER_GAP * (gaps - _SNUG * probes.scale), _MARGIN * probes.scale, widest)
    unseen = probes.distances_to(seen, ~seen, widest) >= margins
    well_within = masked.copy()
    for cover in covers:
        within = np.zeros(len(probes), bool)
        within[cover.probes] = cover.within
        well_within |= probes.distances_to(~within, within & unseen, overlap) >= overlap
    out_of_sight = np.maximum(1 - in_view / _GLIMPSE, 0)
    depths = tuck_depths(probes, covers, covered, out_of_sight)
    return unseen & well_within, depths, tuck_slack(probes, out_of_sight)


def _poking(probes: Probes, sunk: Array, under: Array) -> Array:
    """Cloth that sinks into the skin is a fault where it comes up again all around.

    Elsewhere it is meant to: an eye lies under its lids, and hair has its roots in the brow.
    """
    patch = patches(len(probes), probes.links[sunk[probes.links].all(axis=1)])
    links = np.concatenate([probes.links, probes.links[:, ::-1]])
    inner, outer = links[sunk[links[:, 0]] & ~sunk[links[:, 1]]].T
    lengths = np.linalg.norm(probes.points[inner] - probes.points[outer], axis=1)
    border = np.bincount(patch[inner], lengths, len(probes))
    enclosed = np.bincount(patch[inner], lengths * under[outer], len(probes))
    poking: Array = sunk & (enclosed > _ENCLOSED * border)[patch]
    return poking


def _noticed(probes: Probes, in_view: Array, bare: Array) -> Array:
    """Those that can be seen from a share `in_view` of all sides, but for specks behind a crack in a seam."""
    seen = in_view > 0
    patch = patches(len(probes), probes.links[seen[probes.links].all(axis=1)])
    shown = np.bincount(patch, probes.areas * in_view) > _SPECK * probes.scale**2
    noticed: Array = seen & (shown | (np.bincount(patch, bare & (in_view > _GLIMPSE)) > 0))[patch]
    return noticed
