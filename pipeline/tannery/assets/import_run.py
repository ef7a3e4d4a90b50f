"""What every kind of asset shares in one import: whether the scene's copy may be replaced."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tannery.assets import capture
from tannery.assets.exporter import Exporter
from tannery.assets.records import Record
from tannery.assets.scene import Scene, SceneAsset
from tannery.errors import TanneryError
from tannery.project.notifications import notify


class HasEdits(Exception):
    """The scene's copy has unexported edits."""


class WouldLose(TanneryError):
    """Updating the scene's copy would take away something that no file can hold."""


@dataclass
class ImportRun:
    scene: Scene
    discard_edits: bool = False
    from_dna: bool = False

    def may_replace(self, existing: SceneAsset, template: Record) -> bool:
        """Whether the scene's copy has to be replaced."""
        if capture.is_modified(self.scene, existing):
            self.give_up_edits(existing, self.discard_edits)
            return True
        records = [self.scene.records[node] for node in existing.nodes]
        if existing.pieces and any(template.shaders.items() - record.shaders.items() for record in records):
            return True
        return bool(template.restored_from) or any(
            record.digest != template.digest or record.lacks_modifiers for record in records
        )

    def give_up_edits(self, existing: SceneAsset, allowed: bool, clips: list[str] | None = None) -> None:
        if not allowed:
            raise HasEdits
        for recovery in Exporter(self.scene).save_edits(existing, clips):
            notify("info", f"The edits to '{existing.name}' that were in the scene are saved in {recovery}.")


def notify_kept(path: Path) -> None:
    fix = "Export it, or import it with discard_edits=True."
    cause = "the scene's copy has unexported edits, so it is kept"
    notify("warning", TanneryError(cause, path, fix=fix, refusal="scene_edits"))
