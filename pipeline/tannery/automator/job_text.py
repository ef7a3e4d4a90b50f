"""Changes a job's text to hold new values, keeping its comments and its layout."""

from __future__ import annotations

import contextlib
import difflib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from tannery.automator.job import VERSION
from tannery.errors import TanneryError
from tannery.project.toml_file import TomlFile

Table = dict[str, Any]
# With the comments right above it, which tomlkit would count to the table before.
_HEADING = re.compile(
    r"""^(?:[ \t]*#.*\n){0,99}[ \t]*\[(?:\[[ \t]*["']?(clip)["']?[ \t]*\]\]|[ \t]*["']?(defaults)\b)""",
    re.MULTILINE,
)


def parsed(path: Path, text: str) -> Table:
    return TomlFile(path, VERSION, text=text).document


def patched(path: Path, text: str, old: Table, wanted: Table) -> str:
    """`text` holds `old`, and has Unix line ends. No result is used unless it reads back as `wanted`."""
    if old == wanted:
        return text
    attempts: list[Callable[[], str]] = [
        lambda: _by_section(text, old, wanted, deep=True),
        lambda: _by_section(text, old, wanted, deep=False),
        lambda: _rewritten(text, old, wanted),
    ]
    for attempt in attempts:
        with contextlib.suppress(TOMLKitError, TanneryError, ValueError, LookupError):
            if parsed(path, result := attempt()) == wanted:
                return result
    fix = "Ask a technical artist to check the file."
    raise TanneryError("the job is laid out in a way that this change would damage", path, fix=fix)


def _by_section(text: str, old: Table, new: Table, deep: bool) -> str:
    """Only the sections that change are parsed, which keeps a job of hundreds of clips quick."""
    headings = list(_HEADING.finditer(text))
    starts = [*(found.start() for found in headings), len(text)]
    top, sections = text[: starts[0]], {"clip": list[str](), "defaults": list[str]()}
    for found, end in zip(headings, starts[1:], strict=True):
        sections[found[1] or found[2]].append(text[found.start() : end])
    if len(sections["clip"]) != len(old.get("clip", [])) or ("defaults" in old) != bool(sections["defaults"]):
        raise ValueError("tables without headings")

    def edited(section: str, key: str, before: Table, after: Table) -> str:
        if section and before == after:
            return section
        body = section.rstrip("\n") or {"clip": "[[clip]]", "defaults": "[defaults]"}[key]
        document: Any = tomlkit.parse(body + "\n")
        _update(
            document[key][0] if key == "clip" else document[key] if key else document, before, after, deep
        )
        return str(tomlkit.dumps(document)).rstrip("\n") + "\n" * max(len(section) - len(body), 1)

    sources = [{key: each[key] for key in each if key not in sections} for each in (old, new)]
    parts = [edited(top, "", *sources)]
    if "defaults" in new:
        parts.append(
            edited("".join(sections["defaults"]), "defaults", old.get("defaults", {}), new["defaults"])
        )
    before, after = old.get("clip", []), new.get("clip", [])
    for at, clip in zip(_origins(before, after), after, strict=True):
        is_new = at is None
        parts.append(
            edited("" if is_new else sections["clip"][at or 0], "clip", {} if is_new else before[at], clip)
        )
    known = {top, *sections["clip"], *sections["defaults"]}
    spaced = (
        part if part in known and following in known and part.endswith("\n") else part.rstrip("\n") + "\n\n"
        for part, following in zip(parts, [*parts[1:], ""], strict=True)
    )
    return "".join(spaced).rstrip("\n") + "\n"


def _origins(before: list[Any], after: list[Any]) -> list[int | None]:
    """For each new entry, the old one that it is, or that it was edited from."""
    matcher = difflib.SequenceMatcher(None, [*map(repr, before)], [*map(repr, after)], autojunk=False)
    origins: list[int | None] = []
    for _, start, stop, first, end in matcher.get_opcodes():
        origins += [at if at < stop else None for at in range(start, start + end - first)]
    return origins


def _rewritten(text: str, old: Table, new: Table) -> str:
    """For tables that are written inline, or as dotted keys above the first heading."""
    document = tomlkit.parse(text)
    _update(document, old, new, deep=False)
    return str(tomlkit.dumps(document))


def _update(table: Any, old: Table, new: Table, deep: bool) -> None:
    """Unless `deep`, a table that changes is written anew, inline: tomlkit mislays some dotted keys."""
    for key in [key for key in old if key not in new]:
        del table[key]
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if deep and isinstance(old.get(key), dict) and isinstance(value, dict) and value:
            _update(table[key], old[key], value, deep)
        elif deep and key == "steps" and isinstance(old.get(key), list):
            _update_list(table[key], old[key], value)
        else:
            if isinstance(old.get(key), dict):
                del table[key]
            table[key] = _item(value)


def _update_list(array: Any, old: list[Any], new: list[Any]) -> None:
    """Entry by entry, since each may have a line and a comment of its own."""
    matcher = difflib.SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], autojunk=False)
    for kind, start, stop, first, end in reversed(matcher.get_opcodes()):
        if kind != "equal":
            for at in reversed(range(start, stop)):
                del array[at]
            for value in reversed(new[first:end]):
                array.insert(start, _item(value))


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return value
