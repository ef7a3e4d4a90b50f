"""The order of the Room menu, whose entries come from several parts."""

from __future__ import annotations

from typing import Literal, get_args

from qtpy.QtGui import QAction
from qtpy.QtWidgets import QMenu

Group = Literal["doors", "notes", "orders", "editing", "crowds", "network"]


class RoomMenu:
    """Only a group that has something to show gets a line."""

    def __init__(self, menu: QMenu) -> None:
        self._menu = menu
        self._ends = {group: menu.addSeparator() for group in get_args(Group)}

    def put(self, group: Group, *actions: QAction) -> None:
        """At the group's end."""
        for action in actions:
            self._menu.insertAction(self._ends[group], action)
