"""What each piece of gear would do for a combatant against the enemies now on the field."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from rules import attack, equipment, figures, health, odds, pools
from rules.encounter import Combatant, Fight, Item
from rules.errors import NoOdds


@dataclass(frozen=True)
class Fitting:
    item: Item
    wearer: Combatant  # a copy, with the item on
    worn: bool
    changes: list[str]
    warnings: list[str]


def try_on(fight: Fight, who: Combatant, items: Iterable[Item]) -> list[Fitting]:
    system, before, fittings = fight.system, figures.summary(fight, who), []
    worn = {each.name: each for each in who.sheet.gear}
    for item in items:
        item = worn.get(item.name, item)
        wearer = who.copy()
        wearer.sheet = equipment.wearing(system, who.sheet, item)
        health.follow_maximum(fight, wearer)
        caused = figures.profile(system, wearer.sheet).derived.conditions
        warnings = [*caused, *filter(None, [system.wear_warning(who.sheet, item)])]
        after = {label: value for label, value in figures.summary(fight, wearer).items() if label not in caused}
        changes = figures.differences({k: v for k, v in before.items() if k not in caused}, after)
        fittings.append(Fitting(item, wearer, item.name in worn, changes, warnings))
    return fittings


def damage_per_round(fight: Fight, who: Combatant) -> Fraction:
    """Each enemy makes its strongest attack on `who` with the chance of a random pick among `who`'s side.

    Every attack meets `who` with full pools.
    """
    odds.require_figures(who)
    enemies = [_refilled(fight, each) for each in fight.combatants if each.standing and each.side != who.side]
    if not enemies:
        raise NoOdds(f"{who.name} has no enemies on the field to judge gear by.")
    allies = sum(each.standing and each.side == who.side and each.id != who.id for each in fight.combatants)
    target, total = _refilled(fight, who), Fraction(0)
    for enemy in enemies:
        if not enemy.sheet.attacks:
            odds.require_figures(enemy)
        if chosen := attack.strongest(fight, enemy, target, attack.repertoire(fight, enemy)):
            total += odds.outlook(fight, enemy, target, chosen).damage
    return total / (1 + allies)


def _refilled(fight: Fight, who: Combatant) -> Combatant:
    fresh = who.copy()
    pools.refill(fight, fresh, "turn", "round")
    return fresh
