"""The attributes that randomising rolls, and each slot's chance and inheritance."""

from __future__ import annotations

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QSplitter

from tannery.errors import TanneryError
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.plain_words import SLOT_KINDS
from tannery.ui.wolfskin.ranges_panel import RangesPanel
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import ConfigDocument
from tannery.wolfskin.attributes import Attribute, Inheritance
from tannery.wolfskin.config import Slot
from tannery.wolfskin.values import split_words

_GROUPS = "Randomise rolls one tag of each attribute, then picks items that suit them all."
_SLOTS = "How often Randomise leaves a slot empty, and what a child takes from its parents."
_INHERITING = "While no slot is marked, children inherit all mesh and material slots"
_MOST_PRIORITY = 999_999_999


class RandomisingTab(QSplitter):
    def __init__(self, session: ConfigSession) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._session = session
        self.groups = groups = RowPanel(["Attribute", "Priority", "Tags"], _GROUPS, "No attributes yet.")
        self.slots = RowPanel(["Slot", "Chance", "A child"], _SLOTS, "No slots yet.")
        groups.offer_editing(
            "attribute", lambda: self._ask_group(""), lambda: self._ask_group(groups.current), self._remove
        )
        about = "Change the selected slot's chance and inheritance"
        edit = self.slots.button("Edit Slot...", self._ask_slot, "pencil_outline", about, key="F2")
        self.slots.activated.connect(edit.click)
        self.addWidget(groups)
        self.addWidget(self.slots)
        self.ranges = RangesPanel(session, "As usual")
        self.addWidget(self.ranges)
        self.setChildrenCollapsible(False)
        self.setSizes([2000, 3000, 3000])

    def refresh(self) -> None:
        config = self._session.config
        groups = sorted(config.attributes.groups, key=lambda group: group.line)
        self.groups.fill([_group_row(group, group.name in config.slots) for group in groups])
        self.slots.fill([self._slot_row(slot) for slot in config.slots.values()])
        self.ranges.show_ranges(config, config.attributes.ranges)
        self.ranges.setVisible(bool(config.sliders))

    def _slot_row(self, slot: Slot) -> Row:
        attributes = self._session.config.attributes
        event = "on" if slot.kind == "BoolSlot" else "empty"
        chance = f"{attributes.chance(slot)}% {event}" if _has_chance(slot) else ""
        child = "" if slot.kind == "FolderSlot" else "rolls it"
        if slot.slider:
            child = "blends its parents'"
        if inherited := attributes.inherited.get(slot.name):
            child = "blends its parents'" if inherited.blend or slot.slider else "inherits it"
            child += f", but rolls it {inherited.mutation}% of the time" if inherited.mutation else ""
        return Row(slot.name, (slot.name, chance, child), SLOT_KINDS[slot.kind].icon)

    def _ask_group(self, old: str) -> None:
        session = self._session
        group = next(
            (each for each in session.config.attributes.groups if each.name == old), Attribute("", (), ())
        )
        dialog = EditDialog(self, "Edit Attribute" if old else "Add Attribute")
        name = dialog.text("Name", old, "What the tags have in common", "Season")
        tags = dialog.text("Tags", " ".join(group.tags), "With spaces between them", "Summer Winter")
        written = "" if set(group.weights) <= {1} else " ".join(map(str, group.weights))
        weights = dialog.text(
            "Weights", written, "A whole number for each tag: 3 1 is three to one", "all even"
        )
        about = "When no item suits every tag, the attribute with the lowest is dropped first"
        priority = dialog.whole("Priority", group.priority, 1, _MOST_PRIORITY, about)
        needed = dialog.check("Never dropped", group.required, "A slot stays empty rather than go against it")
        for field in (name, tags):
            field.setEnabled(old not in session.config.slots)

        def apply(draft: ConfigDocument) -> None:
            numbers = split_words(weights.text())
            if not all(number.isdecimal() and len(number) < 10 for number in numbers):
                raise TanneryError("a weight is a whole number", fix="Give one for each tag, such as 3 1.")
            words = tuple(split_words(required(tags)))
            entered = tuple(map(int, numbers)), priority.value(), needed.isChecked()
            draft.set_attribute(Attribute(required(name), words, *entered), old or None)

        if session.ask(dialog, apply):
            self.groups.select(name.text().strip())

    def _remove(self) -> None:
        self._session.change("Remove Attribute", lambda draft: draft.remove_attribute(self.groups.current))

    def _ask_slot(self) -> None:
        session = self._session
        slot = session.config.slots[self.slots.current]
        before, marked = session.config.attributes.chance(slot), session.copy().inheritances.get(slot.name)
        dialog = EditDialog(self, f"Randomising {slot.name}")
        label = "Is on" if slot.kind == "BoolSlot" else "Stays empty"
        chance = dialog.whole(label, before, 0, 100, "How often, in a randomised character", "%")
        dialog.use(chance, _has_chance(slot))
        inherits = dialog.check("Mark as inherited", marked is not None, _INHERITING)
        about_blend = "Takes the item nearest to a mix of the parents' values"
        blend = dialog.check("Blend the parents", bool(marked and marked.blend), about_blend)
        about_mutation = "How often a child rolls the slot instead"
        mutation = dialog.whole("Mutation", marked.mutation if marked else 0, 0, 100, about_mutation, "%")

        def follow_mark(*_arguments: object) -> None:
            blend.setEnabled(inherits.isChecked())
            mutation.setEnabled(inherits.isChecked())

        def apply(draft: ConfigDocument) -> None:
            if chance.value() != before:
                draft.set_chance(slot.name, chance.value())
            entered = Inheritance(blend.isChecked(), mutation.value()) if inherits.isChecked() else None
            if entered != marked:
                draft.set_inheritance(slot.name, entered)

        inherits.toggled.connect(follow_mark)
        follow_mark()
        blend.setHidden(slot.kind != "MaterialSlot")
        session.ask(dialog, apply)


def _has_chance(slot: Slot) -> bool:
    return bool(slot.folders) and slot.kind != "EnumSlot" and not slot.slider


def _group_row(group: Attribute, is_enum: bool) -> Row:
    total = sum(group.weights) or 1
    tags = ", ".join(
        f"{tag} {weight / total:.0%}" for tag, weight in zip(group.tags, group.weights, strict=False)
    )
    cells = group.name, "Never dropped" if group.required else str(group.priority), tags
    return Row(group.name, cells, SLOT_KINDS["EnumSlot"].icon if is_enum else "dice_5_outline")
