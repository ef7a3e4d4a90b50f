"""From meshes to items, by a config's hints: propose, let the user change anything, then apply."""

from tannery.wolfskin.guessing.applying import apply_proposals
from tannery.wolfskin.guessing.proposals import Guesses, ItemProposal, Unplaced, VersionProposal
from tannery.wolfskin.guessing.proposing import propose_items

__all__ = ["Guesses", "ItemProposal", "Unplaced", "VersionProposal", "apply_proposals", "propose_items"]
