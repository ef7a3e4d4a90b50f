"""What `load_dna` shows of sliders, covered skin and layers. On the Maya fake, and in Blender."""

from dataclasses import replace

import numpy as np
import pytest

import tannery
from fakes.maya_session import running_maya
from tannery.assets import lod_editing
from tannery.character.loading import load_solution
from tannery.conformance import samples
from tannery.conformance.bench import Bench
from tannery.dcc_helpers import artist_for, current_host
from tannery.lods.levels import Plan
from tannery.model import Asset, Piece, Shape
from tannery.project.project import Project
from tannery.wolfskin import Library

CONFIG = """<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
<ItemSlot slot="Body" skin="true"/><ItemSlot slot="Top"/><ItemSlot slot="Hat"/>
<SliderSlot slot="Width"><BlendShape name="Wide"/></SliderSlot>
<SliderSlot slot="Reach"><BonePose joint="hand" move="0 0.1 0"/></SliderSlot>
<SliderSlot slot="Broken"><DeformationMap map="Broken.dmap"/></SliderSlot>
</FolderSlot></Slots></WolfskinConfig>"""
ITEM = '<WolfskinItem version="1" config="Test.config.wsk" slot="{}">{}</WolfskinItem>'
TONE = '<Layer material="Skin" color="#ff0000" blend="multiply"/>'
ACROSS = np.array([1, 0, 1], np.float32)


def tube(bench, name, material, scale, **changes):
    mesh = replace(samples.sleeve(8, 10), face_materials=None, shapes={})
    mesh = replace(mesh, positions=mesh.positions * np.float32(scale), **changes)
    piece = Piece(name, mesh, (samples.material(material, 0.5, 0.5, 0.5),))
    bench.save(Asset(name, (piece,), samples.skeleton(), bench.path("Rig")))


def dress(bench, layer=TONE):
    """A shirt over the lower half of a body, and a hat on a joint."""
    bench.save_rig()
    tube(bench, "Body", "Skin", 1, shapes={"Wide": Shape(samples.sleeve(8, 10).positions * ACROSS / 2)})
    tube(bench, "Top", "Cloth", (1.25, 0.6, 1.25))
    bench.save(samples.attachment("Hat", bench.path("Rig")))
    root = bench.project.root
    (root / "Test.config.wsk").write_text(CONFIG)
    (root / "Broken.dmap").write_bytes(b"no map")
    for slot in ("Body", "Top", "Hat"):
        version = f'<Version mesh="{slot}.gamex.glb">{layer if slot == "Body" else ""}</Version>'
        (root / f"{slot}.item.wsk").write_text(ITEM.format(slot, version))


def dna(bench, **sliders):
    sets = [f'<Set slot="{slot}" item="{slot}.item.wsk"/>' for slot in ("Body", "Top", "Hat")]
    sets += [f'<Set slot="{slot}" value="{value}"/>' for slot, value in sliders.items()]
    (path := bench.project.root / "Dna.item.wsk").write_text(ITEM.format("Human", "".join(sets)))
    return path


def load(bench, **sliders):
    return load_solution(bench.scene(), Library(bench.project).solve(dna(bench, **sliders)))


def width(bench, name):
    return np.ptp(bench.artist.visible_points(bench.node(name))[:, 0])


def hidden(bench, name="Body"):
    return bench.artist.hidden_faces(bench.node(name))


def tone(bench):
    return bench.artist.visible_color(bench.node("Body"), 0).round(3).tolist()


@pytest.fixture
def bench(root, heard):
    with running_maya() as host:
        dress(found := Bench(host, artist_for(host), Project(root), heard))
        yield found


def test_blender_shows_it_all_and_then_the_neutral_parts_and_exports_nothing(bpy, root, heard):
    dress(bench := Bench(current_host(), artist_for(current_host()), Project(root), heard))
    tannery.load_dna(dna(bench, Width=1))
    shaped = width(bench, "Top")
    assert (bool(hidden(bench)), tone(bench), bench.export()) == (True, [0.5, 0, 0], [])
    tannery.load_dna(dna(bench, Width=1), neutral=True)
    assert shaped > 1.3 * width(bench, "Top")
    assert (hidden(bench), tone(bench), bench.export()) == ([], [0.5] * 3, [])
    assert not [entry for obj in bpy.data.objects for entry in obj.modifiers if entry.type == "NODES"]


