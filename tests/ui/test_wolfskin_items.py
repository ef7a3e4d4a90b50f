"""The Wolfskin editor's pages for items and DNAs."""

from dataclasses import replace

import pytest
from qtpy.QtCore import QPoint, QPointF, Qt
from qtpy.QtGui import QColor, QDragEnterEvent, QDropEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QCheckBox

from paired_files import marked_sleeve
from qt_tools import click, settle
from tannery import gamex
from tannery.model import Asset, Material, Piece
from tannery.wolfskin import Color, Faces
from wolfskin_editor import Artist, choose, enter, filling, named, picking, rows_of, said
from wolfskin_files import RULES, Studio, values, version

HINTS = """<SlotFolderHint defaultFolder="meshes/Top" slot="Top"/>
<SuffixTagHint suffix="_M" tags="Male"/><SuffixTagHint suffix="_F" tags="Female"/>"""


def mesh(studio, name):
    piece = Piece("Part", replace(marked_sleeve(), skin=None), (Material("Cloth"), Material("Trim")))
    path = studio.touch(f"meshes/{name}.gamex.glb")
    path.write_bytes(gamex.encode(Asset("Part", (piece,)), path.parent))
    return path


def tick(artist, tag):
    (box,) = (each for each in artist.page.findChildren(QCheckBox) if each.text() == tag and each.isVisible())
    QTest.keyClick(box, Qt.Key.Key_Space)


@pytest.fixture
def studio(project):
    studio = Studio(project)
    config = studio.config(*RULES, hints=HINTS)
    regions = '<Regions><Region name="Wrist"/><Region name="Hand"/></Regions><Hints>'
    config.write_text(config.read_text().replace("<Hints>", regions))
    studio.top_hat()
    studio.item("Rust", "Palette", values(MainColor="#aa3322"))
    studio.item(
        "Shirt",
        "Top",
        *(version(mesh(studio, n).name[:7], t) for n, t in (("Shirt_M", "Male"), ("Shirt_F", "Female"))),
    )
    studio.folder("Eve", "Human", Gender="Female", Top=studio.hoodie())
    return studio


@pytest.fixture
def artist(studio, qtbot, answers):
    return Artist(qtbot, answers)


def settings(artist):
    return {each.slot: each.value for each in artist.page.document.item.settings}


def test_a_dna_says_why_each_version_won_or_lost(artist):
    artist.open("Eve")
    reasons = dict(rows_of(artist.page.view.reasons))
    assert reasons["HoodUp_F"] == "Shows: +1 for CoversTheHead"
    assert (reasons["HoodUp_M"], reasons["HoodDown_F"]) == ("Not tagged Female", "Outscored, 0 to 1")
    artist.equip("Hat", "TopHat")
    artist.equip("Palette", "Rust")
    reasons = dict(rows_of(artist.page.view.reasons))
    assert (
        reasons["HoodUp_F"] == "No CoversTheHead while Hat has IsThick" and reasons["HoodDown_F"] == "Shows"
    )
    assert ("MainColor", "#aa3322", "Rust", "") in rows_of(artist.page.view.parameters)


def test_an_outfit_has_pickers_only_within_its_slot_and_beats_the_dna(artist):
    artist.new("Item...", filling("Create", Name="Suit", Slot="FullSuit"))
    assert [name for name in ("Gender", "Hat", "Top", "Pants") if name in said(artist.page)] == [
        "Top",
        "Pants",
    ]
    artist.equip("Top", "Shirt")
    artist.click("Save")
    artist.open("Eve")
    artist.equip("FullSuit", "Suit")
    assert "Set by Suit" in said(artist.page)
    assert ("Hoodie", "Gave way to what Suit sets") in rows_of(artist.page.view.reasons)


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # the only constructor that Qt 5 has
def test_an_item_is_dragged_from_the_database_into_a_dna(artist, studio):
    artist.open("Eve")
    model, view = artist.window.browser.rows.model(), artist.page.view
    data = model.mimeData([model.index(artist.listed.index("TopHat"))])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(view, QDragEnterEvent(QPoint(5, 5), *rest))
    QApplication.sendEvent(view, QDropEvent(QPointF(5, 5), *rest))
    assert settings(artist)["Hat"] == studio.root / "TopHat.item.wsk"


