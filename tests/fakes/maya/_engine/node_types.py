"""Node types and their attributes, by long name."""

import re
from dataclasses import dataclass, field

import numpy as np

NUMERIC = ("double", "float", "distance", "angle", "int", "bool", "enum")


@dataclass(eq=False)
class Attribute:
    name: str
    kind: str
    default: object = None
    children: tuple = ()
    multi: bool = False
    writable: bool = True
    parent: "Attribute | None" = field(default=None, repr=False)

    def __post_init__(self):
        for child in self.children:
            child.parent = self

    def family(self):
        yield self
        for child in self.children:
            yield from child.family()


def each(kind, default, names, **options):
    return [Attribute(name, kind, default, **options) for name in names.split()]


def vector(name, kind, default=0.0, endings="XYZ", **options):
    children = tuple(Attribute(name + ending, kind, default, **options) for ending in endings)
    return Attribute(name, "compound", children=children, **options)


def color(name, default=0.0, **options):
    return vector(name, "float", default, "RGB", **options)


def array(name, *children):
    return Attribute(name, "compound", children=children, multi=True)


IDENTITY = np.eye(4)
OUT = {"writable": False}
TYPES, BASES = {}, {}


def define(names, base, *attributes):
    for name in names.split():
        own = {member.name: member for attribute in attributes for member in attribute.family()}
        TYPES[name] = TYPES.get(base, {}) | own
        BASES[name] = (*BASES.get(base, ()), name)


