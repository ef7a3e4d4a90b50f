"""The state of one running Max, and its global names."""

from contextlib import contextmanager

GLOBALS = {}


class MaxError(RuntimeError):
    """pymxs raises every MAXScript error as a RuntimeError."""


class Variable:
    """A system global such as sliderTime, which is computed."""

    def __init__(self, read, write=None):
        self.read, self.write = read, write


class Session:
    def __init__(self):
        self.year = 2025
        self.is_batch = False
        self.user_icons = None
        self.nodes = []
        self.selection = []
        self.layer = None  # the one that new nodes go in
        self.last_node_handle = 0
        self.frame_rate = 30
        self.slider_time = 0  # in ticks, of which a second has 4800
        self.context_time = None
        self.range = (0, 16000)
        self.auto_key = False
        self.animating = None  # an animate context, which overrides the Auto Key button
        self.panel = "create"
        self.edited = None
        self.sub_object_level = 0
        self.save_required = False
        self.redraw_blocks = 0
        self.revision = 0
        self.crossings = 0

    @property
    def time(self):
        return self.slider_time if self.context_time is None else self.context_time

    @property
    def sets_keys(self):
        return self.auto_key if self.animating is None else self.animating

    def changed(self):
        self.revision += 1
        self.save_required = True

    @contextmanager
    def setting(self, name, value):
        before = getattr(self, name)
        setattr(self, name, value)
        try:
            yield
        finally:
            setattr(self, name, before)


session = Session()


def function(name):
    def register(implementation):
        GLOBALS[name.lower()] = implementation
        return implementation

    return register


def read_global(name):
    value = GLOBALS[name]
    return value.read() if type(value) is Variable else value


def write_global(name, value):
    variable = GLOBALS.get(name)
    if type(variable) is not Variable or not variable.write:
        raise MaxError(f"Attempt to set read-only or unknown global: {name}")
    variable.write(value)
