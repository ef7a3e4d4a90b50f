"""People, cameras, notes, files and traffic, on the simulated network."""

import itertools

import numpy as np
from qtpy.QtCore import QEvent, QPoint, QPointF, Qt
from qtpy.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QPlainTextEdit

from qt_tools import click, settle
from tannery.project import history
from tannery.stage.room.panel.anchors import fasten
from tannery.stage.room.panel.labels import Board
from tannery.stage.room.panel.pins import Pin, Pins
from tannery.ui import tables

LEFT, NONE, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
CHEST = np.array([0, 1.3, 0.2])


def with_ann(rooms, *names):
    seats = rooms.gather(*names)
    seats[0].window.open(seats[0].root / "Ann.item.wsk")
    rooms.until(lambda: all(seat.window.world.actors for seat in seats))
    rooms.run(0.5)
    return seats


def chest_of_ann(seat):
    place = seat.window.view.project(seat.window.world.actors[0].position + CHEST)
    return QPoint(*place.round().astype(int).tolist())


def typing(text, verb):
    return lambda dialog: (dialog.findChild(QPlainTextEdit).setPlainText(text), click(dialog, verb))


def pin(seat, answers, text):
    click(seat.feature.sections, "Pin")
    answers.add(typing(text, "Pin"))
    QTest.mouseClick(seat.window.viewport, LEFT, PLAIN, chest_of_ann(seat))


def painted(seat):
    """Without rendering the Stage under it."""
    painter = QPainter(image := QImage(320, 240, QImage.Format.Format_RGB32))
    seat.feature.panel.paint(painter)
    painter.end()
    return image


def people(seat):
    return {row.text(0): row.text(1) for row in tables.rows(seat.feature.panel.people.table)}


def notes(seat):
    return list(seat.feature.panel.notebook.entries.values())


def test_people_come_go_and_are_out_of_reach(rooms, heard):
    ana, bo, cy = rooms.gather("Ana", "<b>Bo</b>", "Cy")
    rooms.until(lambda: people(ana) == {"Ana": "you", "<b>Bo</b>": "", "Cy": ""})
    assert "&lt;b&gt;Bo" in "".join(row.toolTip(0) for row in tables.rows(ana.feature.panel.people.table))
    cy.feature.commands.leave.trigger()
    rooms.until(lambda: "Cy" not in people(ana) | people(bo))
    rooms.network.split([ana.session], [bo.session])
    rooms.until(lambda: people(ana)["<b>Bo</b>"] == "out of reach")
    assert ana.feature.panel.people.section.note.text() == "Cut off"
    rooms.network.heal()
    rooms.until(lambda: people(ana)["<b>Bo</b>"] == "")
    told = " ".join(each.text for each in heard)
    assert all(news in told for news in ("Cy has come", "Cy has left", "cut off", "<b>Bo</b> is back"))
    traffic = ana.feature.panel.traffic
    traffic.open()
    rooms.run(0.1)
    everything, *kinds = ([float(row.text(at)) for at in (1, 2, 3)] for row in tables.rows(traffic.table))
    assert 0 < everything[0] <= everything[1] and abs(everything[2] - sum(each[2] for each in kinds)) < 0.5


def test_a_camera_is_followed_until_mine_moves_and_a_pointer_is_seen(rooms):
    ana, bo = with_ann(rooms, "Ana", "Bo")
    theirs, mine = ana.window.view.camera, bo.window.view.camera
    click(bo.feature.sections, "Follow")
    theirs.orbit(40, 10)
    rooms.until(lambda: np.allclose(mine.position, theirs.position, atol=0.03))
    assert people(bo)["Ana"] == "following"
    mine.orbit(90, 0)
    rooms.run(0.3)
    assert people(bo)["Ana"] == "" and mine.distance_to(theirs.position) > 1
    painted(bo)
    QTest.mouseClick(
        bo.window.viewport, LEFT, PLAIN, bo.feature.panel.looking.tags[ana.session.me].center().toPoint()
    )
    assert np.allclose(mine.position, theirs.position, atol=0.03)

    click(ana.feature.sections, "Point")
    at = QPointF(chest_of_ann(ana))
    QApplication.sendEvent(ana.window.viewport, QMouseEvent(QEvent.Type.MouseMove, at, at, NONE, NONE, PLAIN))
    others = bo.feature.panel.company
    rooms.until(lambda: others.others[0].pointer is not None)
    assert np.allclose(others.others[0].pointer, ana.window.view.pick(at.x(), at.y()).point, atol=0.02)
    painted(bo)
    QTest.keyClick(ana.window.viewport, Qt.Key.Key_Escape)
    rooms.until(lambda: others.others[0].pointer is None)


