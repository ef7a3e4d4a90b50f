"""Adding and changing sliders and archetypes."""

from __future__ import annotations

from qtpy.QtWidgets import QComboBox, QWidget

from tannery.character import shape_names
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.ui.tick_list import TickList
from tannery.ui.waiting import wait_for
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.fields import Decimal
from tannery.ui.wolfskin.plain_words import SLOT_KINDS
from tannery.wolfskin import ConfigDocument
from tannery.wolfskin.config import SLIDER_SLOTS, Slot
from tannery.wolfskin.shaping import Slider


def names_in(session: ConfigSession, slots: list[str] | None = None) -> shape_names.Names:
    """Of the skin, unless `slots` are given."""
    config, library = session.config, session.page.document.library
    chosen = slots or [name for name, slot in config.slots.items() if slot.skin]
    if config.blocker or not chosen:
        return shape_names.Names()
    return wait_for("Reading the meshes", lambda: shape_names.names_in_slots(library, config, chosen))


def ask_slider(parent: QWidget, session: ConfigSession, slot: Slot | None, near: Slot | None) -> str | None:
    """Its name, or None after Cancel. A new one starts out as the kind of `near`, and beside it."""
    old = (slot and slot.slider) or Slider()
    dialog = EditDialog(parent, "Edit Slider" if slot else "Add Slider")
    name = dialog.text("Name", slot.name if slot else "", "As DNAs show it", "Weight")
    kind, folder = _kind_and_folder(dialog, session, near)
    low = dialog.add("From", Decimal(old.low), "The lowest value. At 0 the body is as it was modelled")
    high = dialog.add("To", Decimal(old.high), "The highest value")
    default = dialog.add("Default", Decimal(old.default), "For a DNA that does not set it")
    kind.setEnabled(not slot)

    def follow_kind(*_arguments: object) -> None:
        for field in (low, high):
            dialog.use(field, SLIDER_SLOTS[kind.currentIndex()] == "SliderSlot")

    def apply(draft: ConfigDocument) -> None:
        new, home = required(name), _made_folder(draft, folder)
        if not slot:
            draft.add_slot(SLIDER_SLOTS[kind.currentIndex()], new, home)
        else:
            draft.rename_slot(slot.name, new)
            session.note_rename("slot", slot.name, new)
            if home != slot.folders[-1]:
                draft.move_slot(new, home)
        least, most = (low.value(), high.value()) if low.isEnabled() else (old.low, old.high)
        if (least, most, rest := default.value()) != (old.low, old.high, old.default):
            # A default that was not touched moves with the ends.
            rest = min(max(rest, least), most) if rest == old.default else rest
            draft.change_slider(new, low=least, high=most, default=rest)

    kind.currentIndexChanged.connect(follow_kind)
    follow_kind()
    return name.text().strip() if session.ask(dialog, apply) else None


def ask_shapes(parent: QWidget, session: ConfigSession) -> None:
    if not any(slot.skin for slot in session.config.slots.values()):
        raise TanneryError("no slot is the body", fix="On the Slots tab, edit the body's and tick Is skin.")
    found = names_in(session).shapes
    if not (free := shape_names.undriven(session.config, found)):
        notify("info", "Each blend shape has a slider." if found else "The skin's items have no blend shape.")
        return
    intro = "These blend shapes of the skin have no slider yet."
    dialog = EditDialog(parent, "Add Sliders from the Body", intro, "Add")
    shapes = dialog.add("Shapes", TickList(), "Each ticked one gets a slider of its name")
    shapes.offer(free, ticked=True)
    kind, folder = _kind_and_folder(dialog, session, None)

    def apply(draft: ConfigDocument) -> None:
        if not shapes.ticked:
            raise TanneryError("no shape is ticked", fix="Tick some.")
        home = _made_folder(draft, folder)
        shape_names.add_sliders(draft, shapes.ticked, SLIDER_SLOTS[kind.currentIndex()], home)

    session.ask(dialog, apply)


def _kind_and_folder(
    dialog: EditDialog, session: ConfigSession, near: Slot | None
) -> tuple[QComboBox, QComboBox]:
    kinds = [SLOT_KINDS[kind] for kind in SLIDER_SLOTS]
    about = "\n".join(f"{words.title}: {words.purpose}" for words in kinds)
    kind = dialog.pick(
        "Kind", (each.title for each in kinds), SLOT_KINDS[near.kind].title if near else "", about
    )
    about = "Pick one, or type a new one. An item for the folder is a preset"
    return kind, dialog.offer(
        "In folder", session.slots("FolderSlot"), near.folders[-1] if near else None, about
    )


def _made_folder(draft: ConfigDocument, field: QComboBox) -> str:
    if (name := required(field)) not in draft.config.slots:
        draft.add_slot("FolderSlot", name)
    return name
