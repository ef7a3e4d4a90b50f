"""Starting hotspots: sliders that work in one place share a region, and smaller regions lie on top."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tannery.character.deformation.surface import Surface
from tannery.character.hotspots.charts import ScoredChart
from tannery.character.hotspots.motions import SMALL, Motion, likeness
from tannery.character.hotspots.regions import LEVELS, MAX_ID, Level, Region
from tannery.character.hotspots.wedges import wedges_for
from tannery.model import Array


@dataclass(frozen=True)
class _Grain:
    least: float  # of the skin's area: the footprints that get regions
    most: float
    small_alike: float  # footprints with this cosine share one
    large_alike: float


_GRAINS: dict[Level, _Grain] = {
    "top": _Grain(0.03, np.inf, 0.6, 0.6),
    "macro": _Grain(0, 0.25, 0.45, 0.85),
    "micro": _Grain(0, 0.05, 0.85, 0.85),
}
_BROAD = 0.25
_WHOLE = "Body"
_KINDRED = 1.3  # names that start with the same word make footprints this much more alike
_EDGE = 0.25  # where a footprint's region ends
_SMALLER_FIRST = 0.35
_SLIVER = 0.12  # of its footprint: a region with less goes to its neighbours
_PRESENT = 0.4  # the mean footprint in a region that lets another's slider stand in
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
    groups = _groups(surface, [m for m in motions if grain.least <= m.area / whole <= grain.most], grain)
    claims = []
    for group in groups[:MAX_ID]:
        footprint = np.mean([motion.footprint for motion in group], axis=0)
        footprint /= footprint.max()
        weight = (whole / (surface.areas @ footprint)) ** _SMALLER_FIRST
        scores = (footprint - _EDGE) * weight
        if group is groups[-1] and group[0].area > _BROAD * whole:
            # The broadest takes whatever is left, down to the fingers.
            scores = np.maximum(scores, 1e-3)
        claims.append(_Claim(tuple(group), footprint, scores))
    while claims:
        owners = _owners(claims)
        kept = [surface.areas @ (owners == at) / (surface.areas @ c.footprint) for at, c in enumerate(claims)]
        if min(kept) >= _SLIVER:
            break
        del claims[int(np.argmin(kept))]
    return claims


def _groups(surface: Surface, motions: Sequence[Motion], grain: _Grain) -> list[list[Motion]]:
    whole = surface.areas.sum()

    def closeness(smaller: Motion, larger: Motion) -> float:
        if (smaller.area > _BROAD * whole) != (larger.area > _BROAD * whole):
            return 0.0
        needed = grain.small_alike if larger.area < SMALL * whole else grain.large_alike
        is_kin = grain.small_alike < grain.large_alike and _words(smaller)[0][0] == _words(larger)[0][0]
        return likeness(surface, smaller.footprint, larger.footprint) / needed * (_KINDRED if is_kin else 1)

    groups: list[list[Motion]] = []
    for motion in sorted(motions, key=lambda motion: motion.area):
        # Two views with two axes, of which Y is the same in both, hold three motions.
        fits = [min(closeness(other, motion) for other in own) * (len(own) < 3) for own in groups]
        if max(fits, default=0) >= 1:
            groups[int(np.argmax(fits))].append(motion)
        else:
            groups.append([motion])
    return groups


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
        areas = surface.areas * territory
        present = [m for m in motions if areas @ m.footprint > _PRESENT * areas.sum() and claim not in spots]
        # On a nose, a slider of the whole body would be a surprise.
        is_small = areas.sum() < SMALL * surface.areas.sum()
        others = [
            m for m in present if m not in claim.motions and not (is_small and m.area > 8 * areas.sum())
        ]
        word = _words(claim.motions[0])[0][0]
        relatives = [
            m for m in motions if m not in claim.motions and areas @ m.footprint and _words(m)[0][0] == word
        ]
        own, guests, kin = (
            {motion: likeness(surface, motion.footprint, claim.footprint) for motion in group}
            for group in (claim.motions, others, relatives if is_small and claim not in spots else [])
        )
        wedges = wedges_for(surface, territory, own, guests, kin)
        taken = {region.name for region in regions.values()}
        name = _WHOLE if claim.scores.min() > 0 and _WHOLE not in taken else _name(claim.motions, taken)
        regions[claim] = Region(name, level, number, wedges)
    return regions


def _ids(count: int) -> list[int]:
    """Far apart, and bright enough to tell apart in a paint program."""
    step = max(min(200 // count, 40), 1)
    return [MAX_ID - step * at for at in range(count)]


def _words(motion: Motion) -> list[list[str]]:
    return [_WORD.findall(term.slider) or [term.slider] for term in motion.axis]


def _name(motions: Sequence[Motion], taken: set[str]) -> str:
    """The word that the sliders' names start with, or else the first names."""
    words = [own for motion in motions for own in _words(motion)]
    common, count = Counter(own[0] for own in words).most_common(1)[0]
    leads = [" ".join(_words(motion)[0]) for motion in motions]
    choices = [common if count > max(len(words) / 2, 1) else " and ".join(leads[:2]), *leads]
    numbered = (f"{choices[0]} {number}" for number in range(2, len(taken) + 3))
    return next(name for name in (*choices, *numbered) if name not in taken)
