import base64
import io
import zlib
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tannery
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from judges import assert_valid
from tannery import gamex
from tannery.assets.exporter import Exporter
from tannery.assets.importer import Importer
from tannery.assets.scene import Scene
from tannery.assets.storing import store
from tannery.assets.textures import TexturePlan
from tannery.assets.validation import validate
from tannery.conformance.bench import NUDGE
from tannery.dcc_helpers import artist_for
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.model import ColorSet, Image, Material, Piece, Shape
from tannery.project.project import Project
from tannery.tiles.art import asset_of, is_repainted, is_watertight, piece_of, voxels_of
from tannery.tiles.meshing import record
from tannery.tiles.vox import read_vox
from tannery.tiles.voxels import Voxels
from voxel_meshes import GLASS, assert_shows, assert_watertight, noise, picture_of, voxels

MODEL = voxels(noise(1, (4, 3, 5), 0.7, (1, 2, 3, GLASS)), 0.0625, (2.0, 0.0, 2.5))
PIECE = piece_of("Rock", MODEL)


def stored(root, watertight=False):
    project, path = Project(root), root / "Rock.gamex.glb"
    plan = TexturePlan(project, root, convert_image)
    store(project, path, asset_of("Rock", MODEL, watertight=watertight), plan, None, overwrite=True)
    return path


def read_piece(path):
    [piece] = gamex.read(path).asset.pieces
    return piece


def assert_has_model(piece):
    found = voxels_of(piece)
    assert np.array_equal(found.cells, MODEL.cells)
    assert np.array_equal(found.palette, MODEL.palette)
    assert (found.size, found.pivot) == (MODEL.size, MODEL.pivot)
    assert not is_repainted(piece)


def with_record(**fields):
    return replace(PIECE, host_data={"tiles": PIECE.host_data["tiles"] | fields})


def with_image(image):
    def change(material):
        textures = {name: replace(texture, image=image) for name, texture in material.textures.items()}
        return replace(material, textures=textures)

    return PIECE.with_materials(change)


def png(pixels):
    stream = io.BytesIO()
    PIL.Image.fromarray(pixels).save(stream, "PNG", optimize=True)
    return Image("Rock.png", data=stream.getvalue())


@pytest.mark.parametrize("watertight", [False, True])
def test_it_is_an_ordinary_asset_that_keeps_its_voxels(root, watertight):
    path = stored(root, watertight)
    assert_valid(path)
    assert validate(gamex.read(path).asset, Project(root).settings) == []
    piece = read_piece(path)
    assert_has_model(piece)
    assert is_watertight(piece) == watertight
    texture = piece.materials[0].textures["DiffuseTexture"]
    assert texture.image.path == root / "textures" / "Rock.png"
    assert (texture.nearest, texture.wrap) == (True, ("clamp", "clamp"))


@pytest.mark.parametrize("shape", [(3, 3, 3), (0, 2, 2)])
def test_empty_voxels_have_no_mesh_but_are_kept(shape):
    piece = piece_of("Air", voxels(np.zeros(shape)))
    assert (piece.mesh, piece.materials, voxels_of(piece).cells.shape) == (None, (), shape)
    assert voxels_of(replace(piece, mesh=PIECE.mesh)) is None


def test_other_pieces_have_no_voxels():
    assert voxels_of(replace(PIECE, host_data={})) is None
    assert not is_watertight(Piece("Group"))


@pytest.mark.parametrize(
    "edit",
    [
        {"positions": PIECE.mesh.positions * 2},
        {"corner_vertices": PIECE.mesh.corner_vertices[::-1]},
        {"uv_sets": {"UVMap": PIECE.mesh.uv_sets["UVMap"] / 2}},
        {"uv_sets": PIECE.mesh.uv_sets | {"Lightmap": PIECE.mesh.uv_sets["UVMap"]}},
        {"face_materials": 1 - PIECE.mesh.face_materials},
        {"flat_faces": None},
        {"custom_normals": True},
        {"shapes": {"Squash": Shape(PIECE.mesh.positions)}},
        {"color_sets": {"Dirt": ColorSet(np.ones((PIECE.mesh.vertex_count, 4)), "vertex")}},
    ],
)
def test_work_on_the_mesh_ends_its_voxels(edit):
    assert voxels_of(replace(PIECE, mesh=replace(PIECE.mesh, **edit))) is None


def test_a_modifier_ends_them_too():
    assert voxels_of(replace(PIECE, evaluated=PIECE.mesh)) is None


