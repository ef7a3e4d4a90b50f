"""Sliders, archetypes, layers and ranges in the Wolfskin editor."""

import sys
import threading

import pytest
from qtpy.QtCore import QEvent, QPoint, QPointF, Qt
from qtpy.QtGui import QMouseEvent, QWheelEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import tannery
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from fakes.shells import windows_in
from shaped_bodies import body as shaped_body
from shaped_bodies import saved
from slider_files import body, configure, numbers
from tannery.character.workshop import Workshop
from tannery.console.session import current_scene
from tannery.dcc_helpers import artist_for
from tannery.ui import application
from tannery.wolfskin import BlendShape, BonePose, Color, DeformationMap, Range
from tannery.wolfskin.item import Wearing
from tube_person import Person
from wolfskin_editor import Artist, enter, named, rows_of, said
from wolfskin_files import CONFIG, Studio
from wolfskin_rules import LEFT, fill, form, pick, refused, show_tab


def hold(track, *shares):
    """Presses at the first place along the track and moves through the others."""
    points = [QPoint(round(share * (track.width() - 1)), track.height() // 2) for share in shares]
    QTest.mousePress(track, LEFT, pos=points[0])
    for point in map(QPointF, points[1:]):
        plain = Qt.KeyboardModifier.NoModifier
        move = QMouseEvent(QEvent.Type.MouseMove, point, point, Qt.MouseButton.NoButton, LEFT, plain)
        QApplication.sendEvent(track, move)


def let_go(track):
    QTest.mouseRelease(track, LEFT)


def opened(qtbot, answers, name):
    artist = Artist(qtbot, answers)
    artist.open(name)
    return artist


@pytest.fixture
def studio(project, no_host):
    studio = Studio(project)
    configure(studio)
    studio.folder("Eve", "Human", Body=body(studio))
    return studio


def test_a_drag_shows_as_it_goes_and_is_one_step_to_undo(project, no_host, qtbot, answers):
    Person(project).dna(("Shirt",))
    artist = opened(qtbot, answers, "Dna")
    page, preview = artist.page, artist.page.view.preview
    show_tab(page.view, "Shape")
    neutral, track = preview.picture.toImage(), named(page, "Weight slider")
    hold(track, 0.6, 0.8, 1)
    artist.wait()
    assert named(page, "Weight").value() == 2 and not page.document.modified
    assert preview.picture.toImage() != neutral
    let_go(track)
    artist.wait()
    assert (numbers(page.document.solve())["Weight"], page.history.count()) == (2, 1)
    assert preview.picture.size() == neutral.size() and preview.picture.toImage() != neutral
    artist.click("Undo")
    assert named(page, "Weight").value() == 0 and preview.picture.toImage() == neutral
    hold(preview, 0.3, 0.6)
    let_go(preview)
    artist.wait()
    turned = preview.picture.toImage()
    assert turned != neutral and turned.size() == neutral.size()
    for notches in (3, -9):
        nowhere, plain = QPointF(), Qt.KeyboardModifier.NoModifier
        how = Qt.MouseButton.NoButton, plain, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(
            preview, QWheelEvent(nowhere, nowhere, QPoint(), QPoint(0, 120 * notches), *how)
        )
        artist.wait()
        assert (preview.picture.toImage() != turned) == (notches > 0)
    artist.use("Look closely at the head")
    assert preview.picture.toImage() != turned
    (project / "Fat.dmap").write_bytes(b"damaged")
    QTest.keyClick(track, Qt.Key.Key_End)
    artist.wait()
    assert "Shown as modelled. Fat.dmap" in preview.caption and not preview.picture.isNull()


def test_numbers_are_typed_shared_locked_reset_and_beaten_by_presets(studio, qtbot, answers):
    studio.folder("Giant", "Build", Height=199)
    artist = opened(qtbot, answers, "Eve")
    page = artist.page
    show_tab(page.view, "Shape")

    def shown(*slots):
        return [named(page, slot).value() for slot in slots]

    enter(named(page, "Height"), "185")
    enter(named(page, "Round"), "40")
    enter(named(page, "Long"), "50")
    expected = {"Weight": 0, "Height": 185, "Plain": 0.3, "Round": 0.2, "Long": 0.5}
    assert numbers(page.document.solve()) == pytest.approx(expected)
    assert shown("Plain", "Round", "Long") == [30, 20, 50]
    artist.use("Keep Height when randomising")
    artist.use("Keep Face blend when randomising")
    artist.click("Randomise")
    assert shown("Height", "Plain", "Round", "Long") == [185, 30, 20, 50]
    artist.use("Reset Face blend")
    assert shown("Plain", "Round", "Long") == [100, 0, 0]
    show_tab(page.view, "Outfit")
    artist.equip("Build", "Giant")
    show_tab(page.view, "Shape")
    assert shown("Height") == [199] and not named(page, "Height").isEnabled() and "Set by Giant" in said(page)
    artist.open("Giant")
    assert list(artist.page.view.shape.fields) == ["Weight", "Height"] and named(artist.page, "Height")


@pytest.mark.blender
def test_the_scene_follows_a_drag_and_can_stay_neutral(bpy, root, qtbot, answers):
    Person(root).dna(())
    artist = opened(qtbot, answers, "Dna")
    show_tab(artist.page.view, "Shape")

    def height():
        artist.wait()
        mesh = bpy.data.objects["Body"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        return round(max(vertex.co.length for vertex in mesh.vertices), 4)

    artist.click("Load in Scene")
    neutral, track = height(), named(artist.page, "Tall slider")
    hold(track, 0.5, 1)
    qtbot.waitUntil(lambda: height() > neutral)
    let_go(track)
    tall = height()
    for expected in (neutral, tall):
        QTest.keyClick(named(artist.page, "Neutral shape"), Qt.Key.Key_Space)
        assert height() == expected


@pytest.mark.parametrize("running", [running_maya, running_max])
def test_a_drag_is_worked_out_aside_and_is_one_step_in_the_host(running, root, qtbot, answers, monkeypatch):
    Person(root).dna(())
    threads, heights, preview = set(), [], Workshop.preview
    monkeypatch.setattr(
        Workshop, "preview", lambda *given: threads.add(threading.current_thread()) or preview(*given)
    )
    monkeypatch.setattr("tannery.ui.wolfskin.scene_link._LONGEST_PAUSE", 600_000)
    with running() as host, windows_in(host):
        tannery.open_project(root)
        artist, hand = opened(qtbot, answers, "Dna"), artist_for(host)
        show_tab(artist.page.view, "Shape")
        artist.click("Load in Scene")
        [body] = [node for node, info in current_scene().nodes.items() if info.kind == "mesh"]

        def height():
            artist.wait()
            return round(float(hand.visible_points(body)[:, 1].max()), 4)

        neutral, track = height(), named(artist.page, "Tall slider")
        for share in (0.6, 0.8, 1):
            hold(track, share)
            qtbot.waitUntil(lambda: height() not in [neutral, *heights])
            heights.append(height())
        let_go(track)
        assert height() == max(heights) > neutral
        sys.modules["maya.cmds"].undo() if running is running_maya else sys.modules["pymxs"].run_undo()
        assert height() == neutral
        [config] = root.glob("*.config.wsk")
        config.write_text(
            config.read_text().replace('<BlendShape name="Tall"/>', '<BlendShape name="Tall" at="2"/>')
        )
        application.events().files_changed.emit()
        qtbot.waitUntil(lambda: neutral < height() < max(heights))
    assert threads and threading.main_thread() not in threads


def test_sliders_and_modifiers_are_made_from_the_bodys_own_names(project, qtbot, answers):
    studio = Studio(project)
    studio.config(slots='<FolderSlot slot="Human"><ItemSlot slot="Body" skin="true"/></FolderSlot>')
    studio.item("Body", "Body", f'<Version mesh="{saved(project, shaped_body()).name}"/>')
    for name in ("Heavy.dmap", "Face.png"):
        (project / name).touch()
    artist = opened(qtbot, answers, "Human")
    tab = show_tab(artist.page, "Sliders")

    def sliders():
        return artist.page.document.config.sliders

    artist.click("From Body...", form("Add", In_folder="Build"))
    assert list(sliders()) == ["Tall", "Belly", "Stance", "Lopsided"] and artist.page.history.count() == 1
    assert sliders()["Belly"].modifiers[0].effect == BlendShape("Belly")
    artist.click("Add Slider...", form(Name="Size", From="-1", To="2", Default="0.5"))
    assert (sliders()["Size"].low, sliders()["Size"].high, sliders()["Size"].default) == (-1, 2, 0.5)

    def pose(dialog):
        fill(dialog, {"Kind": "Bone pose"})
        joint = named(dialog, "Joint")
        assert [joint.itemText(at) for at in range(joint.count())] == ["root", "hips", "chest"]
        form(Joint="chest", Move_Y="0.02", Whole_at="-1")(dialog)

    artist.click("Add Modifier...", pose)
    artist.click("Add Modifier...", form(Kind="Deformation map", Only_for="Female"))
    assert [(each.effect, each.at, each.tags) for each in sliders()["Size"].modifiers] == [
        (BonePose("chest", move=(0, 0.02, 0)), -1, ()),
        (DeformationMap(project / "Heavy.dmap"), None, ("Female",)),
    ]
    before = artist.page.document.text
    for row in ("Size", "chest", "Heavy.dmap"):
        pick(tab, row)
        artist.click("Edit...", form())
    assert artist.page.document.text == before
    artist.click("Remove")
    assert len(sliders()["Size"].modifiers) == 1
    artist.click("Add Slider...", form(Name="Round", Kind="Archetype", In_folder="Face"))
    artist.click("Add Texture...", refused("'Texture' is empty"))
    artist.click("Add Texture...", form(Material="Skin", Texture="Face.png", Place_Width="0.5"))
    (layer,) = sliders()["Round"].layers
    assert (layer.slot, layer.layer.texture, layer.layer.box) == (
        "Body",
        project / "Face.png",
        (0, 0, 0.5, 1),
    )
    pick(show_tab(artist.page, "Randomising").ranges, "Size")
    artist.click("Add Range...", form(From="0"))
    assert artist.page.document.config.attributes.ranges.by_slot == {"Size": (Range(0, 2),)}


def test_a_generator_gets_ranges_and_a_blend(studio, qtbot, answers):
    studio.write("Crowd.generator.wsk", f'<WolfskinGenerator version="1" config="{CONFIG}"/>')
    artist = opened(qtbot, answers, "Crowd")
    panel = show_tab(artist.page, "Ranges")
    pick(panel, "Height")
    artist.click("Add Range...", refused("outside the range", To="160", Drawn="Mostly near one value"))
    artist.click("Add Range...", form(Drawn="Mostly near one value", Near="180", Spread="4", Only_for="Male"))
    pick(panel, "Face blend")
    artist.click("Edit Range...", form(Archetypes="3"))
    ranges = artist.page.document.generator.ranges
    assert (ranges.by_slot, ranges.counts) == ({"Height": (Range(150, 200, 180, 4, ("Male",)),)}, {"Face": 3})
    assert ("Range 1", "150 to 200, mostly near 180", "Male", "1") in rows_of(panel.tree)
    for row in ("Face blend", "Height"):
        pick(panel, row)
        artist.click("Remove Range")
    assert not artist.page.document.generator.ranges.vary


def test_an_item_gets_layers_a_fit_and_a_mask(studio, project, qtbot, answers):
    (project / "Mask.png").touch()
    studio.item("Cap", "Hat", *(f'<Version mesh="{name}.gamex.glb"/>' for name in "AB"))
    artist = opened(qtbot, answers, "Cap")

    def versions():
        return artist.page.document.item.versions

    artist.click("Add Layer...", refused("a texture or a colour", Material="Felt"))
    artist.click("Add Layer...", form(Material="Felt", Colour_source="From Tone", Blend="Multiply"))
    artist.click("Add Layer...", form(Material="Felt", Colour="#ff0000", Opacity="0.5"))
    artist.use("Move layer 2 down")
    paint, tone = versions()[0].layers
    assert (paint.layer.color, paint.layer.opacity) == (Color(1, 0, 0, 1), 0.5)
    assert (tone.sources, tone.layer.blend) == ({"color": "Tone"}, "multiply")
    artist.use("Edit layer 2", None, form(Blend="Screen"))
    artist.use("Remove layer 1")
    assert [(each.sources, each.layer.blend) for each in versions()[0].layers] == [(tone.sources, "screen")]
    artist.use("Fit", "Keeps its shape")
    artist.use("Painted mask", "Mask.png")
    fill(artist.page, {"All_versions": False})
    artist.use("Painted mask", "")
    fill(artist.page, {"Hiding": False})
    expected = [Wearing("rigid", False), Wearing("rigid", True, project / "Mask.png")]
    assert [each.wearing for each in versions()] == expected
