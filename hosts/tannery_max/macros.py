"""A macro for each command, for menus, toolbars and hotkeys. The only MAXScript that is made at run time."""

from __future__ import annotations

import hashlib
import re
import urllib.parse
from pathlib import Path

from pymxs import runtime as rt

from tannery.project.files import write_atomically
from tannery.ui import glyphs, registry

CATEGORY = "Tannery"
_ICON_COLORS = {"Dark": glyphs.ON_DARK, "Light": "#3c3c3c"}
_ICON_SIZES = (24, 48)
# `macros.new` takes no icon. Commands make their own undo steps.
_DEFINITION = """macroScript {name} category:{category} buttonText:{label} toolTip:{tooltip} iconName:{icon}
autoUndoEnabled:false
(
    local importer = python.Import "importlib"
    local tanneryMacros = importer.import_module "tannery_max.macros"
    tanneryMacros.run {command}
)"""


def name_of(command: registry.Command) -> str:
    """Toolbars and hotkeys store it, so it never changes."""
    if re.fullmatch(r"[a-z_]+", command.id):
        return f"Tannery_{command.id}"
    return f"Tannery_job_{hashlib.sha256(command.id.encode('utf-8', 'surrogatepass')).hexdigest()[:16]}"


def define(command: registry.Command) -> None:
    rt.execute(
        _DEFINITION.format(
            name=name_of(command),
            category=_literal(CATEGORY),
            label=_literal(command.label),
            # Max lists macros by their tooltips.
            tooltip=_literal(f"{command.label.removesuffix('...')}: {command.tooltip}"),
            icon=_literal(_installed_icon(command.icon)),
            # Max saves each macro as a file, in an encoding that may lack letters of a job's path.
            command=_literal(urllib.parse.quote(command.id, errors="surrogatepass")),
        )
    )


def run(quoted_id: str) -> None:
    """Saved macros call this, so its name and its argument stay as they are."""
    registry.run(urllib.parse.unquote(quoted_id, errors="surrogatepass"))


def _literal(text: str) -> str:
    one_line = "".join(letter if letter.isprintable() else " " for letter in text)
    return '"' + one_line.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _installed_icon(name: str) -> str:
    """Max finds an icon by its name, in the folder of its theme."""
    folder = Path(rt.getDir(rt.Name("userIcons")))
    for theme, color in _ICON_COLORS.items():
        for size in _ICON_SIZES:
            if not (path := folder / theme / CATEGORY / f"{name}_{size}.png").is_file():
                write_atomically(path, glyphs.png(name, color, size))
    return f"{CATEGORY}/{name}"
