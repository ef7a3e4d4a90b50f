"""Which triles nobody sees, against a flood of light through every trixel."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from tannery.model import Material
from tannery.tiles.kit import Art
from tannery.tiles.level.enclosing import enclosed
from tannery.tiles.level.model import Level, Placed, Trile
from tannery.tiles.level.placing import batches
from tannery.tiles.views import turned
from tile_kits import GLASS, NOWHERE, level_of, small_kit, trile_art

KIT = small_kit()


def block(side, **changes):
    triles = dict.fromkeys(itertools.product(range(side), repeat=3), Placed("cube"))
    return level_of(triles=triles | changes.get("cells", {}))


def hidden(level, kit=KIT):
    return {tuple(cell) for cell in level.grid.cells[enclosed(level, kit)].tolist()}


def test_a_block_keeps_its_shell():
    assert hidden(block(4)) == set(itertools.product((1, 2), repeat=3))
    assert hidden(Level()) == set()


@pytest.mark.parametrize(
    ("cell", "placed", "is_hidden"),
    [
        ((1, 2, 1), Placed("slab"), True),
        ((1, 0, 1), Placed("slab"), True),  # its floor closes the block
        ((0, 1, 1), Placed("slab"), False),
        ((1, 2, 1), Placed("glass"), False),
        ((1, 2, 1), Placed("invisible"), False),
        ((1, 2, 1), Placed("cube", 0, (0.25, 0, 0)), False),
        ((1, 1, 1), Placed("glass"), True),
        ((1, 1, 1), Placed("invisible"), False),
        ((1, 1, 1), Placed("post", 0, (0.25, 0, 0)), True),
        ((1, 1, 1), Placed("post", 0, (0, 0.25, 0)), False),
    ],
)
def test_the_middle_of_a_block_with_one_trile_changed(cell, placed, is_hidden):
    assert ((1, 1, 1) in hidden(block(3, cells={cell: placed}))) == is_hidden


def test_what_hides_nothing():
    level, path = block(3), NOWHERE / "cube.gamex.glb"
    assert not hidden(replace(level, kit={"cube": Trile(path, see_through=True)}))
    assert not hidden(replace(level, cell_size=2.0))
    asset = KIT[path].asset
    modelled = replace(asset, pieces=(replace(asset.pieces[0], host_data={}),))
    assert not hidden(level, KIT | {path: Art(modelled)})
    faded = asset.with_materials(lambda material: Material(material.name, {"AlphaMode": "BLEND"}))
    assert Art(faded).voxels and not hidden(level, KIT | {path: Art(faded)})


def test_triles_with_one_offset_hide_each_other():
    level = block(3)
    assert hidden(replace(level, triles=dict.fromkeys(level.triles, Placed("cube", 0, (0, 0.5, 0))))) == {
        (1, 1, 1)
    }


def test_no_light_reaches_an_enclosed_trile():
    random, side, size = np.random.default_rng(0), 4, 6
    shapes = {name: np.ones((side,) * 3, np.uint8) for name in ("cube", "glass", "wall", "pipe", "crumbs")}
    shapes["glass"][:] = GLASS
    shapes["wall"][1:] = shapes["pipe"][:, 1:3, 1:3] = 0
    shapes["crumbs"][random.random((side,) * 3) < 0.3] = 0
    kit = {NOWHERE / name: trile_art(cells) for name, cells in shapes.items()}
    dropped = 0
    for _ in range(25):
        triles = {
            cell: Placed(
                list(shapes)[random.integers(5) * (random.random() < 0.3)],
                int(random.integers(4)),
                tuple(random.integers(-3, 4, 3) / side * (random.random() < 0.04)),
            )
            for cell in itertools.product(range(size), repeat=3)
            if random.random() < 0.98
        }
        level = Level(1.0, {name: Trile(NOWHERE / name) for name in shapes}, triles)
        opaque, places = np.zeros(((size + 2) * side,) * 3, bool), {}
        for cell, placed in triles.items():
            cells = turned(shapes[placed.trile], placed.turns)
            corner = (np.add(cell, placed.offset) * side + side).astype(int)
            places[cell] = tuple((np.argwhere(cells) + corner).T)
            opaque[tuple((np.argwhere(cells == 1) + corner).T)] = True
        spaces = ndimage.label(~opaque)[0]
        seen = ndimage.binary_dilation(spaces == spaces[0, 0, 0])
        found = hidden(level, kit)
        assert not any(seen[places[cell]].any() for cell in found)
        dropped += len(found)
    assert dropped > 500


def test_batches_take_rows_as_flags_or_indices():
    level = level_of("#_?#")
    for rows in (np.array([False, True, True, True]), np.array([1, 2, 3])):
        found = {batch.name: batch.matrices[:, 0, 3].tolist() for batch in batches(level, KIT, rows)}
        assert found == {"cube": [3], "slab": [1]}
    assert batches(level, KIT, np.array([])) == batches(Level(), {}) == []
