"""The page of a generator: each slot's weighted choices, some trial draws, and the prover."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tannery.project.plurals import counted
from tannery.ui import dialogs
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.draft_editor import DraftEditor, Drafts
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.editor import Desk
from tannery.ui.wolfskin.fields import Decimal
from tannery.ui.wolfskin.generator_page_draws import DrawsPanel
from tannery.ui.wolfskin.plain_words import SLOT_KINDS, value_name
from tannery.ui.wolfskin.proof_panel import ProofPanel
from tannery.ui.wolfskin.ranges_panel import RangesPanel
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import GeneratorDocument, Item
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Slot
from tannery.wolfskin.document import Document
from tannery.wolfskin.generator import WEIGHT_DECIMALS, Choice, Generator

_Value = str | bool | Path | None
_UNIT = 10**WEIGHT_DECIMALS
_MOST_WEIGHT = 999_999_999


class GeneratorPage(DraftEditor):
    """A slot's row has the key (slot,), and a choice's (slot, value)."""

    def __init__(self, desk: Desk, document: Document) -> None:
        super().__init__(desk, document)
        self._drafts: Drafts[GeneratorDocument] = Drafts(self, names_files=True)
        self._generator: Generator | None = None
        self.choices = panel = RowPanel(["Slot and choices", "Weight", "Chance"], "", "", many=True)
        panel.show_pictures(desk, 1.5)
        about = "Add items or values to the selected slot"
        panel.button("Add Choices...", self._add, "plus", about, lambda: self._slot)
        about = "Let the selected slot stay empty at times"
        panel.button("Add Nothing", self._add_empty, "circle_off_outline", about, self._may_add_empty)
        about = "Make the selected choices more or less likely"
        panel.button("Weight...", self._ask_weight, "weight", about, self._picked, key="F2")
        about = "Remove the selected choices, or all of a slot's"
        panel.button("Remove", self._remove, "trash_can_outline", about, key="Del")
        panel.activated.connect(guarded(lambda: self._ask_weight() if self._picked() else self._add()))
        self.draws, self.prover = DrawsPanel(self, self._drafts), ProofPanel(self)
        self.ranges = RangesPanel(self._drafts, "Not drawn")
        self.tabs = self.add_tabs(
            (panel, "Choices", "format_list_bulleted"),
            (self.ranges, "Ranges", "tune_variant"),
            (self.draws, "Preview and Generate", "dice_5_outline"),
            (self.prover, "Prover", "shield_check_outline"),
        )

    def refresh(self) -> None:
        self.draws.refresh()
        self.prover.refresh()
        self._drafts.read(lambda draft: draft.generator, self._show)

    def _show(self, generator: Generator) -> None:
        self._generator = generator
        self.show_problems(generator.problems)
        self.ranges.show_ranges(generator.config, generator.ranges)
        possible = "" if generator.blocker else f"{counted(generator.possible, 'different DNA')} possible. "
        if generator.ranges.vary:
            possible = possible.replace("DNA", "outfit")
        self.choices.intro.setText(f"{possible}Within a slot, a choice is as likely as its weight.")
        slots = [slot for slot in list(generator.config.slots.values())[1:] if not slot.slider]
        self.choices.empty.setText("Its config has no slots yet.")
        self.choices.fill(
            [row for slot in slots for row in _rows(slot, generator.choices.get(slot.name, ()))]
        )

    @property
    def _slot(self) -> Slot | None:
        names = {key[0] for key in self.choices.chosen}
        return self._generator.config.slots.get(names.pop()) if self._generator and len(names) == 1 else None

    def _weights(self, slot: str) -> dict[_Value, float]:
        choices = self._generator.choices.get(slot, ()) if self._generator else ()
        return {_value(choice): choice.weight / _UNIT for choice in choices}

    def _picked(self) -> dict[str, list[_Value]]:
        picked: dict[str, list[_Value]] = {}
        for slot, value in (key for key in self.choices.chosen if len(key) > 1):
            picked.setdefault(slot, []).append(value)
        return picked

    def _may_add_empty(self) -> bool:
        slot = self._slot
        return slot is not None and slot.kind in EQUIPPABLE_SLOTS and None not in self._weights(slot.name)

    def _add(self) -> None:
        if not self._generator or not (slot := self._slot) or slot.slider:
            return
        present = self._weights(slot.name)
        if slot.kind in EQUIPPABLE_SLOTS:
            items = self.desk.pick_items(self._generator.config.path, [slot.name], many=True)
            new = [item for item in items if item not in present]
            self._drafts.change(
                "Add Choices", lambda draft: draft.set_choices(slot.name, new), entries=len(new)
            )
            return
        dialog = EditDialog(self, "Add Choices", f"The values that {slot.name} may take.")
        values: tuple[str | bool, ...] = slot.values or (True, False)
        boxes = {value: dialog.check(value_name(value), True, "It may be drawn") for value in values}
        for value, box in boxes.items():
            box.setEnabled(value not in present)
        if dialogs.run(dialog):
            ticked = [value for value, box in boxes.items() if box.isEnabled() and box.isChecked()]
            self._drafts.change("Add Choices", lambda draft: draft.set_choices(slot.name, ticked))

    def _add_empty(self) -> None:
        if slot := self._slot:
            self._drafts.change("Add Nothing", lambda draft: draft.set_choice(slot.name, None))

    def _ask_weight(self) -> None:
        picked = self._picked()
        slot, (first, *_) = next(iter(picked.items()))
        dialog, weight = EditDialog(self, "Change Weight"), Decimal()
        weight.setDecimals(WEIGHT_DECIMALS)
        weight.setSingleStep(1)
        weight.setRange(0, _MOST_WEIGHT)
        weight.setValue(self._weights(slot)[first])
        dialog.add("Weight", weight, "2 is twice as likely as 1. 0 switches a choice off").selectAll()
        if not dialogs.run(dialog):
            return
        entered = weight.value()

        def apply(draft: GeneratorDocument) -> None:
            for slot, values in picked.items():
                draft.set_choices(slot, values, entered)

        self._drafts.change("Change Weight", apply)

    def _remove(self) -> None:
        picked, cleared = self._picked(), [key[0] for key in self.choices.chosen if len(key) == 1]

        def remove(draft: GeneratorDocument) -> None:
            for slot in cleared:
                draft.clear_slot(slot)
            for slot, values in picked.items():
                draft.remove_choices(slot, values)

        self._drafts.change("Remove Choices", remove)


def _number(weight: float) -> str:
    return f"{weight:.{WEIGHT_DECIMALS}f}".rstrip("0").rstrip(".")


def _value(choice: Choice) -> _Value:
    assert not isinstance(choice.value, float)  # sliders have ranges, not choices
    return choice.value.path if isinstance(choice.value, Item) else choice.value


def _rows(slot: Slot, choices: tuple[Choice, ...]) -> Iterator[Row]:
    unset = None if slot.kind in EQUIPPABLE_SLOTS else slot.values[0] if slot.values else False
    cells = slot.name, "", "" if choices else f"Always {unset or value_name(unset).lower()}"
    yield Row((slot.name,), cells, SLOT_KINDS[slot.kind].icon, "text" if choices else "muted")
    total = sum(choice.weight for choice in choices) or 1
    for choice in choices:
        value = _value(choice)
        yield Row(
            (slot.name, value),
            (value_name(value), _number(choice.weight / _UNIT), f"{100 * choice.weight / total:.3g}%"),
            "circle_off_outline" if value is None else "circle_small",
            "text" if choice.weight else "muted",
            parent=(slot.name,),
            picture=value if isinstance(value, Path) else None,
        )
