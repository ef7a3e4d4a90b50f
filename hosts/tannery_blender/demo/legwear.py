"""Trousers, shorts, a skirt, boots and trainers."""

from collections.abc import Sequence

import numpy as np

from . import figure as figures
from .figure import Figure, Row, Slice, foot_rings, leg_weights, rows, rows_of
from .shapes import loft, project, tube
from .skeleton import ANKLE
from .surface import Surface, both_sides, join, subdivide, weld


def _breeches(figure: Figure, leg: Sequence[Row]) -> Surface:
    hips: Row = (0.71, 0.013, "Cloth")
    seat = [hips, (0.78, 0.009, "Cloth"), *rows("Cloth", 0.008, 0.85, 0.872), (0.874, 0, "Cloth")]
    return subdivide(weld(figures.torso(figure, seat), figures.legs(figure, hips, leg)))


def trousers(figure: Figure) -> Surface:
    """Cropped, with turn-ups that stop above the short boots."""
    leg = rows_of(
        "Cloth",
        (0.64, 0.016),
        (0.56, 0.02),
        (0.475, 0.026),
        (0.425, 0.03),
        (0.375, 0.027),
        (0.3, 0.026),
        (0.245, 0.027),
    )
    turn_up = rows_of("Trim", (0.247, 0.035), (0.24, 0.038), (0.208, 0.041), (0.202, 0.036), (0.215, 0))
    return _breeches(figure, leg + turn_up)


def shorts(figure: Figure) -> Surface:
    leg = rows_of("Cloth", (0.64, 0.017), (0.56, 0.022), (0.535, 0.023))
    turn_up = rows_of("Trim", (0.537, 0.029), (0.53, 0.031), (0.503, 0.034), (0.498, 0.028), (0.515, 0))
    return _breeches(figure, leg + turn_up)


def skirt(figure: Figure) -> Surface:
    """It stays close down to the hips, where tops overlap it, and flares below."""
    flare = rows_of(
        "Cloth",
        (0.874, 0),
        (0.872, 0.008),
        (0.85, 0.008),
        (0.78, 0.01),
        (0.74, 0.02),
        (0.66, 0.05),
        (0.56, 0.08),
    )
    stripe = [(0.542, 0.085, "Trim"), *rows_of("Cloth", (0.515, 0.092), (0.51, 0.086), (0.58, 0.062))]
    return subdivide(figures.skirt(figure, flare + stripe, folds=16, fold_depth=0.15))


def _shoe(*layers: tuple[str, Sequence[Slice]]) -> Surface:
    """Slices from the ground up, grouped by material."""
    rings = foot_rings([row for _, slices in layers for row in slices], sides=12)
    materials = [material for material, slices in layers for _ in slices]
    return subdivide(loft(rings, leg_weights(rings), materials[1:], start=True))


def _laces(shoe: Surface, heights: Sequence[float]) -> list[Surface]:
    across = np.linspace(-1, 1, 5)
    laces = [project(shoe, ANKLE[0] + 0.026 * across, z, 0.004 - 0.004 * across**2) for z in heights]
    return [tube(path, 0.0048, weights, "Laces", sides=6) for path, weights in laces]


def boots() -> Surface:
    rim = [(0.225, 0.058, 0.062, 0.062), (0.227, 0.049, 0.052, 0.052), (0.2, 0.034, 0.036, 0.036)]
    boot = _boot(("Leather", rim))
    return both_sides(join(boot, *_laces(boot, [0.112, 0.128, 0.15, 0.175])))


def tall_boots() -> Surface:
    """Trousers go into their cuffs. Unless pairing hides them, the turn-ups come out below."""
    leg = [(0.245, 0.064, 0.068, 0.068), (0.262, 0.068, 0.072, 0.072)]
    radii = [(0.25, 0.078), (0.256, 0.083), (0.315, 0.087), (0.324, 0.085), (0.318, 0.078), (0.28, 0.06)]
    cuff = [(height, 0.96 * radius, 1.03 * radius, 1.03 * radius) for height, radius in radii]
    return both_sides(_boot(("Leather", leg), ("Trim", cuff)))


def _boot(*top: tuple[str, Sequence[Slice]]) -> Surface:
    sole = [(0.0, 0.05, 0.175, 0.055), (0.0, 0.064, 0.196, 0.07), (0.026, 0.066, 0.198, 0.072)]
    welt = [(0.03, 0.058, 0.188, 0.064)]
    vamp = [(0.038, 0.06, 0.19, 0.066), (0.078, 0.059, 0.186, 0.066), (0.104, 0.053, 0.13, 0.06)]
    shaft = [(0.128, 0.05, 0.072, 0.055), (0.17, 0.052, 0.058, 0.055), (0.205, 0.056, 0.06, 0.06)]
    return _shoe(("Sole", sole + welt), ("Leather", vamp + shaft), *top)


def trainers() -> Surface:
    sole = [(0.0, 0.048, 0.17, 0.052), (0.0, 0.061, 0.192, 0.067), (0.03, 0.063, 0.194, 0.069)]
    welt = [(0.034, 0.057, 0.186, 0.063)]
    vamp = [(0.04, 0.057, 0.186, 0.064), (0.072, 0.055, 0.178, 0.063), (0.098, 0.05, 0.112, 0.058)]
    collar = [(0.125, 0.049, 0.066, 0.055), (0.142, 0.05, 0.06, 0.055), (0.143, 0.041, 0.046, 0.044)]
    radii = [(0.15, 0.045), (0.19, 0.049), (0.218, 0.053), (0.226, 0.054), (0.226, 0.036)]
    sock = [(height, 0.95 * radius, radius, radius) for height, radius in radii]
    shoe = _shoe(("Rubber", sole + welt), ("Cloth", vamp + collar), ("Socks", sock))
    return both_sides(join(shoe, *_laces(shoe, [0.094, 0.106, 0.122])))
