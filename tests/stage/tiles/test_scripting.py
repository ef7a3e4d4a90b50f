"""The Scripts tab, by clicks and keys."""

from dataclasses import replace

import pytest
from qtpy.QtCore import Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QMenu,
    QToolButton,
    QWidget,
)

from qt_tools import click
from tannery.project import notifications
from tannery.stage.tiles.scripting.fields import typed_value
from tannery.tiles.level.model import ArtObject, Clause, Script, Volume
from tannery.tiles.level.reading import read_level
from tannery.tiles.scripts import registry
from tile_kits import NOWHERE, level_of, small_kit, write_level

LEFT = Qt.MouseButton.LeftButton
VOLUMES = (
    Volume("Everywhere", (-1, 0, -1), (6, 4, 1)),
    Volume("<b>Door & Co", (0.5, 1, -0.5), (1.5, 3, 0.5)),
)
DOOR = VOLUMES[1].name
SAY = Clause("say", {"text": "Hi"})


@pytest.fixture
def tab(desk):
    def opened(*scripts):
        art = (ArtObject("Gate", NOWHERE / "cube.gamex.glb", (4, 1, 0)),)
        desk.open(level_of("######", volumes=VOLUMES, art=art, scripts=scripts), small_kit())
        mode = desk.switch("Scripts")
        # Offscreen, a window that was hidden is active again only after another has been.
        (other := QWidget()).show()
        desk.settle()
        other.close()
        desk.window.activateWindow()
        desk.settle()
        return mode

    return opened


