from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tannery.errors import TanneryError
from tannery.model import Image, Lod
from tannery.tiles import sculpting
from tannery.tiles.art import asset_of, is_watertight, voxels_of
from tannery.tiles.remeshing import editable_voxels, with_voxels
from tannery.tiles.sculpting import Faces
from tannery.tiles.voxels import SIDES, Voxels
from tile_kits import PALETTE, write_picture

RED = (255, 0, 0, 255)


def block(side=4, height=2):
    cells = np.zeros((side,) * 3, np.uint8)
    cells[:, :height] = 1
    return Voxels.trile(cells, PALETTE)


def top(x, y, z):
    return Faces(2, np.array([[x, y, z]]))


def solid(voxels):
    """Each cube's colour by its place, whatever the box."""
    return {
        tuple((cell - voxels.pivot).tolist()): sculpting.color_at(voxels, cell)
        for cell in np.argwhere(voxels.cells)
    }


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.integers(0, 5), st.integers(-6, 6), st.booleans())
def test_extruding_agrees_with_moving_cubes_one_by_one(seed, side, steps, may_grow):
    random = np.random.default_rng(seed)
    cells = random.integers(0, 4, random.integers(1, 5, 3)).astype(np.uint8)
    cells[0, 0, 0] = 1
    voxels, way = Voxels(cells, PALETTE, 0.1, (0.0, 0.0, 0.0)), SIDES[side]
    before = solid(voxels)
    exposed = [cell for cell in before if tuple(cell + way) not in before]
    faces = sculpting.surface(voxels, Faces(side, np.array([random.choice(exposed)], int)))
    expected = dict(before)
    for cell in faces.cells:
        assert tuple(cell) in exposed
        for count in range(1, steps + 1):
            if may_grow or ((cell + way * count >= 0) & (cell + way * count < cells.shape)).all():
                expected.setdefault(tuple(cell + way * count), before[tuple(cell)])
        for count in range(0, steps, -1):
            expected.pop(tuple(cell + way * count), None)

    after, moved = sculpting.extruded(voxels, faces, steps, may_grow=may_grow)

    assert solid(after) == expected and solid(voxels) == before
    for cell in moved.cells - after.pivot:
        assert tuple(cell) in expected and tuple(cell + way) not in expected


def test_a_point_of_the_surface_names_its_face():
    face = sculpting.face_at(block(), np.array([-0.4, 0.5, 0.3]), np.array([0, 1.0, 0]))
    assert (face.side, face.cells.tolist()) == (2, [[0, 1, 3]])
    assert face.corners(block())[0].mean(0).tolist() == [-0.375, 0.5, 0.375]


def test_rectangles_and_brushes_keep_to_exposed_faces():
    voxels = block()
    voxels.cells[1, 2, 1] = 1
    framed = sculpting.rectangle(voxels, top(0, 1, 0), np.array([2, 1, 9]))
    assert len(framed.cells) == 11
    assert (len(framed.rim(voxels)), len(framed.strips(voxels))) == (14 + 4, 4)
    stroke = sculpting.brushed(voxels, top(0, 1, 1), np.array([0, 1, 1]), np.array([50, 1, 1]), 1)
    assert stroke.cells[:, 0].tolist() == [0, 2, 3]


def test_a_fill_stops_at_another_colour():
    voxels = block()
    voxels.cells[1, :2] = 2
    filled = sculpting.painted(voxels, sculpting.patch_of_color(voxels, np.array([3, 0, 0])), RED)
    assert [sculpting.color_at(filled, (x, 1, 2)) == RED for x in range(4)] == [False, False, True, True]
    assert sculpting.painted(filled, np.array([[3, 0, 0], [3, 3, 3]]), RED) is filled


def test_a_full_palette_is_refused_unless_painting_frees_a_colour():
    voxels = Voxels(np.r_[1:256, 1].astype(np.uint8).reshape(16, 16, 1), PALETTE)
    with pytest.raises(TanneryError, match="255 colours"):
        sculpting.painted(voxels, np.array([[0, 0, 0]]), RED)
    after = sculpting.painted(voxels, np.array([[0, 1, 0]]), RED)
    assert solid(after) == solid(voxels) | {(0, 1, 0): RED}


def test_remeshing_keeps_what_was_set_in_a_host():
    made = asset_of("Rock", block(), watertight=True)
    shiny = replace(made.pieces[0].materials[0], name="Shiny", values={"Roughness": 0.1})
    old = replace(made.pieces[0], materials=(shiny,), properties={"mass": 3})
    new = with_voxels(replace(made, pieces=(old,)), old, block(height=3)).pieces[0]
    assert (new.materials[0].name, new.materials[0].values) == ("Shiny", {"Roughness": 0.1})
    assert new.properties == {"mass": 3} and is_watertight(new)
    assert np.array_equal(voxels_of(new).cells, block(height=3).cells)


def test_work_that_remeshing_would_lose_is_refused(tmp_path):
    piece = asset_of("Rock", block()).pieces[0]
    material, picture = piece.materials[0], Image.at(write_picture(tmp_path / "Rock.png"))
    textures = {"DiffuseTexture": replace(material.textures["DiffuseTexture"], image=picture)}
    for words, edited in {
        "edited in a host": replace(piece, mesh=replace(piece.mesh, positions=piece.mesh.positions * 2)),
        "lose the painting": replace(piece, materials=(replace(material, textures=textures),)),
        "levels of detail": replace(piece, lods=(Lod(piece),)),
    }.items():
        with pytest.raises(TanneryError, match=words):
            editable_voxels(edited)
