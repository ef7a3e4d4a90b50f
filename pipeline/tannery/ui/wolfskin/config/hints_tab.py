"""The hints, and what they make of a mesh's name as it is typed."""

from __future__ import annotations

from qtpy.QtWidgets import QGroupBox, QLineEdit, QVBoxLayout

from tannery.errors import TanneryError
from tannery.gamex import SUFFIX
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.plain_words import plain
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import ConfigDocument
from tannery.wolfskin.config import EQUIPPABLE_SLOTS
from tannery.wolfskin.guessing.names import read_name
from tannery.wolfskin.guessing.slots import try_hints
from tannery.wolfskin.hints import Hint, SlotFolderHint, SlotNameHint, SuffixTagHint
from tannery.wolfskin.values import split_words

_INTRO = "Hints fill in the slot and the tags when you make items from meshes. They change no character."
_KINDS: dict[type[Hint], tuple[str, str]] = {
    SlotFolderHint: ("A folder gives the slot", "folder_outline"),
    SlotNameHint: ("A name gives the slot", "form_textbox"),
    SuffixTagHint: ("An ending gives tags", "tag_outline"),
}


class HintsTab(RowPanel):
    def __init__(self, session: ConfigSession) -> None:
        super().__init__(["A mesh that", "Gets"], _INTRO, "No hints yet.")
        self._session = session
        self.offer_editing("hint", lambda: self._ask(None), lambda: self._ask(self.current), self._remove)
        self.offer_moving(self._move, lambda step: 0 <= self.current + step < len(self.rows))
        self.trial, self.outcome = QLineEdit(), widgets.label(wrap=True)
        self.trial.setPlaceholderText("characters/Hat/Cap_F")
        self.trial.setToolTip("A mesh's folder in the project, and its name. It need not exist")
        self.trial.textChanged.connect(guarded(self._try))
        column = QVBoxLayout(box := QGroupBox("Try a mesh name"))
        column.addWidget(self.trial)
        column.addWidget(self.outcome)
        self.column.addWidget(box)

    def refresh(self) -> None:
        hints = self._session.config.hints
        self.fill([Row(at, self._cells(hint), _KINDS[type(hint)][1]) for at, hint in enumerate(hints)])
        self._try()

    def _cells(self, hint: Hint) -> tuple[str, str]:
        if isinstance(hint, SuffixTagHint):
            return f"ends in {hint.suffix}", f"the tag{'s' * (len(hint.tags) > 1)} {', '.join(hint.tags)}"
        named = [f"is named like {hint.pattern}"] if isinstance(hint, SlotNameHint) else []
        placed = [f"is in {self._session.project.relative(hint.folder)}"] if hint.folder else []
        return " and ".join(named + placed), f"the slot {hint.slot}"

    def _try(self) -> None:
        text, tone = self._verdict(self.trial.text().strip().strip('"'))
        self.outcome.setText(text)
        widgets.set_tone(self.outcome, tone)

    def _verdict(self, typed: str) -> tuple[str, theme.Tone]:
        if not typed:
            return "Type a folder and a name to see which slot and tags a mesh would get.", "muted"
        config, project = self._session.config, self._session.project
        try:
            mesh = project.resolve(typed if typed.lower().endswith(SUFFIX) else typed + SUFFIX)
            name = read_name(mesh, config)
            placement = try_hints(mesh, config, project)
        except TanneryError as error:
            return plain(error), "warning"
        rest = f"Item: {name.stem}.  Tags: {', '.join(name.tags) or 'none from its name'}."
        if not placement:
            return f"No hint gives it a slot.  {rest}", "warning"
        reason = placement.reason.partition(f" ({config.path.name}:")[0]
        return f"Slot: {placement.slot}, since {reason}.  {rest}", "good"

    def _ask(self, at: int | None) -> None:
        session, kinds = self._session, list(_KINDS)
        hint = None if at is None else session.config.hints[at]
        dialog = EditDialog(self, "Edit Hint" if hint else "Add Hint")
        titles = [title for title, _ in _KINDS.values()]
        kind = dialog.pick("Kind", titles, _KINDS[type(hint)][0] if hint else "", "What the hint goes by")
        about_folder = "With the folders in it. A name hint without one holds everywhere"
        folder = dialog.folder("Folder", getattr(hint, "folder", None), about_folder, session.project)
        pattern = dialog.text("Name", getattr(hint, "pattern", ""), "* is any text, ? any letter", "*_Shield")
        slot = dialog.pick("Slot", [], "", "The slot that such a mesh is for")
        suffix = dialog.text("Ending", getattr(hint, "suffix", ""), "How the mesh's name ends", "_F")
        tags = dialog.words("Tags", getattr(hint, "tags", ()), "With spaces between them", session.tags)

        def follow_kind(*_arguments: object) -> None:
            chosen, wanted = kinds[kind.currentIndex()], slot.currentText() or getattr(hint, "slot", "")
            fields = {SlotFolderHint: [folder, slot], SlotNameHint: [folder, pattern, slot]}
            for field in (folder, pattern, slot, suffix, tags):
                dialog.use(field, field in fields.get(chosen, [suffix, tags]))
            slot.clear()
            slot.addItems(
                session.slots("ItemSlot") if chosen is SlotNameHint else session.slots(*EQUIPPABLE_SLOTS)
            )
            slot.setCurrentIndex(slot.findText(wanted))

        def entered() -> Hint:
            if suffix.isEnabled():
                return SuffixTagHint(required(suffix), tuple(split_words(required(tags))))
            if not pattern.isEnabled():
                return SlotFolderHint(session.project.resolve(required(folder)), slot.currentText())
            within = session.project.resolve(folder.text().strip()) if folder.text().strip() else None
            return SlotNameHint(required(pattern), slot.currentText(), within)

        def apply(draft: ConfigDocument) -> None:
            if at is None:
                draft.add_hint(entered())
            elif entered() != hint:
                draft.replace_hint(at, entered())

        kind.currentIndexChanged.connect(follow_kind)
        follow_kind()
        if session.ask(dialog, apply) and at is None:
            self.select(len(self.rows) - 1)

    def _remove(self) -> None:
        at = self.current
        self._session.change("Remove Hint", lambda draft: draft.remove_hint(at))

    def _move(self, step: int) -> None:
        at = self.current
        self._session.change(
            "Move Hint", lambda draft: draft.move_hint(at, at + step), lambda: self.select(at + step)
        )
