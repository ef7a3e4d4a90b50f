"""An item's XML into an Item, checked against its config, with every problem in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import get_args

from tannery.errors import TanneryError, suggest
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Config, Slot
from tannery.wolfskin.item import DeclaredOverride, Item, Setting, Version, Wearing
from tannery.wolfskin.layer_reader import read_layer
from tannery.wolfskin.reader import ITEM_TAG, ReferringReader, attribute
from tannery.wolfskin.references import References
from tannery.wolfskin.region_reader import read_subparts
from tannery.wolfskin.shaping import Slider
from tannery.wolfskin.sliders import Fitting
from tannery.wolfskin.tags import version_tag_problems
from tannery.wolfskin.values import Value, ValueType, literal_type, parse_value
from tannery.wolfskin.xml_tree import Node

FindConfig = Callable[[Path], Config | None]
_FITTINGS: tuple[Fitting, ...] = get_args(Fitting)
_WEARING = ("fit", "hiding", "skinMask")


def read_item(root: Node, path: Path, references: References, find_config: FindConfig) -> Item:
    """Without a readable config, whatever does not depend on one is still checked."""
    return _ItemReader(path, references).read(root, find_config)


class _ItemReader(ReferringReader):
    def __init__(self, path: Path, references: References) -> None:
        super().__init__(path, references)
        self._config: Config | None = None
        self._slot: Slot | None = None
        self._wearing = Wearing()

    def read(self, root: Node, find_config: FindConfig) -> Item:
        self.require_root(root, ITEM_TAG)
        self.check_attributes(root, ("config", "slot"), ("version", *_WEARING))
        written = attribute(root, "config")
        config_path = self._locate(root, written, "config", needed=True) if written else None
        self._config = find_config(config_path) if config_path else None
        if self._config:
            self._slot = self.slot(root, "slot", self._config.slots, EQUIPPABLE_SLOTS)
        self._wearing = self._read_wearing(root)
        nodes = self.children(root, ("Set", "Version"))
        if self._slot:
            nodes = self._fitting(nodes, self._slot)
        settings = tuple(self._read_settings([node for node in nodes if node.tag == "Set"]))
        versions = tuple(self._read_versions([node for node in nodes if node.tag == "Version"]))
        slot = attribute(root, "slot")
        problems = self.problems_by_line()
        return Item(self.path, config_path, slot, versions, settings, problems, self.blocker, self._wearing)

    def _read_wearing(self, node: Node) -> Wearing:
        """A version has its item's, but for what it states itself."""
        if self._slot and self._slot.kind != "ItemSlot":
            for name in (name for name in _WEARING if name in node.attributes):
                self.warn(
                    node, f"'{name}' is ignored, since the item has no meshes", "Put it on a mesh's item."
                )
            return Wearing()
        usual = self._wearing
        wearing = Wearing(
            self.choice(node, "fit", _FITTINGS, usual.fit),
            self.boolean(node, "hiding") if attribute(node, "hiding") else usual.hiding,
            self.file(node, "skinMask", "skin mask") if "skinMask" in node.attributes else usual.skin_mask,
        )
        if attribute(node, "skinMask") and not wearing.hiding:
            self.warn(node, "the skin mask is ignored, since hiding is off", "Remove one of the two.")
        return wearing

    def _fitting(self, nodes: list[Node], slot: Slot) -> list[Node]:
        fits = "Set" if slot.kind == "FolderSlot" else "Version"
        for node in nodes:
            if node.tag != fits:
                cause = f"an item for the {slot.kind} '{slot.name}' cannot hold <{node.tag}>"
                self.block(node, cause, f"Use <{fits}> here, or give the item another slot.")
        return [node for node in nodes if node.tag == fits]

    def _is_repeat(self, node: Node, what: str, first_lines: dict[str, int]) -> bool:
        if what in first_lines:
            self.block(node, f"{what} is set twice", f"Remove this, or the one on line {first_lines[what]}.")
            return True
        first_lines[what] = node.line
        return False

    def _read_settings(self, nodes: list[Node]) -> Iterator[Setting]:
        first_lines: dict[str, int] = {}
        for node in nodes:
            self.check_leaf(node, ("slot",), ("value", "item"))
            name = attribute(node, "slot")
            slot = self.slot(node, "slot", self._config.slots) if self._config else None
            if slot and self._slot and not slot.is_within(self._slot):
                cause = f"'{name}' is not within this item's slot, '{self._slot.name}'"
                self.block(node, cause, f"Set it in an item for '{(slot.folders or (name,))[-1]}' or above.")
            repeated = bool(name) and self._is_repeat(node, f"the slot '{name}'", first_lines)
            with self.confined():
                value = self._read_setting_value(node, slot)
                setting = Setting(name, value, self.path, node.line, self.blocker)
            if slot and not repeated:
                yield setting

    def _read_setting_value(self, node: Node, slot: Slot | None) -> str | bool | float | Path | None:
        if slot is None:
            return self._read_equipped(node) if attribute(node, "item") else None
        wanted, other = ("item", "value") if slot.kind in EQUIPPABLE_SLOTS else ("value", "item")
        text = attribute(node, wanted)
        if not text or other in node.attributes:
            fix = f'Write only {wanted}="...". To clear the slot, remove the <Set>.'
            self.block(node, f"the {slot.kind} '{slot.name}' is set with '{wanted}'", fix)
            return None
        if wanted == "item":
            return self._read_equipped(node)
        if slot.kind == "BoolSlot":
            return self.boolean(node, "value")
        if slot.slider:
            return self._read_slider_value(node, slot.name, slot.slider)
        if text not in slot.values:
            self.block(node, f"'{text}' is not a value of '{slot.name}'", suggest(text, slot.values))
        return text

    def _read_slider_value(self, node: Node, name: str, slider: Slider) -> float | None:
        """Narrowing a range should not stop every DNA that went beyond it from opening."""
        if not (numbers := self.numbers(node, "value", (1,))):
            return None
        if (value := slider.clamped(numbers[0])) != numbers[0]:
            cause = f"{numbers[0]:g} is outside the range of '{name}', so it counts as {value:g}"
            self.error(node, cause, f"Write a number from {slider.low:g} to {slider.high:g}.")
        return value

    def _read_equipped(self, node: Node) -> Path:
        written = attribute(node, "item")
        path = self._locate(node, written, "item", needed=True)
        if not self.blocker and path.suffix.lower() != ".wsk":
            fix = "Name an .item.wsk file; a mesh goes in an item's <Version>."
            self.block(node, f"'{written}' is not an item", fix)
        return path

    def _read_versions(self, nodes: list[Node]) -> Iterator[Version]:
        first_lines: dict[frozenset[str], int] = {}
        for node in nodes:
            is_mesh = self._slot.kind == "ItemSlot" if self._slot else not node.find_all("Value")
            self.check_attributes(
                node, ("mesh",) if is_mesh and self._slot else (), ("tags", "mesh", *_WEARING)
            )
            with self.confined():
                version = Version(node.line, self.words(node, "tags"), wearing=self._read_wearing(node))
                version = self._with_mesh(node, version) if is_mesh else self._with_values(node, version)
                version = replace(version, defect=self.blocker)
            if self._config:
                self.problems += version_tag_problems(self._config, version, self.path)
            if (tags := frozenset(version.tags)) in first_lines:
                cause = f"no rule can tell this version from the one on line {first_lines[tags]}"
                self.warn(node, cause, "Give them different tags, or remove one.")
            first_lines.setdefault(tags, node.line)
            yield version

    def _with_mesh(self, node: Node, version: Version) -> Version:
        if not (written := attribute(node, "mesh")):
            return version
        mesh = self._locate(node, written, "mesh")
        first_lines: dict[str, int] = {}
        overrides = []
        children = self.children(node, ("Override", "Subpart", "Layer"), closed=True)
        for child in (child for child in children if child.tag == "Override"):
            self.check_leaf(child, ("material", "parameter"), ("value", "from"))
            # Hosts allow any name for a material, so it is taken exactly as written.
            material, parameter = child.attributes.get("material", ""), attribute(child, "parameter")
            self._is_repeat(child, f"'{parameter}' of the material '{material}'", first_lines)
            if (found := self._read_override(child, mesh, material, parameter)) and material and parameter:
                overrides.append(found)
        regions = self._config.regions if self._config else None
        subparts = tuple(read_subparts(self, node.find_all("Subpart"), regions))
        parameters = self._config.parameters if self._config else None
        layers = tuple(read_layer(self, child, parameters) for child in node.find_all("Layer"))
        return replace(version, mesh=mesh, overrides=tuple(overrides), subparts=subparts, layers=layers)

    def _read_override(
        self, node: Node, mesh: Path, material: str, parameter: str
    ) -> DeclaredOverride | None:
        text, source = attribute(node, "value"), attribute(node, "from")
        if bool(text) == bool(source):
            fix = 'Write value="..." for a fixed value, or from="..." for a DNA parameter.'
            self.block(node, "an <Override> needs either 'value' or 'from'", fix)
            return None
        if source:
            declared = self._config.parameters if self._config else {}
            if self._config and source not in declared:
                self.error(node, f"the config has no parameter '{source}'", suggest(source, declared))
            return DeclaredOverride(mesh, material, parameter, declared.get(source), None, source, node.line)
        value_type = literal_type(text)
        if (value := self._read_value(node, text, value_type)) is None:
            return None
        return DeclaredOverride(mesh, material, parameter, value_type, value, None, node.line)

    def _with_values(self, node: Node, version: Version) -> Version:
        if "mesh" in node.attributes:
            self.block(node, "a material's version cannot have a mesh", "Give it <Value> elements only.")
        first_lines: dict[str, int] = {}
        values = {}
        for child in self.children(node, ("Value",), closed=True):
            self.check_leaf(child, ("parameter", "value"))
            name, text = attribute(child, "parameter"), attribute(child, "value")
            if not name or self._is_repeat(child, f"the parameter '{name}'", first_lines) or not self._slot:
                continue
            declared = self._slot.parameters
            if name not in declared:
                cause = f"the slot '{self._slot.name}' has no parameter '{name}'"
                self.error(child, cause, suggest(name, declared))
            elif text and (value := self._read_value(child, text, declared[name])) is not None:
                values[name] = value
        return replace(version, values=values)

    def _read_value(self, node: Node, text: str, value_type: ValueType) -> Value | None:
        try:
            return parse_value(text, value_type, lambda written: self._locate(node, written, "texture"))
        except TanneryError as error:
            self.block(node, error.cause, error.fix)
            return None
