"""The project's asset files, for when no host is running."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path

from tannery import gamex
from tannery.assets import file_repairs, lod_files
from tannery.assets.file_cache import FileCache
from tannery.assets.storing import assets_in
from tannery.assets.validation import Finding, validate
from tannery.lods.wishes import Wishes
from tannery.project.project import Project, project_for
from tannery.ui import application, progress
from tannery.ui.node_editor.rows import Details, MeshLevels, Problem, Row, finding_text, meshes_of, sentence
from tannery.ui.tasks import Task


def rows_of(project: Project) -> list[Row]:
    return [
        Row(gamex.asset_name(path), path, path.relative_to(project.root).as_posix())
        for path in assets_in(project.root)
    ]


class FileSource:
    def read(self, row: Row) -> Callable[[], Details]:
        def details() -> Details:
            assert row.path
            file = FileCache().read_bound(row.path)
            problems = [Problem(row.name, False, sentence(note)) for note in file.notes]
            for finding in validate(file.asset, project_for(row.path).settings):
                message = finding_text(finding.check, str(finding))
                label = finding.fix.label if finding.fix else None
                can_fix = file_repairs.can_repair(file.asset, finding)
                fix = functools.partial(_repair, row.path, finding) if can_fix else None
                problems.append(Problem(row.name, finding.severity == "error", message, None, label, fix))
            return Details(meshes_of(file.asset, {}), tuple(problems))

        return details

    def generate(self, row: Row, mesh: MeshLevels, wishes: Wishes) -> Task:
        def write(task: Task) -> None:
            assert row.path
            lod_files.change_meshes(row.path, [mesh.name], wishes.applied, lambda: task.progress(1, 1))

        task = Task(f"Generating the LODs of {mesh.name}", write)
        task.finished.connect(application.events().files_changed)
        return task


def _repair(path: Path, finding: Finding) -> None:
    progress.run("Repairing", lambda _: file_repairs.repair(path, finding), can_stop=False)
