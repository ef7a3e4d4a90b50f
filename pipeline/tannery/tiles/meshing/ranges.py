"""Array operations that numpy lacks."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from tannery.model import Array


def ranges(firsts: Array, counts: Array, steps: Array | int = 1) -> Array:
    """One after another. `steps` is one for all, or one for each."""
    values: Array = (firsts - (counts.cumsum() - counts) * steps).repeat(counts)
    places = np.arange(len(values), dtype=np.int64)
    values += places * (steps if isinstance(steps, int) else steps.repeat(counts))
    return values


def batches(totals: Array, budget: int) -> list[slice]:
    """Slices within which the running `totals` rise by less than `budget`. Equal ones stay together."""
    if not len(totals) or totals[-1] < budget:
        return [slice(None)] if len(totals) else []
    ends = {0, len(totals), *totals.searchsorted(np.arange(budget, totals[-1] + 1, budget)).tolist()}
    return [slice(*pair) for pair in pairwise(sorted(ends))]


def looked_up(flags: Array, rows: Array) -> Array:
    """`flags[rows]` for bytes and a table of 256, without first widening every byte to an index."""
    return np.frombuffer(rows.tobytes().translate(flags.tobytes()), bool).reshape(rows.shape)
