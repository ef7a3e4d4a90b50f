"""Priority up the hierarchy: which value each slot of an item ends up with. Pure."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin.config import Config
from tannery.wolfskin.item import Item, Setting
from tannery.wolfskin.limits import MAX_ITEM_DEPTH

Fetch = Callable[[Path], Item]
SlotValue = str | bool | float | Item


@dataclass(frozen=True)
class Claim:
    setting: Setting
    through: tuple[Setting, ...]  # the folder settings that lead to it, the outermost first


@dataclass
class Outfit:
    """An item with all that it nests flattened. A slot that nothing sets has no entry."""

    values: dict[str, SlotValue]
    claims: dict[str, list[Claim]] = field(default_factory=dict)  # the winner first
    items: dict[Path, Item] = field(default_factory=dict)  # those that were used
    errors: list[TanneryError] = field(default_factory=list)  # each rules out solving


def flatten(config: Config, item: Item, fetch: Fetch) -> Outfit:
    """Settings are visited from the strongest down, so the first claim on a slot wins.

    An item met again has nothing left to win and is skipped, which keeps shared nesting linear.
    """
    outfit = Outfit({item.slot: item}, items={item.path: item})

    def claim_blend(owner: Item, setting: Setting, through: tuple[Setting, ...]) -> None:
        """A blend comes whole from one item, or a preset's face would mix with the DNA's own."""
        for name in config.blend_of(setting.slot):
            if name not in outfit.claims and all(other.slot != name for other in owner.settings):
                outfit.claims[name] = [Claim(replace(setting, slot=name, value=0.0, defect=None), through)]
                outfit.values[name] = 0.0

    def visit(owner: Item, through: tuple[Setting, ...]) -> None:
        for setting in sorted(owner.settings, key=lambda setting: len(config.slots[setting.slot].folders)):
            if setting.slot not in outfit.claims:
                claim_blend(owner, setting, through)
            claims = outfit.claims.setdefault(setting.slot, [])
            claims.append(Claim(setting, through))
            is_folder = config.slots[setting.slot].kind == "FolderSlot"
            if len(claims) > 1 and not is_folder:
                continue
            try:
                if is_folder:
                    _check_nesting((*through, setting))
                value = value_of(setting, config, fetch)
            except TanneryError as error:
                outfit.errors.append(error)
                continue
            outfit.values.setdefault(setting.slot, value)
            if isinstance(value, Item) and value.path not in outfit.items:
                outfit.items[value.path] = value
                visit(value, (*through, setting))

    visit(item, ())
    return outfit


def value_of(setting: Setting, config: Config, fetch: Fetch) -> SlotValue:
    """What a setting puts in its slot. Raises if that is unusable or does not belong there."""
    if setting.defect:
        raise setting.defect.with_traceback(None)
    if not isinstance(setting.value, Path):
        assert setting.value is not None
        return setting.value
    equipped = fetch(setting.value)
    if equipped.blocker:
        raise equipped.blocker.with_traceback(None)
    name = equipped.path.name
    if equipped.config != config.path:
        cause = f"'{name}' is an item of '{equipped.config}', not of '{config.path}'"
        fix = "Equip an item of the same config, or correct that item's 'config'."
    elif equipped.slot != setting.slot:
        cause = f"'{name}' is an item for the slot '{equipped.slot}', not for '{setting.slot}'"
        fix = f'Write slot="{equipped.slot}", or equip another item.'
    else:
        return equipped
    raise TanneryError(cause, setting.file, setting.line, fix)


def _check_nesting(chain: tuple[Setting, ...]) -> None:
    last = chain[-1]
    for index, first in enumerate(chain):
        if first.file == last.value:
            steps = [f"{step.file.name}:{step.line}" for step in chain[index:]]
            cause = f"the item contains itself: {' -> '.join([*steps, first.file.name])}"
            raise TanneryError(cause, first.file, first.line, "Clear one of these slots.")
    if len(chain) > MAX_ITEM_DEPTH:
        cause = f"items are nested over {MAX_ITEM_DEPTH} deep"
        raise TanneryError(cause, last.file, last.line, "Set the slots in fewer items.")
