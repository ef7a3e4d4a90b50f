"""tiles export, and what check, move and where-used make of levels."""

import json
from dataclasses import replace

import numpy as np
import pytest

from judges import accessor_view, assert_valid, farthest_apart, split_glb
from tannery import gamex
from tannery.geometry.transforms import compose, transform_points
from tannery.tiles.kit import Art
from tannery.tiles.level.model import ArtObject, Clause, Decal, Placed, Script, Start, Trile, Volume
from tannery.tiles.level.reading import read_level
from tile_kits import level_of, trile_art, write_art, write_kit, write_level, write_picture


@pytest.fixture
def level(root):
    """A block of 27 with its middle enclosed, and one of everything, in cells of 2 m."""
    folder = root / "kit"
    write_kit(folder, 2.0)
    [piece] = trile_art([[[3]]], name="Trunk").asset.pieces
    above = np.diag([-0.5, 2, 1, 1]) + np.eye(4, k=3) + np.outer([0, 1, 0, 0], [0, 0, 0, 1])
    crown = replace(piece, name="Crown", parent="Trunk", transform=above)
    tree = folder / "Tree.gamex.glb"
    write_art(tree, Art(replace(trile_art([[[3]]]).asset, pieces=(piece, crown))))
    level = level_of(*["### ### ###"] * 3, folder=folder, cell_size=2.0)
    extra = {(5, 0, 0): Placed("plant", 1), (6, 0, 0): Placed("slab", 3, (0, 0.25, 0))}
    return replace(
        level,
        kit={**level.kit, "tree": Trile(tree, "none")},
        triles={**level.triles, **extra, (7, 0, 0): Placed("invisible"), (9, 0, 0): Placed("tree", 1)},
        art=(ArtObject("Oak", tree, (0, 3, 0), 90, 2),),
        decals=(Decal("Sign", write_picture(folder / "sign.png"), (1, 3, -1), (2, 1), 90, -90),),
        volumes=(Volume("Door", (0, 3, 0), (1, 4, 1)),),
        scripts=(Script("Hi", (Clause("level.start"),), (), (Clause("say", {"text": "Hé"}),)),),
        start=Start((1, 3, 0), 3, 7.5),
    )


@pytest.fixture
def export(root, cli):
    def run(level, *flags, name="out.glb"):
        path = write_level(root / "levels" / "Yard.level.toml", level)
        report = json.loads(cli("tiles", "export", path, "-o", root / name, "--json", *flags).stdout)
        return report, *split_glb((root / name).read_bytes())

    return run


def extras(tree):
    [root] = tree["scenes"][0]["nodes"]
    return tree["nodes"][root]["extras"]["tannery_level"]


