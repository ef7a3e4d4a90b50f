"""The slots that randomising leaves alone."""

from __future__ import annotations

from collections.abc import Collection

from qtpy.QtWidgets import QToolButton

from tannery.ui import theme
from tannery.ui.wolfskin.fields import icon_button


class Locks(set[str]):
    def button(self, title: str, slots: Collection[str]) -> QToolButton:
        def show() -> None:
            lock.setIcon(theme.icon("lock", "accent") if self.issuperset(slots) else unlocked)

        def toggle() -> None:
            (self.difference_update if self.issuperset(slots) else self.update)(slots)
            show()

        unlocked = theme.icon("lock_open_variant_outline", "muted")
        lock = icon_button("lock", f"Keep {title} when randomising", toggle)
        show()
        return lock
