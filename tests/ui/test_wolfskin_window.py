"""The Wolfskin editor's database, tabs and saving."""

import stat

import pytest
from qtpy.QtCore import Qt
from qtpy.QtGui import QContextMenuEvent
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

from qt_tools import click
from tannery.project.project import create_project
from tannery.ui import projects
from tannery.ui.wolfskin import thumbnails
from wolfskin_editor import Artist, choose, enter, filling, named, said
from wolfskin_files import CONFIG, Studio, values


@pytest.fixture
def studio(project):
    studio = Studio(project)
    studio.top_hat()
    studio.folder("Eve", "Human", Gender="Female", Top=studio.hoodie())
    return studio


@pytest.fixture
def artist(studio, qtbot, answers):
    return Artist(qtbot, answers)


def eve(studio):
    return {each.slot: each.value for each in studio.library.item("Eve.item.wsk").settings}


def test_with_no_project_it_says_so_and_then_follows_the_one_that_opens(qtbot, answers, root):
    artist = Artist(qtbot, answers)
    assert "No project is open" in said(artist.window)
    Studio(root).hoodie()
    projects.switch_to(root)
    artist.wait()
    assert artist.listed == ["Hoodie", "Human"]


def test_the_database_is_searched_and_filtered(artist):
    browser = artist.window.browser
    assert artist.listed == ["Eve", "Hoodie", "Human", "TopHat"]
    enter(browser.search, "isthick FEMALE", confirm=False)
    assert artist.listed == ["TopHat"]
    choose(browser.kind, "DNAs")
    assert "Nothing matches" in said(browser)
    enter(browser.search, "", confirm=False)
    assert artist.listed == ["Eve"]
    choose(browser.kind, "All kinds")
    choose(browser.slot, "Top")
    QTest.keyClick(browser.search, Qt.Key.Key_Return)
    assert artist.tabs == ["Hoodie"]


def test_only_rows_in_view_get_thumbnails(studio, qtbot, answers, monkeypatch):
    for number in range(100):
        studio.item(f"Dye{number:03}", "Palette", values(MainColor=f"#ff00{number:02x}"))
    drawn, draw = [], thumbnails.thumbnail
    monkeypatch.setattr(
        thumbnails, "thumbnail", lambda library, path: drawn.append(path) or draw(library, path)
    )
    artist = Artist(qtbot, answers)
    place = artist.place_of("Dye099")
    rows = artist.window.browser.rows
    place.setX(rows.rowHeight(0) // 2)
    qtbot.waitUntil(lambda: rows.viewport().grab().toImage().pixelColor(place).name() == "#ff0063")
    assert studio.root / "Dye050.item.wsk" not in drawn


def test_browsing_reuses_a_tab_until_it_is_edited_and_edits_are_undone_and_saved(artist, studio):
    artist.open("Hoodie")
    artist.open("Eve")
    artist.use("Gender", "Male")
    artist.open("TopHat")
    assert artist.tabs == ["Eve *", "TopHat"] and artist.window.isWindowModified()
    artist.open("Eve")
    artist.click("Undo")
    assert artist.tabs == ["Eve", "TopHat"] and named(artist.page, "Gender").currentText() == "Female"
    artist.click("Redo")
    assert eve(studio)["Gender"] == "Female"
    artist.click("Save")
    assert eve(studio)["Gender"] == "Male" and not artist.window.isWindowModified()


def test_work_is_not_discarded_unasked(artist, studio, answers, tmp_path):
    artist.open("Eve")
    artist.use("Gender", "Male")
    answers.add("Cancel", "Cancel", "Cancel")
    named(artist.window, "Close (Ctrl+W)").click()
    assert not artist.window.close()
    assert not projects.switch_to(create_project(tmp_path / "other").root)
    assert artist.tabs == ["Eve *"]
    answers.add("Save")
    assert artist.window.close() and eve(studio)["Gender"] == "Male"
    artist.window.show()
    artist.use("Gender", "Female")
    answers.add("Discard")
    assert artist.window.close() and eve(studio)["Gender"] == "Male" and artist.tabs == []


def test_an_outside_change_is_followed_or_else_asked_about(artist, studio):
    artist.open("Eve")
    studio.folder("Eve", "Human", Gender="Male")
    artist.click("Refresh")
    assert named(artist.page, "Gender").currentText() == "Male"
    artist.equip("Hat", "TopHat")
    studio.folder("Eve", "Human", HoodDown="true")
    artist.click("Refresh")
    artist.click("Save", "Cancel")
    assert eve(studio) == {"HoodDown": True} and artist.tabs == ["Eve *"]
    artist.click("Save", "Overwrite")
    assert list(eve(studio)) == ["Gender", "Hat"]
    artist.use("Clear Hat")
    studio.folder("Eve", "Human", HoodDown="true")
    artist.click("Save", "Save a Copy...", studio.root / "Mine")
    assert eve(studio) == {"HoodDown": True} and artist.tabs == ["Mine"]
    assert [each.slot for each in studio.library.item("Mine.item.wsk").settings] == ["Gender"]


def test_a_save_that_is_refused_keeps_the_edits(artist, studio, heard):
    artist.open("Eve")
    artist.use("Gender", "Male")
    (studio.root / "Eve.item.wsk").chmod(stat.S_IREAD)
    artist.click("Save")
    assert "Your version is kept" in heard[-1].text
    assert artist.tabs == ["Eve *"] and eve(studio)["Gender"] == "Female"


def test_a_broken_file_shows_its_error_until_it_is_repaired(artist, studio):
    artist.open("Hoodie")
    studio.write("Hoodie.item.wsk", "<WolfskinItem><b>")
    artist.click("Refresh")
    assert "Hoodie cannot be opened\nHoodie.item.wsk:1" in said(artist.page)
    choose(artist.window.browser.kind, "Unreadable")
    assert artist.listed == ["Hoodie"]
    studio.hoodie()
    artist.click("Refresh")
    assert artist.page.view.list.count() == 4 and artist.listed == []


def test_a_new_dna_needs_a_free_name(artist, studio):
    def name_it(dialog):
        for name, problem in (("", "no name"), ("a/b", "cannot be called"), ("eve", "already a Eve")):
            filling("Create", Name=name)(dialog)
            assert problem in said(dialog)
        enter(named(dialog, "Name"), "Ann & Bo", confirm=False)
        click(dialog, "Create")

    artist.new("DNA...", name_it)
    assert studio.library.item("Ann & Bo.item.wsk").slot == "Human"
    assert artist.tabs == ["Ann && Bo"] and "Ann & Bo" in artist.listed


def test_a_dna_with_no_file_gets_one_when_it_is_saved(artist, studio):
    artist.window.open_genes(studio.root / CONFIG, {"Gender": "Male"}, "Eve")
    assert artist.tabs == ["Eve_2 *"]
    artist.click("Save", studio.root / "Adam.item.wsk")
    assert artist.tabs == ["Adam"] and studio.library.item("Adam.item.wsk").settings[0].value == "Male"


def test_a_right_click_equips_an_item_in_the_open_dna(artist):
    artist.open("Eve")
    viewport, place = artist.window.browser.rows.viewport(), artist.place_of("TopHat")
    QTest.mouseClick(viewport, Qt.MouseButton.RightButton, pos=place)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, viewport.mapToGlobal(place))
    QApplication.sendEvent(viewport, event)
    artist.menu(artist.window.file_menu, "Equip in Eve")
    assert named(artist.page, "Hat").text().strip() == "TopHat"
