"""Generators and lists as text, for items that lie in the project's own folder. Elements start on line 2."""

from pathlib import Path

from tannery.wolfskin.xml_edit import element
from wolfskin_files import CONFIG


def choice(slot, value, weight=1):
    """A path is an item, and None leaves the slot empty."""
    given = (
        {} if value is None else {"item": value.name} if isinstance(value, Path) else {"value": str(value)}
    )
    return element("Choice" if given else "Empty", {"slot": slot, **given, "weight": f"{weight:f}"})


def generator_text(*elements):
    return _file("WolfskinGenerator", elements)


def list_text(*elements):
    return _file("WolfskinList", elements)


def _file(tag, elements):
    lines = [f'<{tag} version="1" config="{CONFIG}">', *(f"  {line}" for line in elements), f"</{tag}>", ""]
    return "\n".join(lines)
