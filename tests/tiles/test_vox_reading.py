import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vox_files as vox
from tannery.errors import TanneryError
from tannery.tiles.vox import chunks, graph, objects, read_vox
from tannery.tiles.vox.objects import joined, shown_objects, without_overlaps
from vox_files import Thing, attributes, chunk, group, numbers, shape, transform

ONE = [[[1]]]
CUBE = vox.model(ONE)
UNEVEN = np.arange(1, 25).reshape(2, 3, 4)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("vox") / "Modèle 1.VOX"


def colors_of(scene, blocks):
    return {
        tuple((block.low + at).tolist()): tuple(scene.palette[block.cells[tuple(at)], :3].tolist())
        for block in blocks
        for at in np.argwhere(block.cells)
    }


def shown(path, *layers, hidden=False):
    scene = read_vox(path)
    return colors_of(scene, shown_objects(scene, layers, hidden).values())


def rows(path, *layers, hidden=False):
    return sorted(color[0] for color in shown(path, *layers, hidden=hidden).values())


def test_a_model_without_a_scene_stands_on_the_ground_with_z_up_and_y_away(path):
    cells = np.zeros((3, 3, 3))
    cells[1, 1, 0], cells[2, 1, 0], cells[1, 2, 0], cells[1, 1, 1] = 1, 2, 3, 4
    found = shown(vox.write(path, vox.model(cells), vox.palette()))
    assert {color[0]: cell for cell, color in found.items()} == {
        1: (0, 0, -1),
        2: (1, 0, -1),
        3: (0, 0, -2),
        4: (0, 1, -1),
    }


def test_an_odd_model_turns_about_a_corner_of_its_middle_voxel(path):
    half_turn = 52
    assert list(shown(vox.write_scene(path, [ONE], [Thing(0, (5, 6, 7))]))) == [(5, 7, -7)]
    assert list(shown(vox.write_scene(path, [ONE], [Thing(0, (5, 6, 7), half_turn)]))) == [(4, 7, -6)]


def test_the_formats_own_example_of_a_rotation(path):
    bits = 1 | 2 << 2 | 1 << 5 | 1 << 6  # (x, y, z) becomes (y, -z, -x)
    vox.write_scene(path, [ONE], [Thing(rotation=bits, holds=[Thing(0, (10, 20, 30))])])
    assert read_vox(path).nodes[2].position.tolist() == [20, -10, 30]


def test_all_48_rotations_and_mirrors(path):
    things = [Thing(0, (6 * at, 0, 0), bits) for at, bits in enumerate(vox.ROTATIONS)]
    assert len(things) == 48
    assert shown(vox.write_scene(path, [UNEVEN], things)) == vox.shown_voxels(path)


@given(st.integers(0, 2**32))
def test_any_scene_is_placed_as_by_brute_force(path, seed):
    scene = read_vox(vox.write_random_scene(path, seed))
    wanted, blocks = vox.shown_voxels(path), shown_objects(scene)
    apart = without_overlaps(scene, blocks).values()
    assert sum(np.count_nonzero(block.cells) for block in apart) == len(wanted)
    assert colors_of(scene, apart) == wanted
    assert colors_of(scene, [joined(scene, list(blocks.values()))]) == wanted


def test_the_default_palette(path):
    palette = read_vox(vox.write(path, CUBE)).palette
    known = {1: "ffffff", 2: "ffffcc", 7: "ffccff", 37: "ccffff", 215: "000033", 216: "ee0000"}
    known |= {218: "bb0000", 226: "00ee00", 236: "0000ee", 246: "eeeeee", 255: "111111"}
    assert {row: palette[row, :3].tobytes().hex() for row in known} == known
    assert palette[:, 3].tolist() == [0] + [255] * 255


def test_the_editors_order_of_colors_and_unknown_chunks_change_nothing(path):
    others = chunk("IMAP", bytes(range(255, -1, -1))), chunk("NEW!", b"12345")
    assert rows(vox.write(path, vox.model([[[1, 255]]]), vox.palette(), *others)) == [1, 255]


def test_the_palettes_own_alpha_is_not_opacity(path):
    palette = read_vox(vox.write(path, CUBE, chunk("RGBA", bytes([9, 8, 7, 0] * 256)))).palette
    assert palette[1].tolist() == [9, 8, 7, 255]


