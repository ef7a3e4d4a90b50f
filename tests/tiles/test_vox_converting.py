import json
import shutil
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tannery
import vox_files as vox
from judges import assert_valid, farthest_apart
from tannery import gamex
from tannery.errors import TanneryError
from tannery.geometry.skinning import world_matrices
from tannery.project import history
from tannery.project.project import Project, project_for
from tannery.tiles import art, converting, slicing
from tannery.tiles.converting import mesh_file, slice_file
from tannery.tiles.kit import read_art
from tannery.tiles.level.reading import read_level
from tannery.tiles.meshing import limits
from tannery.tiles.views import turned
from tannery.tiles.vox import read_vox
from tannery.tiles.vox.objects import shown_objects
from vox_files import Thing, assert_shows, shown_voxels, world_triangles

UNEVEN = np.arange(1, 25).reshape(2, 3, 4)
MIRROR_X, MIRROR_Y, QUARTER_TURN = 20, 36, 17
GLASS = vox.chunk("MATL", vox.numbers(2) + vox.attributes(type="_glass", trans=0.5))
REAL_FILES = {
    "axes": 12_452,
    "env_grass1a": 1_035,
    "hierarchy": 256,
    "obj_curb1": 239,
    "obj_fence1": 240,
    "obj_story01": 35_488,
    "obj_tree1": 568,
    "scene_park": 27_716,
    "signpost": 1_424,
    "test_multiple_model_scene": 12_926,
}


def meshed(source, name="Prop", **options):
    output = source.with_name(f"{name}.gamex.glb")
    return mesh_file(project_for(output), source, output, **options)


def sliced(source, **options):
    return slice_file(project_for(source), source, source.parent / "kit", **options)


def pieces_of(report):
    return {piece.name: piece for piece in gamex.read(report.path).asset.pieces}


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and ".tannery" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def write_prop(path, cells=UNEVEN):
    return vox.write(path, vox.model(cells), vox.palette())


@pytest.fixture
def prop(root):
    return write_prop(root / "Vieux pôt.VOX")


@pytest.fixture
def house(root):
    wing = [Thing(0, (4, 0, 0), QUARTER_TURN, "Door"), Thing(0, (0, 7, 1), name="door")]
    things = [
        Thing(None, (10, 20, 3), MIRROR_X, "Wing", holds=wing),
        Thing(0, (0, 0, 2)),
        Thing(0, (5, 0, 2)),
    ]
    return vox.write_scene(root / "house.vox", [UNEVEN], things)


@pytest.mark.parametrize("name", REAL_FILES)
def test_each_real_file_encloses_its_voxels_and_has_their_colors(data, tmp_path, cli, name):
    source, output = data / "vox" / f"{name}.vox", tmp_path / f"{name}.gamex.glb"
    report = json.loads(cli("tiles", "mesh", source, "-o", output, "--json").stdout)
    voxels = shown_voxels(source)
    # A pivot that is one voxel off would push walls and railings into each other.
    assert (len(voxels), report["voxels"], report["overlapping"]) == (REAL_FILES[name], len(voxels), 0)
    assert_shows(world_triangles(output), voxels)


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.booleans(), st.booleans())
def test_any_scene_encloses_its_voxels_and_has_their_colors(tmp_path_factory, seed, merge, watertight):
    source = vox.write_random_scene(tmp_path_factory.mktemp("any") / "any.vox", seed)
    report = meshed(source, voxel_size=0.25, merge=merge, watertight=watertight)
    inner_faces = assert_shows(world_triangles(report.path), shown_voxels(source), 0.25)
    assert report.voxels == len(shown_voxels(source))
    assert not (merge and inner_faces)
    assert {art.is_watertight(piece) for piece in pieces_of(report).values() if piece.mesh} == {watertight}