define("node", None, Attribute("message", "message"), Attribute("nodeState", "enum", 0))
define("time", "node", Attribute("outTime", "double", **OUT))
define("unitConversion", "node", Attribute("input", "double", 0.0), Attribute("output", "double", **OUT))
define(
    "dagNode",
    "node",
    *each("bool", True, "visibility lodVisibility"),
    *each("bool", False, "intermediateObject"),
    *each("matrix", None, "worldMatrix worldInverseMatrix parentMatrix", multi=True, **OUT),
    Attribute("drawOverride", "message"),
    vector("objectColorRGB", "float", endings="RGB"),
    Attribute("instObjGroups", "message", multi=True),
    # In Maya, a child of instObjGroups[].objectGroups[].
    Attribute("objectGrpColor", "int", -1, multi=True),
)
define(
    "transform",
    "dagNode",
    *(vector(name, "distance") for name in ("translate", "rotatePivot", "scalePivot")),
    *(vector(name, "distance") for name in ("rotatePivotTranslate", "scalePivotTranslate")),
    *(vector(name, "angle") for name in ("rotate", "rotateAxis")),
    vector("scale", "double", 1.0),
    vector("shear", "double", endings=("XY", "XZ", "YZ")),
    Attribute("rotateOrder", "enum", 0),
    Attribute("inheritsTransform", "bool", True),
    Attribute("offsetParentMatrix", "matrix", IDENTITY),
    Attribute("matrix", "matrix", **OUT),
)
define(
    "joint",
    "transform",
    vector("jointOrient", "angle"),
    vector("inverseScale", "double", 1.0),
    Attribute("segmentScaleCompensate", "bool", True),
    Attribute("radius", "double", 1.0),
    Attribute("drawStyle", "enum", 0),
    Attribute("bindPose", "matrix"),
)
define("constraint", "transform", array("target", Attribute("targetParentMatrix", "matrix", IDENTITY)))
define("pointConstraint", "constraint", vector("constraintTranslate", "distance", **OUT))
define("orientConstraint", "constraint", vector("constraintRotate", "angle", **OUT))
# It solves nothing here.
define("ikHandle", "transform", Attribute("startJoint", "message"))
define("shape", "dagNode")
define("camera", "shape")
define("locator", "shape", vector("localScale", "distance", 1.0))
define("implicitBox", "shape", vector("size", "double", 2.0))
define(
    "mesh",
    "shape",
    Attribute("inMesh", "mesh"),
    Attribute("outMesh", "mesh", **OUT),
    Attribute("worldMesh", "mesh", multi=True, **OUT),
    Attribute("tweakLocation", "message"),
    array("pnts", *each("distance", 0.0, "pntx pnty pntz")),
    array("uvSet", Attribute("uvSetName", "string")),
    *each("bool", True, "castsShadows receiveShadows primaryVisibility doubleSided"),
    *each("bool", False, "displayColors"),
    Attribute("displaySmoothMesh", "enum", 0),
)
define("groupParts", "node", Attribute("inputGeometry", "mesh"), Attribute("outputGeometry", "mesh", **OUT))
define("polyBase", "node", Attribute("output", "mesh", **OUT))
define("polyCube", "polyBase", *each("distance", 1.0, "width height depth"))
define(
    "polyModifier", "polyBase", Attribute("inputPolymesh", "mesh"), Attribute("inputComponents", "components")
)
define("polySoftEdge", "polyModifier", Attribute("angle", "angle", np.radians(30)))
define(
    "polyMirror",
    "polyModifier",
    Attribute("inputMatrix", "matrix", IDENTITY),
    *each("enum", 0, "axis mergeThresholdType flipUVs"),
    *each("enum", 1, "axisDirection mergeMode"),
    Attribute("mirrorAxis", "enum", 2),
    Attribute("mirrorPosition", "distance", 0.0),
    Attribute("mergeThreshold", "distance", 0.001),
    Attribute("smoothingAngle", "float", 30.0),
    *each("bool", False, "worldSpace cutMesh useOldPolyArchitecture"),
    vector("mirrorPlaneCenter", "distance"),
    vector("mirrorPlaneRotate", "angle"),
)
define(
    "polySmoothFace",
    "polyModifier",
    *each("enum", 0, "method subdivisionType"),
    *each("enum", 1, "boundaryRule keepMapBorders"),
    *each("int", 1, "divisions subdivisionLevels divisionsPerEdge"),
    *each("float", 0.0, "pushStrength roundness"),
    Attribute("continuity", "float", 1.0),
    *each("bool", False, "smoothUVs keepHardEdge propagateEdgeHardness maya65Above maya2008Above"),
    *each("bool", True, "keepBorder"),
)
define(
    "geometryFilter",
    "node",
    array("input", Attribute("inputGeometry", "mesh"), Attribute("groupId", "int", 0)),
    Attribute("originalGeometry", "mesh", multi=True),
    Attribute("outputGeometry", "mesh", multi=True, **OUT),
    Attribute("envelope", "float", 1.0),
)
define("deltaMush", "geometryFilter")
define(
    "tweak", "geometryFilter", array("vlist", array("vertex", *each("float", 0.0, "xVertex yVertex zVertex")))
)
define(
    "skinCluster",
    "geometryFilter",
    *each("matrix", None, "matrix bindPreMatrix", multi=True),
    Attribute("geomMatrix", "matrix"),
    Attribute("bindPose", "message"),
    Attribute("lockWeights", "bool", False, multi=True),
    array("influenceColor", *each("float", 0.0, "influenceColorR influenceColorG influenceColorB")),
    Attribute("normalizeWeights", "enum", 1),
    Attribute("skinningMethod", "enum", 0),
    Attribute("maxInfluences", "int", 2),
    Attribute("maintainMaxInfluences", "bool", False),
)
define(
    "blendShape",
    "geometryFilter",
    Attribute("weight", "float", 0.0, multi=True),
    array(
        "inputTarget",
        Attribute("baseWeights", "float", 1.0, multi=True),
        array(
            "inputTargetGroup",
            Attribute("targetWeights", "float", 1.0, multi=True),
            array(
                "inputTargetItem",
                Attribute("inputGeomTarget", "mesh"),
                Attribute("inputPointsTarget", "points"),
                Attribute("inputComponentsTarget", "components"),
            ),
        ),
    ),
)
define("dagPose", "node", Attribute("members", "message", multi=True), Attribute("bindPose", "bool", False))
define("animCurve", "node", Attribute("input", "double", 0.0), *each("enum", 0, "preInfinity postInfinity"))
for name, kind in (("TL", "distance"), ("TA", "angle"), ("TU", "double"), ("UU", "double")):
    define(f"animCurve{name}", "animCurve", Attribute("output", kind, **OUT))
define("animBlendNodeBase", "node", *each("double", 1.0, "weightA weightB"))
for name, kind in (("Additive", "double"), ("AdditiveDL", "distance"), ("AdditiveScale", "double")):
    ports = (*each(kind, 0.0, "inputA inputB"), Attribute("output", kind, **OUT))
    modes = each("enum", 0, "accumulationMode") if name == "AdditiveScale" else ()
    define(f"animBlendNode{name}", "animBlendNodeBase", *ports, *modes)
