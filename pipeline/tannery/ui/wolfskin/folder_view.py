"""A DNA or an outfit: its slots on the left, and what they come to on the right."""

from __future__ import annotations

from pathlib import Path

from qtpy.QtCore import Qt
from qtpy.QtGui import QDragEnterEvent, QDropEvent
from qtpy.QtWidgets import QCheckBox, QFrame, QScrollArea, QSplitter, QTabWidget, QVBoxLayout, QWidget

from tannery.dcc_helpers import host_is_running
from tannery.errors import TanneryError
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded, reporting
from tannery.ui.wolfskin.character_preview import CharacterPreview
from tannery.ui.wolfskin.editor import Editor
from tannery.ui.wolfskin.fields import row
from tannery.ui.wolfskin.reasons import Parameters, Reasons
from tannery.ui.wolfskin.scene_link import SceneLink
from tannery.ui.wolfskin.shape import Shape
from tannery.ui.wolfskin.slots import Slots
from tannery.ui.wolfskin.variety import Variety
from tannery.wolfskin import Config, ItemDocument, Solution, TieError


class FolderView(QWidget):
    def __init__(self, page: Editor, document: ItemDocument) -> None:
        super().__init__()
        self._page, self._document = page, document
        self.solution: Solution | None = None
        self._is_dna = False
        self._link, variety = SceneLink(self, document), Variety(page, document)
        self.slots, self.preview = Slots(page, document), CharacterPreview()
        self.shape, self.tabs = Shape(page, document, self.slots.locked), QTabWidget()
        self.shape.tried.connect(self._tried)
        self.shape.settled.connect(self._settled)
        self.reasons, self.parameters = Reasons(page.desk), Parameters(page.desk)
        locked = self.slots.locked
        self._dna_buttons = [
            widgets.button(text, run, icon, tip)
            for text, run, icon, tip in (
                (
                    "Randomise",
                    lambda: variety.randomise(locked),
                    "dice_5_outline",
                    "Roll all that is not locked",
                ),
                ("Randomise As...", lambda: variety.randomise(locked, ask=True), "tune", "Roll to a theme"),
                (
                    "Switch...",
                    variety.switch,
                    "swap_horizontal",
                    "Change a gender or theme, and keep the look",
                ),
                ("Breed...", variety.breed, "family_tree", "Make a child of this DNA and another"),
            )
        ]
        tip = "Open these parts in place of the last character's. Meshes that you have edited stay."
        self._load = widgets.button("Load in Scene", self._link.load, "tray_arrow_down", tip)
        self._live = QCheckBox("Update the scene")
        self._live.setToolTip("Load this DNA again after every change")
        self._live.clicked.connect(guarded(lambda: SceneLink.turn(self._live.isChecked())))
        self._neutral = QCheckBox("Neutral shape")
        self._neutral.setAccessibleName("Neutral shape")
        self._neutral.setToolTip(
            "Show the scene's parts whole and unshaped, as their files have them, for editing"
        )
        self._neutral.clicked.connect(guarded(lambda: SceneLink.turn_neutral(self._neutral.isChecked())))
        self._lay_out()
        self.setAcceptDrops(True)
        page.history.indexChanged.connect(self._edited)

    def refresh(self, config: Config) -> None:
        try:
            self.solution = self._document.solve()
        except TanneryError as error:
            self.solution = error.solution if isinstance(error, TieError) else None
        self._is_dna = self._document.item.slot == config.top
        for button in self._dna_buttons:
            button.setVisible(self._is_dna)
        self._load.setVisible(host_is_running())
        self._load.setEnabled(bool(self.solution and not self.solution.ties))
        self._live.setVisible(self._is_dna and host_is_running())
        self._live.setChecked(SceneLink.is_on())
        self._neutral.setVisible(host_is_running())
        self._neutral.setChecked(SceneLink.is_neutral)
        self.slots.show_item(config, self.solution)
        self.shape.show_item(config, self.solution)
        self._offer_shape(config)
        self.reasons.show_solution(self.solution)
        self.parameters.show_solution(self.solution)
        self.preview.show_solution(self.solution)

    def slot_for(self, path: Path) -> str | None:
        """Where this item can be equipped, if anywhere."""
        library, own = self._document.library, self._document.item
        try:
            item, slots = library.item(path), library.snapshot().config_of(own).slots
        except TanneryError:
            return None
        fits = (
            item.config == own.config and item.slot in slots and slots[item.slot].is_within(slots[own.slot])
        )
        return item.slot if fits and item.path != own.path else None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._dragged(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        with reporting():
            for slot, path in self._dragged(event).items():
                self.slots.equip(slot, path)

    def _dragged(self, event: QDropEvent) -> dict[str, Path]:
        files = (url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())
        paths = map(self._document.library.project.resolve, files)
        return {slot: path for path in paths if (slot := self.slot_for(path))}

    def _offer_shape(self, config: Config) -> None:
        bar, is_offered = self.tabs.tabBar(), bool(self.shape.fields)
        if is_offered and bar.isHidden():
            own = config.slots[self._document.item.slot]
            below = [slot for slot in config.slots.values() if own.name in slot.folders]
            self.tabs.setCurrentIndex(int(all(slot.slider for slot in below)))
        elif not is_offered:
            self.tabs.setCurrentIndex(0)
        bar.setVisible(is_offered)

    def _tried(self, solution: Solution) -> None:
        with reporting():
            self.preview.show_solution(solution, draft=True)
            if self._is_dna:
                self._link.dragged(solution)

    def _settled(self) -> None:
        with reporting():
            self._link.dropped()

    def _edited(self) -> None:
        if self._is_dna:
            with reporting():
                self._link.edited()

    def _lay_out(self) -> None:
        for sheet, title, icon in ((self.slots, "Outfit", "hanger"), (self.shape, "Shape", "tune_variant")):
            scroll = QScrollArea()
            scroll.setWidget(sheet)
            scroll.setWidgetResizable(True)
            scroll.setMinimumWidth(theme.lines(29))
            scroll.setFrameShape(QFrame.Shape.NoFrame)
            self.tabs.addTab(scroll, theme.icon(icon, "muted"), title)
        self.tabs.setDocumentMode(True)
        self.tabs.tabBar().hide()
        tabs = QTabWidget()
        tabs.addTab(self.reasons, "Why")
        tabs.addTab(self.parameters, "Parameters")
        tabs.setTabToolTip(0, "Why each version won or lost")
        tabs.setTabToolTip(1, "The colours and other values that this character's materials get")
        results, both = QSplitter(Qt.Orientation.Vertical), QSplitter()
        for splitter, parts, sizes in (
            (results, (self.preview, tabs), (26, 16)),
            (both, (self.tabs, results), (29, 34)),
        ):
            for part in parts:
                splitter.addWidget(part)
            splitter.setHandleWidth(theme.lines(0.4))
            splitter.setSizes([theme.lines(size) for size in sizes])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row(*self._dna_buttons, None, self._neutral, self._live, self._load))
        column.addWidget(both, 1)
