"""Editing and proving a config in the Wolfskin editor."""

import threading

import pytest
from qtpy.QtCore import QMimeData, QPointF, Qt
from qtpy.QtGui import QDropEvent
from qtpy.QtTest import QTest

from qt_tools import click
from tannery.ui.wolfskin import proof_panel
from tannery.wolfskin import Faces, Rule
from tannery.wolfskin.attributes import Inheritance
from wolfskin_editor import Artist, choose, enter, named, rows_of, said
from wolfskin_files import CONFIG, FAVOUR_HOOD, RULES, Studio
from wolfskin_rules import LEFT, form, item_with, pick, refused, show_tab

HOOD_POINTS = "Score +1 for Top tagged CoversTheHead."
HOOD_DOWN = "If HoodDown is on, reject Top tagged CoversTheHead."


@pytest.fixture
def studio(project):
    studio = Studio(project)
    studio.config(*(f"{rule} <!-- hoods are up -->" if rule == FAVOUR_HOOD else rule for rule in RULES))
    studio.top_hat()
    studio.folder("Eve", "Human", Gender="Female", HoodDown="true", Top=studio.hoodie())
    return studio


@pytest.fixture
def artist(studio, qtbot, answers):
    artist = Artist(qtbot, answers)
    artist.open("Human")
    return artist


def config(artist):
    return artist.page.document.config


def after_solving(artist, look, button):
    def answer(dialog):
        artist.wait()
        look(dialog)
        click(dialog, button)

    return answer


def test_slots_are_added_changed_moved_and_removed_one_undo_step_each(artist):
    page, original = artist.page, artist.page.document.text
    pick(page.slots, "FullSuit")
    artist.click("Add Slot...", refused("second slot named 'Hat'", Name="Hat"))
    artist.click("Add Slot...", form(Name="Size <&>", Kind="Choice", Values="Small, Large"))
    added = config(artist).slots["Size <&>"]
    assert (added.folders[-1], added.values) == ("FullSuit", ("Small", "Large"))
    QTest.keyClick(page.slots.tree, Qt.Key.Key_Up, Qt.KeyboardModifier.ControlModifier)
    assert list(config(artist).slots)[-2:] == ["Size <&>", "Palette"]
    pick(page.slots, "Hat")
    artist.click("Edit...", form(Name="Cap", In_folder="Gameplay", Is_skin=True))
    cap = config(artist).slots["Cap"]
    assert (cap.folders[-1], cap.skin, config(artist).rules[4].slot) == ("Gameplay", True, "Cap")
    artist.click("Remove", "Remove")
    assert "Cap" not in config(artist).slots and len(config(artist).rules) == len(RULES) - 1
    assert "<!-- hoods are up -->" in page.document.text
    for _ in range(4):
        artist.click("Undo")
    assert page.document.text == original and artist.tabs == ["Human"]


