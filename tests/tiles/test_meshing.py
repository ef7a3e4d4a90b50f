import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery.errors import TanneryError
from tannery.model.fingerprint import fingerprint
from tannery.tiles.art import piece_of
from tannery.tiles.meshing import atlas, corners, limits, matching
from tannery.tiles.meshing.partition import rectangles_of
from voxel_meshes import GLASS, assert_shows, assert_watertight, noise, picture_of, voxels

seeds = st.integers(0, 1 << 16)
models = st.builds(
    noise,
    seeds,
    st.tuples(*[st.integers(1, 7)] * 3),
    st.sampled_from([0.2, 0.6, 0.9, 1]),
    st.sampled_from([(7,), (1, 2), tuple(range(1, GLASS)), (1, 2, GLASS, 255)]),
).filter(np.any)


def plate(*rows):
    """One voxel thick, facing +Z. A dot is empty and a digit is a colour."""
    return np.array([[int(mark.replace(".", "0")) for mark in row] for row in rows[::-1]]).T[..., None]


def front_rectangles(cells):
    return np.count_nonzero(rectangles_of(cells > 0).sides == 4)


def fewest_rectangles(mask):
    """By trying every way."""

    @functools.cache
    def fewest(left):
        if not left:
            return 0
        x, y = min(left)
        blocks = (
            {(i, j) for i in range(x, right + 1) for j in range(y, top + 1)}
            for right, top in left
            if right >= x and top >= y
        )
        return 1 + min(fewest(left - block) for block in blocks if block <= left)

    return fewest(frozenset(map(tuple, np.argwhere(mask).tolist())))


@settings(max_examples=30)
@given(models, st.booleans())
def test_a_mesh_has_the_volume_the_faces_and_the_colours_of_its_voxels(cells, watertight):
    model = voxels(cells, 0.07, (1.5, 0.0, -2.0))
    piece = piece_of("Prop", model, watertight=watertight)
    assert_shows(piece, model)
    if watertight:
        assert_watertight(piece, model)
    else:
        assert (piece.mesh.face_sizes == 4).all()


@settings(max_examples=30)
@given(seeds, st.sampled_from([0.7, 0.8, 0.9]))
def test_no_partition_has_fewer_rectangles(seed, density):
    cells = noise(seed, (5, 5, 1), density)
    assert front_rectangles(cells) == fewest_rectangles(cells[..., 0])


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (("123", "456"), 1),
        (("111", "1.1", "111"), 4),
        (("1.1", "111", "1.1"), 3),
        (("111", ".1.", "111"), 3),
        ((".1.", "111", ".1."), 3),
        ((".1.1.", "11111", ".1.1."), 5),
        (("1.", ".1"), 2),
    ],
)
def test_shapes_are_cut_well_whichever_way_they_lie(rows, count):
    cells = plate(*rows)
    assert [front_rectangles(np.rot90(cells, turns)) for turns in range(4)] == [count] * 4


def test_a_large_tangle_of_chords_gives_one_count_whichever_way_it_lies():
    cells = noise(1, (90, 90, 1), 0.93)
    assert len({front_rectangles(turned) for turned in (cells, cells[::-1], cells.swapaxes(0, 1))}) == 1


@pytest.mark.parametrize("density", [0.7, 0.85, 0.95])
def test_both_ways_of_matching_give_the_same_rectangles(monkeypatch, density):
    solid, results = noise(6, (40, 40, 2), density) > 0, []
    for few in (0, 1 << 30):
        monkeypatch.setattr(matching, "_FEW_EDGES", few)
        results.append(rectangles_of(solid).rows)
    assert np.array_equal(*results)


def test_too_large_a_tangle_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CROSSINGS", 100)
    with pytest.raises(TanneryError, match="too full of holes"):
        piece_of("Sieve", voxels(noise(1, (40, 40, 1), 0.93)))


def test_a_watertight_mesh_adds_no_vertex_and_keeps_the_quads_that_need_no_cut():
    model = voxels(plate("1..", "111"))
    light, tight = (piece_of("Step", model, watertight=flag) for flag in (False, True))
    with pytest.raises(AssertionError):
        assert_watertight(light, model)
    assert_watertight(tight, model)
    assert np.array_equal(tight.mesh.positions, light.mesh.positions)
    assert set(tight.mesh.face_sizes) == {3, 4}


def test_cubes_that_touch_by_an_edge_share_it():
    mesh = piece_of("Pair", voxels(plate("1.", ".1")), watertight=True).mesh
    assert (mesh.vertex_count, len(mesh.face_sizes)) == (14, 12)


@pytest.mark.parametrize(("watertight", "glass_faces"), [(False, 5), (True, 6)])
def test_glass_has_its_own_material_and_is_open_towards_what_is_behind_it(watertight, glass_faces):
    piece = piece_of("Lamp", voxels([[[1, GLASS, 255]]]), watertight=watertight)
    assert [material.value("AlphaMode") for material in piece.materials] == ["OPAQUE", "BLEND"]
    assert np.bincount(piece.mesh.face_materials).tolist() == [6, glass_faces]
    assert piece.mesh.vertex_count == 16


@pytest.mark.parametrize("seed", range(3))
def test_glass_keeps_exactly_its_faces_towards_the_air(seed):
    model = voxels(noise(seed, (6, 5, 7), 0.7, (1, GLASS)))
    assert_shows(piece_of("Geode", model), model)