def test_only_other_pixels_are_a_repainting(tmp_path):
    pixels = picture_of(PIECE).copy()
    assert not is_repainted(with_image(png(pixels)))
    assert not is_repainted(with_image(Image.at(tmp_path / "Lost.png")))
    pixels[-1, -1, 1] ^= 1
    assert is_repainted(with_image(png(pixels)))
    assert is_repainted(with_image(Image("Rock.png", data=png(pixels).data[:60])))
    assert is_repainted(with_image(Image("Rock.psd", data=b"8BPS")))
    assert is_repainted(replace(PIECE, materials=(Material("Gold"), PIECE.materials[1])))


def test_voxels_that_are_too_many_to_keep_still_give_a_mesh(monkeypatch):
    monkeypatch.setattr(record, "MAX_KEPT_BYTES", 100)
    piece = piece_of("Rock", MODEL, watertight=True)
    assert (voxels_of(piece), is_watertight(piece)) == (None, True)
    assert_shows(piece, MODEL)


def test_a_newer_version_is_refused():
    with pytest.raises(TanneryError, match=r"mesh 'Rock': its voxels are of version 2, .* Update Tannery"):
        voxels_of(with_record(version=2, mesh="of another kind"))


@pytest.mark.parametrize(
    "fields",
    [
        {"version": "1"},
        {"shape": [4, 3, 4]},
        {"shape": [4096] * 3},
        {"shape": [-4, -3, 5]},
        {"size": 0},
        {"pivot": [0, 0]},
        {"data": PIECE.host_data["tiles"]["data"][:-8]},
        {"data": base64.b64encode(zlib.compress(bytes(1 << 20))).decode()},
    ],
)
def test_damaged_voxels_are_refused(fields):
    with pytest.raises(TanneryError, match=r"mesh 'Rock': its voxels are damaged .* Restore"):
        voxels_of(with_record(**fields))


scalars = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "1", "é", "nan", "AAAA"])
)


@given(st.sampled_from(sorted(PIECE.host_data["tiles"])), scalars | st.lists(scalars, max_size=3))
def test_any_record_gives_its_cells_or_none_or_a_clear_error(field, value):
    try:
        found = voxels_of(with_record(**{field: value}))
    except TanneryError as error:
        assert error.fix
    else:
        assert found is None or np.array_equal(found.cells, MODEL.cells)


@pytest.mark.parametrize(
    "wrong", [{"size": 0}, {"size": np.nan}, {"pivot": (0, np.inf, 0)}, {"cells": np.ones((2, 2), np.uint8)}]
)
def test_senseless_voxels_are_refused(wrong):
    with pytest.raises(TanneryError, match="object 'Rock'"):
        piece_of("Rock", replace(MODEL, **wrong))


@pytest.mark.parametrize("watertight", [False, True])
def test_voxels_last_in_blender_until_the_mesh_is_edited(bpy, root, watertight):
    path = stored(root, watertight)
    tannery.import_assets([path])
    rock = bpy.data.objects["Rock"]
    assert not rock.data.copy().validate()
    assert tannery.export_selected() == []
    rock.location.x += 2
    rock["Weight"] = 3
    assert tannery.export_selected() == [path]
    assert_has_model(read_piece(path))

    rock.data.uv_layers[0].data[0].uv.x += 0.1
    assert tannery.export_selected() == [path]
    assert voxels_of(read_piece(path)) is None


@pytest.mark.parametrize("running", [running_maya, running_max])
def test_other_hosts_leave_it_alone_until_it_is_edited(root, running):
    path = stored(root)
    with running() as host:
        Importer(Scene(host, Project(root))).import_files([path])

        def export():
            scene = Scene(host, Project(root))
            return Exporter(scene).export(scene.assets_of(scene.nodes))

        [node] = host.nodes()
        assert export() == []
        artist_for(host).rename(node, "Boulder")
        assert export() == [path]
        assert_has_model(read_piece(path))
        artist_for(host).move_vertex(node, 0, NUDGE)
        assert export() == [path]
    assert voxels_of(read_piece(path)) is None


@pytest.mark.parametrize(("name", "count"), [("obj_curb1", 105), ("obj_tree1", 210), ("scene_park", 2174)])
def test_real_models_have_fewer_rectangles_than_greedy_meshing_gives(data, name, count):
    """Greedy meshing by shape gives 106, 217 and 2,230."""
    scene = read_vox(data / "vox" / f"{name}.vox")
    model = Voxels(scene.models[0].cells, scene.palette)
    assert len(piece_of(name, model).mesh.face_sizes) == count
    assert_watertight(piece_of(name, model, watertight=True), model)
