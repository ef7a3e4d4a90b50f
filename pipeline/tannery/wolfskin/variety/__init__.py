"""Smart randomisation: rolling a DNA, switching one and keeping its look, and breeding two."""

from tannery.wolfskin.variety.breeding import breed
from tannery.wolfskin.variety.outcome import Outcome, SlotReport
from tannery.wolfskin.variety.rolling import roll
from tannery.wolfskin.variety.stock import Stock
from tannery.wolfskin.variety.switching import switch

__all__ = ["Outcome", "SlotReport", "Stock", "breed", "roll", "switch"]
