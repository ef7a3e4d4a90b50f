"""Rolling a DNA: the attributes first, then items that match them."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin.dice import Dice
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.variety.look import Look
from tannery.wolfskin.variety.outcome import Origin, Outcome, conclude
from tannery.wolfskin.variety.physique import rolled_sliders
from tannery.wolfskin.variety.search import settle
from tannery.wolfskin.variety.stock import Fixed, Stock, Values


def roll(
    stock: Stock,
    seed: int | None = None,
    *,
    fixed: Fixed | None = None,
    dna: Item | None = None,
    locked: Iterable[str] = (),
) -> Outcome:
    """`fixed` has values for attributes, enums, bools and sliders. `locked` slots stay as in `dna`."""
    given, locks = stock.checked_values(fixed or {}), stock.within(locked)
    if locks and not dna:
        raise TanneryError("there is no DNA to lock slots of", stock.config.path, fix="Name a DNA instead.")
    look = Look(stock, dna) if dna else None
    kept = _locked_values(stock, look, locks) if look else {}
    for name, value in given.items():
        if look and kept.get(name, value) != value:
            cause = f"'{name}' is locked, or set by a locked suit, so it cannot become '{value}'"
            raise TanneryError(cause, look.dna.path, fix="Unlock it, or do not set it.")
    items = {slot: item for slot, item in kept.items() if isinstance(item, Item)}
    roller = Roller(stock, seed, given, items.values())
    shown = {slot: item for slot, item in items.items() if not stock.is_folder(slot)}
    certain = kept | {name: value for name, value in given.items() if name in stock.config.slots}
    draft = settle(stock, roller.offer, certain, shown.values(), shown)
    draft.values |= rolled_sliders(stock.config, roller.seed, draft.values, roller.wanted(draft.values))
    own = {slot: value for slot, value in look.genes.items() if slot in kept} if look else {}
    return conclude(
        stock,
        draft,
        lambda slot, value: ("locked", None) if slot in kept else roller.origin(slot, value),
        roller.wanted(draft.values),
        seed=roller.seed,
        beneath=own,
        implicit=[slot for slot in kept if slot not in own],
    )


def _locked_values(stock: Stock, look: Look, locks: list[str]) -> dict[str, SlotValue | None]:
    """A lock keeps what is seen, so a suit that provides a locked slot stays, with all its parts."""
    suits = [suit for slot in locks if (suit := look.suit_over(slot))]
    slots = [slot for slot in stock.slots if slot in locks or slot in suits or look.suit_over(slot) in suits]
    look.require(slots)
    return {slot: look.own(slot) if stock.is_folder(slot) else look.values[slot] for slot in slots}


class Roller:
    """Each slot and attribute has dice of its own, so that locking one does not shake up the others."""

    def __init__(self, stock: Stock, seed: int | None, fixed: Fixed, company: Iterable[Item]) -> None:
        """The attributes are rolled to suit the items in `company`, as far as those agree."""
        self._stock = stock
        self._fixed = fixed
        self.seed = secrets.randbelow(1_000_000) if seed is None else seed
        worn = [stock.tags(piece, fixed) for item in company for piece in stock.pieces(item)]
        self._tags: dict[str, list[str]] = {}
        for name, group in stock.attributes.items():
            tags = _drawn(Dice(self.seed, "attribute", name), group.tags, group.weights)
            against = [own for own in worn if not own.isdisjoint(group.tags)]
            self._tags[name] = sorted(tags, key=lambda tag: sum(tag not in own for own in against))

    def wanted(self, values: Values) -> Values:
        """A tag for every attribute, with the enums as in `values`."""
        return {name: values.get(name) or self._fixed.get(name, tags[0]) for name, tags in self._tags.items()}

    def offer(self, slot: str, values: Values) -> Iterator[SlotValue | None]:
        """What the dice chose comes first, and what they could have chosen follows."""
        declared = self._stock.config.slots[slot]
        chance, happens = self._stock.config.attributes.chance(declared), self._happens(slot)
        if declared.kind == "EnumSlot":
            yield from self._tags[slot]
        elif declared.kind == "BoolSlot":
            yield from (happens, not happens) if 0 < chance < 100 else (happens,)
        else:
            if happens:
                yield None
            dice = Dice(self.seed, "item", slot)
            favoured = [name for name in self._tags if self._favours(slot, name)]
            for tier in self._stock.tiers(slot, self.wanted(values), favoured) if chance < 100 else ():
                while tier:
                    yield tier.pop(dice.below(len(tier)))
            yield None

    def origin(self, slot: str, value: SlotValue | None) -> tuple[Origin, Path | None]:
        if slot in self._fixed:
            return "fixed", None
        # An empty folder is no gap: the slots in it are filled one by one.
        is_gap = value is None and not self._happens(slot) and not self._stock.is_folder(slot)
        return "nothing fits" if is_gap else "rolled", None

    def _favours(self, slot: str, name: str) -> bool:
        """Not always, or an untagged item would never be rolled in a slot that has tagged ones."""
        return name in self._fixed or Dice(self.seed, "favour", slot, name).below(3) > 0

    def _happens(self, slot: str) -> bool:
        config = self._stock.config
        return Dice(self.seed, "chance", slot).below(100) < config.attributes.chance(config.slots[slot])


def _drawn(dice: Dice, tags: Sequence[str], weights: Sequence[int]) -> list[str]:
    """All that have any weight, in the order in which they are drawn."""
    left, order = list(weights), []
    while any(left):
        index = dice.pick(left)
        left[index] = 0
        order.append(tags[index])
    return order
