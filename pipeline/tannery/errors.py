"""The one error type for bad input: it names the file, the place, the cause and the fix."""

from __future__ import annotations

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

# Why work stopped, where the user has a choice. A window turns these into questions.
Refusal = Literal[
    "changed_on_disk",
    "file_taken",
    "held",
    "out_of_date",
    "export_loses",
    "scene_edits",
    "import_loses",
    "hand_work",
]


class TanneryError(Exception):
    """A problem that the user can fix. `place` is a line number, or words such as "mesh 'Hat'"."""

    def __init__(
        self,
        cause: str,
        file: Path | None = None,
        place: int | str | None = None,
        fix: str | None = None,
        *,
        refusal: Refusal | None = None,
    ) -> None:
        super().__init__(cause, file, place, fix)
        self.cause = cause
        self.file = file
        self.place = place
        self.fix = fix
        self.refusal = refusal

    def __str__(self) -> str:
        if self.file and isinstance(self.place, int):
            where = [f"{self.file}:{self.place}"]
        else:
            where = [str(part) for part in (self.file, self.place) if part]
        text = ": ".join([*where, self.cause.rstrip(".") + "."])
        return f"{text} {self.fix}" if self.fix else text


def file_error(error: OSError, file: Path, doing: str) -> TanneryError:
    """An operating system's refusal in the user's terms. `doing` is "read" or "written"."""
    if isinstance(error, FileNotFoundError) and doing == "read":
        return TanneryError("the file does not exist", file, fix=suggest_file(file))
    fix = "Check its permissions, that no program holds it open, and that the disk has room."
    return TanneryError(f"the file cannot be {doing} ({error.strerror or error})", file, fix=fix)


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    by_folded = {name.casefold(): name for name in known}
    typed = word.casefold()
    # Two swapped letters are most of a short word, so that difflib sees no likeness.
    swaps = (
        typed[:at] + typed[at + 1 : at + 2] + typed[at] + typed[at + 2 :] for at in range(min(len(typed), 8))
    )
    matches = [spelling for spelling in (typed, *swaps) if spelling in by_folded]
    matches = matches or difflib.get_close_matches(typed, by_folded, n=1, cutoff=0.7)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A fix for an unknown word: the nearest known one, or else some of the choices."""
    choices = list(known)
    if match := closest(word, choices):
        return f"Did you mean '{match}'?"
    if not choices:
        return "There is nothing to choose from."
    return f"Choose from: {', '.join(choices[:16])}{', ...' if len(choices) > 16 else '.'}"


def suggest_file(missing: Path) -> str:
    """A fix for a missing file: a neighbour of nearly the same name."""
    try:
        names = [entry.name for entry in missing.parent.iterdir()]
    except OSError:
        return f"There is no folder '{missing.parent}'; check the path."
    # Compared without the endings, which would make every asset resemble every other.
    stem, _, ending = missing.name.partition(".")
    stems = {name.partition(".")[0]: name for name in sorted(names, key=lambda name: name.endswith(ending))}
    match = closest(stem, stems)
    return f"Did you mean '{stems[match]}'?" if match else "Check the path."


def as_tannery_error(error: Exception, file: Path, doing: str) -> TanneryError:
    """Whatever stopped one file of many, as something to tell the user. `doing` is such as "imported"."""
    if isinstance(error, TanneryError):
        return (
            error
            if error.file
            else TanneryError(error.cause, file, error.place, error.fix, refusal=error.refusal)
        )
    where = traceback.extract_tb(error.__traceback__)[-1]
    origin = f"{type(error).__name__} in {Path(where.filename).name}:{where.lineno}"
    cause = f"it cannot be {doing}: {error} ({origin})"
    return TanneryError(cause, file, fix="If the file is sound, please report this.")
