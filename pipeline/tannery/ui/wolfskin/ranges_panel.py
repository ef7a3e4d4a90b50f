"""How sliders and blends are drawn, in a generator or by Randomise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.draft_editor import Drafts
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.fields import Decimal
from tannery.ui.wolfskin.plain_words import SLOT_KINDS
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import Config, Range
from tannery.wolfskin.range_edits import RangeEdits
from tannery.wolfskin.ranges import Ranges
from tannery.wolfskin.values import split_words

_INTRO = "The numbers that each slider may get, and how many archetypes mix in a face."
_EMPTY = "No sliders yet. Add some on the config's Sliders tab."
_SPREADS = ("Evenly", "Mostly near one value")


class RangesPanel(RowPanel):
    """A slider's or a blend's row has the key (slot,), and a range's (slot, index)."""

    def __init__(self, drafts: Drafts[Any], unset: str) -> None:
        """`unset` says what becomes of a slider with no range."""
        super().__init__(["Slider", "Drawn", "For", "Weight"], _INTRO, _EMPTY)
        self._drafts, self._unset, self._ranges = drafts, unset, Ranges()
        about = "Add a range to the selected slider or archetype"
        self.button("Add Range...", lambda: self._ask(None), "plus", about, self._is_slider)
        about = "Change the selected range, or how many archetypes the selected blend mixes"
        self.button("Edit Range...", self._edit, "pencil_outline", about, key="F2")
        about = "Remove the selected range, or all of a slider's"
        self.button("Remove Range", self._remove, "trash_can_outline", about, self._is_set, key="Del")
        self.activated.connect(guarded(self._edit))

    @property
    def keys_by_line(self) -> dict[int, tuple[str, int]]:
        found = self._ranges.by_slot.items()
        return {each.line: (slot, at) for slot, ranges in found for at, each in enumerate(ranges)}

    def show_ranges(self, config: Config, ranges: Ranges) -> None:
        self._config, self._ranges = config, ranges
        rows = [row for name in config.sliders if not config.blend_of(name) for row in self._rows(name, None)]
        for folder, names in config.blends.items():
            count, is_ranged = ranges.counts.get(folder), any(name in ranges.by_slot for name in names)
            words = f"Mixes {count} of {len(names)}" if count else "Mixes those with a range"
            cells = f"{folder} blend", words if count or is_ranged else self._unset
            rows.append(Row((folder,), cells, "folder_outline", "text" if count or is_ranged else "muted"))
            rows += [row for name in names for row in self._rows(name, (folder,))]
        self.fill(rows)

    def _rows(self, slot: str, blend: tuple[str] | None) -> Iterator[Row]:
        ranges, icon = self._ranges.by_slot.get(slot, ()), SLOT_KINDS[self._config.slots[slot].kind].icon
        cells = slot, "" if ranges or blend else self._unset
        yield Row((slot,), cells, icon, "text" if ranges else "muted", parent=blend)
        for at, each in enumerate(ranges):
            own = f"Range {at + 1}", _words(each), " ".join(each.tags) or "Everyone", f"{each.weight:g}"
            yield Row((slot, at), own, "circle_small", parent=(slot,))

    def _is_slider(self) -> bool:
        return bool(self.chosen) and self.current[0] in self._config.sliders

    def _is_set(self) -> bool:
        return bool(self.chosen) and self.current[0] in (*self._ranges.by_slot, *self._ranges.counts)

    def _edit(self) -> None:
        if self._is_slider():
            self._ask(self.current[1] if len(self.current) > 1 else 0 if self._is_set() else None)
        elif self.chosen:
            self._ask_count(self.current[0])

    def _ask_count(self, folder: str) -> None:
        dialog, most = EditDialog(self, f"Blend {folder}"), len(self._config.blends[folder])
        now = self._ranges.counts.get(folder, min(2, most))
        count = dialog.whole("Archetypes", now, 1, max(most, now), "How many of them mix in each character")
        self._drafts.ask(dialog, lambda draft: draft.set_blend_count(folder, count.value()))

    def _ask(self, index: int | None) -> None:
        slot = self.current[0]
        slider = self._config.sliders[slot]
        old = Range(slider.low, slider.high) if index is None else self._ranges.by_slot[slot][index]
        intro = f"{slot} goes from {slider.low:g} to {slider.high:g}."
        dialog = EditDialog(self, "Add Range" if index is None else "Edit Range", intro)
        low, high = (
            dialog.add(label, Decimal(value, slider.low, slider.high), "Equal ends give one value")
            for label, value in (("From", old.low), ("To", old.high))
        )
        is_bell = old.mean is not None or old.spread is not None
        kind = dialog.pick("Drawn", _SPREADS, _SPREADS[is_bell], "Whether all numbers are equally likely")
        mean = dialog.add("Near", Decimal(_middle(old), slider.low, slider.high), "The most likely number")
        about = "Two in three draws are at most this far from it"
        spread = dialog.add("Spread", Decimal(old.spread or (old.high - old.low) / 6, 0), about)
        about = "The characters that it is for. A range whose tags suit beats one with none"
        tags = dialog.words("Only for", old.tags, about, self._config.tag_lines)
        tags.setPlaceholderText("Everyone")
        weight = dialog.add("Weight", Decimal(old.weight, 0), "2 is twice as likely as 1")

        def follow_kind(*_arguments: object) -> None:
            for field in (mean, spread):
                dialog.use(field, bool(kind.currentIndex()))

        def apply(draft: RangeEdits) -> None:
            centre, width = (mean.value(), spread.value()) if kind.currentIndex() else (None, None)
            ends = sorted((low.value(), high.value()))
            new = Range(ends[0], ends[1], centre, width, tuple(split_words(tags.text())), weight.value())
            if index is None:
                draft.add_range(slot, new)
            else:
                draft.replace_range(slot, index, new)

        kind.currentIndexChanged.connect(follow_kind)
        follow_kind()
        self._drafts.ask(dialog, apply)

    def _remove(self) -> None:
        slot, *picked = self.current
        indices = picked or list(range(len(self._ranges.by_slot.get(slot, ()))))

        def remove(draft: RangeEdits) -> None:
            draft.set_blend_count(slot, None)
            for index in reversed(indices):
                draft.remove_range(slot, index)

        self._drafts.change("Remove Range", remove)


def _middle(drawn: Range) -> float:
    return (drawn.low + drawn.high) / 2 if drawn.mean is None else drawn.mean


def _words(drawn: Range) -> str:
    if drawn.low == drawn.high:
        return f"Always {drawn.low:g}"
    is_even = drawn.mean is None and not drawn.spread
    return f"{drawn.low:g} to {drawn.high:g}, {'evenly' if is_even else f'mostly near {_middle(drawn):g}'}"
