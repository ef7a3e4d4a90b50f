"""Both menu systems: menuMan up to 2024, and the CUI menu manager from 2025."""

import uuid

from .callbacks import callbacks
from .macros import macros
from .objects import Value, expect, place
from .session import GLOBALS, MaxError, Variable, session


class Item(Value):
    """A separator has neither a macro nor a submenu."""

    def __init__(self, title="", macro=None, submenu=None):
        self.title, self.macro, self.submenu, self.custom_title = title, macro, submenu, ""

    def do_gettitle(self):
        return self.title

    def do_getsubmenu(self):
        return self.submenu

    def do_settitle(self, title):
        self.custom_title = expect(title, str)

    def do_setusecustomtitle(self, used):
        self.title = self.custom_title if expect(used, bool) else self.title


class Menu(Value):
    def __init__(self, title):
        self.title, self.items = expect(title, str), []

    def do_gettitle(self):
        return self.title

    def do_numitems(self):
        return len(self.items)

    def do_getitem(self, position):
        return self.items[place(position, len(self.items), "Menu item")]

    def do_removeitembyposition(self, position):
        del self.items[place(position, len(self.items), "Menu item")]

    def do_additem(self, item, position):
        index = len(self.items) if position == -1 else place(position, len(self.items) + 1, "Menu item")
        self.items.insert(index, expect(item, Item))


class MenuMan(Value):
    def __init__(self):
        self.bar, self.menus, self.shown = Menu("Main Menu Bar"), [], []

    def do_getmainmenubar(self):
        return self.bar

    def do_findmenu(self, title):
        return next((menu for menu in self.menus if menu.title == title), None)

    def do_createmenu(self, title):
        self.menus.append(Menu(title))
        return self.menus[-1]

    def do_unregistermenu(self, menu):
        if any(item.submenu is menu for other in (self.bar, *self.menus) for item in other.items):
            raise MaxError("Unregistering a menu that is in use corrupts the installation")
        self.menus.remove(menu)

    def do_createactionitem(self, name, category):
        macro = macros.get((name, category))
        return macro and Item(macro.texts["buttonText"], macro)

    def do_createseparatoritem(self):
        return Item()

    def do_createsubmenuitem(self, title, menu):
        return Item(expect(title, str), submenu=expect(menu, Menu))

    def do_updatemenubar(self):
        self.shown = list(self.bar.items)


class CuiMenu(Value):
    def __init__(self):
        self.items = []

    def _add(self, guid, item):
        if callbacks.parameter is not cui:
            raise MaxError("Menus can only be created in response to #cuiRegisterMenus")
        if uuid.UUID(guid) in cui.guids:
            raise MaxError(f"The id {guid} is in use")
        cui.guids.add(uuid.UUID(guid))
        self.items.append(item)
        return item

    def do_createsubmenu(self, guid, title):
        return self._add(guid, Item(expect(title, str), submenu=CuiMenu())).submenu

    def do_createseparator(self, guid):
        return self._add(guid, Item())

    def do_createaction(self, guid, table, action, *, title=None):
        if table != 647394 or not (macro := macros.get(tuple(action.split("`")))):
            raise MaxError(f"There is no action {action} in table {table}")
        return self._add(guid, Item(title or macro.texts["buttonText"], macro))


class CuiMenuManager(Value):
    def __init__(self):
        self.bar, self.guids = CuiMenu(), set()

    def get_mainmenubar(self):
        return self.bar

    def do_getcurrentconfiguration(self):
        return "Workspace1.mnx"

    def do_loadconfiguration(self, file):
        expect(file, str)
        self.bar, self.guids = CuiMenu(), set()
        callbacks.send("cuiRegisterMenus", self)
        return True


menu_man, cui = MenuMan(), CuiMenuManager()
GLOBALS["menuman"] = Variable(lambda: menu_man if session.year < 2025 else None)


def menu_bar():
    """What the artist sees."""
    return menu_man.shown if session.year < 2025 else cui.bar.items
