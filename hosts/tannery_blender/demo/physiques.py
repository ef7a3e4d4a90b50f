"""The body's shapes, which the demo bakes into deformation maps, and the cage that gives skirts the same.

Width is along X and depth along Y, in separate shapes, so that each shows from the front or from the side.
"""

import numpy as np

from . import figure as figures
from .figure import ARM_LENGTH, MALE, rows_of
from .skeleton import BONE_NAMES, DIGITS, ELBOW, SHOULDER, UPPER_ARM, WRIST
from .surface import Surface, subdivide
from .vectors import FRONT, LEFT, Floats, floats, look_up, ramp, swell, unit, xyz

_ARM_BONES = [name.startswith(("upperarm", "lowerarm", "hand", *DIGITS)) for name in BONE_NAMES]
# The shapes that reach below the waist. Skirts follow the skin in the others.
_IN_THE_CAGE = ("Heavy", "Thin", "HipsWide", "HipsNarrow", "BellyRound", "SeatFull", "LegsThick")


def body_shapes(body: Surface) -> dict[str, Floats]:
    x, _, z = body.points.T
    left = np.c_[abs(x), body.points[:, 1:]]
    round_leg = unit((left - figures.leg_axis(z)) * [1, 1, 0])
    # The thighs all but touch, and have no room to grow inwards.
    round_leg[:, 0] *= 1 - ramp(abs(x), 0.06, 0.015) * ramp(z, 0.4, 0.55)
    return _shapes(body, round_leg)


def robe_cage() -> Surface:
    flare = [(0.96, 0.004), (0.9, 0.006), (0.84, 0.008), (0.78, 0.012), (0.7, 0.025), (0.6, 0.045)]
    table = rows_of("Cloth", *flare, (0.45, 0.07), (0.3, 0.09), (0.15, 0.11))
    return subdivide(figures.skirt(MALE, table, folds=6, fold_depth=0))


def cage_shapes(cage: Surface) -> dict[str, Floats]:
    """Cloth hangs from its widest place, so the hem grows as much as the hips."""
    x, y, _ = cage.points.T
    shapes = _shapes(cage, unit(xyz(abs(x), y, 0)), held_at=0.76)
    return {name: shapes[name] for name in _IN_THE_CAGE}


def _shapes(surface: Surface, round_leg: Floats, held_at: float = 0.0) -> dict[str, Floats]:
    """Each is sculpted on the left, and mirrored. Below `held_at`, the trunk's shapes keep their strength."""
    points = surface.points
    x, y, height = abs(points[:, 0]), points[:, 1], points[:, 2]
    z, leg_z = np.maximum(height, held_at), np.maximum(height, 0.6 if held_at else 0)
    arm = surface.weights[:, _ARM_BONES].sum(axis=1)
    along = (xyz(x, y, height) - SHOULDER) @ unit(WRIST - SHOULDER)
    axis = look_up([[0, *SHOULDER], [UPPER_ARM, *ELBOW], [ARM_LENGTH, *WRIST]], along)
    round_arm = unit(xyz(x, y, height) - axis) * (arm * ramp(along, ARM_LENGTH + 0.01, 0.3))[:, None]

    def moved(direction: Floats, amount: Floats) -> Floats:
        return floats(direction * amount[:, None])

    def wide(centre: float, reach: float) -> Floats:
        return moved(LEFT, np.tanh(x / 0.12) * (1 - arm) * swell(z, centre, reach))

    def deep(side: int, centre: float, reach: float) -> Floats:
        """The front for 1, and the back for -1."""
        facing = ramp(-side * y, -0.01, 0.09)
        return moved(side * FRONT, facing * (1 - arm) * swell(z, centre, reach))

    arms = moved(round_arm, ramp(along, -0.03, 0.08))
    legs = moved(round_leg, ramp(leg_z, 0.8, 0.62) * ramp(leg_z, 0.16, 0.42))
    shoulders = moved(LEFT, arm + (1 - arm) * ramp(x, 0.03, 0.16) * ramp(z, 0.92, 1.12) * ramp(z, 1.25, 1.2))
    chest, belly, seat = deep(1, 1.08, 0.14), deep(1, 0.9, 0.21), deep(-1, 0.76, 0.17)
    waist, hips = wide(0.92, 0.15), wide(0.74, 0.22)
    bulk = 0.056 * wide(0.88, 0.36) + 0.062 * deep(1, 0.92, 0.33) + 0.032 * deep(-1, 0.88, 0.36)
    bulk += 0.017 * arms + 0.019 * legs + 0.014 * shoulders
    muscle = moved(round_arm, 0.024 * swell(along, 0.08, 0.17) + 0.013 * swell(along, 0.28, 0.11))
    muscle += moved(round_leg, 0.012 * swell(leg_z, 0.58, 0.17) + 0.009 * swell(leg_z, 0.35, 0.1))
    muscle += 0.026 * chest + 0.02 * deep(-1, 1.09, 0.15) + 0.018 * wide(1.06, 0.16) + 0.014 * shoulders
    offsets = {
        "Heavy": bulk,
        "Thin": -0.38 * bulk,
        "Muscular": muscle,
        "ShouldersWide": 0.032 * shoulders,
        "ShouldersNarrow": -0.018 * shoulders,
        "ChestFull": 0.035 * chest,
        "ChestFlat": -0.018 * chest,
        "WaistWide": 0.035 * waist,
        "WaistNarrow": -0.022 * waist,
        "HipsWide": 0.038 * hips,
        "HipsNarrow": -0.018 * hips,
        "BellyRound": 0.07 * belly,
        "SeatFull": 0.035 * seat,
        "ArmsThick": 0.016 * arms,
        "ArmsThin": -0.009 * arms,
        "LegsThick": 0.018 * legs,
        "LegsThin": -0.011 * legs,
    }
    mirror = xyz(np.sign(points[:, 0].round(6)), 1, 1)
    return {name: points + mirror * offset for name, offset in offsets.items()}
