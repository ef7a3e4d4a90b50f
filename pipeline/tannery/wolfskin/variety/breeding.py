"""A child of two DNAs. It inherits the slots that the config names, and the rest is rolled."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tannery.wolfskin.attributes import Inheritance
from tannery.wolfskin.dice import Dice
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.variety.likeness import between, distance, features
from tannery.wolfskin.variety.look import Look
from tannery.wolfskin.variety.outcome import Origin, Outcome, conclude
from tannery.wolfskin.variety.physique import inherited_sliders, rolled_sliders
from tannery.wolfskin.variety.rolling import Roller
from tannery.wolfskin.variety.search import settle
from tannery.wolfskin.variety.stock import Fixed, Stock, Values
from tannery.wolfskin.variety.switching import stand_ins

_BLEND_STEPS = 64


@dataclass(frozen=True)
class _Allele:
    """What one parent has to pass on for a slot."""

    parent: Look
    value: SlotValue | None


def breed(
    stock: Stock,
    first: Item,
    second: Item,
    seed: int | None = None,
    *,
    fixed: Fixed | None = None,
) -> Outcome:
    """`fixed` has values for attributes, enums, bools and sliders, which beat what would be inherited."""
    parents = Look(stock, first), Look(stock, second)
    return _Child(stock, parents, seed, stock.checked_values(fixed or {})).outcome()


class _Child:
    def __init__(self, stock: Stock, parents: tuple[Look, Look], seed: int | None, fixed: Fixed) -> None:
        self._stock = stock
        self._inherited = {n: how for n, how in stock.config.attributes.inherited.items() if n not in fixed}
        unbiased = Roller(stock, seed, fixed, ())
        self._seed = unbiased.seed
        drawn = {
            slot: self._draw(slot, how, parents)
            for slot, how in self._inherited.items()
            if slot not in stock.config.sliders
        }
        self._alleles = {slot: alleles for slot, alleles in drawn.items() if alleles}
        leading = {slot: alleles[0].value for slot, alleles in self._alleles.items()}
        # Enums are settled before any item has a say, or a father's beard would make every child a boy.
        self._kept = {n: v for n, v in {**unbiased.wanted({}), **fixed}.items() if n in stock.config.slots}
        self._kept |= {slot: value for slot, value in leading.items() if isinstance(value, str | bool)}
        for parent in parents:
            parent.require(stock.config.sliders)
        self._sliders = inherited_sliders(
            stock.config, self._seed, parents[0].values, parents[1].values, fixed
        )
        self._kept |= self._sliders
        items = [value for value in leading.values() if isinstance(value, Item)]
        self._roller = Roller(stock, self._seed, fixed, items)
        self._wanted = self._roller.wanted(self._kept)
        self._heirlooms = {
            slot: self._passed_on(slot) for slot in stock.order if slot in leading and slot not in self._kept
        }

    def outcome(self) -> Outcome:
        wishes = {slot: options[0] for slot, options in self._heirlooms.items() if options}
        draft = settle(self._stock, self._offer, self._kept, (), wishes)
        draft.values |= rolled_sliders(self._stock.config, self._seed, draft.values, self._wanted)
        return conclude(self._stock, draft, self._origin, self._wanted, seed=self._seed)

    def _draw(self, slot: str, how: Inheritance, parents: tuple[Look, Look]) -> list[_Allele]:
        """The chosen parent's first, or none for a mutation. What is under a suit beats the suit."""
        for parent in parents:
            parent.require([slot])
        alleles = [_Allele(p, p.values[slot] if (own := p.own(slot)) is None else own) for p in parents]
        if Dice(self._seed, "mutation", slot).below(100) < how.mutation:
            return []
        return alleles[::-1] if Dice(self._seed, "parent", slot).below(2) else alleles

    def _passed_on(self, slot: str) -> list[Item | None]:
        """Those that can go with the child's enums and required attributes, the best first."""
        values = [allele.value for allele in self._alleles[slot]]
        options = [value for value in values if isinstance(value, Item) or value is None]
        if self._inherited[slot].blend and all(options):
            options = [*self._blends(slot), *options]
        return [option for option in options if option is None or self._fits(option)]

    def _blends(self, slot: str) -> list[Item]:
        """The item nearest to a point between the parents', at most halfway from the chosen one."""
        stock, wanted = self._stock, self._wanted
        items = [(a.value, a.parent.values) for a in self._alleles[slot] if isinstance(a.value, Item)]
        near, far = (features(stock, item, values).parameters for item, values in items)
        share = Dice(self._seed, "blend", slot).below(_BLEND_STEPS) / (2 * _BLEND_STEPS)
        point = between(near, far, share)
        candidates = [item for item, _values in items if self._fits(item)]
        candidates += [item for tier in stock.tiers(slot, wanted) for item in tier]
        return sorted(candidates, key=lambda item: distance(point, features(stock, item, wanted).parameters))[
            :1
        ]

    def _fits(self, item: Item) -> bool:
        missed = self._stock.misses(self._stock.traits(item, self._wanted), self._wanted)
        return bool(self._stock.versions(item, self._wanted)) and not any(group.required for group in missed)

    def _offer(self, slot: str, values: Values) -> Iterator[SlotValue | None]:
        if slot not in self._heirlooms:
            yield from self._roller.offer(slot, values)
            return
        yield from self._heirlooms[slot]
        for allele in self._alleles[slot]:
            if isinstance(allele.value, Item):
                yield from stand_ins(self._stock, allele.value, allele.parent.values, self._wanted)
        yield None

    def _origin(self, slot: str, value: SlotValue | None) -> tuple[Origin, Path | None]:
        if slot in self._sliders:
            return "blended", None
        if slot not in self._alleles:
            return ("mutated", None) if slot in self._inherited else self._roller.origin(slot, value)
        for allele in self._alleles[slot]:
            if allele.value == value:
                return "inherited", allele.parent.dna.path
        if value in self._heirlooms[slot]:
            return "blended", None
        lost = next(allele.value for allele in self._alleles[slot] if isinstance(allele.value, Item))
        return "nearest" if value else "nothing fits", lost.path
