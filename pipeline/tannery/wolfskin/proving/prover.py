"""Puts the questions about items, rules and parameters to a space's circuit, and words the answers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.tracking import Track, untracked
from tannery.wolfskin.dna import Space, genes_of
from tannery.wolfskin.item import Item, Version
from tannery.wolfskin.priority import Fetch
from tannery.wolfskin.proving.circuit import Circuit, Wire
from tannery.wolfskin.proving.logic import Fate, Logic
from tannery.wolfskin.proving.proof import Finding, Kind

_MOST_TRIALS = 49_152
_MOST_PAIRS_NAMED = 4


def findings(space: Space, fetch: Fetch, track: Track = untracked, drawn: bool = False) -> list[Finding]:
    """`drawn` says that the space is a generator's."""
    # Enough for each option to come up some dozens of times.
    trials = min(_MOST_TRIALS, 96 * max(map(len, space.options.values()), default=1))
    with closing(Circuit(trials)) as circuit:
        return list(_Prover(circuit, space, fetch, drawn).run(track))


class _Prover:
    def __init__(self, circuit: Circuit, space: Space, fetch: Fetch, drawn: bool) -> None:
        self._circuit, self._config = circuit, space.config
        self._logic = Logic(circuit, space, fetch, drawn)
        self._choices = self._logic.choices
        self._provided: set[str] = set()
        self._wanted: dict[str, list[tuple[Item, int]]] = {}  # what takes each parameter

    def run(self, track: Track) -> Iterator[Finding]:
        items = [item for item in self._choices.ways if self._config.slots[item.slot].kind != "FolderSlot"]
        for item in track(items, "Proving"):
            self._circuit.start_question()
            yield from self._item(item, self._logic.fate(item))
        yield from self._idle_rules()
        yield from self._unprovided()

    def _can(self, item: Item, condition: Wire) -> bool:
        # First without the item, as that answer serves all items of its kind.
        return self._circuit.is_possible(condition) and any(
            self._circuit.is_possible(self._circuit.all_of([way.wire, condition]))
            for way in reversed(self._choices.ways[item])
        )

    def _found(
        self, kind: Kind, item: Item, line: int | None, cause: str, fix: str | None, when: Wire | None = None
    ) -> Finding:
        dna = None if when is None else genes_of(self._choices.smallest_with(item, when))
        return Finding(kind, item.slot, TanneryError(cause, item.path, line, fix), dna)

    def _item(self, item: Item, fate: Fate) -> Iterator[Finding]:
        if self._can(item, tie := self._circuit.any_of(fate.ties.values())):
            yield self._tie(item, fate, tie)
        shows = [self._can(item, wire) for wire in fate.best]
        nothing = -self._circuit.any_of(fate.selectable)
        if self._can(item, nothing):
            cause = f"the item shows nothing in {'some DNAs' if any(shows) else 'any DNA'}"
            fix = "Add a version for that case, unless it is meant to vanish."
            yield self._found("shows_nothing", item, None, cause, fix, nothing)
        for index, version in enumerate(item.versions):
            if shows[index]:
                self._note_parameters(item, version)
                yield from self._defect(item, version, fate.best, index)
            else:
                yield self._never_shows(item, version, fate.selectable[index])

    def _tie(self, item: Item, fate: Fate, tie: Wire) -> Finding:
        lines = list(islice(self._tying_lines(item, fate), _MOST_PAIRS_NAMED + 1))
        pairs = ", or ".join(f"{first} and {second}" for first, second in lines[:_MOST_PAIRS_NAMED])
        cause = f"the versions on lines {pairs}{', and others,' * (len(lines) > _MOST_PAIRS_NAMED)} can tie"
        fix = "Keep only one of them, or give one a tag that a rule favours or rejects."
        return self._found("tie", item, lines[0][0], cause, fix, tie)

    def _tying_lines(self, item: Item, fate: Fate) -> Iterator[tuple[int, int]]:
        for second, tie in fate.ties.items():
            for first in range(second) if self._can(item, tie) else ():
                both = fate.best[first], fate.best[second]
                if fate.scores[first] == fate.scores[second] and self._can(item, self._circuit.all_of(both)):
                    yield item.versions[first].line, item.versions[second].line

    def _defect(self, item: Item, version: Version, best: tuple[Wire, ...], index: int) -> Iterator[Finding]:
        if defect := version.defect:
            alone = self._circuit.all_of(wire if at == index else -wire for at, wire in enumerate(best))
            if self._can(item, alone):
                line = defect.place if isinstance(defect.place, int) else version.line
                yield self._found("broken", item, line, defect.cause, defect.fix, alone)

    def _never_shows(self, item: Item, version: Version, selectable: Wire) -> Finding:
        if self._can(item, selectable):
            why, fix = "another always scores higher", "Remove it, or add a rule that rejects the other."
        elif self._circuit.is_possible(self._choices.wears(item)):
            why, fix = "the rules always reject it", "Remove it, or correct its tags."
        else:
            why, fix = "a folder's item always overrides this one", "Let that folder be empty at times."
        return self._found("never_shows", item, version.line, f"this version can never show: {why}", fix)

    def _note_parameters(self, item: Item, version: Version) -> None:
        self._provided.update(version.values)
        for override in version.overrides:
            if override.source:
                self._wanted.setdefault(override.source, []).append((item, override.line))
        for layer in version.layers:
            for source in layer.sources.values():
                self._wanted.setdefault(source, []).append((item, layer.line))

    def _idle_rules(self) -> Iterator[Finding]:
        for rule, (condition, effect) in zip(self._config.rules, self._logic.firing, strict=True):
            if self._circuit.is_possible(effect):
                continue
            if not self._circuit.is_possible(condition):
                why = "its condition never holds"
            elif rule.kind == "Bonus":
                why = f"no selectable version in '{rule.slot}' has the tag '{rule.tag}'"
            else:
                why = "it never finds a selectable version to reject"
            fix = "Check its tags and its place among the rules, or remove it."
            error = TanneryError(f"the rule {rule} never fires: {why}", self._config.path, rule.line, fix)
            yield Finding("never_fires", rule.reject_slot or rule.slot, error)

    def _unprovided(self) -> Iterator[Finding]:
        homes = {name: slot for slot in self._config.slots.values() for name in slot.parameters}
        for name in dict.fromkeys([*homes, *self._wanted]):
            if name in self._provided:
                continue
            cause, users = f"nothing provides the parameter '{name}'", self._wanted.get(name, [])
            if users:
                cause += f", which {_places(users[0][0].path, users[0][1], len(users))}"
            if home := homes.get(name):
                fix = f"Give it a <Value> in an item for '{home.name}'."
                yield Finding("unprovided", home.name, TanneryError(cause, self._config.path, home.line, fix))
            else:
                fix = "Declare it in a <MaterialSlot>, or correct its name."
                yield self._found("unprovided", *users[0], cause, fix)


def _places(file: Path, line: int, count: int) -> str:
    others = f" and {count - 1:,} more take" if count > 1 else " takes"
    return f"the override at {file.name}:{line}{others}"
