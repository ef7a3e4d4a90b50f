"""The page of a config."""

from __future__ import annotations

from tannery.errors import TanneryError
from tannery.ui import widgets
from tannery.ui.guarding import guarded
from tannery.ui.wolfskin.config.hints_tab import HintsTab
from tannery.ui.wolfskin.config.impact_dialog import ImpactDialog
from tannery.ui.wolfskin.config.names_tabs import ParametersTab, TagsTab
from tannery.ui.wolfskin.config.other_files import OtherFiles
from tannery.ui.wolfskin.config.randomising_tab import RandomisingTab
from tannery.ui.wolfskin.config.regions_tab import RegionsTab
from tannery.ui.wolfskin.config.rules_tab import RulesTab
from tannery.ui.wolfskin.config.session import ConfigSession
from tannery.ui.wolfskin.config.sliders_tab import SlidersTab
from tannery.ui.wolfskin.config.slots_tab import SlotsTab
from tannery.ui.wolfskin.draft_editor import DraftEditor
from tannery.ui.wolfskin.editor import Desk
from tannery.ui.wolfskin.proof_panel import ProofPanel
from tannery.wolfskin.document import Document
from tannery.wolfskin.impact import solves_alike

_STALE_NAMES = "Other files still use a name that you changed. After saving, press Update Them."


class ConfigPage(DraftEditor):
    def __init__(self, desk: Desk, document: Document) -> None:
        super().__init__(desk, document)
        self._session = session = ConfigSession(self)
        self.other_files = OtherFiles(session)
        self.slots, self.rules, self.tags = SlotsTab(session), RulesTab(session), TagsTab(session)
        self.parameters, self.hints = ParametersTab(session), HintsTab(session)
        self.regions, self.randomising = RegionsTab(session), RandomisingTab(session)
        self.sliders = SlidersTab(session)
        self.prover = ProofPanel(self)
        self.prover.own_line_chosen.connect(self._show_line)
        self.problems.tree.itemClicked.connect(guarded(self._show_problem))
        self.column.addWidget(self.other_files)
        self.tabs = self.add_tabs(
            (self.slots, "Slots", "file_tree"),
            (self.sliders, "Sliders", "tune_variant"),
            (self.rules, "Rules", "format_list_numbered"),
            (self.tags, "Tags", "tag_outline"),
            (self.parameters, "Parameters", "palette_outline"),
            (self.hints, "Hints", "lightbulb_outline"),
            (self.regions, "Regions", "select_group"),
            (self.randomising, "Randomising", "dice_5_outline"),
            (self.prover, "Prover", "shield_check_outline"),
        )
        about = "See which DNAs your unsaved changes alter"
        self._effect = widgets.button("Effect...", lambda: ImpactDialog(self, False).run(), "compare", about)
        self.tabs.setCornerWidget(self._effect)

    def refresh(self) -> None:
        session = self._session
        before, session.config = session.config, session.copy().config
        session.note_losses(before)
        self.show_problems(session.config.problems)
        sections = (
            self.slots,
            self.sliders,
            self.rules,
            self.tags,
            self.parameters,
            self.hints,
            self.regions,
            self.randomising,
        )
        for part in (*sections, self.prover, self.other_files):
            part.refresh()
        self._effect.setEnabled(self.document.modified)

    def may_save(self) -> bool:
        if not self.desk.may_be_used(self.document.path):
            return True
        try:
            if solves_alike(self.document.library.config(self.document.path), self._session.config):
                return True
        except TanneryError:
            return True  # there is nothing on disk to compare with
        return ImpactDialog(self, True, _STALE_NAMES * any(each.new for each in self.other_files.stale)).run()

    def _show_problem(self) -> None:
        if self.problems.chosen:
            self._show_line(self.problems.current[1])

    def _show_line(self, line: int) -> None:
        config, groups = self._session.config, self._session.config.attributes.groups
        for tab, panel, keys in (
            (self.slots, self.slots, {slot.line: name for name, slot in config.slots.items()}),
            (self.sliders, self.sliders, self.sliders.keys_by_line),
            (self.randomising, self.randomising.ranges, self.randomising.ranges.keys_by_line),
            (self.rules, self.rules, {rule.line: at for at, rule in enumerate(config.rules)}),
            (self.hints, self.hints, {hint.line: at for at, hint in enumerate(config.hints)}),
            (self.regions, self.regions.regions, {each.line: name for name, each in config.regions.items()}),
            (self.randomising, self.randomising.groups, {group.line: group.name for group in groups}),
        ):
            if line in keys:
                self.tabs.setCurrentWidget(tab)
                panel.select(keys[line])
                return
