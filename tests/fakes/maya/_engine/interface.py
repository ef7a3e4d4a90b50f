"""Maya's window: menus, shelves and script jobs. None of it belongs to a scene."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Control:
    kind: str
    name: str
    parent: "Control | None" = None
    flags: dict = field(default_factory=dict)
    children: list = field(default_factory=list)
    saved: list = field(default_factory=list)  # a shelf's buttons, until its tab is first shown

    @property
    def path(self):
        return f"{self.parent.path}|{self.name}" if self.parent else self.name

    def below(self):
        for child in self.children:
            yield child
            yield from child.below()

    def add(self, kind, name=None, **flags):
        global _count
        _count += 1
        if any(child.name == name for child in self.children):
            raise RuntimeError(f"Object's name '{name}' is not unique.")
        self.children.append(made := Control(kind, name or f"{kind}{_count}", self, flags))
        return made

    def click(self):
        """As the artist does. Text runs in __main__, where nothing has been imported."""
        assert self.flags["sourceType"] == "python"
        clicked.append(self)
        try:
            exec(self.flags["command"], {"__name__": "__main__"})
        finally:
            clicked.pop()


_count = 0
window = Control("window", "MayaWindow")
shelves = window.add("tabLayout", "ShelfLayout")
shelves.add("shelfLayout", "Poly_Modeling")
state = {"batch": False, "widget": None}
jobs, clicked = [], []


def find(name, *kinds):
    if state["batch"]:
        raise RuntimeError("UI commands cannot be run in batch mode")
    found = (each for each in (window, *window.below()) if name in (each.name, each.path))
    return next((each for each in found if not kinds or each.kind in kinds), None)


def require(name, *kinds):
    if not (found := find(name, *kinds)):
        raise RuntimeError(f"Object '{name}' not found.")
    return found


def send(event):
    for name, function in jobs:
        if name == event:
            function()


def restart():
    """Menus and jobs go. Shelves come back from the preferences, each when it is first shown."""
    window.children[:] = [shelves]
    jobs.clear()
    for shelf in shelves.children:
        shelf.saved, shelf.children = shelf.children or shelf.saved, []
