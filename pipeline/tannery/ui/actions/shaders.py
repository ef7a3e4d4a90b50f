"""Choosing a shader, and the materials that get it."""

from __future__ import annotations

from qtpy.QtWidgets import QComboBox, QLabel, QTreeWidget

from tannery.console import shaders
from tannery.console.session import current_scene
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.shading.library import Shaders
from tannery.ui import progress, tables
from tannery.ui.actions import common
from tannery.ui.form_dialog import FormDialog
from tannery.ui.guarding import guarded


def assign_shader() -> None:
    scene, library = current_scene(), Shaders(common.project().root)
    meshes = [node for node in scene.host.selection() if scene.nodes[node].kind == "mesh"]
    names = list(
        dict.fromkeys(each.name for node in meshes for each in scene.host.read_materials(node) if each)
    )
    if not meshes:
        raise TanneryError("no mesh is selected", fix="Select the meshes whose materials get the shader.")
    dialog = FormDialog("shader", "Assign", "palette_outline", width=38, height=28)
    picker, about = dialog.child(QComboBox, "shader"), dialog.child(QLabel, "about")
    parameters, materials = dialog.child(QTreeWidget, "parameters"), dialog.child(QTreeWidget, "materials")
    choices = [*library.names(), None]
    picker.addItems([name or "None" for name in choices])
    for name in names:
        tables.add_row(materials, [name], ticked=True)
    materials.setVisible(bool(names))

    def describe() -> None:
        parameters.clear()
        about.setText("Makes ordinary materials of them again.")
        dialog.show_problem("")
        if not (name := choices[picker.currentIndex()]):
            return
        try:
            shader = library.get(name)
        except TanneryError as error:
            about.clear()
            dialog.show_problem(error)
            return
        about.setText(shader.description)
        for key, parameter in shader.parameters.items():
            tables.add_row(parameters, [key, parameter.type, parameter.description])
        tables.fit_columns(parameters)

    def read() -> list[str]:
        ticked = [names[number] for number in tables.ticked(materials)]
        if names and not ticked:
            raise TanneryError("Tick the materials that get the shader")
        return ticked

    picker.currentIndexChanged.connect(guarded(describe))
    describe()
    if (chosen := dialog.ask(read)) is not None:
        shader = choices[picker.currentIndex()]
        with progress.busy():
            changed = shaders.assign_shader(shader, None if chosen == names else chosen)
        notify("info", f"Put {shader or 'no shader'} on {', '.join(changed) or 'no material'}.")
