"""The commands for crowds, looking and holding: in the Room menu, and on a right click in the cast."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtGui import QKeyEvent
from qtpy.QtWidgets import QMenu

from tannery.errors import TanneryError
from tannery.stage.actor import Actor
from tannery.stage.room.mirroring.crowd_dialog import CrowdDialog, free_ground
from tannery.stage.tool import Pointer, Tool
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.mirroring.mirror import Mirror
    from tannery.stage.room.mirroring.visit import Visit

_PROPS = "Assets and items (*.glb *.gltf *.item.wsk)"


class Commands(Tool):
    """As a tool, it takes the click that says what to look at."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._window, self._feature = mirror, mirror.window, mirror.feature
        self._lookers: list[Actor] = []
        window, menu = self._window, self._feature.menu
        add, tip = partial(window.add_action, menu="Room"), "Fill the ground with people from a list"
        self.add_crowd = add("Add a Crowd...", self._add_crowd, "account_group_outline", tip)
        self.remove_crowds = add("Remove Crowds", self._remove_crowds, "", "For everyone")
        tip = "Take the characters that you cannot see off everyone's Stage"
        self.remove_absent = add("Remove Placeholders", self._remove_absent, "", tip)
        self._feature.entries.put("crowds", self.add_crowd, self.remove_crowds, self.remove_absent)
        self.look, self.hold = self._submenu("Look At", "eye_outline"), self._submenu("Hold", "cube_outline")
        for submenu, text, slot, tip in (
            (self.look, "A Spot or a Character", self._aim, "Then click it"),
            (self.look, "My Camera", self._look_at_me, "The selection follows your camera with its head"),
            (self.look, "Nothing", self._look_ahead, "The selection looks as its clip does"),
            (self.hold, "In the Right Hand...", partial(self._hold, "right_hand"), "Choose a prop"),
            (self.hold, "In the Left Hand...", partial(self._hold, "left_hand"), "Choose a prop"),
            (self.hold, "Nothing", self._drop, "The selection lets go of its props"),
        ):
            submenu.addAction(widgets.action(window, text, slot, "", tip))
        window.add_tool(self)
        for signal in (window.changed, menu.aboutToShow, self._feature.entered, self._feature.left):
            signal.connect(guarded(self._show_state))

    def hover(self, at: Pointer) -> bool:
        return bool(self._lookers)

    def click(self, at: Pointer) -> bool:
        if not self._lookers or at.button != Qt.MouseButton.LeftButton:
            return False
        lookers, hit = self._lookers, self._window.view.pick(at.x, at.y)
        self._stop_aiming()
        if hit:
            self._visit.orders.look_at(lookers, hit.actor or hit.point)
        return True

    def key(self, event: QKeyEvent) -> bool:
        if is_ours := bool(self._lookers) and event.key() == Qt.Key.Key_Escape:
            self._stop_aiming()
        return is_ours

    @property
    def _visit(self) -> Visit:
        if not self._mirror.visit:
            raise TanneryError("You are no longer in a room", fix="Host or join one first.")
        return self._mirror.visit

    @property
    def _chosen(self) -> list[Actor]:
        return [actor for actor in self._window.world.selection if actor.is_led and actor.skeleton]

    def _submenu(self, title: str, icon: str) -> QMenu:
        menu = QMenu(title, self._window)
        menu.setIcon(theme.icon(icon))
        menu.setToolTipsVisible(True)
        self._feature.entries.put("orders", menu.menuAction())
        self._window.cast.actors.addAction(menu.menuAction())
        return menu

    def _aim(self) -> None:
        self._lookers = self._chosen
        self._window.viewport.setCursor(Qt.CursorShape.CrossCursor)
        self._window.viewport.setFocus()
        self._window.show_hint("Click the spot or the character to look at. Esc cancels.")

    def _stop_aiming(self) -> None:
        self._lookers = []
        self._window.viewport.unsetCursor()
        self._window.show_hint()

    def _look_at_me(self) -> None:
        self._visit.orders.look_at(self._chosen, None)

    def _look_ahead(self) -> None:
        self._visit.orders.look_ahead(self._chosen)

    def _hold(self, hand: str) -> None:
        for path in self._window.opener.ask("Choose a Prop to Hold", _PROPS):
            self._visit.orders.hold(self._chosen, path, hand)

    def _drop(self) -> None:
        self._visit.orders.drop(self._chosen)

    def _add_crowd(self) -> None:
        window = self._window
        if (wish := CrowdDialog(window).choose()) and (connection := self._feature.connection):
            with connection.lock:
                name, stations = self._visit.backstage.shared_name(wish.path), connection.room.stations
                box = free_ground(wish.count, window.world.actors, stations.crowds.values())
                stations.add(name, wish.seed, wish.count, tuple(box.mean(axis=0)[::2].tolist()))
            window.view.camera.elevation = max(window.view.camera.elevation, 25)
            window.frame(box)

    def _remove_crowds(self) -> None:
        if connection := self._feature.connection:
            with connection.lock:
                for crowd in list(connection.room.stations.crowds.values()):
                    connection.room.stations.remove(crowd)

    def _remove_absent(self) -> None:
        if connection := self._feature.connection:
            with connection.lock:
                for entity in self._visit.characters.absent:
                    connection.room.cast.remove(entity)

    def _show_state(self) -> None:
        visit = self._mirror.visit
        if self._lookers and not visit:
            self._stop_aiming()
        for menu in (self.look, self.hold):
            menu.menuAction().setVisible(bool(visit))
            menu.menuAction().setEnabled(bool(self._chosen))
        self.add_crowd.setVisible(bool(visit))
        self.remove_crowds.setVisible(bool(visit and visit.room.stations.crowds))
        self.remove_absent.setVisible(bool(visit and visit.characters.absent))