def test_blender_keeps_only_the_layered_image_that_shows(bpy, root, heard):
    bench = Bench(current_host(), artist_for(current_host()), Project(root), heard)
    dress(bench)
    for color in ("#ff0000", "#00ff00"):
        layer = f'<Layer material="Skin" color="{color}" box="0 0 0.5 0.5"/>'
        (root / "Body.item.wsk").write_text(
            ITEM.format("Body", f'<Version mesh="Body.gamex.glb">{layer}</Version>')
        )
        load(bench)
    [image] = bpy.data.images
    assert np.reshape(image.pixels[:], (-1, 4))[:, :3].max(axis=0).argmax() == 1
    assert bench.export() == []


def test_a_slider_reads_no_mesh_unless_a_file_has_changed(bench, monkeypatch):
    load(bench)
    before, covered = width(bench, "Body"), hidden(bench)
    with monkeypatch.context() as patch:
        for method in ("read_piece", "hide_faces", "preview_materials"):
            patch.setattr(bench.host, method, None)
        load(bench, Width=0.5)
    assert width(bench, "Body") == pytest.approx(1.25 * before, abs=2e-3)
    assert hidden(bench) == covered != []
    assert [item.text for item in bench.heard if item.level != "info"] == []
    tube(bench, "Top", "Cloth", (4, 0.6, 4))
    load(bench, Width=0)
    assert width(bench, "Top") > 3 * before


def test_an_attachment_goes_with_its_joints_move_and_the_skeleton_stays(bench):
    load(bench)
    before = bench.artist.visible_points(bench.node("Hat"))
    load(bench, Reach=1)
    moves = bench.artist.visible_points(bench.node("Hat")) - before
    assert np.linalg.norm(moves, axis=1) == pytest.approx(0.1, abs=1e-5)
    assert bench.export() == []


def test_a_broken_map_costs_only_the_shape(bench):
    load(bench)
    before = width(bench, "Top")
    load(bench, Width=1)
    assert len(load(bench, Width=1, Broken=1)) == 3
    bench.expect_told("warning", "Broken.dmap")
    assert (width(bench, "Top"), bool(hidden(bench)), tone(bench)) == (before, True, [0.5, 0, 0])


def test_a_dragged_slider_warns_once_and_a_new_load_again(bench):
    for amount, count in ((0.1, 1), (0.2, 1), (0.3, 1), (0.3, 2)):
        load(bench, Width=amount, Broken=1)
        assert sum("Broken.dmap" in item.text for item in bench.heard) == count


def test_a_broken_layer_or_part_costs_only_itself(bench):
    (paint := bench.project.root / "Paint.png").touch()
    dress(bench, '<Layer material="Skin" texture="Paint.png"/>')
    bench.path("Hat").write_bytes(b"no asset")
    solution = Library(bench.project).solve(dna(bench, Width=1))
    paint.unlink()
    assert len(load_solution(bench.scene(), solution)) == 2
    bench.expect_told("warning", "Paint.png")
    assert (width(bench, "Top") > 0.35, bool(hidden(bench)), tone(bench)) == (True, True, [0.5] * 3)


def test_a_new_level_shows_the_dna_at_once(bench):
    load(bench, Width=1)
    scene, node = bench.scene(), bench.node("Body")
    with bench.host.transaction("Generate"):
        lod_editing.change_lods(
            scene, scene.assets_of([node])[0], [node], Plan([0.5], None, None).checked().applied
        )
    assert width(bench, "Body_LOD1") == pytest.approx(width(bench, "Body"), rel=0.1)
    assert hidden(bench, "Body_LOD1")
    assert bench.export() == [bench.path("Body")]
    assert np.ptp(bench.piece("Body").lods[0].piece.mesh.positions[:, 0]) < 0.25
