"""Which of a version's faces are in which region, and on what layer."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from qtpy.QtWidgets import QGridLayout, QLineEdit, QSizePolicy

from tannery.character.discovery import Discovered
from tannery.errors import TanneryError
from tannery.ui import widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.fields import Choice, Number, icon_button, row
from tannery.ui.wolfskin.version_forms import Section
from tannery.wolfskin import Config, Faces
from tannery.wolfskin.regions import FACE_ATTRIBUTES, PAINTS
from tannery.wolfskin.values import split_words

_MAX_LAYER = 999_999_999
_WORDS = {
    "material": "material {}",
    "group": "group {}",
    "colorSet": "painted in {}",
    "color": "{}",
    "joints": "joints {}",
    "above": "above {} m",
    "below": "below {} m",
}


class Subparts(Section):
    def present(self, config: Config, found: Discovered | None) -> None:
        self._config, self._found = config, found or Discovered()
        self._written = self.document.written_subparts(self.index)
        self.fill((self.index, len(self._written), list(config.regions)), self._build)

    def _build(self, grid: QGridLayout) -> None:
        for index in range(len(self._written)):
            self._add_row(grid, index)
        if self._config.regions:
            tip = "Where two meshes are in one region, the one on the lower layer loses its faces there"
            grid.addLayout(
                row(widgets.button("Add Subpart", self._add, "plus", tip), None), grid.rowCount(), 0, 1, 4
            )
        else:
            text = "The config has no regions. With them, boots can hide the trouser legs inside them."
            grid.addWidget(widgets.label(text, "muted", wrap=True), grid.rowCount(), 0, 1, 4)
        grid.setColumnStretch(2, 1)

    def _add_row(self, grid: QGridLayout, index: int) -> None:
        names, number = list(self._config.regions), index + 1
        region = Choice(
            zip(names, names, strict=True), "The region that these faces are in", f"Region {number}"
        )
        region.on_choice(lambda name: self._change(index, region=name))
        layer = Number()
        layer.setAccessibleName(f"Layer {number}")
        layer.setPrefix("Layer ")
        layer.setRange(-_MAX_LAYER, _MAX_LAYER)
        layer.setKeyboardTracking(False)
        layer.setToolTip("The highest layer in a region shows")
        layer.valueChanged.connect(guarded(lambda: self._change(index, layer=layer.value())))
        faces = widgets.button("", partial(self._edit_faces, index))
        faces.setAccessibleName(f"Faces {number}")
        faces.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        remove = icon_button("close", f"Remove subpart {number}", partial(self._remove, index))
        line = grid.rowCount()
        for column, widget in enumerate((region, layer, faces, remove)):
            grid.addWidget(widget, line, column)

        def update() -> None:
            written = self._written[index]
            region.show_value(name := written.get("region", "").strip())
            layer.blockSignals(True)
            layer.setValue(next((part.layer for part in self.version.subparts if part.region == name), 0))
            layer.blockSignals(False)
            usual = self._config.regions[name].faces.attributes() if name in names else {}
            own = _described(written)
            faces.setText(widgets.literal(own or "The region's faces"))
            faces.setToolTip(
                widgets.tip(f"{own or _described(usual) or 'The whole mesh'}\nClick to choose faces")
            )

        self.updaters.append(update)

    def _add(self) -> None:
        layers = {part.region: part.layer for part in self.version.subparts}
        regions = self._config.regions
        region = next((name for name in regions if name not in layers), next(iter(regions)))
        self.page.edit(
            "Add Subpart", lambda: self.document.add_subpart(self.index, region, layers.get(region, 1))
        )

    def _remove(self, index: int) -> None:
        self.page.edit("Remove Subpart", lambda: self.document.remove_subpart(self.index, index))

    def _change(self, index: int, **changes: Any) -> None:
        # A version is on one layer in a region, so a subpart that joins one takes that layer.
        for part in (part for part in self.version.subparts if part.region == changes.get("region")):
            changes["layer"] = part.layer
        self.page.edit("Change Subpart", lambda: self.document.set_subpart(self.index, index, **changes))

    def _edit_faces(self, index: int) -> None:
        intro = "Takes the faces that meet everything that is given here. With nothing, the region decides."
        dialog, written, found = EditDialog(self, "Faces", intro), self._written[index], self._found
        choices, fields = {}, {}
        for key, label, names, tip in (
            ("material", "Material", found.materials, "The faces with this material"),
            ("group", "Vertex group", found.groups, "Vertices with a weight of 0.5 or more in it"),
            ("colorSet", "Colour set", found.color_sets, "The vertex colours that mark the faces"),
            ("color", "Painted", PAINTS, "The colour that marks them"),
        ):
            known = [name for name in dict.fromkeys([*names, written.get(key)]) if name]
            choices[key] = Choice([("Any", ""), *zip(known, known, strict=True)], tip)
            choices[key].show_value(written.get(key, ""))
            dialog.add(label, choices[key])
        for key, label, example, tip in (
            ("joints", "Joints", "Such as calf_* foot_l", f"The mesh follows: {' '.join(found.joints)}"),
            ("above", "Above", "Metres over the ground", "Only what is higher than this, at rest"),
            ("below", "Below", "Metres over the ground", "Only what is lower than this, at rest"),
        ):
            fields[key] = QLineEdit(written.get(key, ""))
            fields[key].setPlaceholderText(example)
            fields[key].setToolTip(widgets.tip(tip))
            dialog.add(label, fields[key])

        def faces() -> Faces:
            material, group, color_set, color = (choice.value for choice in choices.values())
            if bool(color_set) != bool(color):
                raise TanneryError("a colour set and a painted colour go together", fix="Choose both.")
            above, below = (_height(fields[key].text()) for key in ("above", "below"))
            if above is not None and below is not None and above >= below:
                raise TanneryError("nothing lies between these heights", fix="Swap them.")
            return Faces(
                material, group, color_set, color, tuple(split_words(fields["joints"].text())), above, below
            )

        if (chosen := dialog.ask(faces)) is not None:
            self._change(index, faces=chosen)


def _height(text: str) -> float | None:
    try:
        return float(text.replace(",", ".")) if text.strip() else None
    except ValueError:
        raise TanneryError(f"'{text}' is not a height", fix="Type metres, such as 0.25.") from None


def _described(attributes: Mapping[str, str]) -> str:
    text = ", ".join(_WORDS[key].format(attributes[key]) for key in FACE_ATTRIBUTES if key in attributes)
    return text[:1].upper() + text[1:]
