"""What characters do, as it is replicated: intentions and walking. No pose ever travels."""

from tannery.rooms.behaviour.director import Behaviour
from tannery.rooms.behaviour.intentions import Intentions
from tannery.rooms.behaviour.local_replica import LocalReplica, solo
from tannery.rooms.behaviour.messages import CHANNELS, CHARACTER, KINDS
from tannery.rooms.behaviour.states import Going, Holding, Looking, Playing
from tannery.rooms.behaviour.walker import Walker

__all__ = [
    "CHANNELS",
    "CHARACTER",
    "KINDS",
    "Behaviour",
    "Going",
    "Holding",
    "Intentions",
    "LocalReplica",
    "Looking",
    "Playing",
    "Walker",
    "solo",
]
