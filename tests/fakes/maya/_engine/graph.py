"""Nodes, names and connections. Each change can be recorded, which is all that undo knows."""

import functools
import re
import threading
import uuid
from contextlib import contextmanager

from maya._engine.node_types import BASES, TYPES, canonical

_MISSING = object()
_MAIN_THREAD = threading.main_thread().ident


@functools.cache
def _static_path(kind, text):
    return canonical(TYPES[kind], text)


@functools.cache
def _static_attribute(kind, path):
    return TYPES[kind].get(path.rpartition(".")[2].partition("[")[0])


class Node:
    def __init__(self, kind):
        self.type, self.name, self.uuid = kind, "", str(uuid.uuid4()).upper()
        self.parents, self.children = [], []  # only a shape can have several parents here
        self.values, self.dynamic, self.aliases, self.locks = {}, {}, {}, {}
        self.inputs, self.outputs = {}, {}  # path: (node, path), and (path, node, path): True
        self.in_scene = self.is_default = self.is_referenced = False

    def is_a(self, base):
        return base in BASES[self.type]

    @property
    def parent(self):
        return self.parents[0] if self.parents else None

    @property
    def namespace(self):
        return self.name.rpartition(":")[0]

    def find(self, text):
        text = self.aliases.get(text, text)
        return _static_path(self.type, text) or (text if text in self.dynamic else None)

    def path(self, text):
        if not (path := self.find(text)):
            raise RuntimeError(f"(kInvalidParameter): {self.name} has no attribute {text}")
        return path

    def attribute(self, path):
        return _static_attribute(self.type, path) or self.dynamic[path]

    def indices(self, path):
        used = (*self.values, *self.inputs, *(output[0] for output in self.outputs))
        start = len(path) + 1
        return sorted({int(key[start : key.index("]", start)]) for key in used if key.startswith(path + "[")})

    def source(self, text):
        return self.inputs.get(self.path(text))

    def targets(self, text):
        path = self.path(text)
        return [(node, to) for own, node, to in self.outputs if own == path]

    def is_locked(self, path):
        return any(self.locks.get(key) for key in (path, path.rpartition(".")[0]))

    def below(self):
        for child in self.children:
            yield child
            yield from child.below()

    def shapes(self):
        return [child for child in self.children if child.is_a("shape")]

    def full_name(self, parent=None):
        if not self.is_a("dagNode"):
            return self.name
        parent = parent or self.parent
        return f"{parent.full_name() if parent else ''}|{self.name}"


