"""Wolfskin: entities assembled from items by the rules of a config. It holds no geometry."""

from tannery.wolfskin.config import Config, Rule
from tannery.wolfskin.config_document import ConfigDocument
from tannery.wolfskin.generator_document import GeneratorDocument
from tannery.wolfskin.item import DeclaredOverride, Item
from tannery.wolfskin.item_document import ItemDocument
from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.library import Library, item_overrides
from tannery.wolfskin.list_document import ListDocument
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.ranges import Range
from tannery.wolfskin.regions import Faces
from tannery.wolfskin.shaping import ArchetypeLayer, DeclaredModifier
from tannery.wolfskin.sliders import BlendShape, BonePose, DeformationMap
from tannery.wolfskin.solution import Override, Solution, SolvedMesh, TieError
from tannery.wolfskin.values import Color, Value, ValueType

__all__ = [
    "ArchetypeLayer",
    "BlendShape",
    "BonePose",
    "Color",
    "Config",
    "ConfigDocument",
    "DeclaredModifier",
    "DeclaredOverride",
    "DeformationMap",
    "Faces",
    "GeneratorDocument",
    "Item",
    "ItemDocument",
    "Library",
    "ListDocument",
    "Override",
    "Problem",
    "Range",
    "Rule",
    "Solution",
    "SolvedMesh",
    "TextureLayer",
    "TieError",
    "Value",
    "ValueType",
    "item_overrides",
]
