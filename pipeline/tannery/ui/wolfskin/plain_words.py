"""Slots, rules and problems in an artist's words."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from tannery.errors import TanneryError
from tannery.wolfskin.config import Rule, SlotKind
from tannery.wolfskin.dna import Genes
from tannery.wolfskin.hints import HINT_TAGS
from tannery.wolfskin.index import name_of
from tannery.wolfskin.sliders import Fitting


class Kind(NamedTuple):
    title: str
    icon: str
    purpose: str


SLOT_KINDS: dict[SlotKind, Kind] = {
    "ItemSlot": Kind("Mesh slot", "cube_outline", "Holds an item that shows a mesh, such as a hat"),
    "MaterialSlot": Kind("Material slot", "palette_outline", "Holds an item that gives colours or textures"),
    "FolderSlot": Kind(
        "Folder", "folder_outline", "Groups slots. An item for it, such as a suit, fills them"
    ),
    "EnumSlot": Kind("Choice", "format_list_bulleted", "Takes one of a few values, such as Male or Female"),
    "BoolSlot": Kind("Switch", "toggle_switch_outline", "Is on or off, such as HoodDown"),
    "SliderSlot": Kind("Slider", "tune_variant", "Takes a number that changes the body's shape"),
    "ArchetypeSlot": Kind(
        "Archetype", "face_man_outline", "A face that blends with the others in its folder"
    ),
}
_REJECT = ", reject {reject_slot} tagged {reject_tag}"
# Each field is a Rule's, and becomes a picker.
RULE_SENTENCES = {
    "RequireTagFromEnum": "Show only versions tagged with the chosen {slot}",
    "Bonus": "Score {points} for {slot} tagged {tag}",
    "IfTagReject": "If {slot} can show {tag}" + _REJECT,
    "IfTrueReject": "If {slot} is on" + _REJECT,
    "IfEmptyReject": "If {slot} is empty" + _REJECT,
    "IfNotEmptyReject": "If {slot} has an item" + _REJECT,
}
RULE_TITLES = {
    "IfTagReject": "Reject because of a tag",
    "IfTrueReject": "Reject when a switch is on",
    "IfEmptyReject": "Reject when a slot is empty",
    "IfNotEmptyReject": "Reject when a slot has an item",
    "Bonus": "Give points",
    "RequireTagFromEnum": "Match a choice",
}
_TERMS: dict[str, str] = {
    **{str(kind): words.title.lower() for kind, words in SLOT_KINDS.items()},
    "enum": "choice",
    "rejectSlot": "slot to reject in",
    "rejectTag": "tag to reject",
    "defaultFolder": "folder",
    "colorSet": "colour set",
    "skinMask": "painted mask",
}
_ELEMENTS = dict.fromkeys(RULE_SENTENCES, "the rule") | dict.fromkeys(HINT_TAGS, "the hint") | _TERMS
_TERM = re.compile(rf"<(\w+)>|\b({'|'.join(_TERMS)})\b")
_LINES = re.compile(r"(?<=versions) on lines \d+((, | and )\d+)*|, solving .*\.wsk")
_ABOUT_THE_TEXT = re.compile(r"""[<>]|="|\bline \d|'tannery |--[a-z]""")


def sentence(rule: Rule) -> str:
    return RULE_SENTENCES[rule.kind].format_map(vars(rule) | {"points": f"{rule.points:+}"}) + "."


def plain(error: TanneryError) -> str:
    """Without the file's place, or a fix that only a text editor or a terminal could follow."""
    fix = error.fix if error.fix and not _ABOUT_THE_TEXT.search(error.fix) else ""
    cause = _LINES.sub("", error.cause.rstrip("."))
    return _TERM.sub(_plain_term, f"{cause[:1].upper()}{cause[1:]}. {fix}").strip()


def _plain_term(found: re.Match[str]) -> str:
    words = _ELEMENTS.get(found[1] or found[2], f"'{found[1]}'")
    return words if found.start() else words[0].upper() + words[1:]


FITS: dict[Fitting, str] = {
    "auto": "Automatic",
    "skin": "Follows the skin",
    "robe": "Hangs like a robe",
    "rigid": "Keeps its shape",
    "none": "Ignores the body",
}


def value_name(value: str | bool | float | Path | None) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, bool):
        return "On" if value else "Off"
    return "Nothing" if value is None else name_of(value) if isinstance(value, Path) else value


def genes_words(genes: Genes) -> str:
    return ", ".join(f"{slot}: {value_name(value)}" for slot, value in genes.items())


def look_words(genes: Genes) -> str:
    """Short, for a row: a switch that is on goes by its own name, and sliders are left out."""
    shown = {slot: value for slot, value in genes.items() if value and not isinstance(value, float)}
    return ", ".join(slot if value is True else value_name(value) for slot, value in shown.items())
