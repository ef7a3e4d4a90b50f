"""All the problems of one file, with those that show only when it is used together with others."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.project import Project
from tannery.wolfskin import solver
from tannery.wolfskin.dna_list import DnaList
from tannery.wolfskin.generator_reader import generator_in
from tannery.wolfskin.item import Item
from tannery.wolfskin.list_reader import list_in
from tannery.wolfskin.priority import flatten, value_of
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.reader import CONFIG_TAG, GENERATOR_TAG, LIST_TAG
from tannery.wolfskin.snapshot import Snapshot
from tannery.wolfskin.solution import TieError


def check_file(files: Snapshot, path: Path, root: Path, solve: bool) -> list[Problem]:
    """Raises if the file cannot be read at all."""
    top = files.root(path)
    if top.tag == CONFIG_TAG:
        return list(files.config(path).problems)
    if top.tag == GENERATOR_TAG:
        return list(generator_in(top, path, files, Project(root)).problems)
    if top.tag == LIST_TAG:
        return _list_problems(files, list_in(top, path, files, Project(root)), root, solve)
    item = files.item(path)
    in_use = [Problem("error", error) for error in _errors_in_use(files, item, root, solve)]
    problems = dict.fromkeys([*item.problems, *in_use])
    own = [problem for problem in problems if problem.error.file == path]
    own.sort(key=lambda problem: int(problem.error.place or 0))
    return own + [problem for problem in problems if problem.error.file != path]


def _list_problems(files: Snapshot, found: DnaList, root: Path, solve: bool) -> list[Problem]:
    problems = list(found.problems)
    for entry in found.entries:
        if solve and entry.approved and not entry.defect:
            try:
                solver.solve(found.config, files.item(entry.path), files.item, root)
            except TanneryError as error:
                cause = f"'{entry.name}' does not solve: {TanneryError(error.cause, error.file, error.place)}"
                fix = "Correct that, or prune it from the list."
                problems.append(Problem("error", TanneryError(cause, found.path, entry.line, fix)))
    return sorted(problems, key=lambda problem: int(problem.error.place or 0))


def _errors_in_use(files: Snapshot, item: Item, root: Path, solve: bool) -> Iterator[TanneryError]:
    try:
        config = files.config_of(item)
        if config.blocker:
            yield config.blocker
        # Overridden items too: they come back when a folder slot is cleared.
        for setting in item.settings:
            try:
                value_of(setting, config, files.item)
            except TanneryError as error:
                yield error
        yield from flatten(config, item, files.item).errors
        if solve and item.slot == next(iter(config.slots), None):
            solver.solve(config, item, files.item, root)
    except TieError as tie:
        yield from tie.solution.ties.values()
    except TanneryError as error:
        yield error
