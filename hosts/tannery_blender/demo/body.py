"""The nude body: torso, limbs, hands and feet in one closed skin, with the head set on its neck."""

import numpy as np

from . import figure as figures
from .face import NEUTRAL, Expression, face
from .figure import ARM_LENGTH, ARMHOLE, Figure, rows
from .head import HEAD_UV_FLOOR, ears, head
from .shapes import loft
from .skeleton import DIGITS, HAND_BACK, graded, on_hand
from .surface import Surface, both_sides, join, pack_uvs, paint, subdivide, weld, without
from .vectors import Floats, floats, mix, unit

HIPS: figures.Row = (0.71, 0, "Skin")
ARM = rows("Skin", 0, 0.05, 0.11, 0.175, 0.215, 0.255, 0.31, 0.36, ARM_LENGTH - 0.012)
LEG = rows("Skin", 0, 0.64, 0.56, 0.475, 0.425, 0.375, 0.31, 0.2, 0.125)


def body(figure: Figure) -> Surface:
    skin = join(_below_the_head(figure), head(figure), ears(), face(figure, NEUTRAL))
    return pack_uvs(skin, HEAD_UV_FLOOR)


def with_expression(skin: Surface, figure: Figure, expression: Expression) -> Floats:
    """The points of a body, of which those of the face come last."""
    drawn = face(figure, expression).points
    return np.vstack([skin.points[: -len(drawn)], drawn])


def _below_the_head(figure: Figure) -> Surface:
    trunk = [HIPS, *rows("Skin", 0, 0.78, 0.85, 0.92, 0.99, *ARMHOLE, 1.215, 1.236, 1.27, 1.34)]
    cage = weld(
        figures.torso_with_arms(figure, trunk, ARM),
        figures.legs(figure, HIPS, LEG),
        both_sides(join(_hand(figure), _foot(figure))),
    )
    x, _, z = cage.centres.T
    covered = (z > 0.64) & (z < 0.85) & (abs(x) < 0.2)
    if figure.feminine:
        covered |= (z > 0.99) & (z < 1.15) & (cage.islands == 0)
    return subdivide(paint(cage, covered, "Underwear"))


def _foot(figure: Figure) -> Surface:
    slices = [(0.085, 0.034, 0.055, 0.04), (0.058, 0.038, 0.135, 0.046), (0.03, 0.042, 0.16, 0.048)]
    foot = figures.foot_rings([*slices, (0.012, 0.038, 0.15, 0.042)], sides=8, phase=-1)
    rings = np.vstack([figures.leg_rings(figure, LEG[-1:]), foot])
    return loft(rings, figures.leg_weights(rings), "Skin", end=True)


def _hand(figure: Figure) -> Surface:
    """A palm whose last ring splits into four fingers, with the thumb drawn out of its side."""
    across = floats([1, 0.5, 0, -0.5, -1, -1, -0.5, 0, 0.5, 1])
    back = floats([0.7, 1, 1, 1, 0.7, -0.7, -1, -1, -1, -0.7])
    slices = floats([(0.012, 0.031, 0.02), (0.052, 0.044, 0.019), (0.085, 0.046, 0.014)])
    along, width, depth = slices.T[..., None]
    palm = on_hand(along - 0.08 * along * across**2, across * width, back * depth)
    rings = np.vstack([figures.arm_rings(figure, ARM[-1:]), palm])
    weights = figures.arm_weights(ARM_LENGTH + np.vstack([[-0.012], along]))
    thumb_hole = np.zeros((3, 10), dtype=bool)
    thumb_hole[1, 9] = True
    girth = 0.0115 if figure.feminine else 0.0125
    fingers = [
        _digit(name, palm[-1, [i, i + 1, 8 - i, 9 - i]], girth, start=0.2)
        for i, name in enumerate(("index", "middle", "ring", "pinky"))
    ]
    thumb = _digit("thumb", palm[[0, 1, 1, 0], [0, 0, 9, 9]], girth * 1.15, start=0.45)
    return join(without(loft(rings, weights, "Skin"), thumb_hole), thumb, *fingers)


def _digit(name: str, base: Floats, girth: float, start: float) -> Surface:
    knuckle, tip = DIGITS[name]
    along = unit(tip - knuckle)
    across = unit(np.cross(along, HAND_BACK))
    back = np.cross(across, along)
    square = np.array([across + back, back - across, -across - back, across - back])
    shares = np.append(np.linspace(start, 0.88, 3), 1.02)
    radii = girth * floats([1, 1, 0.98, 0.7])
    rings = mix(knuckle, tip, shares)[:, None] + square * radii[:, None, None]
    stops = [(0.17 + 0.3 * i, f"{name}_0{i + 1}_l") for i in range(3)]
    weights = graded(np.append(0, shares)[:, None], (-0.1, "hand_l"), *stops)
    return loft(np.vstack([base[None], rings]), weights, "Skin", end=True)
