"""Drawing different, solvable DNAs from a generator, without listing the ones that it allows.

A DNA is a path through a tree with a level for each slot. Only the paths taken so far exist, and each node
knows how much of its weight is spent, so a draw never repeats, however little is left. A DNA that does not
solve leaves a ban on just the slots and tags that caused it, which spares all that would fail alike.
Sliders have dice of their own. Once the tree is spent it starts afresh, and they tell the DNAs apart.
All arithmetic here is whole, so a seed means the same on every platform.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin import solver
from tannery.wolfskin.blending import slider_values, suits
from tannery.wolfskin.config import VERSIONED_SLOTS, Config
from tannery.wolfskin.dice import Dice
from tannery.wolfskin.dna import Genes, dna_item, genes_of
from tannery.wolfskin.generator import Choice, Generator
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import Fetch, SlotValue, flatten
from tannery.wolfskin.rules import best, run_rules, with_defaults

# Whether any DNA solves is as hard as SAT, so the search for the next one has to end somewhere.
MAX_SETBACKS = 20_000
# So many twins in a row show that the sliders have nothing new to give.
_MOST_TWINS = 200

# A slot's value. An item goes by its path, since reading it again makes another object.
_Key = str | bool | float | Path | None


@dataclass
class _Node:
    weight: int = 1  # of the choice that leads here
    spent: int = 0
    children: dict[_Key, _Node] = field(default_factory=dict)


@dataclass
class _Level:
    slot: str
    choices: dict[_Key, Choice]
    weights: dict[_Key, int]
    is_set: bool  # or else its one choice is the default, which a DNA need not state
    overriders: set[int]  # the levels whose choice may override this one
    whole: int = 1  # the weight of an unspent node below this level
    # The kinds of value that are banned here: by some earlier levels, and then by the kinds at those.
    bans: dict[tuple[int, ...], dict[tuple[Hashable, ...], set[Hashable]]] = field(default_factory=dict)

    def open_to(self, overrides: Mapping[str, SlotValue]) -> dict[_Key, int]:
        if self.slot in overrides:
            return {_key(overrides[self.slot]): sum(self.weights.values())}
        return self.weights


class Drawing:
    """Two DNAs are the same if every slot ends up with the same value, once folders have had their say."""

    def __init__(self, generator: Generator, seed: int | str, fetch: Fetch, root: Path) -> None:
        self.failure: TanneryError | None = None  # why the first DNA that was passed over does not solve
        self._generator, self._config, self._fetch, self._folder = generator, generator.config, fetch, root
        self._dice = Dice("generator", seed)
        self._seed = seed
        self._known: set[Hashable] = set()  # only in a config with sliders
        self._twins = 0  # since the last new DNA
        self._may_repeat = False  # whether a DNA that solves has come up in this round
        self._levels = _levels(generator)
        self._depths = {level.slot: depth for depth, level in enumerate(self._levels)}
        self._whole = 1
        for level in reversed(self._levels):
            level.whole = self._whole
            self._whole *= sum(level.weights.values())
        self._root = _Node()
        self._kind = functools.cache(functools.partial(_kind, self._config, fetch))

    @property
    def exhausted(self) -> bool:
        goes_on = self._may_repeat and self._twins < _MOST_TWINS and self._generator.ranges.vary
        return self._root.spent == self._whole and not goes_on

    def avoid(self, dna: Item) -> None:
        """It will not be drawn. One that the generator could not have made changes nothing."""
        if (outfit := flatten(self._config, dna, self._fetch)).errors:
            return
        values = with_defaults(self._config, outfit.values)
        if self._config.sliders:
            self._known.add(self._identity(values))
            self._may_repeat = True
        nodes = [self._root]
        overrides: dict[str, SlotValue] = {}
        for level in self._levels:
            key, weights = _key(values.get(level.slot)), level.open_to(overrides)
            if key not in weights:
                return
            nodes.append(nodes[-1].children.setdefault(key, _Node(weights[key])))
            if level.slot not in overrides:
                overrides = {**level.choices[key].overrides, **overrides}
        self._spend(nodes)

    def draw(self) -> Genes | None:
        """None if no more exist, in which case it is `exhausted`, or if the search gave up."""
        for _ in range(MAX_SETBACKS):
            if self.exhausted:
                break
            if self._root.spent == self._whole:
                self._root, self._may_repeat = _Node(), False
            genes = self._attempt()
            if genes is not None and self._config.sliders:
                genes = self._with_sliders(genes)
            if genes is not None:
                return genes
        return None

    def _with_sliders(self, genes: Genes) -> Genes | None:
        """None for a DNA that is known already."""
        self._may_repeat = True
        config, values = self._config, self._values(genes)
        shown = (one for candidates in run_rules(config, values).values() for one in best(candidates))
        tags = {tag for one in shown for tag in one.version.tags}
        # Counting the known DNAs keeps a list that is extended with one seed from repeating its faces.
        seed = self._seed, len(self._known), self._twins
        drawn = self._generator.ranges.draw(config, lambda needed: suits(config, needed, values, tags), *seed)
        whole: Genes = {**genes, **drawn}
        if (identity := self._identity(self._values(whole))) in self._known:
            self._twins += 1
            return None
        self._known.add(identity)
        self._twins = 0
        return whole

    def _values(self, genes: Genes) -> dict[str, SlotValue]:
        dna = dna_item(self._config, genes, self._generator.path)
        return with_defaults(self._config, flatten(self._config, dna, self._fetch).values)

    def _identity(self, values: Mapping[str, SlotValue]) -> Hashable:
        numbers = (round(number, 9) for number in slider_values(self._config, values).values())
        return *(_key(values.get(level.slot)) for level in self._levels), *numbers

    def _attempt(self) -> Genes | None:
        nodes = [self._root]
        keys: list[_Key] = []
        chosen: dict[str, SlotValue | None] = {}
        overrides: dict[str, SlotValue] = {}
        for level in self._levels:
            weights = level.open_to(overrides)
            left = self._left(level, weights, nodes, keys)
            if not left:
                return None
            keys.append(key := self._pick(left))
            nodes.append(nodes[-1].children.setdefault(key, _Node(weights[key])))
            if level.slot not in overrides:
                overrides = {**level.choices[key].overrides, **overrides}
            elif self._config.slots[level.slot].kind == "FolderSlot":
                continue  # an overridden folder item would still fill slots, and so make twins
            else:
                key = self._pick(level.weights)  # what shows once the folder's item is taken off
            if level.is_set:
                chosen[level.slot] = level.choices[key].value
        self._spend(nodes)
        genes = genes_of(chosen)
        return genes if self._solves(genes, keys) else None

    def _left(
        self, level: _Level, weights: Mapping[_Key, int], nodes: list[_Node], keys: list[_Key]
    ) -> dict[_Key, int]:
        """The weight that each value still has. If none has any, no draw comes this way again."""
        causes: dict[Hashable, tuple[int, ...]] = {}
        kinds = list(map(self._kind, keys))
        for depths, bans in sorted(level.bans.items(), key=lambda entry: -len(entry[0])):
            causes |= dict.fromkeys(bans.get(tuple(kinds[depth] for depth in depths), ()), depths)
        children = nodes[-1].children
        left = {
            key: weight * unspent
            for key, weight in weights.items()
            if self._kind(key) not in causes
            and (unspent := level.whole - (children[key].spent if key in children else 0))
        }
        if not left:
            self._spend(nodes)
            if all(self._kind(key) in causes for key in weights):
                self._ban(level.overriders.union(*(causes[self._kind(key)] for key in weights)), keys)
        return left

    def _pick(self, weights: Mapping[_Key, int]) -> _Key:
        return list(weights)[self._dice.pick(list(weights.values())) if len(weights) > 1 else 0]

    def _spend(self, nodes: list[_Node]) -> None:
        """All that is left below the last node of a path."""
        amount = (self._levels[len(nodes) - 2].whole if len(nodes) > 1 else self._whole) - nodes[-1].spent
        for node in reversed(nodes):
            node.spent += amount
            amount *= node.weight

    def _ban(self, depths: Collection[int], keys: list[_Key]) -> None:
        if not depths:
            self._spend([self._root])
            return
        *earlier, last = sorted(depths)
        bans = self._levels[last].bans.setdefault(tuple(earlier), {})
        kinds = list(map(self._kind, keys))
        bans.setdefault(tuple(kinds[depth] for depth in earlier), set()).add(kinds[last])

    def _solves(self, genes: Genes, keys: list[_Key]) -> bool:
        dna = dna_item(self._config, genes, self._generator.path)
        try:
            solver.solve(self._config, dna, self._fetch, self._folder)
        except TanneryError as error:
            self.failure = self.failure or error
            values = flatten(self._config, dna, self._fetch).values
            for slot in _failing_slots(self._config, values):
                deciding = _deciding_slots(self._config, values, slot)
                self._ban([self._depths[name] for name in deciding if name in self._depths], keys)
            return False
        return True


def _key(value: SlotValue | None) -> _Key:
    return value.path if isinstance(value, Item) else value


def _kind(config: Config, fetch: Fetch, key: _Key) -> Hashable:
    """The same for values of a slot that no rule can tell apart, so that one ban covers them all."""
    if not isinstance(key, Path) or config.slots[(item := fetch(key)).slot].kind not in VERSIONED_SLOTS:
        return key
    telling = {tag for rule in config.rules for tag in (rule.tag, rule.reject_tag)}
    telling.update(value for slot in config.required_enums for value in slot.values)
    return tuple((frozenset(telling & set(version.tags)), bool(version.defect)) for version in item.versions)


def _levels(generator: Generator) -> list[_Level]:
    """In the config's order, so a folder comes before what it holds."""
    config, drawable = generator.config, generator.drawable
    defaults = with_defaults(config, {})
    levels: list[_Level] = []
    overridable: dict[int, set[str]] = {}
    for slot in (slot for slot in list(config.slots.values())[1:] if not slot.slider):
        found = drawable.get(slot.name) or (Choice(defaults.get(slot.name), 1, 0, {}),)
        choices = {_key(choice.value): choice for choice in found}
        # So that weights of 1 and 2 draw as 10 and 20 do.
        unit = math.gcd(*(choice.weight for choice in found))
        weights = {key: choice.weight // unit for key, choice in choices.items()}
        overriders = {depth for depth, names in overridable.items() if names & {slot.name, *slot.folders}}
        if names := {name for choice in found for name in choice.overrides}:
            overridable[len(levels)] = names
        levels.append(_Level(slot.name, choices, weights, slot.name in drawable, overriders))
    return levels


def _failing_slots(config: Config, values: Mapping[str, SlotValue]) -> Iterable[str]:
    for slot, candidates in run_rules(config, values).items():
        winners = best(candidates)
        if len(winners) > 1 or (winners and winners[0].version.defect):
            yield slot


def _deciding_slots(config: Config, values: Mapping[str, SlotValue], slot: str) -> set[str]:
    """Every DNA with the same values in these slots has the same winners in `slot`."""
    deciding, followed = {slot}, {slot}
    for rule in reversed(config.rules):
        target = values.get(rule.reject_slot) if rule.reject_slot in followed else None
        if rule.kind == "RequireTagFromEnum":
            deciding.add(rule.slot)
        elif isinstance(target, Item) and any(rule.reject_tag in version.tags for version in target.versions):
            deciding.add(rule.slot)
            if rule.kind == "IfTagReject":
                followed.add(rule.slot)
    return deciding