class Scene:
    def __init__(self):
        self.nodes, self.named, self.cache = {}, {}, {}
        self.recorders, self.undo_queue, self.redo_queue, self.open_chunks = [], [], [], []
        self.state = {
            "selection": (),
            "seconds": 1 / 24,
            "range": (1 / 24, 5.0),
            "outer range": (1 / 24, 200 / 24),
        }
        self.state |= {"linear": "cm", "angle": "deg", "time": "film", "up": "y", "namespace": ""}
        self.namespaces, self.plugins, self.available_plugins = {"": True}, {}, set()
        self.undo_on, self.modified, self.context_seconds = True, False, None
        self.idle, self.rewirings, self.unkeyed = [], 0, {}

    @property
    def seconds(self):
        return self.state["seconds"] if self.context_seconds is None else self.context_seconds

    def change(self, do, undo, modifies=True):
        def dirtying(action):
            def run():
                action()
                self.cache.clear()
                self.modified |= modifies

            return run

        step = dirtying(do), dirtying(undo)
        step[0]()
        if self.recorders:
            self.recorders[-1].append(step)

    @contextmanager
    def recording(self):
        self.recorders.append(steps := [])
        try:
            yield steps
        finally:
            self.recorders.pop()

    def put(self, table, key, value=_MISSING, modifies=True):
        def assign(new):
            return lambda: table.pop(key, None) if new is _MISSING else table.__setitem__(key, new)

        self.change(assign(value), assign(table.get(key, _MISSING)), modifies)

    def set_value(self, node, path, value):
        attribute = node.attribute(path)
        driver = node.inputs.get(path) or node.inputs.get(path.rpartition(".")[0])
        is_keyed = driver and (driver[0].is_a("animCurve") or driver[0].is_a("animBlendNodeBase"))
        if node.is_locked(path) or not attribute.writable or (driver and not is_keyed):
            raise RuntimeError(f"The attribute '{node.name}.{path}' is locked or connected")
        self.put(*((self.unkeyed, (node, path)) if is_keyed else (node.values, path)), value)

    def go_to(self, seconds):
        """A value that was set on a keyed channel lasts only until the time is set."""
        self.unkeyed.clear()
        self.put(self.state, "seconds", seconds, modifies=False)

    def qualified(self, name):
        """With its namespace: the current one, unless the name begins at the root."""
        name = name[1:] if name.startswith(":") else f"{self.state['namespace']}:{name}".lstrip(":")
        namespace, _, short = name.rpartition(":")
        short = re.sub(r"[^A-Za-z0-9_]", "_", short).lstrip("0123456789")
        if namespace not in self.namespaces or not short:
            raise RuntimeError(f"New name has no legal characters, or its namespace does not exist: {name}")
        return f"{namespace}:{short}".lstrip(":")

    def free_name(self, node, name, parent):
        """DAG nodes may share a name unless they are siblings."""

        def clashes(other):
            both_in_dag = node.is_a("dagNode") and other.is_a("dagNode")
            return other is not node and (not both_in_dag or other.parent is parent)

        stem = name.rstrip("0123456789")
        digits = name[len(stem) :]
        number = int(digits or 0)
        while any(map(clashes, self.named.get(name, ()))):
            number += 1
            name = stem + str(number).zfill(len(digits))
        return name

    def _place(self, node, name, parents, in_scene):
        def move(name, parents, in_scene):
            if in_scene and any(not parent.in_scene for parent in parents):
                raise RuntimeError(f"The parent of {name} is no longer in the scene")
            if node.in_scene:
                self.named[node.name].remove(node)
            for parent in node.parents:
                if parent not in parents:
                    parent.children.remove(node)
            for parent in parents:
                if parent not in node.parents:
                    parent.children.insert(places.get(parent, len(parent.children)), node)
            node.name, node.parents, node.in_scene = name, list(parents), in_scene
            if in_scene:
                self.nodes[node] = True
                self.named.setdefault(name, []).append(node)
            else:
                self.nodes.pop(node, None)

        places = {parent: parent.children.index(node) for parent in node.parents}
        before = node.name, list(node.parents), node.in_scene
        self.change(lambda: move(name, parents, in_scene), lambda: move(*before))

    def add(self, node, name=None, parent=None):
        if node.type in ("materialxStack", "MaterialXSurfaceShader") and "LookdevXMaya" not in self.plugins:
            raise RuntimeError(f"Unknown object type: {node.type}")
        name = self.free_name(node, self.qualified(name or f"{node.type}1"), parent)
        self._place(node, name, [parent] if parent else [], True)
        return node

    def create(self, kind, name=None, parent=None):
        return self.add(Node(kind), name, parent)

    def _require_own(self, node):
        if node.is_referenced or node.is_default:
            raise RuntimeError(f"Cannot rename, reparent or delete the read-only node '{node.name}'")

    def rename(self, node, name):
        self._require_own(node)
        self._place(node, self.free_name(node, self.qualified(name), node.parent), node.parents, True)

    def reparent(self, node, parent):
        self._require_own(node)
        if parent is node or parent in node.below():
            raise RuntimeError("Cannot parent an object to one of its children")
        self._place(node, self.free_name(node, node.name, parent), [parent] if parent else [], True)

    def add_instance(self, shape, parent):
        self._place(shape, shape.name, [*shape.parents, parent], True)

    def remove_instance(self, shape, parent):
        self._place(shape, shape.name, [other for other in shape.parents if other is not parent], True)

    def delete(self, node):
        self._require_own(node)
        for child in list(node.children):
            if len(child.parents) > 1:
                self.remove_instance(child, node)
            else:
                self.delete(child)
        for path, (source, own) in list(node.inputs.items()):
            self.disconnect(source, own, node, path, force=True)
        for own, target, path in list(node.outputs):
            self.disconnect(node, own, target, path, force=True)
        kept = tuple(item for item in self.state["selection"] if item[0] is not node)
        self.put(self.state, "selection", kept)
        self._place(node, node.name, [], False)

    def _wire(self, source, own, target, path, joined):
        if not (source.in_scene and target.in_scene) or (path in target.inputs) == joined:
            raise RuntimeError(f"{source.name}.{own} to {target.name}.{path} is not as this edit expects")
        self.rewirings += 1
        self.unkeyed.pop((target, path), None)
        if joined:
            target.inputs[path], source.outputs[own, target, path] = (source, own), True
        else:
            del target.inputs[path], source.outputs[own, target, path]

    def connect(self, source, own, target, path):
        ends = source.attribute(own), target.attribute(path)
        if target.is_locked(path) or not ends[1].writable:
            raise RuntimeError(f"The destination attribute '{target.name}.{path}' is locked")
        if any(end.multi and not text.endswith("]") for end, text in zip(ends, (own, path), strict=True)):
            raise RuntimeError(f"{own} and {path} need an index")
        shapes = {(end.kind in ("mesh", "matrix") and end.kind, len(end.children)) for end in ends}
        if len(shapes) > 1 and ends[1].kind != "message":
            raise RuntimeError(f"The data types of {own} and {path} are not compatible")
        wire = functools.partial(self._wire, source, own, target, path)
        self.change(lambda: wire(True), lambda: wire(False))

    def disconnect(self, source, own, target, path, force=False):
        """The destination keeps the last value that it had."""
        from maya._engine.evaluation import value

        if target.inputs.get(path) != (source, own) or (target.is_locked(path) and not force):
            raise RuntimeError(
                f"There is no free connection from {source.name}.{own} to {target.name}.{path}"
            )
        attribute = target.attribute(path)
        if attribute.kind != "message" and not attribute.multi:
            for key in [f"{path}.{child.name}" for child in attribute.children] or [path]:
                self.put(target.values, key, value(target, key))
        wire = functools.partial(self._wire, source, own, target, path)
        self.change(lambda: wire(False), lambda: wire(True))

    def link(self, source, own, target, path):
        self.connect(source, source.path(own), target, target.path(path))

    def append(self, source, own, target, array):
        self.link(source, own, target, f"{array}[{max(target.indices(array), default=-1) + 1}]")

    def matches(self, name):
        """Nodes by a short name, a partial path or a full path, each with the parent that it was found by."""
        parts = [part.removeprefix(":") for part in name.split("|")]
        ending = "|" + "|".join(parts).removeprefix("|")
        found = []
        for node in self.named.get(parts[-1], ()):
            for parent in node.parents or [None]:
                full = node.full_name(parent)
                if len(parts) == 1 or (full == ending if name.startswith("|") else full.endswith(ending)):
                    found.append((node, parent))
        return found

    def lookup(self, name):
        if not isinstance(name, str):
            raise TypeError(f"Expected the name of an object, got {type(name).__name__}")
        found = {node for node, _ in self.matches(name)}
        if len(found) != 1:
            raise ValueError(f"{'More than one' if found else 'No'} object matches name: {name}")
        return found.pop()

    def short_name(self, node):
        parts = node.full_name().split("|")
        tails = ("|".join(parts[-count:]) for count in range(1, len(parts) + 1))
        return next((tail for tail in tails if len(self.matches(tail)) == 1), node.full_name())

    def of_type(self, base):
        return [node for node in self.nodes if node.is_a(base)]


def _new_scene():
    new = Scene()
    for name in ("persp", "top", "front", "side"):
        new.create("camera", f"{name}Shape", new.create("transform", name))
    new.create("time", "time1")
    new.create("displayLayer", "defaultLayer")
    new.create("lambert", "lambert1")
    shader, group = new.create("standardSurface"), new.create("shadingEngine", "initialShadingGroup")
    new.link(shader, "outColor", group, "surfaceShader")
    for node in new.nodes:
        node.is_default = True
    new.modified = False
    return new


_scene = _new_scene()


def scene():
    if threading.get_ident() != _MAIN_THREAD:
        raise RuntimeError("Maya was called from a thread other than its main one")
    return _scene
