"""General event callbacks, and the node event system."""

import weakref

from .objects import Value, expect
from .session import GLOBALS, MaxError, function, session
from .values import Name, word

_EVENTS = {"filepostopen", "filepostmerge", "systempostnew", "systempostreset", "sceneundo", "sceneredo"}


class Callbacks(Value):
    def __init__(self):
        self.scripts, self.parameter = [], None

    def do_addscript(self, event, script, *, id):
        if word(event) not in _EVENTS | ({"cuiregistermenus"} if session.year >= 2025 else set()):
            raise MaxError(f"Unrecognized callback type: {event}")
        self.scripts.append((word(event), script, word(expect(id, Name))))

    def do_removescripts(self, *, id):
        self.scripts = [entry for entry in self.scripts if entry[2] != word(id)]

    def do_notificationparam(self):
        return self.parameter

    def send(self, event, parameter=None):
        self.parameter = parameter
        for name, script, _ in self.scripts:
            if name == event.lower():
                script()
        self.parameter = None


class NodeEvents(Value):
    def __init__(self, listener):
        self.listener = listener


callbacks = GLOBALS["callbacks"] = Callbacks()
# One that nobody holds is collected, and hears no more.
_node_events = weakref.WeakSet()


@function("NodeEventCallback")
def node_event_callback(*, all, mouseup=False):
    _node_events.add(made := NodeEvents(all))
    return made


def send_node_event(event, handles=()):
    for each in _node_events:
        each.listener(Name(event), list(handles))
