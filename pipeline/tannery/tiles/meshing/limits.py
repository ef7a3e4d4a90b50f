"""The most that one piece of voxels may have."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tannery.errors import TanneryError

MAX_SIDE = 4096
MAX_CELLS = 1 << 27
MAX_TRIANGLES = 2_000_000
MAX_CROSSINGS = 4_000_000  # of chords; only a plane of millions of faces, full of holes, has so many
MAX_TEXTURE_SIDE = 8192
SPLIT_IT = "Split it into smaller objects, or slice it into triles."


def check_shape(shape: Sequence[int]) -> None:
    if max(shape) > MAX_SIDE or math.prod(shape) > MAX_CELLS:
        limit = f"{MAX_SIDE:,} a side and {MAX_CELLS:,} in all"
        raise TanneryError(
            f"its box is {' by '.join(map(str, shape))} voxels, over the limit of {limit}", fix=SPLIT_IT
        )


def check_triangles(count: int) -> None:
    """`count` may be only what is known so far."""
    if count > MAX_TRIANGLES:
        cause = f"its surface needs {count:,} triangles or more, over the limit of {MAX_TRIANGLES:,}"
        # The limit is for all of an asset's objects together, so more objects would not help.
        raise TanneryError(cause, fix="Fill its cavities, smooth it, or save its parts as separate files.")


def check_crossings(count: int) -> None:
    if count > MAX_CROSSINGS:
        raise TanneryError("one of its flat surfaces is too large and too full of holes", fix=SPLIT_IT)
