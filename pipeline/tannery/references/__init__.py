"""What refers to what across a project's files: where a file is used, and moves that keep those links."""

from tannery.references.moving import MovePlan, apply_move, move, plan_move
from tannery.references.usage import Use, where_used

__all__ = ["MovePlan", "Use", "apply_move", "move", "plan_move", "where_used"]
