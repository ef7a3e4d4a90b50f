"""The pipeline's messages as artists read them: menu commands in place of arguments, and short paths."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tannery.console.session import current_project
from tannery.project.plurals import counted

_MOST_LISTED = 8
_PHRASES = {
    r"Keep both with save_as\(\), .*? overwrite=True\.": "Use Export Selected to choose which version stays.",
    r"saved in .*[\\/](\.tannery[\\/]recovery[\\/]|tannery-recovery-).*\.glb": "saved, for Restore",
    r"tannery\.validate_selected\(\)": "Validate Selected",
    r"import( it)? with discard_edits=True": "use Import Assets to replace it",
    r"use overwrite=True": "use Export Selected and answer Export Anyway",
    r"with overwrite=True": "by answering Export Anyway",
    r"Pass --overwrite": "Agree",
    r"pass --overwrite": "agree to replace it",
    r"--overwrite replaces": "Overwriting replaces",
    r": keep_borders=False, or --free-borders": " in Generate LODs",
    r"; try fewer --workers": "",
    r" \(humanoid\.toml, or --map\)": "",
    r"name a reshaped copy with --target": "choose a reshaped copy",
    r"a larger --size": "a higher resolution",
    r"with --clip": "under Clip",
    r"'tannery init FOLDER'": "Open Project",
    r"there is no tannery\.toml here or in a folder above": "this is not in a Tannery project",
    r"name one under \[source_control\]": "choose one in Project Settings",
}
_COMMANDS = {
    "audit": "Audit Characters",
    "dmap bake": "Bake Deformation Maps",
    "dmap lookup": "Write Lookup UVs",
    "check": "Check Project",
    "doctor": "Check Set-up",
    "generate": "a generator in the Wolfskin Editor",
    "ingest": "Ingest Scenes",
    "lod": "Generate LODs",
    "move": "Move or Rename",
    "pose": "the Automator's pose bank",
    "prove": "the Wolfskin Editor's prover",
    "restore": "Restore",
    "solve": "the Wolfskin Editor",
    "steps": "the Automator's steps",
    "suggest": "the Automator",
}
_COMMAND = re.compile(rf"['`]tannery ({'|'.join(_COMMANDS)})\b[^'`]*['`]")


def for_artists(text: str) -> str:
    for phrase, plain in _PHRASES.items():
        text = re.sub(phrase, plain, text)
    text = _COMMAND.sub(lambda found: _COMMANDS[found[1]], text)
    project = current_project()
    return text.replace(f"{project.root}{os.sep}", "") if project and project.root.name else text


def short(path: Path) -> str:
    """From the open project's folder, if it is in there."""
    project = current_project()
    return project.relative(path) if project and project.contains(path) else str(path)


def listed(lines: Sequence[str]) -> str:
    """Few enough for a question to fit on the screen."""
    more = [f"and {len(lines) - _MOST_LISTED:,} more"] * (len(lines) > _MOST_LISTED)
    return "\n".join([*lines[:_MOST_LISTED], *more])


def tally(severities: Iterable[str]) -> str:
    """Such as "1 error and 2 warnings"."""
    found = Counter(severities)
    return (
        " and ".join(counted(found[kind], kind) for kind in ("error", "warning") if found[kind])
        or "no problems"
    )