def choose(button, *texts):
    """Opens a button's menu, and clicks through it."""

    menu = window = button.window()
    QTest.mouseClick(button, LEFT)
    for text in texts:
        menu = next(each for each in menu.findChildren(QMenu) if each.isVisible())
        entry = next(each for each in menu.actions() if each.text() == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
        if menu.isVisible():  # a submenu would take its time
            QTest.keyClick(menu, Qt.Key.Key_Right)
    QApplication.processEvents()
    window.activateWindow()
    QApplication.processEvents()


def more(card):
    return next(each for each in card.findChildren(QToolButton) if each.text() == "More")


def write(widget, text, enter=True):
    line = widget if isinstance(widget, QLineEdit) else widget.findChild(QLineEdit)
    line.setFocus()
    assert line.hasFocus()
    line.selectAll()
    QTest.keyClicks(line, text)
    if enter:
        QTest.keyClick(line, Qt.Key.Key_Return)


def click_row(mode, row):
    place = mode.list.visualItemRect(mode.list.topLevelItem(row)).center()
    QTest.mouseClick(mode.list.viewport(), LEFT, pos=place)


def test_a_script_is_made_with_menus_and_each_edit_is_one_step(desk, tab):
    mode = tab()
    when, only_if, do = mode.sections.values()
    click(mode.page, "New")
    QTest.keyClicks(QApplication.focusWidget(), "Pay")
    QTest.keyClick(mode.name, Qt.Key.Key_Return)
    assert when.trouble.text() == "Nothing starts this script yet."
    click(mode.page, "Once")
    choose(when.adder, "Player", "Enters a volume")
    QTest.keyClick(when.cards[0].findChild(QComboBox), Qt.Key.Key_End)
    choose(only_if.adder, "Variables", "Variable is")
    card = only_if.cards[0]
    assert card.trouble.text() == "'variable' is not set. Give it a value."
    write(card.fields["variable"], "coins")
    write(card.fields["value"], "1")
    click(card, "Not")
    assert card.trouble.text() == "No script sets 'coins'."
    choose(do.adder, "Variables", "Add to a variable")
    assert not card.trouble.isVisible()
    choose(do.adder, "Player", "Say")
    QTest.keyClicks(QApplication.focusWidget(), "Paid, 1 2 q e f")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    write(do.cards[1].findChild(QDoubleSpinBox), "5")
    QTest.keyClick(do.cards[1].fields["wait"].findChild(QCheckBox), Qt.Key.Key_Space)
    made = Script(
        "Pay",
        (Clause("volume.enter", {"volume": DOOR}),),
        (Clause("is_variable", {"variable": "coins", "value": 1, "not": True}),),
        (
            Clause("add_to_variable", {"variable": "coins"}),
            Clause("say", {"text": "Paid, 1 2 q e f", "seconds": 5, "wait": True}),
        ),
        once=True,
    )
    assert desk.level.scripts == (made,) and len(desk.bench.draft.done) == 14
    assert read_level(
        write_level(desk.folder / "A.level.toml", replace(desk.level, kit={}, triles={}, art=()))
    ).scripts == (made,)
    for _ in range(14):
        desk.bench.draft.undo()
    assert not desk.level.scripts and not mode.name.isVisible()


def test_clauses_are_moved_cloned_and_removed(desk, tab):
    wait, other = Clause("wait"), Clause("say", {"text": "Bye"})
    do = tab(Script("A", actions=(SAY, other, wait))).sections["action"]
    choose(more(do.cards[0]), "Move Down")
    assert do.cards[0].findChild(QLineEdit).text() == "Bye"
    choose(more(do.cards[2]), "Move Up")
    choose(more(do.cards[1]), "Clone")
    choose(more(do.cards[0]), "Remove")
    assert desk.level.scripts[0].actions == (wait, wait, SAY)


def test_scripts_are_cloned_moved_renamed_and_removed(desk, tab):
    mode = tab(Script("A"), Script("B", actions=(Clause("run_script", {"script": "A"}),)))
    click(mode.page, "Clone")
    click(mode.page, "Later")
    click(mode.page, "On")
    assert [(each.name, each.enabled) for each in desk.level.scripts] == [("A", 1), ("B", 1), ("A 2", 0)]
    click_row(mode, 0)
    with notifications.collected() as heard:
        write(mode.name, "B")
        write(mode.name, " ")
    assert len(heard) == 2 and mode.name.text() == "A"
    write(mode.name, "Z")
    assert desk.level.scripts[1].actions[0].arguments == {"script": "Z"}
    click(mode.page, "Remove")
    assert mode.name.text() == "B"
    assert mode.sections["action"].cards[0].trouble.text().startswith("The level has no script 'Z'.")


def test_text_that_is_being_typed_goes_to_its_own_script(desk, tab):
    mode = tab(Script("A", actions=(SAY,)), Script("B", actions=(SAY,)))
    write(mode.sections["action"].cards[0], "one", enter=False)
    click_row(mode, 1)
    write(mode.sections["action"].cards[0], "two", enter=False)
    click(mode.page, "Clone")
    write(mode.name, "C", enter=False)
    desk.switch("Place")
    texts = {each.name: each.actions[0].arguments["text"] for each in desk.level.scripts}
    assert texts == {"A": "one", "B": "two", "C": "two"}


def test_faults_show_in_place_and_are_kept_until_they_are_mended(desk, tab):
    music, late = (
        Clause("play_music", {"song": "<i>Cycle" * 30}),
        Clause("wait", {"second": 2, "seconds": "x"}),
    )
    mode = tab(Script("A", actions=(music, late, Clause("teleport", {"volume": "Gone"}))))
    cards = mode.sections["action"].cards
    assert "no action 'play_music'" in cards[0].trouble.text() and "play_music" in mode.list.topLevelItem(
        0
    ).toolTip(0)
    assert cards[2].findChild(QComboBox).currentText() == "Gone"
    assert mode.name.parentWidget().minimumSizeHint().width() < 280
    click(cards[1], "Remove Unknown Settings")
    QTest.keyClick(cards[1].fields["seconds"].findChild(QCheckBox), Qt.Key.Key_Space)
    QTest.keyClick(cards[2].findChild(QComboBox), Qt.Key.Key_Home)
    assert [card.trouble.isVisible() for card in cards] == [True, False, False]
    assert desk.level.scripts[0].actions[0] == music


def test_things_are_picked_in_the_picture_and_lead_to_their_scripts(desk, tab):
    actions = Clause("teleport"), Clause("show_art"), Clause("set_trile"), Clause("set_trile")
    mode = tab(
        Script("A", actions=actions), Script("B"), Script("C", (Clause("player.use", {"volume": DOOR}),))
    )
    cards, before = mode.sections["action"].cards, desk.viewport.grab().toImage()
    places = (1, 2, 0), (4, 1.5, 0), (3, 0.5, 0), (2, 2.5, 0)
    for card, place in zip(cards, places, strict=True):
        click(card, "Pick")
        desk.click(place)
    assert [dict(each.arguments) for each in desk.level.scripts[0].actions] == [
        {"volume": DOOR},
        {"art": "Gate"},
        {"x": 3, "y": 0, "z": 0},
        {"x": 2, "y": 2, "z": 0},
    ]
    assert desk.viewport.grab().toImage() != before
    click(cards[0], "Pick")
    desk.key(Qt.Key.Key_Escape)
    for name in "CAC":
        desk.click((1, 2, 0))
        assert mode.name.text() == name


def test_a_studios_clause_gets_its_menu_and_fields(desk, tab, monkeypatch):
    monkeypatch.setattr(registry, "_declared", registry.available() and dict(registry._declared))

    @registry.action("Shake", group="Camera")
    def shake(run, strength: int, sideways: bool, loud: bool | None = None):
        """Shakes the picture."""

    do = tab(Script("A")).sections["action"]
    choose(do.adder, "Camera", "Shake")
    QTest.keyClick(do.cards[0].fields["loud"].findChild(QComboBox), Qt.Key.Key_End)
    assert desk.level.scripts[0].actions == (
        Clause("shake", {"strength": 0, "sideways": False, "loud": False}),
    )


def test_a_studios_module_that_does_not_load_is_shown(tab, monkeypatch):
    monkeypatch.setenv(registry.MODULES_VARIABLE, "no_such_scripts")
    mode = tab(Script("A", actions=(SAY,)))
    assert mode.banner.isVisible() and "'no_such_scripts' cannot be loaded" in mode.banner.text()
    assert not mode.name.isVisible()


def test_typed_values():
    typed = ["TRUE", " -3", ".5", '"3"', "nan", "1e999", "open"]
    assert [repr(typed_value(text)) for text in typed] == [
        "True",
        "-3",
        "0.5",
        "'3'",
        "'nan'",
        "'1e999'",
        "'open'",
    ]
