"""New configs, generators and lists. Each is saved at once, so that other files can name it."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from qtpy.QtWidgets import QWidget

from tannery.errors import TanneryError
from tannery.project.paths import file_name, files_in
from tannery.ui import application
from tannery.ui.wolfskin.edit_dialog import EditDialog, required
from tannery.ui.wolfskin.editor import Desk
from tannery.wolfskin import ConfigDocument, GeneratorDocument, ListDocument
from tannery.wolfskin.document import Document
from tannery.wolfskin.listing import new_path


def new_config(desk: Desk) -> None:
    form = _Form(desk, "config", "Human", "A config holds the slots and rules of one kind of character.")
    form.run_creating(lambda path: ConfigDocument.create(desk.library, path, required(form.name)))


def new_generator(desk: Desk) -> None:
    _for_config(desk, GeneratorDocument, "generator", "A generator draws a crowd from weighted choices.")


def new_list(desk: Desk) -> None:
    _for_config(desk, ListDocument, "list", "A list holds the DNAs that the game may spawn.")


def _for_config(desk: Desk, kind: type[GeneratorDocument | ListDocument], word: str, intro: str) -> None:
    project = desk.library.project
    if not (configs := sorted(map(project.relative, files_in(project.root, (".config.wsk",))))):
        raise TanneryError(f"a {word} needs a config, and the project has none", fix="Choose New > Config.")
    form = _Form(desk, word, "Villagers", intro)
    config = form.pick("Config", configs, "", "The kind of character that it is for")
    form.run_creating(lambda path: kind.create(desk.library, path, config.currentText()))


class _Form(EditDialog):
    def __init__(self, desk: Desk, kind: str, example: str, intro: str) -> None:
        super().__init__(desk if isinstance(desk, QWidget) else None, f"New {kind.title()}", intro, "Create")
        self._desk, self._ending = desk, f".{kind}.wsk"
        self.name = self.text("Name", "", "Its file gets this name too", example)
        self._folder = self.folder("Folder", None, "Where its file goes", desk.library.project)
        self._folder.setPlaceholderText("the project's own")

    def run_creating(self, create: Callable[[Path], Document]) -> None:
        library, made = self._desk.library, []

        def apply() -> None:
            name = file_name(required(self.name).removesuffix(self._ending)) + self._ending
            path = new_path(
                library, library.project.resolve(self._folder.text().strip()) / name, self._ending
            )
            if os.path.lexists(path):
                raise TanneryError(f"{path.name} already exists", fix="Choose another name.")
            create(path).save()
            made.append(path)

        if self.run(apply):
            application.events().files_changed.emit()
            self._desk.open_file(made[0])
