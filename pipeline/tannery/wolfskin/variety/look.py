"""An existing DNA, as randomising starts from it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin.config import Config
from tannery.wolfskin.item import Item
from tannery.wolfskin.priority import SlotValue, flatten, value_of
from tannery.wolfskin.rules import Candidate, best, run_rules, with_defaults
from tannery.wolfskin.variety.stock import Stock, Values


class Look:
    """A DNA's broken settings count only where `require` is asked about them."""

    def __init__(self, stock: Stock, dna: Item) -> None:
        require_dna(stock.config, dna)
        self._stock = stock
        self.dna = dna
        self._outfit = flatten(stock.config, dna, stock.fetch)
        self._settings = {setting.slot: setting for setting in dna.settings}
        given = with_defaults(stock.config, self._outfit.values)
        self.values: Values = {slot: given.get(slot) for slot in stock.slots}
        self.genes: dict[str, str | bool | float | Path] = {
            slot: setting.value for slot, setting in self._settings.items() if setting.value is not None
        }

    def own(self, slot: str) -> SlotValue | None:
        """What the DNA itself sets, even under a suit. Raises if that is broken."""
        setting = self._settings.get(slot)
        return value_of(setting, self._stock.config, self._stock.fetch) if setting else None

    def suit_over(self, slot: str) -> str | None:
        """The DNA's folder slot whose item provides this slot."""
        claims = self._outfit.claims.get(slot)
        return claims[0].through[0].slot if claims and claims[0].through else None

    def require(self, slots: Iterable[str]) -> None:
        """Raises unless these slots hold what the DNA means them to."""
        for slot in slots:
            for claim in self._outfit.claims.get(slot, [])[:1]:
                value_of(claim.setting, self._stock.config, self._stock.fetch)
            if self._stock.is_folder(slot) and isinstance(suit := self.own(slot), Item):
                for error in flatten(self._stock.config, suit, self._stock.fetch).errors:
                    raise error


def require_dna(config: Config, dna: Item) -> None:
    if dna.blocker:
        raise dna.blocker.with_traceback(None)
    if dna.config != config.path:
        cause = f"this is an item of '{dna.config}', not of '{config.path}'"
        raise TanneryError(cause, dna.path, fix="Name DNAs of one config.")
    if dna.slot != config.top:
        fix = f"Name a DNA, which is an item for '{config.top}'."
        raise TanneryError(f"this is an item for the slot '{dna.slot}', not a DNA", dna.path, fix=fix)
    for setting in dna.settings:
        if setting.slot == config.top:
            cause = "the DNA equips another whole DNA, which would override any change to it"
            raise TanneryError(cause, dna.path, setting.line, "Name that DNA instead, or remove this <Set>.")


def winners(config: Config, values: Values) -> dict[str, list[Candidate]]:
    """For each mesh and material slot with an item: none if it shows nothing, one, or more in a tie."""
    equipped = {slot: value for slot, value in values.items() if value is not None}
    equipped[config.top] = True  # the DNA itself fills it, and a rule may ask
    return {slot: best(candidates) for slot, candidates in run_rules(config, equipped).items()}
