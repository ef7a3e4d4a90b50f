"""The Room menu's entries for the selected character. The panel's buttons are the same actions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from qtpy.QtGui import QAction

from tannery.stage.room.editing.panel import State
from tannery.stage.room.editing.sharing import Sharing
from tannery.stage.shaping.session import Session
from tannery.ui import dialogs, theme

if TYPE_CHECKING:
    from tannery.stage.room.editing.editing import Editing


class Commands:
    def __init__(self, editing: Editing) -> None:
        self._editing, self._window = editing, editing.window
        add = self._add
        self.grab = add(
            "Grab", self._grab, "hand_back_right", "Take this character to edit it, or let it go", "G"
        )
        self.approve = add("Approve", self._approve, "check", "Say that it is right. Any edit voids that")
        self.save = add("Save Edits", self._save, "content_save", "Write the edits into your project's DNA")
        tooltip = "Put everyone back to the DNA as it is saved in your project"
        self.discard = add("Discard Edits", self._discard, "file_undo", tooltip)
        tooltip = "Lay your unsaved shaping from before the room over this character, for everyone"
        self.share = add("Share My Earlier Shaping", self._share, "share_variant_outline", tooltip)
        self.actions = (self.grab, self.approve, self.save, self.discard, self.share)
        self.show_state(State())

    def show_state(self, state: State) -> None:
        is_mine, approves = state.is_held or state.is_reaching, state.standing.i_approve
        self.grab.setText("Let Go" if is_mine else "Grab")
        self.grab.setIcon(theme.icon("hand_back_right_off" if is_mine else "hand_back_right"))
        self.approve.setText("Take Back Approval" if approves else "Approve")
        self.approve.setIconText("Take Back" if approves else "Approve")
        self.approve.setIcon(theme.icon("undo" if approves else "check"))
        for action in (self.grab, self.approve):
            action.setEnabled(bool(state.session))
        self.save.setEnabled(state.is_modified)
        self.discard.setEnabled(state.is_modified or bool(state.left_out))
        for action in (self.grab, self.approve, self.save, self.discard):
            action.setVisible(self._editing.sharing is not None)
        self.share.setVisible(state.has_aside)

    def _add(
        self, text: str, run: Callable[[Sharing, Session], object], icon: str, tooltip: str, key: str = ""
    ) -> QAction:
        def triggered() -> None:
            if (sharing := self._editing.sharing) and (session := self._editing.state.session):
                run(sharing, session)
                self._editing.update()

        return self._window.add_action(text, triggered, icon, tooltip, key, menu="Room")

    def _grab(self, sharing: Sharing, session: Session) -> None:
        if session.path in sharing.grip.paths:
            sharing.grip.let_go(session.path)
        else:
            sharing.grip.grab(session.path)

    def _approve(self, sharing: Sharing, session: Session) -> None:
        sharing.approve(session.path, not sharing.standing(session.path).i_approve)

    def _save(self, sharing: Sharing, session: Session) -> None:
        if left_out := ", ".join(sharing.follower.left_out(session.path)):
            text = f"Your project cannot use {session.name}'s new {left_out}. Save the other edits?"
            if not dialogs.ask(self._window, "Save Edits", text, ["Save the Others"]):
                return
        sharing.keeper.save([session])

    def _discard(self, sharing: Sharing, session: Session) -> None:
        holder = sharing.standing(session.path).holder
        text = f"Discard the edits of {session.name} for everyone? It goes back to how your project has it."
        # While someone else has it, there is only the refusal.
        if (holder and not holder.is_me) or dialogs.ask(self._window, "Discard Edits", text, ["Discard"]):
            sharing.discard(session)

    def _share(self, sharing: Sharing, session: Session) -> None:
        sharing.keeper.share(session.path)
