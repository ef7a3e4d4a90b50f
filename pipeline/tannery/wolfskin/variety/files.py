"""Rolling, switching and breeding from files to files, for the commands and the console."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os.path import lexists
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.project.tracking import Track, untracked
from tannery.wolfskin.dna import dna_text
from tannery.wolfskin.item import Item
from tannery.wolfskin.item_document import ItemDocument
from tannery.wolfskin.library import Library
from tannery.wolfskin.reader import CONFIG_TAG
from tannery.wolfskin.variety.breeding import breed
from tannery.wolfskin.variety.outcome import Outcome
from tannery.wolfskin.variety.rolling import roll
from tannery.wolfskin.variety.stock import Fixed, Stock
from tannery.wolfskin.variety.switching import switch

_MAX_NAMED = 5


class Workbench:
    """A result goes to `output`, or else into the one DNA that it was made from, or else nowhere."""

    def __init__(
        self, library: Library, output: Path | None, overwrite: bool = False, track: Track = untracked
    ) -> None:
        self.library = library
        self.written: Path | None = None
        self._output = output
        self._overwrite = overwrite
        self._track = track
        if output and not output.name.lower().endswith(".item.wsk"):
            raise TanneryError("this is no name for a DNA", output, fix="End it in .item.wsk.")
        if output and not library.project.contains(output):
            fix = f"Choose a place in {library.project.root}."
            raise TanneryError("a DNA has to be in the project of its items", output, fix=fix)

    def roll(self, source: Path, seed: int | None, fixed: Fixed, locked: Iterable[str]) -> Outcome:
        """`source` is a config or a DNA."""
        if self.library.snapshot().root(source).tag == CONFIG_TAG:
            stock = Stock(self.library, source, self._track)
            return self._save(stock, roll(stock, seed, fixed=fixed, locked=locked))
        document = ItemDocument.open(self.library, source)
        stock = self._stock_of(document.item)
        return self._save(stock, roll(stock, seed, fixed=fixed, dna=document.item, locked=locked), document)

    def switch(self, dna: Path, changes: Mapping[str, str]) -> Outcome:
        document = ItemDocument.open(self.library, dna)
        stock = self._stock_of(document.item)
        return self._save(stock, switch(stock, document.item, changes), document)

    def breed(self, first: Path, second: Path, seed: int | None, fixed: Fixed) -> Outcome:
        one, other = self.library.item(first), self.library.item(second)
        stock = self._stock_of(one)
        return self._save(stock, breed(stock, one, other, seed, fixed=fixed))

    def _stock_of(self, dna: Item) -> Stock:
        return Stock(self.library, self.library.snapshot().config_of(dna).path, self._track)

    def _save(self, stock: Stock, outcome: Outcome, source: ItemDocument | None = None) -> Outcome:
        unusable = [error for path, error in stock.catalog.unusable.items() if not _is_dna(stock, path)]
        for error in unusable[:_MAX_NAMED]:
            notify("warning", f"A file that cannot be used was left out: {error}")
        if more := len(unusable[_MAX_NAMED:]):
            notify("warning", f"So were {more} more. `tannery check` lists them.")
        for warning in outcome.warnings:
            notify("warning", warning)
        if source:
            outcome.apply(source)
        if source and self._output in (None, source.path):
            source.save()
            self.written = source.path
        elif self._output:
            self._require_replaceable(stock, self._output)
            text = source.text if source else dna_text(stock.config, outcome.genes, self.library.project.root)
            ItemDocument(self.library, self._output, text).save(overwrite=self._overwrite)
            self.written = self._output
        return outcome

    def _require_replaceable(self, stock: Stock, path: Path) -> None:
        if not lexists(path):
            return
        if not self._overwrite:
            raise TanneryError("the file already exists", path, fix="Choose another name, or overwrite it.")
        if not _is_dna(stock, path):
            cause = f"the file is not a DNA of {stock.config.path.name}, so it is not overwritten"
            raise TanneryError(cause, path, fix="Choose another name.")


def _is_dna(stock: Stock, path: Path) -> bool:
    try:
        item = stock.library.item(path)
    except TanneryError:
        return False
    return (item.config, item.slot) == (stock.config.path, stock.config.top)
