"""Sliders and archetypes, each with what it does to a body."""

from __future__ import annotations

from collections.abc import Iterator

from tannery.ui.wolfskin.config import modifier_dialogs, slider_dialogs
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.plain_words import SLOT_KINDS
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import BlendShape, BonePose, ConfigDocument
from tannery.wolfskin.config import Slot
from tannery.wolfskin.sliders import Effect

_INTRO = "A slider drives modifiers, which reshape the body. The archetypes of one folder blend into a face."
_EMPTY = "No sliders yet. From Body makes one for each blend shape of the skin."


class SlidersTab(RowPanel):
    """A slot's row has the key (slot,), and those below it (slot, "modifier" or "texture", index)."""

    def __init__(self, session: ConfigSession) -> None:
        super().__init__(["Slider and modifiers", "Kind", "Details", "For"], _INTRO, _EMPTY)
        self._session = session
        about = "Add a slider or an archetype"
        self.button("Add Slider...", lambda: self._ask_slider(None), "plus", about, lambda: True)
        about = "Add a slider for each blend shape of the skin"
        self.button("From Body...", self._from_body, "auto_fix", about, lambda: True)
        about = "Give the selected slider a blend shape, a bone pose or a deformation map"
        self.button("Add Modifier...", self._add_modifier, "vector_polyline", about)
        about = "Give the selected archetype a texture"
        self.button("Add Texture...", self._add_texture, "image_outline", about, self._is_archetype)
        editing = self.button("Edit...", self._edit, "pencil_outline", "Change the selected row", key="F2")
        self.button("Remove", self._remove, "trash_can_outline", "Remove the selected row", key="Del")
        self.activated.connect(editing.click)

    @property
    def keys_by_line(self) -> dict[int, tuple[str, str, int]]:
        keys: dict[int, tuple[str, str, int]] = {}
        for name, slider in self._session.config.sliders.items():
            keys |= {each.line: (name, "modifier", at) for at, each in enumerate(slider.modifiers)}
            keys |= {each.line: (name, "texture", at) for at, each in enumerate(slider.layers)}
        return keys

    def refresh(self) -> None:
        self.fill([row for slot in self._session.config.slots.values() for row in _rows(slot)])

    @property
    def _slot(self) -> Slot:
        return self._session.config.slots[self.current[0]]

    def _is_archetype(self) -> bool:
        slot = self._session.config.slots.get(self.current[0]) if self.chosen else None
        return slot is not None and slot.kind == "ArchetypeSlot"

    def _ask_slider(self, slot: Slot | None) -> None:
        near = self._slot if self.chosen else None
        if name := slider_dialogs.ask_slider(self, self._session, slot, near):
            self.select((name,))

    def _from_body(self) -> None:
        slider_dialogs.ask_shapes(self, self._session)

    def _add_modifier(self) -> None:
        modifier_dialogs.ask_modifier(self, self._session, self._slot.name, None)

    def _add_texture(self) -> None:
        modifier_dialogs.ask_texture(self, self._session, self._slot.name, None)

    def _edit(self) -> None:
        if len(self.current) == 1:
            self._ask_slider(self._slot)
            return
        name, kind, index = self.current
        ask = modifier_dialogs.ask_modifier if kind == "modifier" else modifier_dialogs.ask_texture
        ask(self, self._session, name, index)

    def _remove(self) -> None:
        name, kind, index = self.current if len(self.current) > 1 else (self.current[0], "slider", 0)

        def remove(draft: ConfigDocument) -> None:
            if kind == "slider":
                draft.remove_slot(name)
            else:
                (draft.remove_modifier if kind == "modifier" else draft.remove_layer)(name, index)

        self._session.change(f"Remove {kind.title()}", remove)


def _rows(slot: Slot) -> Iterator[Row]:
    if not (slider := slot.slider):
        return
    words, key, folder = SLOT_KINDS[slot.kind], (slot.name,), "".join(slot.folders[-1:])
    span = f"{slider.low:g} to {slider.high:g}" if slot.kind == "SliderSlot" else f"In {folder}"
    yield Row(key, (slot.name, words.title, f"{span}, default {slider.default:g}", ""), words.icon)
    for at, modifier in enumerate(slider.modifiers):
        name, icon = _named(modifier.effect)
        whole = f"Whole at {modifier.at or slider.end:g}"
        cells = name, modifier_dialogs.KINDS[type(modifier.effect)], whole, " ".join(modifier.tags) or "All"
        yield Row((slot.name, "modifier", at), cells, icon, parent=key)
    for at, each in enumerate(slider.layers):
        name, place = each.layer.texture.name if each.layer.texture else "", each.layer.material
        cells = name, "Texture", f"On {place} of {each.slot}", " ".join(each.tags) or "All"
        yield Row((slot.name, "texture", at), cells, "image_outline", parent=key)


def _named(effect: Effect) -> tuple[str, str]:
    """With its icon."""
    if isinstance(effect, BlendShape):
        return effect.name, "vector_polyline"
    if isinstance(effect, BonePose):
        return effect.joint, "bone"
    return " and ".join(path.name for path in (effect.path, effect.robe) if path), "grid"
