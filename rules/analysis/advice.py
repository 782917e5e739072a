"""What each piece of gear would do for a combatant against the enemies now on the field."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rules.analysis import odds, policy, tactics
from rules.analysis.watched import TARGET
from rules.combat import abilities, equipment, health
from rules.engine.moments import Strike
from rules.engine.play import Play, Table
from rules.errors import NoOdds, Refusal
from rules.model import figures, levels
from rules.model.encounter import Combatant, Fight
from rules.model.entries import Item
from rules.model.profile import profile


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
        caused = profile(game, wearer.sheet).derived.conditions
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
            damage, afterwards = _one_attack(fight, enemy, target)
            total += chance * picked * damage
            for after, likelihood in afterwards:
                following[after] = following.get(after, 0) + chance * picked * likelihood
        states = following
    return total


def _one_attack(fight: Fight, enemy: Combatant, target: Combatant) -> tuple[float, list[tuple[Any, float]]]:
    """The mean damage, and the chance of each state of the target's tracks after it."""
    play = Play(fight, Table())
    chosen = tactics.strongest(play, enemy, target, tactics.attacks_of(fight, enemy))
    if chosen is None:
        return 0, [(tuple(target.spent.items()), 1)]
    found = policy.EXPLORER.explore(play, abilities.on_one, Strike(enemy, target, chosen), weighing=True)
    damage, afterwards = 0.0, []
    for ending, ways in zip(found.endings, found.ways, strict=True):
        spent = next((new for role, name, new in ending.writes if (role, name) == (TARGET, "spent")), target.spent)
        afterwards.append((tuple(spent.items()), ways / found.out_of))
        if ending.target == TARGET:
            damage += ending.kind(None, None, *ending.details).dealt * ways / found.out_of
    return damage, afterwards


def _refilled(fight: Fight, who: Combatant) -> Combatant:
    fresh = who.copy()
    levels.refill(fight.game, fresh, "turn", "round")
    return fresh
