"""A level is its artist's own, also in a room."""

from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest

from tannery.tiles.draft import Draft
from tile_kits import level_of, small_kit


def test_a_room_leaves_the_level_alone_and_its_tools_place_no_triles(rooms):
    seat = rooms.seat("Ana", ("shaping.tool", "tiles.feature"))
    window, draft = seat.window, Draft(seat.root / "Yard.level.toml", level_of("#"), small_kit())
    rooms.enter(seat)
    window.attached["tiles.feature"].editor.show(draft)

    def click():
        QTest.mouseClick(window.viewport, Qt.MouseButton.LeftButton, pos=QPoint(40, 20))
        rooms.run(0.1)

    for action in (seat.feature.panel.looking.point, seat.feature.panel.pinning.action):
        action.trigger()
        click()
        assert not draft.done and action.isChecked()
        action.trigger()
    click()
    shown = [
        each
        for menu in window.menus.values()
        for each in menu.actions()
        if each.isVisible() and each.isEnabled()
    ]
    keys = [key.toString() for action in set(shown) for key in action.shortcuts()]
    assert not [key for key in keys if keys.count(key) > 1 or key in set("BCXMI")]
    seat.feature.leave()
    assert len(draft.level.triles) == 2 and window.isWindowModified() and window.view.scenery
