import json
from dataclasses import replace

import numpy as np
import pytest

from judges import farthest_apart
from shaped_bodies import body, cage, changed, figure, joined, mesh_of, saved, shirt, skirt, tube, worn
from tannery import gamex
from tannery.character.deformation.fitting import Body
from tannery.geometry.skinning import rest_matrices
from tannery.model import Weights
from tannery.wolfskin.sliders import BlendShape, DeformationMap


class Bench:
    def __init__(self, cli, folder):
        self.cli, self.folder = cli, folder
        self.body, self.out = saved(folder, body()), folder / "Out.gamex.glb"

    def bake(self, shape, *options, source=None, name=None, code=0):
        path = self.folder / f"{name or shape}.dmap"
        arguments = source or self.body, "--shape", shape, "-o", path, "--size", 96
        self.said = self.cli("dmap", "bake", *arguments, *options, code=code).output
        return path

    def apply(self, *arguments, code=0):
        self.said = self.cli(
            "dmap", "apply", *arguments, "--body", self.body, "-o", self.out, code=code
        ).output

    def moves(self, maps, asset, *options):
        path = asset if hasattr(asset, "suffix") else saved(self.folder, asset)
        self.apply(*maps, path, *options)
        return mesh_of(gamex.read(self.out).asset).positions - mesh_of(gamex.read(path).asset).positions


@pytest.fixture
def bench(cli, root):
    return Bench(cli, root)


def deltas(shape):
    return figure().shapes[shape].deltas


def test_weighted_maps_add_up_and_still_vertices_stay_exactly(bench):
    maps, before = [bench.bake("belly"), bench.bake("Lopsided")], bench.body.read_bytes()
    moves = bench.moves(maps, bench.body, "--weight", "0.5", "--weight", "-1")
    assert moves == pytest.approx(0.5 * deltas("Belly") - deltas("Lopsided"), abs=1e-4)
    assert not moves[~(deltas("Belly").any(axis=1) | deltas("Lopsided").any(axis=1))].any()
    assert bench.body.read_bytes() == before


def test_joints_follow_unless_the_skeleton_is_kept(bench):
    tall = bench.bake("Tall")
    for options, height in (((), 1.375), (("--keep-skeleton",), 1.25)):
        bench.moves([tall], shirt(), *options)
        assert rest_matrices(gamex.read(bench.out).asset.skeleton)[2, 1, 3] == pytest.approx(height, abs=1e-3)


def test_every_shape_at_once(bench, cli, root):
    report = json.loads(
        cli("dmap", "bake", bench.body, "--all", "-o", root / "m", "--size", 64, "--json").stdout
    )
    assert {row["shape"]: row["halved"] for row in report} == {
        "Tall": True,
        "Belly": True,
        "Stance": True,
        "Lopsided": False,
    }
    assert all((root / "m" / f"{row['shape']}.dmap").stat().st_size == row["bytes"] for row in report)


def test_a_target_whose_vertices_were_reordered_is_matched_by_its_uvs(bench, cli, root):
    target = changed(body(), positions=figure().positions + deltas("Belly"), shapes={})
    (root / "Plain.glb").write_bytes(gamex.encode(target, root, with_source=False))
    for path in (saved(root, replace(target, name="Fat")), root / "Plain.glb"):
        cli("dmap", "bake", bench.body, "--target", path, "-o", root / "t.dmap", "--size", 96)
        assert bench.moves([root / "t.dmap"], bench.body) == pytest.approx(deltas("Belly"), abs=1e-4)
    other = saved(root, skirt())
    assert (
        "neither the faces" in cli("dmap", "bake", bench.body, "--target", other, "-o", root, code=1).output
    )


def mirrored_uvs():
    mesh = figure()
    corners = mesh.positions[mesh.corner_vertices]
    uvs = mesh.uv_sets["UVMap"].copy()
    uvs[:384, 0] = 0.02 + np.abs(uvs[:384, 0] - 0.5)
    around = np.arctan2(np.abs(corners[384:, 0]) - 0.09, corners[384:, 2]).reshape(-1, 4)
    around = np.unwrap(around, axis=1)
    around += 2 * np.pi * (around.mean(axis=1, keepdims=True) < 0)
    uvs[384:, 0] = 0.02 + 0.15 * around.ravel()
    return {"UVMap": uvs}


