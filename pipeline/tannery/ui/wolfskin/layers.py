"""A version's texture layers."""

from __future__ import annotations

import copy
from functools import partial
from typing import Any, get_args

from qtpy.QtWidgets import QGridLayout, QWidget

from tannery.character.discovery import Discovered
from tannery.errors import TanneryError
from tannery.ui import widgets
from tannery.ui.wolfskin.edit_dialog import EditDialog, Numbers, required
from tannery.ui.wolfskin.fields import Choice, Note, ValueField, icon_button, row
from tannery.ui.wolfskin.version_forms import Section
from tannery.wolfskin import Config, TextureLayer, Value
from tannery.wolfskin.item import LAYER_SOURCES, DeclaredLayer
from tannery.wolfskin.layers import Blend

_FIELDS = {
    "texture": ("Texture", "The picture, such as a tattoo or a logo"),
    "color": ("Colour", "A flat colour, or a tint of the texture"),
    "mask": ("Mask", "White where the layer shows"),
    "opacity": ("Opacity", "From 0 to 1"),
}


class Layers(Section):
    def present(self, config: Config, found: Discovered | None) -> None:
        self._config, self._found = config, found or Discovered()
        self.fill((self.index, self.version.layers), self._build)

    def _build(self, grid: QGridLayout) -> None:
        layers = self.version.layers
        # The top layer comes first, as in a paint program.
        for line, (at, declared) in enumerate(reversed(list(enumerate(layers)))):
            material, note, name = widgets.label(declared.layer.material), Note(), f"layer {at + 1}"
            note.setText(_words(declared))
            note.setToolTip(widgets.tip(note.text()))
            widgets.set_tone(note, "muted")
            up = icon_button("arrow_up", f"Move {name} up", partial(self._move, at, at + 1))
            down = icon_button("arrow_down", f"Move {name} down", partial(self._move, at, at - 1))
            up.setEnabled(at + 1 < len(layers))
            down.setEnabled(at > 0)
            edit = icon_button("pencil_outline", f"Edit {name}", partial(self._ask, at))
            remove = icon_button("close", f"Remove {name}", partial(self._remove, at))
            for column, widget in enumerate((material, note, up, down, edit, remove)):
                grid.addWidget(widget, line, column)
        tip = "Lay a skin tone, paint, a tattoo or a logo over a material"
        add = widgets.button("Add Layer...", partial(self._ask, None), "plus", tip)
        grid.addLayout(row(add, None), len(layers), 0, 1, 6)
        grid.setColumnStretch(1, 1)

    def _move(self, at: int, to: int) -> None:
        self.page.edit("Move Layer", lambda: self.document.move_layer(self.index, at, to))

    def _remove(self, at: int) -> None:
        self.page.edit("Remove Layer", lambda: self.document.remove_layer(self.index, at))

    def _ask(self, at: int | None) -> None:
        old = DeclaredLayer(TextureLayer("")) if at is None else self.version.layers[at]
        intro = "Each field is fixed, or comes from the DNA. Given both, the fixed one is the fallback."
        dialog = EditDialog(self, "Add Layer" if at is None else "Edit Layer", intro, size=(38, 0))
        about = "The layer lies over its colour"
        material = dialog.offer("Material", self._found.materials, old.layer.material or None, about)
        fields = {name: self._add_field(dialog, name, old) for name in _FIELDS}
        blend = Choice([(mode.title(), mode) for mode in get_args(Blend)], "How it mixes with what is below")
        blend.show_value(old.layer.blend)
        dialog.add("Blend", blend)
        box = ask_box(dialog, old.layer)

        def apply() -> None:
            given: dict[str, Any] = {name: field.typed() for name, (field, _) in fields.items()}
            values = {name: value for name, value in given.items() if value is not None}
            sources = {name: source.value for name, (_, source) in fields.items() if source.value}
            if not {"texture", "color"} & {*values, *sources}:
                raise TanneryError("a layer needs a texture or a colour", fix="Choose one.")
            layer = TextureLayer(required(material), blend=blend.value, box=box.values, **values)
            draft = copy.copy(self.document)
            if at is None:
                draft.add_layer(self.index, layer, sources)
            else:
                draft.replace_layer(self.index, at, layer, sources)
            self.page.edit(dialog.windowTitle(), lambda: setattr(self.document, "text", draft.text))

        dialog.run(apply)

    def _add_field(self, dialog: EditDialog, name: str, old: DeclaredLayer) -> tuple[ValueField, Choice]:
        (label, tip), kind, both = _FIELDS[name], LAYER_SOURCES[name], QWidget()

        def keep(value: Value | None) -> None:
            field.show_value(value)

        field = ValueField(self.document.library.project, kind, label, keep)
        field.show_value(getattr(old.layer, name))
        field.text.setToolTip(tip)
        names = [each for each, own in self._config.parameters.items() if own == kind]
        options = [("Fixed value", None), *((f"From {each}", each) for each in names)]
        source = Choice(options, "A fixed value, or a DNA's parameter", f"{label} source")
        source.show_value(old.sources.get(name))
        source.setMinimumContentsLength(14)
        source.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        both.setLayout(row(source, field))
        dialog.add(label, both).setAccessibleName("")
        return field, source


def ask_box(dialog: EditDialog, layer: TextureLayer) -> Numbers:
    sides = dict(zip(("Left", "Top", "Width", "Height"), layer.box, strict=True))
    return dialog.numbers("Place", sides, "Where it lies in the material's picture, which is 1 by 1")


def _words(declared: DeclaredLayer) -> str:
    layer, sources = declared.layer, declared.sources
    fixed = {
        "texture": layer.texture and layer.texture.name,
        "color": layer.color and layer.color.to_hex(),
        "mask": layer.mask and layer.mask.name,
        "opacity": layer.opacity != 1 and f"{layer.opacity:.0%}",
    }
    words = [
        f"{_FIELDS[name][0].lower()} {f'from {sources[name]}' if name in sources else text}"
        for name, text in fixed.items()
        if text or name in sources
    ]
    return ", ".join([layer.blend.title(), *words])
