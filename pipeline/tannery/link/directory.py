"""Where one user's programs find each other: a private folder with a file for each that listens."""

from __future__ import annotations

import contextlib
import json
import os
import re
import socket
import stat
import sys
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from tannery.errors import TanneryError, file_error
from tannery.link import protocol
from tannery.project.files import read_bytes, replace_patiently

FOLDER_VARIABLE = "TANNERY_LINK_FOLDER"
_NAME = re.compile(r"[0-9a-f]{32}\.json")
_MAX_BYTES = 4096


@dataclass(frozen=True)
class Entry:
    id: str
    version: int
    role: str  # "host" or "stage"
    title: str
    machine: str
    started: int  # in seconds since 1970
    port: int
    secret: str = field(repr=False)


def folder() -> Path:
    """Not by XDG's variables, which a host's launcher and a terminal may not agree on."""
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "Tannery", "link")
    return Path.home() / ".local/state/tannery/link"


def private_folder() -> Path:
    """Whoever can read it has the secrets. On Windows, the user's profile keeps others out."""
    place = folder()
    try:
        place.mkdir(0o700, parents=True, exist_ok=True)
        status = place.stat()
    except OSError as error:
        raise file_error(error, place, "written") from error
    if sys.platform != "win32" and (status.st_uid != os.getuid() or stat.S_IMODE(status.st_mode) & 0o077):
        fix = f"Make it yours alone with 'chmod 700', or name another in {FOLDER_VARIABLE}."
        raise TanneryError("the live link's folder is open to other users", place, fix=fix)
    return place


def announce(entry: Entry) -> Path:
    file = private_folder() / f"{entry.id}.json"
    partial = file.with_suffix(".partial")
    try:
        # Not `write_atomically`, whose file is at first as open as the user's others.
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as stream:
            json.dump(asdict(entry), stream, indent=1)
        replace_patiently(partial, file)
    except OSError as error:
        raise file_error(error, file, "written") from error
    return file


def entries() -> list[Entry]:
    """The newest first. Their programs may have gone."""
    files = [file for file in private_folder().iterdir() if _NAME.fullmatch(file.name)]
    return sorted(filter(None, map(_read, files)), key=lambda entry: -entry.started)


def forget(entry: Entry) -> None:
    """Another machine's may be alive there, since home folders can be shared."""
    if entry.machine == socket.gethostname():
        with contextlib.suppress(OSError):
            (folder() / f"{entry.id}.json").unlink()


def _read(file: Path) -> Entry | None:
    try:
        stored = json.loads(read_bytes(file, _MAX_BYTES))
        kinds = {each.name: int if each.type == "int" else str for each in fields(Entry)}
        entry = Entry(**{name: protocol.field(stored, name, kind) for name, kind in kinds.items()})
    except (TanneryError, ValueError, AttributeError, RecursionError):
        return None
    return entry if entry.id == file.stem and 0 < entry.port < 1 << 16 and entry.secret.isascii() else None