@pytest.mark.parametrize(
    "uv_sets",
    [
        mirrored_uvs,
        lambda: {"UVMap": figure().uv_sets["UVMap"] * np.float32([3, 1]) - np.float32(1)},
        lambda: {"UVMap": 0 * figure().uv_sets["UVMap"], "DeformLookup": figure().uv_sets["UVMap"]},
    ],
    ids=["mirrored", "tiles", "its own set"],
)
def test_odd_layouts_work(bench, root, uv_sets):
    saved(root, changed(body(), uv_sets=uv_sets()))
    assert bench.moves([bench.bake("Lopsided")], bench.body) == pytest.approx(deltas("Lopsided"), abs=1e-4)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda uvs: {}, "has no UVs"),
        (lambda uvs: {"UVMap": uvs * 0}, "no area"),
        (lambda uvs: {"UVMap": np.abs(uvs - np.float32([0, 0.25]))}, "overlap"),
        (lambda uvs: {"UVMap": uvs * 1e6}, "tiles from the origin"),
    ],
)
def test_unusable_layouts_give_a_map_by_place(bench, cli, root, change, words):
    saved(root, changed(body(), uv_sets=change(figure().uv_sets["UVMap"])))
    maps = [bench.bake("Belly")]
    assert all(text in bench.said for text in ("Body.gamex.glb", words, "by place"))
    moves = bench.moves(maps, bench.body)
    assert moves == pytest.approx(deltas("Belly"), abs=2e-5)
    assert not moves[~deltas("Belly").any(axis=1)].any()
    wanted = Body([body()]).fit(garment := shirt()).offsets(BlendShape("Belly"))[mesh_of(garment)]
    assert bench.moves(maps, garment) == pytest.approx(wanted, abs=2e-4)
    assert "DeformLookup" in cli("dmap", "lookup", saved(root, garment), "--body", bench.body, code=1).output
    saved(root, changed(body(), positions=figure().positions * np.float32(1.5)))
    bench.apply(*maps, bench.body, code=1)
    assert "a body of another form" in bench.said


def test_a_cage_needs_no_uvs(bench, root):
    robe = bench.bake("Stance", "--robe", source=saved(root, changed(cage(), uv_sets={})), name="Robe")
    moves = bench.moves([bench.bake("Stance")], skirt(), "--robe", robe)
    assert moves[:18, 0] == pytest.approx(mesh_of(skirt()).positions[:18, 0] * 0.23, abs=0.008)


def test_a_skin_with_uvs_of_its_own_follows_the_mapped_one(bench):
    head = worn("Head", tube(0, 0.17, 1.6, 1.8))
    moves = Body([body(), head]).fit(head).offsets(DeformationMap(bench.bake("Tall")))[mesh_of(head)]
    assert moves[:12] == pytest.approx(mesh_of(head).positions[:12] * 0.1, abs=1e-4)
    assert moves[:, 1] == pytest.approx(0.16, abs=1e-4)


def test_a_map_baked_again_is_read_again(bench):
    garment = shirt()
    fit, effect = Body([body()]).fit(garment), DeformationMap(bench.bake("Stance", name="Shape"))
    assert not fit.offsets(effect)[mesh_of(garment)].any()
    bench.bake("Belly", name="Shape")
    assert fit.offsets(effect)[mesh_of(garment)].any()


def test_a_robe_map_serves_skirts_and_paint_but_not_trousers(bench, root):
    maps = [bench.bake("Stance")]
    robe = "--robe", bench.bake("Stance", "--robe", source=saved(root, cage()), name="Robe")
    hem = mesh_of(skirt()).positions[:18]
    assert bench.moves(maps, skirt(), *robe)[:18, 0] == pytest.approx(hem[:, 0] * 0.23, abs=0.008)
    trousers = worn("Trousers", joined(*(tube(x, 0.08, 0.1, 0.7) for x in (0.09, -0.09))))
    assert np.abs(bench.moves(maps, trousers, *robe)[:, 0]) == pytest.approx(0.04, abs=1e-3)
    unpainted = Weights.of(["DeformRobe"], np.array([100]), np.array([0]), np.ones(1))
    painted = bench.moves(maps, changed(skirt(), groups=unpainted), *robe)[:18]
    assert painted == pytest.approx(bench.moves(maps, skirt(), "--fit", "skin")[:18], abs=1e-4)
    bench.apply(*maps, bench.body, "--robe", *maps, code=1)
    assert "not a robe map" in bench.said
    bench.apply(robe[1], bench.body, code=1)
    assert "baked on other UVs" in bench.said