def test_objects_keep_their_names_groups_and_pivots(house):
    report = meshed(house)
    pieces = pieces_of(report)
    assert {name: piece.parent for name, piece in pieces.items()} == {
        "Prop": None,
        "Wing": "Prop",
        "Door": "Wing",
        "door": "Wing",
        "Prop_object3": "Prop",
        "Prop_object4": "Prop",
    }
    world = world_matrices(gamex.read(report.path).asset)
    assert np.allclose(world["Door"][:3, 3], (0.6, 0.3, -2.0))
    assert np.allclose([np.linalg.det(matrix) for matrix in world.values()], 1)
    assert np.allclose(world["Wing"][:3, :3], np.eye(3))
    assert pieces["Prop_object3"].slot_names == pieces["Prop_object4"].slot_names
    assert art.voxels_of(pieces["Door"])
    assert_shows(world_triangles(report.path), shown_voxels(house))


def test_awkward_names_get_textures_of_their_own(root):
    names = ["Door", "door", "Door", "a/b", "a:b", "x" * 300, "x" * 301, "tab\tbed", "Prop", "../up"]
    things = [Thing(at, (2 * at, 0, 0), name=name) for at, name in enumerate(names)]
    source = vox.write_scene(root / "a.vox", [[[[at + 1]]] for at in range(len(names))], things)
    report = meshed(source)
    assert len({file.name.lower() for file in (root / "textures").glob("*.png")}) == len(names)
    assert {"Door_2", "tab_bed", "Prop_2"} < pieces_of(report).keys()
    assert_shows(world_triangles(report.path), shown_voxels(source))
    assert not meshed(source).written


def test_a_lone_object_is_one_piece_at_the_origin_that_can_be_sculpted(root):
    source = vox.write_scene(root / "a.vox", [UNEVEN], [Thing(0, (1, 2, 3), MIRROR_Y, "Pot")])
    report = meshed(source)
    assert list(pieces_of(report)) == ["Pot"]
    assert read_art(report.path).voxels
    assert_shows(world_triangles(report.path), shown_voxels(source))


@pytest.mark.parametrize(("pivot", "bottom"), [("floor", 0), ("center", -0.3)])
@pytest.mark.parametrize("merge", [False, True])
def test_pivots_go_by_the_voxels_and_not_their_boxes(root, pivot, bottom, merge):
    things = [Thing(0, (20, 9, 30)), Thing(0, (23, 9, 32))]
    source = vox.write_scene(root / "a.vox", [np.pad(UNEVEN, (0, 3))], things)
    box = read_art(meshed(source, pivot=pivot, merge=merge).path).box
    assert np.allclose(box, [(-0.25, bottom, -0.15), (0.25, bottom + 0.6, 0.15)], atol=1e-6)


def test_overlaps_go_to_the_later_object_unless_they_are_kept(root):
    things = [Thing(0, name="Inside"), Thing(1, name="Wall"), Thing(1, (1, 0, 0)), Thing(0, hidden=True)]
    source = vox.write_scene(root / "a.vox", [[[[7]]], UNEVEN], things)
    report = meshed(source)
    assert str(report) == (
        "2 objects, 36 voxels, 24 triangles (1 hidden object and 13 overlapping voxels left out)"
    )
    assert "Inside" not in pieces_of(report)
    assert str(meshed(source, keep_overlaps=True)) == (
        "3 objects, 49 voxels, 36 triangles (1 hidden object left out)"
    )
    assert meshed(source, merge=True).overlapping == 13


def test_glass_is_see_through_and_what_is_lost_is_said(root, heard):
    source = vox.write(root / "a.vox", vox.model([[[1, 2]]]), vox.palette(), GLASS)
    report = meshed(source)
    assert [slot.values.get("AlphaMode") for slot in pieces_of(report)["Prop"].materials] == [None, "BLEND"]
    assert "not kept: refraction" in heard[0].text
    assert not meshed(source).written


def test_the_same_input_gives_the_same_bytes_in_a_project_or_without(house, root, tmp_path):
    house = house.rename(tmp_path / house.name)
    for project in (project_for(root), Project(tmp_path / "loose")):
        mesh_file(project, house, project.root / "out" / "House.gamex.glb")
        slice_file(project, house, project.root / "out")
    assert files_in(root / "out") == files_in(tmp_path / "loose" / "out")


