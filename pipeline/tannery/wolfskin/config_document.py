"""Editing a config's slots, tags, rules and hints."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import get_args

from tannery.errors import TanneryError, suggest
from tannery.project.paths import PathLike
from tannery.wolfskin import xml_edit
from tannery.wolfskin.config import RULE_ATTRIBUTES, Rule, SlotKind
from tannery.wolfskin.config_attribute_edits import AttributeEdits
from tannery.wolfskin.config_region_edits import RegionEdits
from tannery.wolfskin.config_slider_edits import SliderEdits
from tannery.wolfskin.hint_reader import read_hint
from tannery.wolfskin.hints import HINT_TAGS, Hint, SlotNameHint, SuffixTagHint
from tannery.wolfskin.library import Library
from tannery.wolfskin.limits import FORMAT_VERSION
from tannery.wolfskin.names import Rename, names_in, renamed
from tannery.wolfskin.reader import CONFIG_TAG, Reader, attribute
from tannery.wolfskin.values import ValueType, split_words
from tannery.wolfskin.xml_tree import Node

_SLOT_TAGS: tuple[str, ...] = get_args(SlotKind)


class ConfigDocument(RegionEdits, AttributeEdits, SliderEdits):
    """Rules and hints are counted from 0, as in `config.rules` and `config.hints`.

    Only this file changes: items that name a slot which is renamed or removed have to follow.
    """

    @classmethod
    def create(cls, library: Library, path: PathLike, top: str) -> ConfigDocument:
        """With only its top slot, written by `save`."""
        head = xml_edit.element(CONFIG_TAG, {"version": str(FORMAT_VERSION)})
        document = cls(library, library.project.resolve(path), head + "\n")
        document._put("Slots", "FolderSlot", None, {"slot": top})
        if blocker := document.config.blocker:
            raise blocker
        return document

    def add_rule(self, rule: Rule, index: int | None = None) -> None:
        """Before the rule at `index`, or else last."""
        markup = xml_edit.element(rule.kind, self._attributes(rule))
        with self._checked_edit():
            if index is None or index == len(self.config.rules):
                section = self._last_section("Rules", after=("Slots",))
                position = len(section.children)
            else:
                section, position = self._locate(index)
            self.text = xml_edit.insert(self.text, section, position, markup)

    def replace_rule(self, index: int, rule: Rule) -> None:
        section, position = self._locate(index)
        node, attributes = section.children[position], self._attributes(rule)
        with self._checked_edit():
            if node.tag == rule.kind:
                self.text = xml_edit.set_attributes(self.text, node, attributes)
            else:
                self.text = xml_edit.replace(self.text, node, xml_edit.element(rule.kind, attributes))

    def remove_rule(self, index: int) -> None:
        section, position = self._locate(index)
        self.text = xml_edit.remove(self.text, section.children[position])

    def move_rule(self, index: int, new_index: int) -> None:
        """The rule's comments move with it."""
        (section, source), (other, target) = self._locate(index), self._locate(new_index)
        if other.start != section.start:
            cause = "a rule cannot move to another <Rules>"
            raise TanneryError(cause, self.path, other.line, "Merge the two sections first.")
        self.text = xml_edit.move(self.text, section, source, target)

    def add_slot(
        self,
        kind: SlotKind,
        name: str,
        folder: str | None = None,
        index: int | None = None,
        *,
        values: Iterable[str] = (),
    ) -> None:
        """Into `folder`, or else the top slot; before the child at `index`, or else last."""
        if kind not in _SLOT_TAGS:
            raise TanneryError(f"there is no kind of slot '{kind}'", self.path, fix=suggest(kind, _SLOT_TAGS))
        words = self._words(values)
        if words and kind != "EnumSlot":
            raise TanneryError(f"a {kind} has no values", self.path, fix="Make it an EnumSlot.")
        markup = xml_edit.element(kind, {"slot": name} | ({"values": words} if words else {}))
        with self._checked_edit():
            self._insert_slot(markup, folder or next(iter(self.config.slots), ""), index)

    def change_slot(
        self,
        name: str,
        *,
        values: Iterable[str] | None = None,
        parameters: Mapping[str, ValueType] | None = None,
        skin: bool | None = None,
    ) -> None:
        """An enum's values, a material slot's parameters or a mesh slot's skin mark."""
        with self._checked_edit():
            if values is not None:
                node = self._require_kind(name, "EnumSlot")
                before, after = split_words(attribute(node, "values")), self._words(values)
                self.text = xml_edit.set_attributes(self.text, node, {"values": after})
                self._carry_weights(name, before, split_words(after))
            if skin is not None:
                node = self._require_kind(name, "ItemSlot")
                self.text = xml_edit.set_attributes(self.text, node, {"skin": "true" if skin else None})
            if parameters is not None:
                self._set_parameters(name, parameters)

    def rename_slot(self, name: str, new_name: str) -> None:
        """The rules, hints and attributes that name it follow."""
        self._slot(name)
        with self._checked_edit():
            self.text = renamed(self.text, self._root(), Rename("slot", name, new_name))

    def rename_tag(self, name: str, new_name: str) -> None:
        """Wherever the config has it, also as an enum's value."""
        self._rename(Rename("tag", name, self._words([new_name])))

    def rename_parameter(self, name: str, new_name: str) -> None:
        self._rename(Rename("parameter", name, new_name))

    def move_slot(self, name: str, folder: str, index: int | None = None) -> None:
        """With all that is in it. `index` is its place afterwards; without one it goes last."""
        (parent, node), target = self._slot(name), self._slot(folder)[1]
        if node.start <= target.start < node.end:
            raise TanneryError(
                f"'{name}' cannot go into itself", self.path, node.line, "Name another folder."
            )
        with self._checked_edit():
            if parent.start == target.start:
                places = range(len(parent.children))
                position = places[-1] if index is None else self._nth(places, index, "place")
                self.text = xml_edit.move(self.text, parent, parent.children.index(node), position)
            else:
                markup, indent = self.text[node.start : node.end], xml_edit.indent_of(self.text, node)
                self.text = xml_edit.remove(self.text, node)
                self._insert_slot(markup, folder, index)
                self.text = xml_edit.reindent(self.text, self._slot(name)[1], indent)

    def remove_slot(self, name: str) -> None:
        """With all that is in it, and their hints, attributes and layers. Refused while a rule names one."""
        node = self._slot(name)[1]
        gone = {attribute(inner, "slot") for inner in xml_edit.walk(node) if inner.tag in _SLOT_TAGS}
        for rule in (rule for rule in self.config.rules if gone & {rule.slot, rule.reject_slot}):
            raise TanneryError(f"a rule needs '{name}'", self.path, rule.line, "Remove that rule first.")
        others = [each for part in self._root().find_all("Hints", "Attributes") for each in part.children]
        slots = (each for part in self._root().find_all("Slots") for each in xml_edit.walk(part))
        others += [each for each in slots if each.tag == "Layer" and not node.start < each.start < node.end]
        blends = self.config.blends.items()
        emptied = {folder for folder, names in blends if folder not in gone and gone.issuperset(names)}
        doomed = [
            node,
            *(each for each in others if each.tag == "Blend" and attribute(each, "slot") in emptied),
        ]
        doomed += [*(each for each in others if attribute(each, "slot") in gone)]
        with self._checked_edit():
            for each in sorted(doomed, key=lambda each: -each.start):
                self.text = xml_edit.remove(self.text, each)

    def add_hint(self, hint: Hint, index: int | None = None) -> None:
        """Before the hint at `index`, or else last."""
        markup = xml_edit.element(type(hint).__name__, self._hint_attributes(hint))
        with self._checked_edit():
            if index is None or index == len(self.config.hints):
                section = self._last_section("Hints", after=("Slots", "Rules"))
                position = len(section.children)
            else:
                node = self._hint(index)
                section = next(found for found in self._root().find_all("Hints") if node in found.children)
                position = section.children.index(node)
            self.text = xml_edit.insert(self.text, section, position, markup)

    def replace_hint(self, index: int, hint: Hint) -> None:
        node, kind, attributes = self._hint(index), type(hint).__name__, self._hint_attributes(hint)
        with self._checked_edit():
            if node.tag == kind:
                self.text = xml_edit.set_attributes(self.text, node, {"defaultFolder": None, **attributes})
            else:
                self.text = xml_edit.replace(self.text, node, xml_edit.element(kind, attributes))

    def remove_hint(self, index: int) -> None:
        self.text = xml_edit.remove(self.text, self._hint(index))

    def move_hint(self, index: int, new_index: int) -> None:
        """The hint's comments move with it."""
        source, target = self._hint(index), self._hint(new_index)
        section = next(found for found in self._root().find_all("Hints") if source in found.children)
        if target not in section.children:
            cause = "a hint cannot move to another <Hints>"
            raise TanneryError(cause, self.path, target.line, "Merge the two sections first.")
        self.text = xml_edit.move(self.text, section, *map(section.children.index, (source, target)))

    def _rename(self, rename: Rename) -> None:
        known = names_in(self.config, rename.kind)
        if rename.old not in known:
            cause = f"there is no {rename.kind} '{rename.old}'"
            raise TanneryError(cause, self.path, fix=suggest(rename.old, known))
        if rename.new != rename.old and rename.new in known:
            cause = f"there is already a {rename.kind} '{rename.new}'"
            raise TanneryError(cause, self.path, fix="Choose another name.")
        with self._checked_edit():
            self.text = renamed(self.text, self._root(), rename)

    def _attributes(self, rule: Rule) -> dict[str, str]:
        if rule.kind not in RULE_ATTRIBUTES:
            fix = suggest(rule.kind, RULE_ATTRIBUTES)
            raise TanneryError(f"there is no rule '{rule.kind}'", self.path, fix=fix)
        return rule.attributes()

    def _locate(self, index: int) -> tuple[Node, int]:
        """A rule's section, and its position among that section's children."""
        places = [
            (section, position)
            for section in self._root().find_all("Rules")
            for position, node in enumerate(section.children)
            if node.tag in RULE_ATTRIBUTES
        ]
        return self._nth(places, index, "rule")

    def _slot(self, name: str) -> tuple[Node, Node]:
        """Its parent and itself."""
        places = {
            attribute(node, "slot"): (parent, node)
            for section in self._root().find_all("Slots")
            for parent in xml_edit.walk(section)
            for node in parent.find_all(*_SLOT_TAGS)
        }
        if name not in places:
            raise TanneryError(f"there is no slot '{name}'", self.path, fix=suggest(name, places))
        return places[name]

    def _require_kind(self, name: str, kind: str) -> Node:
        node = self._slot(name)[1]
        if node.tag != kind:
            raise TanneryError(f"'{name}' is no {kind}", self.path, node.line, "Name a slot of that kind.")
        return node

    def _insert_slot(self, markup: str, folder: str, index: int | None) -> None:
        parent = self._require_kind(folder, "FolderSlot")
        places = range(len(parent.children) + 1)
        position = places[-1] if index is None else self._nth(places, index, "place")
        self.text = xml_edit.insert(self.text, parent, position, markup)

    def _set_parameters(self, slot: str, parameters: Mapping[str, ValueType]) -> None:
        nodes = self._require_kind(slot, "MaterialSlot").find_all("Parameter")
        for node in reversed(nodes):
            if (name := attribute(node, "name")) in parameters:
                self.text = xml_edit.set_attributes(self.text, node, {"type": parameters[name]})
            else:
                self.text = xml_edit.remove(self.text, node)
        present = {attribute(node, "name") for node in nodes}
        for name in (name for name in parameters if name not in present):
            parent = self._slot(slot)[1]
            markup = xml_edit.element("Parameter", {"name": name, "type": parameters[name]})
            self.text = xml_edit.insert(self.text, parent, len(parent.children), markup)

    def _hint(self, index: int) -> Node:
        reader, slots, project = Reader(self.path), self.config.slots, self.library.project
        nodes = [node for section in self._root().find_all("Hints") for node in section.find_all(*HINT_TAGS)]
        return self._nth([node for node in nodes if read_hint(reader, node, slots, project)], index, "hint")

    def _hint_attributes(self, hint: Hint) -> dict[str, str]:
        if isinstance(hint, SuffixTagHint):
            return {"suffix": hint.suffix, "tags": self._words(hint.tags)}
        project = self.library.project
        pattern = {"pattern": hint.pattern} if isinstance(hint, SlotNameHint) else {}
        folder = {"defaultFolder": project.relative(project.resolve(hint.folder))} if hint.folder else {}
        return pattern | folder | {"slot": hint.slot}
