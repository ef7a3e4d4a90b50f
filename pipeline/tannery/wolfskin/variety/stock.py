"""A config's items, sorted by their tags for randomising."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from tannery.errors import TanneryError, suggest
from tannery.project.paths import PathLike
from tannery.project.tracking import Track, untracked
from tannery.wolfskin.attributes import Attribute
from tannery.wolfskin.catalog import read_catalog
from tannery.wolfskin.config import VERSIONED_SLOTS, Config, Rule
from tannery.wolfskin.item import Item, Version
from tannery.wolfskin.library import Library
from tannery.wolfskin.priority import SlotValue, flatten
from tannery.wolfskin.values import parse_numbers, setting_text

# By slot, and by attribute where those are included. None is an empty slot.
Values = Mapping[str, SlotValue | None]
# What a user asks for, by attribute or slot.
Fixed = Mapping[str, str | bool | float]
# The attribute tags of each part of an item. Only a suit has more than one part.
Traits = frozenset[frozenset[str]]


class Stock:
    """The items as they were when it was made. Keep it for many rolls, and make another when files change.

    A suit is an item for a folder slot.
    """

    def __init__(self, library: Library, config: PathLike, track: Track = untracked) -> None:
        read = library.config(config)
        if blocker := read.blocker or read.attributes.blocker:
            raise blocker.with_traceback(None)
        self.library = library
        self.catalog = read_catalog(library.snapshot(), read, library.project.root, track)
        self.config = self.catalog.config
        self.attributes = {group.name: group for group in self.config.attributes.groups}
        self.rejecting: dict[str, list[tuple[int, Rule]]] = {name: [] for name in self.config.slots}
        for index, rule in enumerate(self.config.rules):
            if rule.reject_slot:
                self.rejecting[rule.reject_slot].append((index, rule))
        self.order = _deciding_order(self.config, self.rejecting)
        self.slots = [*self.order, *self.config.sliders]
        self.attribute_tags = frozenset(self.config.attributes.tag_lines)
        self.enum_tags = frozenset(value for slot in self.config.slots.values() for value in slot.values)
        self.rule_tags = frozenset(tag for rule in self.config.rules for tag in (rule.tag, rule.reject_tag))
        self._by_path = {item.path: item for items in self.catalog.items.values() for item in items}
        self._parts: dict[Item, dict[str, SlotValue]] = {}
        self._shelves: dict[tuple[object, ...], dict[Traits, list[Item]]] = {}

    def fetch(self, path: Path) -> Item:
        if path not in self._by_path:
            self._by_path[path] = self.library.item(path)
        return self._by_path[path]

    def is_folder(self, slot: str) -> bool:
        return self.config.slots[slot].kind == "FolderSlot"

    def parts(self, value: SlotValue | None) -> Mapping[str, SlotValue]:
        """What a suit puts in the slots below it. Anything else has none."""
        if not isinstance(value, Item) or not value.settings:
            return {}
        if value not in self._parts:
            self._parts[value] = flatten(self.config, value, self.fetch).values
            del self._parts[value][value.slot]
        return self._parts[value]

    def pieces(self, item: Item) -> list[Item]:
        """A suit's mesh and material items, or else the item itself."""
        inside = self.parts(item).values() if self.is_folder(item.slot) else (item,)
        return [part for part in inside if isinstance(part, Item) and not self.is_folder(part.slot)]

    def versions(self, item: Item, values: Values) -> list[Version]:
        """Those that the required enums leave. An enum that `values` lacks leaves all."""
        versions = [version for piece in self.pieces(item) for version in piece.versions]
        for enum in self.config.required_enums:
            if value := values.get(enum.name):
                exempt = self.attributes[enum.name].tag_set.isdisjoint
                versions = [v for v in versions if value in v.tags or (not v.mesh and exempt(v.tags))]
        return versions

    def tags(self, item: Item, values: Values) -> frozenset[str]:
        return frozenset(tag for version in self.versions(item, values) for tag in version.tags)

    def traits(self, item: Item, values: Values) -> Traits:
        return frozenset(self.tags(piece, values) & self.attribute_tags for piece in self.pieces(item))

    def misses(self, traits: Traits, wanted: Values) -> list[Attribute]:
        """The attributes that an item goes against. With no tag of an attribute, it suits them all."""
        return [
            group
            for name, group in self.attributes.items()
            if name in wanted
            and any(wanted[name] not in part and not group.tag_set.isdisjoint(part) for part in traits)
        ]

    def tiers(self, slot: str, wanted: Values, favoured: Container[str] = ()) -> list[list[Item]]:
        """The items that drop no tag, then those that drop the least important one, and so on.

        Among equals, those that carry the tag of a `favoured` attribute come before those that only suit it.
        """
        # Most items are for every value of an enum, and should not lose to the few that name one.
        sought = [
            wanted[name] for name in self.attributes if name in favoured and name not in self.config.slots
        ]
        tiers: dict[tuple[bool, ...], list[Item]] = {}
        for traits, items in self._shelf(slot, wanted).items():
            missed = {group.name for group in self.misses(traits, wanted)}
            if not any(self.attributes[name].required for name in missed):
                lacking = (all(tag not in part for part in traits) for tag in sought)
                tiers.setdefault((*(name in missed for name in self.attributes), *lacking), []).extend(items)
        return [tiers[rank] for rank in sorted(tiers)]

    def _shelf(self, slot: str, values: Values) -> dict[Traits, list[Item]]:
        key = (slot, *(values[enum.name] for enum in self.config.required_enums))
        if key not in self._shelves:
            shelf: dict[Traits, list[Item]] = {}
            for item in self.catalog.items[slot]:
                if all(self.versions(piece, values) for piece in self.pieces(item)):
                    shelf.setdefault(self.traits(item, values), []).append(item)
            self._shelves[key] = shelf
        return self._shelves[key]

    def checked_values(self, given: Fixed) -> dict[str, str | bool | float]:
        """A user's values for attributes, enums, bools and sliders."""
        bools = [name for name, slot in self.config.slots.items() if slot.kind == "BoolSlot"]
        checked: dict[str, str | bool | float] = {}
        for name, value in given.items():
            if name in self.config.sliders:
                checked = dict.fromkeys(self.config.blend_of(name), 0.0) | checked
                checked[name] = self._checked_number(name, value)
                continue
            if name not in bools and name not in self.attributes:
                cause = f"there is no attribute, enum, bool or slider '{name}'"
                raise TanneryError(
                    cause,
                    self.config.path,
                    fix=suggest(name, [*self.attributes, *bools, *self.config.sliders]),
                )
            known = ("true", "false") if name in bools else self.attributes[name].tags
            text = str(value).lower() if name in bools else str(value)
            if text not in known:
                cause = f"'{value}' is not a value of '{name}'"
                raise TanneryError(cause, self.config.path, fix=suggest(text, known))
            checked[name] = text == "true" if name in bools else text
        return checked

    def _checked_number(self, name: str, value: str | bool | float) -> float:
        slider = self.config.sliders[name]
        with suppress(TanneryError):
            if slider.low <= (number := parse_numbers(setting_text(value), (1,))[0]) <= slider.high:
                return number
        fix = f"Give a number from {slider.low:g} to {slider.high:g}."
        raise TanneryError(f"'{value}' is not a value of '{name}'", self.config.path, fix=fix)

    def within(self, names: Iterable[str]) -> list[str]:
        """These slots, and all in the folders among them. An archetype stands for its whole blend."""
        slots, chosen = self.config.slots, []
        for name in [names] if isinstance(names, str) else names:
            if name not in slots:
                raise TanneryError(f"there is no slot '{name}'", self.config.path, fix=suggest(name, slots))
            chosen.append(slots[name])
        chosen += [slots[other] for slot in chosen for other in self.config.blend_of(slot.name)]
        return [name for name in self.slots if any(map(slots[name].is_within, chosen))]


def _deciding_order(config: Config, rejecting: Mapping[str, list[tuple[int, Rule]]]) -> list[str]:
    """Enums, bools, folders from the top down, then each other slot after those that can reject in it."""
    kinds = ("EnumSlot", "BoolSlot", "FolderSlot")
    order = [name for kind in kinds for name, slot in config.slots.items() if slot.kind == kind]
    left = dict.fromkeys(name for name, slot in config.slots.items() if slot.kind in VERSIONED_SLOTS)
    while left:
        free = [
            name
            for name in left
            if not any(rule.slot in left and rule.slot != name for _index, rule in rejecting[name])
        ]
        for name in free or [next(iter(left))]:
            order.append(name)
            del left[name]
    order.remove(config.top)
    return order
