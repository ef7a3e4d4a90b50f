"""The contact sheet of a built list. Portraits are kept, so only those of changed characters are rendered."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tannery.character.list_records import Built, Records
from tannery.character.sheet import compose_sheet
from tannery.dcc_helpers.headless import run_in_blender
from tannery.model.fingerprint import fingerprint
from tannery.project import history
from tannery.project.files import digest, file_digest, write_atomically
from tannery.project.project import Project
from tannery.project.tracking import Track

PORTRAIT_SIZE = (240, 320)
PAGE_COLUMNS, PAGE_ROWS = 8, 6
# Blender holds all characters of one run in memory.
_PORTRAITS_PER_RUN = 16
# A frame is made roomier than its tallest character, and kept while that one stays within these shares of it.
_NEW_FILL, _LEAST_FILL, _MOST_FILL = 0.85, 0.7, 0.92


def update_sheet(
    project: Project,
    sitters: Sequence[tuple[str, Path | None]],
    folder: Path,
    records: Records,
    overwrite: bool,
    track: Track,
) -> tuple[list[Path], int, list[Path]]:
    """The pages, how many portraits were rendered, and earlier pages that the list no longer fills.

    A sitter is a label and a built file, or None if that failed.
    """
    built = {output: records.built[output.name] for _, output in sitters if output}
    if built:
        records.frame_height = _frame_height(list(built.values()), records.frame_height)
    portraits = {
        output: records.folder / f"{fingerprint([found.digest, records.frame_height, PORTRAIT_SIZE])}.png"
        for output, found in built.items()
    }
    rendered = _render_missing(portraits, records.frame_height, track)
    for old in set(records.folder.glob("*.png")).difference(portraits.values()):
        with contextlib.suppress(OSError):
            old.unlink()

    cells = [(label, portraits[output] if output else None) for label, output in sitters]
    size = PAGE_COLUMNS * PAGE_ROWS
    pages = []
    for index, start in enumerate(range(0, len(cells), size)):
        pages.append(page := _page(folder, index))
        shown = cells[start : start + size]
        content = [(label, portrait and portrait.name) for label, portrait in shown]
        if records.pages[index : index + 1] != [fingerprint([content, file_digest(page)])]:
            data = compose_sheet(shown, PORTRAIT_SIZE, PAGE_COLUMNS)
            history.save_generated(project, {page: data}, overwrite)
            records.pages[index : index + 1] = [fingerprint([content, digest(data)])]
    spare = (_page(folder, index) for index in range(len(pages), len(records.pages)))
    return pages, rendered, [page for page in spare if page.exists()]


def _page(folder: Path, index: int) -> Path:
    return folder / f"contact_sheet{f'_{index + 1}' if index else ''}.png"


def _frame_height(characters: list[Built], last: float) -> float:
    """One scale for all, which a new hat seldom changes."""
    aspect = PORTRAIT_SIZE[1] / PORTRAIT_SIZE[0]
    needed = max(max(found.height, found.width * aspect) for found in characters) or 1
    return last if _LEAST_FILL * last <= needed <= _MOST_FILL * last else needed / _NEW_FILL


def _render_missing(portraits: Mapping[Path, Path], frame_height: float, track: Track) -> int:
    missing = [(output, portrait) for output, portrait in portraits.items() if not portrait.is_file()]
    for start in track(range(0, len(missing), _PORTRAITS_PER_RUN), "Rendering"):
        outputs, kept = zip(*missing[start : start + _PORTRAITS_PER_RUN], strict=True)
        # Elsewhere first, so that a run which is stopped leaves no half of a picture.
        with tempfile.TemporaryDirectory(prefix="tannery-", ignore_cleanup_errors=True) as scratch:
            pictures = [Path(scratch, portrait.name) for portrait in kept]
            run_in_blender(
                "render_crowd",
                None,
                characters=outputs,
                pictures=pictures,
                size=PORTRAIT_SIZE,
                frame_height=frame_height,
            )
            for picture, portrait in zip(pictures, kept, strict=True):
                write_atomically(portrait, picture.read_bytes())
    return len(missing)
