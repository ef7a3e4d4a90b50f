"""Runs inside Blender, and keeps writing down what shows and where. It never works Tannery's controls."""

import itertools
import json
import sys
from pathlib import Path

import bpy
from mathutils import Euler

from tannery.ui import registry

REPORT = Path(sys.argv[-1])
drawn, ran, qt_timers = [], [], []
report_numbers = itertools.count(1)


def stage():
    """An empty scene, and a view in which a character stands clear of the tools."""
    bpy.data.batch_remove(list(bpy.data.objects))
    space = view().spaces.active
    space.overlay.show_bones = space.overlay.show_outline_selected = space.overlay.show_cursor = False
    space.overlay.show_relationship_lines = False
    space.region_3d.view_location, space.region_3d.view_distance = (0.15, 0, 0.8), 3.6
    space.region_3d.view_rotation = Euler((1.45, 0, 0.4)).to_quaternion()
    bpy.ops.ed.undo_push(message="Stage")


def view():
    return next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")


def qt_windows():
    if "tannery.ui.application" not in sys.modules:
        return []
    from qtpy.QtCore import QTimer
    from qtpy.QtWidgets import QApplication

    if QApplication.instance() and not qt_timers:
        # Blender's timers stand still behind a dialog.
        qt_timers.append(QTimer(timeout=report))
        qt_timers[0].start(200)
    return [
        {
            "kind": type(window).__name__,
            "name": window.objectName(),
            "id": int(window.winId()),
            "is_modal": window.isModal(),
            "area": window.geometry().getRect(),
            "texts": {text: widget.mapToGlobal(place).toTuple() for text, widget, place in texts_in(window)},
        }
        for window in QApplication.topLevelWidgets()
        if window.isVisible()
    ]


def typed():
    """In the field that has the keyboard, if one has."""
    widgets = sys.modules.get("qtpy.QtWidgets")
    field = widgets and widgets.QApplication.focusWidget()
    return field.text() if field and isinstance(field, widgets.QLineEdit) else None


def texts_in(window):
    from qtpy.QtCore import QPoint
    from qtpy.QtWidgets import (
        QAbstractButton,
        QAbstractItemView,
        QLabel,
        QLineEdit,
        QSlider,
        QTabBar,
        QWidget,
    )

    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or not widget.isEnabled():
            continue
        if isinstance(widget, QLineEdit):
            yield widget.placeholderText(), widget, widget.rect().center()
        elif isinstance(widget, (QAbstractButton, QLabel)):
            yield widget.text().replace("&", ""), widget, widget.rect().center()
        elif isinstance(widget, QSlider):
            yield widget.accessibleName(), widget, widget.rect().center()
        elif isinstance(widget, QTabBar):
            yield from (
                (widget.tabText(tab), widget, widget.tabRect(tab).center()) for tab in range(widget.count())
            )
        elif isinstance(widget, QAbstractItemView):
            for y in range(8, widget.viewport().height(), 16):
                for x in range(50, widget.viewport().width(), 90):
                    if (index := widget.indexAt(QPoint(x, y))).isValid() and index.data():
                        place = (widget.visualRect(index) & widget.viewport().rect()).center()
                        yield str(index.data()), widget.viewport(), place


def bulk():
    """It changes with the shape that the meshes show."""
    graph = bpy.context.evaluated_depsgraph_get()
    return round(sum(sum(obj.dimensions) for obj in graph.objects if obj.type == "MESH"), 4)


def report():
    window = bpy.context.window_manager.windows[0]
    sidebar = next(region for region in view().regions if region.type == "UI")
    session, tasks = sys.modules.get("tannery.console.session"), sys.modules.get("tannery.ui.tasks")
    state = {
        "number": next(report_numbers),
        "has_qt": "PySide6" in sys.modules,
        "drawn": drawn[-1:],
        "ran": ran,
        "sidebar": [sidebar.x, window.height - sidebar.y - sidebar.height, sidebar.width, sidebar.height],
        "tab": sidebar.active_panel_category,
        "meshes": sorted(obj.name for obj in bpy.data.objects if obj.type == "MESH"),
        "bulk": bulk(),
        "notifications": [[each.level, each.text] for each in session.recent_notifications()]
        if session
        else [],
        "is_busy": bool(tasks and tasks.running) or bpy.app.is_job_running("SHADER_COMPILATION"),
        "shading": view().spaces.active.shading.type,
        "windows": qt_windows(),
        "typed": typed(),
    }
    REPORT.with_suffix(".new").write_text(json.dumps(state))
    REPORT.with_suffix(".new").replace(REPORT)
    return 0.2


def watch():
    run = registry.run
    registry.run = lambda command: (ran.append(command), run(command))
    for name in dir(bpy.types):
        if name.startswith(("TANNERY_MT_", "TOPBAR_MT_file")):
            getattr(bpy.types, name).append(lambda _menu, _context, name=name: drawn.append(name))
    bpy.app.timers.register(stage, first_interval=0.1)
    bpy.app.timers.register(report, first_interval=0.5, persistent=True)


watch()
