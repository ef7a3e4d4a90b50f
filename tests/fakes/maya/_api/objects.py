"""References to nodes, attributes, data, paths and plugs."""

import numpy as np

from maya._api.values import MMatrix, MTime, plain
from maya._engine import editing
from maya._engine.evaluation import value
from maya._engine.graph import Node, scene
from maya._engine.node_types import NUMERIC, Attribute


class MFn:
    """The numbers differ between releases, so here each is the name of what it stands for."""

    kDagNode, kTransform, kJoint, kShape, kMesh = "dagNode", "transform", "joint", "shape", "mesh"
    kConstraint, kLocator, kWorld, kGroupParts = "constraint", "locator", "world", "groupParts"
    kGeometryFilt, kSkinClusterFilter, kBlendShape = "geometryFilter", "skinCluster", "blendShape"
    kAnimCurve, kAnimLayer, kBlendNodeBase, kTweak = "animCurve", "animLayer", "animBlendNodeBase", "tweak"
    kShadingEngine, kFileTexture, kDisplayLayer, kTime = "shadingEngine", "file", "displayLayer", "time"
    kMeshVertComponent, kMeshPolygonComponent, kMeshEdgeComponent = "vtx", "f", "e"
    kSet, kDagPose = "objectSet", "dagPose"


class _Freed:
    def __getattr__(self, name):
        raise SystemError("An element was used after its array was freed, which can crash Maya")


class Lending(list):
    """An MObjectArray, MPlugArray or MDagPathArray. Its elements are references into it, not copies."""

    def __del__(self):
        for element in self:
            element.__dict__.clear()
            element.__class__ = _Freed


class Data:
    def __init__(self, kind, content):
        self.kind, self.content = kind, content


WORLD = Data("world", None)


class MObject:
    kNullObj = None

    def __init__(self, other=None):
        self._target = other._target if other else None

    @staticmethod
    def _of(target):
        result = MObject()
        result._target = target
        return result

    def _node(self, base="node"):
        scene()
        if not isinstance(self._target, Node) or not self._target.is_a(base):
            raise RuntimeError("(kInvalidParameter): Object is incompatible with this method")
        return self._target

    def _data(self, kind):
        if not isinstance(self._target, Data) or self._target.kind != kind:
            raise RuntimeError("(kInvalidParameter): Object is incompatible with this method")
        return self._target

    def isNull(self):
        return self._target is None

    def hasFn(self, kind):
        target = self._target
        return (
            target.is_a(kind)
            if isinstance(target, Node)
            else isinstance(target, Data) and target.kind == kind
        )

    def __eq__(self, other):
        return isinstance(other, MObject) and self._target is other._target

    __hash__ = None


MObject.kNullObj = MObject()


class MObjectHandle:
    def __init__(self, target):
        self._target = target._target

    def object(self):
        return MObject._of(self._target if self.isValid() else None)

    def isValid(self):
        return self._target.in_scene

    def isAlive(self):
        return True

    def hashCode(self):
        """Not unique, as the documentation warns."""
        return id(self._target) // 16 % 1021

    def __eq__(self, other):
        return self._target is other._target

    __hash__ = None


class MDagPath:
    def __init__(self, other=None):
        self._line = list(other._line) if other else []

    @staticmethod
    def _to(node, parent=None):
        path = MDagPath()
        while node:
            path._line.insert(0, node)
            node, parent = parent or node.parent, None
        return path

    @staticmethod
    def getAPathTo(node):
        return MDagPath._to(node._node("dagNode"))

    def _end(self):
        scene()
        pairs = zip(self._line, self._line[1:], strict=False)
        if not self._line[-1].in_scene or any(above not in below.parents for above, below in pairs):
            raise RuntimeError("(kFailure): Object does not exist")
        return self._line[-1]

    def node(self):
        return MObject._of(self._end())

    def transform(self):
        return MObject._of(self._end() if self._end().is_a("transform") else self._line[-2])

    def push(self, child):
        self._line.append(child._node("dagNode"))
        self._end()
        return self

    def fullPathName(self):
        self._end()
        return "".join(f"|{node.name}" for node in self._line)

    def instanceNumber(self):
        return self._end().parents.index(self._line[-2]) if len(self._line) > 1 else 0

    def isInstanced(self):
        return len(self._end().parents) > 1

    def isVisible(self):
        shown = all(value(node, flag) for node in self._line for flag in ("visibility", "lodVisibility"))
        return shown and not any(value(node, "intermediateObject") for node in self._line)

    def inclusiveMatrix(self):
        return MMatrix(value(self._end(), f"worldMatrix[{self.instanceNumber()}]").tolist())