def corners(tree, binary, node, above):
    """Of every triangle below the node, as any reader of glTF would place them."""
    node = tree["nodes"][node]
    resting = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    matrix = above @ compose(*(np.array(node.get(key, value)) for key, value in resting.items()))
    instances = [np.eye(4)]
    if instancing := node.get("extensions", {}).get("EXT_mesh_gpu_instancing"):
        places, turns = (accessor_view(tree, binary, index) for index in instancing["attributes"].values())
        instances = compose(places, turns, np.ones(3))
    for primitive in tree["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
        points = accessor_view(tree, binary, primitive["attributes"]["POSITION"])
        points = points[accessor_view(tree, binary, primitive["indices"]).ravel()]
        yield from (transform_points(matrix @ instance, points) for instance in instances)
    for child in node.get("children", ()):
        yield from corners(tree, binary, child, matrix)


def points_of(tree, binary, name="Yard"):
    node = [node["name"] for node in tree["nodes"]].index(name)
    return np.concatenate(list(corners(tree, binary, node, np.eye(4))))


def box_of(tree, binary, name):
    points = points_of(tree, binary, name)
    return pytest.approx([*points.min(0), *points.max(0)], abs=1e-5)


def test_both_forms_are_valid_and_hold_the_same_level(root, level, export):
    report, tree, binary = export(level)
    plain_report, plain, plain_binary = export(level, "--plain", name="plain.glb")
    export(replace(level, triles={}, kit={}, art=(), decals=()), name="empty.glb")
    assert_valid(*root.glob("*.glb"))
    assert tree["extensionsRequired"] == ["EXT_mesh_gpu_instancing"] and "extensionsUsed" not in plain
    assert (report["triles"], report["enclosed"]) == (29, 1)
    assert len(plain["meshes"]) == len(tree["meshes"]) == 6
    assert not any("uri" in image for image in tree["images"])
    points = points_of(tree, binary)
    assert len(points) == 3 * report["triangles"] == 3 * plain_report["triangles"]
    assert farthest_apart(points, points_of(plain, plain_binary)) < 1e-5
    assert box_of(tree, binary, "slab") == [11, 0.5, -1, 13, 1.5, 1]
    assert box_of(tree, binary, "Oak") == [-1, 6, -2.5, 1, 12, 1]
    assert box_of(tree, binary, "Sign") == [1, 6.004, -4, 3, 6.004, 0]

    data = extras(tree)
    assert data == extras(plain)
    triles = {trile["name"]: trile for trile in data["triles"]}
    assert len(triles["cube"]["boxes"]) == 27 and [1, 1, -1] in triles["cube"]["cells"]
    assert (triles["invisible"]["boxes"], triles["invisible"]["meshes"]) == ([[13, 0, -1, 15, 2, 1]], [])
    for name in ("plant", "slab", "tree"):
        assert triles[name]["collision"] == level.kit[name].collision
        assert box_of(tree, binary, name) == triles[name]["boxes"][0]
    slab = triles["slab"]
    assert slab["shape"] == [[-1, 0, -1, 1, 1, 1]] and slab["positions"] == [[12, 0.5, 0]]
    assert slab["turns"] == [each.turns for each in level.triles.values() if each.trile == "slab"]
    assert data["start"] == {"position": [2, 6, 0], "view": "left", "hour": 7.5}
    assert data["volumes"] == [{"name": "Door", "box": [0, 6, 0, 2, 8, 2], "enabled": True}]
    assert [triles["cube"]["cells"][row] for row in triles["cube"]["enclosed"]] == [[1, 1, -1]]
    assert not triles["cube"]["seeThrough"]


def test_scripts_are_exported_in_one_spelling_and_with_their_defaults(level, export, heard):
    script = Script(
        "Hi",
        (Clause("Volume.Enter"), Clause("view.turn", {"view": "Left"})),
        (Clause("is_grounded"),),
        (Clause("SAY", {"text": "Hé"}), Clause("Rumble", {"force": 2})),
    )
    [found] = extras(export(replace(level, scripts=(script,)))[1])["scripts"]
    assert [(each["name"], each["arguments"]) for key in ("when", "if", "do") for each in found[key]] == [
        ("volume.enter", {}),
        ("view.turn", {"view": "left"}),
        ("is_grounded", {"not": False}),
        ("say", {"text": "Hé", "seconds": 3, "wait": False}),
        ("Rumble", {"force": 2}),
    ]
    assert any("Rumble" in each.text for each in heard)


def test_a_decal_stands_off_those_that_it_overlaps_in_its_plane(level, export):
    sign = replace(level.decals[0], position=(0, 0, 0), size=(1, 1), turn=45, tilt=0)
    along, out = np.array([[1, 0, -1], [1, 0, 1]]) / np.sqrt(2)
    places = {"Under": 0 * along, "Over": 0.9 * along, "Beside": -along, "Top": 1.5 * along, "Off": 0.1 * out}
    decals = [replace(sign, name=name, position=tuple(place)) for name, place in places.items()]
    _, tree, _ = export(replace(level, decals=tuple(decals)))
    found = {node["name"]: node.get("translation") for node in tree["nodes"]}
    lifts = [(found[name] - 2 * place) @ out for name, place in places.items()]
    assert lifts == pytest.approx([0.004, 0.008, 0.004, 0.012, 0.004])


def test_other_commands_read_an_export_or_point_to_its_level(root, level, export, cli, heard, monkeypatch):
    report, tree, binary = export(level)
    path = root / "out.glb"
    assert json.loads(cli("info", path, "--json").stdout)["triangles"] == report["triangles"]
    parts = Art(gamex.read(path).asset).parts
    points = np.concatenate([transform_points(matrix, piece.mesh.positions) for piece, matrix in parts])
    assert farthest_apart(points, points_of(tree, binary)) < 1e-5
    [problem] = json.loads(cli("check", path, "--json").stdout)["problems"]
    assert ".level.toml" in problem["fix"]
    cli("ingest", path, "--to", root / "split", code=1)
    assert ".level.toml" in heard[-1].text and not (root / "split").exists()
    monkeypatch.setattr(gamex.spec, "MAX_NODES", 30)
    cli("info", path, code=1)
    assert ".level.toml" in heard[-1].text


def test_blenders_own_importer_shows_the_same_triangles(bpy, root, level, export):
    for flags in ((), ("--plain",)):
        _, tree, binary = export(level, *flags)
        bpy.ops.import_scene.gltf(filepath=str(root / "out.glb"))
        middles = []
        for each in [each for each in bpy.data.objects if each.type == "MESH"]:
            middles += [each.matrix_world @ polygon.center for polygon in each.data.polygons]
        bpy.data.batch_remove(list(bpy.data.objects))
        found = np.array(middles)[:, [0, 2, 1]] * (1, 1, -1)
        wanted = points_of(tree, binary).reshape(-1, 3, 3).mean(1)
        assert len(found) == len(wanted) and farthest_apart(found, wanted) < 1e-4


def test_enclosed_triles_stay_if_asked_or_if_a_script_may_uncover_them(level, export):
    assert export(level, "--keep-enclosed")[0]["triles"] == 30
    volumes = (Volume("Lid", (0.5, 2, -1.5), (1.5, 3, -0.5)),)
    for action, enclosed in (
        (Clause("set_trile", {"x": 0, "trile": "glass"}), 1),
        (Clause("set_trile", {"x": 1, "y": 1, "trile": "glass"}), 0),
        (Clause("fill_volume", {"volume": "Lid", "trile": "glass"}), 0),
    ):
        report, tree, _ = export(replace(level, volumes=volumes, scripts=(Script("S", actions=(action,)),)))
        meshes = {trile["name"]: trile["meshes"] for trile in extras(tree)["triles"]}
        assert (report["enclosed"], len(meshes["glass"]), meshes["post"]) == (enclosed, 1, [])


def test_an_export_repeats_itself_and_spares_hand_work(root, level, export, cli):
    assert export(level) == export(level)
    path, output = root / "levels" / "Yard.level.toml", root / "out.glb"
    output.write_bytes(b"mine")
    for target in (output, path, root / "kit" / "cube.gamex.glb"):
        before = target.read_bytes()
        cli("tiles", "export", path, "-o", target, code=1)
        assert target.read_bytes() == before
    assert "29 triles (1 enclosed" in cli("tiles", "export", path, "-o", output, "--overwrite").stdout


def test_check_names_the_line_of_each_problem(root, level, cli, heard):
    path = write_level(root / "Yard.level.toml", level)
    write_art(root / "kit" / "post.gamex.glb", trile_art([[[1]]], name="post"))
    (root / "kit" / "slab.gamex.glb").rename(root / "kit" / "slabs.gamex.glb")
    (root / "kit" / "textures" / "glass.png").unlink()
    (root / "kit" / "sign.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    text = path.read_text("utf-8").replace('"say"', '"sya"').replace("hour", "huor")
    path.write_text(text, "utf-8")
    problems = json.loads(cli("check", root, "--json", code=1).stdout)["problems"]
    found = [
        (each["severity"], text.split("\n")[each["place"] - 1].split()[0], f"{each['cause']} {each['fix']}")
        for each in problems
        if each["file"] == str(path)
    ]
    wanted = [
        ("warning", "huor", "Did you mean 'hour'"),
        ("error", "slab", "Did you mean 'slabs.gamex.glb'"),
        ("warning", "post", "for cells of 1 m"),
        ("error", "glass", "glass.png does not exist"),
        ("warning", "tree", "out of its cell"),
        ("error", "image", "sign.png"),
        ("error", "{", "Did you mean 'say'"),
    ]
    assert [each[:2] for each in found] == [each[:2] for each in wanted]
    assert all(words in text for (*_, words), (*_, text) in zip(wanted, found, strict=True))
    cli("tiles", "export", path, "-o", root / "out.glb", code=1)
    assert "slab.gamex.glb cannot be used" in heard[-1].text and not (root / "out.glb").exists()


def test_a_file_of_the_wrong_kind_is_named(root, level, cli):
    oak, sign = level.art[0], level.decals[0]
    wrong = replace(
        level, art=(replace(oak, asset=root / "Oak.vox"), replace(oak, name="B", asset=sign.image))
    )
    said = cli("check", write_level(root / "Yard.level.toml", wrong), "--json", code=1).stdout
    assert "tiles mesh" in said and "sign.png cannot be used" in said


def test_moves_keep_a_levels_links_and_the_rest_of_its_text(root, level, cli):
    path = write_level(root / "Yard.level.toml", level)
    # Over the limit of other TOML files.
    path.write_bytes(path.read_bytes().replace(b'"kit/sign.png"', b"'KIT\\sign.png' # mine") + b"#" * 2**20)
    uses = cli("where-used", root / "kit" / "Tree.gamex.glb").stdout
    assert uses.count("Yard.level.toml") == 2
    assert "Yard.level.toml" in cli("where-used", root / "kit/textures/cube.png", "--indirect").stdout
    cli("move", root / "kit", root / "art")
    cli("move", path, root / "Yard.toml", code=1)
    cli("move", path, root / "levels" / "Park.level.toml")
    path = root / "levels" / "Park.level.toml"
    assert read_level(path).assets == [root / "art" / asset.name for asset in level.assets]
    assert b"'..\\art\\sign.png' # mine" in path.read_bytes()
