"""Why an invite let nobody in, from what became of the calls to its addresses."""

from __future__ import annotations

from collections.abc import Mapping

from tannery.errors import TanneryError
from tannery.rooms.wire.addresses import Address
from tannery.rooms.wire.caller import Outcome

_ASK = "Ask someone who is in the room for a new invite."


def refusal(outcomes: Mapping[Address, Outcome | None]) -> TanneryError | None:
    """None while any call may still succeed."""
    if not outcomes or any(outcome in (None, "open", "lost") for outcome in outcomes.values()):
        return None

    def places(*wanted: Outcome) -> str:
        return " or ".join(str(address) for address, outcome in outcomes.items() if outcome in wanted)

    if busy := places("busy"):
        return TanneryError(f"the room at {busy} has too many callers", fix="Try again in a minute.")
    if refused := places("refused"):
        cause = f"the invite was refused at {refused}: it is for another room, or for one that has ended"
        return TanneryError(cause, fix=_ASK)
    nobody = f"nobody is in the room at {places('absent', 'silent')}"
    if all(address.ip.is_loopback for address in outcomes):
        fix = "This invite works only on the computer that made it, while the room is open."
        return TanneryError(nobody, fix=f"{fix} For other computers, the host has to choose a network.")
    if silent := places("silent"):
        fix = "Check that you are on the same network or VPN, and that no firewall is in the way."
        return TanneryError(f"there is no answer from {silent}", fix=f"{fix} {_ASK}")
    return TanneryError(nobody, fix=_ASK)
