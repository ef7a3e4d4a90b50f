"""Levels in real Blender, and in the fakes of Maya and 3ds Max."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import tannery
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from tannery import TanneryError
from tannery.conformance import samples
from tannery.conformance.bench import NUDGE, Bench
from tannery.dcc_helpers import artist_for, current_host
from tannery.geometry.transforms import transform_points
from tannery.model import Asset, Piece
from tannery.project.cache import CACHE_VARIABLE
from tannery.project.project import create_project
from tannery.tiles import importing
from tannery.tiles.art import is_repainted
from tannery.tiles.draft import Draft
from tannery.tiles.kit import read_art
from tannery.tiles.level.model import ArtObject, Decal, Level, Placed, Start, Trile, Volume
from tile_kits import trile_art, write_art, write_level, write_picture

BLENDER = pytest.param("blender", marks=pytest.mark.blender)
only_blender = pytest.mark.parametrize("bench", [BLENDER], indirect=True)
only_fakes = pytest.mark.parametrize("bench", ["maya", "max"], indirect=True)
STEP = np.zeros((2, 2, 2), bool)
STEP[:, 0] = STEP[0, 1, 0] = True


@pytest.fixture(params=[BLENDER, "maya", "max"])
def bench(request, tmp_path, heard, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr("tannery.console.session._library", None)
    if request.param == "blender":
        request.getfixturevalue("bpy")
    project = create_project(tmp_path.resolve() / "Jeu é")
    tannery.open_project(project.root)
    if request.param == "blender":
        yield Bench(current_host(), artist_for(current_host()), project, heard)
        return
    with {"maya": running_maya, "max": running_max}[request.param]() as host:
        yield Bench(host, artist_for(host), project, heard)


@pytest.fixture
def level(bench):
    write_art(bench.path("step"), trile_art(STEP, name="step", cell_size=2.0))
    return Level(
        2.0,
        {"step": Trile(bench.path("step"), "all"), "ghost": Trile(None)},
        {(0, 0, 0): Placed("step"), (1, 2, -3): Placed("step", 1, (0.25, 0, 0)), (0, 1, 0): Placed("ghost")},
    )


@pytest.fixture
def furnished(bench, level):
    pole = Piece("Pole", samples.plain_mesh(), transform=samples.placed((0, 1, 0)))
    light = Piece("Light", samples.plain_mesh(), transform=samples.placed((1, 0, 0)), parent="Pole")
    return replace(
        level,
        art=(ArtObject("lamp", bench.save(Asset("Lamp", (pole, light))), (5, 0, 0), 180, 3),),
        decals=(Decal("sign", write_picture(bench.project.root / "sign.png"), (0, 1, 2), (2, 1)),),
        volumes=(Volume("door", (0, 0, 0), (1, 2, 3), enabled=False),),
        start=Start((1, 2, 3), 1, 18),
    )


def show(bench, level, name="Yard"):
    write_level(bench.project.root / f"{name}.level.toml", level)
    return tannery.import_level(f"{name}.level.toml")


def placed(bench):
    return {info.name: node for node, info in bench.host.nodes().items() if info.placed}


def extent(bench, name):
    points = bench.artist.visible_points(bench.node(name))
    return np.array([points.min(0), points.max(0)])


def test_all_of_a_level_stands_where_its_file_says_and_nothing_is_a_new_asset(bench, furnished):
    assert show(bench, furnished) == [bench.path("step"), bench.path("Lamp")]
    x, y, z = bench.mesh("step").positions.T
    points = bench.artist.visible_points(bench.node("step x1 y2 z-3"))
    assert points == pytest.approx(np.c_[z + 2.5, y + 4, -x - 6], abs=1e-4)
    x, y, z = samples.plain_mesh().positions.T
    points = bench.artist.visible_points(bench.node("lamp Light"))
    assert points == pytest.approx(np.c_[10 - 3 * (x + 1), 3 * (y + 1), -3 * z], abs=1e-4)
    assert extent(bench, "sign") == pytest.approx(np.array([[-2, 1, 4.004], [2, 3, 4.004]]), abs=1e-4)
    pieces = {name: bench.host.read_piece(node, None) for name, node in placed(bench).items()}
    for name, corner, wanted in (("door", 0.5, (2, 4, 6)), ("ghost x0 y1 z0", -0.5, (-1, 2, -1))):
        found = transform_points(pieces[name].transform, np.full((1, 3), corner))
        assert found[0] == pytest.approx(wanted, abs=1e-4)
    assert pieces["Start"].transform[:3] @ (0, 0, 1, 1) == pytest.approx((3, 4, 6), abs=1e-4)
    assert {name: piece.properties for name, piece in pieces.items() if piece.properties} == {
        "step x0 y0 z0": {"collision": "all"},
        "step x1 y2 z-3": {"collision": "all"},
        "ghost x0 y1 z0": {"collision": "top"},
        "door": {"enabled": False},
        "Start": {"view": "right", "hour": 18.0},
    }
    shown = {
        name: bench.artist.is_visible(bench.node(name)) for name in ("step", "Light", "sign plane", "sign")
    }
    assert shown == {"step": False, "Light": False, "sign plane": False, "sign": True}
    assert bench.export() == []
    assert [each.text for each in bench.heard if each.level != "info"] == []


def test_importing_again_changes_only_what_the_files_changed(bench, level):
    show(bench, level)
    before = placed(bench)
    bench.artist.rename(before["Start"], "Mine")
    write_art(bench.path("step"), trile_art(STEP[:1, :1, :1], name="step", cell_size=4.0))
    triles = {(0, 0, 0): Placed("step"), (1, 2, -3): Placed("step"), (7, 0, 0): Placed("step")}
    show(bench, replace(level, triles=triles))
    after = placed(bench)
    assert sorted(after) == ["Mine", "Start", "step x0 y0 z0", "step x1 y2 z-3", "step x7 y0 z0"]
    assert [name for name in after if after[name] == before.get(name)] == ["step x0 y0 z0"]
    assert extent(bench, "step x0 y0 z0") == pytest.approx(np.array([[-2, 0, -2], [2, 4, 2]]), abs=1e-4)
    assert extent(bench, "step x1 y2 z-3")[0] == pytest.approx((0, 4, -8), abs=1e-4)
    assert "ghost triles" not in bench.names() and not bench.artist.is_visible(bench.node("step"))
    info = bench.host.nodes()[bench.node("step")]
    assert info.folder == ("Tile Kit",) or info.parent == bench.node("Tile Kit")
    assert bench.export() == []


@only_blender
def test_an_asset_with_edits_is_kept_and_shown(bench, level):
    show(bench, level)
    bench.artist.move_vertex(bench.node("step x0 y0 z0"), 0, NUDGE)
    edited = bench.artist.visible_points(bench.node("step x0 y0 z0"))
    write_art(bench.path("step"), trile_art(name="other", cell_size=2.0))
    show(bench, replace(level, triles={(0, 1, 0): Placed("step")}))
    bench.expect_told("warning", "step.gamex.glb", "unexported edits")
    assert bench.artist.visible_points(bench.node("step x0 y1 z0")) == pytest.approx(
        edited + np.array([0, 2, 0])
    )


def test_a_failure_leaves_the_scene_as_it_was(bench, level, furnished, monkeypatch):
    show(bench, level)
    before, points = bench.host.nodes(), extent(bench, "step x0 y0 z0")
    write_art(bench.path("step"), trile_art(STEP[:1, :1, :1], name="step", cell_size=4.0))
    place = type(bench.host).place

    def fail(host, placements):
        place(host, placements)
        raise MemoryError

    monkeypatch.setattr(type(bench.host), "place", fail)
    with pytest.raises(MemoryError):
        show(bench, replace(furnished, triles={(0, 0, 0): Placed("step")}))
    assert bench.host.nodes() == before
    assert extent(bench, "step x0 y0 z0") == pytest.approx(points)
    assert bench.export() == []


@only_blender
def test_what_cannot_be_shown_is_refused_before_the_scene_changes(bench, furnished, monkeypatch):
    monkeypatch.setattr(importing, "MOST_PLACEMENTS", 5)
    with pytest.raises(TanneryError, match=r"Yard\.level\.toml.* 6 objects"):
        show(bench, furnished)
    for file in (furnished.decals[0].image, bench.path("Lamp")):
        file.unlink()
        with pytest.raises(TanneryError, match=rf"Yard\.level\.toml:\d+: {file.name}"):
            show(bench, furnished)
    assert bench.names() == []


@only_fakes
def test_it_is_one_undo_step(bench, level, furnished):
    show(bench, level)
    before = bench.host.nodes()
    write_art(bench.path("step"), trile_art(STEP[:1, :1, :1], name="step", cell_size=4.0))
    show(bench, replace(furnished, triles={(0, 0, 0): Placed("step")}))
    after = bench.host.nodes()
    if bench.host.name == "max":
        sys.modules["pymxs"].run_undo()
    else:
        (cmds := sys.modules["maya.cmds"]).undo()
        cmds.redo()
        assert bench.host.nodes() == after and extent(bench, "step x0 y0 z0")[1, 1] == pytest.approx(4)
        cmds.undo()
    assert bench.host.nodes() == before and extent(bench, "step x0 y0 z0")[1, 1] == pytest.approx(2)
    assert len(bench.host.read_materials(bench.node("step x1 y2 z-3"))) == 1


@only_blender
def test_levels_share_assets_and_outlast_saving_the_scene(bench, bpy, level, furnished, monkeypatch):
    from tannery_blender import journal

    bench.load(bench.path("Lamp"))
    monkeypatch.setattr(journal, "push", (steps := []).append)
    show(bench, furnished)
    show(bench, level, "Cellar")
    assert steps == ["Import Yard", "Import Cellar"]
    assert bench.artist.is_visible(bench.node("Pole"))
    bpy.ops.wm.save_as_mainfile(filepath=str(bench.project.root / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(bench.project.root / "a.blend"))
    bpy.data.objects["step x0 y0 z0"].location.x = 9
    before = bench.host.nodes()
    show(bench, furnished)
    assert bench.host.nodes() == before and len(steps) == 2
    assert bpy.data.objects["step x0 y0 z0"].location.x == 9
    assert bpy.data.objects["step"].data.users == 5
    assert sorted(bpy.data.collections["Tile Kit"].objects.keys()) == ["sign plane", "step"]
    show(bench, Level())
    assert not bpy.data.collections["Yard"].children and len(bpy.data.collections["Cellar"].all_objects) == 4
    assert sorted(bpy.data.meshes.keys()) == ["Light", "Pole", "step"]


@only_blender
def test_instances_get_an_assets_modifiers_and_a_decals_new_picture(bench, bpy, furnished):
    show(bench, furnished)
    count, decal = len(bench.mesh("step").positions), bench.node("sign")
    bench.artist.add_modifier(bench.node("step"), "subdivision")
    bench.export()
    Image.new("RGBA", (3, 5)).save(furnished.decals[0].image)
    show(bench, replace(furnished, triles={(4, 0, 0): Placed("step")}))
    assert len(bench.artist.visible_points(bench.node("step x4 y0 z0"))) > count
    assert bench.node("sign") == decal and (3, 5) in [tuple(image.size) for image in bpy.data.images]
    write_art(bench.path("step"), trile_art(STEP, name="step", cell_size=2.0))
    bpy.data.objects["step x4 y0 z0"].modifiers.new("Mine", "TRIANGULATE")
    tannery.import_assets(bench.path("step"))
    assert bpy.data.objects["step x4 y0 z0"].modifiers.keys() == ["Mine"]
    assert len(bench.artist.visible_points(bench.node("step x4 y0 z0"))) == count


def delete_by_hand(bench, name):
    if bench.host.name == "blender":
        (data := sys.modules["bpy"].data).objects.remove(data.objects[name])
    elif bench.host.name == "maya":
        sys.modules["maya.cmds"].delete(name)
    else:
        (rt := sys.modules["pymxs"].runtime).delete(rt.getNodeByName(name))


def test_instances_outlast_their_deleted_asset_and_follow_it_again_unless_edited(bench, level):
    write_art(bench.path("post"), trile_art(name="post", cell_size=2.0))
    level = replace(level, art=(ArtObject("gate", bench.path("post"), (5, 0, 0)),))
    show(bench, level)
    before = placed(bench)
    for name in ("step", "post"):
        delete_by_hand(bench, name)
    bench.artist.move_vertex(before["gate"], 0, NUDGE)
    edited = bench.artist.visible_points(before["gate"])
    assert bench.export() == []
    show(bench, level)
    bench.expect_told("warning", "1 placement kept", "'gate'")
    assert placed(bench) == before and bench.artist.visible_points(before["gate"]) == pytest.approx(edited)
    assert [info.source for info in bench.host.nodes().values() if info.source] == [bench.node("step")] * 2
    bench.artist.rename(before["gate"], "Mine")
    assert bench.export() == [bench.path("Mine")]


@only_blender
def test_copies_that_share_a_new_mesh_are_one_new_asset(bench, bpy, level):
    show(bench, level)
    bench.host.select([bench.node("step x0 y0 z0"), bench.node("step x1 y2 z-3")])
    bpy.ops.object.duplicate()
    assert tannery.export_selected() == [bench.project.root / "assets/step x0 y0 z0.001.gamex.glb"]


@only_blender
def test_work_on_a_decal_outlasts_its_picture_and_a_copy_outlasts_the_decal(bench, bpy, furnished):
    show(bench, furnished)
    sign = bpy.data.objects["sign"]
    sign.data.vertices[0].co.z = 7
    sign.active_material.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    Image.new("RGBA", (3, 5)).save(furnished.decals[0].image)
    show(bench, furnished)
    sign.name = "mine"
    show(bench, replace(furnished, decals=()))
    assert bpy.data.objects["mine"].data.vertices[0].co.z == 7
    assert bench.host.read_materials(bench.node("mine"))[0].values["Metallic"] == 1


def test_a_trile_restored_into_the_scene_has_the_texture_of_its_time(bench, level):
    draft, path = Draft.open(write_level(bench.project.root / "Yard.level.toml", level)), bench.path("step")
    draft.edit("Paint", kit={path: trile_art(~STEP, color=3, name="step", cell_size=2.0)})
    draft.save(bench.project)
    tannery.restore(path)
    bench.host.select([bench.node("step")])
    assert path in tannery.export_selected()
    art = read_art(path)
    assert np.array_equal(art.voxels.cells, STEP) and not is_repainted(art.asset.pieces[0])