def test_glass_that_is_walled_in_needs_no_material():
    piece = piece_of("Safe", voxels(np.pad([[[GLASS]]], 1, constant_values=1)))
    assert (len(piece.materials), len(piece.mesh.face_sizes)) == (1, 12)


@pytest.mark.parametrize(("color", "mode"), [(1, "OPAQUE"), (GLASS, "BLEND")])
def test_one_kind_of_colour_needs_one_material(color, mode):
    piece = piece_of("Block", voxels([[[color]]]))
    assert [material.value("AlphaMode") for material in piece.materials] == [mode]


def texels_of(piece):
    """(F, 4, 2) each quad's corners, in texels."""
    return (piece.mesh.uv_sets["UVMap"] * picture_of(piece).shape[1::-1]).reshape(-1, 4, 2)


def test_the_cubemap_shows_the_front_upright_with_a_gutter():
    piece = piece_of("Sign", voxels(plate("123", "456")))
    [front] = texels_of(piece)[piece.mesh.normals[::4, 2] > 0].round().astype(int)
    left, top = front.min(axis=0)
    rows = [[1, 1, 2, 3, 3]] * 2 + [[4, 4, 5, 6, 6]] * 2
    assert picture_of(piece)[top - 1 : top + 3, left - 1 : left + 4, 0].tolist() == rows


@pytest.mark.parametrize(("behind", "places", "area"), [("12", 1, 2), ("21", 2, 2), ("33", 2, 1)])
def test_a_hidden_surface_gets_only_the_texels_that_it_needs(behind, places, area):
    model = voxels(np.concatenate([plate(behind), plate(".."), plate("12")], axis=2))
    piece = piece_of("Walls", model)
    near, far = texels_of(piece)[piece.mesh.normals[::4, 2] > 0].round()
    assert (len({near.tobytes(), far.tobytes()}), np.ptp(far, axis=0).prod()) == (places, area)
    assert_shows(piece, model)


def test_no_corner_lies_on_the_border_of_a_texel():
    texels = texels_of(piece_of("Rock", voxels(noise(2, (6, 6, 6)))))
    assert np.abs(texels - texels.round()) == pytest.approx(1 / 64, abs=1e-4)


def test_batches_and_the_layout_in_memory_change_nothing(monkeypatch):
    cells = noise(3, (9, 8, 7), 0.8).astype(np.uint8)
    whole = fingerprint(piece_of("Rock", voxels(cells)))
    monkeypatch.setattr(corners, "_BATCH_AREA", 150)
    monkeypatch.setattr(atlas, "_BATCH_TEXELS", 40)
    assert fingerprint(piece_of("Rock", voxels(np.asfortranarray(cells)))) == whole


def test_the_longest_side_that_is_allowed_works():
    cells = np.ones((2, limits.MAX_SIDE, 1), np.uint8)
    cells[0, 1:-1] = 0
    assert_shows(piece_of("Mast", voxels(cells), watertight=True), voxels(cells))


def test_a_full_texture_loses_its_gutters_before_it_is_refused(monkeypatch):
    cells = noise(4, (15, 15, 15), 1, range(1, GLASS))
    cells[1::2] = cells[:, :, 1::2] = 0
    assert picture_of(piece_of("Pillars", voxels(cells))).size > 128 * 64 * 4
    monkeypatch.setattr(limits, "MAX_TEXTURE_SIDE", 64)
    cells = cells[:, :12, :13]
    piece = piece_of("Pillars", voxels(cells))
    assert picture_of(piece).shape == (64, 64, 4)
    assert_shows(piece, voxels(cells))
    monkeypatch.setattr(limits, "MAX_TEXTURE_SIDE", 32)
    with pytest.raises(TanneryError, match=r"object 'Pillars': its colours need .* 32 by 32 pixels. Split"):
        piece_of("Pillars", voxels(cells))


@pytest.mark.parametrize("watertight", [False, True])
@pytest.mark.parametrize("cells", [[[[1]]], noise(5, (5, 5, 5), 0.7, (1, GLASS))])
def test_the_limit_of_triangles_is_exact(monkeypatch, watertight, cells):
    model = voxels(cells)
    count = piece_of("Rock", model, watertight=watertight).mesh.triangle_count
    monkeypatch.setattr(limits, "MAX_TRIANGLES", count)
    piece_of("Rock", model, watertight=watertight)
    monkeypatch.setattr(limits, "MAX_TRIANGLES", count - 1)
    with pytest.raises(TanneryError, match=f"needs {count:,} triangles or more"):
        piece_of("Rock", model, watertight=watertight)


def test_a_large_checkerboard_is_refused_before_it_is_cut(monkeypatch):
    monkeypatch.delattr("tannery.tiles.meshing.partition._run_ends")
    board = np.tile(np.indices((2, 2, 2), np.uint8).sum(axis=0, dtype=np.uint8) % 2, (56, 56, 56))
    with pytest.raises(TanneryError, match=r"object 'Board': its surface needs .* Fill its cavities"):
        piece_of("Board", voxels(board))


@pytest.mark.parametrize("shape", [(4097, 1, 1), (1024, 1024, 1024)])
def test_too_large_a_box_is_refused(shape):
    with pytest.raises(TanneryError, match=f"its box is {shape[0]} by .* over the limit"):
        piece_of("Huge", voxels(np.broadcast_to(np.uint8(1), shape)))