def test_a_changed_model_replaces_what_was_made_of_it_in_any_working_copy(prop, root, tmp_path):
    meshed(prop)
    copy = shutil.copytree(root, tmp_path / "teammate", ignore=shutil.ignore_patterns(".tannery"))
    source = write_prop(copy / prop.name, UNEVEN + 30)
    report = meshed(source)
    assert report.written == (copy / "textures" / "Prop.png", report.path)
    assert history.saved_versions(project_for(copy), report.path)
    assert_shows(world_triangles(report.path), shown_voxels(source))


@pytest.mark.parametrize("job", ["mesh", "slice"])
@pytest.mark.parametrize(("sources", "outputs"), [("project", "project"), ("far", "project"), ("far", "far")])
def test_another_file_of_the_same_name_is_refused_unless_the_first_is_gone(
    root, tmp_path, job, sources, outputs
):
    places = {"project": root, "far": tmp_path / "far"}
    oak, palm = (places[sources] / name / "tree.vox" for name in ("oak", "palm"))
    for source, cells in ((oak, UNEVEN), (palm, UNEVEN + 30)):
        source.parent.mkdir(parents=True)
        write_prop(source, cells)
    folder = places[outputs] / "out"
    convert, output = (mesh_file, folder / "Tree.gamex.glb") if job == "mesh" else (slice_file, folder)

    def make(source, **options):
        return convert(project_for(folder / "any"), source, output, **options).written

    make(oak)
    if sources == "project":
        shutil.rmtree(root / ".tannery", ignore_errors=True)
    before = files_in(folder)
    with pytest.raises(TanneryError, match=r"made from .*oak.tree.vox, which is another file") as caught:
        make(palm)
    assert (caught.value.refusal, files_in(folder)) == ("file_taken", before)
    assert make(palm, overwrite=True)
    assert make(write_prop(palm, UNEVEN + 60))
    palm.unlink()
    assert make(oak)


def _move_its_mesh(path):
    asset = gamex.read(path).asset
    piece = asset.pieces[0].with_meshes(lambda mesh: replace(mesh, positions=mesh.positions + 1))
    path.write_bytes(gamex.encode(replace(asset, pieces=(piece,)), path.parent, embed_files=False))


def _paint(path):
    for texture in (path.parent / "textures").iterdir():
        PIL.Image.new("RGB", (4, 4), "red").save(texture)


@pytest.mark.parametrize(
    ("edit", "refusal"),
    [
        (_move_its_mesh, "hand_work"),
        (_paint, "hand_work"),
        (lambda path: path.write_bytes(b"notes"), "file_taken"),
        (lambda path: meshed(write_prop(path.with_name("other.vox")), overwrite=True), "file_taken"),
    ],
)
def test_other_work_is_replaced_only_when_asked(prop, root, edit, refusal):
    path = meshed(prop).path
    for _ in range(2):
        edit(path)
        before = files_in(root)
        with pytest.raises(TanneryError, match="--overwrite") as caught:
            meshed(prop)
        assert (caught.value.refusal, files_in(root)) == (refusal, before)
        meshed(prop, overwrite=True)
        assert_shows(world_triangles(path), shown_voxels(prop))
    assert files_in(root)["textures/Prop.png"] == before["textures/Prop.png"]


@pytest.mark.parametrize("in_project", [True, False])
def test_a_copy_of_the_asset_keeps_its_texture(root, tmp_path, in_project):
    source = write_prop((root if in_project else tmp_path) / "a.vox")
    path, before = meshed(source).path, shown_voxels(source)
    copy = shutil.copy(path, path.with_name("Copy.gamex.glb"))
    meshed(write_prop(source, UNEVEN + 30))
    assert_shows(world_triangles(copy), before)
    assert_shows(world_triangles(path), shown_voxels(source))
    assert not meshed(source).written