define(
    "animBlendNodeAdditiveRotation",
    "animBlendNodeBase",
    *(vector(name, "angle") for name in ("inputA", "inputB")),
    vector("output", "angle", **OUT),
    *each("enum", 0, "accumulationMode rotateOrder"),
)
define(
    "objectSet",
    "node",
    Attribute("dagSetMembers", "message", multi=True),
    Attribute("memberWireframeColor", "int", -1),
)
define(
    "animLayer",
    "objectSet",
    *each("message", None, "blendNodes childrenLayers", multi=True),
    Attribute("parentLayer", "message"),
    *each("bool", False, "mute lock override selected preferred"),
    Attribute("weight", "double", 1.0),
    *each("double", None, "foregroundWeight backgroundWeight", **OUT),
    Attribute("rotationAccumulationMode", "enum", 0),
    Attribute("scaleAccumulationMode", "enum", 1),
)
define("shadingEngine", "objectSet", Attribute("surfaceShader", "message"))
define("displayLayer", "node", Attribute("drawInfo", "message"), Attribute("visibility", "bool", True))
define("surfaceMaterial", "node", color("outColor", **OUT), vector("normalCamera", "float", 1.0))
define(
    "lambert",
    "surfaceMaterial",
    *(color("color", 0.5), color("transparency"), color("incandescence")),
    Attribute("diffuse", "float", 0.8),
)
define("blinn", "lambert", Attribute("eccentricity", "float", 0.3))
define("phong", "lambert", Attribute("cosinePower", "float", 20.0))
define(
    "standardSurface",
    "surfaceMaterial",
    *(color("baseColor", 0.8), color("opacity", 1.0), color("emissionColor", 1.0)),
    *each("float", 0.0, "metalness emission"),
    Attribute("base", "float", 1.0),
    Attribute("specularRoughness", "float", 0.4),
)
define(
    "openPBRSurface",
    "surfaceMaterial",
    *(color("baseColor", 0.8), color("emissionColor", 1.0)),
    *each("float", 0.0, "baseMetalness emissionLuminance"),
    *each("float", 1.0, "baseWeight geometryOpacity"),
    Attribute("specularRoughness", "float", 0.3),
)
define(
    "texture2d",
    "node",
    *(color("outColor", **OUT), color("colorGain", 1.0)),
    Attribute("outAlpha", "float", **OUT),
    Attribute("alphaGain", "float", 1.0),
    Attribute("alphaIsLuminance", "bool", False),
    Attribute("uvCoord", "compound", children=tuple(each("float", 0.0, "uCoord vCoord"))),
    vector("uvFilterSize", "float", endings="XY"),
)
_PLACEMENT = (
    Attribute("repeatUV", "compound", children=tuple(each("float", 1.0, "repeatU repeatV"))),
    vector("offset", "float", endings="UV"),
    Attribute("rotateUV", "angle", 0.0),
    *each("bool", True, "wrapU wrapV"),
    *each("bool", False, "mirrorU mirrorV"),
)
define("checker", "texture2d")
define(
    "file",
    "texture2d",
    *each("string", "", "fileTextureName colorSpace"),
    Attribute("ignoreColorSpaceFileRules", "bool", False),
    Attribute("uvTilingMode", "enum", 0),
    Attribute("filterType", "enum", 3),
    color("outTransparency", **OUT),
    *_PLACEMENT,
)
define(
    "place2dTexture",
    "node",
    Attribute("uvCoord", "compound", children=tuple(each("float", 0.0, "uCoord vCoord"))),
    Attribute("outUV", "compound", children=tuple(each("float", 0.0, "outU outV")), **OUT),
    vector("outUvFilterSize", "float", endings="XY", **OUT),
    *_PLACEMENT,
)
define(
    "uvChooser",
    "node",
    Attribute("uvSets", "string", multi=True),
    Attribute("outUv", "compound", children=tuple(each("float", 0.0, "outU outV")), **OUT),
)
define(
    "bump2d",
    "node",
    Attribute("bumpValue", "float", 0.0),
    Attribute("bumpDepth", "float", 1.0),
    Attribute("bumpInterp", "enum", 0),
    vector("outNormal", "float", **OUT),
)
# These two exist once LookdevX is loaded.
define("materialxStack", "shape", Attribute("stack", "message"))
define(
    "MaterialXSurfaceShader",
    "surfaceMaterial",
    *each("string", None, "ufePath renderDocument"),
    Attribute("stack", "message"),
)

_STEP = re.compile(r"(\w+)(?:\[(\d+)\])?")


def canonical(attributes, text):
    """The plug's path with all its ancestors, such as "translate.translateX", or None if there is none."""
    steps = [_STEP.fullmatch(part) for part in text.split(".")]
    if not all(steps) or any(step[1] not in attributes for step in steps):
        return None
    indices = {step[1]: step[2] for step in steps}
    line, attribute = [], attributes[steps[-1][1]]
    while attribute:
        index = indices.pop(attribute.name, None)
        if (index is not None and not attribute.multi) or (index is None and attribute.multi and line):
            return None
        line.append(attribute.name + ("" if index is None else f"[{index}]"))
        attribute = attribute.parent
    return None if indices else ".".join(reversed(line))
