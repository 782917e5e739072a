"""What the key for the next turn will do, where the GM picks who goes."""

from collections.abc import Sequence

from rules.combat import picking
from rules.model.encounter import Combatant, Fight


def picked(fight: Fight, at_cursor: Sequence[Combatant]) -> Combatant | None:
    """Whoever at the cursor may go. The cursor follows the turn, so on the active one it picks nobody."""
    if not fight.round:
        return None
    allowed = {who.id for who in picking.may_go(fight) if who.id != fight.active}
    return min((who for who in at_cursor if who.id in allowed), key=lambda who: who.acted, default=None)


def tip(fight: Fight, at_cursor: Sequence[Combatant], key: str) -> str:
    order, ready = fight.game.turn_order, picking.up_next(fight, fight.find(fight.active))
    chosen = picked(fight, at_cursor)
    if not ready and order.each_round:
        return f"Last turn of the round. {key} ends it, for new initiative."
    if not (following := ready or picking.may_go(fight)):
        return ""
    side = "" if order.order == "free" else "Party next. " if following[0].side == "party" else "Foes next. "
    lead = ("" if ready else "Last turn of the round. ") + ("" if following[0].marker else side)
    if chosen or len(picking.may_go(fight)) < 2:
        return f"{lead}{key} gives the turn to {(chosen or following[0]).name}."
    return f"{lead}{key}: {following[0].name}, or move the cursor to pick."
