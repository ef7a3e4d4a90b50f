"""A change redoes only its share."""

import gc
import json
import weakref
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tannery import gamex
from tannery.character import memo
from tannery.character.deformation import fitting, map_file
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError
from tannery.geometry.normals import corner_normals
from tannery.model import Asset, Material
from tube_person import rig, trunk, tubes, walk


@pytest.fixture
def calls(monkeypatch, tmp_path):
    """Of the costly functions themselves, with none of other tests' results on disk."""
    monkeypatch.setenv("TANNERY_CACHE", str(tmp_path / "cache"))
    counted = Counter()

    def count(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: (counted.update([name]), function(*a, **k))[1])

    for owner, name in ((gamex, "read"), (map_file, "decode"), (fitting, "Cloth"), (fitting.Fit, "offsets")):
        count(owner, name)
    return counted


def redone(workshop, solution):
    before = Counter(workshop.work)
    workshop.parts(solution)
    return dict(Counter(workshop.work) - before)


def test_a_slider_an_item_and_a_colour(person, calls):
    workshop = Workshop()
    first = workshop.parts(person.solve(Weight=1, Toe=1))
    assert (calls["read"], calls["Cloth"]) == (5, 3)
    again = workshop.parts(person.solve(Weight=1, Toe=1))
    assert [part.asset for part in first] == [part.asset for part in again]
    calls.clear()
    assert redone(workshop, person.solve(Weight=1, Toe=0.5)) == {"shape": 1, "trim": 1}
    assert redone(workshop, person.solve(Weight=1, Toe=0.5, Nod=1)) == {"shape": 2, "trim": 2}
    assert redone(workshop, person.solve(Weight=0.5, Toe=0.5)).keys() == {"shape", "trim"}
    person.item("Shirt", '<Override material="Shirt" parameter="Roughness" value="0.1"/>')
    assert redone(workshop, person.solve(Weight=1, Toe=1)) == {"colour": 1}
    assert not calls
    other = person.solve(("Vest", "Shorts", "Hat"), Weight=1, Toe=1)
    assert redone(workshop, other) == {"read": 1, "cover": 1, "fit": 1, "shape": 1, "trim": 2, "colour": 1}
    assert calls == {"read": 1, "Cloth": 1, "offsets": 2}


@pytest.mark.parametrize("settled", [-1, 1000])
def test_changed_files_are_read_again(person, monkeypatch, settled):
    monkeypatch.setattr(memo, "_SETTLED_AFTER_SECONDS", settled)
    picture = person.root / "Logo.png"
    Image.new("RGB", (4, 4), "red").save(picture)
    person.item("Shorts", '<Layer material="Shorts" texture="Logo.png"/>')
    workshop, solution = Workshop(), person.solve(Weight=1)

    def encoded(shop):
        return [gamex.encode(part.asset, person.root) for part in shop.parts(solution, hiding=False)]

    def move_a_joint():
        skeleton = rig()
        skeleton.translations[2, 1] += 0.1
        (person.root / "Rig.gamex.glb").write_bytes(
            gamex.encode(Asset("Rig", skeleton=skeleton), person.root)
        )

    last = encoded(workshop)
    for change in (
        lambda: person.bake("Thin"),
        lambda: person.save("Shirt", tubes(trunk(0.22, 1, 1.4, 5))),
        lambda: Image.new("RGB", (8, 8), "blue").save(picture),
        move_a_joint,
    ):
        change()
        assert last != (last := encoded(workshop))
    assert last == encoded(Workshop())


def test_a_remembered_part_still_warns(person, heard):
    person.item("Hat", '<Layer material="Felt" color="#ff0000"/>')
    workshop = Workshop()
    for _ in range(2):
        workshop.parts(person.solve(), hiding=False)
    assert ["no material 'Felt'" in said.text for said in heard] == [True, True]


def test_old_results_are_let_go(person):
    workshop = Workshop(capacity=4)
    first = weakref.ref(workshop.parts(person.solve((), Toe=0.01))[0].asset.pieces[0].mesh)
    for step in range(1, 5):
        assert first() is not None
        workshop.parts(person.solve((), Toe=step / 4))
    gc.collect(1)
    assert first() is None


def test_heavy_results_are_let_go_sooner(monkeypatch):
    monkeypatch.setattr(memo, "BUDGET_BYTES", 20 * 8000)
    kept = memo.Memo(64)
    for key in range(30):
        kept.get(key, lambda: {"offsets": (np.zeros(1000),)})
    assert len(kept) == 20


def test_many_clips_do_not_push_out_the_parts(person):
    workshop, solution = Workshop(capacity=4), person.solve(())
    clips = [person.write(Asset(f"Walk{number}", clips=(walk(),))) for number in range(5)]
    workshop.clips(solution, clips)
    before = workshop.work["read"]
    workshop.clips(solution, clips)
    assert workshop.work["read"] == before