def test_a_lost_texture_is_made_again(prop):
    texture, _ = meshed(prop).written
    texture.unlink()
    assert meshed(prop).written == (texture,)


def assert_rebuilds(report, source, side, cell_size=1.0):
    level, voxels = read_level(report.level), shown_voxels(source)
    triles = {name: world_triangles(trile.asset) for name, trile in level.kit.items()}
    placed = [
        (points @ matrix[:3, :3].T + matrix[:3, 3], uvs, picture)
        for kind, matrix in zip(level.grid.kinds, level.grid.matrices(cell_size), strict=True)
        for points, uvs, picture in triles[level.grid.names[kind]]
    ]
    low = np.min([points.min(axis=(0, 1)) for points, _, _ in placed], axis=0) * side / cell_size
    assert_shows(placed, voxels, cell_size / side, np.min(list(voxels), axis=0) - low)
    assert all(read_art(file).filling(cell_size) is not None for file in report.triles)


def test_a_sliced_level_rebuilds_the_model(house):
    assert_rebuilds(sliced(house, side=5, cell_size=2.0), house, 5, 2.0)


def test_a_real_model_is_rebuilt_from_fewer_triles_than_cells(data, root):
    source = shutil.copy(data / "vox" / "obj_story01.vox", root / "story.vox")
    report = sliced(source)
    assert str(report) == "9 triles in 16 cells"
    assert_rebuilds(report, source, 16)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(1, 5))
def test_any_scene_is_rebuilt_from_triles_that_differ_by_more_than_a_turn(tmp_path_factory, seed, side):
    source = vox.write_random_scene(tmp_path_factory.getbasetemp() / "sliced.vox", seed)
    scene = read_vox(source)
    slices = slicing.sliced(list(shown_objects(scene).values()), scene.palette, side)
    rebuilt = {}
    for cell, (trile, turns) in slices.placed.items():
        cube = turned(slices.triles[trile], turns)
        for at in np.argwhere(cube):
            rebuilt[tuple(slices.corner + np.multiply(cell, side) + at)] = vox.COLORS[cube[tuple(at)]]
    assert rebuilt == shown_voxels(source)
    kinds = {min(turned(cube, turns).tobytes() for turns in range(4)) for cube in slices.triles.values()}
    assert len(kinds) == len(slices.triles)


def test_turned_tiles_of_the_same_colors_merge_and_mirrored_ones_do_not(root):
    tile = np.arange(1, 9).reshape(2, 2, 2)
    turns = [4, QUARTER_TURN, 52, 33, MIRROR_X]
    things = [Thing(0, (2 * at, 0, 1), bits) for at, bits in enumerate(turns)] + [Thing(1, (10, 0, 1))]
    # An object that is off the tiles' grid does not move it.
    things.insert(0, Thing(2, (-4, 0, 0)))
    repeating = vox.palette(vox.COLORS[:128] * 2)
    source = vox.write_scene(root / "a.vox", [tile, tile + 128, [[[9]]]], things, repeating)
    level = read_level(sliced(source, side=2).level)
    assert [tuple(placed[:2]) for _, placed in sorted(level.triles.items())] == [
        ("a_0_0_0", 0),
        *(("a_2_0_0", turns) for turns in range(4)),
        ("a_6_0_0", 0),
        ("a_2_0_0", 0),
    ]
    assert level.start.position == (3.25, 1, 0.25)


def test_slicing_again_updates_triles_under_their_names(prop, root):
    sheet = np.zeros((6, 2, 2))
    sheet[2:4], sheet[4:] = 1, 2
    first = sliced(write_prop(prop, sheet), side=2)
    assert first.level.name == "Vieux pôt.level.toml"
    first.level.write_bytes(first.level.read_bytes().replace(b"\n", b"\r\n"))
    assert not sliced(prop, side=2).written
    sheet[:2], sheet[4:] = 3, 4
    second = sliced(write_prop(prop, sheet), side=2)
    assert second.triles[1:] == first.triles
    assert [file in second.written for file in second.triles] == [True, False, True]
    assert_rebuilds(second, prop, 2)


