"""A room's edits laid over this peer's own file. It needs no room, so it can run off the lock."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tannery.errors import TanneryError
from tannery.rooms.review.shared_paths import locate
from tannery.wolfskin import ItemDocument
from tannery.wolfskin.config import EQUIPPABLE_SLOTS

ITEM_ENDINGS = (".wsk",)

# A number, a bool, an enum's value or an item's path in the project. None takes the DNA's own value away.
Setting = bool | float | str | None
Edits = Mapping[str, Setting]


@dataclass(frozen=True)
class Misfit:
    """An edit that this peer's files cannot take."""

    slot: str
    error: TanneryError


def apply_edits(document: ItemDocument, edits: Edits) -> list[Misfit]:
    """All that fit. The order is fixed, so that peers with the same file get the same text."""
    slots = document.library.snapshot().config_of(document.item).slots
    own = {each.slot: each.value for each in document.item.settings}
    waiting = {
        name: value
        for name, value in sorted(edits.items())
        if not (isinstance(value, bool | float) and type(own.get(name)) is type(value) and own[name] == value)
    }
    sliders = {
        name: value
        for name, value in waiting.items()
        if name in slots and slots[name].slider and (value is None or isinstance(value, float))
    }
    try:
        if sliders:
            document.set_sliders(sliders)
    except TanneryError:
        sliders = {}  # one by one, then
    misfits = []
    for name, value in waiting.items():
        try:
            if value is None and name not in sliders:
                document.clear_slot(name)
            elif value is not None and name not in sliders:
                is_item = name in slots and slots[name].kind in EQUIPPABLE_SLOTS
                _set(document, name, value, is_item)
        except TanneryError as error:
            misfits.append(Misfit(name, error))
    return misfits


def _set(document: ItemDocument, slot: str, value: bool | float | str, is_item: bool) -> None:
    if not is_item:
        document.set_slot(slot, value)
        return
    path = locate(document.library.project, str(value), ITEM_ENDINGS)
    if blocker := document.library.item(path).blocker:
        raise blocker.with_traceback(None)
    if not any(each.slot == slot and each.value == path for each in document.item.settings):
        document.set_slot(slot, path)
