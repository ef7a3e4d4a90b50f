"""Changing an enum or an attribute of a DNA, and keeping its look."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin.config import VERSIONED_SLOTS
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.variety.likeness import features, nearest
from tannery.wolfskin.variety.look import Look, winners
from tannery.wolfskin.variety.outcome import Origin, Outcome, conclude
from tannery.wolfskin.variety.search import settle
from tannery.wolfskin.variety.stock import Fixed, Stock, Values


def switch(stock: Stock, dna: Item, changes: Mapping[str, str]) -> Outcome:
    """`changes` has new values for enums and attributes. No dice are involved."""
    given = stock.checked_values(changes)
    for name in given:
        if name not in stock.attributes:
            kind = "slider" if name in stock.config.sliders else "bool"
            fix = "Set it in the DNA" + (
                ": what a bool hides is meant to be hidden." if kind == "bool" else "."
            )
            raise TanneryError(f"'{name}' is a {kind}, not an enum or an attribute", dna.path, fix=fix)
    look = Look(stock, dna)
    look.require(stock.slots)
    beneath = look.genes | {name: value for name, value in given.items() if name in stock.config.slots}
    if any(map(stock.is_folder, look.genes)):
        # What a suit covers has to fit too, for when the suit comes off. It may be broken until then.
        with suppress(TanneryError):
            own = tuple(setting for setting in dna.settings if not stock.is_folder(setting.slot))
            beneath = dict(switch(stock, replace(dna, settings=own), changes).genes)
    return _Switch(stock, look, given).outcome(beneath)


def stand_ins(
    stock: Stock, item: Item, before: Values, wanted: Values, around: frozenset[str] = frozenset()
) -> list[Item]:
    """What can take an item's place, the best first. An optional slot takes only something akin to it."""
    optional = stock.config.attributes.chance(stock.config.slots[item.slot]) > 0
    original = features(stock, item, before)
    return [
        found
        for tier in stock.tiers(item.slot, wanted, favoured=wanted)
        for found in nearest(stock, original, tier, wanted, around, akin=optional)
    ]


class _Switch:
    def __init__(self, stock: Stock, look: Look, changes: Fixed) -> None:
        self._stock = stock
        self._look = look
        self._changes = changes
        enums = {name: look.values[name] for name in stock.attributes if name in look.values}
        self._wanted: Values = {**enums, **changes}
        self._items = {slot: item for slot, item in look.values.items() if isinstance(item, Item)}
        self._around = frozenset(
            tag for item in self._items.values() for tag in stock.tags(item, look.values)
        )
        self._stand_ins: dict[str, list[Item]] = {}

    def outcome(self, beneath: Mapping[str, str | bool | float | Path]) -> Outcome:
        stock, look = self._stock, self._look
        switched = {slot: self._changes.get(slot, value) for slot, value in look.values.items()}
        before, after = (winners(stock.config, values) for values in (look.values, switched))
        hidden = [self._items[slot] for slot, best in before.items() if not best]
        # Suits come first, then the items that show with nothing else changed.
        wishes: dict[str, Item] = {}
        for slot in sorted(self._items, key=lambda slot: slot in after and len(after[slot]) != 1):
            item = self._items[slot] if stock.config.slots[slot].kind in VERSIONED_SLOTS else look.own(slot)
            if isinstance(item, Item) and item not in hidden and self._suits(item):
                wishes[slot] = item
        kept = {slot: value for slot, value in switched.items() if slot not in self._items}
        draft = settle(stock, self._offer, kept, hidden, wishes)
        implicit = [slot for slot in kept if slot not in look.genes and slot not in self._changes]
        return conclude(stock, draft, self._origin, self._wanted, beneath=beneath, implicit=implicit)

    def _suits(self, item: Item) -> bool:
        return not self._stock.misses(self._stock.traits(item, self._wanted), self._changes)

    def _offer(self, slot: str, _values: Values) -> Iterator[Item | None]:
        item = self._items[slot]
        missed = self._stock.misses(self._stock.traits(item, self._wanted), self._changes)
        if not missed:
            yield item
        elif any(group.name not in self._look.values for group in missed) and (
            own := self._own_beneath(slot)
        ):
            yield own  # a change of style is no time to keep a suit's look
        if slot not in self._stand_ins:
            self._stand_ins[slot] = stand_ins(
                self._stock, item, self._look.values, self._wanted, self._around
            )
        yield from filter(self._suits, self._stand_ins[slot])
        # A suit is rather taken apart, so that each of its parts can give way.
        if not self._stock.is_folder(slot):
            if not any(group.required for group in missed):
                yield item
            yield from self._stand_ins[slot]
        yield None

    def _own_beneath(self, slot: str) -> Item | None:
        """What the DNA sets under a suit's part, if that can take the part's place."""
        with suppress(TanneryError):
            if isinstance(own := self._look.own(slot), Item) and self._suits(own):
                return own
        return None

    def _origin(self, slot: str, value: SlotValue | None) -> tuple[Origin, Path | None]:
        if slot in self._changes:
            return "fixed", None
        if (
            slot not in self._items
            or value is self._items[slot]
            or (value and value is self._own_beneath(slot))
        ):
            return "kept", None
        return "nearest" if value else "nothing fits", self._items[slot].path
