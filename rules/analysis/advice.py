"""What each piece of gear would do for a combatant against the enemies now on the field."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.analysis import odds
from rules.combat import attack, equipment, health, pools
from rules.engine.table import Outlook
from rules.errors import NoOdds, Refusal
from rules.model import figures
from rules.model.encounter import Combatant, Fight, Item


@dataclass(frozen=True)
class Fitting:
    item: Item
    wearer: Combatant  # a copy, with the item on
    worn: bool
    changes: list[str]
    warnings: list[str]


def try_on(fight: Fight, who: Combatant, items: Iterable[Item]) -> list[Fitting]:
    game, before, fittings = fight.game, figures.summary(fight, who), []
    worn = {each.name: each for each in who.sheet.gear}
    for item in items:
        item = worn.get(item.name, item)
        wearer = who.copy()
        wearer.sheet = equipment.wearing(game, who.sheet, item)
        try:
            health.follow_maximum(fight, wearer)
        except Refusal:  # a rules file's formula cannot take it
            continue
        caused = figures.profile(game, wearer.sheet).derived.conditions
        warnings = [*caused, *filter(None, [game.wear_warning(who.sheet, item)])]
        after = {label: value for label, value in figures.summary(fight, wearer).items() if label not in caused}
        changes = figures.differences({k: v for k, v in before.items() if k not in caused}, after)
        fittings.append(Fitting(item, wearer, item.name in worn, changes, warnings))
    return fittings


def damage_per_round(fight: Fight, who: Combatant) -> float:
    """In turn order, each enemy picks one of `who`'s side at random and makes its strongest attack.

    `who` starts the round with full pools, and a reaction spent on one enemy is not there for the next.
    """
    odds.require_figures(who)
    enemies = [_refilled(fight, each) for each in fight.combatants if each.standing and each.side != who.side]
    if not enemies:
        raise NoOdds(f"{who.name} has no enemies on the field to judge gear by.")
    picked = 1 / (1 + sum(each.standing and each.side == who.side and each.id != who.id for each in fight.combatants))
    target, total = _refilled(fight, who), 0.0
    states = {tuple(target.spent.items()): 1.0}
    for enemy in enemies:
        if not enemy.sheet.attacks:
            odds.require_figures(enemy)
        following = {spent: chance * (1 - picked) for spent, chance in states.items()}
        for spent, chance in states.items():
            target.spent = dict(spent)
            chosen = attack.strongest(fight, enemy, target, attack.repertoire(fight, enemy))
            outlook = odds.outlook(fight, enemy, target, chosen) if chosen else Outlook(0, 0, {spent: 1})
            total += chance * picked * outlook.damage
            for after, likelihood in outlook.spent.items():
                following[after] = following.get(after, 0) + chance * picked * likelihood
        states = following
    return total


def _refilled(fight: Fight, who: Combatant) -> Combatant:
    fresh = who.copy()
    pools.refill(fight, fresh, "turn", "round")
    return fresh
