"""Painted masks, which say in the skin's UVs what a garment hides."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tannery.assets.engine_images import open_image
from tannery.character.covering.probes import Probes, Sheet
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.model import Array, Image

# Samples move this far toward their triangle's middle, since paint often stops right at an island's edge.
_INSET = 0.25


def painted_faces(probes: Probes, mask: Path) -> list[Array]:
    """(F,) for each sheet, those that are white all over. Clear pixels count as black."""
    if not any(sheet.level.placed.mesh.uv_sets for sheet in probes.sheets):
        raise TanneryError("the skin has no UVs for this mask", mask, fix="Unwrap the skin, or use no mask.")
    picture = open_image(Image.at(mask), False, convert_image)
    white = (np.asarray(picture.convert("L")) >= 128) & (np.asarray(picture.getchannel("A")) >= 128)
    return [sheet.faces_with_all(_sampled(sheet, white)) for sheet in probes.sheets]


def _sampled(sheet: Sheet, white: Array) -> Array:
    uvs = next(iter(sheet.level.placed.mesh.uv_sets.values()), None)
    if uvs is None:
        return np.zeros(len(sheet.probes), bool)
    weights = sheet.weights * (1 - _INSET) + _INSET / 3
    places = np.einsum("sk,skd->sd", weights, uvs[sheet.level.corners[sheet.triangles]])
    size = np.array(white.shape[::-1])
    columns, rows = np.minimum(np.nan_to_num(places, posinf=0, neginf=0) % 1 * size, size - 1).astype(int).T
    found: Array = white[rows, columns]
    return found
