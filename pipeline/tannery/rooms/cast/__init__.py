"""Who is on stage: entities that are replicated one by one, and crowds that are replicated by station."""

from tannery.rooms.behaviour.messages import Handle
from tannery.rooms.cast.crowd import Crowd, Poses
from tannery.rooms.cast.entity import Bearing, Entity, Place, Source
from tannery.rooms.cast.layout import WALKING_SPEED, Activity, Routine
from tannery.rooms.cast.messages import KINDS, MAX_ENTITIES, MAX_MEMBERS, Phase
from tannery.rooms.cast.pool import Body, Request
from tannery.rooms.cast.spawning import Cast
from tannery.rooms.cast.stations import Stations

__all__ = [
    "KINDS",
    "MAX_ENTITIES",
    "MAX_MEMBERS",
    "WALKING_SPEED",
    "Activity",
    "Bearing",
    "Body",
    "Cast",
    "Crowd",
    "Entity",
    "Handle",
    "Phase",
    "Place",
    "Poses",
    "Request",
    "Routine",
    "Source",
    "Stations",
]
