"""How the commands fall into a host's menu."""

from __future__ import annotations

from dataclasses import dataclass

from tannery.ui import registry

# With these in submenus, the menu fits on a laptop's screen.
SUBMENUS = ("Deformation", "Tiles", "Source Control", "Project", "Help", "Jobs")


@dataclass(frozen=True)
class Section:
    title: str
    commands: list[registry.Command]
    is_submenu: bool
    follows_a_line: bool


def sections() -> list[Section]:
    groups: dict[str, list[registry.Command]] = {}
    for command in registry.commands():
        groups.setdefault(command.group, []).append(command)
    result: list[Section] = []
    for title, commands in groups.items():
        is_submenu = title in SUBMENUS
        follows_a_line = bool(result) and not (is_submenu and result[-1].is_submenu)
        result.append(Section(title, commands, is_submenu, follows_a_line))
    return result
