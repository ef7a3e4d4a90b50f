"""The project's asset files, for when no host is running."""

from __future__ import annotations

from collections.abc import Callable

from tannery import gamex
from tannery.assets import lod_files
from tannery.assets.file_cache import FileCache
from tannery.assets.storing import assets_in
from tannery.assets.validation import validate
from tannery.lods.wishes import Wishes
from tannery.project import notifications
from tannery.project.project import Project, project_for
from tannery.ui import application
from tannery.ui.node_editor.rows import Details, MeshLevels, Problem, Row, meshes_of, reworded, sentence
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
                message = sentence(str(finding).removesuffix(f" [{finding.check}]"))
                label = finding.fix.label if finding.fix else None
                problems.append(Problem(row.name, finding.severity == "error", message, fix_label=label))
            return Details(meshes_of(file.asset, {}), tuple(problems))

        return details

    def generate(self, row: Row, mesh: MeshLevels, wishes: Wishes) -> Task:
        def write(task: Task) -> list[notifications.Notification]:
            assert row.path
            with notifications.collected() as heard:
                lod_files.change_meshes(row.path, [mesh.name], wishes.applied, lambda: task.progress(1, 1))
            return heard

        def tell(heard: list[notifications.Notification]) -> None:
            for each in heard:
                notifications.notify(each.level, reworded(each.text))

        task = Task(f"Generating the LODs of {mesh.name}", write, tell)
        task.finished.connect(application.events().files_changed)
        return task
