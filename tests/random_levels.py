"""Seeded levels with every awkward kind of trile, for tests of culling and drawing."""

from dataclasses import replace
from functools import cache

import numpy as np

from tannery.tiles.kit import Art
from tannery.tiles.level.model import Level, Placed, Trile
from tile_kits import GLASS, NOWHERE, trile_art


@cache
def awkward_kit(cell_size=1.0):
    random = np.random.default_rng(1)
    x, y, z = np.indices((8, 8, 8))
    noise = random.integers(6, 256, (8, 8, 8))
    shapes = {
        "cube": noise,
        "slab": noise * (y < 4),
        "shelf": noise * (y >= 4),
        "stairs": noise * (y <= x),
        "pane": noise * (z == 0),
        "tunnel": noise * ((abs(x - 3.5) > 2) | (abs(y - 3.5) > 2)),
        "window": np.where((abs(x - 3.5) > 2) | (abs(y - 3.5) > 2), noise, GLASS),
        "glass": np.full((8, 8, 8), GLASS),
        "fine": random.integers(6, 256, (20, 20, 20)) * (np.indices((20, 20, 20))[1] < 9),
        "coarse": random.integers(6, 256, (3, 3, 3)) * (random.random((3, 3, 3)) < 0.5),
    }
    arts = {name: trile_art(cells, name=name, cell_size=cell_size) for name, cells in shapes.items()}
    arts["large"] = trile_art(shapes["stairs"], cell_size=cell_size * 1.3)
    piece = replace(arts["stairs"].asset.pieces[0], host_data={})
    arts["modelled"] = Art(replace(arts["stairs"].asset, pieces=(piece,)))
    return {NOWHERE / name: art for name, art in arts.items()}


def random_level(seed, shape=(7, 5, 7), cell_size=1.0, offsets=0.04, without=()):
    random = np.random.default_rng(seed)
    kit = {path.name: Trile(path) for path in awkward_kit(cell_size) if path.name not in without}
    kit |= {"veil": Trile(NOWHERE / "cube", see_through=True), "invisible": Trile(None)}
    cells = np.argwhere(random.random(shape) < random.uniform(0.4, 1)) - (3, 1, 4)
    names = np.where(
        random.random(len(cells)) < random.uniform(0.2, 0.9), "cube", random.choice(list(kit), len(cells))
    )
    shifts = random.uniform(-0.9, 0.9, cells.shape) * (random.random((len(cells), 1)) < offsets)
    placed = zip(
        cells.tolist(),
        names.tolist(),
        random.integers(4, size=len(cells)).tolist(),
        shifts.tolist(),
        strict=True,
    )
    triles = {tuple(cell): Placed(name, turns, tuple(shift)) for cell, name, turns, shift in placed}
    return Level(cell_size, kit, triles)
