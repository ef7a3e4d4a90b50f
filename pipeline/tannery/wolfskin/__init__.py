"""Wolfskin: entities assembled from items by the rules of a config. It holds no geometry.

Only the names in `__all__` are public.
"""

from tannery.wolfskin.config import Config as Config
from tannery.wolfskin.config import Rule
from tannery.wolfskin.config_document import ConfigDocument
from tannery.wolfskin.generator_document import GeneratorDocument
from tannery.wolfskin.item import DeclaredOverride as DeclaredOverride
from tannery.wolfskin.item import Item as Item
from tannery.wolfskin.item_document import ItemDocument
from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.library import Library
from tannery.wolfskin.library import item_overrides as item_overrides
from tannery.wolfskin.list_document import ListDocument
from tannery.wolfskin.problems import Problem as Problem
from tannery.wolfskin.ranges import Range
from tannery.wolfskin.regions import Faces
from tannery.wolfskin.shaping import ArchetypeLayer, DeclaredModifier
from tannery.wolfskin.sliders import BlendShape, BonePose, DeformationMap
from tannery.wolfskin.solution import Override as Override
from tannery.wolfskin.solution import Solution as Solution
from tannery.wolfskin.solution import SolvedMesh as SolvedMesh
from tannery.wolfskin.solution import TieError
from tannery.wolfskin.values import Color
from tannery.wolfskin.values import Value as Value
from tannery.wolfskin.values import ValueType as ValueType

__all__ = [
    "ArchetypeLayer",
    "BlendShape",
    "BonePose",
    "Color",
    "ConfigDocument",
    "DeclaredModifier",
    "DeformationMap",
    "Faces",
    "GeneratorDocument",
    "ItemDocument",
    "Library",
    "ListDocument",
    "Range",
    "Rule",
    "TextureLayer",
    "TieError",
]
