"""maya.mel, for the few procedures of Maya's own scripts that have no command."""

import re

from maya._engine import interface


def eval(source):
    shelves = interface.require("ShelfLayout")
    if re.fullmatch(r"global string \$gShelfTopLevel; \$\w+ = \$gShelfTopLevel;", source):
        return shelves.path
    if found := re.fullmatch(r'addNewShelfTab "(\w+)";', source):
        return shelves.add("shelfLayout", found[1]).name
    if found := re.fullmatch(r"loadShelf ([1-9]\d*);", source):
        # Assumed: a shelf that already has a button counts as loaded.
        shelf = shelves.children[int(found[1]) - 1]
        shelf.children, shelf.saved = shelf.children or shelf.saved, []
        return None
    raise RuntimeError(f"Error occurred during execution of MEL script: {source}")