def test_a_stored_lookup_changes_nothing_until_it_is_corrected_and_then_wins(bench, cli, root):
    maps, path = [bench.bake("Tall")], saved(root, shirt())
    automatic = bench.moves(maps, path)
    cli("dmap", "lookup", path, "--body", bench.body)
    assert np.array_equal(bench.moves(maps, path), automatic)

    asset = gamex.read(path).asset
    mesh, skin = mesh_of(asset), figure()
    uvs = mesh.uv_sets["DeformLookup"].copy()
    uvs[np.flatnonzero(mesh.corner_vertices == 40)[0]] = skin.uv_sets["UVMap"][500]
    corrected = saved(root, changed(asset, uv_sets={**mesh.uv_sets, "DeformLookup": uvs})).read_bytes()
    assert bench.moves(maps, path)[40] == pytest.approx(deltas("Tall")[skin.corner_vertices[500]], abs=1e-4)
    assert "keeps" in cli("dmap", "lookup", path, "--body", bench.body).output
    assert path.read_bytes() == corrected

    cli("dmap", "lookup", path, "--body", bench.body, "--overwrite")
    bench.out = root / "Engine.glb"
    bench.apply(*maps, path)
    engine = mesh_of(gamex.read(bench.out).asset)
    assert len(engine.uv_sets) == 1
    assert farthest_apart(engine.positions, mesh.positions + automatic) < 1e-6


def test_sources_are_not_replaced_unasked(bench, cli):
    before, bench.out = bench.body.read_bytes(), bench.body
    bench.apply(bench.bake("Tall"), bench.body, code=1)
    assert "one of the sources" in bench.said
    assert "not a map" in cli("dmap", "bake", bench.body, "--shape", "Tall", "-o", bench.body, code=1).output
    cli("dmap", "lookup", bench.body, "--body", bench.body, code=1)
    assert bench.body.read_bytes() == before


def test_wrong_calls_say_what_to_do(bench, cli, root):
    bench.bake("Bely", code=1)
    assert "Did you mean 'Belly'?" in bench.said
    bench.apply(root / "None.dmap", bench.body, code=1)
    assert "does not exist" in bench.said
    bench.apply(bench.body, bench.body, code=1)
    assert "not a deformation map" in bench.said
    bench.apply("a.dmap", "b.dmap", bench.body, "--weight", 1, code=2)
    bench.apply("a.dmap", bench.body, "--weight", "nan", code=2)
    cli("dmap", "bake", bench.body, "-o", root, code=2)
    assert "Name a folder" in cli("dmap", "bake", bench.body, "--all", "-o", root / "a.dmap", code=1).output


def test_a_build_applies_a_map_and_ships_no_lookup(bench, cli, root):
    path = saved(root, shirt())
    wanted = mesh_of(shirt()).positions + bench.moves([bench.bake("Belly")], path, "--weight", 0.5)
    cli("dmap", "lookup", path, "--body", bench.body)
    (root / "Human.config.wsk").write_text(
        '<WolfskinConfig version="1"><Slots><FolderSlot slot="Human"><ItemSlot slot="Body" skin="true"/>'
        '<ItemSlot slot="Shirt"/><SliderSlot slot="Belly"><DeformationMap map="Belly.dmap"/></SliderSlot>'
        "</FolderSlot></Slots></WolfskinConfig>"
    )
    items = {slot: f'<Version mesh="{slot}.gamex.glb"/>' for slot in ("Body", "Shirt")}
    sets = "".join(f'<Set slot="{slot}" item="{slot}.item.wsk"/>' for slot in items)
    for slot, content in {**items, "Human": sets + '<Set slot="Belly" value="0.5"/>'}.items():
        start = f'<WolfskinItem version="1" config="Human.config.wsk" slot="{slot}">'
        (root / f"{slot}.item.wsk").write_text(f"{start}{content}</WolfskinItem>")
    cli("build", root / "Human.item.wsk", "-o", root / "Human.glb")
    built = gamex.read(root / "Human.glb").asset.piece("Shirt").mesh
    assert len(built.uv_sets) == 1
    assert farthest_apart(built.positions, wanted) < 1e-5
