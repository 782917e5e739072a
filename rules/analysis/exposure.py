"""How much damage a combatant can expect in a round, when the enemies take whole turns and pick targets at random."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from rules.analysis import odds, policy, tactics
from rules.analysis.likeness import with_shared_sheets
from rules.analysis.watched import TARGET
from rules.combat import abilities, actions
from rules.engine.moments import Strike
from rules.engine.play import Play, Table
from rules.engine.rules import rules_of
from rules.errors import NoOdds
from rules.model import figures, levels
from rules.model.abilities import Ability
from rules.model.encounter import Combatant, Fight
from rules.model.profile import profile
from rules.model.tracks import Amount, Spent

ROUNDS = 3  # over which limited uses are spread
_Spent = tuple[tuple[str, Amount], ...]
_States = dict[_Spent, float]  # the chance of each state of the target's tracks
_Turn = tuple[Ability, ...]


class _Plan(NamedTuple):
    user: Combatant
    turns: list[_Turn]  # one for each round


def enemies_of(fight: Fight, who: Combatant) -> list[Combatant]:
    """A lair with abilities is one too."""
    others = (each for each in fight.combatants if each.side != who.side)
    return [each for each in others if each.standing or (each.marker and each.sheet.attacks and not each.benched)]


def damage_per_round(fight: Fight, who: Combatant) -> float:
    """A reaction that `who` spends on one blow is not there for the next."""
    odds.require_figures(fight, who)
    fight = with_shared_sheets(fight)
    enemies = enemies_of(fight, who)
    if not enemies:
        raise NoOdds(f"{who.name} has no enemies on the field to judge gear by.")
    side = 1 + sum(each.standing and each.side == who.side and each.id != who.id for each in fight.combatants)
    target = who.copy()
    target.hp, target.down = figures.max_hp(fight, who), False
    alike: dict[Hashable, Combatant] = {}  # copies are worked out once
    enemies = [alike.setdefault((each.sheet, each.conditions, *each.spent.items()), each) for each in enemies]
    play = Play(fight, Table())
    plans = {each.id: _plan(fight, each, target, side) for each in alike.values()}

    @cache
    def turn(enemy: int, used: _Turn, spent: _Spent) -> tuple[float, _States]:
        damage, states = 0.0, {spent: 1.0}
        for ability in used:
            picked = min(1, (1 if ability.parts else ability.targets) / side)
            dealt, states = _suffer(play, Strike(plans[enemy].user, target, ability), picked, states)
            damage += dealt
        return damage, states

    total, states = 0.0, {tuple(target.spent.items()): 1.0}
    for number in range(ROUNDS):
        states = _refilled(fight, target, states)
        for enemy in enemies:
            before, states = states, defaultdict(float)
            for spent, chance in before.items():
                damage, afterwards = turn(enemy.id, plans[enemy.id].turns[number], spent)
                total += chance * damage
                for after, likelihood in afterwards.items():
                    states[after] += chance * likelihood
    return total / ROUNDS


def _refilled(fight: Fight, target: Combatant, states: _States) -> _States:
    fresh: _States = defaultdict(float)
    for spent, chance in states.items():
        target.spent = dict(spent)
        levels.refill(fight.game, target, "turn", "round")
        fresh[tuple(target.spent.items())] += chance
    return fresh


def _plan(fight: Fight, enemy: Combatant, target: Combatant, side: int) -> _Plan:
    """For each round, what the enemy would use on a side made up of such targets."""
    if not enemy.sheet.attacks:
        odds.require_figures(fight, enemy)
    fight, enemy = actions.on_own_turn(fight, enemy)
    rules, play, options = rules_of(fight), Play(fight, Table()), tactics.options_of(fight, enemy)

    def use(attacks: list[Ability], times: int) -> list[Ability]:
        used: list[Ability] = []
        while len(used) < times and (usable := tactics.usable(fight, enemy, attacks)):
            used.append(tactics.best_attack(play, enemy, [target] * side, usable))
            levels.pay(rules, enemy, actions.whole_cost(fight, enemy, used[-1]))
        return used

    rounds = []
    for number in range(ROUNDS):
        levels.refill(rules, enemy, "turn", "round")
        for track in profile(rules, enemy.sheet).tracks:
            if track.recharge and number and number % round(6 / (7 - track.recharge)) == 0:  # its usual wait
                levels.clear(enemy, track.tallies)
        fight.active = enemy.id
        times = tactics.MOST_USES if rules.paces_turns and not enemy.marker else 1
        in_turn = [ability for part in options.turn for ability in use(part.attacks, times)]
        fight.active = target.id
        rounds.append((*in_turn, *use(options.between_turns, side)))
    return _Plan(enemy, rounds)


def _suffer(play: Play, strike: Strike, picked: float, states: _States) -> tuple[float, _States]:
    """The mean damage from an ability that is aimed at the target with this chance, and the states after it."""
    damage, aimed_at = 0.0, {spent: chance * picked for spent, chance in states.items()}
    for part in strike.ability.parts or [strike.ability]:
        dealt, aimed_at = _one_blow(play, strike._replace(ability=next(iter(part.forms.values()), part)), aimed_at)
        damage += dealt
    for spent, chance in states.items():
        aimed_at[spent] += chance * (1 - picked)
    return damage, {spent: chance for spent, chance in aimed_at.items() if chance}


def _carried(fight: Fight, target: Combatant, spent: Spent) -> _Spent:
    """What a blow leaves spent for the next. A rules file's tracks are too many, so of them only the round's count."""
    if not rules_of(fight).has_steps:
        return tuple(spent.items())
    refills = profile(fight.game, target.sheet).refills
    soon_back = {*refills.get("turn", ()), *refills.get("round", ())}
    kept = {name: amount for name, amount in target.spent.items() if name not in soon_back}
    return tuple((kept | {name: amount for name, amount in spent.items() if name in soon_back}).items())


def _one_blow(play: Play, strike: Strike, states: _States) -> tuple[float, _States]:
    fight, target, damage = play.fight, strike.target, 0.0
    effect, turns = tactics.lasting_effect(fight, strike.ability, target)
    later = turns * tactics.damage_a_turn(effect) if effect else 0
    hits_hp = not (strike.ability.damage and strike.ability.damage.to)
    following: _States = defaultdict(float)
    for spent, chance in states.items():
        target.spent = dict(spent)
        found = policy.EXPLORER.explore(play, abilities.on_one, strike, weighing=True)
        for ending, ways in zip(found.endings, found.ways, strict=True):
            likelihood = chance * ways / found.out_of
            after = next((new for role, name, new in ending.writes if (role, name) == (TARGET, "spent")), target.spent)
            following[_carried(fight, target, after)] += likelihood
            if ending.target == TARGET:
                result = ending.kind(None, None, *ending.details)
                damage += likelihood * (result.dealt * hits_hp + result.afflicts * later)
    return damage, following
