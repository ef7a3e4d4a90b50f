"""Notes in a project, as TOML that people can read and edit."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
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
from tannery.rooms.review.note import (
    LAST_NUMBER,
    LONGEST_AUTHOR,
    LONGEST_JOINT,
    MAX_LOADED,
    Note,
    checked_text,
    next_number,
)
from tannery.rooms.review.shared_paths import LONGEST_PATH, share
from tannery.rooms.review.units import one_line, to_point, to_spot

VERSION = 1
ENDING = ".notes.toml"
DEFAULT_NAME = f"Review{ENDING}"
_MAX_BYTES = 8 * MAX_BYTES  # a full room, in any alphabet
_KEYS = ("id", "number", "author", "text", "resolved", "character", "seed", "joint", "stood", "position")


@dataclass(frozen=True)
class Contents:
    """Of a file, as it was read or written."""

    path: Path
    digest: str
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Snapshot:
    """Notes on their way to a file. It shares nothing with the room, so any thread may write it."""

    project: Project
    path: Path
    notes: tuple[Note, ...]
    known: Contents | None  # what the file last held

    def write(self, overwrite: bool = False) -> Contents:
        """Only over a file that is as this peer last loaded or saved it, unless told to `overwrite`."""
        path, known = self.path, self.known
        if not path.name.lower().endswith(ENDING):
            raise TanneryError(f"a file of notes ends with {ENDING}", path, fix="Choose such a name.")
        data, found = _text(self.notes).encode(), file_digest(path)
        if known and found == known.digest and set(self.notes) == set(known.notes):
            return known  # with its comments and layout
        if found not in (None, known and known.digest, digest(data)):
            _require_not_newer(path)
            if not overwrite:
                cause = "the file was changed elsewhere" if known else "the file already exists"
                fix = "Load it first to keep its notes too, choose another name, or overwrite it."
                raise TanneryError(cause, path, fix=fix, refusal="changed_on_disk" if known else "file_taken")
        history.save(self.project, path, data)
        return Contents(path, digest(data), self.notes)


def read(path: Path) -> Contents:
    """All its notes, or else an error."""
    data = read_bytes(path, _MAX_BYTES)
    file = _parsed(path, data)
    for key in file.document.keys() - {"version", "note"}:
        raise file.error(key, f"'{key}' has no place in a file of notes", suggest(key, ["version", "note"]))
    tables = file.document.get("note", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise file.error("note", "'note' is not a list of notes", "Start each with a [[note]] heading.")
    if len(tables) > MAX_LOADED:
        raise TanneryError(f"there are over {MAX_LOADED:,} notes", path, fix="Split them into several files.")
    notes: dict[str, Note] = {}
    for index, table in enumerate(tables):
        try:
            note = _note(table)
            if notes.setdefault(note.id, note) != note:
                raise TanneryError(f"two notes have the id '{note.id}'", fix="Take it out of the copy.")
        except TanneryError as error:
            raise TanneryError(error.cause, path, _place(file, index), error.fix) from None
    return Contents(path, digest(data), _numbered(notes.values()))


def _numbered(notes: Collection[Note]) -> tuple[Note, ...]:
    """One written by hand may have no number, and a merge in source control can leave two with the same."""
    highest, found = max((note.number for note in notes), default=0), dict[int, Note]()
    for note in notes:
        if not note.number or note.number in found:
            note = replace(note, number=next_number(highest, found))
        found[note.number] = note
    return tuple(found.values())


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
        table: dict[str, Any] = {"id": note.id, "number": note.number}
        table |= {"author": note.author, "text": note.text}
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
    number = table.get("number", 0)
    if "number" in table and (type(number) is not int or not 1 <= number <= LAST_NUMBER):
        raise TanneryError(f"'number' is {number!r}", fix=f"Write one from 1 to {LAST_NUMBER}, or none.")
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
        number,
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
