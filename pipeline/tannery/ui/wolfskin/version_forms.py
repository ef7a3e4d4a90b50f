"""The sections of a version's form: its tags, a material's values, and a mesh's overrides."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from qtpy.QtWidgets import QCheckBox, QGridLayout, QLineEdit

from tannery.character.discovery import Discovered
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.fields import Choice, Sheet, ValueField, choose_texture, heading, icon_button
from tannery.wolfskin import Config, DeclaredOverride, ItemDocument, Value, ValueType
from tannery.wolfskin.item import Version
from tannery.wolfskin.offered_tags import offered_tags
from tannery.wolfskin.values import split_words

_TAGS_IN_A_ROW = 4


class Section(Sheet):
    """It shows the version at `index`."""

    def __init__(self, page: Editor, document: ItemDocument) -> None:
        super().__init__()
        self.page, self.document, self.index = page, document, 0
        self.version = Version(0, ())

    def show_version(self, config: Config, index: int, version: Version, found: Discovered | None) -> None:
        """`found` is None until the mesh has been read."""
        self.index, self.version = index, version
        self.present(config, found)

    def present(self, config: Config, found: Discovered | None) -> None:
        raise NotImplementedError


class Tags(Section):
    def present(self, config: Config, found: Discovered | None) -> None:
        item = self.document.item
        tags = {
            offer.tag: "\n".join(reason.text for reason in offer.reasons)
            for offer in offered_tags(config, item.slot)
        }
        for tag in (tag for version in item.versions for tag in version.tags):
            tags.setdefault(tag, "No rule uses this tag here.")
        self.fill(tags, partial(self._build, tags))

    def _build(self, tags: dict[str, str], grid: QGridLayout) -> None:
        for place, (tag, reason) in enumerate(tags.items()):
            grid.addWidget(self._box(tag, reason), *divmod(place, _TAGS_IN_A_ROW))
        other = QLineEdit()
        other.setAccessibleName("Other tag")
        other.setPlaceholderText("Other tag...")
        other.setToolTip("Type a tag that is not listed, and press Enter")
        other.returnPressed.connect(guarded(lambda: self._add_typed(other)))
        grid.addWidget(other, *divmod(len(tags), _TAGS_IN_A_ROW))
        for column in range(_TAGS_IN_A_ROW):
            grid.setColumnStretch(column, 1)

    def _box(self, tag: str, reason: str) -> QCheckBox:
        def toggle() -> None:
            change = self.document.add_tag if box.isChecked() else self.document.remove_tag
            self.page.edit(f"Tag {tag}", lambda: change(self.index, tag))

        box = QCheckBox(widgets.literal(tag))
        box.setToolTip(widgets.tip(reason))
        box.clicked.connect(guarded(toggle))
        self.updaters.append(lambda: box.setChecked(tag in self.version.tags))
        return box

    def _add_typed(self, field: QLineEdit) -> None:
        tags = [*self.version.tags, *split_words(field.text())]
        field.clear()
        self.page.edit("Add Tag", lambda: self.document.set_tags(self.index, tags))


class Values(Section):
    def present(self, config: Config, found: Discovered | None) -> None:
        parameters = config.slots[self.document.item.slot].parameters
        self.fill((self.index, parameters), partial(self._build, parameters))

    def _build(self, parameters: Mapping[str, ValueType], grid: QGridLayout) -> None:
        for line, (name, kind) in enumerate(parameters.items()):
            field = ValueField(
                self.document.library.project, kind, name, partial(self._set, self.index, name)
            )
            grid.addWidget(widgets.label(name), line, 0)
            grid.addWidget(field, line, 1)
            self.updaters.append(partial(self._update, field, name))
        if not parameters:
            grid.addWidget(widgets.label("This slot has no parameters. Add some in the config.", "muted"))

    def _update(self, field: ValueField, name: str) -> None:
        field.show_value(self.version.values.get(name))

    def _set(self, index: int, name: str, value: Value | None) -> None:
        if value is None:
            self.page.edit(f"Clear {name}", lambda: self.document.remove_value(index, name))
        else:
            self.page.edit(f"Set {name}", lambda: self.document.set_value(index, name, value))


class Overrides(Section):
    def present(self, config: Config, found: Discovered | None) -> None:
        self._config, self._found = config, found or Discovered()
        kinds = [(each.material, each.parameter, each.type) for each in self.version.overrides]
        self.fill((self.index, kinds, found, config.parameters), partial(self._build, found is None))

    def _build(self, is_reading: bool, grid: QGridLayout) -> None:
        overrides, materials = self.version.overrides, self._found.materials
        names = dict.fromkeys([*materials, *(each.material for each in overrides)])
        for material in names:
            own, line = [each for each in overrides if each.material == material], grid.rowCount()
            grid.addWidget(heading(material), line, 0)
            if material in materials:
                free = [name for name in materials[material] if all(each.parameter != name for each in own)]
                choices = [("Override...", None), *zip(free, free, strict=True)]
                add = Choice(
                    choices, f"Change a parameter of {material} for this item", f"Override {material}"
                )
                add.on_choice(partial(self._add, add, material))
                grid.addWidget(add, line, 1)
            elif not is_reading:
                grid.addWidget(widgets.label("Not in the mesh", "error"), line, 1)
            for override in own:
                self._add_row(grid, override)
        if not names or self._found.error:
            text = "Reading the mesh..." if is_reading else self._found.error or "The mesh has no materials."
            grid.addWidget(widgets.label(text, "muted", wrap=True), grid.rowCount(), 0, 1, 4)
        grid.setColumnStretch(3, 1)

    def _add_row(self, grid: QGridLayout, override: DeclaredOverride) -> None:
        material, parameter, line = override.material, override.parameter, grid.rowCount()
        known = self._found.materials.get(material, {}).get(parameter)
        kind, title = known[0] if known else override.type or "color", f"{material} {parameter}"
        sources = [(f"From {name}", name) for name, own in self._config.parameters.items() if own == kind]
        source = Choice(
            [("Fixed value", None), *sources], "A fixed value, or a DNA's parameter", f"{title} source"
        )
        source.on_choice(partial(self._take_from, material, parameter))
        field = ValueField(
            self.document.library.project, kind, title, partial(self._set, material, parameter)
        )
        name = widgets.label(parameter)
        name.setIndent(theme.lines(0.8))
        remove = icon_button(
            "close", f"Remove the override of {title}", partial(self._set, material, parameter, None)
        )
        for column, widget in enumerate((name, source, remove, field)):
            grid.addWidget(widget, line, column)

        def update() -> None:
            now = next(
                each
                for each in self.version.overrides
                if (each.material, each.parameter) == (material, parameter)
            )
            source.show_value(now.source)
            field.show_value(now.value)
            field.setVisible(now.source is None)

        self.updaters.append(update)

    def _add(self, choice: Choice, material: str, parameter: str | None) -> None:
        choice.show_value(None)
        if parameter:
            # A texture that the material lacks has no value to start from.
            kind, own = self._found.materials[material][parameter]
            sources = (name for name, declared in self._config.parameters.items() if declared == kind)
            self._take_from(material, parameter, next(sources, None) if own is None else None)

    def _take_from(self, material: str, parameter: str, source: str | None) -> None:
        if source:
            change = partial(self.document.set_override, self.index, material, parameter, source=source)
            self.page.edit(f"Override {parameter}", change)
            return
        if any(
            (each.material, each.parameter, each.source) == (material, parameter, None)
            for each in self.version.overrides
        ):
            return
        kind, value = self._found.materials.get(material, {}).get(parameter, (None, None))
        if kind == "texture" and value is None:
            value = choose_texture(self, self.document.library.project.root)
        if value is None:
            self.page.refresh()
        else:
            self._set(material, parameter, value)

    def _set(self, material: str, parameter: str, value: Value | None) -> None:
        key = self.index, material, parameter
        if value is None:
            self.page.edit("Remove Override", lambda: self.document.remove_override(*key))
        else:
            self.page.edit(f"Override {parameter}", lambda: self.document.set_override(*key, value))
