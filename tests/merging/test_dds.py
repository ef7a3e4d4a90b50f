"""Block compression."""

import io

import numpy as np
import pytest
from PIL import Image as Pillow

from tannery.gamex.dds import encode_dds


@pytest.mark.parametrize("has_alpha", [False, True])
def test_flat_colours_keep_their_tone(has_alpha):
    colors = np.random.default_rng(0).integers(0, 256, (16, 32, 4), np.uint8)
    colors[0, :2] = [[0], [255]]
    colors[..., 3] |= 0 if has_alpha else 255
    picture = colors.repeat(4, axis=0).repeat(4, axis=1)
    decoded = Pillow.open(io.BytesIO(encode_dds([picture], has_alpha))).convert("RGBA")
    assert np.abs(np.asarray(decoded).astype(int) - picture).max() <= 2