class MPlug:
    __hash__ = None

    def __init__(self, node=None, attribute=None):
        self._node, self._attribute = node and node._node(), attribute and attribute_of(attribute)
        self._path = node and self._node.path(self._attribute.name)

    @staticmethod
    def _at(node=None, path=None):
        scene()
        result = MPlug()
        result._node, result._path, result._attribute = node, path, node and node.attribute(path)
        return result

    def __eq__(self, other):
        return (self._node, self._path) == (other._node, other._path)

    isNull = property(lambda self: self._node is None)
    isArray = property(lambda self: self._attribute.multi and not self._path.endswith("]"))
    isElement = property(lambda self: self._path.endswith("]"))
    isChild = property(lambda self: bool(self._attribute.parent) and not self.isElement)
    isCompound = property(lambda self: bool(self._attribute.children))
    # Only of this very plug: a child of a connected compound is not a destination.
    isDestination = property(lambda self: self._path in self._node.inputs)

    @property
    def isLocked(self):
        return self._node.is_locked(self._path)

    @isLocked.setter
    def isLocked(self, locked):
        if self._node.is_referenced:
            raise RuntimeError("(kFailure): The attribute is from a referenced file")
        scene().put(self._node.locks, self._path, locked)

    def node(self):
        return MObject._of(self._node)

    def attribute(self):
        return MObject._of(self._attribute)

    def _require(self, condition, what):
        if not condition:
            raise TypeError(f"The plug {self._path} is not {what}")

    def parent(self):
        self._require(self.isChild, "a child")
        return MPlug._at(self._node, self._path.rpartition(".")[0])

    def array(self):
        self._require(self.isElement, "an element")
        return MPlug._at(self._node, self._path.rpartition("[")[0])

    def numChildren(self):
        self._require(self.isCompound, "a compound")
        return len(self._attribute.children)

    def child(self, which):
        self._require(self.isCompound and not self.isArray, "a compound")
        child = self._attribute.children[which] if isinstance(which, int) else which._target
        self._require(child in self._attribute.children, f"the parent of {child.name}")
        return MPlug._at(self._node, f"{self._path}.{child.name}")

    def elementByLogicalIndex(self, index):
        self._require(self.isArray, "an array")
        return MPlug._at(self._node, f"{self._path}[{plain(index, (int,))}]")

    def logicalIndex(self):
        self._require(self.isElement, "an element")
        return int(self._path[self._path.rindex("[") + 1 : -1])

    def getExistingArrayAttributeIndices(self):
        self._require(self.isArray, "an array")
        if self._attribute.name == "uvSet":
            return list(range(len(value(self._node, "outMesh").uv_sets)))
        return self._node.indices(self._path)

    def source(self):
        """Like `destinations`, it skips a unit conversion."""
        found = self._node.inputs.get(self._path)
        found = found[0].source("input") if found and found[0].is_a("unitConversion") else found
        return Networked(*found) if found else MPlug()

    def sourceWithConversion(self):
        found = self._node.inputs.get(self._path)
        return Networked(*found) if found else MPlug()

    def destinations(self):
        return Lending(
            Networked(*end)
            for node, path in self._node.targets(self._path)
            for end in (node.targets("output") if node.is_a("unitConversion") else [(node, path)])
        )

    def setDouble(self, number):
        self._set(plain(number), *NUMERIC)
        return self

    def partialName(self, *, useLongNames):
        if not useLongNames:
            raise TypeError("Short names are not modelled")
        parts = self._path.split(".")
        return ".".join([*(part for part in parts[:-1] if "[" in part), parts[-1]])

    def _value(self, *kinds):
        found = None if self.isArray or self._attribute.kind not in kinds else value(self._node, self._path)
        if found is None:
            raise RuntimeError("(kFailure): Unexpected Internal Failure")
        return found

    def asDouble(self):
        number = self._value(*NUMERIC)
        return float(np.float32(number) if self._attribute.kind == "float" else number)

    def asInt(self):
        return int(self._value(*NUMERIC))

    def asBool(self):
        return bool(self._value(*NUMERIC))

    def asString(self):
        self._require(self._attribute.kind == "string", "a string")
        return value(self._node, self._path) or ""

    def asMObject(self):
        """Fails for a plug that has never been given any data."""
        content = self._value("mesh", "matrix", "points", "components")
        return MObject._of(Data(self._attribute.kind, content))

    def _set(self, content, *kinds):
        if self.isArray or self._attribute.kind not in kinds:
            raise RuntimeError(f"(kInvalidParameter): {self._path} does not take this type of data")
        cast = {"bool": bool, "int": int, "enum": int}.get(self._attribute.kind)
        scene().set_value(self._node, self._path, cast(content) if cast else content)


