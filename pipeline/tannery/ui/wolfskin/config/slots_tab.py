"""The tree of slots."""

from __future__ import annotations

from collections.abc import Mapping

from qtpy.QtCore import Qt, Signal
from qtpy.QtGui import QDropEvent
from qtpy.QtWidgets import QAbstractItemView, QTreeWidget

from tannery.project.plurals import counted
from tannery.ui import dialogs
from tannery.ui.guarding import reporting
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.plain_words import SLOT_KINDS, sentence
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import ConfigDocument, Rule
from tannery.wolfskin.config import Slot
from tannery.wolfskin.values import split_words

_INTRO = "What a character is made of. Drag a slot to reorder it, or into a folder."
_MOST_RULES_NAMED = 8


class _SlotTree(QTreeWidget):
    """It moves nothing itself: the rows follow the document."""

    dropped = Signal(str, float)  # on which slot, and how far down its row

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        if item := self.itemAt(point):
            box = self.visualItemRect(item)
            self.dropped.emit(item.text(0), (point.y() - box.top()) / box.height())
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.ignore()
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()


class SlotsTab(RowPanel):
    def __init__(self, session: ConfigSession) -> None:
        tree = _SlotTree()
        super().__init__(["Slot", "Kind", "Details"], _INTRO, "", tree=tree)
        self._session = session
        tree.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        tree.dropped.connect(self._drop, Qt.ConnectionType.QueuedConnection)
        self.offer_editing("slot", lambda: self._ask(None), lambda: self._ask(self._slot), self._remove)
        self.offer_moving(self._move, lambda step: 0 <= self._place + step < len(self._siblings(self._slot)))

    def refresh(self) -> None:
        slots = self._session.config.slots
        self.fill([_row(slot, slot.folders[-1] if slot.folders else "", slots) for slot in slots.values()])
        for name, slot in slots.items():
            if slot.kind != "FolderSlot":
                item = self.item_of(name)
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled)

    @property
    def _slot(self) -> Slot:
        return self._session.config.slots[self.current]

    @property
    def _place(self) -> int:
        return self._siblings(self._slot).index(self.current)

    def _siblings(self, slot: Slot) -> list[str]:
        return [other.name for other in self._session.config.slots.values() if other.folders == slot.folders]

    def _move(self, step: int) -> None:
        slot, place = self._slot, self._place + step
        self._session.change("Move Slot", lambda draft: draft.move_slot(slot.name, slot.folders[-1], place))

    def _drop(self, onto: str, depth: float) -> None:
        if not self.chosen or onto == self.current:
            return
        name, target = self.current, self._session.config.slots[onto]
        if not target.folders or (target.kind == "FolderSlot" and 0.2 < depth < 0.8):
            folder, place = onto, None
        else:
            others = [other for other in self._siblings(target) if other != name]
            folder, place = target.folders[-1], others.index(onto) + (depth >= 0.5)
        with reporting():
            self._session.change("Move Slot", lambda draft: draft.move_slot(name, folder, place))

    def _ask(self, slot: Slot | None) -> None:
        session, kinds = self._session, list(SLOT_KINDS)
        near = self._slot if self.chosen else None
        home = near and (near.name if near.kind == "FolderSlot" and not slot else "".join(near.folders[-1:]))
        slots = session.config.slots
        folders = [each for each in session.slots("FolderSlot") if not (slot and slots[each].is_within(slot))]
        dialog = EditDialog(self, "Edit Slot" if slot else "Add Slot")
        name = dialog.text("Name", slot.name if slot else "", "Rules, hints and attributes follow a new name")
        titles = [words.title for words in SLOT_KINDS.values()]
        purposes = "\n".join(f"{words.title}: {words.purpose}" for words in SLOT_KINDS.values())
        kind = dialog.pick("Kind", titles, SLOT_KINDS[slot.kind].title if slot else "", purposes)
        folder = dialog.pick(
            "In folder", folders, home or "", "An item for a folder beats what is set below it"
        )
        about_values = "With spaces between them. The first is the default. To rename one, use the Tags tab"
        values = dialog.text("Values", " ".join(slot.values if slot else ()), about_values, "Small Large")
        skin = dialog.check("Is skin", bool(slot and slot.skin), "Marks the mesh as the body's own surface")
        is_first = not any(rule.kind == "RequireTagFromEnum" for rule in session.config.rules)
        about_match = "Adds the rule that shows only versions tagged with the chosen value, as for a gender"
        match = dialog.check("Versions must match it", is_first, about_match)
        kind.setEnabled(not slot)
        dialog.use(folder, bool(folders))

        def follow_kind(*_arguments: object) -> None:
            dialog.use(values, kinds[kind.currentIndex()] == "EnumSlot")
            dialog.use(match, values.isEnabled() and not slot)
            dialog.use(skin, kinds[kind.currentIndex()] == "ItemSlot")

        def apply(draft: ConfigDocument) -> None:
            new, parent = required(name), folder.currentText()
            words = split_words(required(values)) if values.isEnabled() else []
            if not slot:
                draft.add_slot(kinds[kind.currentIndex()], new, parent, values=words)
                if match.isEnabled() and match.isChecked():
                    draft.add_rule(Rule("RequireTagFromEnum", new), 0)
            else:
                draft.rename_slot(slot.name, new)
                session.note_rename("slot", slot.name, new)
                if slot.folders and parent != slot.folders[-1]:
                    draft.move_slot(new, parent)
                if tuple(words) != slot.values:
                    draft.change_slot(new, values=words)
            if skin.isEnabled() and skin.isChecked() != bool(slot and slot.skin):
                draft.change_slot(new, skin=skin.isChecked())

        kind.currentIndexChanged.connect(follow_kind)
        follow_kind()
        if session.ask(dialog, apply):
            self.select(name.text().strip())

    def _remove(self) -> None:
        slot, config = self._slot, self._session.config
        gone = {name for name, other in config.slots.items() if other.is_within(slot)}
        needing = [at for at, rule in enumerate(config.rules) if gone & {rule.slot, rule.reject_slot}]
        if needing and slot.folders:
            named = "\n".join(sentence(config.rules[at]) for at in needing[:_MOST_RULES_NAMED])
            text = f"Removing {slot.name} also removes {counted(len(needing), 'rule')}:\n\n{named}"
            if not dialogs.ask(
                self, "Remove Slot", text + "\n..." * (len(needing) > _MOST_RULES_NAMED), ["Remove"]
            ):
                return

        def remove(draft: ConfigDocument) -> None:
            for at in reversed(needing):
                draft.remove_rule(at)
            draft.remove_slot(slot.name)

        self._session.change("Remove Slot", remove)


def _row(slot: Slot, folder: str, slots: Mapping[str, Slot]) -> Row:
    words = SLOT_KINDS[slot.kind]
    details = ", ".join([*slot.values, *slot.parameters, *["Skin"] * slot.skin])
    if slot.slider and slot.kind == "SliderSlot":
        details = f"{slot.slider.low:g} to {slot.slider.high:g}"
    cells = slot.name, words.title, details if slot.folders else "A DNA fills this slot"
    # In a broken file the folder may have no name, or come twice.
    is_placed = folder in slots and folder != slot.name
    return Row(slot.name, cells, words.icon, tip=words.purpose, parent=folder if is_placed else None)
