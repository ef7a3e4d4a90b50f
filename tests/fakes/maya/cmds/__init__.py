"""maya.cmds, with long flag names only. An unknown command or flag raises."""

from maya.cmds._animation import animLayer, setKeyframe
from maya.cmds._attributes import (
    addAttr,
    connectAttr,
    disconnectAttr,
    getAttr,
    listAttr,
    listConnections,
    setAttr,
)
from maya.cmds._interface import (
    deleteUI,
    menu,
    menuItem,
    objectTypeUI,
    scriptJob,
    shelfButton,
    shelfLayout,
    tabLayout,
)
from maya.cmds._modelling import (
    hide,
    move,
    polyCube,
    polyMirrorFace,
    polySmooth,
    polySoftEdge,
    sets,
    shadingNode,
    showHidden,
    uvLink,
    xform,
)
from maya.cmds._nodes import (
    createDisplayLayer,
    createNode,
    delete,
    duplicate,
    group,
    hilite,
    instance,
    listHistory,
    listRelatives,
    ls,
    nodeType,
    objExists,
    parent,
    rename,
    select,
    spaceLocator,
)
from maya.cmds._rigging import (
    blendShape,
    dagPose,
    deformer,
    joint,
    orientConstraint,
    pointConstraint,
    skinCluster,
    skinPercent,
)
from maya.cmds._session import (
    about,
    autoKeyframe,
    currentTime,
    currentUnit,
    file,
    loadPlugin,
    namespace,
    pluginInfo,
    redo,
    undo,
    undoInfo,
    upAxis,
    workspace,
)