def test_notes_are_pinned_follow_and_are_edited_by_anyone(rooms, answers):
    ana, bo = with_ann(rooms, "Ana", "Bo")
    pin(ana, answers, "<i>Too wide</i>")
    rooms.until(lambda: notes(bo))
    panel, ann = bo.feature.panel, bo.window.world.actors[0]
    assert panel.notes.list.item(0).text() == "1  Ana, on Ann\n<i>Too wide</i>"
    assert "&lt;i&gt;" in panel.notes.list.item(0).toolTip()
    stood = ann.position
    ann.position = stood + np.array([3, 0, 0])
    assert np.allclose(panel.notebook.places(notes(bo))[0], ann.position + CHEST, atol=0.05)
    ann.position = stood
    painted(bo)
    QTest.mouseClick(
        bo.window.viewport, LEFT, PLAIN, panel.pinning.pins.heads[notes(bo)[0].key].center().toPoint()
    )
    answers.add(typing("Too narrow", "Change"))
    panel.notes.edit.trigger()
    panel.notes.resolve.trigger()
    rooms.until(lambda: (notes(ana)[0].text, notes(ana)[0].is_resolved) == ("Too narrow", True))
    answers.add("Delete")
    panel.notes.delete.trigger()
    rooms.until(lambda: not notes(ana))


def test_unsaved_notes_are_asked_about_and_read_later_alone(qtbot, rooms, answers):
    (ana,) = with_ann(rooms, "Ana")
    pin(ana, answers, "Collar")
    answers.add("Cancel")
    assert not ana.window.close() and ana.room
    answers.add("Save Notes", ana.root / "Review")
    ana.feature.commands.leave.trigger()
    settle(qtbot)
    (file,) = ana.root.glob("Review*")
    assert not ana.room and not notes(ana)
    ana.window.world.remove(ana.window.world.actors)
    answers.add(file)
    ana.feature.commands.open_notes.trigger()
    panel = ana.feature.panel
    assert [each.text for each in notes(ana)] == ["Collar"] and not ana.room
    assert panel.notes.isVisible() and not panel.people.isVisible() and ana.window.may_close()
    panel.notes.list.setCurrentRow(0)
    panel.notes.go.trigger()
    settle(qtbot)
    assert np.allclose(ana.window.view.camera.target, ana.window.world.actors[0].position + CHEST, atol=0.05)
    panel.notes.resolve.trigger()
    answers.add("Cancel")
    assert not ana.window.may_close()


def test_del_is_for_the_note_and_only_a_clash_changes_a_number(rooms, answers, heard):
    ana, bo = rooms.gather("Ana", "Bo")
    for text in ("Collar", "Sleeve", "Hem"):
        ana.room.notes.add(text, (0, 0, 0))
    rooms.until(lambda: len(notes(bo)) == 3)
    listed = ana.feature.panel.notes.list
    listed.setCurrentRow(0)
    override = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_Delete, PLAIN)
    override.ignore()
    QApplication.sendEvent(listed, override)
    assert override.isAccepted()
    answers.add("Delete")
    QTest.keyClick(listed, Qt.Key.Key_Delete)
    rooms.until(lambda: [each.number for each in notes(bo)] == [2, 3])
    assert listed.item(0).text().startswith("2  Ana")
    ana.room.notes.add("Cuff", (0, 0, 0))
    rooms.network.time += 0.2
    with bo.feature.panel.notebook.notes() as own:
        own.add("Heel", (0, 0, 0))
    rooms.until(lambda: all([each.number for each in notes(seat)] == [2, 3, 4, 5] for seat in (ana, bo)))
    assert "Two notes got the number 4. The one by Bo is now note 5." in [each.text for each in heard]


def test_the_room_goes_on_while_notes_are_saved(rooms, monkeypatch):
    (ana,) = rooms.gather("Ana")
    book, file, lock, write = (
        ana.feature.panel.notebook,
        ana.root / "A.notes.toml",
        ana.feature.connection.lock,
        history.save,
    )

    def slowly(*arguments):
        assert lock.acquire(blocking=False)
        ana.room.notes.add("Meanwhile", (0, 0, 0))
        lock.release()
        return write(*arguments)

    ana.room.notes.add("Collar", (0, 0, 0))
    with monkeypatch.context() as patch:
        patch.setattr(history, "save", slowly)
        book.save(file)
    assert book.is_unsaved and "Collar" in file.read_text() and "Meanwhile" not in file.read_text()
    book.save(file)
    assert not book.is_unsaved and "Meanwhile" in file.read_text()