def test_tags_overrides_and_subparts_are_edited_with_no_xml(artist, studio, heard):
    artist.open("Shirt")
    tick(artist, "CoversTheHead")
    artist.use("Other tag", "Linen")
    artist.use("Override Cloth", "DiffuseColor1")
    artist.use("Cloth DiffuseColor1 source", "From MainColor")
    artist.use("Override Trim", "Roughness")
    artist.use("Trim Roughness", "rough")
    assert "is not a number" in heard[-1].text and named(artist.page, "Trim Roughness").text() == "0.5"
    artist.use("Trim Roughness", "0.8")
    artist.click("Copy to All Versions")
    artist.click("Add Subpart")
    artist.use("Region 1", "Hand")
    QTest.keyClick(named(artist.page, "Layer 1"), Qt.Key.Key_Up)
    artist.use("Faces 1", None, filling("OK", Below="0,5", **{"Vertex group": "Cuff"}))
    artist.use("Duplicate this version")
    artist.click("Save")
    male, female, copy = studio.library.item("Shirt.item.wsk").versions
    assert male.tags == copy.tags == ("Male", "CoversTheHead", "Linen")
    for each in (male, female, copy):
        found = [(own.material, own.parameter, own.source or own.value) for own in each.overrides]
        assert found == [("Cloth", "DiffuseColor1", "MainColor"), ("Trim", "Roughness", 0.8)]
    (subpart,) = copy.subparts
    assert (subpart.region, subpart.layer, subpart.faces) == ("Hand", 2, Faces(group="Cuff", below=0.5))
    assert "No rule can tell this version" in said(artist.page)
    artist.use("Remove this version")
    assert "No rule can tell" not in said(artist.page) and artist.page.view.list.count() == 2


def test_a_material_item_takes_picked_and_typed_values_even_without_enter(artist, studio):
    def pick_blue(dialog):
        dialog.setCurrentColor(QColor("#0000ff"))
        click(dialog, "OK")

    artist.open("Rust")
    artist.use("Choose SecondaryColor", None, pick_blue)
    artist.use("MainColor", "")
    artist.window.activateWindow()
    assert QTest.qWaitForWindowActive(artist.window)
    named(artist.page, "Tiling").setFocus()
    enter(named(artist.page, "Tiling"), "2 3", confirm=False)
    QTest.keyClick(named(artist.page, "Tiling"), Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    (saved,) = studio.library.item("Rust.item.wsk").versions
    assert saved.values == {"SecondaryColor": Color(0, 0, 1), "Tiling": (2, 3)}


def test_problems_are_shown_in_plain_words_and_repaired_with_clicks(artist, studio):
    twins = studio.item("Twins", "Hair", version("A"), version("B"))
    studio.folder("Eve", "Human", Cape="red", Hair=twins)
    studio.item("Rust", "Dye", values(MainColor="#aa3322"))
    artist.open("Eve")
    assert "no slot 'Cape'" in said(artist.page)
    artist.click("Remove")
    assert "No rule chooses between the versions in Hair" in said(artist.page) and "<" not in said(
        artist.page
    )
    artist.open("Rust")
    artist.use("Change the item's slot or config", None, filling("Change", Slot="Palette"))
    assert named(artist.page, "MainColor").text() == "#aa3322"


def test_a_dna_is_randomised_switched_and_bred(artist, studio):
    artist.open("Eve")
    before = settings(artist)
    artist.use("Keep Top when randomising")
    artist.click("Randomise As...", filling("Randomise", Gender="Male"))
    rolled = settings(artist)
    assert (rolled["Gender"], rolled["Top"], rolled["Hat"].name) == ("Male", before["Top"], "TopHat.item.wsk")
    artist.click("Undo")
    assert settings(artist) == before
    artist.click("Switch...", filling("Switch", Gender="Male"))
    assert settings(artist) == before | {"Gender": "Male"}
    artist.click("Breed...", picking("Eve"))
    assert artist.tabs == ["Eve *", "Eve_Eve *"] and settings(artist)["Top"] == before["Top"]


@pytest.mark.usefixtures("no_host")
def test_mesh_files_become_items_and_versions_with_the_hints_filled_in(artist, studio, qtbot):
    def review(dialog):
        settle(qtbot)
        assert "Coat_F" in [row[0] for row in rows_of(dialog.tree) if not row[1]]
        assert not dialog.main_button.isEnabled()
        choose(named(dialog, "Slot"), "Pants")
        settle(qtbot)
        assert [row[:2] for row in rows_of(dialog.tree)] == [("Coat", "Pants"), ("Coat_F", "Female")]
        dialog.tree.topLevelItem(0).setText(0, "Chaps")
        click(dialog, "Create")

    artist.click("Make Items", mesh(studio, "Coat_F"), review)
    artist.click("Add Meshes...", mesh(studio, "Coat_M"))
    artist.click("Save")
    item = studio.library.item("meshes/Chaps.item.wsk")
    assert item.slot == "Pants" and [each.tags for each in item.versions] == [("Female",), ("Male",)]
