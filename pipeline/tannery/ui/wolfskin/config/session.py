"""What the tabs of a config's page share."""

from __future__ import annotations

from tannery.ui.wolfskin.draft_editor import DraftEditor, Drafts
from tannery.wolfskin import ConfigDocument
from tannery.wolfskin.config import Config, SlotKind
from tannery.wolfskin.names import NameKind, Rename, names_in


class ConfigSession(Drafts[ConfigDocument]):
    def __init__(self, page: DraftEditor) -> None:
        super().__init__(page)
        self.page, self.project = page, page.document.library.project
        self.config = self.copy().config  # as of the page's last refresh
        self._renames: list[Rename] = []

    def slots(self, *kinds: SlotKind) -> list[str]:
        return [name for name, slot in self.config.slots.items() if slot.kind in kinds]

    @property
    def tags(self) -> list[str]:
        return sorted(names_in(self.config, "tag"), key=str.casefold)

    def note_rename(self, kind: NameKind, old: str, new: str) -> None:
        """Call it before the page shows the edit. One that fails or is undone does no harm."""
        if old != new:
            earlier = [each.old for each in self._renames if (each.kind, each.new) == (kind, old)]
            self._renames += [Rename(kind, name, new) for name in (*earlier, old)]

    def note_losses(self, before: Config) -> None:
        """Names that are gone without having been renamed."""
        for kind in ("slot", "parameter", "region"):
            lost = set(names_in(before, kind)).difference(names_in(self.config, kind))
            self._renames += [Rename(kind, name, "") for name in sorted(lost)]
        values = {value for slot in before.slots.values() for value in slot.values}
        self._renames += [Rename("tag", name, "") for name in sorted(values.difference(self.tags))]

    @property
    def renames(self) -> list[Rename]:
        """For each name that the config had and now lacks, what has become of it."""
        found: dict[tuple[NameKind, str], Rename] = {}
        for each in sorted(self._renames, key=lambda each: bool(each.new)):
            names = names_in(self.config, each.kind)
            if each.old not in names and (not each.new or each.new in names):
                found[each.kind, each.old] = each
        return list(found.values())