def test_a_note_is_pinned_while_walking(rooms, answers):
    (ana,) = with_ann(rooms, "Ana")
    ana.window.world.selection = ana.window.world.actors
    ana.feature.walking.walk.trigger()
    rooms.run(0.3)
    pin(ana, answers, "Limps")
    assert notes(ana) and ana.feature.walking.walk.isChecked()


def test_the_menu_has_only_what_can_be_used_here(rooms):
    ana = rooms.seat("Ana")

    def entries():
        shown = (each.text() or "|" for each in ana.feature.menu.actions() if each.isVisible())
        return [group.strip(",") for group in ",".join(shown).split("|") if group.strip(",")]

    outside = entries()
    rooms.enter(ana)
    assert entries() == [
        "Copy Invite,Leave",
        "Point,Pin a Note,Open Notes...,Save Notes...",
        "Look At,Hold",
        "Grab,Approve,Save Edits,Discard Edits",
        "Add a Crowd...",
        "Compare with a Replica,Traffic",
    ]
    ana.feature.leave()
    assert entries() == outside == ["Host...,Join...", "Open Notes...", "Compare with a Replica"]


def test_a_note_on_one_of_a_crowd_names_its_dna(rooms, answers):
    ana = rooms.seat("Ana")
    (ana.root / "Cast.list.wsk").write_text(
        '<WolfskinList version="1" config="Human.config.wsk"><Dna item="Ann.item.wsk"/></WolfskinList>'
    )
    rooms.enter(ana).room.stations.add("Cast.list.wsk", 1, 3)
    rooms.until(lambda: len(ana.window.world.actors) == 3)
    book, member = ana.feature.panel.notebook, ana.window.world.actors[-1]
    book.add(fasten(member, member.position + CHEST), "Slouches")
    rooms.until(lambda: notes(ana))
    assert notes(ana)[0].note.character.path == "Ann.item.wsk"
    assert notes(ana)[0].note.entity == ana.feature.mirror.entity_of(member).key
    assert np.allclose(book.places(notes(ana))[0], member.position + CHEST, atol=0.3)


def test_saving_over_other_notes_can_keep_both(rooms, answers):
    (ana,) = with_ann(rooms, "Ana")
    file = ana.root / "Review.notes.toml"
    pin(ana, answers, "Collar")
    ana.room.notes.save(earlier := ana.root / "Earlier.notes.toml")
    earlier.rename(file)
    ana.room.notes.remove(notes(ana)[0].key)
    pin(ana, answers, "Sleeve")
    answers.add(ana.root / "Review", "Keep Both")
    ana.feature.panel.note_files.save.trigger()
    assert "Collar" in file.read_text() and "Sleeve" in file.read_text() and ana.window.may_close()


def test_differing_files_are_named_with_whose_they_are(qtbot, rooms):
    ana, bo = rooms.seat("Ana"), rooms.seat("Bo")
    shirt = bo.root / "Shirt.item.wsk"
    shirt.write_text(shirt.read_text().replace("<Version ", "<!-- mine --><Version "))
    rooms.enter(ana), rooms.enter(bo)
    files = ana.feature.panel.files
    assert not files.isVisible()
    ana.window.open(ana.root / "Ann.item.wsk")
    rooms.until(files.isVisible)
    assert [files.list.item(row).text() for row in range(files.list.count())] == [
        "Shirt.item.wsk\nDiffers for Bo"
    ]


def test_pins_on_one_spot_do_not_cover_each_other(qtbot):
    painter = QPainter(image := QImage(640, 480, QImage.Format.Format_RGB32))
    text, pins = "A long note 😀 " * 20, Pins()
    crowd = [
        Pin(str(key), key, QPointF(320, 240), text, "Ana", QColor("red"), key == 12) for key in range(1, 13)
    ]
    pins.paint(painter, Board((640, 480)), crowd, True)
    painter.end()
    boxes = [*pins.heads.values(), *pins.cards.values()]
    assert len(pins.heads) == 12 and "12" in pins.cards and len(pins.cards) > 1
    assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))
    assert all(image.rect().contains(box.toRect()) for box in boxes)
