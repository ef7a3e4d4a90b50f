"""Filling every slot with the first thing on offer that leaves no tie and no item hidden.

Slots are decided after those that affect them, and an empty slot is always sound, so going back is rare: it
takes a kept item, or rules that run in a circle. The search then jumps straight to a slot that is to blame,
and tries only one of the items that the rules cannot tell apart. Where the rules are too tangled for that,
a cautious search takes over, which needs no going back.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import tee

from tannery.errors import TanneryError
from tannery.wolfskin.config import Rule
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.rules import Candidate, with_defaults
from tannery.wolfskin.variety.look import winners
from tannery.wolfskin.variety.stock import Stock, Values

# Effort is counted in rules looked at, not in time, so that a seed gives the same result everywhere.
_FIRST_EFFORT = 20_000
_MOST_EFFORT = 400_000
_DEAD_END_EFFORT = 100

# A slot's options, the best first, given the slots decided so far. Of those, only enums may matter.
Offer = Callable[[str, Values], Iterable[SlotValue | None]]


@dataclass
class Draft:
    values: dict[str, SlotValue | None] = field(default_factory=dict)  # as the solver will see them
    suits: dict[str, Item] = field(default_factory=dict)  # those that the DNA itself equips
    deciders: dict[str, str] = field(default_factory=dict)  # the slot whose choice gave each value
    unproven: list[str] = field(default_factory=list)  # items that wait for an undecided slot


def settle(stock: Stock, offer: Offer, kept: Values, excused: Iterable[Item], wishes: Values) -> Draft:
    """`kept` values are certain, and `excused` items need not show.

    Each wish, for a value that shows, is granted if that can be done along with the wishes before it.
    """
    hidden, offer = frozenset(excused), _remembered(stock, offer)
    if found := _search(stock, offer, hidden.difference(wishes.values()), {**kept, **wishes}).found:
        return found
    search = _search(stock, offer, hidden, kept)
    if not (found := search.found):
        cause = "no way was found to" if search.gave_up else "there is no way to"
        cause += (
            f" fill the other slots so that the locked {', '.join(search.failed) or 'slots'} can be solved"
        )
        raise TanneryError(
            cause, stock.config.path, fix="Unlock it, or see `tannery solve --explain` for the reason."
        )
    for slot, value in wishes.items():
        granted: Draft | None = found
        if found.values[slot] is not value or value in hidden or stock.is_folder(slot):
            share = _MOST_EFFORT // len(wishes)
            granted = _search(stock, offer, hidden - {value}, {**kept, slot: value}, share).found
        if granted:
            found, kept, hidden = granted, {**kept, slot: value}, hidden - {value}
    return found


def _search(
    stock: Stock, offer: Offer, excused: frozenset[Item], kept: Values, effort: int = _MOST_EFFORT
) -> _Search:
    """The first search to succeed, or to show that none can."""
    search = _Search(stock, offer, excused, kept, _FIRST_EFFORT)
    if search.gave_up:
        search = _CautiousSearch(stock, offer, excused, kept, _FIRST_EFFORT)
        if not search.found:
            search = _Search(stock, offer, excused, kept, effort)
    return search


def _remembered(stock: Stock, offer: Offer) -> Offer:
    """Going back asks for the same options again, and ranking them is most of the work."""
    enums = [name for name, slot in stock.config.slots.items() if slot.values]
    offered: dict[Hashable, Iterator[SlotValue | None]] = {}

    def replay(slot: str, values: Values) -> Iterator[SlotValue | None]:
        if (key := (slot, *map(values.get, enums))) not in offered:
            (offered[key],) = tee(offer(slot, values), 1)
        return copy(offered[key])

    return replay


@dataclass
class _Level:
    slot: str
    before: Draft
    options: Iterator[SlotValue | None]
    blamed: set[str]
    tried: set[Hashable] = field(default_factory=set)


class _Search:
    def __init__(
        self, stock: Stock, offer: Offer, excused: frozenset[Item], kept: Values, effort: int
    ) -> None:
        self._stock = stock
        self._offer = offer
        self._excused = excused
        self._kept = kept
        self._enums = [slot.name for slot in stock.config.required_enums]
        self._telling_tags = stock.rule_tags | stock.enum_tags
        self._kinds: dict[Item, Hashable] = {}
        self._effort_left = effort
        self.failed: dict[str, None] = {}  # kept slots that have been unsound
        self.found = self._run()
        self.gave_up = not self.found and self._effort_left < 0

    def _run(self) -> Draft | None:
        draft = self._start(self._kept)
        levels: list[_Level] = []
        while draft and (slot := next((s for s in self._stock.order if s not in draft.values), None)):
            levels.append(_Level(slot, draft, self._options(slot, draft), self._limiters(slot)))
            while not (draft := self._next_draft(levels[-1])):
                blamed = levels.pop().blamed
                while levels and levels[-1].slot not in blamed:
                    levels.pop()
                self._effort_left -= _DEAD_END_EFFORT
                if not levels or self._effort_left < 0:
                    return None
                levels[-1].blamed |= blamed
        return draft

    def _start(self, kept: Values) -> Draft | None:
        draft = Draft()
        for slot in filter(self._stock.is_folder, self._stock.order):
            if isinstance(suit := kept.get(slot), Item):
                draft.suits[slot] = suit
                draft.values = {slot: suit, **self._stock.parts(suit), **draft.values}
        for slot, value in kept.items():
            if draft.values.setdefault(slot, value) != value and not self._stock.is_folder(slot):
                return None
        draft.unproven = list(draft.values)
        return draft if self._culprits(draft) is None else None

    def _options(self, name: str, draft: Draft) -> Iterator[SlotValue | None]:
        """No suit that would change a decided slot. One that a higher suit overrides is a last resort."""
        higher = map(draft.suits.get, self._stock.config.slots[name].folders)
        covered = {slot for suit in higher for slot in self._stock.parts(suit)}
        overridden = []
        for option in self._offer(name, draft.values):
            parts = self._stock.parts(option).items()
            if not (clashes := {slot for slot, part in parts if draft.values.get(slot, part) != part}):
                yield option
            elif clashes <= covered:
                overridden.append(option)
        yield from overridden

    def _limiters(self, name: str) -> set[str]:
        """The slots that have a say in which options this one has."""
        slots = self._stock.config.slots
        if slots[name].kind in ("EnumSlot", "BoolSlot"):
            return set()
        required = (other for other, group in self._stock.attributes.items() if group.required)
        inside = (other for other, slot in slots.items() if name in slot.folders)
        return {*self._enums, *required, *slots[name].folders, *inside}

    def _next_draft(self, level: _Level) -> Draft | None:
        before = level.before
        for option in level.options:
            if self._effort_left < 0:
                break
            if (kind := self._kind(option)) in level.tried:
                continue
            level.tried.add(kind)
            parts = self._stock.parts(option)
            new = {slot: part for slot, part in parts.items() if slot not in before.values}
            added = {level.slot: option, **new}
            draft = Draft(
                before.values | added,
                dict(before.suits),
                before.deciders | dict.fromkeys(added, level.slot),
                [*before.unproven, *added],
            )
            if isinstance(option, Item) and self._stock.is_folder(level.slot):
                draft.suits[level.slot] = option
            if (culprits := self._culprits(draft)) is None:
                return draft
            level.blamed.update(draft.deciders[slot] for slot in culprits if slot in draft.deciders)
        return None

    def _kind(self, value: SlotValue | None) -> Hashable:
        """Equal for options that would fare alike."""
        if not isinstance(value, Item):
            return value
        if value not in self._kinds:
            versions = frozenset(
                Counter(
                    (self._telling_tags.intersection(v.tags), not v.defect) for v in value.versions
                ).items()
            )
            parts = frozenset((slot, self._kind(part)) for slot, part in self._stock.parts(value).items())
            self._kinds[value] = versions, parts, value in self._excused
        return self._kinds[value]

    def _culprits(self, draft: Draft) -> set[str] | None:
        """The slots that together make an item unsound, if any is. Those proven sound leave `unproven`."""
        values, waiting = draft.values, []
        for slot in draft.unproven:
            item = values[slot]
            if not isinstance(item, Item) or self._stock.is_folder(slot):
                continue
            can_show = bool(self._stock.versions(item, values))
            rules = self._rejections(slot, values) if can_show else set()
            self._effort_left -= len(rules)
            involved = {slot, *self._enums, *(self._stock.config.rules[index].slot for index in rules)}
            involved.discard(self._stock.config.top)  # always filled, so never waited for
            if can_show and not involved <= values.keys():
                waiting.append(slot)
            elif not self._is_sound(item, rules, {name: values.get(name) for name in involved}):
                if slot in self._kept:
                    self.failed[slot] = None
                return involved
        draft.unproven = waiting
        return None

    def _is_sound(self, item: Item, rejections: set[int], values: Values) -> bool:
        if not self._stock.versions(item, values):
            return item in self._excused
        config = self._stock.config
        rules = tuple(r for index, r in enumerate(config.rules) if index in rejections or not r.reject_slot)
        return self._is_outcome_sound(item, winners(replace(config, rules=rules), values)[item.slot])

    def _is_outcome_sound(self, item: SlotValue | None, best: list[Candidate]) -> bool:
        return len(best) == 1 and not best[0].version.defect if best else item in self._excused

    def _rejections(self, slot: str, values: Values) -> set[int]:
        """The rejecting rules, by index, that have a say in which version this slot shows."""
        found: set[int] = set()
        todo = [(slot, len(self._stock.config.rules))]
        while todo:
            name, end = todo.pop()
            for index, rule in self._stock.rejecting[name]:
                if index < end and index not in found and _has_tag(values, name, rule.reject_tag):
                    found.add(index)
                    if _has_tag(values, rule.slot, rule.tag) and not self._must_show(values, rule):
                        todo.append((rule.slot, index))
        return found

    def _must_show(self, values: Values, rule: Rule) -> bool:
        """Whether the rule's tag shows in every sound DNA, so that what could reject it need not be known."""
        item = values[rule.slot]
        return (
            isinstance(item, Item)
            and item not in self._excused
            and all(rule.tag in version.tags for version in self._stock.versions(item, values))
        )


class _CautiousSearch(_Search):
    """Takes only what is sound if all later slots stay empty. It misses what needs a later slot filled."""

    def _culprits(self, draft: Draft) -> set[str] | None:
        values, config = draft.values, self._stock.config
        if not with_defaults(config, {}).keys() - config.sliders.keys() <= values.keys():
            return None  # enums and bools come first, and are never empty
        is_sound = all(
            self._is_outcome_sound(values[slot], best) for slot, best in winners(config, values).items()
        )
        return None if is_sound else set(values)


def _has_tag(values: Values, slot: str, tag: str) -> bool:
    item = values.get(slot)
    return isinstance(item, Item) and any(tag in version.tags for version in item.versions)
