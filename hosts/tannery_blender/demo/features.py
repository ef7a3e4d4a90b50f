"""The face's blend shapes: a pair for each slider, and the archetypes.

Each is a smooth warp of the whole head, so the eyes and mouth that lie on the skin go along with it.
"""

import numpy as np

from .face import EYE_X, EYE_Z, MOUTH_Z
from .figure import Figure
from .head import CENTRE, EAR, NOSE_Z, ON_HEAD, ears, on_scalp
from .surface import Surface
from .vectors import FRONT, LEFT, UP, Floats, floats, length, ramp, swell, unit, xyz


def face_shapes(body: Surface, figure: Figure) -> dict[str, Floats]:
    on_head = body.weights @ ON_HEAD == 1
    points = body.points[on_head]
    mirror = xyz(np.sign(points[:, 0].round(6)), 1, 1)
    shapes = {}
    for name, offsets in _sculpted(points * mirror, figure).items():
        shapes[name] = body.points.copy()
        shapes[name][on_head] += mirror * offsets
    return shapes


def _sculpted(points: Floats, figure: Figure) -> dict[str, Floats]:
    """Offsets for points that are all on the left."""
    x, y, z = points.T
    front = ramp(y, -0.03, -0.09)
    radii = length(on_scalp(unit(points - CENTRE), 0, figure) - CENTRE)
    lifts = length(points - CENTRE) - radii

    def moved(direction: Floats, amount: Floats) -> Floats:
        return floats(direction * amount[:, None])

    def slid(offsets: Floats) -> Floats:
        """Over the skull, which keeps its shape."""
        own, result = offsets.any(axis=1), np.zeros_like(offsets)
        result[own] = on_scalp(unit(points + offsets - CENTRE)[own], lifts[own], figure) - points[own]
        return result

    def patch(at: tuple[float, float], size: tuple[float, float], core: float = 0.0) -> Floats:
        """An ellipse on the face, at full strength within the share `core` of its size."""
        return front * ramp(np.hypot((x - at[0]) / size[0], (z - at[1]) / size[1]), 1, core)

    nose = patch((0, NOSE_Z + 0.004), (0.052, 0.042), 0.45) * ramp(z, MOUTH_Z + 0.008, MOUTH_Z + 0.028)
    nose_width = moved(LEFT, nose * x * ramp(z, NOSE_Z + 0.035, NOSE_Z + 0.005))
    nose_length = moved(FRONT, patch((0, NOSE_Z + 0.004), (0.05, 0.04), 0.5) * np.tanh(lifts.clip(0) / 0.012))
    eye = patch((EYE_X, EYE_Z), (0.072, 0.072), 0.58)
    eye_size = moved((points - [EYE_X, 0, EYE_Z]) * [1, 0, 1], eye)
    eye_slant = moved(UP, eye * (x - EYE_X))
    eye_spacing = moved(
        LEFT,
        patch((EYE_X + 0.005, EYE_Z + 0.02), (0.085, 0.11), 0.6)
        * ramp(x, 0.008, 0.04)
        * ramp(z, 1.345, 1.38),
    )
    brow = moved(UP, patch((0.074, 1.473), (0.075, 0.07), 0.55) * ramp(z, 1.444, 1.464))
    mouth = moved(LEFT, patch((0, MOUTH_Z), (0.095, 0.05), 0.5) * x * ramp(z, 1.358, 1.342))
    chin = ramp(x, 0.1, 0) * ramp(y, -0.045, -0.11) * ramp(z, 1.325, 1.27)
    jaw = moved(LEFT, ramp(x, 0.04, 0.14) * swell(z, 1.29, 0.125) * ramp(y, 0.1, 0))
    cheeks = moved(unit([1, -0.55, 0]), ramp(length(points - [0.135, -0.095, 1.345]), 0.125, 0))

    is_ear = np.isin(points @ [1, np.pi, np.e], ears().points @ [1, np.pi, np.e])
    ear = moved(points - (EAR + floats([-0.014, -0.012, 0])), is_ear * 1.0)
    ear_tip = moved(
        floats([0.75, 0.3, 0.8]), is_ear * ramp((points - EAR) @ unit([0.5, 0.4, 0.8]), -0.005, 0.06)
    )
    return {
        "NoseWide": slid(0.55 * nose_width),
        "NoseNarrow": slid(-0.35 * nose_width),
        "NoseLong": 0.018 * nose_length,
        "NoseShort": -0.007 * nose_length,
        "NoseHigh": slid(moved(UP, 0.009 * nose)),
        "NoseLow": slid(moved(UP, -0.007 * nose)),
        "ChinLong": moved(UP, -0.022 * chin),
        "ChinShort": moved(UP, 0.009 * chin),
        "ChinForward": moved(FRONT, 0.02 * chin),
        "ChinBack": moved(FRONT, -0.012 * chin),
        "JawWide": 0.02 * jaw,
        "JawNarrow": -0.018 * jaw,
        "CheeksFull": 0.015 * cheeks,
        "CheeksHollow": -0.01 * cheeks,
        "EarsLarge": 0.5 * ear,
        "EarsSmall": -0.25 * ear,
        "EyesLarge": slid(0.2 * eye_size),
        "EyesSmall": slid(-0.25 * eye_size),
        "EyesApart": slid(0.012 * eye_spacing),
        "EyesClose": slid(-0.01 * eye_spacing),
        "MouthWide": slid(0.35 * mouth),
        "MouthNarrow": slid(-0.35 * mouth),
        "BrowsHigh": slid(0.013 * brow),
        "BrowsLow": slid(-0.009 * brow),
        "Cherub": 0.013 * cheeks
        + 0.005 * jaw
        - 0.003 * nose_length
        + moved(UP, 0.005 * chin)
        + slid(0.2 * nose_width),
        "Rugged": 0.017 * jaw
        + moved(FRONT - 1.3 * UP, 0.011 * chin)
        + 0.007 * nose_length
        + slid(0.25 * nose_width - 0.2 * eye_size - 0.006 * brow),
        "Elfin": 0.05 * ear_tip
        - 0.016 * jaw
        + moved(UP, -0.009 * chin)
        + slid(0.16 * eye_slant - 0.25 * nose_width),
    }