def test_a_slot_is_dropped_into_a_folder_or_beside_another(artist, heard):
    slots = artist.page.slots

    def drop(name, onto, depth):
        pick(slots, name)
        box = slots.tree.visualItemRect(item_with(slots, onto))
        point, data = QPointF(box.center().x(), box.top() + box.height() * depth), QMimeData()
        slots.tree.dropEvent(
            QDropEvent(point, Qt.DropAction.MoveAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        )
        artist.wait()

    drop("Hair", "FullSuit", 0.5)
    drop("Hat", "Top", 0.9)
    assert list(config(artist).slots)[-5:] == ["Top", "Hat", "Pants", "Palette", "Hair"]
    drop("Gameplay", "FullSuit", 0.5)
    assert "cannot go into itself" in heard[-1].text and artist.page.history.count() == 2


def test_other_files_follow_a_rename_when_asked_and_follow_its_undo(artist, studio):
    def save_and_update():
        artist.click("Save", "Save")
        artist.click("Update Them")
        assert not artist.page.other_files.isVisible()
        return studio.library.solve("Eve.item.wsk").meshes

    pick(artist.page.slots, "Top")
    artist.click("Edit...", form(Name="Shirt"))
    artist.click("Edit...", form(Name="Torso"))
    pick(show_tab(artist.page, "Tags"), "Female")
    artist.click("Rename...", refused("already a tag 'Male'", Name="Male"))
    artist.click("Rename...", form(Name="Woman"))
    assert "The slot Top is now Torso, but 2 other files still use it: Eve, Hoodie" in said(artist.page)
    assert save_and_update()["Torso"].path.name == "HoodDown_F.gamex.glb"
    artist.click("Undo")
    save_and_update()
    assert 'value="Female"' in (studio.root / "Eve.item.wsk").read_text()
    pick(show_tab(artist.page, "Slots"), "Hat")
    artist.click("Remove", "Remove")
    assert "The slot Hat is gone, but 1 other file still uses it: TopHat" in said(artist.page)


def test_rules_are_sentences_with_pickers(artist, heard):
    rules = show_tab(artist.page, "Rules")
    pick(rules, HOOD_POINTS)
    enter(named(rules, "Points"), "-3")
    choose(named(rules, "Slot"), "Hair")
    enter(named(rules, "Tag").lineEdit(), "Curly")
    assert config(artist).rules[1] == Rule("Bonus", "Hair", "Curly", points=-3)
    enter(named(rules, "Tag").lineEdit(), "two words")
    assert "is not one tag" in heard[-1].text and named(rules, "Tag").currentText() == "Curly"
    artist.click("Down")
    assert 'points="-3"/> <!-- hoods are up -->' in artist.page.document.text
    choose(named(rules, "Kind"), "Reject when a switch is on")
    assert rows_of(rules.tree)[2] == ("3", "If HoodDown is on, reject Body tagged Curly.")
    assert artist.page.history.count() == 5
    added = form(Kind="Reject when a slot is empty", Slot="Hat", Reject_slot="Top", Reject_tag="Tucked")
    artist.click("Add Rule...", added)
    assert config(artist).rules[3] == Rule("IfEmptyReject", "Hat", "", "Top", "Tucked")
    enter(rules.filter, "tucked HAT", confirm=False)
    assert [rules.tree.topLevelItem(at).isHidden() for at in range(7)].count(False) == 1
    QTest.keyClick(rules.tree, Qt.Key.Key_Delete)
    assert len(config(artist).rules) == len(RULES)


def test_saving_first_shows_the_dnas_that_change(artist, studio):
    def look(dialog):
        assert "alters 1 of 1 DNA." in said(dialog)
        assert rows_of(dialog.panel.tree) == [("Eve", "", ""), ("Top", "HoodDown_F", "HoodUp_F")]

    pick(show_tab(artist.page, "Rules"), HOOD_DOWN)
    artist.click("Remove")
    artist.click("Save", after_solving(artist, look, "Cancel"))
    assert len(studio.library.config(CONFIG).rules) == len(RULES)
    artist.click("Save", after_solving(artist, look, "Save"))
    assert len(studio.library.config(CONFIG).rules) == len(RULES) - 1


def test_hints_are_tried_as_a_name_is_typed_and_save_without_a_question(artist, studio):
    hints = show_tab(artist.page, "Hints")
    enter(hints.trial, "art\\Caps\\Beret_F", confirm=False)
    assert "No hint gives it a slot" in said(hints)
    artist.click("Add Hint...", form(Folder="art/Caps", Slot="Hat"))
    artist.click("Add Hint...", form(Kind="An ending gives tags", Ending="_F", Tags="Female"))
    assert "Slot: Hat, since it is in art/Caps.  Item: Beret.  Tags: Female." in said(hints)
    artist.click("Add Hint...", form(Kind="A name gives the slot", Name="Ber*", Slot="Hair"))
    artist.click("Up")
    artist.click("Edit...", form(Slot="Top"))
    assert "Slot: Top, since its name matches Ber*" in said(hints)
    pick(hints, "the slot Hat")
    artist.click("Remove")
    artist.click("Save")
    assert [type(hint).__name__ for hint in studio.library.config(CONFIG).hints] == [
        "SlotNameHint",
        "SuffixTagHint",
    ]


def test_parameters_regions_and_chains(artist):
    pick(show_tab(artist.page, "Parameters"), "Wear")
    artist.click("Edit...", form(Name="Dirt", Type="Texture", Material_slot="TeamSkin"))
    artist.click("Add Parameter...", refused("already a parameter", Name="Tiling"))
    pick(artist.page.parameters, "TeamLogo")
    artist.click("Remove")
    assert config(artist).slots["TeamSkin"].parameters == {"Dirt": "texture"}
    tab = show_tab(artist.page, "Regions")
    artist.click("Add Region...", refused("not a height", Name="Shin", Above="knee"))
    artist.click("Add Region...", form(Name="Shin", Joints="calf_*", Above="0,14"))
    artist.click("Add Region...", form(Name="Foot", Colour_set="Marks", Painted="red"))
    artist.click("Add Chain...", form(Regions="Shin Foot"))
    artist.click("Add Chain...", refused("circle", Regions="Foot Shin"))
    artist.click("Edit...", form(Name="Ankle", Below="0.14"))
    assert rows_of(tab.chains.tree) == [("Shin, then Ankle",)]
    assert config(artist).regions["Ankle"].faces == Faces(color_set="Marks", color="red", below=0.14)
    artist.click("Remove")
    assert list(config(artist).regions) == ["Shin"] and not rows_of(tab.chains.tree)


def test_attributes_chances_and_inheritance(artist):
    tab = show_tab(artist.page, "Randomising")
    artist.click(
        "Add Attribute...", refused("number of weights", Name="Season", Tags="Hot Cold", Weights="1")
    )
    artist.click("Add Attribute...", form(Name="Season", Tags="Hot Cold", Weights="3 1", Never_dropped=True))
    pick(tab.groups, "Gender")
    artist.click("Edit...", form(Weights="2 3", Priority="4"))
    pick(tab.slots, "Palette")
    artist.click(
        "Edit Slot...", form(Stays_empty="65", Mark_as_inherited=True, Blend_the_parents=True, Mutation="5")
    )
    assert config(artist).attributes.chances == {"Palette": 65}
    assert config(artist).attributes.inherited == {"Palette": Inheritance(True, 5)}
    pick(show_tab(artist.page, "Slots"), "Gender")
    artist.click("Edit...", form(Values="Female Robot Male"))
    pick(artist.page.slots, "Palette")
    artist.click("Remove")
    groups = [(group.name, group.weights, group.priority) for group in config(artist).attributes.groups]
    assert groups == [("Season", (3, 1), 1), ("Gender", (3, 1, 2), 4)]
    assert not config(artist).problems and not config(artist).attributes.chances


def test_a_broken_config_shows_its_problems_and_is_repaired(studio, qtbot, answers):
    studio.config('<Bonus slot="Cape" tag="Long" points="1"/>', "<Wish/>")
    artist = Artist(qtbot, answers)
    artist.open("Human")
    show_tab(artist.page, "Prover")
    artist.click("Prove")
    assert "Nothing can be proved yet. 'Rules' cannot hold 'Wish'" in said(artist.page)
    for _ in range(2):
        pick(artist.page.problems, rows_of(artist.page.problems.tree)[0][0])
        artist.click("Remove Entry")
    assert artist.page.tabs.currentWidget() is artist.page.rules
    assert not artist.page.problems.isVisible() and not config(artist).problems
    artist.click("Save", after_solving(artist, lambda dialog: None, "Save"))
    assert not studio.library.check(CONFIG)


def test_the_prover_covers_unsaved_rules_and_a_click_opens_what_it_finds(artist):
    page = artist.page
    pick(show_tab(page, "Rules"), HOOD_POINTS)
    artist.click("Remove")
    prover = show_tab(page, "Prover")
    artist.click("Prove")
    assert "1 error" in said(prover) and "'HoodUp_M' and 'HoodDown_M'" in said(prover)
    pick(prover, "Rule does nothing", column=2)
    assert page.tabs.currentWidget() is page.rules and named(page, "Slot").currentText() == "Hair"
    artist.click("Remove")
    assert "changes since this proof" in said(show_tab(page, "Prover"))
    pick(prover, "Versions tie", column=1)
    assert [each.value.name for each in artist.page.document.item.settings] == ["Hoodie.item.wsk"]
    artist.open("Human")
    pick(prover, "Versions tie", column=2)
    assert artist.page.document.path.name == "Hoodie.item.wsk"


def test_a_proof_can_be_stopped(artist, monkeypatch):
    gate, prove = threading.Event(), proof_panel.prove
    monkeypatch.setattr(proof_panel, "prove", lambda *arguments: gate.wait(60) and prove(*arguments))
    prover = show_tab(artist.page, "Prover")
    click(prover, "Prove")
    assert "Proving..." in said(prover)
    click(prover, "Stop")
    gate.set()
    artist.wait()
    assert not rows_of(prover.tree)
    artist.click("Prove")
    assert "all solve" in said(prover)


def test_a_new_config_is_saved_and_opened(artist, studio, heard):
    artist.new("Config...", refused("already a Human", "Create", Name="Human"))
    artist.new("Config...", refused("would not find", "Create", Name="Horse", Folder=".old"))
    artist.new("Config...", refused("outside the project", "Create", Name="Horse", Folder=".."))
    artist.new("Config...", form("Create", Name="Horse", Folder="animals"))
    artist.click("Add Slot...", form(Name="Saddle"))
    artist.click("Add Slot...", form(Name="Sex", Kind="Choice", Values="Mare Stallion"))
    assert config(artist).rules == (Rule("RequireTagFromEnum", "Sex"),)
    artist.new("Item...", "Cancel")
    assert "changes to Horse count here only once you save" in heard[-1].text
    artist.click("Save")
    assert list(studio.library.config("animals/Horse.config.wsk").slots) == ["Horse", "Saddle", "Sex"]
