"""Starting hotspots: sliders that work in one place share a region, and smaller regions lie on top."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tannery.character.deformation.surface import Surface
from tannery.character.hotspots.charts import ScoredChart
from tannery.character.hotspots.motions import Motion, likeness
from tannery.character.hotspots.regions import LEVELS, MAX_ID, Level, Region
from tannery.character.hotspots.wedges import wedges_for
from tannery.model import Array


@dataclass(frozen=True)
class _Grain:
    least: float  # of the skin's area: the footprints that get regions
    most: float
    alike: float  # footprints with this cosine share one


_GRAINS: dict[Level, _Grain] = {
    "top": _Grain(0.015, np.inf, 0.8),
    "macro": _Grain(0, 0.2, 0.55),
    "micro": _Grain(0, 0.03, 0.9),
}
_EDGE = 0.25  # where a footprint's region ends
_SMALLER_FIRST = 0.35
_SLIVER = 0.12  # of its footprint: a region with less goes to its neighbours
_GUEST = 0.12  # the least worth of another region's slider, for an axis that would be idle
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*")


@dataclass(frozen=True, eq=False)
class _Claim:
    motions: tuple[Motion, ...]
    footprint: Array
    scores: Array  # (P,) the highest above 0 has the point


def derive(surface: Surface, motions: Sequence[Motion]) -> tuple[list[Region], ScoredChart]:
    claims = {level: _claims(surface, motions, _GRAINS[level]) for level in LEVELS}
    spots: list[_Claim] = []
    regions = {level: _regions(surface, level, claims[level], motions) for level in LEVELS}
    # A spot may cover the only place of another slider, which then needs one too.
    while missed := [
        motion for motion in _unreached(motions, regions) if all(motion not in s.motions for s in spots)
    ][: MAX_ID - len(claims["micro"])]:
        for motion in missed:
            spots.append(_spot(surface, motion, spots, claims["micro"]))
            claims["micro"].append(spots[-1])
        regions["micro"] = _regions(surface, "micro", claims["micro"], motions, spots)
    scores = {
        level: {region.id: claim.scores for claim, region in regions[level].items()} for level in LEVELS
    }
    return [region for level in LEVELS for region in regions[level].values()], ScoredChart(surface, scores)


def _unreached(motions: Sequence[Motion], regions: dict[Level, dict[_Claim, Region]]) -> list[Motion]:
    reached = {term.slider for own in regions.values() for region in own.values() for term in region.terms}
    return [motion for motion in motions if motion.axis[0].slider not in reached]


def _claims(surface: Surface, motions: Sequence[Motion], grain: _Grain) -> list[_Claim]:
    whole = surface.areas.sum()
    groups: list[list[Motion]] = []
    for motion in sorted(motions, key=lambda motion: motion.area):
        if grain.least <= motion.area / whole <= grain.most:
            cosines = [min(likeness(surface, motion.footprint, m.footprint) for m in own) for own in groups]
            if max(cosines, default=0) >= grain.alike:
                groups[int(np.argmax(cosines))].append(motion)
            else:
                groups.append([motion])
    claims = []
    for group in groups[:MAX_ID]:
        footprint = np.mean([motion.footprint for motion in group], axis=0)
        footprint /= footprint.max()
        weight = (whole / (surface.areas @ footprint)) ** _SMALLER_FIRST
        claims.append(_Claim(tuple(group), footprint, (footprint - _EDGE) * weight))
    while claims:
        owners = _owners(claims)
        kept = [surface.areas @ (owners == at) / (surface.areas @ c.footprint) for at, c in enumerate(claims)]
        if min(kept) >= _SLIVER:
            break
        del claims[int(np.argmin(kept))]
    return claims


def _owners(claims: Sequence[_Claim]) -> Array:
    """(P,) the index of a claim, or -1."""
    scores = np.array([claim.scores for claim in claims])
    return np.where(scores.max(axis=0) > 0, scores.argmax(axis=0), -1)


def _spot(surface: Surface, motion: Motion, spots: Sequence[_Claim], claims: Sequence[_Claim]) -> _Claim:
    """A patch on either side, where the motion is strong and no other spot is."""
    points = np.c_[np.abs(surface.points[:, 0]), surface.points[:, 1:]]
    radius = min(0.3 * np.sqrt(motion.area), 0.05 * surface.size)
    exposed = 1.5 + surface.normals[:, 2] * 0.3 + surface.normals[:, 0] * np.sign(surface.points[:, 0]) * 0.2
    fitness = (motion.footprint + 1e-3) * exposed
    for claim in claims:
        fitness *= np.where(claim.scores > 0, 1e-4 if claim in spots else 0.7, 1)
    distances = np.linalg.norm(points - points[fitness.argmax()], axis=1)
    bell = np.exp(-((distances / radius) ** 2)) * np.minimum(4 * motion.footprint + 0.5, 1)
    above = 20 * max((claim.scores.max() for claim in claims if claim not in spots), default=1.0)
    return _Claim((motion,), bell, (bell / bell.max() - 0.55) * above)


def _regions(
    surface: Surface,
    level: Level,
    claims: Sequence[_Claim],
    motions: Sequence[Motion],
    spots: Sequence[_Claim] = (),
) -> dict[_Claim, Region]:
    if not claims:
        return {}
    owners, regions = _owners(claims), dict[_Claim, Region]()
    for at, (claim, number) in enumerate(zip(claims, _ids(len(claims)), strict=True)):
        if not (territory := owners == at).any():
            continue
        worths = {}
        areas = surface.areas * territory
        for motion in claim.motions if claim in spots else motions:
            presence = areas @ motion.footprint / max(areas.sum(), 1e-30)
            if motion in claim.motions:
                worths[motion] = 1 + likeness(surface, motion.footprint, claim.footprint)
            elif presence > _EDGE and (level == "top") <= (motion.area >= 0.5 * areas.sum()):
                # On the face, a slider of the whole body would be a surprise.
                worth = likeness(surface, motion.footprint, claim.footprint)
                if worth > (0 if level == "top" else 2 * _GUEST):
                    worths[motion] = 0.5 * worth
        wedges = wedges_for(surface, territory, worths, claim.motions)
        name = _name(claim.motions, {region.name for region in regions.values()})
        regions[claim] = Region(name, level, number, wedges)
    return regions


def _ids(count: int) -> list[int]:
    """Far apart, and bright enough to tell apart in a paint program."""
    step = max(min(200 // count, 40), 1)
    return [MAX_ID - step * at for at in range(count)]


def _name(motions: Sequence[Motion], taken: set[str]) -> str:
    """What the sliders' names have in common, or else the first of them."""
    names = [term.slider for motion in motions for term in motion.axis]
    words = [_WORD.findall(name) or [name] for name in names]
    counts = Counter(word for own in words for word in dict.fromkeys(own[:1]))
    common, count = counts.most_common(1)[0]
    spelled = [" ".join(own) for own in words]
    leads = [spelled[names.index(motion.axis[0].slider)] for motion in motions]
    choices = [common if count > 1 else " and ".join(leads[:2]), *spelled]
    numbered = (f"{choices[0]} {number}" for number in range(2, len(taken) + 3))
    return next(name for name in (*choices, *numbered) if name not in taken)
