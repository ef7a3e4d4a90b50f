"""How peers reach each other: invites, addresses and encrypted sockets."""

from tannery.rooms.wire.addresses import Interface, interfaces
from tannery.rooms.wire.invite import Invite

__all__ = ["Interface", "Invite", "interfaces"]