def test_an_edited_level_stops_all_of_a_slicing(prop, root):
    level = sliced(prop).level
    level.write_bytes(level.read_bytes().replace(b'"top"', b'"all"'))
    write_prop(prop, UNEVEN + 30)
    before = files_in(root)
    with pytest.raises(TanneryError, match="was edited") as caught:
        sliced(prop)
    assert (caught.value.file, caught.value.refusal, files_in(root)) == (level, "hand_work", before)
    assert_rebuilds(sliced(prop, overwrite=True), prop, 16)


@pytest.mark.parametrize(
    ("job", "module", "limit", "options"),
    [
        (meshed, limits, "MAX_TRIANGLES", {}),
        (meshed, limits, "MAX_CELLS", {"merge": True}),
        (sliced, slicing, "MAX_CELLS", {"side": 1}),
        (sliced, slicing, "MAX_TRILES", {"side": 2}),
        (sliced, converting, "MAX_KIT_TRIANGLES", {"side": 2}),
    ],
)
def test_too_much_is_refused_and_nothing_is_written(house, root, monkeypatch, job, module, limit, options):
    monkeypatch.setattr(module, limit, 14)
    before = files_in(root)
    with pytest.raises(TanneryError, match=r"limit of .*14") as caught:
        job(house, **options)
    assert (caught.value.file, files_in(root)) == (house, before)


def test_the_commands(house, root, cli, monkeypatch):
    monkeypatch.chdir(root)
    mesh = "tiles", "mesh", "HOUSE.vox", "-o", "props\\House.gamex.glb"
    assert "House.gamex.glb: 4 objects, 96 voxels, 48 triangles\n" in cli(*mesh).stdout
    assert "already up to date" in cli(*mesh).stdout
    cli(*mesh, "--voxel-size", 0.5, "--pivot", "floor", "--watertight", "--layer", 0, "--hidden")
    report = json.loads(cli("tiles", "slice", house, "--to", "kit", "--side", 8, "--json").stdout)
    assert report["cells"] == len(read_level(root / "kit" / "house.level.toml").triles)
    assert "errors: 0, warnings: 0" in cli("check").output
    assert "Door" in cli("info", "props/House.gamex.glb").stdout
    assert_valid(root / "props" / "House.gamex.glb", *report["triles"])
    assert "Name it House.gamex.glb" in cli(*mesh[:4], "House.glb", code=1).output
    assert "Name it house.gamex.glb" in cli(*mesh[:4], ".gamex.glb", code=1).output
    assert "not a folder" in cli("tiles", "slice", house, "--to", house, code=1).output
    assert "cannot be nan m" in cli(*mesh, "--voxel-size", "nan", code=1).output
    cli(*mesh, "--voxel-size", 0, code=2)
    cli("slice", house, "--to", "kit", code=2)


def _blender_points(bpy):
    bpy.context.view_layer.update()
    meshes = [thing for thing in bpy.context.scene.objects if thing.type == "MESH"]
    points = np.array([thing.matrix_world @ vertex.co for thing in meshes for vertex in thing.data.vertices])
    return points[:, [0, 2, 1]] * (1, 1, -1)


def test_blender_opens_it_in_both_ways_and_an_export_of_edits_is_hand_work(bpy, house):
    path = meshed(house).path
    wanted = np.concatenate([points.reshape(-1, 3) for points, _, _ in world_triangles(path)])
    tannery.import_assets([path])
    assert farthest_apart(_blender_points(bpy), wanted) < 1e-5
    bpy.ops.object.select_all(action="SELECT")
    assert tannery.export_selected() == []
    bpy.data.objects["Door"].location.x += 1
    assert tannery.export_selected() == [path]
    with pytest.raises(TanneryError, match="was edited"):
        meshed(house)

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(meshed(house, overwrite=True).path))
    assert farthest_apart(_blender_points(bpy), wanted) < 1e-5
    assert bpy.data.objects["Door"].parent.name == "Wing"
