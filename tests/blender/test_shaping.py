"""What an artist does in Blender while a body shape shows."""

import numpy as np
import pytest

from blender_scenes import cube, select
from shown_shapes import HOUSE, STRETCH, open_house, shape, shows
from tannery.conformance.bench import Bench
from tannery.dcc_helpers import artist_for, current_host
from tannery.project.project import Project

pytestmark = pytest.mark.blender


@pytest.fixture
def bench(bpy, root, heard):
    return Bench(current_host(), artist_for(current_host()), Project(root), heard)


@pytest.fixture
def house(bench, bpy):
    shape(bench, open_house(bench))
    select(bpy, bpy.data.objects["House"])
    bpy.context.view_layer.objects.active = bpy.data.objects["House"]
    return bpy.data.objects["House"]


def test_a_saved_scene_shows_the_shape_and_has_nothing_to_export(bench, bpy, house, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert shows(bench, bench.node("House"), 1)
    assert bench.export() == []


def test_undo_takes_a_shape_back(bench, bpy, house, monkeypatch):
    monkeypatch.setattr("tannery_blender.rna.BACKGROUND", False)
    bpy.ops.ed.undo_push(message="Shaped")
    shape(bench, bench.node("House"), 2)
    bpy.ops.ed.undo()
    assert shows(bench, bench.node("House"), 1)
    assert bench.export() == []


def test_a_new_shape_key_starts_from_the_neutral_mesh(bench, bpy, house):
    house.shape_key_add()
    key = house.shape_key_add(name="Lift", from_mix=True)
    for point in key.data:
        point.co.z += 0.5
    key.value = 1
    assert shows(bench, bench.node("House"), 1, [0, 0.5, 0])
    assert bench.export() == [bench.path("House")]
    assert np.array_equal(bench.mesh("House").positions, HOUSE.positions)
    assert np.allclose(bench.mesh("House").shapes["Lift"].deltas, [0, 0.5, 0], atol=1e-6)


def test_new_vertices_follow_the_shape(bench, bpy, house):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    assert bench.export() == [bench.path("House")]
    shape(bench, bench.node("House"), 2)
    wanted = bench.mesh("House").positions * (1 + 2 * STRETCH)
    assert len(wanted) > HOUSE.vertex_count
    assert np.allclose(bench.artist.visible_points(bench.node("House")), wanted, atol=1e-5)


def test_sculpting_with_multires_stays_neutral(bench, bpy, house):
    house.modifiers.new("Multires", "MULTIRES")
    shape(bench, bench.node("House"), 2)
    assert [modifier.type for modifier in house.modifiers] == ["MULTIRES", "NODES"]
    bpy.ops.object.mode_set(mode="SCULPT")
    assert bench.export() == [bench.path("House")]
    assert np.allclose(bench.piece("House").final_mesh.positions, HOUSE.positions)


def test_the_shape_does_not_reach_a_file_through_a_modifiers_target(bench, bpy, house):
    cube(bpy, "Tent", size=3).modifiers.new("Fit", "SHRINKWRAP").target = house
    assert bench.export() == [bench.path("Tent")]
    shape(bench, bench.node("House"), 3)
    assert bench.export() == []


def test_applying_another_modifier_bakes_nothing_but_applying_this_one_does(bench, bpy, house):
    bpy.ops.object.modifier_apply(modifier=house.modifiers.new("Split", "TRIANGULATE").name)
    assert bench.export() == [bench.path("House")]
    assert np.array_equal(bench.mesh("House").positions, HOUSE.positions)
    bpy.ops.object.modifier_apply(modifier="Shaped by Tannery")
    assert bench.export() == []
    bench.expect_told("error", "House", "body shape")


def test_a_lopsided_shape_leaves_a_mirror_closed(bench, bpy, house):
    for vertex in house.data.vertices:
        vertex.co.x -= 0.1
    house.modifiers.new("Mirror", "MIRROR")
    shape(bench, bench.node("House"), 2)
    assert len(bench.artist.visible_points(bench.node("House"))) == 16


def test_a_scene_in_centimetres_shows_the_same(bench, bpy):
    bpy.context.scene.unit_settings.scale_length = 0.01
    shape(bench, node := open_house(bench))
    assert shows(bench, node, 1)
