"""Generated motion, for tests that need no public data."""

from tannery.animation.mannequin import actor_skeleton
from tannery.demo.actor import walk

__all__ = ["actor_skeleton", "walk"]
