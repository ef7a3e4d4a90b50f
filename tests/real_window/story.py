"""What the artist does, and what has to come of it."""

import subprocess
import sys
from pathlib import Path

from desktop import HEIGHT, WIDTH, Failure, x_property, xdotool

from tannery.ui import menu_layout

sys.path.append(str(Path(__file__).parents[1]))
from tile_kits import level_of, write_kit, write_level

# Blender tells no script where its buttons are. These are its sizes, and every click's outcome is checked.
TOP_BAR, FIRST_ROW, ROW, SEPARATOR = 13, 36, 20, 7
EMPTY_VIEW = (120, HEIGHT - 200)


def play(screen, project):
    screen.wait("Blender starts with the extension, and without Qt", lambda state: not state["has_qt"], 180)
    [blender] = x_property(None, "_NET_CLIENT_LIST")
    menu = Menu(screen)
    menu.point_at("get_latest")
    screen.picture("menu", (0, 0, 640, 760))
    screen.press("Escape", "Escape")
    open_sidebar(screen)
    meshes = load_dna(screen, menu, project / "dna/Ada.item.wsk")
    undo_and_redo(screen, [], meshes)
    shade(screen, "2", "MATERIAL")
    screen.picture("sidebar", seconds=15)
    shade(screen, "6", "SOLID")
    for tool in TOOLS:
        menu.click(tool)
        window = screen.wait(f"{tool} opens", window_named(tool))
        stays_above(screen, window, blender)
        TOOLS[tool](screen)
        photograph(screen, tool, tool)
        close(screen, tool)
    import_level(screen, menu, project)
    survives_a_new_scene(screen, menu)
    if errors := [text for level, text in screen.state()["notifications"] if level == "error"]:
        raise Failure(f"there were errors: {errors}")
    quit_blender(screen)


class Menu:
    def __init__(self, screen):
        self.screen = screen
        # For each command: its row in the menu, its submenu, and its row in there.
        self.places, y = {}, FIRST_ROW
        for section in menu_layout.sections():
            y += SEPARATOR * section.follows_a_line
            for row, command in enumerate(section.commands):
                self.places[command.id] = (
                    (y, section.title, row) if section.is_submenu else (y + ROW * row, None, 0)
                )
            y += ROW * (1 if section.is_submenu else len(section.commands))
        self.x = next((x for x in range(275, 420, 20) if self._opens_at(x)), None)
        if not self.x:
            raise Failure("the top bar has no Tannery menu")

    def point_at(self, command):
        y, submenu, row = self.places[command]
        self.screen.click(self.x, TOP_BAR)
        self.screen.wait("the menu opens", lambda state: state["drawn"] == ["TANNERY_MT_main"])
        x = self.x + 30
        if submenu:
            self.screen.click(x, y)
            name = f"TANNERY_MT_{submenu.lower().replace(' ', '_')}"
            self.screen.wait(f"{submenu} opens", lambda state: state["drawn"] == [name])
            x += 200
            self.screen.move(x, y)
        self.screen.move(x, y + ROW * row)
        return x, y + ROW * row

    def click(self, command):
        before = self.screen.state()["ran"]
        self.screen.click(*self.point_at(command))
        self.screen.wait(f"a click runs {command}", lambda state: state["ran"] == [*before, command], 30)

    def _opens_at(self, x):
        self.screen.click(x, TOP_BAR)
        is_open = self.screen.sees(lambda state: state["drawn"] == ["TANNERY_MT_main"], 8)
        self.screen.press("Escape")
        return is_open


def window_named(tool):
    return lambda state: next((each for each in state["windows"] if each["name"] == f"tannery_{tool}"), None)


def dialog(state):
    return next((each for each in state["windows"] if each["is_modal"]), None)


def shows(state, text):
    """The place of a button, a label or a row that begins so."""
    places = (
        at for each in state["windows"] for shown, at in each["texts"].items() if shown.startswith(text)
    )
    return next(places, None)


def click_text(screen, text, times=1):
    screen.click(*screen.wait(f"'{text}' shows", lambda state: shows(state, text)), times)


def choose_file(screen, file):
    screen.wait("a file is asked for", dialog)
    screen.type(str(file))
    screen.press("Return")
    screen.wait("the dialog closes", lambda state: not dialog(state))


def open_sidebar(screen):
    screen.click(*EMPTY_VIEW)
    screen.press("n")
    x, y, width, _ = screen.wait(
        "the sidebar opens", lambda state: state["sidebar"][2] > 1 and state["sidebar"]
    )
    for down in range(120, 400, 30):
        screen.click(x + width - 10, y + down)
        if screen.sees(lambda state: state["tab"] == "Tannery", 4):
            return
    raise Failure("the sidebar has no Tannery tab")


def load_dna(screen, menu, dna):
    menu.click("load_dna")
    choose_file(screen, dna)
    return screen.wait("the DNA loads", lambda state: not state["is_busy"] and state["meshes"])


def undo_and_redo(screen, before, after, of="meshes"):
    xdotool("windowactivate", "--sync", x_property(None, "_NET_CLIENT_LIST")[0])
    screen.move(*EMPTY_VIEW)
    screen.press("ctrl+z")
    screen.wait("one Undo takes that back", lambda state: state[of] == before)
    screen.press("ctrl+shift+z")
    screen.wait("Redo does it again", lambda state: state[of] == after)


