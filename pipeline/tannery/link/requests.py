"""A request to open files, and the guard that keeps it inside the project."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tannery.link import protocol
from tannery.link.protocol import Message, Refused
from tannery.project import paths

ENDINGS = (".gamex.glb", ".item.wsk", ".list.wsk")
_MAX_PATH_LETTERS = 1024
# On Windows: a drive or a stream, a wildcard, a name that loses its end, and a device.
_NOT_A_PLAIN_NAME = re.compile(
    r'[<>:"|?*\x00-\x1f\ud800-\udfff]|[. ]$'
    r"|^(con|conin\$|conout\$|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(\.|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class OpenRequest:
    """As it arrived: nothing on disk has been looked at."""

    project: str
    files: tuple[str, ...]

    @classmethod
    def of_files(cls, root: Path, files: Iterable[Path]) -> OpenRequest:
        return cls(str(root), tuple(dict.fromkeys(paths.relative(file, root) for file in files)))

    @classmethod
    def from_message(cls, message: Message) -> OpenRequest:
        files = protocol.list_field(message, "files", str)
        if len(files) > protocol.MAX_FILES:
            cause = f"{len(files):,} files are over the limit of {protocol.MAX_FILES:,}"
            raise Refused("too_large", cause, "Send fewer files at once.")
        return cls(protocol.field(message, "project", str), tuple(files))

    def to_message(self) -> Message:
        return {"type": "open", "project": self.project, "files": list(self.files)}

    def files_in(self, root: Path | None) -> list[Path]:
        """`root` is the receiver's project. One bad path refuses them all."""
        if root is None or not is_same_project(self.project, root):
            has = f"the project {root}" if root else "no project"
            cause = f"it has {has} open, and these files belong to {self.project[:_MAX_PATH_LETTERS]}"
            raise Refused("project", cause, "Use Open Project there, and try again.")
        return list(dict.fromkeys(_file_in(root, written) for written in self.files))


def is_same_project(named: str, root: Path) -> bool:
    spelled = os.path.normcase(os.path.normpath(named.replace("\\", "/")))
    if spelled == os.path.normcase(root):
        return True
    # Windows logs in to a server for so much as a look at one of its paths.
    if named.replace("\\", "/").startswith(("//", "/?")) or not Path(named).is_absolute():
        return False
    try:
        return root.samefile(named)
    except (OSError, ValueError):
        return False


def _file_in(root: Path, written: str) -> Path:
    def refused(cause: str, fix: str = "Send only the project's files, named from its folder.") -> Refused:
        return Refused("path", f"{written[:_MAX_PATH_LETTERS]!r} {cause}", fix)

    names = written.replace("\\", "/").split("/")
    if len(written) > _MAX_PATH_LETTERS or any(not name or _NOT_A_PLAIN_NAME.search(name) for name in names):
        raise refused("is not a plain path inside the project")
    file = paths.resolve(written, root)
    if not file.is_relative_to(root):
        raise refused("is a link that leads out of the project")
    if not file.name.lower().endswith(ENDINGS):
        raise refused("is not an asset, an item or a list", f"Send only {', '.join(ENDINGS)} files.")
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        raise refused("does not exist", "Export or save it first.")
    return file
