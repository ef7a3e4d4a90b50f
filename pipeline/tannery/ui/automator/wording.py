"""The pipeline's names and messages, without what only a job file's author can use."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from tannery.automator.results import Status
from tannery.errors import TanneryError
from tannery.ui import theme
from tannery.ui.wording import for_artists

STATUSES: dict[Status, tuple[str, str, theme.Tone]] = {
    "written": ("Written", "check_circle", "good"),
    "unchanged": ("Up to date", "check_circle_outline", "good"),
    "kept": ("Kept", "hand_back_right_outline", "warning"),
    "failed": ("Failed", "alert_circle", "error"),
    "cancelled": ("Cancelled", "cancel", "muted"),
}
_FOR_THE_FILE = re.compile(r"\bWrite |--[a-z]|'tannery | = |\[\[|quotes|heading")
_PHRASES = {
    " --overwrite replaces it, with a backup.": "",
    "Add it with 'tannery pose add'": "Add it on the Poses tab",
    " See 'tannery steps'.": "",
    "false keeps": "off keeps",
    "if left out": "if not set",
}


def title(name: str) -> str:
    return "FPS" if name == "fps" else sentence(name.replace("_", " "))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def plain(text: str) -> str:
    for phrase, ours in _PHRASES.items():
        text = text.replace(phrase, ours)
    return for_artists(text)


def of_a_step(text: str) -> str:
    """It may start with the step's name, which is then spelt as the Steps tab has it."""
    return re.sub(r"^[a-z][a-z_]+(?=: )", lambda found: title(found[0]), plain(text))


def problem(error: TanneryError, job: Path) -> str:
    """With no line of the job, and no advice on what to type there."""
    fix = plain(error.fix or "")
    fix = " ".join(part for part in re.split(r"(?<=[.?]) (?=[A-Z])", fix) if not _FOR_THE_FILE.search(part))
    cause = plain(re.sub(r"\.job\.toml:\d+\)", ")", error.cause))
    if error.file in (None, job):
        return str(TanneryError(sentence(cause), fix=fix))
    return plain(str(TanneryError(cause, error.file, error.place, fix)))


def value(setting: object) -> str:
    if isinstance(setting, list | tuple):
        return " + ".join(map(value, setting))
    if isinstance(setting, bool):
        return "on" if setting else "off"
    return f"{setting:g}" if isinstance(setting, float) else str(setting)


def tally(counts: Mapping[Status, int]) -> str:
    parts = [f"{counts[status]} {look[0].lower()}" for status, look in STATUSES.items() if counts.get(status)]
    return ", ".join(parts)


def turn(degrees: float) -> str:
    whole = round(degrees)
    return f"{abs(whole)}° {'left' if whole > 0 else 'right'}" if whole else "0°"