@pytest.mark.parametrize(
    ("material", "opacity", "lost"),
    [
        ({"type": "_glass", "trans": 0.6, "alpha": 0.6}, 102, "refraction"),
        ({"type": "_glass", "alpha": "0,2"}, 204, "refraction"),
        ({"type": "_glass", "weight": 1}, 26, "refraction"),
        ({"type": "_glass", "trans": "nan"}, 255, "refraction"),
        ({"type": "_glass", "trans": "much"}, 255, "refraction"),
        ({"type": "_blend", "trans": 0.6}, 102, "blended"),
        ({"type": "_metal", "trans": 0.6, "weight": 1}, 255, "metal"),
        ({"type": "_emit"}, 255, "emission"),
        ({"type": "_diffuse", "alpha": 0.6, "weight": 1}, 255, None),
        ({"rough": 0.1}, 255, None),
    ],
)
def test_materials(path, material, opacity, lost):
    unused = (chunk("MATL", numbers(row) + attributes(type="_media")) for row in (0, 2, 256))
    scene = read_vox(vox.write(path, CUBE, chunk("MATL", numbers(1) + attributes(**material)), *unused))
    assert scene.palette[:3, 3].tolist() == [0, opacity, 255]
    assert [what.split()[0] for what in scene.not_kept] == [lost] * bool(lost)


def test_glass_of_the_oldest_kind(path):
    scene = read_vox(vox.write(path, CUBE, chunk("MATT", struct.pack("<iifi", 1, 2, 0.6, 0))))
    assert scene.palette[1, 3] == 102


def test_only_the_first_frame_is_taken(path):
    models = CUBE, vox.model([[[2]]]), vox.palette()
    assert rows(vox.write(path, chunk("PACK", numbers(2)), *models)) == [1]
    assert read_vox(path).not_kept == ("frames after the first",)
    keys = attributes(f=9, t="9 9 9"), attributes(f=3, t="3 0 0")
    vox.write(path, *models, transform(0, 1, *keys), shape(1, (0, 5), (1, 2)))
    assert shown(path) == {(3, 0, -1): vox.COLORS[2]}
    assert read_vox(path).not_kept == ("frames after the first",)


def test_hidden_objects_groups_and_layers(path):
    things = [Thing(row, (row, 0, 0)) for row in range(5)]
    things[1].hidden, things[2].layer = True, 1
    things[3:] = [Thing(hidden=True, holds=[things[3]]), Thing(layer=2, holds=[things[4]])]
    layers = vox.layer(0), vox.layer(1, "Café", hidden=1), vox.layer(2, "Roof")
    vox.write_scene(path, [[[[row]]] for row in range(1, 6)], things, *layers)
    assert rows(path) == [1, 5]
    assert rows(path, hidden=True) == [1, 2, 3, 4, 5]
    assert rows(path, "CAFÉ") == [3]
    assert rows(path, "1", "roof") == [3, 5]
    with pytest.raises(TanneryError, match=r"no layer 'rooof'. Did you mean 'Roof'"):
        shown(path, "rooof")


@pytest.mark.parametrize(
    ("cells", "thing", "layers", "cause"),
    [
        (ONE, Thing(0, hidden=True), [], "every object is hidden"),
        (ONE, Thing(0), ["3"], "no voxels on those layers"),
        ([[[0]]], Thing(0), [], "holds no voxels"),
        (np.zeros((0, 0, 0)), Thing(0), [], "holds no voxels"),
    ],
)
def test_nothing_to_show(path, cells, thing, layers, cause):
    with pytest.raises(TanneryError, match=cause):
        shown(vox.write_scene(path, [cells], [thing], vox.layer(3)), *layers)


def test_names_in_any_encoding(path):
    vox.write_scene(path, [ONE], [Thing(0, name=name) for name in ("扉", b"Caf\xe9", b" end\0junk")])
    assert [node.name for node in read_vox(path).nodes[1:]] == ["扉", "Café", "end"]


def test_what_other_exporters_write(path):
    """No size for MAIN's children, two transforms in a row, and a shape straight in a group."""
    moves = [transform(at, at + 1, attributes(t="1 0 0")) for at in (0, 1)]
    data = vox.write(path, CUBE, *moves, group(2, 3), shape(3, (0, 0))).read_bytes()
    path.write_bytes(data[:16] + bytes(4) + data[20:])
    assert list(shown(path)) == [(2, 0, -1)]


