"""Pairing's regions, and the chains between them."""

from __future__ import annotations

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QLineEdit, QSplitter

from tannery.errors import TanneryError
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.row_panel import Row, RowPanel
from tannery.wolfskin import ConfigDocument
from tannery.wolfskin.regions import PAINTS, Faces
from tannery.wolfskin.values import split_words

_REGIONS = "Where two meshes meet in a region, the one on the lower layer loses its faces there."
_CHAINS = "A chain lists regions from the body outward. A mesh that loses one also loses those after it."
_FACES = "A subpart that names no faces of its own takes those that meet all of these. Leave out any of them."


class RegionsTab(QSplitter):
    def __init__(self, session: ConfigSession) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._session = session
        self.regions = regions = RowPanel(["Region", "Faces"], _REGIONS, "No regions yet.")
        self.chains = chains = RowPanel(["Chain"], _CHAINS, "No chains yet.")
        regions.offer_editing(
            "region",
            lambda: self._ask_region(""),
            lambda: self._ask_region(regions.current),
            self._remove_region,
        )
        chains.offer_editing(
            "chain",
            lambda: self._ask_chain(None),
            lambda: self._ask_chain(chains.current),
            self._remove_chain,
        )
        self.addWidget(regions)
        self.addWidget(chains)
        self.setChildrenCollapsible(False)

    def refresh(self) -> None:
        regions = sorted(self._session.config.regions.values(), key=lambda region: region.line)
        self.regions.fill(
            [Row(each.name, (each.name, _words(each.faces)), "select_group") for each in regions]
        )
        chains = enumerate(self._session.copy().chains)
        self.chains.fill([Row(at, (", then ".join(chain),), "link_variant") for at, chain in chains])

    def _ask_region(self, old: str) -> None:
        session = self._session
        faces = session.config.regions[old].faces if old else Faces()
        dialog = EditDialog(self, "Edit Region" if old else "Add Region", _FACES)
        name = dialog.text("Name", old, "One word", "Ankle")
        about_joints = "Vertices whose strongest joint is one of these. * is any text, ? any letter"
        joints = dialog.text("Joints", " ".join(faces.joints), about_joints, "calf_* foot_*")
        above, below = (
            dialog.text(label, "" if height is None else str(height), "Over the ground, at rest", "metres")
            for label, height in (("Above", faces.above), ("Below", faces.below))
        )
        material = dialog.text("Material", faces.material, "The faces with this material")
        group = dialog.text("Vertex group", faces.group, "Vertices with a weight of 0.5 or more in it")
        color_set = dialog.text("Colour set", faces.color_set, "The vertex colours that mark the faces")
        color = dialog.pick("Painted", ["", *PAINTS], faces.color, "The colour that marks them")

        def apply(draft: ConfigDocument) -> None:
            new = required(name)
            marks = material.text(), group.text(), color_set.text(), color.currentText()
            entered = Faces(*marks, tuple(split_words(joints.text())), _metres(above), _metres(below))
            if not old:
                draft.add_region(new, entered)
                return
            draft.change_region(old, entered)
            draft.rename_region(old, new)
            session.note_rename("region", old, new)

        if session.ask(dialog, apply):
            self.regions.select(name.text().strip())

    def _ask_chain(self, at: int | None) -> None:
        session, dialog = (
            self._session,
            EditDialog(self, "Add Chain" if at is None else "Edit Chain", _CHAINS),
        )
        chain = [] if at is None else session.copy().chains[at]
        regions = dialog.words("Regions", chain, "With spaces between them", session.config.regions)
        session.ask(dialog, lambda draft: draft.set_chain(split_words(required(regions)), at))

    def _remove_region(self) -> None:
        self._session.change("Remove Region", lambda draft: draft.remove_region(self.regions.current))

    def _remove_chain(self) -> None:
        self._session.change("Remove Chain", lambda draft: draft.remove_chain(self.chains.current))


def _metres(field: QLineEdit) -> float | None:
    if not (text := field.text().strip()):
        return None
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise TanneryError(f"'{text}' is not a height", fix="Give metres, such as 0.25.") from None


def _words(faces: Faces) -> str:
    parts = (
        faces.joints and f"joints {' '.join(faces.joints)}",
        faces.above is not None and f"above {faces.above:g} m",
        faces.below is not None and f"below {faces.below:g} m",
        faces.material and f"material {faces.material}",
        faces.group and f"vertex group {faces.group}",
        faces.color and f"painted {faces.color} in {faces.color_set}",
    )
    return ", ".join(str(part) for part in parts if part) or "the whole mesh"