def test_a_map_that_changes_under_a_live_slider_poisons_no_cache(person):
    path, solution = person.root / "Fat.dmap", person.solve((), Weight=1)
    workshop, fat = Workshop(store=Store(person.root / "fits")), path.read_bytes()
    live = workshop.live(solution)
    person.bake("Thin")
    with pytest.raises(TanneryError, match="changed while"):
        live.at({})
    path.write_bytes(fat)
    assert workshop.live(solution).at({}).positions[:, 0].max() > 0.28


def test_live_sliders_and_previews_agree_with_builds(person, calls):
    workshop = Workshop()
    live = workshop.live(person.solve(Tall=0.5))
    live.preload()
    calls.clear()
    steps = [{}, {"Weight": 1}, {"Weight": 0.4}, {"Weight": 0.4}, {"Weight": -1, "Tall": 0}, {"Nod": 0.3}]
    steps += [{"Nod": 0.2, "Shins": 1}, {"Nod": 0.2, "Shins": 1, "Weight": 1}, {"Tall": 0}]
    steps += [{"Hover": 0.5, "Nod": 1}]
    frames = [live.at(values) for values in steps]
    assert not calls
    for values, frame in zip(steps, frames, strict=True):
        solution = person.solve(**{"Tall": 0.5} | values)
        parts, preview = (
            {part.solved.slot: part.asset for part in workshop.parts(solution)},
            workshop.preview(solution),
        )
        assert frame.skeleton.translations == pytest.approx(parts["Body"].skeleton.translations)
        assert preview.skeleton is parts["Hat"].skeleton
        for shown in live.meshes:
            mesh, part = parts[shown.slot].pieces[0].mesh, preview.parts[shown.slot]
            positions, normals = frame.positions[shown.rows], frame.normals[shown.rows]
            offsets = part.offsets.get(shown.mesh, 0)
            assert positions == pytest.approx((shown.mesh.positions + offsets)[shown.vertices], abs=1e-5)
            assert len(shown.triangles) == mesh.triangle_count
            apart = np.linalg.norm(positions[:, None] - mesh.positions[mesh.corner_vertices], axis=2)
            assert apart.min(axis=1).max() < 1e-5
            cosines = np.einsum("ni,ni->n", normals, corner_normals(mesh)[apart.argmin(axis=1)])
            assert np.median(cosines) > 0.999 and np.linalg.norm(normals, axis=1) == pytest.approx(
                1, abs=1e-5
            )
    assert [shown.piece.name for shown in workshop.live(solution, level=2).meshes][:2] == [
        "Body",
        "Shirt_LOD1",
    ]


def test_a_list_shares_its_parts_and_notices_every_input(person, cli, calls):
    root = person.root
    for name, worn in (("Ann", ("Shirt",)), ("Bo", ("Shirt",)), ("Cy", ("Vest",))):
        person.dna(worn, name, Weight=len(name) / 4)
    entries = "".join(f'<Dna item="{name}.item.wsk"/>' for name in ("Ann", "Bo", "Cy"))
    (root / "All.list.wsk").write_text(
        f'<WolfskinList version="1" config="Human.config.wsk">{entries}</WolfskinList>'
    )
    for name in ("Mask.png", "Logo.png"):
        Image.new("RGB", (4, 4), "white").save(root / name)
    person.item("Vest", '<Layer material="Vest" texture="Logo.png"/>', 'skinMask="Mask.png"')

    def rebuilt(*options):
        command = ("build", root / "All.list.wsk", "-o", root / "out", "--no-sheet", "--workers", 1, "--json")
        found = json.loads(cli(*command, *options).stdout)["characters"]
        return "".join(Path(one["output"]).name[0] for one in found if one["status"] == "built")

    assert (rebuilt(), calls["Cloth"], rebuilt()) == ("ABC", 2, "")
    person.dna(("Shirt",), "Bo", Weight=0.1)
    assert rebuilt() == "B"
    for name in ("Mask.png", "Logo.png"):
        Image.new("RGB", (4, 4), "black").save(root / name)
        assert rebuilt() == "C"
    person.bake("Thin")
    assert rebuilt() == "ABC"
    assert rebuilt("--no-hiding") == rebuilt("--no-hiding", "--morph", "Weight") == "ABC"
    assert "Weight_max" in gamex.read(root / "out/Cy.glb").asset.piece("Vest").mesh.shapes


def test_an_override_that_makes_cloth_sheer_brings_the_skin_back(person):
    workshop, shirt = Workshop(), person.solve().meshes["Top"].path
    person.write(
        gamex.read(shirt).asset.with_materials(lambda own: Material(own.name, {"AlphaMode": "BLEND"}))
    )

    def hidden():
        return sum(flags.sum() for flags in workshop.preview(person.solve()).parts["Body"].hidden.values())

    solid = hidden()
    person.item("Shirt", '<Override material="Shirt" parameter="Opacity" value="0.5"/>')
    assert hidden() < solid
