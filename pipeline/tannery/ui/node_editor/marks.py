"""The words, icons and colours for the states of assets and levels."""

from __future__ import annotations

from dataclasses import dataclass

from tannery.lods.status import LodStatus
from tannery.ui.node_editor.holders import FileFacts
from tannery.ui.node_editor.rows import Row
from tannery.ui.theme import Tone


@dataclass(frozen=True)
class Mark:
    text: str
    tooltip: str = ""
    icon: str = ""
    tone: Tone = "muted"


NEW_LEVEL = Mark("To generate", "Generate LODs makes it", "plus_circle_outline", "accent")


def of_state(row: Row, edited: bool | None, facts: FileFacts) -> Mark:
    if not row.path:
        return Mark("New", "It has no file yet. Export gives it one.", "plus_circle_outline", "accent")
    if row.path in facts.missing:
        return Mark("File missing", "Its file was moved or deleted", "file_question_outline", "error")
    if row.path in facts.newer and edited:
        advice = "Both the scene's copy and the file have changed. Export asks before it replaces the file."
        return Mark("Both changed", advice, "alert_outline", "error")
    if row.path in facts.newer:
        return Mark("File changed", "Import it again to see the change", "tray_arrow_down", "warning")
    if edited:
        return Mark("Changed", "It has edits that are not exported", "pencil_outline", "warning")
    return (
        Mark("...", "Being compared") if edited is None else Mark("Unchanged", "It matches its file", "check")
    )


def of_holder(row: Row, facts: FileFacts) -> Mark:
    if not row.path or not (status := facts.statuses.get(row.path)):
        return (
            Mark("Unknown", facts.trouble, "help_circle_outline") if row.path and facts.trouble else Mark("")
        )
    if status.holder:
        advice = f"You cannot export it until {status.holder} submits or reverts it"
        return Mark(f"Held by {status.holder}", advice, "lock", "error")
    if status.out_of_date:
        return Mark("Out of date", "Use Get Latest before you edit it", "cloud_download_outline", "warning")
    if status.state in ("added", "changed"):
        return Mark("To submit", "Your teammates do not have this version", "cloud_upload_outline", "accent")
    if status.mine:
        return Mark("Held by you", "Teammates cannot change it", "lock_outline", "good")
    if status.state == "untracked":
        return Mark("Not added", "Submit sends it to the team", "plus")
    if status.state == "outside":
        return Mark("None", "It is not under source control")
    return Mark("Free", "You have the latest, and nobody holds it", "lock_open_variant_outline")


def of_level(status: LodStatus) -> Mark:
    if not status.level:
        return Mark("Full mesh", "The mesh that the levels are made from", "cube_outline")
    if status.generated and status.stale:
        advice = "LOD 0 has changed. Generate LODs or an export makes it again."
        return Mark("Generated, stale", advice, "clock_alert_outline", "warning")
    if status.generated:
        return Mark("Generated", f"Made by {status.reducer}. Edit it to make it yours.", "auto_fix", "good")
    if status.stale:
        advice = "LOD 0 has changed since you last edited this level, which is never made again"
        return Mark("Hand-made, stale", advice, "clock_alert_outline", "warning")
    return Mark("Hand-made", "It is never made again", "hand_back_right_outline", "accent")