class Networked(MPlug):
    """A plug that belongs to the graph, which may free it whenever a connection changes."""

    def __init__(self, node, path):
        self._owner, self._path, self._attribute = node, path, node.attribute(path)
        self._scene, self._rewirings = scene(), scene().rewirings

    @property
    def _node(self):
        if self._rewirings != self._scene.rewirings:
            raise SystemError("A networked plug was used after the graph changed, which can crash Maya")
        return self._owner


class MSelectionList:
    def __init__(self):
        self._items = []

    def add(self, what):
        if isinstance(what, str):
            try:
                is_plug = "." in what and not what.partition(".")[2].startswith(("vtx[", "f[", "e["))
                self._items.append(editing.plug(what) if is_plug else editing.item(what))
            except ValueError as error:
                raise RuntimeError(f"(kInvalidParameter): {error}") from None
        elif isinstance(what, MObject):
            self._items.append((what._node(), what._node().parent, None, None))
        else:
            path, component = what if isinstance(what, tuple) else (what, None)
            parts = (component._target.kind, tuple(component._target.content)) if component else (None, None)
            self._items.append((path._end(), path._line[-2] if len(path._line) > 1 else None, *parts))
        return self

    def length(self):
        return len(self._items)

    def getDependNode(self, index):
        return MObject._of(self._items[index][0])

    def getDagPath(self, index):
        if len(self._items[index]) == 2 or not self._items[index][0].is_a("dagNode"):
            raise TypeError("item is not a DAG path")
        return MDagPath._to(*self._items[index][:2])

    def getComponent(self, index):
        path, (_, _, kind, indices) = self.getDagPath(index), self._items[index]
        return path, MObject._of(Data(kind, list(indices)) if kind else None)

    def getPlug(self, index):
        if len(self._items[index]) != 2:
            raise TypeError("item is not a plug")
        return MPlug._at(*self._items[index])


class MDGContext:
    def __init__(self, time=None):
        self._seconds = time and time.asUnits(MTime.kSeconds)

    def makeCurrent(self):
        """Returns the one that was current."""
        before, current = MDGContext(), scene()
        before._seconds, current.context_seconds = current.context_seconds, self._seconds
        return before


def attribute_of(reference):
    if not isinstance(reference._target, Attribute):
        raise RuntimeError("(kInvalidParameter): Object is not an attribute")
    return reference._target
