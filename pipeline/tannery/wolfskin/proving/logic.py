"""A config's rules as a circuit. It has to say just what `rules.run_rules` does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tannery.wolfskin.config import Rule
from tannery.wolfskin.dna import Space
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import Fetch
from tannery.wolfskin.proving.choices import Choices
from tannery.wolfskin.proving.circuit import TRUE, Circuit, Wire

Tags = frozenset[str]


@dataclass(frozen=True)
class Fate:
    """What becomes of an item's versions while it holds its slot."""

    selectable: tuple[Wire, ...]
    best: tuple[Wire, ...]
    scores: tuple[int, ...]
    ties: dict[int, Wire]  # by version: whether it ties with an earlier one


class Logic:
    def __init__(self, circuit: Circuit, space: Space, fetch: Fetch, drawn: bool) -> None:
        self._circuit, self._config = circuit, space.config
        enum_values = {value for slot in self._config.required_enums for value in slot.values}
        self._tested: dict[str, set[str]] = {slot: set() for slot in self._config.slots}
        self._filtering = {slot: set(enum_values) for slot in self._config.slots}
        self._points: dict[str, dict[str, int]] = {slot: {} for slot in self._config.slots}
        for rule in self._config.rules:
            self._note_tags(rule)
        self._telling = {
            slot: frozenset(self._filtering[slot] | self._tested[slot] | set(self._points[slot]))
            for slot in self._config.slots
        }
        self.choices = Choices(circuit, space, fetch, self._outward, drawn)
        self._fates: dict[tuple[str, tuple[Tags, ...]], Fate] = {}

        # By slot and by a version's tags: whether the item there has such a version, and if it is selectable.
        self._present = self._versions_present()
        self._selectable = {slot: dict.fromkeys(present, TRUE) for slot, present in self._present.items()}
        # For each rule: whether its condition holds, and whether it then changes a version.
        self.firing = [self._run(rule) for rule in self._config.rules]

    def fate(self, item: Item) -> Fate:
        key = item.slot, self._versions(item)
        if key not in self._fates:
            self._fates[key] = self._fate(*key)
        return self._fates[key]

    def _note_tags(self, rule: Rule) -> None:
        if rule.kind == "Bonus":
            self._points[rule.slot][rule.tag] = self._points[rule.slot].get(rule.tag, 0) + rule.points
        elif rule.tag:
            self._tested[rule.slot].add(rule.tag)
        if rule.reject_slot:
            self._filtering[rule.reject_slot].add(rule.reject_tag)

    def _versions(self, item: Item) -> tuple[Tags, ...]:
        return tuple(self._telling[item.slot].intersection(version.tags) for version in item.versions)

    def _outward(self, item: Item) -> frozenset[Tags]:
        """Other slots see only the versions with a tag that a rule tests, and not their scores."""
        tested = self._tested[item.slot]
        return frozenset(
            frozenset(tag for tag in version.tags if tag in tested or tag in self._filtering[item.slot])
            for version in item.versions
            if not tested.isdisjoint(version.tags)
        )

    def _versions_present(self) -> dict[str, dict[Tags, Wire]]:
        wires: dict[str, dict[Tags, set[Wire]]] = {slot: {} for slot in self._config.slots}
        for item, ways in self.choices.ways.items():
            for tags in self._versions(item):
                wires[item.slot].setdefault(tags, set()).update(way.wire for way in ways)
        return {
            slot: {tags: self._circuit.any_of(alike) for tags, alike in by_tags.items()}
            for slot, by_tags in wires.items()
        }

    def _run(self, rule: Rule) -> tuple[Wire, Wire]:
        circuit = self._circuit
        if rule.kind == "Bonus":
            return TRUE, self._has_selectable(rule.slot, rule.tag)
        condition = self._condition(rule)
        changes = []
        for slot, tags, rejects in list(self._rejections(rule, condition)):
            before = self._selectable[slot][tags]
            changes.append(circuit.all_of([self._present[slot][tags], before, rejects]))
            self._selectable[slot][tags] = circuit.all_of([before, -rejects])
        return condition, circuit.any_of(changes)

    def _condition(self, rule: Rule) -> Wire:
        match rule.kind:
            case "RequireTagFromEnum":
                return TRUE
            case "IfTagReject":
                return self._has_selectable(rule.slot, rule.tag)
            case "IfTrueReject":
                return self.choices.has_value(rule.slot, True)
            case "IfEmptyReject":
                return -self.choices.is_filled(rule.slot)
            case "IfNotEmptyReject":
                return self.choices.is_filled(rule.slot)
        raise ValueError(f"unknown rule {rule.kind}")

    def _rejections(self, rule: Rule, condition: Wire) -> Iterator[tuple[str, Tags, Wire]]:
        if rule.kind != "RequireTagFromEnum":
            for tags in self._selectable[rule.reject_slot]:
                if rule.reject_tag in tags:
                    yield rule.reject_slot, tags, condition
            return
        wires = {
            value: self.choices.has_value(rule.slot, value) for value in self._config.slots[rule.slot].values
        }
        for slot, versions in self._selectable.items():
            for tags in versions:
                carried = [wire for value, wire in wires.items() if value in tags]
                if len(carried) < len(wires) and (carried or self._config.slots[slot].kind == "ItemSlot"):
                    yield slot, tags, -self._circuit.any_of(carried)

    def _has_selectable(self, slot: str, tag: str) -> Wire:
        return self._circuit.any_of(
            self._circuit.all_of([present, self._selectable[slot][tags]])
            for tags, present in self._present[slot].items()
            if tag in tags
        )

    def _fate(self, slot: str, versions: tuple[Tags, ...]) -> Fate:
        # A version that is selectable in the end always was, and so has every bonus for its tags.
        scores = tuple(sum(self._points[slot].get(tag, 0) for tag in tags) for tags in versions)
        selectable = tuple(self._selectable[slot][tags] for tags in versions)
        unbeaten, none_higher = {}, TRUE
        for score in sorted(set(scores), reverse=True):
            unbeaten[score] = none_higher
            peers = (-wire for wire, own in zip(selectable, scores, strict=True) if own == score)
            none_higher = self._circuit.all_of([none_higher, *peers])
        best = tuple(
            self._circuit.all_of([wire, unbeaten[score]])
            for wire, score in zip(selectable, scores, strict=True)
        )
        ties = {}
        earlier: dict[int, list[int]] = {score: [] for score in scores}
        for index, (tags, score) in enumerate(zip(versions, scores, strict=True)):
            # Most pairs differ in an enum, and need no question.
            if rivals := [best[at] for at in earlier[score] if not self._enum_parts(versions[at], tags)]:
                ties[index] = self._circuit.all_of([best[index], self._circuit.any_of(rivals)])
            earlier[score].append(index)
        return Fate(selectable, best, scores, ties)

    def _enum_parts(self, first: Tags, second: Tags) -> bool:
        for enum in self._config.required_enums:
            ours, theirs = first.intersection(enum.values), second.intersection(enum.values)
            if ours and theirs and ours.isdisjoint(theirs):
                return True
        return False
