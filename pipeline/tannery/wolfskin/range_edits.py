"""Editing how sliders are drawn, in a generator or in a config's <Attributes>."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tannery.wolfskin import xml_edit
from tannery.wolfskin.document import Document
from tannery.wolfskin.ranges import Range
from tannery.wolfskin.reader import attribute
from tannery.wolfskin.values import numbers_text
from tannery.wolfskin.xml_tree import Node


class RangeEdits(Document):
    """A slot's ranges are counted from 0."""

    def add_range(self, slot: str, drawn: Range) -> None:
        with self._checked_edit():
            self._add_draw("Range", slot, self._range_attributes(drawn))

    def replace_range(self, slot: str, index: int, drawn: Range) -> None:
        node = self._nth(self._draws("Range", slot), index, "range")
        with self._checked_edit():
            self.text = xml_edit.set_attributes(self.text, node, self._range_attributes(drawn))

    def remove_range(self, slot: str, index: int) -> None:
        self.text = xml_edit.remove(self.text, self._nth(self._draws("Range", slot), index, "range"))

    def set_blend_count(self, folder: str, count: int | None) -> None:
        """How many of the folder's archetypes a drawn blend has. None takes the setting out."""
        node = next(iter(self._draws("Blend", folder)), None)
        with self._checked_edit():
            if count is None:
                self.text = xml_edit.remove(self.text, node) if node else self.text
            elif node:
                self.text = xml_edit.set_attributes(self.text, node, {"count": str(count)})
            else:
                self._add_draw("Blend", folder, {"count": str(count)})

    def _range_homes(self, create: bool = False) -> Iterable[Node]:
        return [self._root()]

    def _draws(self, tag: str, slot: str) -> list[Node]:
        nodes = (node for home in self._range_homes() for node in home.find_all(tag))
        return [node for node in nodes if attribute(node, "slot") == slot]

    def _add_draw(self, tag: str, slot: str, attributes: Mapping[str, str | None]) -> None:
        *_, home = self._range_homes(create=True)
        ends = [at for at, node in enumerate(home.children, 1) if attribute(node, "slot") == slot]
        markup = xml_edit.element(tag, {"slot": slot, **attributes})
        self.text = xml_edit.insert(self.text, home, max(ends, default=len(home.children)), markup)

    def _range_attributes(self, drawn: Range) -> dict[str, str | None]:
        numbers = {"min": drawn.low, "max": drawn.high, "mean": drawn.mean, "spread": drawn.spread}
        return {
            **{name: None if number is None else numbers_text(number) for name, number in numbers.items()},
            "tags": self._words(drawn.tags) or None,
            "weight": None if drawn.weight == 1 else numbers_text(drawn.weight),
        }
