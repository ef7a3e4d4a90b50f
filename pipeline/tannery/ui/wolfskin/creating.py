"""The form for any new file, and new configs, generators and lists. Each is saved at once."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from qtpy.QtWidgets import QWidget

from tannery.errors import TanneryError
from tannery.project.files import require_folder
from tannery.project.paths import file_name, files_in
from tannery.project.project import Project
from tannery.ui import application
from tannery.ui.waiting import wait_for
from tannery.ui.wolfskin.edit_dialog import EditDialog
from tannery.ui.wolfskin.editor import Desk
from tannery.wolfskin import ConfigDocument, GeneratorDocument, ListDocument
from tannery.wolfskin.document import Document
from tannery.wolfskin.index import name_of


def new_config(desk: Desk) -> None:
    intro = "A config holds the slots and rules of one kind of character."
    form = NewFile(desk, "New Config", intro, "Human", ".config.wsk")
    form.run_creating(lambda path: ConfigDocument.create(desk.library, path, name_of(path)))


def new_generator(desk: Desk) -> None:
    _for_config(desk, GeneratorDocument, "generator", "A generator draws a crowd from weighted choices.")


def new_list(desk: Desk) -> None:
    _for_config(desk, ListDocument, "list", "A list holds the DNAs that the game may spawn.")


def _for_config(desk: Desk, kind: type[GeneratorDocument | ListDocument], word: str, intro: str) -> None:
    project = desk.library.project
    if not (configs := sorted(map(project.relative, files_in(project.root, (".config.wsk",))))):
        raise TanneryError(f"a {word} needs a config, and the project has none", fix="Choose New > Config.")
    form = NewFile(desk, f"New {word.title()}", intro, "Villagers", f".{word}.wsk")
    config = form.pick("Config", configs, "", "The kind of character that it is for")
    form.run_creating(lambda path: kind.create(desk.library, path, config.currentText()))


class NewFile(EditDialog):
    def __init__(self, desk: Desk, title: str, intro: str, example: str, ending: str) -> None:
        super().__init__(desk if isinstance(desk, QWidget) else None, title, intro, "Create")
        self._desk, self._ending = desk, ending
        self._name = self.text("Name", "", "Its file gets this name too", example)
        self.place = self.folder("Folder", None, "Where in the project its file goes", desk.library.project)
        self.place.setPlaceholderText("the project's own")
        self._name.setFocus()

    def run_creating(self, create: Callable[[Path], Document]) -> None:
        project = self._desk.library.project

        def save() -> Path:
            folder = project.resolve(self.place.text().strip().strip('"'))
            document = create(free_path(project, folder, self._name.text(), self._ending))
            wait_for(f"Saving {name_of(document.path)}", document.save)
            return document.path

        if path := self.ask(save):
            application.events().files_changed.emit()
            self._desk.open_file(path)


def free_path(project: Project, folder: Path, name: str, ending: str) -> Path:
    if not (name := name.strip().removesuffix(ending)):
        raise TanneryError("it has no name", fix="Type one.")
    if file_name(name) != name:
        raise TanneryError(f"a file cannot be called '{name}'", fix=f"Try '{file_name(name)}'.")
    require_findable(project, path := project.resolve(folder / f"{name}{ending}"))
    require_folder(path.parent)
    if os.path.lexists(path):
        raise TanneryError(f"there is already a {name_of(path)} there", fix="Choose another name.")
    return path


def require_findable(project: Project, path: Path) -> None:
    if not project.contains(path):
        raise TanneryError("this is outside the project", path, fix="Choose a folder in the project.")
    if "/." in f"/{project.relative(path)}":
        fix = "Choose a folder and a name that start with no dot."
        raise TanneryError("Tannery would not find it there", path, fix=fix)