def shade(screen, key, shading):
    screen.move(WIDTH / 2, HEIGHT / 2)
    screen.press("z", key)
    screen.wait(f"the view's shading is {shading}", lambda state: state["shading"] == shading, 180)
    screen.wait("its shaders compile", lambda state: not state["is_busy"], 300)


def stays_above(screen, window, blender):
    def is_above(_state):
        order = x_property(None, "_NET_CLIENT_LIST_STACKING")
        return window["id"] in order[order.index(blender) :]

    screen.wait("it is on the screen", is_above)
    screen.click(WIDTH / 2, HEIGHT - 8)
    screen.wait("Blender takes the focus", lambda _state: x_property(None, "_NET_ACTIVE_WINDOW") == [blender])
    screen.wait("it stays above Blender", is_above, 20)
    xdotool("windowactivate", "--sync", window["id"])


def photograph(screen, tool, name):
    screen.move(WIDTH - 1, HEIGHT - 1)
    screen.wait(f"{tool} finishes its work", lambda state: not state["is_busy"], 180)
    screen.wait(
        "the notifications go",
        lambda state: not any(each["kind"] == "ToastStack" for each in state["windows"]),
    )
    screen.picture(name, window_named(tool)(screen.state())["area"])


def close(screen, tool):
    xdotool("windowactivate", "--sync", window_named(tool)(screen.state())["id"])
    screen.press("alt+F4")
    screen.wait(f"{tool} closes", lambda state: not window_named(tool)(state))


def import_level(screen, menu, project):
    (folder := project / "yard").mkdir()
    write_kit(folder)
    level = write_level(folder / "Yard.level.toml", level_of("o*|? ##__", folder=folder))
    before = screen.state()["meshes"]
    menu.click("import_level")
    choose_file(screen, level)
    after = screen.wait("the level comes in", lambda state: "slab x3 y0 z0" in state["meshes"] and state)
    undo_and_redo(screen, before, after["meshes"])
    screen.picture("level", folder=project.parent)


def survives_a_new_scene(screen, menu):
    menu.click("node_editor")
    screen.wait("node_editor opens again", window_named("node_editor"))
    screen.click(*EMPTY_VIEW)
    screen.press("ctrl+n", "g")
    screen.wait("a new scene opens", lambda state: state["meshes"] == ["Cube"])
    close(screen, "node_editor")
    menu.click("wolfskin")
    screen.wait("wolfskin opens in the new scene", window_named("wolfskin"))


def quit_blender(screen):
    click_text(screen, "Randomise")
    screen.click(*EMPTY_VIEW)
    screen.press("ctrl+q")
    screen.wait("unsaved work is asked about", dialog)
    click_text(screen, "Discard")
    try:
        if code := screen.blender.wait(60):
            raise Failure(f"Blender quit with exit code {code}")
    except subprocess.TimeoutExpired:
        raise Failure("Blender does not quit") from None
    print("ok  Blender quits cleanly with a tool open")


def search(screen, text):
    """It clicks again if the field does not get the keyboard."""
    for _ in range(3):
        click_text(screen, "Search")
        if screen.sees(lambda state: state["typed"] is not None, 5):
            screen.press("ctrl+a", "BackSpace")
            screen.type(text)
            if screen.sees(lambda state: state["typed"] == text, 10):
                return
    raise Failure("the search field takes no typing")


def use_wolfskin(screen):
    search(screen, "Human")
    screen.wait("the search finds the config", lambda state: not shows(state, "Beanie"))
    click_text(screen, "Human", times=2)
    click_text(screen, "Rules")
    search(screen, "")
    photograph(screen, "wolfskin", "rules")
    search(screen, "Ada")
    screen.wait(
        "the search narrows the database", lambda state: not shows(state, "Bruno") and shows(state, "Ada")
    )
    click_text(screen, "Ada", times=2)
    screen.wait("the DNA opens", lambda state: shows(state, "Randomise"))
    search(screen, "")
    drag_a_slider(screen)


def drag_a_slider(screen):
    click_text(screen, "Shape")
    x, y = screen.wait("the sliders show", lambda state: shows(state, "Weight slider"))
    seen = [screen.state()["bulk"]]
    screen.move(x + 30, y)
    xdotool("mousedown", 1)
    for along in (40, 50, 60):
        screen.move(x + along, y)
        screen.wait("the scene follows the drag", lambda state: state["bulk"] not in seen, 90)
        seen.append(screen.state()["bulk"])
    xdotool("mouseup", 1)
    photograph(screen, "wolfskin", "shaping")
    undo_and_redo(screen, seen[0], screen.state()["bulk"], of="bulk")
    click_text(screen, "Undo")
    screen.wait("the editor's Undo reaches the scene", lambda state: state["bulk"] == seen[0])
    click_text(screen, "Outfit")


def use_node_editor(screen):
    before = screen.state()["meshes"]
    click_text(screen, "Hoodie")
    click_text(screen, "Generate LODs")
    screen.wait("a click in Qt adds LODs", lambda state: len(state["meshes"]) == len(before) + 2, 120)
    undo_and_redo(screen, before, screen.state()["meshes"])
    screen.wait("every asset's state is known", lambda state: not shows(state, "..."))


def use_automator(screen):
    click_text(screen, "Walk")
    screen.press("Return")
    screen.wait("the job opens", lambda state: shows(state, "Steps"))


TOOLS = {"wolfskin": use_wolfskin, "node_editor": use_node_editor, "automator": use_automator}
