"""The tags and the parameters that a config names."""

from __future__ import annotations

from collections import Counter

from tannery.errors import TanneryError
from tannery.project.plurals import counted
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import ConfigDocument
from tannery.wolfskin.hints import SuffixTagHint
from tannery.wolfskin.values import ValueType

_TYPES: dict[ValueType, tuple[str, str]] = {
    "color": ("Colour", "palette_outline"),
    "number": ("Number", "numeric"),
    "vector": ("Vector", "axis_arrow"),
    "texture": ("Texture", "image_outline"),
}


class TagsTab(RowPanel):
    def __init__(self, session: ConfigSession) -> None:
        intro = (
            "A tag exists for as long as a choice, a rule, a hint or an attribute names it. Add one there."
        )
        super().__init__(["Tag", "Belongs to", "Used by"], intro, "No tags yet.")
        self._session = session
        rename = self.button("Rename...", self._rename, "pencil_outline", "Rename it everywhere", key="F2")
        self.activated.connect(rename.click)

    def refresh(self) -> None:
        config = self._session.config
        owners = {tag: group.name for group in config.attributes.groups for tag in group.tags}
        rules = Counter(tag for rule in config.rules for tag in {rule.tag, rule.reject_tag})
        rules.update(tag for slot in config.required_enums for tag in slot.values)
        hints = Counter(tag for hint in config.hints if isinstance(hint, SuffixTagHint) for tag in hint.tags)
        rows = []
        for tag in self._session.tags:
            uses = [
                counted(found[tag], what) for found, what in ((rules, "rule"), (hints, "hint")) if found[tag]
            ]
            rows.append(Row(tag, (tag, owners.get(tag, ""), ", ".join(uses)), "tag_outline"))
        self.fill(rows)

    def _rename(self) -> None:
        old, dialog = self.current, EditDialog(self, "Rename Tag")
        name = dialog.text("Name", old, "One word. Rules, hints and attributes follow")

        def apply(draft: ConfigDocument) -> None:
            draft.rename_tag(old, new := required(name))
            self._session.note_rename("tag", old, new)

        if self._session.ask(dialog, apply):
            self.select(name.text().strip())


class ParametersTab(RowPanel):
    def __init__(self, session: ConfigSession) -> None:
        intro = "An item in a material slot gives these values, and meshes take them for their materials."
        super().__init__(["Parameter", "Type", "Material slot"], intro, "No parameters yet.")
        self._session = session
        self.offer_editing("parameter", lambda: self._ask(""), lambda: self._ask(self.current), self._remove)

    def refresh(self) -> None:
        self.fill(
            [
                Row(name, (name, _TYPES[kind][0], slot.name), _TYPES[kind][1])
                for slot in self._session.config.slots.values()
                for name, kind in slot.parameters.items()
            ]
        )

    def _home(self, parameter: str | None) -> str:
        slots = self._session.config.slots
        return next((name for name, slot in slots.items() if parameter in slot.parameters), "")

    def _ask(self, old: str) -> None:
        session, home = self._session, self._home(self.current)
        if not (slots := session.slots("MaterialSlot")):
            raise TanneryError(
                "a parameter belongs to a material slot", fix="Add one on the Slots tab first."
            )
        dialog = EditDialog(self, "Edit Parameter" if old else "Add Parameter")
        name = dialog.text("Name", old, "Meshes ask for the value by this name", "MainColor")
        title = _TYPES[session.config.parameters.get(old, "color")][0]
        kind = dialog.pick("Type", [title for title, _ in _TYPES.values()], title, "The kind of value")
        slot = dialog.pick("Material slot", slots, home, "The slot whose items give the value")

        def apply(draft: ConfigDocument) -> None:
            new, target = required(name), slot.currentText()
            if new != old and new in session.config.parameters:
                raise TanneryError(f"there is already a parameter '{new}'", fix="Choose another name.")
            if old:
                draft.rename_parameter(old, new)
                session.note_rename("parameter", old, new)
                if target != home:
                    _take_out(draft, home, new)
            present = draft.config.slots[target].parameters
            draft.change_slot(target, parameters={**present, new: list(_TYPES)[kind.currentIndex()]})

        if session.ask(dialog, apply):
            self.select(name.text().strip())

    def _remove(self) -> None:
        name = self.current
        self._session.change("Remove Parameter", lambda draft: _take_out(draft, self._home(name), name))


def _take_out(draft: ConfigDocument, slot: str, parameter: str) -> None:
    present = draft.config.slots[slot].parameters
    draft.change_slot(slot, parameters={name: kind for name, kind in present.items() if name != parameter})