def _nested(depth, width):
    levels = (transform(at, at + 1) + group(at + 1, *[at + 2] * width) for at in range(0, 2 * depth, 2))
    return b"".join(levels) + shape(2 * depth, (0, 0))


def _boxes(count, side=256):
    return (chunk("SIZE", numbers(side, side, side)) + chunk("XYZI", numbers(0))) * count


DAMAGED = {
    "holds no model": vox.palette(),
    "1 SIZE chunks for 0 XYZI": chunk("SIZE", numbers(1, 1, 1)),
    "257 x 257 x 257": _boxes(1, 257),
    "-1 x -1 x -1": _boxes(1, -1),
    "outside its model": chunk("SIZE", numbers(1, 1, 1)) + chunk("XYZI", numbers(1) + bytes([0, 1, 0, 1])),
    "XYZI chunk at byte 44: the chunk is shorter": chunk("SIZE", bytes(12)) + chunk("XYZI", numbers(2**30)),
    "nGRP chunk at byte 64: the chunk is shorter": CUBE + chunk("nGRP", numbers(0, 0, 2**31 - 1)),
    "node 0 is inside itself": CUBE + transform(0, 1) + group(1, 0),
    "node 7, which the file does not have": CUBE + transform(0, 7),
    "model 1, which the file does not have": CUBE + transform(0, 1) + shape(1, (1, 0)),
    "two nodes have the number 0": CUBE + transform(0, 1) + group(0),
    "5 is not a rotation": CUBE + transform(0, 1, attributes(r=5)) + group(1),
    "'1 2' is not a position": CUBE + transform(0, 1, attributes(t="1 2")) + group(1),
    "further away": CUBE + transform(0, 1, attributes(t=f"0 0 {10**30}")) + group(1),
    "nested deeper than the limit of 64": CUBE + _nested(2000, 1),
    "more objects and groups than the limit": CUBE + _nested(40, 2),
    "boxes have 553,648,128 cells": _boxes(33),
    "boxes have 1,073,741,824 cells": _boxes(1) + _nested(6, 2),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_or_excessive_file_is_refused(path, cause, monkeypatch):
    monkeypatch.setattr(graph, "MAX_NODES", 500)
    with pytest.raises(TanneryError, match=cause) as caught:
        read_vox(vox.write(path, DAMAGED[cause]))
    assert caught.value.file == path
    assert caught.value.fix


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a MagicaVoxel file"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"VOX " + numbers(201), "version 201, and Tannery reads up to 200"),
        (b"VOX " + numbers(150) + CUBE, "MAIN"),
    ],
)
def test_another_kind_of_file_is_refused(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(TanneryError, match=cause):
        read_vox(path)


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (chunks, "MAX_FILE_BYTES"),
        (chunks, "MAX_CHUNKS"),
        (chunks, "MAX_VALUES"),
        (objects, "MAX_MEETINGS"),
        (objects, "MAX_SHARED_CELLS"),
    ],
)
def test_limits(path, module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 2)
    vox.write_scene(path, [ONE], [Thing(0)] * 3)
    with pytest.raises(TanneryError, match=r"(limit of|than|or) 2\b"):
        without_overlaps(scene := read_vox(path), shown_objects(scene))


def test_a_file_cut_anywhere_is_refused(path):
    data = vox.write(path, CUBE, transform(0, 1), shape(1, (0, 0))).read_bytes()
    for length in range(4, len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(TanneryError, match="cut short"):
            read_vox(path)


@settings(max_examples=150)
@given(st.dictionaries(st.integers(0, 10_000), st.sampled_from([0, 1, 2, 45, 57, 127, 255]), max_size=3))
def test_any_damage_gives_a_scene_or_a_clear_error(path, damage):
    nodes = transform(0, 1), group(1, 2), transform(2, 3, attributes(r=17, t="1 2 3")), shape(3, (0, 0))
    glass = chunk("MATL", numbers(1) + attributes(type="_glass", trans=0.5))
    data = bytearray(vox.write(path, vox.model([[[1, 2]]]), *nodes, glass, vox.layer(0)).read_bytes())
    for at, value in damage.items():
        data[at % len(data)] = value
    path.write_bytes(data)
    try:
        assert 1 <= len(shown(path)) <= 2
    except TanneryError as error:
        assert error.file == path
