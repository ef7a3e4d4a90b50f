"""A space's choices as a circuit: what ends up in each slot once the folders have had their say.

Options that affect other slots alike form one group, and the circuit only chooses among groups.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass

from tannery.wolfskin.dna import Space
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import Fetch, SlotValue, flatten
from tannery.wolfskin.proving.circuit import FALSE, TRUE, Circuit, Wire
from tannery.wolfskin.rules import with_defaults

# What the rules can see of an item from other slots. Folders are only ever seen to be filled.
Outward = Callable[[Item], Hashable]
Choice = dict[str, SlotValue]


@dataclass(frozen=True)
class Way:
    """While `wire` is true, a DNA may set `slot` to `option`, and an item then holds its own slot."""

    wire: Wire
    slot: str
    option: SlotValue


@dataclass(frozen=True)
class _Group:
    wire: Wire
    options: list[SlotValue]


@dataclass(frozen=True)
class _Picker:
    """Each digit halves the groups that are left."""

    is_set: Wire
    digits: list[Wire]
    groups: list[_Group]

    def picked(self, is_on: Callable[[Wire], bool]) -> SlotValue | None:
        if not is_on(self.is_set):
            return None
        groups = self.groups
        for digit in self.digits:
            if len(groups) > 1:
                groups = groups[len(groups) // 2 :] if is_on(digit) else groups[: len(groups) // 2]
        return groups[0].options[0]


class Choices:
    def __init__(self, circuit: Circuit, space: Space, fetch: Fetch, outward: Outward, drawn: bool) -> None:
        """A DNA that is `drawn` from a generator leaves an overridden folder slot unset."""
        self._circuit, self._config, self._outward = circuit, space.config, outward
        self._defaults = with_defaults(space.config, {})
        self._contents: dict[SlotValue, Mapping[str, SlotValue]] = {
            # No rule reads a slider, so presets that differ only in those are one group.
            option: {
                name: value
                for name, value in flatten(space.config, option, fetch).values.items()
                if name not in space.config.sliders
            }
            for slot, options in space.options.items()
            if space.config.slots[slot].kind == "FolderSlot"
            for option in options
            if isinstance(option, Item)
        }
        self._pickers: dict[str, _Picker] = {}
        for name, declared in self._config.slots.items():
            is_open = -self._is_overridden(name) if drawn and declared.kind == "FolderSlot" else TRUE
            self._pickers[name] = self._picker(name, space.options.get(name, ()), is_open)
        self.ways: dict[Item, list[Way]] = {}  # by item; a direct one comes last
        self.holds: dict[str, dict[Hashable, Wire]] = {}  # by slot and by what the rules see of its value
        for slot in self._config.slots:
            self._settle(slot)
        self._optional = [picker.is_set for picker in self._pickers.values() if abs(picker.is_set) != TRUE]
        self._over: list[list[Wire]] = []
        self._smallest: dict[tuple[Wire, ...], tuple[Choice, Wire]] = {}

    def is_filled(self, slot: str) -> Wire:
        return TRUE if slot == self._config.top else self._circuit.any_of(self.holds[slot].values())

    def has_value(self, slot: str, value: str | bool) -> Wire:
        unset = -self.is_filled(slot) if value == self._defaults[slot] else FALSE
        return self._circuit.any_of([unset, self.holds[slot].get(value, FALSE)])

    def wears(self, item: Item) -> Wire:
        return self._circuit.any_of(way.wire for way in self.ways[item])

    def smallest_with(self, item: Item, condition: Wire) -> Choice:
        """A DNA that sets the fewest slots, among those in which the item meets the condition. One must."""
        ways = {way.wire: way for way in self.ways[item]}
        if (key := (condition, *ways)) not in self._smallest:
            goal = self._circuit.all_of([self.wears(item), condition])
            limits = map(self._sets_over, range(len(self._optional) + 1))
            is_on = next(filter(None, (self._circuit.example(goal, -over) for over in limits)))
            picks = {slot: picker.picked(is_on) for slot, picker in self._pickers.items()}
            choice = {slot: pick for slot, pick in picks.items() if pick is not None}
            self._smallest[key] = choice, next(filter(is_on, ways))
        choice, taken = self._smallest[key]
        return choice | {ways[taken].slot: ways[taken].option}

    def _sets_over(self, count: int) -> Wire:
        """Whether more than `count` optional slots are set. `_over[n][i]` counts the first i of them."""
        while len(self._over) <= count:
            one_fewer = self._over[-1] if self._over else [TRUE] * len(self._optional)
            row = [FALSE]
            for is_set, before in zip(self._optional, one_fewer, strict=False):
                row.append(self._circuit.any_of([row[-1], self._circuit.all_of([before, is_set])]))
            self._over.append(row)
        return self._over[count][-1]

    def _seen(self, value: SlotValue) -> Hashable:
        return self._outward(value) if isinstance(value, Item) else value

    def _is_overridden(self, slot: str) -> Wire:
        return self._circuit.any_of(
            group.wire
            for folder in self._config.slots[slot].folders
            for group in self._pickers[folder].groups
            if slot in self._contents[group.options[0]]
        )

    def _picker(self, slot: str, options: tuple[SlotValue | None, ...], is_open: Wire) -> _Picker:
        alike: dict[Hashable, list[SlotValue]] = {}
        can_be_unset = not options
        for option in options:
            if option is None or option == self._defaults.get(slot):
                can_be_unset = True
            else:
                contents = self._contents_of(slot, option).items()
                key = frozenset((name, self._seen(value)) for name, value in contents)
                alike.setdefault(key, []).append(option)
        is_chosen = FALSE if not alike else self._circuit.input() if can_be_unset else TRUE
        is_set = self._circuit.all_of([is_open, is_chosen])
        digits = [self._circuit.input() for _ in range(max(len(alike) - 1, 0).bit_length())]
        wires = self._halves(is_set, digits, len(alike))
        return _Picker(is_set, digits, list(map(_Group, wires, alike.values())))

    def _halves(self, reached: Wire, digits: list[Wire], count: int) -> Iterator[Wire]:
        if count < 2:
            yield reached
            return
        for side, share in ((-digits[0], count // 2), (digits[0], count - count // 2)):
            yield from self._halves(self._circuit.all_of([reached, side]), digits[1:], share)

    def _contents_of(self, slot: str, option: SlotValue) -> Mapping[str, SlotValue]:
        return self._contents.get(option, {slot: option})

    def _settle(self, slot: str) -> None:
        """The highest folder that provides a value wins, and the slot's own choice comes last."""
        circuit, still_open = self._circuit, TRUE
        wires: dict[Hashable, list[Wire]] = {}
        for source in (*self._config.slots[slot].folders, slot):
            providers = []
            for group in self._pickers[source].groups:
                if slot not in (contents := self._contents_of(source, group.options[0])):
                    continue
                providers.append(group.wire)
                wins = circuit.all_of([still_open, group.wire])
                wires.setdefault(self._seen(contents[slot]), []).append(wins)
                for option in group.options:
                    if isinstance(value := self._contents_of(source, option)[slot], Item):
                        self.ways.setdefault(value, []).append(Way(wins, source, option))
            still_open = circuit.all_of([still_open, -circuit.any_of(providers)])
        self.holds[slot] = {seen: circuit.any_of(alike) for seen, alike in wires.items()}
