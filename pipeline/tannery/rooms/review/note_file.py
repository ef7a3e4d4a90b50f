"""Notes in a project, as TOML that people can read and edit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from tannery.errors import TanneryError, suggest
from tannery.project import history
from tannery.project.files import decode_text, digest, file_digest, read_bytes
from tannery.project.project import Project
from tannery.project.toml_file import MAX_BYTES, TomlFile
from tannery.rooms.cast import Source
from tannery.rooms.net.values import MAX_NAME_LENGTH
from tannery.rooms.review.note import LONGEST_AUTHOR, LONGEST_JOINT, MAX_NOTES, Note, checked_text
from tannery.rooms.review.shared_paths import LONGEST_PATH, share
from tannery.rooms.review.units import one_line, to_point, to_spot

VERSION = 1
ENDING = ".notes.toml"
DEFAULT_NAME = f"Review{ENDING}"
_MAX_BYTES = 4 * MAX_BYTES  # a full room, in any alphabet
_KEYS = ("id", "author", "text", "resolved", "character", "seed", "joint", "stood", "position")


def read(path: Path) -> tuple[str, list[Note]]:
    """The file's digest and all its notes, or else an error."""
    data = read_bytes(path, _MAX_BYTES)
    file = _parsed(path, data)
    for key in file.document.keys() - {"version", "note"}:
        raise file.error(key, f"'{key}' has no place in a file of notes", suggest(key, ["version", "note"]))
    tables = file.document.get("note", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise file.error("note", "'note' is not a list of notes", "Start each with a [[note]] heading.")
    if len(tables) > MAX_NOTES:
        raise TanneryError(f"there are over {MAX_NOTES:,} notes", path, fix="Split them into several files.")
    notes: dict[str, Note] = {}
    for index, table in enumerate(tables):
        try:
            note = _note(table)
            if notes.setdefault(note.id, note) != note:
                raise TanneryError(f"two notes have the id '{note.id}'", fix="Take it out of the copy.")
        except TanneryError as error:
            raise TanneryError(error.cause, path, _place(file, index), error.fix) from None
    return digest(data), list(notes.values())


def save(
    project: Project, path: Path, notes: Sequence[Note], known: str | None, overwrite: bool, is_same: bool
) -> str:
    """Gives the file's digest. `known` is its last one, and `is_same` says that it had just these notes."""
    if not path.name.lower().endswith(ENDING):
        raise TanneryError(f"a file of notes ends with {ENDING}", path, fix="Choose such a name.")
    data, found = _text(notes).encode(), file_digest(path)
    if found and found == known and is_same:
        return found  # with its comments and layout
    if found not in (None, known, digest(data)):
        _require_not_newer(path)
        if not overwrite:
            cause = "the file already exists" if known is None else "the file was changed elsewhere"
            fix = "Load it first to keep its notes too, choose another name, or overwrite it."
            raise TanneryError(
                cause, path, fix=fix, refusal="file_taken" if known is None else "changed_on_disk"
            )
    history.save(project, path, data)
    return digest(data)


def _parsed(path: Path, data: bytes) -> TomlFile:
    return TomlFile(path, VERSION, text=decode_text(data))


def _require_not_newer(path: Path) -> None:
    try:
        _parsed(path, read_bytes(path, _MAX_BYTES))
    except TanneryError as error:
        if error.cause.startswith("the file has version"):
            raise


def _text(notes: Sequence[Note]) -> str:
    tables = []
    for note in notes:
        table: dict[str, Any] = {"id": note.id, "author": note.author, "text": note.text}
        if note.is_resolved:
            table["resolved"] = True
        if note.character:
            table["character"] = note.character.path
            if note.character.seed is not None:
                table["seed"] = note.character.seed
            if note.joint:
                table["joint"] = note.joint
            table["stood"] = list(note.stood)
        tables.append(table | {"position": list(note.position)})
    return tomlkit.dumps({"version": VERSION} | ({"note": tables} if tables else {}))


def _note(table: dict[str, Any]) -> Note:
    for key in (key for key in table if key not in _KEYS):
        raise TanneryError(f"a note has no '{key}'", fix=suggest(key, _KEYS))
    seed, resolved = table.get("seed"), table.get("resolved", False)
    if seed is not None and (type(seed) is not int or not -(2**63) <= seed < 2**63):
        raise TanneryError(f"{seed!r} is not a seed", fix="Write a whole number of up to 18 digits.")
    if not isinstance(resolved, bool):
        raise TanneryError(f"'resolved' is {resolved!r}", fix="Write true or false, without quotes.")
    character = _words(table, "character", LONGEST_PATH)
    x, z = _numbers(table, "stood", 2) if character else (0.0, 0.0)
    return Note(
        # One that was written by hand has to get the same id each time.
        _words(table, "id", MAX_NAME_LENGTH) or digest(ascii(sorted(table.items())).encode())[:12],
        checked_text(_words(table, "text", _MAX_BYTES)),
        one_line(_words(table, "author", LONGEST_AUTHOR)),
        to_point(to_spot(_numbers(table, "position", 3))),
        Source(share(None, character), seed) if character else None,
        _words(table, "joint", LONGEST_JOINT) if character else "",
        to_point(to_spot((x, 0, z)))[::2],
        resolved,
    )


def _words(table: dict[str, Any], key: str, longest: int) -> str:
    value = table.get(key, "")
    if not isinstance(value, str):
        raise TanneryError(f"'{key}' is not text", fix="Put it in quotes.")
    if len(value) > longest:
        raise TanneryError(f"'{key}' has over {longest:,} letters", fix="Shorten it.")
    return value


def _numbers(table: dict[str, Any], key: str, count: int) -> list[float]:
    value = table.get(key, [0] * count)
    is_list = isinstance(value, list) and len(value) == count
    if not is_list or not all(type(each) in (int, float) and abs(each) < 1e9 for each in value):
        raise TanneryError(
            f"'{key}' is not {count} numbers", fix=f"Write {key} = {[0.0] * count}, in metres."
        )
    return [float(each) for each in value]


def _place(file: TomlFile, index: int) -> int | str:
    headings = list(re.finditer(r"^[ \t]*\[\[[ \t]*note[ \t]*\]\]", file.text, re.MULTILINE))
    return (
        file.text.count("\n", 0, headings[index].start()) + 1
        if index < len(headings)
        else f"note {index + 1}"
    )
