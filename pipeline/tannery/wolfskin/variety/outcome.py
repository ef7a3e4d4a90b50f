"""What randomising gives: genes, and how each came about."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tannery.errors import TanneryError
from tannery.wolfskin import solver
from tannery.wolfskin.dna import Genes, dna_item, genes_json, genes_of
from tannery.wolfskin.item import Item
from tannery.wolfskin.item_document import ItemDocument
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.rules import with_defaults
from tannery.wolfskin.values import setting_text
from tannery.wolfskin.variety.look import winners
from tannery.wolfskin.variety.search import Draft
from tannery.wolfskin.variety.stock import Stock, Values

Origin = Literal[
    "rolled", "fixed", "locked", "kept", "nearest", "inherited", "blended", "mutated", "suit", "nothing fits"
]


@dataclass(frozen=True)
class SlotReport:
    value: str | bool | float | Path | None  # what the slot ends up with, perhaps from a suit
    origin: Origin
    source: Path | None = None  # the suit, the parent, or the item that gave way
    dropped: tuple[str, ...] = ()  # the wanted tags that the item goes against
    hidden: bool = False  # it shows nothing


@dataclass(frozen=True)
class Outcome:
    genes: Genes  # all that the DNA sets
    seed: int | None
    attributes: Mapping[str, str]  # the tag for each attribute that is no enum
    slots: Mapping[str, SlotReport]
    warnings: tuple[TanneryError, ...]

    def apply(self, document: ItemDocument) -> None:
        """Changes only the slots that differ, and saves nothing. If that fails, nothing is changed."""
        before, now = document.text, {setting.slot: setting.value for setting in document.item.settings}
        try:
            for slot in (slot for slot in now if slot not in self.genes):
                document.clear_slot(slot)
            changed = {slot: value for slot, value in self.genes.items() if now.get(slot) != value}
            sliders = {slot: value for slot, value in changed.items() if isinstance(value, float)}
            for slot in (slot for slot in changed if slot not in sliders):
                document.set_slot(slot, changed[slot])
            if sliders:
                document.set_sliders(sliders)
        except BaseException:
            document.text = before
            raise

    def to_json(self, root: Path) -> dict[str, Any]:
        slots = {}
        for name, slot in self.slots.items():
            given = {key: v for key, v in (("value", slot.value), ("source", slot.source)) if v is not None}
            rest = {"origin": slot.origin, "dropped": list(slot.dropped), "hidden": slot.hidden}
            slots[name] = {"value": None, "source": None, **genes_json(given, root), **rest}
        dna = genes_json(self.genes, root)
        return {"seed": self.seed, "attributes": dict(self.attributes), "dna": dna, "slots": slots}

    def describe(self) -> str:
        head = [] if self.seed is None else [f"Seed {self.seed}"]
        head += [f"{name}={tag}" for name, tag in self.attributes.items()]
        rows = [(name, _short(slot.value), _remarks(slot)) for name, slot in self.slots.items()]
        widths = [max((len(row[column]) for row in rows), default=0) for column in (0, 1)]
        lines = [f"  {name:{widths[0]}}  {value:{widths[1]}}  {remarks}" for name, value, remarks in rows]
        return "\n".join([", ".join(head), *lines] if head else lines)


def conclude(
    stock: Stock,
    draft: Draft,
    origin: Callable[[str, SlotValue | None], tuple[Origin, Path | None]],
    wanted: Values,
    *,
    seed: int | None = None,
    beneath: Genes | None = None,
    implicit: Collection[str] = (),
) -> Outcome:
    """`beneath` is set where a suit covers it. An `implicit` slot is not set to its default."""
    config, values = stock.config, draft.values
    defaults, shown = with_defaults(config, {}), winners(config, values)
    plain = genes_of(values)
    genes: dict[str, str | bool | float | Path] = {}
    unstated = {name for name in implicit if values[name] == defaults.get(name)}
    slots = {}
    for name in list(config.slots)[1:]:
        value = values[name]
        over = (draft.suits.get(folder) for folder in config.slots[name].folders)
        suit = next((suit for suit in over if suit and name in stock.parts(suit)), None)
        if name in draft.suits:
            genes[name] = draft.suits[name].path
        elif suit:
            genes |= {name: beneath[name]} if beneath and name in beneath else {}
        elif blend := config.blend_of(name):
            # Setting one archetype takes the others to 0, whatever their defaults.
            stated = [other for other in blend if values[other] or other in (beneath or ())] or blend[:1]
            genes |= {name: plain[name]} if name in stated and not unstated.issuperset(blend) else {}
        elif value is not None and name not in unstated:
            genes[name] = plain[name]
        missed = stock.misses(stock.traits(value, values), wanted) if isinstance(value, Item) else []
        how, source = ("suit", suit.path) if suit else origin(name, value)
        dropped = tuple(str(wanted[group.name]) for group in missed)
        slots[name] = SlotReport(plain.get(name), how, source, dropped, shown.get(name) == [])
    root = stock.library.project.root
    solution = solver.solve(config, dna_item(config, genes, root / "New.item.wsk"), stock.fetch, root)
    rolled = {name: str(wanted[name]) for name in stock.attributes if name in wanted and name not in values}
    return Outcome(genes, seed, rolled, slots, tuple(solution.warnings))


def _short(value: str | bool | float | Path | None) -> str:
    if isinstance(value, Path):
        return value.stem.removesuffix(".item")
    return "-" if value is None else setting_text(value)


def _remarks(slot: SlotReport) -> str:
    link = {"nearest": "to", "nothing fits": "in place of"}.get(slot.origin, "from")
    if slot.origin == "suit":
        remarks = [f"from the suit {_short(slot.source)}"]
    else:
        remarks = [f"{slot.origin} {link} {_short(slot.source)}" if slot.source else slot.origin]
    remarks += [f"dropped {' '.join(slot.dropped)}"] * bool(slot.dropped)
    return ", ".join(remarks + ["shows nothing"] * slot.hidden)
