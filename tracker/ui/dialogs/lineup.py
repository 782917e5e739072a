"""Who is in a fight, in short: the party first, and copies of one creature on one row."""

from rules.combat.naming import split_number
from rules.model.encounter import Combatant, Fight
from tracker.ui.lines import Line, spread


def family(who: Combatant) -> str:
    """The name that it was added under."""
    return split_number(who.name)[0] if who.numbered else who.name


def lineup(fight: Fight) -> list[list[Combatant]]:
    """In the order of their coming, which no initiative changes."""
    groups: dict[tuple[str, str, bool], list[Combatant]] = {}
    for who in sorted(fight.combatants, key=lambda who: (who.side != "party", who.id)):
        groups.setdefault((family(who), who.side, who.benched), []).append(who)
    return list(groups.values())


def group_line(group: list[Combatant], width: int) -> Line:
    first = group[0]
    name = first.name if len(group) == 1 else f"{family(first)} ×{len(group)}"
    fallen = sum(who.down for who in group)
    if first.benched or first.marker:
        state = "bench" if first.benched else "marker"
    elif fallen:
        state = f"{fallen} down" if len(group) > 1 else "down"
    elif first.needs_no_hp:
        state = ""
    else:
        state = f"{'?' if first.hp is None else sum(who.hp or 0 for who in group)} HP"
    named = (f"♦ {name}", "party") if first.side == "party" else (f"  {name}", "")
    return spread((named,), ((f" {state} ", "dim"),), width)
